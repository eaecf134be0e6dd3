"""The page for rebinding each action's keys and its pad control."""

import pygame
from pygame import FRect

from racer.api import Palette, Point
from racer.game.app import App
from racer.game.gfx.panel import Panel
from racer.game.input.presses import Press
from racer.game.preferences.bindings import ACTIONS, DRIVING, GAME, PAD_COLUMN, SOLO_COLUMNS
from racer.game.ui.menu import key_at
from racer.game.ui.page import BOTTOM, LEFT, RIGHT, TOP, Page
from racer.race.teams import PLAYER_NAMES

RESET = "reset"
WAIT_S = 5.0
"""Seconds to wait for the player to press a new control before the rebinding is cancelled.

A gamepad needs this timeout, because any button pressed to cancel would be bound instead.
"""
_ROW_HEIGHT = 33.0
_CELL_WIDTH = 92.0
_LABEL_WIDTH = 189.0
_SIDES = ([*DRIVING], [*GAME, RESET])
_SIDE_TITLES = ("Driving", "Game and workbench")
_HEADINGS = (
    {**dict(enumerate(PLAYER_NAMES)), PAD_COLUMN: "Pad"},
    {**dict(zip(SOLO_COLUMNS, ("Key", "Or"), strict=True)), PAD_COLUMN: "Pad"},
)
"""The column headings of the left and right tables, keyed by column of the bindings table."""
_NOTE = (
    "When you drive alone, you can use the keys of either player 1 or player 2.",
    "In menus, the arrow keys, Enter and Esc always work.",
)
_COLUMNS = [(side, column) for side, headings in enumerate(_HEADINGS) for column in headings]


class ControlsPage(Page):
    """The page for rebinding controls, with two tables side by side: driving and game actions.

    `row` and `column` locate the focused cell. `column` counts on from the left table into the right one.
    """

    title = "Controls"
    hints = (("enter", "Change"), ("delete", "Clear"), ("back", "Back"))

    def __init__(self, app: App) -> None:
        super().__init__(app)
        self.row = 0
        self.column = 0
        self.boxes: dict[tuple[int, int], FRect] = {}
        self._waiting_s = 0.0

    @property
    def action(self) -> str:
        """The action of the row that has the focus."""
        return self._actions[self.row]

    @property
    def _actions(self) -> list[str]:
        return _SIDES[_COLUMNS[self.column][0]]

    @property
    def takes_every_key(self) -> bool:
        return self._waiting_s > 0

    def focus(self) -> object:
        return self.row, self.column

    def current_hints(self) -> list[tuple[str, str]]:
        """Return the control hints. While waiting for a new control, the only hint is Esc to cancel."""
        if not self.takes_every_key:
            return super().current_hints()
        return [] if self.app.input.on_pad else [("back", "Cancel")]

    def _bind(self, control: str) -> None:
        bindings = self.app.settings.bindings
        column = _COLUMNS[self.column][1]
        other, _ = bindings.find(control, column == PAD_COLUMN)
        keys, pad = bindings.rebound(self.action, column, control)
        self.app.change_settings(keys=keys, pad=pad)
        if other and other != self.action:
            self.app.toasts.say(f"Swapped with: {ACTIONS[other].title}")

    def handle_press(self, press: Press) -> None:
        if not self.takes_every_key:
            super().handle_press(press)
        elif not press.repeat:
            wants_pad = _COLUMNS[self.column][1] == PAD_COLUMN
            right_device = (press.pad is not None) == wants_pad and not press.on_wheel
            cancels = press.control == "escape" and self.action != "pause"
            if right_device and not cancels:
                self._bind(press.control)
            self._waiting_s = 0.0
            self.stale = True
            self.app.input.stop_repeating()

    def handle(self, event: pygame.event.Event) -> None:
        if not self.takes_every_key:
            super().handle(event)

    def update(self, seconds: float) -> None:
        super().update(seconds)
        if 0 < self._waiting_s <= seconds:
            self.stale = True
        self._waiting_s = max(0.0, self._waiting_s - seconds)

    def handle_action(self, action: str) -> bool:
        if action in ("left", "right"):
            self.column = (self.column + (1 if action == "right" else -1)) % len(_COLUMNS)
            self.row = min(self.row, len(self._actions) - 1)
        elif action in ("up", "down"):
            self.row = (self.row + (1 if action == "down" else -1)) % len(self._actions)
        elif action == "enter" and self.action == RESET:
            self.app.change_settings(keys={}, pad={})
        elif action == "enter":
            self._waiting_s = WAIT_S
        elif action == "delete" and self.action != RESET:
            self._bind("")
        else:
            return super().handle_action(action)
        return True

    def point(self, at: Point, click: bool, drag: bool) -> None:
        if cell := key_at(self.boxes, at):
            self.row, self.column = cell
            if click:
                self.handle_action("enter")

    def paint(self, panel: Panel) -> None:
        x = LEFT
        for side, actions in enumerate(_SIDES):
            card = FRect(x, TOP, _LABEL_WIDTH + len(_HEADINGS[side]) * _CELL_WIDTH + 29, BOTTOM - TOP)
            x = card.right + 12
            panel.card(card)
            panel.text((card.x + 18, TOP + 28), _SIDE_TITLES[side], Palette.TORQUE, 18)
            left = card.right - 6 - len(_HEADINGS[side]) * _CELL_WIDTH
            for column, heading in enumerate(_HEADINGS[side].values()):
                panel.text(
                    (left + (column + 0.5) * _CELL_WIDTH - 2, TOP + 30), heading, Palette.DIM, 13, "center"
                )
            for row, action in enumerate(actions):
                label = FRect(card.x + 18, TOP + 52 + row * _ROW_HEIGHT, left - card.x - 18, _ROW_HEIGHT - 5)
                self._paint_row(panel, action, label, row, side)
        self._paint_note(panel)

    def _paint_note(self, panel: Panel) -> None:
        width = max(panel.measure(line, 14) for line in _NOTE) + 28
        panel.card(FRect(RIGHT - width, TOP - 62, width, 52))
        for row, line in enumerate(_NOTE):
            panel.text((RIGHT - width + 14, TOP - 46 + 20 * row), line, size=14)

    def _paint_row(self, panel: Panel, action: str, label: FRect, row: int, side: int) -> None:
        labels = self.app.input.labels
        first = _COLUMNS.index((side, 0))
        if action == RESET:
            box = FRect(label.right, label.y, len(_HEADINGS[side]) * _CELL_WIDTH - 5, label.height)
            self.boxes[row, first] = box
            self._paint_cell(panel, box, "Reset all controls", self.action == RESET)
            return
        panel.text((label.x, label.centery), panel.fit(ACTIONS[action].title, 14, label.width - 2), size=14)
        for index, column in enumerate(_HEADINGS[side]):
            cell = (row, first + index)
            control = self.app.settings.bindings.table[action][column]
            box = FRect(label.right + index * _CELL_WIDTH, label.y, _CELL_WIDTH - 5, label.height)
            self.boxes[cell] = box
            name = labels.pad(control) if column == PAD_COLUMN else labels.key(control)
            text = name or "-"
            if cell == self.focus() and self.takes_every_key:
                text = "Use a pad" if column == PAD_COLUMN else "Press a key"
            self._paint_cell(panel, box, text, cell == self.focus())

    def _paint_cell(self, panel: Panel, box: FRect, text: str, focused: bool) -> None:
        lit = Palette.LOCK if self.takes_every_key else Palette.TORQUE
        panel.rect((*box,), lit if focused else (40, 47, 61), 6)
        ink = Palette.PANEL if focused else Palette.TEXT
        panel.text(box.center, panel.fit(text, 13, box.width - 4), ink, 13, "center")
