"""The whole level, with a dot for each car."""

import numpy as np
import pygame

from racer.api import Color, Palette, Point
from racer.game.art.brush import Brush, mix
from racer.game.car_sprite import look_of
from racer.game.panel import Panel
from racer.race.race import Race
from racer.race.racer import Racer
from racer.track.level import Level
from racer.track.surfaces import rgb, surfaces

SIZE = (200, 150)
_FIELD = (36, 48, 48)
_EDGE = 12
_ROAD_WIDTH = 2.6
_MOST_DABS = 2500


class Minimap:
    """The map is drawn once, as the panel's background."""

    def __init__(self, level: Level, scale: float) -> None:
        self.panel = Panel(*SIZE, scale)
        west, south, east, north = level.arena.bounds
        self._middle = ((west + east) / 2, (south + north) / 2)
        self._zoom = min((SIZE[0] - 2 * _EDGE) / (east - west), (SIZE[1] - 2 * _EDGE) / (north - south))
        self._colors: dict[Racer, Color] = {}
        self.panel.image.blit(self._paint(level, scale), (0, 0))
        self.panel.keep()

    def _place(self, x: float, y: float) -> Point:
        return (x - self._middle[0]) * self._zoom, (y - self._middle[1]) * self._zoom

    def _paint(self, level: Level, scale: float) -> pygame.Surface:
        brush = Brush(*SIZE, scale, Palette.TRACK)
        if level.file.arena or not level.route:
            for barrier in level.barriers[:1]:
                brush.polygon([self._place(x, y) for x, y in barrier.points.tolist()], _FIELD)
        for surface, outline in level.patch_outlines() if level.file.arena or not level.route else ():
            brush.polygon([self._place(x, y) for x, y in outline], mix(surface.color, Palette.DIM, 0.3))
        colors = [mix(surface.color, Palette.TEXT, 0.45) for surface in surfaces().values()]
        for road in level.route.roads if level.route else ():
            for s in np.linspace(
                0, road.length, min(_MOST_DABS, round(2 * road.length * self._zoom) + 2)
            ).tolist():
                brush.disc(
                    *self._place(*road.pose(s)[:2]), _ROAD_WIDTH, colors[road.surface[road.index_at(s)]]
                )
        if level.route:
            road, across = level.route.road, 6 / self._zoom
            corners = ((-0.2, -1), (-0.2, 1), (0.2, 1), (0.2, -1))
            line = [road.pose(road.length + along * across, side * across) for along, side in corners]
            brush.polygon([self._place(x, y) for x, y, _ in line], Palette.BAD)
        return brush.finish()

    def draw(self, race: Race, own: Racer) -> None:
        """Redraw the dots, `own` on top."""
        panel = self.panel
        panel.clear()
        for racer in sorted(race.racers, key=lambda racer: racer is own):
            x, y = self._place(racer.vehicle.x, racer.vehicle.y)
            at = (SIZE[0] / 2 + x, SIZE[1] / 2 - y)
            if racer not in self._colors:
                self._colors[racer] = Palette.TORQUE if racer is own else rgb(look_of(racer).color)
            panel.circle(at, 6.5 if racer is own else 4.6, Palette.TEXT if racer is own else Palette.PANEL)
            panel.circle(at, 4.6 if racer is own else 3.4, self._colors[racer])
