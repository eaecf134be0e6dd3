"""Placement of the scenery around a level.

Cars collide only with barriers, and with the trees and rocks that the level itself lists.
"""

from racer.api import Point
from racer.game.scenery.gantries import Gantry, place_gantries
from racer.game.scenery.placement import Placement, SceneryItem
from racer.game.scenery.props import place_props
from racer.game.scenery.road_markings import mark_level
from racer.game.scenery.trackside import Trackside
from racer.game.scenery.vegetation import Vegetation
from racer.track.level import Level

__all__ = ["Gantry", "Scenery", "SceneryItem"]

_MAX_TILES_KEPT = 3000
_PEOPLE = {"person": 1, "grandstand": 60}
"""Number of spectators in one scenery item of each kind."""


class Scenery:
    """A level's scenery items, indexed by the tile of their centre. Vegetation is generated on demand."""

    def __init__(self, level: Level) -> None:
        # The order matters: an item placed earlier keeps later items off its ground.
        placement = Placement(level)
        self._placement = placement
        mark_level(placement)
        place_props(placement)
        Trackside(placement).populate()
        self.gantries = place_gantries(placement)
        self._vegetation = Vegetation(placement)
        self._tiles: dict[tuple[int, int], list[SceneryItem]] = {}

    @property
    def spectators(self) -> list[Point]:
        """The position of every spectator. A grandstand's position is repeated for each of its people."""
        positions: list[Point] = []
        for items in self._placement.items.values():
            for item in items:
                people = _PEOPLE.get(item.kind.split()[0], 0)
                positions += [(item.x, item.y)] * people
        return positions

    def on(self, column: int, row: int) -> list[SceneryItem]:
        """Return every scenery item whose centre is on a tile."""
        if (column, row) not in self._tiles:
            if len(self._tiles) > _MAX_TILES_KEPT:
                self._tiles.clear()
            placed = self._placement.items.get((column, row), [])
            self._tiles[column, row] = placed + self._vegetation.on(column, row)
        return self._tiles[column, row]
