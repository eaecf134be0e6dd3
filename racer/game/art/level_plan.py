"""A true-scale plan of a small level, which shows its surfaces and patches."""

from functools import lru_cache
from itertools import pairwise

import numpy as np
import pygame

from racer.api import Palette, Point
from racer.game.art.brush import WHITE, Brush, mix
from racer.track.level import Level
from racer.track.surfaces import rgb, surfaces

STEP_M = 0.5
MARGIN_M = 9.0
EDGE_M = 0.5
LEAD_IN_M = 7.0
"""Length of road shown before the start and after the finish, in metres."""


@lru_cache(maxsize=32)
def height_profile(level: Level) -> list[Point]:
    """Return (distance, height) pairs in metres along the route's centre line, from start to finish."""
    assert level.route
    road = level.route.road
    return [(s, level.ground.at(*road.pose(s)[:2])[0]) for s in np.linspace(0, road.length, 80).tolist()]


@lru_cache(maxsize=32)
def paint_plan(level: Level, width: int, height: int) -> pygame.Surface:
    """Return a plan of a level's route, `width` by `height` pixels, with an arrow at the start."""
    assert level.route
    road = level.route.road
    marks = np.arange(-LEAD_IN_M, road.length + LEAD_IN_M, max(STEP_M, road.length / 600)).tolist()
    line = np.array([road.pose(s)[:2] for s in marks])
    middle = (line.min(axis=0) + line.max(axis=0)) / 2
    span = np.ptp(line, axis=0) + 2 * MARGIN_M
    zoom = min(width / span[0], height / span[1])
    ground = mix(rgb(level.landscape.ground_colors[0]), Palette.PANEL, 0.55)
    brush = Brush(width, height, 1.0, ground)
    brush.rect(0, 0, width, height, ground)

    def project(x: float, y: float) -> Point:
        return (x - middle[0]) * zoom, (y - middle[1]) * zoom

    def across(s: float, border: float = 0.0) -> list[Point]:
        index = road.index_at(s)
        return [
            project(*road.pose(s, side)[:2])
            for side in (road.lefts[index] + border, -road.rights[index] - border)
        ]

    colors = [surface.color for surface in surfaces().values()]
    for border in (EDGE_M, 0.0):
        for s, to in pairwise(marks):
            color = WHITE if border else colors[road.surface[road.index_at(s)]]
            brush.polygon([*across(s, border), *reversed(across(to, border))], color)
    for surface, outline in level.patch_outlines():
        brush.polygon([project(x, y) for x, y in outline], surface.color)
    brush.polygon([*across(road.length), *reversed(across(road.length + 1.2))], Palette.GOOD)
    arrow = ((-1.0, 0.0), (-6.0, 2.0), (-4.8, 0.0), (-6.0, -2.0))
    brush.polygon([project(*road.pose(s, side)[:2]) for s, side in arrow], Palette.TORQUE)
    return brush.finish()
