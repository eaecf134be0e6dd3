"""Paints one tile of bare ground from the level's survey."""

from collections.abc import Generator

import numpy as np
import pygame

from racer.game.art.terrain.areas import FLAT_AREAS, paint_area
from racer.game.art.terrain.land import LandPainter
from racer.game.art.terrain.road import RoadPainter
from racer.game.art.terrain.tile_buffer import INNER, TILE_M, TileBuffer, ink, toward_sun
from racer.track.level import Level
from racer.track.spline import Floats
from racer.track.surfaces import Surface
from racer.track.terrain.chunk_baker import SQUARE_M
from racer.track.terrain.heights import waves

__all__ = ["TILE_M", "GroundPainter"]

HILL_CONTRAST, CREST_CONTRAST = 1.25, 1.5
BRIGHTEST_SUN, DEEPEST_SHADE = 0.18, 0.32
_SUNLIGHT = (1.06, 1.0, 0.74)
"""How much red, green and blue follow the sun, so that light is warm and shade is cool."""
_AREA_RIM_M = 3.0
"""An area's shore or kerb reaches this far outside it."""


class GroundPainter:
    """Lays land, areas, road and patches, lights them, and then adds what hill shading must not touch."""

    def __init__(self, level: Level, pixels_per_m: int) -> None:
        self._level = level
        self._sheet = TileBuffer(pixels_per_m)
        self._land = LandPainter(level, self._sheet)
        self._road = RoadPainter(level, self._sheet) if level.route else None

    def paint(self, column: int, row: int) -> Generator[None, None, pygame.Surface]:
        """The tile whose south-west corner is `TILE_M` times `(column, row)`. It pauses between layers."""
        level, sheet = self._level, self._sheet
        survey = level.ground.square(column * TILE_M // SQUARE_M, row * TILE_M // SQUARE_M).survey
        yield
        sheet.begin(column, row, survey)
        areas = level.country.areas(sheet.wide_x, sheet.wide_y)
        seen = [(area, inside) for area, inside in areas if inside.max() > -_AREA_RIM_M]
        self._land.ground()
        for area, inside in seen:
            if area.kind not in FLAT_AREAS:
                yield
                paint_area(sheet, area, inside)
        if self._road:
            yield
            self._road.paint()
        waters = [inside[INNER] + 1.5 for area, inside in seen if area.kind == "water"]
        for surface, outside in survey.patches:
            # Under a ford, the road itself shows through the water.
            distance = np.max([outside[sheet.nodes], *(waters if surface.id == "wet" else ())], axis=0)
            if distance.min() < 1:
                yield
                self._patch(surface, distance)
        yield
        self._land.crags(areas)
        yield
        light, grain = self._light(), 0.016 * sheet.grain
        for channel, strength in zip(sheet.image, _SUNLIGHT, strict=True):
            channel *= sheet.fine(1 + strength * light) + grain
        for area, inside in seen:
            if area.kind in FLAT_AREAS:
                yield
                paint_area(sheet, area, inside)
        return sheet.finish()

    def _patch(self, surface: Surface, distance: Floats) -> None:
        sheet = self._sheet
        edge = sheet.fine(distance)
        if not surface.paved:
            edge += 0.1 * sheet.ragged + sheet.fine(0.4 * waves(sheet.x, sheet.y, 0.06, 2.0))
        worn = 3 * (sheet.fine(waves(sheet.x, sheet.y, 0.07, 6.0)) + 0.03 * sheet.ragged)
        mottle = 0.05 * (sheet.inside(worn + 1) - sheet.inside(1.2 - worn))
        mottle += (0.006 if surface.paved else 0.016) * sheet.ragged
        # Loose stuff lies thinly on a road, and the wheel tracks show through it.
        thin = 0 if surface.paved else 0.2 * sheet.inside(sheet.fine(sheet.survey.edge[sheet.nodes]))
        sheet.lay(ink(surface.color) * (1 + mottle), sheet.inside(edge) * (1 - thin))

    def _light(self) -> Floats:
        """Slopes that face the sun are brighter, and so are crests, whichever way they run."""
        sheet = self._sheet
        height = sheet.survey.height[sheet.wide_nodes]
        crest = (
            4 * height[INNER] - height[2:, 1:-1] - height[:-2, 1:-1] - height[1:-1, 2:] - height[1:-1, :-2]
        )
        swing = np.tanh((CREST_CONTRAST * crest - HILL_CONTRAST * toward_sun(height)) / DEEPEST_SHADE)
        swing = swing * self._land.solid()
        return np.asarray(swing * np.where(swing > 0, BRIGHTEST_SUN, DEEPEST_SHADE))
