"""Decides what stands where. Only barriers and a level's own trees and rocks are solid."""

from racer.game.scenery.placement import Placement, SceneryItem
from racer.game.scenery.props import place_props
from racer.game.scenery.road_markings import mark_level
from racer.game.scenery.trackside import Trackside
from racer.game.scenery.vegetation import Vegetation
from racer.track.level import Level

__all__ = ["Scenery", "SceneryItem"]

_MAX_TILES_KEPT = 3000


class Scenery:
    """Things by the tile that their middle is on. What grows wild is made up tile by tile."""

    def __init__(self, level: Level) -> None:
        # Whatever is placed first has first claim on the ground.
        self._site = site = Placement(level)
        mark_level(site)
        place_props(site)
        Trackside(site).dress()
        self._growth = Vegetation(site)
        self._tiles: dict[tuple[int, int], list[SceneryItem]] = {}

    def on(self, column: int, row: int) -> list[SceneryItem]:
        """Everything on a tile."""
        if (column, row) not in self._tiles:
            if len(self._tiles) > _MAX_TILES_KEPT:
                self._tiles.clear()
            self._tiles[column, row] = self._site.things.get((column, row), []) + self._growth.on(column, row)
        return self._tiles[column, row]
