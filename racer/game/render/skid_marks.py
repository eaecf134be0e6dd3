"""A bounded store of the skid marks on the ground."""

from collections import deque

from racer.game.render.tile_baker import Key, Mark

MARKS_KEPT = 600
"""Maximum number of skid marks on one tile. Marks do not fade, and the oldest are dropped first."""
MAX_MARKED_TILES = 600


class SkidMarks:
    """The skid marks on each ground tile, stored so that they survive when the tile is re-rendered."""

    def __init__(self) -> None:
        self.by_tile: dict[Key, deque[Mark]] = {}

    def add(self, key: Key, mark: Mark) -> None:
        """Store a mark on a tile. If too many tiles have marks, forget the least recently marked tile."""
        marks = self.by_tile.pop(key) if key in self.by_tile else deque(maxlen=MARKS_KEPT)
        self.by_tile[key] = marks
        marks.append(mark)
        if len(self.by_tile) > MAX_MARKED_TILES:
            del self.by_tile[next(iter(self.by_tile))]

    def on(self, key: Key) -> tuple[Mark, ...]:
        """Return the skid marks on the ground tile `key`, oldest first."""
        return tuple(self.by_tile.get(key, ()))
