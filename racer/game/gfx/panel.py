"""A HUD panel: a `Canvas` on an image that is redrawn occasionally, and shown in every frame."""

import re
from bisect import bisect_right
from collections.abc import Callable, Sequence
from functools import lru_cache
from math import cos, sin, tau
from typing import Self, TypeVarTuple

import pygame

from racer.api import Align, Box, Color, Palette, Point, clamp
from racer.game.gfx import shapes
from racer.game.gfx.canvas_base import CanvasBase
from racer.game.gfx.display import Display
from racer.game.gfx.font import ALIGNED, MAX_TEXT_LENGTH, render_text, text_width
from racer.game.gfx.live_image import LiveImage
from racer.game.gfx.marks import Mark

OPACITY = 228
CORNER = 6
MIN_UI_SCALE = 0.25
HEADING_SIZE = 17.5
"""Text of at least this size, in panel units, is drawn in the heading font."""
Arguments = TypeVarTuple("Arguments")
_ink = pygame.Surface((1, 1), pygame.SRCALPHA).map_rgb


@lru_cache(maxsize=32)
def _corners(radius: int, color: tuple[int, int, int, int]) -> pygame.Surface:
    """Return an antialiased disc, whose quarters serve as the corners of a rounded box."""
    large = pygame.Surface((8 * radius, 8 * radius), pygame.SRCALPHA)
    large.fill((*color[:3], 0))
    pygame.draw.circle(large, color, (4 * radius, 4 * radius), 4 * radius)
    return pygame.transform.smoothscale(large, (2 * radius, 2 * radius))


def _rounded(size: tuple[int, int], radius: int, color: tuple[int, int, int, int]) -> pygame.Surface:
    """Return an image of a box with antialiased round corners."""
    width, height = size
    radius = min(radius, min(size) // 2)
    image = pygame.Surface(size, pygame.SRCALPHA)
    image.fill(color)
    if radius > 0:
        for column, row in ((0, 0), (1, 0), (0, 1), (1, 1)):
            at = (column * (width - radius), row * (height - radius))
            quarter = (column * radius, row * radius, radius, radius)
            image.blit(_corners(radius, color), at, quarter, pygame.BLEND_RGBA_MIN)
    return image


@lru_cache(maxsize=300)
def _dial_image(radius: float, width: float, share: float, color: Color, scale: float) -> pygame.Surface:
    """Return the image of a dial, whose centre is the middle pixel. See `Panel.dial`."""
    middle = (int(radius * scale) + 1) / scale
    panel = Panel(2 * middle + 1 / scale, 2 * middle + 1 / scale, scale, 0)
    # The quarter of a pixel keeps rounding from moving the circles to the pixel before.
    x = middle + 0.25 / scale
    panel.circle((x, x), radius, color if share >= 1 else Palette.TRACK)
    if 0 < share < 1:
        reach = radius - 0.5
        angles = [tau * share * step / 16 for step in range(17)]
        panel.polygon(
            [(x, x), *((x + reach * sin(angle), x - reach * cos(angle)) for angle in angles)], color
        )
    panel.circle((x, x), radius - width, Palette.PANEL)
    return panel.image


def ui_scale(width: int, height: int) -> float:
    """Return the number of pixels in one panel unit, for a window of this size in pixels.

    Panels are laid out in panel units so that they scale with the window. One unit is one pixel in a window
    of 1280 by 720.
    """
    return max(MIN_UI_SCALE, min(width / 1280, height / 720))


class Panel(LiveImage, CanvasBase):
    """An off-screen image with drawing methods, used for one box of the user interface.

    `width`, `height` and drawing coordinates are in panel units, and `scale` is the number of pixels per
    unit. Call `show` to put the image on the screen.
    """

    is_for_plugin = False
    """Whether a plugin draws on the panel. Text is then rendered at once, so a fault names its line."""

    def __init__(self, width: float, height: float, scale: float, opacity: int = OPACITY) -> None:
        self.width = width
        self.height = height
        self.scale = scale
        size = max(1, round(width * scale)), max(1, round(height * scale))
        self._blank = _rounded(size, round(CORNER * scale), (*Palette.PANEL, opacity))
        super().__init__(self._blank.copy())
        self._limit = 4 * max(width, height)
        """Coordinates are clamped to this, since pygame is slow to draw a shape that is far too large."""

    def clear(self) -> None:
        """Erase everything except the background."""
        self.image = self._blank.copy()
        self.note_changes([self.image.get_rect()])

    def keep_as_background(self) -> None:
        """Make everything drawn so far part of the background, which `clear` does not erase."""
        self._blank = self.image.copy()

    def show(self, display: Display, x: float, y: float) -> None:
        """Draw the panel on the screen, with its top left corner at the pixel (x, y)."""
        self.show_over(display, self.image.get_rect(topleft=(round(x), round(y))))

    def _draw(self, mark: Mark) -> None:
        """Draw a mark. Its colour is already a pixel value, so a bad one fails in the caller's own call."""
        _, function, arguments = mark
        function(self.image, *arguments)

    def reuse(self, paint: Callable[[Self, *Arguments], None], *arguments: *Arguments) -> None:
        """Call `paint` with this panel and `arguments`, unless the panel can remember what that draws.

        What `paint` draws must depend on nothing but the arguments.
        """
        paint(self, *arguments)

    def line(self, start: Point, end: Point, color: Color, width: float = 1.0) -> None:
        """Draw a straight line. See `Canvas.line`."""
        self._draw(shapes.line(tuple(start), tuple(end), width, self.scale, self._limit, _ink(color)))

    def path(self, points: Sequence[Point], color: Color, width: float = 1.0) -> None:
        """Draw straight lines through `points`, in order.

        A thin path is drawn in a single pygame call for speed, since a graph has hundreds of segments.
        """
        if width * self.scale < shapes.THIN_PIXELS and len(points) > 1:
            self._draw(shapes.thin_path(points, self.scale, self._limit, _ink(color)))
        else:
            super().path(points, color, width)

    def plot(
        self,
        box: Box,
        points: Sequence[Point],
        color: Color,
        x_range: Point,
        y_range: Point,
        width: float = 1.5,
    ) -> None:
        if width * self.scale < shapes.THIN_PIXELS and len(points) > 1 and max(map(abs, box)) < self._limit:
            x, y, across, down = [side * self.scale for side in box]
            self._plot_thin((x, y, across, down), points, color, x_range, y_range)
        else:
            super().plot(box, points, color, x_range, y_range, width)

    def _plot_thin(
        self, box: Box, points: Sequence[Point], color: Color, x_range: Point, y_range: Point
    ) -> None:
        """Draw a line graph that is one pixel wide. `box` is in pixels."""
        self._draw(self._graph_mark(box, points, color, x_range, y_range))

    def _graph_mark(
        self, box: Box, points: Sequence[Point], color: Color, x_range: Point, y_range: Point
    ) -> Mark:
        left, _, width, _ = box
        return shapes.graph_line(self._plotted(box, points, x_range, y_range), left, width, _ink(color))

    def polygon(self, points: Sequence[Point], color: Color, width: float = 0.0) -> None:
        """Draw a filled polygon, or its outline if `width` is not 0. See `Canvas.polygon`."""
        if width:
            self.path([*points, *points[:1]], color, width)
        elif len(points) > 2:
            self._draw(shapes.polygon(tuple(map(tuple, points)), self.scale, self._limit, _ink(color)))

    def symbol(self, points: Sequence[Point], color: Color) -> None:
        """Draw a filled polygon that stands for a word, such as an arrow for "to the front"."""
        self.polygon(points, color)

    def circle(self, center: Point, radius: float, color: Color, width: float = 0.0) -> None:
        """Draw a filled circle, or its outline if `width` is not 0. See `Canvas.circle`."""
        if mark := shapes.circle(tuple(center), radius, width, self.scale, self._limit, _ink(color)):
            self._draw(mark)

    def rect(self, box: Box, color: Color, corner: float = 0.0) -> None:
        """Draw a filled rectangle."""
        self._draw(shapes.rect(tuple(box), corner, self.scale, _ink(color)))

    def grid(self, box: Box, colors: Sequence[Sequence[Color]]) -> None:
        """Draw rows of coloured cells as one image. See `Canvas.grid`."""
        if max(map(abs, box)) < self._limit:
            self._draw(shapes.grid(tuple(box), tuple(map(tuple, colors)), self.scale))

    def stamp(self, image: pygame.Surface, corner: tuple[int, int]) -> None:
        """Draw an image with its top left corner at a pixel. The image must not be changed afterwards."""
        self._draw((pygame.Rect(corner, image.size), pygame.Surface.blit, (image, corner)))

    def text(
        self, at: Point, text: str, color: Color = Palette.TEXT, size: float = 13.0, align: Align = "left"
    ) -> None:
        """Draw one line of text. See `Canvas.text`."""
        image = render_text(str(text), tuple(color), round(size * self.scale), size >= HEADING_SIZE)
        width = self.measure(str(text), size) * self.scale if size >= HEADING_SIZE else image.width
        x = at[0] * self.scale - width * ALIGNED[align]
        self.stamp(image, (round(x), round(at[1] * self.scale - image.height * 0.49)))

    def dial(self, at: Point, radius: float, width: float, share: float, color: Color) -> None:
        """Draw a ring that is filled clockwise from the top. `share` is the filled fraction, 0 to 1."""
        image = _dial_image(radius, width, round(clamp(share), 2), color, self.scale)
        self.stamp(
            image, (int(at[0] * self.scale) - image.width // 2, int(at[1] * self.scale) - image.height // 2)
        )

    def measure(self, text: str, size: float) -> float:
        """Return the width of a text, in panel units."""
        return text_width(text, round(size * self.scale), size >= HEADING_SIZE) / self.scale

    def fit(self, text: str, size: float, room: float) -> str:
        """Return `text`, shortened with an ellipsis if it is wider than `room` panel units."""
        text = text[:MAX_TEXT_LENGTH]
        if self.measure(text, size) <= room:
            return text
        kept = bisect_right(range(len(text)), room, key=lambda end: self.measure(text[:end] + "…", size)) - 1
        return text[: max(1, kept)].rstrip() + "…"

    def wrap(self, text: str, size: float, room: float, max_lines: int) -> list[str]:
        """Return `text` as lines of at most `room` panel units. The last is shortened if it must be.

        Phrases that are set apart by several spaces are kept whole, if they fit.
        """
        pieces = re.findall(r"(\s*)(\S+(?: \S+)*)", text)
        if any(self.measure(phrase, size) > room for _, phrase in pieces):
            pieces = re.findall(r"(\s*)(\S+)", text)
        lines = [""]
        for spaces, word in pieces:
            longer = f"{lines[-1]}{spaces}{word}".strip()
            if lines[-1] and len(lines) < max_lines and self.measure(longer, size) > room:
                lines.append(word)
            else:
                lines[-1] = longer
        return [self.fit(line, size, room) for line in lines]

    def paragraph(
        self, at: Point, text: str, width: float, color: Color, size: float, max_lines: int
    ) -> None:
        """Draw text wrapped to `width`, with the first line at `at`."""
        for number, line in enumerate(self.wrap(" ".join(text.split()), size, width, max_lines)):
            self.text((at[0], at[1] + 1.4 * size * number), line, color, size)

    def card(self, box: pygame.FRect, opacity: int = 251) -> None:
        """Draw a dark rounded box. This is meant for a panel whose own background is transparent."""
        x, y, width, height = (round(side * self.scale) for side in box)
        self.stamp(_rounded((width, height), round(CORNER * self.scale), (*Palette.PANEL, opacity)), (x, y))

    def picture(self, image: pygame.Surface, center: Point, corner: float = 0.0) -> None:
        """Draw an image without scaling it. `corner` is the radius of its corners, in panel units."""
        if corner:
            cut = _rounded(image.size, round(corner * self.scale), (255, 255, 255, 255))
            cut.blit(image, (0, 0), None, pygame.BLEND_RGB_MIN)
            image = cut
        self.stamp(image, image.get_rect(center=(center[0] * self.scale, center[1] * self.scale)).topleft)

    def scrollbar(self, box: Box, first: int, shown: int, count: int) -> None:
        """Draw a vertical scrollbar in `box` for a list of `count` rows, unless they all fit.

        `shown` is the number of visible rows, and `first` is the index of the top visible row.
        """
        x, y, width, height = box
        if shown < count:
            self.rect(box, Palette.TRACK, 2)
            self.rect((x, y + height * first / count, width, height * shown / count), Palette.DIM, 2)

    def chip(self, box: Box, text: str, color: Color, lit: bool = True) -> None:
        """Draw a small label on a background of `color`, or of grey if `lit` is false."""
        x, y, width, height = box
        self.rect(box, color if lit else Palette.TRACK, 4)
        fitted = self.fit(text, 11, width - 4)
        text_color = Palette.PANEL if lit else Palette.DIM
        self.text((x + width / 2, y + height / 2), fitted, text_color, 11, "center")
