"""A schematic map of a draft, quick enough to repaint in every frame of a drag."""

from math import ceil, cos, floor, log10, sin

import numpy as np
import pygame
import shapely
from shapely.geometry.base import BaseGeometry

from racer.api import Color, Palette
from racer.game.art.brush import WHITE, lit, mix
from racer.game.art.level_poster import JOKER
from racer.game.art.terrain.areas import COLORS
from racer.game.editor.model.geometry import DraftGeometry
from racer.game.editor.view.viewport import Viewport
from racer.track.level_schema import Area
from racer.track.road import Road
from racer.track.spline import Floats, Ints
from racer.track.surfaces import rgb, surfaces
from racer.track.terrain.heights import HeightShape

MIN_HALF_WIDTH = 2.5
"""Panel units. However far away, half a road is this wide."""
SAMPLE = 5.0
"""Panel units between the points that a road is drawn through."""
FENCE = (226, 220, 204)
_RUN = 10
"""A road is filled this many samples at a time, since a polygon that crosses itself would have holes."""


def ground_color(geometry: DraftGeometry) -> Color:
    """The colour of the open land."""
    dark, light = geometry.landscape.ground_colors[:2]
    return mix(rgb(dark), rgb(light), 0.4)


def round_length(metres: float) -> float:
    """The next length up that is 1, 2 or 5 times a power of ten."""
    power = 10.0 ** floor(log10(metres))
    return next(step * power for step in (1, 2, 5, 10) if step * power >= metres)


def paint_schematic(image: pygame.Surface, geometry: DraftGeometry, view: Viewport) -> None:
    """Paint all but the ground itself, on a transparent image of the window's size."""
    ground = ground_color(geometry)
    image.fill((*ground, 0))
    _grid(image, view, lit(ground, -0.1) if sum(ground) > 240 else mix(ground, WHITE, 0.1))
    for item, shape in geometry.shapes:
        if isinstance(item, Area):
            _fill(image, view, shape, rgb(item.color) if item.color else COLORS[item.kind])
    _paint_roads(image, geometry, view, ground)
    for item, shape in geometry.shapes:
        if not isinstance(item, Area):
            _fill(image, view, shape, lit(surfaces()[item.surface].color, -0.08))
    for _, height_shape in geometry.height_shapes:
        _height_shape(image, view, height_shape)
    for draft_road in geometry.roads:
        if draft_road.road is None:
            _line(image, view, draft_road.positions.tolist(), Palette.TEXT, 2 * view.unit)
    arena = geometry.file.arena
    for points in (
        *(barrier.points for barrier in geometry.file.barriers),
        *([arena + arena[:1]] if arena else []),
    ):
        _line(image, view, points, FENCE, max(2 * view.unit, view.scale))


def _paint_roads(image: pygame.Surface, geometry: DraftGeometry, view: Viewport, ground: Color) -> None:
    """Paint the fences, verges, edges and surfaces, each for all roads in turn so that they join."""
    roads = [
        (draft_road, _Ribbon(image, draft_road.road, view))
        for draft_road in reversed(geometry.roads)
        if draft_road.road
    ]
    verge, edge = geometry.route.verge_m * view.scale, max(1.4 * view.unit, 0.35 * view.scale)
    if verge > 2 * edge:
        for extra, color in (
            (verge + edge, FENCE),
            (verge, mix(ground, rgb(geometry.landscape.shoulder_color), 0.4)),
        ):
            for _, ribbon in roads:
                ribbon.paint(extra, color)
    for draft_road, ribbon in roads:
        ribbon.paint(edge, JOKER if draft_road.joker else Palette.PANEL)
    for _, ribbon in roads:
        ribbon.paint(0.0, None)


def _grid(image: pygame.Surface, view: Viewport, color: Color) -> None:
    gap, (west, south, east, north) = round_length(60 / view.zoom), view.bounds()
    for column in range(ceil(west / gap), ceil(east / gap)):
        image.fill(color, (view.pixel((column * gap, 0))[0], 0, ceil(view.unit), image.height))
    for row in range(ceil(south / gap), ceil(north / gap)):
        image.fill(color, (0, view.pixel((0, row * gap))[1], image.width, ceil(view.unit)))


def _polygon(image: pygame.Surface, color: Color, corners: list[list[float]]) -> None:
    pygame.draw.aalines(image, color, True, corners)
    pygame.draw.polygon(image, color, corners)


def _fill(image: pygame.Surface, view: Viewport, shape: BaseGeometry, color: Color) -> None:
    """Fill a shape. It is clipped first, since pygame walks every row of a polygon, seen or not."""
    for part in shapely.get_parts(shape.intersection(shapely.box(*view.bounds(4)))):
        if isinstance(part, shapely.Polygon) and not part.is_empty:
            # Going back to the start after each hole leaves no seam between them.
            outer = list(part.exterior.coords)
            positions = outer + [at for hole in part.interiors for at in (*hole.coords, outer[0])]
            pygame.draw.polygon(image, color, view.pixels(np.array(positions)).tolist())


def _line(
    image: pygame.Surface, view: Viewport, points: list[list[float]], color: Color, width: float
) -> None:
    if len(points) > 1:
        for part in shapely.get_parts(shapely.clip_by_rect(shapely.LineString(points), *view.bounds(30))):
            pixels = view.pixels(shapely.get_coordinates(part)).tolist()
            for index in range(1, len(pixels)):
                pygame.draw.aaline(image, color, pixels[index - 1], pixels[index], max(1, round(width)))


def _height_shape(image: pygame.Surface, view: Viewport, height_shape: HeightShape) -> None:
    """Bars across it that show the way up, or the outline of a hill."""
    c, s, half, side = (
        cos(height_shape.heading),
        sin(height_shape.heading),
        height_shape.patch.length_m / 2,
        height_shape.width / 2,
    )

    def stroke(positions: list[tuple[float, float]], color: Color, width: float) -> None:
        points = [[height_shape.x + u * c - v * s, height_shape.y + u * s + v * c] for u, v in positions]
        _line(image, view, points, color, width * view.unit)

    if height_shape.patch.shape == "hill":
        stroke([(half * cos(a), side * sin(a)) for a in np.linspace(0, 2 * np.pi, 33).tolist()], FENCE, 1)
        return
    for share in (-1.0, 0.0, 1.0):
        lip = share == 1 and height_shape.patch.shape == "ramp"
        stroke([(share * half, -0.6 * side), (share * half, 0.6 * side)], JOKER if lip else FENCE, 2 + lip)


class _Ribbon:
    """The stretches of a road that are in view, in pixels."""

    def __init__(self, image: pygame.Surface, road: Road, view: Viewport) -> None:
        self._image = image
        stride = max(1, min(road.count // 12, int(SAMPLE / view.zoom / road.step)))
        index = np.append(np.arange(0, road.count - 1, stride), 0 if road.closed else road.count - 1)
        self._middle = view.pixels(np.column_stack([road.x[index], road.y[index]]))
        self._normal = -np.column_stack([road.tangent_y[index], road.tangent_x[index]])
        self._left, self._right = (
            np.maximum(side[index] * view.scale, MIN_HALF_WIDTH * view.unit)
            for side in (road.left, road.right)
        )
        self._surface: Ints = road.surface[index]
        seen = np.flatnonzero(view.sees(self._middle, 60 * view.scale + 40)[:-1])
        breaks = (np.diff(seen) > 1) | (np.diff(self._surface[seen]) != 0) | (seen[1:] % _RUN == 0)
        runs = np.split(seen, np.flatnonzero(breaks) + 1)
        self._runs = [(int(run[0]), int(run[-1]) + 2) for run in runs if len(run)]

    def paint(self, extra: float, color: Color | None) -> None:
        """Fill it, `extra` pixels wider on each side. With no colour, in those of its surfaces."""
        left: Floats = self._middle + self._normal * (self._left + extra)[:, None]
        right: Floats = self._middle - self._normal * (self._right + extra)[:, None]
        colors = [surface.color for surface in surfaces().values()]
        for first, end in self._runs:
            corners = left[first:end].tolist() + right[first:end].tolist()[::-1]
            _polygon(self._image, color or colors[self._surface[first]], corners)
