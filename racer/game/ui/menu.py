"""A vertical menu of actions, options and sliders, for keys, a pad or the mouse."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import TypeVar

from pygame import FRect

from racer.api import Palette, Point, clamp
from racer.game.gfx.panel import HEADING_SIZE, Panel

T = TypeVar("T")

VALUE_SHARE = 0.54
"""Fraction of a menu row's width that is reserved for showing the setting's current value."""
_ARROW_WIDTH = 30


@dataclass(frozen=True)
class MenuItem:
    """One row of a menu.

    Left and right call `step` with -1 and 1. Enter calls `choose`, or `step(1)` if there is no `choose`.
    """

    label: str
    choose: Callable[[], object] | None = None
    value: str = ""
    step: Callable[[int], object] | None = None
    help: str = ""
    share: float | None = None
    """Position of the row's slider, from 0 to 1, or None if the row is not a slider."""
    slide: Callable[[float], object] | None = None
    """Called with the new slider position, from 0 to 1, when the mouse moves the slider."""


def cycle(options: Sequence[T], now: T, step: int) -> T:
    """Return the option that is `step` places after the current option `now`, wrapping around.

    If `now` is not in `options`, return the first option.
    """
    if now not in options:
        return options[0]
    return options[(options.index(now) + step) % len(options)]


def key_at(boxes: Mapping[T, FRect], at: Point) -> T | None:
    """Return the key of the first rectangle in `boxes` that contains the point `at`, or None."""
    for key, box in boxes.items():
        if box.collidepoint(at):
            return key
    return None


class Menu:
    """A scrolling list of items, one of which has the focus.

    `make` is called to rebuild the items after every change, so no item shows a stale value.
    """

    def __init__(
        self, make: Callable[[], Sequence[MenuItem]], row_height: float = 34, max_rows: int = 12
    ) -> None:
        self._make = make
        self._row_height = row_height
        self._max_rows = max_rows
        self.chosen = 0
        self._first_visible = 0
        self.boxes: dict[int, FRect] = {}
        """The rectangle in which each visible row was last drawn, by item index."""
        self.items: Sequence[MenuItem] = ()
        self.refresh()

    def refresh(self) -> None:
        """Rebuild the items. The focus stays on the same item if others are added or removed above it."""
        before = self.items
        self.items = self._make()
        labels = [item.label for item in self.items]
        count_changed = len(before) != len(labels)
        if count_changed and 0 <= self.chosen < len(before) and before[self.chosen].label in labels:
            self.chosen = labels.index(before[self.chosen].label)
        self.chosen = min(self.chosen, len(self.items) - 1)

    @property
    def item(self) -> MenuItem:
        """The item that has the focus."""
        return self.items[self.chosen]

    @property
    def height(self) -> float:
        """The total height of the visible rows, in panel units."""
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
        """Handle a mouse move, click or drag at the position `at`, in panel units."""
        row = self.chosen if drag else key_at(self.boxes, at)
        if row is None or row not in self.boxes or row >= len(self.items):
            return
        self.chosen = row
        zone = self._value_zone(self.boxes[row])
        if self.item.slide and (drag or (click and at[0] > zone.left)):
            self.item.slide(clamp((at[0] - zone.left - 12) / (zone.width - 78)))
            self.refresh()
        elif click and not self.item.slide:
            action = "enter"
            if self.item.step and 0 < at[0] - zone.left < _ARROW_WIDTH:
                action = "left"
            elif self.item.step and at[0] > zone.right - _ARROW_WIDTH:
                action = "right"
            self.handle_action(action)

    @staticmethod
    def _value_zone(box: FRect) -> FRect:
        return FRect(box.right - VALUE_SHARE * box.width - 6, box.top, VALUE_SHARE * box.width, box.height)

    def draw(self, panel: Panel, x: float, y: float, width: float) -> None:
        """Draw the visible rows, with the menu's top left corner at (x, y)."""
        rows = self._max_rows
        height = self._row_height
        self._first_visible = max(
            0, self.chosen - rows + 1, min(self._first_visible, self.chosen, len(self.items) - rows)
        )
        shown = range(self._first_visible, min(len(self.items), self._first_visible + rows))
        self.boxes = {row: FRect(x, y + (row - self._first_visible) * height, width, height) for row in shown}
        for row, box in self.boxes.items():
            self.draw_row(panel, row, box)
        panel.scrollbar((x + width + 5, y, 4, self.height), self._first_visible, len(shown), len(self.items))

    def draw_row(self, panel: Panel, index: int, box: FRect) -> None:
        """Draw the menu item at `index` in `box`."""
        item = self.items[index]
        focused = index == self.chosen
        size = box.height * 0.47
        zone = self._value_zone(box)
        y = box.centery
        ink = Palette.PANEL if focused else Palette.TEXT
        soft = Palette.PANEL if focused else Palette.DIM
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
            left = zone.left + 12
            span = zone.width - 78
            panel.rect((left, y - 3, span, 6), (200, 124, 24) if focused else Palette.TRACK, 3)
            panel.rect((left, y - 3, span * item.share, 6), ink if focused else Palette.LOCK, 3)
            panel.circle((left + span * item.share, y), 7, ink)
            panel.text((zone.right - 8, y), item.value, ink, size, "right")
        elif item.step:
            fitted = panel.fit(item.value, size, zone.width - 2 * _ARROW_WIDTH + 6)
            panel.text((zone.centerx, y), fitted, ink if focused else Palette.LOCK, size, "center")
            for tip, side in ((zone.left + 10, 1), (zone.right - 10, -1)):
                panel.polygon([(tip, y), (tip + 7 * side, y - 6), (tip + 7 * side, y + 6)], soft)
        elif item.value:
            panel.text((zone.right - 8, y), panel.fit(item.value, size, zone.width), soft, size, "right")
