"""The controls of a HUD, which are the same in a live race and in a replay."""

from collections.abc import Callable, Sequence

import pygame

from racer.game.app import App
from racer.game.hud.car_hud import Hud, other_style
from racer.game.hud.workbench.layout import scroll_direction
from racer.game.input.presses import Press
from racer.session.hud_style import HudStyle

NOTE_S = 2.5
"""Seconds for which a temporary message, such as "Reloaded", stays on the status line."""


class HudControls:
    """Handles the HUD's style, the help, the camera, the overlays, the docks and the cursor.

    `huds` returns the HUDs on screen, of which the first gets the mouse. `stop_time` is called when the
    player moves the cursor.
    """

    def __init__(
        self, app: App, huds: Callable[[], Sequence[Hud]], style: HudStyle, stop_time: Callable[[], object]
    ) -> None:
        self._app = app
        self._huds = huds
        self._stop_time = stop_time
        self.hud_style = style
        self.help_open = False
        self._note = ""
        self._note_until_s = 0.0

    @property
    def _hud(self) -> Hud | None:
        return next(iter(self._huds()), None)

    def say(self, note: str) -> None:
        """Show a note on the status line for `NOTE_S`."""
        self._note = note
        self._note_until_s = self._app.display.clock_s + NOTE_S

    @property
    def note(self) -> str:
        """The temporary message for the status line, or ""."""
        return self._note if self._app.display.clock_s < self._note_until_s else ""

    @property
    def is_typing(self) -> bool:
        """Whether a panel has the keyboard, so that no key may drive or act as a shortcut."""
        return self._hud is not None and self._hud.overlay_input.is_typing

    def stop_typing(self) -> None:
        """Take the keyboard back from any panel that has it."""
        if self._hud:
            self._hud.overlay_input.stop_typing()

    def handle_typing(self, press: Press) -> bool:
        """Pass a press to the panel that has the keyboard, and return whether there is one."""
        return self._hud is not None and self._hud.overlay_input.handle_press(press)

    def switch_hud(self) -> None:
        """Change between the racing HUD and the engineer's HUD."""
        code = self._hud.code if self._hud else None
        if code and code.needs_workbench:
            code.release_workbench()
            self.hud_style = "race"
        else:
            self.hud_style = other_style(self.hud_style)

    def handle_mouse(self, event: pygame.event.Event) -> bool:
        """Pass a mouse or text event to the HUD and the cursor, and return whether either used it."""
        hud = self._hud
        if self.help_open or hud is None:
            return False
        if hud.handle(event):
            return True
        if not hud.overlays.cursor.handle(event, self._app.display):
            return False
        self._stop_time()
        return True

    def handle_key(self, press: Press) -> bool:
        """Scroll the docks if `press` is a control for that, and return whether it was."""
        hud = self._hud
        if hud and hud.is_docked and (direction := scroll_direction(press, self._app.settings.bindings)):
            hud.workbench.scroll_by_key(direction)
            return True
        return False

    def run_action(self, action: str, press: Press) -> None:
        """Carry out `action` if it is "hud", "help" or "camera".

        If `action` is "" and `press` is a keyboard key, toggle the overlay that uses that key, if any.
        """
        if action == "hud":
            self.switch_hud()
        elif action == "help":
            self.help_open = not self.help_open
        elif action == "camera":
            self._app.switch_camera()
        elif not action and press.pad is None:
            self._toggle_overlay(press.control)

    def _toggle_overlay(self, key: str) -> None:
        for hud in self._huds():
            overlay = hud.overlays.toggle(key)
            if overlay and hud is self._hud and not hud.overlays.applies(overlay, hud.readings.frame):
                self.say(f"{overlay.title} has nothing to show now")
