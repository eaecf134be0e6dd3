"""A HUD panel: a `Canvas` on an image that is redrawn now and then, and shown every frame."""

from bisect import bisect_right
from collections.abc import Sequence
from functools import lru_cache
from math import cos, hypot, sin, tau

import pygame

from racer.api import Align, Box, Color, Palette, Point, clamp
from racer.game.gfx.canvas_base import CanvasBase
from racer.game.gfx.display import Display, Picture
from racer.game.gfx.font import ALIGNED, MAX_TEXT_LENGTH, render_text, text_width

OPACITY = 228
CORNER = 6
MIN_UI_SCALE = 0.25
HEADING_SIZE = 17.5
"""Text of this size or more is set in the heading font."""


@lru_cache(maxsize=32)
def _corners(radius: int, color: tuple[int, int, int, int]) -> pygame.Surface:
    """A smooth disc, whose quarters are a box's corners."""
    large = pygame.Surface((8 * radius, 8 * radius), pygame.SRCALPHA)
    large.fill((*color[:3], 0))
    pygame.draw.circle(large, color, (4 * radius, 4 * radius), 4 * radius)
    return pygame.transform.smoothscale(large, (2 * radius, 2 * radius))


def _rounded(size: tuple[int, int], radius: int, color: tuple[int, int, int, int]) -> pygame.Surface:
    """A box with smooth round corners."""
    image, radius = pygame.Surface(size, pygame.SRCALPHA), min(radius, min(size) // 2)
    image.fill(color)
    for right, low in ((0, 0), (1, 0), (0, 1), (1, 1)) if radius > 0 else ():
        at, quarter = (
            (right * (size[0] - radius), low * (size[1] - radius)),
            (right * radius, low * radius, radius, radius),
        )
        image.blit(_corners(radius, color), at, quarter, pygame.BLEND_RGBA_MIN)
    return image


def ui_scale(width: int, height: int) -> float:
    """Return the number of pixels in one panel unit, for a window of this size."""
    return max(MIN_UI_SCALE, min(width / 1280, height / 720))


class Panel(CanvasBase):
    """A canvas of `width` by `height` panel units, at `scale` pixels to the unit."""

    def __init__(self, width: float, height: float, scale: float, opacity: int = OPACITY) -> None:
        self.width, self.height, self.scale = width, height, scale
        self.image = pygame.Surface(
            (max(1, round(width * scale)), max(1, round(height * scale))), pygame.SRCALPHA
        )
        self._blank = _rounded(self.image.size, round(CORNER * scale), (*Palette.PANEL, opacity))
        self._picture: Picture | None = None
        self.clear()

    def clear(self) -> None:
        """Start drawing afresh."""
        self.image = self._blank.copy()
        self._stale = True

    def keep_as_background(self) -> None:
        """Make what is drawn so far part of the background."""
        self._blank = self.image.copy()

    def show(self, display: Display, x: float, y: float) -> None:
        """Put it on the screen, its top left corner at a pixel."""
        self.show_over(display, self.image.get_rect(topleft=(round(x), round(y))))

    def show_over(self, display: Display, box: pygame.Rect, alpha: int = 255) -> None:
        """Put it on the screen, stretched over a box of pixels."""
        if display.software and alpha == 255 and box.size == self.image.size:
            display.blit_images([(self.image, box.topleft)])
            return
        if self._picture is None:
            self._picture = display.picture(self.image)
        elif self._stale:
            display.refresh(self._picture, self.image)
        self._stale = False
        display.draw(self._picture, (*box,), alpha=alpha)

    def _pixels(self, points: Sequence[Point]) -> list[Point]:
        scale, limit = self.scale, 4 * max(self.width, self.height)
        return [(clamp(x, -limit, limit) * scale, clamp(y, -limit, limit) * scale) for x, y in points]

    def line(self, start: Point, end: Point, color: Color, width: float = 1.0) -> None:
        """See `Canvas.line`."""
        (x0, y0), (x1, y1) = self._pixels((start, end))
        half, length = width * self.scale / 2, hypot(x1 - x0, y1 - y0)
        if x0 == x1 or y0 == y1:
            across, down = (half, 0.0) if x0 == x1 else (0.0, half)
            left, top = round(min(x0, x1) - across), round(min(y0, y1) - down)
            right, bottom = round(max(x0, x1) + across), round(max(y0, y1) + down)
            pygame.draw.rect(self.image, color, (left, top, max(1, right - left), max(1, bottom - top)))
        elif length:
            pygame.draw.aaline(self.image, color, (x0, y0), (x1, y1), max(1, round(2 * half)))

    def path(self, points: Sequence[Point], color: Color, width: float = 1.0) -> None:
        """Lines through `points`. Thin ones go in one call, since a graph has hundreds."""
        if width * self.scale < 1.5 and len(points) > 1:
            pygame.draw.aalines(self.image, color, False, self._pixels(points))
        else:
            super().path(points, color, width)

    def polygon(self, points: Sequence[Point], color: Color, width: float = 0.0) -> None:
        """See `Canvas.polygon`."""
        if width:
            self.path([*points, *points[:1]], color, width)
        elif len(points) > 2:
            pixels = self._pixels(points)
            pygame.draw.aalines(self.image, color, True, pixels)
            pygame.draw.polygon(self.image, color, pixels)

    def circle(self, center: Point, radius: float, color: Color, width: float = 0.0) -> None:
        """See `Canvas.circle`."""
        ring = max(1, round(width * self.scale)) if width else 0
        reach = min(radius, 2 * max(self.width, self.height)) * self.scale
        pygame.draw.aacircle(self.image, color, self._pixels((center,))[0], reach, ring)

    def rect(self, box: Box, color: Color, corner: float = 0.0) -> None:
        """A filled rectangle."""
        (x, y, width, height), scale = box, self.scale
        size = max(1, round(width * scale)), max(1, round(height * scale))
        pygame.draw.rect(
            self.image, color, ((round(x * scale), round(y * scale)), size), 0, round(corner * scale)
        )

    def text(
        self, at: Point, text: str, color: Color = Palette.TEXT, size: float = 13.0, align: Align = "left"
    ) -> None:
        """See `Canvas.text`."""
        image = render_text(str(text), tuple(color), round(size * self.scale), size >= HEADING_SIZE)
        width = self.measure(str(text), size) * self.scale if size >= HEADING_SIZE else image.width
        x = at[0] * self.scale - width * ALIGNED[align]
        self.image.blit(image, (round(x), round(at[1] * self.scale - image.height * 0.49)))

    def dial(self, at: Point, radius: float, width: float, share: float, color: Color) -> None:
        """A ring, filled clockwise from the top as far as `share`."""
        x, y = at
        self.circle(at, radius, color if share > 0.995 else Palette.TRACK)
        if 0.005 < share <= 0.995:
            turns = [tau * share * step / 16 for step in range(17)]
            self.polygon(
                [at, *((x + (radius - 0.5) * sin(a), y - (radius - 0.5) * cos(a)) for a in turns)], color
            )
        self.circle(at, radius - width, Palette.PANEL)

    def measure(self, text: str, size: float) -> float:
        """The width of a text, in panel units."""
        return text_width(text, round(size * self.scale), size >= HEADING_SIZE) / self.scale

    def fit(self, text: str, size: float, room: float) -> str:
        """`text`, cut short if it is wider than `room`."""
        text = text[:MAX_TEXT_LENGTH]
        if self.measure(text, size) <= room:
            return text
        kept = bisect_right(range(len(text)), room, key=lambda end: self.measure(text[:end] + "…", size)) - 1
        return text[: max(1, kept)].rstrip() + "…"

    def paragraph(
        self, at: Point, text: str, width: float, color: Color, size: float, max_lines: int
    ) -> None:
        """Text wrapped to `width`, with its first line at `at`."""
        lines = [""]
        for word in text.split():
            longer = f"{lines[-1]} {word}".strip()
            if lines[-1] and len(lines) < max_lines and self.measure(longer, size) > width:
                lines.append(word)
            else:
                lines[-1] = longer
        for number, line in enumerate(lines):
            self.text((at[0], at[1] + 1.4 * size * number), self.fit(line, size, width), color, size)

    def card(self, box: pygame.FRect, opacity: int = 251) -> None:
        """A dark rounded box, on a panel that is itself transparent."""
        x, y, width, height = (round(side * self.scale) for side in box)
        self.image.blit(
            _rounded((width, height), round(CORNER * self.scale), (*Palette.PANEL, opacity)), (x, y)
        )

    def picture(self, image: pygame.Surface, center: Point, corner: float = 0.0) -> None:
        """An image that is already at this panel's scale."""
        if corner:
            cut = _rounded(image.size, round(corner * self.scale), (255, 255, 255, 255))
            cut.blit(image, (0, 0), None, pygame.BLEND_RGB_MIN)
            image = cut
        self.image.blit(image, image.get_rect(center=(center[0] * self.scale, center[1] * self.scale)))

    def scrollbar(self, box: Box, first: int, shown: int, count: int) -> None:
        """A scrollbar, drawn only if some rows are out of view."""
        x, y, width, height = box
        if shown < count:
            self.rect(box, Palette.TRACK, 2)
            self.rect((x, y + height * first / count, width, height * shown / count), Palette.DIM, 2)

    def chip(self, box: Box, text: str, color: Color, lit: bool = True) -> None:
        """A small coloured label, which is grey unless it is `lit`."""
        x, y, width, height = box
        self.rect(box, color if lit else Palette.TRACK, 4)
        fitted = self.fit(text, 11, width - 4)
        self.text(
            (x + width / 2, y + height / 2), fitted, Palette.PANEL if lit else Palette.DIM, 11, "center"
        )
