"""The page for rebinding each action's keys and its pad control."""

import pygame
from pygame import FRect

from racer.api import Palette, Point
from racer.game.app import App
from racer.game.gfx.panel import Panel
from racer.game.input.presses import Press
from racer.game.preferences.bindings import ACTIONS, DRIVING, GAME, PAD_COLUMN, SOLO_COLUMNS
from racer.game.ui.page import BOTTOM, LEFT, RIGHT, TOP, Page
from racer.race.teams import PLAYER_NAMES

RESET = "reset"
WAIT_S = 5.0
"""It stops waiting for a control after this long, since a pad has no button to spare for cancelling."""
_ROW, _CELL, _LABEL_WIDTH = 33.0, 92.0, 189.0
_SIDES = ([*DRIVING], [*GAME, RESET])
_HEADINGS = (
    {**dict(enumerate(PLAYER_NAMES)), PAD_COLUMN: "Pad"},
    {**dict(zip(SOLO_COLUMNS, ("Key", "Or"), strict=True)), PAD_COLUMN: "Pad"},
)
"""Of each side, by the column of the bindings that is shown under them."""
_COLUMNS = [(side, column) for side, headings in enumerate(_HEADINGS) for column in headings]


class ControlsPage(Page):
    """A page with two tables of bindings, side by side. `column` counts across both."""

    title = "Controls"
    hints = (("enter", "Change"), ("delete", "Clear"), ("back", "Back"))

    def __init__(self, app: App) -> None:
        super().__init__(app)
        self.row = self.column = 0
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

    def hints_now(self) -> list[tuple[str, str]]:
        """While it waits for a control, only Esc means anything else."""
        return (
            [("back", "Cancel")] * (not self.app.input.on_pad)
            if self.takes_every_key
            else super().hints_now()
        )

    def _bind(self, control: str) -> None:
        bindings, column = self.app.settings.bindings, _COLUMNS[self.column][1]
        other, _ = bindings.find(control, column == PAD_COLUMN)
        keys, pad = bindings.rebound(self.action, column, control)
        self.app.change_settings(keys=keys, pad=pad)
        if other and other != self.action:
            self.app.toasts.say(f"Swapped with: {ACTIONS[other].title}")

    def handle_press(self, press: Press) -> None:
        if not self.takes_every_key:
            super().handle_press(press)
        elif not press.repeat:
            fits = (press.pad is not None) == (_COLUMNS[self.column][1] == PAD_COLUMN)
            if fits and not press.on_wheel and (press.control != "escape" or self.action == "pause"):
                self._bind(press.control)
            self._waiting_s, self.stale = 0.0, True
            self.app.input.stop_repeating()

    def handle(self, event: pygame.event.Event) -> None:
        if not self.takes_every_key:
            super().handle(event)

    def update(self, seconds: float) -> None:
        super().update(seconds)
        self.stale |= 0 < self._waiting_s <= seconds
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
        if cell := next((cell for cell, box in self.boxes.items() if box.collidepoint(at)), None):
            self.row, self.column = cell
            if click:
                self.handle_action("enter")

    def paint(self, panel: Panel) -> None:
        x = LEFT
        for side, actions in enumerate(_SIDES):
            card = FRect(x, TOP, _LABEL_WIDTH + len(_HEADINGS[side]) * _CELL + 29, BOTTOM - TOP)
            x = card.right + 12
            panel.card(card)
            panel.text((card.x + 18, TOP + 28), ("Driving", "Game and workbench")[side], Palette.TORQUE, 18)
            left = card.right - 6 - len(_HEADINGS[side]) * _CELL
            for column, heading in enumerate(_HEADINGS[side].values()):
                panel.text((left + (column + 0.5) * _CELL - 2, TOP + 30), heading, Palette.DIM, 13, "center")
            for row, action in enumerate(actions):
                self._paint_row(
                    panel,
                    action,
                    FRect(card.x + 18, TOP + 52 + row * _ROW, left - card.x - 18, _ROW - 5),
                    row,
                    side,
                )
        note = "Driving alone, the keys of players 1 and 2 work. Menus always take the arrows, Enter and Esc."
        panel.text((RIGHT, TOP - 22), note, Palette.TEXT, 14, "right")

    def _paint_row(self, panel: Panel, action: str, label: FRect, row: int, side: int) -> None:
        labels, first = self.app.input.labels, _COLUMNS.index((side, 0))
        if action == RESET:
            box = self.boxes[row, first] = FRect(
                label.right, label.y, len(_HEADINGS[side]) * _CELL - 5, label.height
            )
            self._paint_cell(panel, box, "Put every control back", self.action == RESET)
            return
        panel.text((label.x, label.centery), panel.fit(ACTIONS[action].title, 14, label.width - 2), size=14)
        for index, column in enumerate(_HEADINGS[side]):
            cell, control = (row, first + index), self.app.settings.bindings.table[action][column]
            box = self.boxes[cell] = FRect(label.right + index * _CELL, label.y, _CELL - 5, label.height)
            text = (labels.pad if column == PAD_COLUMN else labels.key)(control) or "-"
            if cell == self.focus() and self.takes_every_key:
                text = "Use a pad" if column == PAD_COLUMN else "Press a key"
            self._paint_cell(panel, box, text, cell == self.focus())

    def _paint_cell(self, panel: Panel, box: FRect, text: str, focused: bool) -> None:
        lit = Palette.LOCK if self.takes_every_key else Palette.TORQUE
        panel.rect((*box,), lit if focused else (40, 47, 61), 6)
        panel.text(
            box.center,
            panel.fit(text, 13, box.width - 4),
            Palette.PANEL if focused else Palette.TEXT,
            13,
            "center",
        )
