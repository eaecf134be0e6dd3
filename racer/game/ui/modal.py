"""The modal panel over a race: the pause menu, the results, and the help."""

from collections.abc import Callable
from math import ceil

import pygame

from racer.api import Palette
from racer.game.app import App
from racer.game.gfx.panel import Panel, ui_scale
from racer.game.hud.overlays.overlay_host import Overlays
from racer.game.preferences.bindings import ACTIONS, DRIVING, GAME, SOLO_COLUMNS
from racer.game.ui.menu import Menu
from racer.game.ui.page import pointed_at

_COLUMN_WIDTH = 370
_LINE_HEIGHT = 25
_SIDE_WIDTH = 440
_SIDE_LEFT = 606
"""Distance from the side panel's left edge to the middle of the window, in panel units.

The side panel is the optional second panel that `Modal.draw_menu` draws to the left of a menu.
"""


def _cleared(panel: Panel | None, width: float, height: float, scale: float) -> Panel:
    if panel is None or (panel.width, panel.height, panel.scale) != (width, height, scale):
        return Panel(width, height, scale, 248)
    panel.clear()
    return panel


class Modal:
    """A panel in the middle of the window or the race, which shows one menu or the help at a time."""

    def __init__(self, app: App) -> None:
        self._app = app
        self._panel: Panel | None = None
        self._side: Panel | None = None
        self.origin = (0, 0)
        self._clicked: Menu | None = None
        """The menu that the mouse last pressed. It stays put, so that a second click hits the same row."""

    def _blank(self, width: float, height: float, area: pygame.Rect | None = None) -> Panel:
        window = self._app.display.begin()
        panel = _cleared(self._panel, width, height, ui_scale(window.width, window.height))
        self._panel = panel
        self.origin = panel.image.get_rect(center=(area or window).center).clamp(window).topleft
        return panel

    def point(self, menu: Menu, event: pygame.event.Event) -> None:
        """Pass a mouse event to the menu that was last drawn."""
        if self._panel and (mouse := pointed_at(self._app, event, self.origin, self._panel.scale)):
            if event.type == pygame.MOUSEBUTTONDOWN:
                self._clicked = menu
            menu.point(*mouse)

    def draw_menu(
        self,
        menu: Menu,
        width: float,
        top: float,
        draw_top: Callable[[Panel], None],
        draw_side: Callable[[Panel], None] | None = None,
        area: pygame.Rect | None = None,
    ) -> None:
        """Draw a menu below a header, which `draw_top` draws and which is `top` units high.

        If `draw_side` is given, it draws a second panel to the left of the menu. Both panels are then moved
        left, so that the right of the window stays clear.

        The menu is centred on `area`, or else on the window.
        """
        before = self.origin
        panel = self._blank(width, top + menu.height + 12, area)
        if area and menu is self._clicked:
            self.origin = panel.image.get_rect(topleft=before).clamp(self._app.display.begin()).topleft
        if draw_side:
            side = _cleared(self._side, _SIDE_WIDTH, panel.height, panel.scale)
            self._side = side
            draw_side(side)
            left = self.origin[0] + round((width / 2 - _SIDE_LEFT) * panel.scale)
            side.show(self._app.display, left, self.origin[1])
            self.origin = (left + side.image.width + round(6 * panel.scale), self.origin[1])
        draw_top(panel)
        menu.draw(panel, 12, top, width - 24)
        panel.show(self._app.display, *self.origin)

    def _controls(self, action: str) -> str:
        input_state = self._app.input
        controls = self._app.settings.bindings.table[action]
        if label := input_state.device_label(self._app.settings.bindings, action, input_state.last_slot):
            return label
        names = [input_state.labels.key(key) for key in controls[: len(SOLO_COLUMNS)] if key]
        short_names = [name.replace("Left S", "L S").replace("Right S", "R S") for name in names]
        return "  or  ".join(short_names) or "-"

    def draw_help(self, overlays: Overlays) -> None:
        """Draw the help: a table of every control and overlay key."""
        self._clicked = None
        shown = {state.key for state in overlays.slots if overlays.is_on(state)}
        columns = {
            title: [(self._controls(action), ACTIONS[action].title) for action in actions]
            for title, actions in (("Driving", DRIVING), ("Game and workbench", GAME))
        }
        columns["Overlays"] = [(state.key, state.title) for state in overlays.slots if state.key]
        panel = self._blank(3 * _COLUMN_WIDTH - 70, ceil(66 + _LINE_HEIGHT * max(map(len, columns.values()))))
        for column, (title, lines) in enumerate(columns.items()):
            x = 22 + column * _COLUMN_WIDTH
            panel.text((x, 28), title, size=18)
            is_overlay = title == "Overlays"
            width = 40 if is_overlay else 124
            for row, (keys, meaning) in enumerate(lines):
                y = 52 + _LINE_HEIGHT * row
                color = Palette.TORQUE if is_overlay and keys in shown else Palette.TEXT
                panel.chip((x, y, width, 19), keys, color)
                panel.text((x + width + 10, y + 10), panel.fit(meaning, 14, 216), size=14)
        panel.show(self._app.display, *self.origin)
