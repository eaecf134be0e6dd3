"""A short list of things to do, worked by keys or the mouse."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from racer.api import Palette, Point
from racer.game.panel import Panel

ROW_HEIGHT = 34


@dataclass(frozen=True)
class Item:
    """`act` is given 1 when it is chosen. An item with a `value` is also given -1 or 1 by left and right."""

    label: str
    act: Callable[[int], None]
    value: str = ""


class Menu:
    """Rows in the lower part of a panel."""

    def __init__(self, items: Sequence[Item]) -> None:
        self.items = items
        self.chosen = 0
        self.height = ROW_HEIGHT * len(items) + 12

    def handle(self, action: str) -> None:
        """Take the action of a key."""
        item = self.items[self.chosen]
        if action in ("accelerate", "brake"):
            self.chosen = (self.chosen + (1 if action == "brake" else -1)) % len(self.items)
        elif action == "accept" or (action == "right" and item.value):
            item.act(1)
        elif action == "left" and item.value:
            item.act(-1)

    def point(self, panel: Panel, at: Point, click: bool) -> None:
        """Take the mouse, at a place in panel units."""
        row = int((at[1] - panel.height + self.height) // ROW_HEIGHT)
        if 0 <= at[0] < panel.width and 0 <= row < len(self.items):
            self.chosen = row
            if click:
                self.items[row].act(-1 if self.items[row].value and at[0] < panel.width / 2 else 1)

    def draw(self, panel: Panel) -> None:
        """Draw the rows."""
        for row, item in enumerate(self.items):
            y = panel.height - self.height + row * ROW_HEIGHT
            if row == self.chosen:
                panel.rect((12, y + 1, panel.width - 24, ROW_HEIGHT - 2), Palette.TORQUE, 6)
            color = Palette.PANEL if row == self.chosen else Palette.TEXT
            panel.text((26, y + ROW_HEIGHT / 2), item.label, color, 17)
            if item.value:
                words = f"‹  {panel.fit(item.value, 16, panel.width - 200)}  ›"
                panel.text((panel.width - 26, y + ROW_HEIGHT / 2), words, color, 16, "right")
