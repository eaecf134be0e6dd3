"""A vertical menu of actions, options and sliders, for keys, a pad or the mouse."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeVar

from pygame import FRect

from racer.api import Palette, Point, clamp
from racer.game.gfx.panel import HEADING_SIZE, Panel

T = TypeVar("T")

VALUE_SHARE = 0.54
"""The share of a row's width that its value takes."""
_ARROW = 30


@dataclass(frozen=True)
class MenuItem:
    """One row of a menu. Enter calls `choose`, or else steps on. Left and right call `step` with -1 and 1."""

    label: str
    choose: Callable[[], object] | None = None
    value: str = ""
    step: Callable[[int], object] | None = None
    help: str = ""
    share: float | None = None
    """It is a slider, this full, and the mouse calls `slide` with a new share."""
    slide: Callable[[float], object] | None = None


def cycle(options: Sequence[T], now: T, step: int) -> T:
    """The option `step` after `now`, wrapping round at the ends."""
    return options[(options.index(now) + step) % len(options) if now in options else 0]


class Menu:
    """A scrolling list of items, one of which has the focus.

    The items are rebuilt after every change, so none holds a stale value.
    """

    def __init__(
        self, make: Callable[[], Sequence[MenuItem]], row_height: float = 34, max_rows: int = 12
    ) -> None:
        self._make, self._row_height, self._max_rows = make, row_height, max_rows
        self.chosen = self._first = 0
        self.boxes: dict[int, FRect] = {}
        """Where each row was last drawn."""
        self.items: Sequence[MenuItem] = ()
        self.refresh()

    def refresh(self) -> None:
        """Rebuild the items. The focus stays on its item if others come or go above it."""
        before, self.items = self.items, self._make()
        labels = [item.label for item in self.items]
        if 0 <= self.chosen < len(before) != len(labels) and before[self.chosen].label in labels:
            self.chosen = labels.index(before[self.chosen].label)
        self.chosen = min(self.chosen, len(self.items) - 1)

    @property
    def item(self) -> MenuItem:
        """The item that has the focus."""
        return self.items[self.chosen]

    @property
    def height(self) -> float:
        """The height of the rows in view."""
        return self._row_height * min(len(self.items), self._max_rows)

    def handle_action(self, action: str) -> bool:
        """Handle a menu action, such as "up" or "enter", and return whether it did anything."""
        item = self.item
        if action in ("up", "down"):
            self.chosen = (self.chosen + (1 if action == "down" else -1)) % len(self.items)
            return True
        if action in ("before", "after") and len(self.items) > self._max_rows:
            step = self._max_rows if action == "after" else -self._max_rows
            self.chosen = int(clamp(self.chosen + step, 0, len(self.items) - 1))
            return True
        if action == "enter" and item.choose:
            item.choose()
        elif action in ("left", "right", "enter") and item.step:
            item.step(-1 if action == "left" else 1)
        else:
            return False
        self.refresh()
        return True

    def point(self, at: Point, click: bool, drag: bool = False) -> None:
        """Handle the mouse, at a position in panel units."""
        row = (
            self.chosen if drag else next((n for n, box in self.boxes.items() if box.collidepoint(at)), None)
        )
        if row is None or row not in self.boxes or row >= len(self.items):
            return
        self.chosen, zone = row, self._value_zone(self.boxes[row])
        if self.item.slide and (drag or (click and at[0] > zone.left)):
            self.item.slide(clamp((at[0] - zone.left - 12) / (zone.width - 78)))
            self.refresh()
        elif click and not self.item.slide:
            back, on = 0 < at[0] - zone.left < _ARROW, at[0] > zone.right - _ARROW
            self.handle_action(
                ("left" if back else "right" if on else "enter") if self.item.step else "enter"
            )

    @staticmethod
    def _value_zone(box: FRect) -> FRect:
        return FRect(box.right - VALUE_SHARE * box.width - 6, box.top, VALUE_SHARE * box.width, box.height)

    def draw(self, panel: Panel, x: float, y: float, width: float) -> None:
        """Draw the rows that are in view, from a top left corner."""
        rows, height = self._max_rows, self._row_height
        self._first = max(0, self.chosen - rows + 1, min(self._first, self.chosen, len(self.items) - rows))
        shown = range(self._first, min(len(self.items), self._first + rows))
        self.boxes = {row: FRect(x, y + (row - self._first) * height, width, height) for row in shown}
        for row, box in self.boxes.items():
            self.draw_row(panel, row, box)
        panel.scrollbar((x + width + 5, y, 4, self.height), self._first, len(shown), len(self.items))

    def draw_row(self, panel: Panel, index: int, box: FRect) -> None:
        """Draw one item."""
        item, focused = self.items[index], index == self.chosen
        size, zone, y = box.height * 0.47, self._value_zone(box), box.centery
        ink, soft = (Palette.PANEL, Palette.PANEL) if focused else (Palette.TEXT, Palette.DIM)
        if focused:
            panel.rect((box.x, box.y + 1, box.width, box.height - 2), Palette.TORQUE, 7)
        room = (zone.left - box.x if item.value else box.width - 14) - 16
        if item.value and not item.step and item.share is None:
            room = max(room, box.width - 44 - panel.measure(item.value, 0.9 * size))
        large = box.height * 0.56
        label_size = large if large >= HEADING_SIZE else size
        panel.text((box.x + 14, y), panel.fit(item.label, label_size, room), ink, label_size)
        size = min(0.9 * size, HEADING_SIZE - 0.5)
        if item.share is not None:
            left, span = zone.left + 12, zone.width - 78
            panel.rect((left, y - 3, span, 6), (200, 124, 24) if focused else Palette.TRACK, 3)
            panel.rect((left, y - 3, span * item.share, 6), ink if focused else Palette.LOCK, 3)
            panel.circle((left + span * item.share, y), 7, ink)
            panel.text((zone.right - 8, y), item.value, ink, size, "right")
        elif item.step:
            fitted = panel.fit(item.value, size, zone.width - 2 * _ARROW + 6)
            panel.text((zone.centerx, y), fitted, ink if focused else Palette.LOCK, size, "center")
            for tip, side in ((zone.left + 10, 1), (zone.right - 10, -1)):
                panel.polygon([(tip, y), (tip + 7 * side, y - 6), (tip + 7 * side, y + 6)], soft)
        elif item.value:
            panel.text((zone.right - 8, y), panel.fit(item.value, size, zone.width), soft, size, "right")
