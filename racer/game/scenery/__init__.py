"""Scenery placement. Only barriers and a level's own trees and rocks are solid."""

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
"""The spectators in one item of each kind."""


class Scenery:
    """A level's scenery items, indexed by the tile of their centre. Vegetation is generated on demand."""

    def __init__(self, level: Level) -> None:
        # Whatever is placed first has first claim on the ground.
        self._placement = placement = Placement(level)
        mark_level(placement)
        place_props(placement)
        Trackside(placement).populate()
        self.gantries = place_gantries(placement)
        self._vegetation = Vegetation(placement)
        self._tiles: dict[tuple[int, int], list[SceneryItem]] = {}

    @property
    def spectators(self) -> list[Point]:
        """Where each spectator is."""
        items = (item for tile in self._placement.items.values() for item in tile)
        return [(item.x, item.y) for item in items for _ in range(_PEOPLE.get(item.kind.split()[0], 0))]

    def on(self, column: int, row: int) -> list[SceneryItem]:
        """Everything on a tile."""
        if (column, row) not in self._tiles:
            if len(self._tiles) > _MAX_TILES_KEPT:
                self._tiles.clear()
            self._tiles[column, row] = self._placement.items.get((column, row), []) + self._vegetation.on(
                column, row
            )
        return self._tiles[column, row]
