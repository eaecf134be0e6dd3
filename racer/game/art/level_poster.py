"""A level's poster: a small map of its roads and landscape, made without rendering ground tiles."""

from collections.abc import Callable
from functools import lru_cache
from random import Random

import numpy as np
import pygame
import shapely
from shapely.geometry.base import BaseGeometry

from racer.api import Palette, Point
from racer.game.art.brush import SUN, WHITE, Brush, lit, mix
from racer.game.art.terrain.areas import COLORS
from racer.track.level import Level
from racer.track.road import Road
from racer.track.surfaces import rgb, surfaces
from racer.track.terrain.chunk_baker import patch_shape
from racer.track.terrain.heights import waves

MARGIN = 0.12
"""Width of the poster's border on every side, as a fraction of the poster's height."""
TREES = 700
JOKER = (255, 226, 70)
"""The yellow that marks a joker, which is a detour that each car must take once in a race."""
_MAX_DISCS = 1500


@lru_cache(maxsize=64)
def paint_poster(level: Level, width: int, height: int) -> pygame.Surface:
    """Return a level's poster, `width` by `height` pixels."""
    roads = level.route.roads if level.route else []
    is_open = bool(level.file.arena) or not roads
    if roads:
        points = np.concatenate([np.column_stack([road.x, road.y]) for road in roads])
    else:
        points = np.zeros((1, 2))
    if is_open:
        west, south, east, north = level.arena.bounds
    else:
        west, south = points.min(axis=0)
        east, north = points.max(axis=0)
    edge = 2 * MARGIN * height
    zoom = min((width - edge) / max(1.0, east - west), (height - edge) / max(1.0, north - south))
    middle = np.array([west + east, south + north]) / 2

    def project(x: float, y: float) -> Point:
        return (x - middle[0]) * zoom, (y - middle[1]) * zoom

    brush = Brush(width, height, 1.0, rgb(level.landscape.ground_colors[0]))
    road_radius = max(2.6, min(5.5 * zoom, height / 22))
    taken: list[BaseGeometry] = []
    for area in level.file.areas:
        for polygon in filter(None, shapely.get_parts(patch_shape(area))):
            outline = [project(x, y) for x, y in shapely.get_coordinates(polygon).tolist()]
            brush.polygon(outline, rgb(area.color) if area.color else COLORS[area.kind])
            if area.kind != "snow":
                taken.append(shapely.Polygon(outline).buffer(0))
    if not is_open and level.landscape.flora != "none":
        # One disc for each pixel that a road passes through, however long the road is.
        pixels = np.unique(np.rint((points[::3] - middle) * zoom), axis=0)
        taken.extend(np.asarray(shapely.buffer(shapely.points(pixels), 2 * road_radius, quad_segs=2)))
        _draw_woods(brush, level, taken, width, height)
    if is_open:
        for surface, outline in level.patch_outlines():
            brush.polygon([project(x, y) for x, y in outline], surface.color)
    jokers = [branch.road for branch in level.route.branches if branch.compulsory] if level.route else []
    discs = [(road, _disc_distances(road, zoom / road_radius)) for road in reversed(roads)]
    border_radius = road_radius + max(1.2, 0.3 * road_radius)
    for road, along in discs:
        border_color = JOKER if road in jokers else Palette.PANEL
        for s in along:
            brush.disc(*project(*road.pose(s)[:2]), border_radius, border_color)
    colors = [mix(surface.color, WHITE, 0.22) for surface in surfaces().values()]
    for road, along in discs:
        for s in along:
            brush.disc(*project(*road.pose(s)[:2]), road_radius, colors[road.surface[road.index_at(s)]])
    if level.route:
        _draw_start_and_finish(brush, level.route.road, project, road_radius)
    image = _paint_ground(level, width, height)
    image.blit(brush.finish(), (0, 0))
    return image


def _disc_distances(road: Road, per_m: float) -> list[float]:
    count = min(_MAX_DISCS, round(2.5 * road.length * per_m) + 2)
    along: list[float] = np.linspace(0, road.length, count).tolist()
    return along


def _paint_ground(level: Level, width: int, height: int) -> pygame.Surface:
    x, y = np.meshgrid(np.arange(width) * 300 / height, np.arange(height) * 300 / height, indexing="ij")
    tone = waves(x[::2, ::2], y[::2, ::2], 1.0, Random(level.id).random() * 6)
    bands = sum((12 * (tone - step) + 0.5).clip(0, 1) for step in (-0.35, 0.0, 0.35))
    dark, light = (np.array(rgb(color)) for color in level.landscape.ground_colors[:2])
    pixels = dark + (light - dark) * (0.15 + 0.22 * np.asarray(bands))[..., None]
    return pygame.transform.smoothscale(
        pygame.surfarray.make_surface(pixels.astype(np.uint8)), (width, height)
    )


def _draw_woods(brush: Brush, level: Level, taken: list[BaseGeometry], width: int, height: int) -> None:
    landscape = level.landscape
    random = Random(level.id)
    size = height / 42
    xs, ys = (np.array([random.uniform(-side, side) / 2 for _ in range(TREES)]) for side in (width, height))
    wooded = waves(xs * 300 / height, ys * 300 / height, 0.9, 2.0) + 1.6 * (landscape.woods - 0.5)
    blocked = np.zeros(TREES, bool)
    spots = np.asarray(shapely.points(xs, ys))
    blocked[shapely.STRtree(taken).query(spots, "dwithin", 1.4 * size)[0]] = True
    for x, y, density in zip(
        xs[~blocked].tolist(), ys[~blocked].tolist(), wooded[~blocked].tolist(), strict=True
    ):
        if density > 0:
            color = rgb(random.choice(landscape.tree_colors[:4]))
            radius = size * random.uniform(0.7, 1.3)
        elif random.random() < 0.05:
            color = rgb(landscape.rock_color)
            radius = size * random.uniform(0.7, 1.3) * 0.6
        else:
            continue
        brush.disc(x - 0.25 * radius * SUN[0], y - 0.25 * radius * SUN[1], radius, lit(color, -0.35))
        brush.disc(x, y, 0.85 * radius, color)


def _draw_start_and_finish(
    brush: Brush, road: Road, project: Callable[[float, float], Point], road_radius: float
) -> None:
    """Draw an arrow at the start, and a chequered flag at the finish if the road is not a circuit."""
    x, y, heading = road.pose(0.0)
    x, y = project(x, y)
    c, s = np.cos(heading), np.sin(heading)
    size = max(5.5, 1.7 * road_radius)
    brush.disc(x, y, 1.25 * size, Palette.PANEL)
    corners = ((0.9, 0.0), (-0.55, 0.7), (-0.25, 0.0), (-0.55, -0.7))
    brush.polygon(
        [(x + size * (a * c - b * s), y + size * (a * s + b * c)) for a, b in corners], Palette.TORQUE
    )
    if not road.closed:
        x, y = project(*road.pose(road.length)[:2])
        brush.rect(x, y, 2.2 * size, 2.2 * size, Palette.PANEL, 0.3 * size)
        for column, row in ((-1, -1), (1, -1), (0, 0), (-1, 1), (1, 1)):
            brush.rect(x + 0.6 * size * column, y + 0.6 * size * row, 0.6 * size, 0.6 * size, WHITE)
