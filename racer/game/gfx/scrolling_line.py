"""A graph's line that moves left as time passes, of which only the new end is painted and uploaded."""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from math import floor, inf, isclose, isnan
from operator import itemgetter, le
from typing import NamedTuple

import pygame
from pygame import Color, Rect, Surface

from racer.api import Point, clamp
from racer.game.gfx.display import Display
from racer.game.gfx.live_image import LiveImage
from racer.game.gfx.marks import Mark

_CHANGING_POINTS = 8
"""The number of points at the end of a line that may be replaced without repainting all of it."""
_MAX_SPANS = 1e6
"""How many of its own lengths an x axis may be from 0, before its pixel columns are too coarse to count."""
_X = itemgetter(0)


class Axes(NamedTuple):
    """A graph's rectangle on its panel, in pixels, and the ranges of the data that fill it."""

    box: Rect
    x_range: Point
    y_range: Point

    @property
    def can_scroll(self) -> bool:
        """Whether the box has an area, and x grows to the right over a range that can be drawn."""
        start, end = self.x_range
        return min(self.box.size) > 0 and abs(start) < _MAX_SPANS * (end - start) < inf

    @property
    def pixels_per_x(self) -> float:
        """The number of pixels to one unit of the x axis."""
        return self.box.width / (self.x_range[1] - self.x_range[0])


class ScrollingLine:
    """A thin line on a transparent image, which is shown over its panel.

    Pixel columns are counted from x = 0. The image is a ring: a column's place in it is its number, less
    `_ring_start`, modulo the image's width. So the line moves without any pixel being copied.
    """

    def __init__(self, box: Rect) -> None:
        self.box = box
        # A line along the right or bottom edge of the box touches the pixels just outside it.
        self._ring = LiveImage(Surface((box.width + 1, box.height + 2), pygame.SRCALPHA))
        self._axes = Axes(box, (0.0, inf), (0.0, 0.0))
        self._color = Color(0, 0, 0)
        self._points: list[Point] = []
        self._left = 0
        """The number of the column at the box's left edge."""
        self._ring_start = 0
        """The number of the column that was at the ring's left edge when it was last painted whole."""

    def follow(self, points: list[Point], color: Color, axes: Axes) -> bool:
        """Make the line show `points`. Return False if it cannot, as they do not run from left to right."""
        left = round(axes.x_range[0] * axes.pixels_per_x)
        looks_same = color == self._color and axes.y_range == self._axes.y_range
        is_scrolled = isclose(axes.pixels_per_x, self._axes.pixels_per_x) and left >= self._left
        kept = self._count_kept(points) if looks_same and is_scrolled else 0
        xs = [axes.x_range[0], points[0][0], *map(_X, points[max(0, kept - 1) :]), axes.x_range[1]]
        if not all(map(le, xs, xs[1:])):
            return False
        self._axes = axes
        self._color = color
        self._points = points
        self._left = left
        if kept:
            self._paint_from(max(left, self._column(points[kept - 1][0]) - 1))
        else:
            self._ring_start = left
            self._paint(self._ring.image, points, left)
            self._ring.note_changes([self._ring.image.get_rect()])
        return True

    def _count_kept(self, points: list[Point]) -> int:
        """Return how many of the first of `points` are already painted, or 0 if all must be painted again."""
        painted = self._points[bisect_left(self._points, points[0][0], key=_X) :]
        count = max(0, min(len(painted), len(points)) - _CHANGING_POINTS)
        if painted[:count] != points[:count]:
            return 0
        for old, new in zip(painted[count:], points[count:], strict=False):
            if old != new:
                break
            count += 1
        return count

    def _column(self, x: float) -> int:
        return floor(x * self._axes.pixels_per_x)

    def _paint_from(self, first: int) -> None:
        """Repaint every column from the number `first` to the box's right edge."""
        ring = self._ring.image
        scale = self._axes.pixels_per_x
        start = bisect_left(self._points, (first - 2) / scale, key=_X)
        points = self._points[max(0, start - 1) :]
        # pygame moves a line slightly when it clips it, so the patch is wide enough for whole segments.
        origin = min(first, self._column(points[0][0])) - 1
        end = self._left + ring.width
        patch = Surface((end + 2 - origin, ring.height), pygame.SRCALPHA)
        self._paint(patch, points, origin)
        # With no alpha set, a blit copies the pixels and does not blend them.
        patch.set_alpha(None)
        parts = self._parts(first, end)
        for column, part in parts:
            ring.blit(patch, part, part.move_to(left=column - origin))
        self._ring.note_changes([part for _, part in parts])

    def _paint(self, image: Surface, points: Sequence[Point], origin: int) -> None:
        """Erase `image`, whose first column has the number `origin`, and draw a line through `points`."""
        low, high = self._axes.y_range
        height = self.box.height
        x_scale = self._axes.pixels_per_x
        y_scale = height / ((high - low) or 1)
        pixels = [(x * x_scale - origin, clamp((high - y) * y_scale, 0, height)) for x, y in points]
        pixels = [pixel for pixel in pixels if not isnan(pixel[1])]
        image.fill((*self._color[:3], 0))
        if len(pixels) > 1:
            pygame.draw.aalines(image, self._color, False, pixels)

    def _parts(self, first: int, end: int) -> list[tuple[int, Rect]]:
        """Return (first column, rectangle) for each part of the ring that holds columns `first` to `end`."""
        width, height = self._ring.image.size
        place = (first - self._ring_start) % width
        count = min(end - first, width - place)
        parts = [(first, Rect(place, 0, count, height))]
        if first + count < end:
            parts.append((first + count, Rect(0, 0, end - first - count, height)))
        return parts

    def show(self, display: Display, corner: Point, zoom: float, alpha: int) -> None:
        """Draw the line over its panel, which is at the pixel `corner` and is stretched by `zoom`."""
        first = max(self._left, self._column(self._points[0][0]))
        for column, part in self._parts(first, self._left + self._ring.image.width):
            x = corner[0] + zoom * (self.box.left + column - self._left)
            y = corner[1] + zoom * self.box.top
            box = Rect(round(x), round(y), round(zoom * part.width), round(zoom * part.height))
            self._ring.show_over(display, box, alpha, part)


class _TopLine(NamedTuple):
    """A line of the latest painting, with the place and the mark that it would have among the shapes."""

    line: ScrollingLine
    place: int
    make_mark: Callable[[], Mark]


class ScrollingLines:
    """The graphs of one panel whose x axis moves. They are told apart by their order."""

    def __init__(self) -> None:
        self._lines: dict[int, ScrollingLine] = {}
        self._x_ranges: list[Point] = []
        self._x_ranges_before: list[Point] = []
        self._on_top: list[_TopLine] = []

    def begin(self) -> None:
        """Start a painting of the panel."""
        self._x_ranges_before = self._x_ranges
        self._x_ranges = []
        self._on_top = []

    def add(
        self, points: list[Point], color: Color, axes: Axes, place: int, make_mark: Callable[[], Mark]
    ) -> bool:
        """Take a graph that comes after `place` shapes. Return False if it must be drawn as a shape."""
        number = len(self._x_ranges)
        self._x_ranges.append(axes.x_range)
        if not axes.can_scroll:
            return False
        line = self._lines.get(number)
        if line is None or line.box != axes.box:
            if number >= len(self._x_ranges_before) or self._x_ranges_before[number] == axes.x_range:
                return False
            line = ScrollingLine(axes.box)
            self._lines[number] = line
        if not line.follow(points, color, axes):
            return False
        self._on_top.append(_TopLine(line, place, make_mark))
        return True

    def flatten_covered(self, shapes: list[Mark], labels: Sequence[Mark]) -> None:
        """Insert a mark into `shapes` for each line that a label or a later shape is drawn over."""
        for top in self._on_top[::-1]:
            if top.line.box.collidelist([mark[0] for mark in (*shapes[top.place :], *labels)]) >= 0:
                shapes.insert(top.place, top.make_mark())
                self._on_top.remove(top)

    def show(self, display: Display, corner: Point, zoom: float, alpha: int) -> None:
        """Draw the lines over their panel, which is at the pixel `corner` and is stretched by `zoom`."""
        for top in self._on_top:
            top.line.show(display, corner, zoom, alpha)
