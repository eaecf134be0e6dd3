"""A `Canvas` that takes world coordinates in metres, and draws directly onto a view of the race."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from math import cos, hypot, isfinite, sin, tau

import pygame

from racer.api import Align, Box, Color, Palette, Point, clamp
from racer.game.gfx.canvas_base import CanvasBase
from racer.game.gfx.display import Display, Picture
from racer.game.gfx.font import ALIGNED, render_text
from racer.game.gfx.panel import ui_scale
from racer.game.render.camera import Camera

FAR_PIXELS = 20_000.0
"""Limit on pixel coordinates. The renderer's arithmetic overflows on shapes far larger than this."""
_MAX_ROUND_RADIUS = 250
"""The radius in pixels above which a circle is drawn as a polygon, since a picture of it would be large."""
_MAX_RING = 12
"""The line width in pixels above which a ring is drawn as a polygon, which keeps the pictures few."""
_SIDES = 64
_HAIRLINE = 1.5
"""The width in pixels up to which a line is drawn one pixel wide."""


class WorldCanvas(CanvasBase):
    """The `racer.api.Canvas` that world-space overlays draw on."""

    y_is_down = False

    def __init__(self, display: Display, camera: Camera) -> None:
        self._display = display
        self._camera = camera
        self._label = lru_cache(maxsize=300)(self._make_label)
        self.begin()

    def begin(self, min_unit: float = 0.0) -> None:
        """Start a frame, once the camera is in place.

        A unit of text size or line width gets at least `min_unit` pixels, to be legible.
        """
        width, height = self._camera.width, self._camera.height
        self._unit = max(min_unit, ui_scale(width, height))
        self._origin = self._camera.project(0.0, 0.0)
        self._east = self._camera.east
        self._view = pygame.FRect(-20, -20, width + 40, height + 40)

    def _pixel(self, at: Point) -> Point:
        x, y = self._origin
        right, down = self._east
        x += at[0] * right + at[1] * down
        y += at[0] * down - at[1] * right
        if abs(x) + abs(y) < FAR_PIXELS:
            return x, y
        if not isfinite(x + y):
            raise ValueError(f"cannot draw at {at}")
        return clamp(x, -FAR_PIXELS, FAR_PIXELS), clamp(y, -FAR_PIXELS, FAR_PIXELS)

    def line(self, start: Point, end: Point, color: Color, width: float = 1.0) -> None:
        """Draw a straight line. See `Canvas.line`."""
        self._stroke(self._pixel(start), self._pixel(end), color, width)

    def path(self, points: Sequence[Point], color: Color, width: float = 1.0) -> None:
        """Draw straight lines through `points`, in order."""
        for start, end in pairwise(map(self._pixel, points)):
            self._stroke(start, end, color, width)

    def _stroke(self, start: Point, end: Point, color: Color, width: float) -> None:
        """Draw a line between two pixels."""
        clipped = self._view.clipline(start, end)
        if not clipped:
            return
        (x0, y0), (x1, y1) = clipped
        if width * self._unit <= _HAIRLINE:
            self._display.hairline(clipped, color)
        elif length := hypot(x1 - x0, y1 - y0):
            half = min(width, 50) * self._unit / 2 / length
            dx, dy = (y0 - y1) * half, (x1 - x0) * half
            corners = ((x0 + dx, y0 + dy), (x1 + dx, y1 + dy), (x1 - dx, y1 - dy), (x0 - dx, y0 - dy))
            self._display.fill_convex(corners, color)

    def polygon(self, points: Sequence[Point], color: Color, width: float = 0.0) -> None:
        """Draw a filled convex polygon, or an outline if `width` is not 0. See `Canvas.polygon`."""
        if width:
            self.path([*points, *points[:1]], color, width)
        else:
            self._display.fill_convex([*map(self._pixel, points)], color)

    def circle(self, center: Point, radius: float, color: Color, width: float = 0.0) -> None:
        """Draw a filled circle, or its outline if `width` is not 0. See `Canvas.circle`."""
        reach = abs(radius) * self._camera.scale
        ring = 0
        if width:
            ring = 1 if width * self._unit <= _HAIRLINE else round(min(width, 50) * self._unit)
        if reach <= _MAX_ROUND_RADIUS and ring <= _MAX_RING:
            self._display.circle(self._pixel(center), reach + ring / 2, color, ring)
            return
        turns = (tau * side / _SIDES for side in range(_SIDES))
        self.polygon(
            [(center[0] + radius * cos(a), center[1] + radius * sin(a)) for a in turns], color, width
        )

    def rect(self, box: Box, color: Color, corner: float = 0.0) -> None:
        """Draw a filled rectangle. `corner` is ignored."""
        x, y, width, height = box
        self.polygon(((x, y), (x + width, y), (x + width, y + height), (x, y + height)), color)

    def text(
        self, at: Point, text: str, color: Color = Palette.TEXT, size: float = 13.0, align: Align = "left"
    ) -> None:
        """Draw text on a dark background, so that it is legible on any ground. See `Canvas.text`."""
        x, y = self._pixel(at)
        label = self._label(str(text), tuple(color), round(size * self._unit))
        x -= label.width * ALIGNED[align]
        self._display.draw(label, (round(x), round(y - label.height / 2), label.width, label.height))

    def _make_label(self, text: str, color: Color, pixels: int) -> Picture:
        letters = render_text(text, color, pixels)
        image = pygame.Surface((letters.width + 8, letters.height + 3), pygame.SRCALPHA)
        pygame.draw.rect(image, (*Palette.PANEL, 200), image.get_rect(), border_radius=4)
        image.blit(letters, (4, 2))
        return self._display.picture(image)
