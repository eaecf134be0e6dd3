"""The marks that draw a panel's shapes. They are cached, since most are the same from frame to frame.

Coordinates are in panel units, and `scale` is the number of pixels to a unit. `ink` is a pixel value.
"""

from collections.abc import Sequence
from functools import lru_cache
from itertools import chain
from math import isfinite, isnan

import pygame
from pygame import Rect, draw

from racer.api import Box, Color, Point, clamp
from racer.api.canvas import grid_size
from racer.game.gfx.marks import Mark

THIN_PIXELS = 1.5
"""The width below which a path is drawn one pixel wide."""
MAX_STAMP_PIXELS = 96
"""The size up to which a smooth shape is kept as an image, which is several times as quick to repaint."""
_RGB_BITS = 0xFFFFFF
_NOTHING: Mark = Rect(), draw.rect, (0, Rect())


def in_steps(length: float) -> float:
    """Round a length in panel units to a step too small to see, so that its shape is more often cached."""
    return round(4 * length) / 4


def _has_nan(points: Sequence[Sequence[float]]) -> bool:
    """Return whether any coordinate is nan. pygame would take seconds to draw a line to it."""
    return any(map(isnan, chain.from_iterable(points)))


def _in_pixels(points: Sequence[Sequence[float]], scale: float, limit: float) -> tuple[list[Point], Rect]:
    """Return `points` in pixels, clamped to `limit`, and the box that a thin line through them may touch."""
    xs, ys = zip(*points, strict=True)
    left, top, right, bottom = min(xs), min(ys), max(xs), max(ys)
    if left > -limit and top > -limit and right < limit and bottom < limit:
        box = Rect(left * scale - 2, top * scale - 2, (right - left) * scale + 6, (bottom - top) * scale + 6)
        return [(x * scale, y * scale) for x, y in points], box
    pixels = [(clamp(x, -limit, limit) * scale, clamp(y, -limit, limit) * scale) for x, y in points]
    return pixels, Rect(0, 0, limit * scale, limit * scale)


def _stamp_for(size: tuple[int, int], ink: int) -> pygame.Surface:
    """Return a transparent image of the ink's colour, so that a shape's smooth edges have no fringe."""
    image = pygame.Surface(size, pygame.SRCALPHA)
    image.fill(ink & _RGB_BITS)
    return image


@lru_cache(maxsize=2000)
def rect(place: Box, corner: float, scale: float, ink: int) -> Mark:
    """Return the mark of a filled rectangle, whose corners have the radius `corner`."""
    x, y, width, height = place
    box = Rect(
        round(x * scale), round(y * scale), max(1, round(width * scale)), max(1, round(height * scale))
    )
    radius = round(clamp(corner * scale, 0, max(box.size)))
    return box, draw.rect, (ink, box, 0, radius)


@lru_cache(maxsize=16)
def grid(place: Box, colors: tuple[tuple[Color, ...], ...], scale: float) -> Mark:
    """Return the mark of a rectangle that is divided evenly into rows of cells."""
    box = rect(place, 0.0, scale, 0)[0]
    channels = bytes(chain.from_iterable(chain.from_iterable(colors)))
    cells = pygame.image.frombytes(channels, grid_size(colors), "RGB")
    return box, pygame.Surface.blit, (pygame.transform.scale(cells, box.size), box)


@lru_cache(maxsize=500)
def line(start: Point, end: Point, width: float, scale: float, limit: float, ink: int) -> Mark:
    """Return the mark of a straight line. An upright or level one has sharp edges."""
    if _has_nan((start, end)):
        return _NOTHING
    ends, box = _in_pixels((start, end), scale, limit)
    (x0, y0), (x1, y1) = ends
    half = width * scale / 2
    if x0 == x1 or y0 == y1:
        across, down = (half, 0.0) if x0 == x1 else (0.0, half)
        left, top = round(min(x0, x1) - across), round(min(y0, y1) - down)
        right, bottom = round(max(x0, x1) + across), round(max(y0, y1) + down)
        box = Rect(left, top, max(1, right - left), max(1, bottom - top))
        return box, draw.rect, (ink, box)
    thickness = max(1, round(2 * half))
    return box.inflate(thickness + 2, thickness + 2), draw.aaline, (ink, *ends, thickness)


def thin_path(points: Sequence[Point], scale: float, limit: float, ink: int) -> Mark:
    """Return the mark of a line through `points`, one pixel wide."""
    if _has_nan(points):
        return _NOTHING
    pixels, box = _in_pixels(points, scale, limit)
    return box, draw.aalines, (ink, False, pixels)


def graph_line(pixels: list[Point], left: float, width: float, ink: int) -> Mark:
    """Return the mark of a thin line through `pixels`, which lie between `left` and `left + width`."""
    if len(pixels) < 2:
        return _NOTHING
    _, heights = zip(*pixels, strict=True)
    top = min(heights)
    box = Rect(left, top, width, max(heights) - top)
    box.normalize()
    return box.inflate(6, 6), draw.aalines, (ink, False, pixels)


@lru_cache(maxsize=200)
def polygon(points: tuple[tuple[float, ...], ...], scale: float, limit: float, ink: int) -> Mark:
    """Return the mark of a filled polygon with smooth edges."""
    if _has_nan(points):
        return _NOTHING
    pixels, box = _in_pixels(points, scale, limit)
    if max(box.size) > MAX_STAMP_PIXELS:
        return box, _fill_smoothly, (ink, pixels)
    image = _stamp_for(box.size, ink)
    _fill_smoothly(image, ink, [(x - box.x, y - box.y) for x, y in pixels])
    return box, pygame.Surface.blit, (image, box)


def _fill_smoothly(image: pygame.Surface, ink: int, points: Sequence[Point]) -> None:
    draw.aalines(image, ink, True, points)
    draw.polygon(image, ink, points)


@lru_cache(maxsize=300)
def circle(center: Point, radius: float, width: float, scale: float, limit: float, ink: int) -> Mark | None:
    """Return the mark of a disc, or of a ring if `width` is not 0, or None if a number is not finite."""
    x, y = center
    x, y = clamp(x, -limit, limit) * scale, clamp(y, -limit, limit) * scale
    reach = min(radius, limit / 2) * scale
    if not isfinite(x + y + reach):
        return None
    # pygame draws circles at whole pixels, so a smaller movement needs no repaint.
    x, y = int(x), int(y)
    reach = int(reach)
    ring = max(1, round(min(width, limit) * scale)) if width else 0
    box = Rect(x - reach - 2, y - reach - 2, 2 * reach + 5, 2 * reach + 5)
    if not 0 < box.width <= MAX_STAMP_PIXELS:
        return box, draw.aacircle, (ink, (x, y), reach, ring)
    return box, pygame.Surface.blit, (_circle_image(reach, ring, ink), box)


@lru_cache(maxsize=100)
def _circle_image(radius: int, ring: int, ink: int) -> pygame.Surface:
    image = _stamp_for((2 * radius + 5, 2 * radius + 5), ink)
    draw.aacircle(image, ink, (radius + 2, radius + 2), radius, ring)
    return image
