"""The skid marks on the ground, and how many are kept."""

from collections import deque
from collections.abc import Iterator

from racer.game.render.tile_baker import Key, Mark

MARKS_KEPT = 600
"""For each tile. Marks do not fade, and the oldest go first."""
MAX_MARKED_TILES = 600


class SkidMarks:
    """The marks on each tile, from which a tile that has left the cache gets them back."""

    def __init__(self) -> None:
        self.by_tile: dict[Key, deque[Mark]] = {}

    def add(self, key: Key, mark: Mark) -> None:
        """Keep a mark. The tile that has gone longest without one may lose its own."""
        marks = self.by_tile.pop(key) if key in self.by_tile else deque(maxlen=MARKS_KEPT)
        self.by_tile[key] = marks
        marks.append(mark)
        if len(self.by_tile) > MAX_MARKED_TILES:
            del self.by_tile[next(iter(self.by_tile))]

    def on(self, key: Key) -> Iterator[Mark]:
        """A tile's marks, looked up lazily, since more may be added while it bakes."""
        yield from self.by_tile.get(key, ())
