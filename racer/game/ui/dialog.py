"""A dialog box that must be answered before the screen below it goes on."""

from collections.abc import Callable, Sequence
from functools import partial
from math import ceil
from typing import NamedTuple

from pygame import FRect

from racer.api import Palette
from racer.game.app import App
from racer.game.gfx.panel import Panel
from racer.game.ui.menu import Menu, MenuItem
from racer.game.ui.page import HEIGHT, WIDTH, Page
from racer.race.results import sentence

IGNORE_INPUT_S = 0.7
"""Seconds for which a newly opened dialog ignores presses of its destructive buttons.

This stops the second click of a double click from pressing one by accident.
"""
CARD_WIDTH = 560


class DialogButton(NamedTuple):
    """One button of a dialog. A `destructive` button is ignored just after the dialog opens."""

    label: str
    act: Callable[[], object] = lambda: None
    destructive: bool = False


class Dialog(Page):
    """A page with a question and a list of buttons.

    The first button starts with the focus, so it must be harmless. Going back closes the dialog without
    pressing a button.
    """

    hints = (("enter", "Choose"), ("back", "Cancel"))

    def __init__(self, app: App, heading: str, message: str, buttons: Sequence[DialogButton]) -> None:
        super().__init__(app)
        self.heading = heading
        self.message = message
        self._age_s = 0.0
        items = [MenuItem(button.label, partial(self._activate, button)) for button in buttons]
        self.menu = Menu(lambda: items, 40)

    def enter(self) -> None:
        super().enter()
        self.app.display.set_title(self.heading)

    def _activate(self, button: DialogButton) -> None:
        if not button.destructive or self._age_s >= IGNORE_INPUT_S:
            self.app.close()
            button.act()

    def update(self, seconds: float) -> None:
        # One slow frame must not use up the delay while a second click is still in the event queue.
        self._age_s += min(seconds, 0.1)
        super().update(seconds)

    def paint(self, panel: Panel) -> None:
        assert self.menu is not None
        lines = min(3, ceil(panel.measure(self.message, 15) / (0.9 * (CARD_WIDTH - 52))))
        top = 82 + 21 * lines
        box = FRect(0, 0, CARD_WIDTH, top + self.menu.height + 12)
        box.center = (WIDTH / 2, HEIGHT / 2)
        panel.card(box)
        panel.text((box.x + 26, box.y + 36), self.heading, size=26)
        panel.paragraph((box.x + 26, box.y + 73), self.message, box.width - 52, Palette.DIM, 15, lines)
        self.menu.draw(panel, box.x + 12, box.y + top, box.width - 24)


def confirm(app: App, action: str, cost: str, act: Callable[[], object]) -> None:
    """Call `act`, first asking the player to confirm if doing so would lose something.

    `cost` is a sentence that says what would be lost. If it is empty, `act` is called at once. `action` is
    the label of the button that confirms, and also the question in the dialog's heading.
    """
    if not cost:
        act()
        return
    buttons = [DialogButton("Keep racing"), DialogButton(action, act, destructive=True)]
    app.open(Dialog(app, f"{action}?", f"{sentence(cost)}.", buttons))
