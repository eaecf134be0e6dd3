"""A dock: a strip at the side of the window, whose panels are stacked in columns and can be scrolled."""

from collections.abc import Sequence
from functools import lru_cache

from pygame import Rect

from racer.api import Palette, clamp
from racer.game.gfx.display import Display
from racer.game.gfx.panel import Panel

COLUMN_WIDTH = 340
"""The width of one column of panels, in panel units."""
SCROLLBAR_WIDTH = 4
GAP = 4
BACKGROUND = (10, 12, 18)
_FOOTER_HEIGHT = 18
_WHEEL_STEP = 48
"""The distance that one notch of the mouse wheel scrolls, in panel units."""

Size = tuple[int, int]


def width_of(columns: int, scale: float) -> int:
    """Return the width in pixels of a dock with this many columns."""
    return round((columns * COLUMN_WIDTH + SCROLLBAR_WIDTH) * scale)


def height_of(sizes: Sequence[Size], width: int, scale: float) -> int:
    """Return the height that panels of these sizes take in a column of `width`. All are in pixels."""
    gap = round(GAP * scale)
    return sum(gap + max(size[1] for size in row) for row in _rows(sizes, width, gap))


def _rows(sizes: Sequence[Size], width: int, gap: int) -> list[list[Size]]:
    """Group panels into rows, in order. A panel joins the previous row if it fits in `width` pixels."""
    rows: list[list[Size]] = []
    for size in sizes:
        if rows and sum(each[0] + gap for each in rows[-1]) + size[0] <= width:
            rows[-1].append(size)
        else:
            rows.append([size])
    return rows


@lru_cache(maxsize=8)
def _stacked(dock: Size, sizes: tuple[Size, ...], scale: float) -> list[Rect]:
    """Return each panel's rectangle in a dock of this size, measured from the dock's top left corner."""
    dock_width, dock_height = dock
    width = max([round(COLUMN_WIDTH * scale), *(size[0] for size in sizes)])
    gap = round(GAP * scale)
    left = 0
    top = gap
    boxes = []
    for row in _rows(sizes, width, gap):
        height = max(size[1] for size in row)
        if top > gap and top + height > dock_height and left + 2 * width <= dock_width:
            left += width
            top = gap
        x = left + (width + gap - sum(size[0] + gap for size in row)) // 2
        for size in row:
            boxes.append(Rect((x, top), size))
            x += size[0] + gap
        top += height + gap
    return boxes


class Dock:
    """The rectangle and scroll position of one dock. It is as tall as the window, whose edges crop it."""

    def __init__(self) -> None:
        self.box = Rect()
        self.scroll = 0.0
        """How far the panels are scrolled up, in panel units."""
        self._scale = 1.0
        self._content_height = 0
        self._footer: Panel | None = None

    @property
    def overflow(self) -> float:
        """The furthest that the dock can be scrolled, in panel units. It is 0 if every panel fits."""
        hidden = (self._content_height - self.box.height) / self._scale
        return hidden + _FOOTER_HEIGHT if hidden > 0 else 0.0

    def arrange(self, box: Rect, sizes: Sequence[Size], scale: float) -> list[Rect]:
        """Take the rectangle `box`, and return a rectangle for each of `sizes`. All are in pixels.

        Panels fill one column before the next, and only the last column may be taller than the window.
        A column is as wide as the widest panel.
        """
        self.box = box
        self._scale = scale
        boxes = _stacked(box.size, tuple(sizes), scale)
        self._content_height = max((each.bottom for each in boxes), default=0) + round(GAP * scale)
        self.scroll_by(0.0)
        shift = box.left, -round(self.scroll * scale)
        return [each.move(shift) for each in boxes]

    def scroll_by(self, units: float) -> None:
        """Scroll toward the last panel by this many panel units, or back if `units` is negative."""
        self.scroll = clamp(self.scroll + units, 0.0, self.overflow)

    def turn_wheel(self, notches: float) -> None:
        """Scroll by a turn of the mouse wheel. Positive `notches` scroll toward the first panel."""
        self.scroll_by(-notches * _WHEEL_STEP)

    def draw_scrollbar(self, display: Display) -> None:
        """If some panels are out of view, draw a scrollbar and a footer that says how to scroll."""
        if not self.overflow:
            return
        box = self.box
        scale = self._scale
        total = box.height + self.overflow * scale
        width = SCROLLBAR_WIDTH * scale
        thumb = box.right - width, box.height * self.scroll * scale / total, width, box.height**2 / total
        if self._footer is None or (self._footer.scale, self._footer.width) != (scale, box.width / scale):
            self._footer = Panel(box.width / scale, _FOOTER_HEIGHT, scale, 0)
            middle = self._footer.width / 2, _FOOTER_HEIGHT / 2
            self._footer.text(
                middle, "More: mouse wheel, Home and End, or the right stick", Palette.DIM, 11, "center"
            )
        top = box.bottom - self._footer.image.height
        display.fill((box.left, top, box.width, box.bottom - top), BACKGROUND)
        self._footer.show(display, box.left, top)
        display.fill(thumb, Palette.DIM)
