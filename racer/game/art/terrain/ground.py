"""The painter of bare ground tiles, from the level's terrain grids."""

import numpy as np
import pygame

from racer.game.art.terrain.areas import FLAT_AREAS, paint_area
from racer.game.art.terrain.land import LandPainter
from racer.game.art.terrain.mud import paint_mud
from racer.game.art.terrain.relief import ReliefPainter
from racer.game.art.terrain.road import RoadPainter
from racer.game.art.terrain.tile_buffer import INNER, TILE_M, TileBuffer, chunk_under, color_array, toward_sun
from racer.track.level import Level
from racer.track.spline import Floats
from racer.track.surfaces import Surface
from racer.track.terrain.heights import waves

__all__ = ["TILE_M", "GroundPainter"]

HILL_CONTRAST = 1.25
CREST_CONTRAST = 1.5
BRIGHTEST_SUN = 0.18
DEEPEST_SHADE = 0.32
_SUNLIGHT = (1.06, 1.0, 0.74)
"""How strongly hill shading affects red, green and blue, so that sunlight is warm and shade is cool."""
_AREA_RIM_M = 3.0
"""Distance that an area's shore or kerb extends outside the area, in metres."""


class GroundPainter:
    """Paints a tile in layers: land, areas, road and patches, then hill shading, then water and ice."""

    def __init__(self, level: Level, pixels_per_m: int) -> None:
        self._level = level
        self._buffer = TileBuffer(pixels_per_m)
        self._land = LandPainter(level, self._buffer)
        self._relief = ReliefPainter(level, self._buffer)
        self._road = RoadPainter(level, self._buffer) if level.route else None

    def paint(self, column: int, row: int) -> pygame.Surface:
        """Paint the tile whose south-west corner is `TILE_M` times `(column, row)`, and return its image."""
        level = self._level
        buffer = self._buffer
        grids = level.ground.chunk(*chunk_under(column, row))
        buffer.begin(column, row, grids)
        areas = level.decor.areas(buffer.wide_x, buffer.wide_y)
        seen = [(area, inside) for area, inside in areas if inside.max() > -_AREA_RIM_M]
        self._land.ground()
        for area, inside in seen:
            if area.kind not in FLAT_AREAS:
                paint_area(buffer, area, inside)
        if self._road:
            self._road.paint()
        waters = [inside[INNER] + 1.5 for area, inside in seen if area.kind == "water"]
        for surface, outside in grids.patches:
            distance = outside[buffer.nodes]
            if surface.id == "wet":
                # Under a ford, the road itself shows through the water.
                distance = np.max([distance, *waters], axis=0)
            if distance.min() < 1:
                self._paint_patch(surface, distance)
        self._land.crags(areas)
        detail = 0.016 * buffer.grain + self._relief.terraces()
        light = self._hill_shading()
        for channel, strength, tint in zip(buffer.image, _SUNLIGHT, self._relief.tint(), strict=True):
            gain = buffer.upsample(1 + strength * light + tint)
            gain += strength * detail
            channel *= gain
        for area, inside in seen:
            if area.kind in FLAT_AREAS:
                paint_area(buffer, area, inside)
        return buffer.finish()

    def _paint_patch(self, surface: Surface, distance: Floats) -> None:
        buffer = self._buffer
        edge = buffer.upsample(distance)
        if not surface.paved:
            edge += 0.1 * buffer.ragged + buffer.upsample(0.4 * waves(buffer.x, buffer.y, 0.06, 2.0))
        if surface.id == "mud":
            paint_mud(buffer, surface.color, edge)
            return
        worn = 3 * (buffer.upsample(waves(buffer.x, buffer.y, 0.07, 6.0)) + 0.03 * buffer.ragged)
        mottle = 0.05 * (buffer.inside(worn + 1) - buffer.inside(1.2 - worn))
        mottle += (0.006 if surface.paved else 0.016) * buffer.ragged
        # Loose material lies thinly on a road, and the wheel tracks show through it.
        thin = 0 if surface.paved else 0.2 * buffer.inside(buffer.upsample(buffer.grids.edge[buffer.nodes]))
        buffer.blend(color_array(surface.color) * (1 + mottle), buffer.inside(edge) * (1 - thin))

    def _hill_shading(self) -> Floats:
        """Return the change in brightness that shows hills, at each node of the tile's grid.

        Slopes that face the sun are brighter, and so are all crests.
        """
        buffer = self._buffer
        height = buffer.grids.height[buffer.wide_nodes]
        crest = (
            4 * height[INNER] - height[2:, 1:-1] - height[:-2, 1:-1] - height[1:-1, 2:] - height[1:-1, :-2]
        )
        swing = np.tanh((CREST_CONTRAST * crest - HILL_CONTRAST * toward_sun(height)) / DEEPEST_SHADE)
        swing = swing * self._land.solid()
        return np.asarray(swing * np.where(swing > 0, BRIGHTEST_SUN, DEEPEST_SHADE))
