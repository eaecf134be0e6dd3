"""The minimap: the whole level, with a dot for each car."""

from functools import lru_cache, partial

import numpy as np
import pygame

from racer.api import Color, Palette, Point
from racer.game.art.brush import Brush, mix
from racer.game.art.level_poster import JOKER
from racer.game.gfx.panel import Panel
from racer.game.hud.held_text import HeldTextPanel
from racer.replay.race_source import RaceSource
from racer.track.level import Level
from racer.track.route import Route
from racer.track.surfaces import rgb, surfaces

SIZE = (200, 150)
_FIELD = (36, 48, 48)
_EDGE = 12
_ROAD_WIDTH = 2.6
_MAX_DISCS = 2500


@lru_cache(maxsize=64)
def _dot(radius: float, rim: Color, inner_radius: float, color: Color) -> pygame.Surface:
    """Return the image of a car's dot. The radii are in pixels."""
    middle = int(radius) + 1
    image = pygame.Surface((2 * middle + 1, 2 * middle + 1), pygame.SRCALPHA)
    image.fill((*rim, 0))
    pygame.draw.aacircle(image, rim, (middle, middle), int(radius))
    pygame.draw.aacircle(image, color, (middle, middle), int(inner_radius))
    return image


class Minimap:
    """The minimap's panel. The level is drawn once as the background, and only the cars' dots are redrawn."""

    def __init__(self, level: Level, scale: float) -> None:
        self.panel = HeldTextPanel(*SIZE, scale)
        west, south, east, north = level.arena.bounds
        self._middle = ((west + east) / 2, (south + north) / 2)
        self._zoom = min((SIZE[0] - 2 * _EDGE) / (east - west), (SIZE[1] - 2 * _EDGE) / (north - south))
        self.panel.image.blit(self._paint(level, scale), (0, 0))
        self.panel.keep_as_background()

    def _project(self, x: float, y: float) -> Point:
        return (x - self._middle[0]) * self._zoom, (y - self._middle[1]) * self._zoom

    def _paint(self, level: Level, scale: float) -> pygame.Surface:
        brush = Brush(*SIZE, scale, Palette.TRACK)
        if level.file.arena or not level.route:
            for barrier in level.barriers[:1]:
                brush.polygon([self._project(x, y) for x, y in barrier.points.tolist()], _FIELD)
            for surface, outline in level.patch_outlines():
                color = mix(surface.color, Palette.DIM, 0.3)
                brush.polygon([self._project(x, y) for x, y in outline], color)
        if level.route:
            self._paint_route(brush, level.route)
        return brush.finish()

    def _paint_route(self, brush: Brush, route: Route) -> None:
        """Paint each road as a chain of discs, and then the finish line."""
        colors = [mix(surface.color, Palette.TEXT, 0.45) for surface in surfaces().values()]
        for road in reversed(route.roads):
            is_joker = any(branch.compulsory and branch.road is road for branch in route.branches)
            disc_count = min(_MAX_DISCS, round(2 * road.length * self._zoom) + 2)
            for s in np.linspace(0, road.length, disc_count).tolist():
                color = JOKER if is_joker else colors[road.surface[road.index_at(s)]]
                brush.disc(*self._project(*road.pose(s)[:2]), _ROAD_WIDTH, color)
        road = route.road
        across = 6 / self._zoom
        corners = ((-0.2, -1), (-0.2, 1), (0.2, 1), (0.2, -1))
        line = [road.pose(road.length + along * across, side * across) for along, side in corners]
        brush.polygon([self._project(x, y) for x, y, _ in line], Palette.BAD)

    def draw(self, source: RaceSource, own: int | None) -> None:
        """Redraw the dots that have moved. The car with the index `own`, if any, is larger and on top."""
        self.panel.record(partial(self._draw_dots, source, own), renew_text=False)
        self.panel.update()

    def _draw_dots(self, source: RaceSource, own: int | None, panel: Panel) -> None:
        for car in sorted(range(len(source.poses)), key=lambda car: car == own):
            x, y = self._project(*source.poses[car][:2])
            at = (SIZE[0] / 2 + x, SIZE[1] / 2 - y)
            entrant = source.entrants[car]
            rim = Palette.TEXT if entrant.player else Palette.PANEL
            if car == own:
                dot = _dot(6.5 * panel.scale, rim, 4.6 * panel.scale, Palette.TORQUE)
            else:
                dot = _dot(4.6 * panel.scale, rim, 3.4 * panel.scale, rgb(entrant.look.color))
            panel.picture(dot, at)
