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
"""Minimum half-width at which a road is drawn, however far the view is zoomed out, in panel units."""
SAMPLE_SPACING = 5.0
"""Distance between the points through which a road is drawn, in panel units."""
FENCE = (226, 220, 204)
_SAMPLES_PER_POLYGON = 10
"""Number of road samples filled as one polygon. A longer polygon could cross itself and have holes."""


def ground_color(geometry: DraftGeometry) -> Color:
    """Return the colour of the open land."""
    dark, light = geometry.landscape.ground_colors[:2]
    return mix(rgb(dark), rgb(light), 0.4)


def round_length(metres: float) -> float:
    """Return the smallest length of at least `metres` that is 1, 2 or 5 times a power of ten."""
    power = 10.0 ** floor(log10(metres))
    return next(step * power for step in (1, 2, 5, 10) if step * power >= metres)


def paint_schematic(image: pygame.Surface, geometry: DraftGeometry, view: Viewport) -> None:
    """Paint everything except the ground colour on `image`, a transparent image of the window's size."""
    ground = ground_color(geometry)
    image.fill((*ground, 0))
    _paint_grid(image, view, lit(ground, -0.1) if sum(ground) > 240 else mix(ground, WHITE, 0.1))
    for item, shape in geometry.shapes:
        if isinstance(item, Area):
            _paint_shape(image, view, shape, rgb(item.color) if item.color else COLORS[item.kind])
    _paint_roads(image, geometry, view, ground)
    for item, shape in geometry.shapes:
        if not isinstance(item, Area):
            _paint_shape(image, view, shape, lit(surfaces()[item.surface].color, -0.08))
    for _, height_shape in geometry.height_shapes:
        _paint_height_shape(image, view, height_shape)
    for draft_road in geometry.roads:
        if draft_road.road is None:
            _paint_line(image, view, draft_road.positions.tolist(), Palette.TEXT, 2 * view.unit)
    fences = [barrier.points for barrier in geometry.file.barriers]
    if arena := geometry.file.arena:
        fences.append(arena + arena[:1])
    for points in fences:
        _paint_line(image, view, points, FENCE, max(2 * view.unit, view.scale))


def _paint_roads(image: pygame.Surface, geometry: DraftGeometry, view: Viewport, ground: Color) -> None:
    """Paint the fences, verges, edges and surfaces. Each layer is painted for all roads, so roads join."""
    roads = [
        (draft_road, _Ribbon(image, draft_road.road, view))
        for draft_road in reversed(geometry.roads)
        if draft_road.road
    ]
    verge = geometry.route.verge_m * view.scale
    edge = max(1.4 * view.unit, 0.35 * view.scale)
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


def _paint_grid(image: pygame.Surface, view: Viewport, color: Color) -> None:
    gap = round_length(60 / view.zoom)
    west, south, east, north = view.bounds()
    for column in range(ceil(west / gap), ceil(east / gap)):
        image.fill(color, (view.pixel((column * gap, 0))[0], 0, ceil(view.unit), image.height))
    for row in range(ceil(south / gap), ceil(north / gap)):
        image.fill(color, (0, view.pixel((0, row * gap))[1], image.width, ceil(view.unit)))


def _paint_polygon(image: pygame.Surface, color: Color, corners: list[list[float]]) -> None:
    pygame.draw.aalines(image, color, True, corners)
    pygame.draw.polygon(image, color, corners)


def _paint_shape(image: pygame.Surface, view: Viewport, shape: BaseGeometry, color: Color) -> None:
    """Fill a Shapely `shape`, given in world coordinates, with `color`.

    The shape is first clipped to the view, because pygame visits every row of a polygon, even off screen.
    """
    for part in shapely.get_parts(shape.intersection(shapely.box(*view.bounds(4)))):
        if isinstance(part, shapely.Polygon) and not part.is_empty:
            # Returning to the first point after each hole leaves no seam between the holes.
            outer = list(part.exterior.coords)
            positions = outer + [at for hole in part.interiors for at in (*hole.coords, outer[0])]
            pygame.draw.polygon(image, color, view.pixels(np.array(positions)).tolist())


def _paint_line(
    image: pygame.Surface, view: Viewport, points: list[list[float]], color: Color, width: float
) -> None:
    if len(points) > 1:
        for part in shapely.get_parts(shapely.clip_by_rect(shapely.LineString(points), *view.bounds(30))):
            pixels = view.pixels(shapely.get_coordinates(part)).tolist()
            for index in range(1, len(pixels)):
                pygame.draw.aaline(image, color, pixels[index - 1], pixels[index], max(1, round(width)))


def _paint_height_shape(image: pygame.Surface, view: Viewport, height_shape: HeightShape) -> None:
    """Draw a hill as an outline, and a ramp or bumps as three bars. A ramp's lip is highlighted."""
    cosine, sine = cos(height_shape.heading), sin(height_shape.heading)
    half_length, half_width = height_shape.patch.length_m / 2, height_shape.width / 2

    def stroke(positions: list[tuple[float, float]], color: Color, width: float) -> None:
        points = [
            [height_shape.x + along * cosine - across * sine, height_shape.y + along * sine + across * cosine]
            for along, across in positions
        ]
        _paint_line(image, view, points, color, width * view.unit)

    if height_shape.patch.shape == "hill":
        angles = np.linspace(0, 2 * np.pi, 33).tolist()
        stroke([(half_length * cos(angle), half_width * sin(angle)) for angle in angles], FENCE, 1)
        return
    for share in (-1.0, 0.0, 1.0):
        bar = [(share * half_length, -0.6 * half_width), (share * half_length, 0.6 * half_width)]
        if share == 1 and height_shape.patch.shape == "ramp":
            stroke(bar, JOKER, 3)
        else:
            stroke(bar, FENCE, 2)


class _Ribbon:
    """The visible stretches of one road, converted to window pixels so that they can be painted."""

    def __init__(self, image: pygame.Surface, road: Road, view: Viewport) -> None:
        self._image = image
        stride = max(1, min(road.count // 12, int(SAMPLE_SPACING / view.zoom / road.step)))
        index = np.append(np.arange(0, road.count - 1, stride), 0 if road.closed else road.count - 1)
        self._middle = view.pixels(np.column_stack([road.x[index], road.y[index]]))
        self._normal = -np.column_stack([road.tangent_y[index], road.tangent_x[index]])
        self._left = np.maximum(road.left[index] * view.scale, MIN_HALF_WIDTH * view.unit)
        self._right = np.maximum(road.right[index] * view.scale, MIN_HALF_WIDTH * view.unit)
        self._surface: Ints = road.surface[index]
        seen = np.flatnonzero(view.sees(self._middle, 60 * view.scale + 40)[:-1])
        breaks = (
            (np.diff(seen) > 1) | (np.diff(self._surface[seen]) != 0) | (seen[1:] % _SAMPLES_PER_POLYGON == 0)
        )
        runs = np.split(seen, np.flatnonzero(breaks) + 1)
        self._runs = [(int(run[0]), int(run[-1]) + 2) for run in runs if len(run)]

    def paint(self, extra: float, color: Color | None) -> None:
        """Fill the road, `extra` pixels wider on each side. If `color` is None, use its surfaces' colours."""
        left: Floats = self._middle + self._normal * (self._left + extra)[:, None]
        right: Floats = self._middle - self._normal * (self._right + extra)[:, None]
        colors = [surface.color for surface in surfaces().values()]
        for first, end in self._runs:
            corners = left[first:end].tolist() + right[first:end].tolist()[::-1]
            _paint_polygon(self._image, color or colors[self._surface[first]], corners)
