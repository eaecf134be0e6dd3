"""A `Canvas` that takes world coordinates in metres, and draws directly onto a view of the race."""

from collections.abc import Sequence
from functools import lru_cache
from math import cos, hypot, isfinite, sin, tau

import pygame

from racer.api import Align, Box, Color, Palette, Point
from racer.game.gfx.canvas_base import CanvasBase
from racer.game.gfx.display import Display, Picture
from racer.game.gfx.font import ALIGNED, render_text
from racer.game.gfx.panel import ui_scale
from racer.game.render.camera import Camera

FAR_PIXELS = 20_000.0
"""Limit on pixel coordinates. The renderer's arithmetic overflows on shapes far larger than this."""


class WorldCanvas(CanvasBase):
    """The `racer.api.Canvas` that world-space overlays draw on."""

    y_is_down = False

    def __init__(self, display: Display, camera: Camera) -> None:
        self._display = display
        self._camera = camera
        self.min_unit = 0.0
        """The least pixels per unit of text size and line width, so that a small view is legible."""
        self._label = lru_cache(maxsize=300)(self._make_label)

    @property
    def _unit(self) -> float:
        return max(self.min_unit, ui_scale(self._camera.width, self._camera.height))

    def _pixel(self, at: Point) -> Point:
        x, y = self._camera.project(at[0], at[1])
        if not isfinite(x + y):
            raise ValueError(f"cannot draw at {at}")
        return max(-FAR_PIXELS, min(FAR_PIXELS, x)), max(-FAR_PIXELS, min(FAR_PIXELS, y))

    def line(self, start: Point, end: Point, color: Color, width: float = 1.0) -> None:
        """Draw a straight line. See `Canvas.line`."""
        view = pygame.FRect(-20, -20, self._camera.width + 40, self._camera.height + 40)
        clipped = view.clipline(self._pixel(start), self._pixel(end))
        if not clipped:
            return
        (x0, y0), (x1, y1) = clipped
        if width * self._unit <= 1.5:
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
            self._display.fill_convex([self._pixel(point) for point in points], color)

    def circle(self, center: Point, radius: float, color: Color, width: float = 0.0) -> None:
        """Draw a filled circle, or its outline if `width` is not 0. See `Canvas.circle`."""
        sides = round(min(64, 10 + abs(radius) * self._camera.scale / 3))
        turns = (tau * side / sides for side in range(sides))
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
