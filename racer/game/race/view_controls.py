"""The controls that change how a race is watched: the HUD, help, camera, overlays and speed of time."""

import pygame

from racer.game.app import App
from racer.game.hud.car_hud import other_style
from racer.game.hud.overlays.overlay_input import OverlayInput
from racer.game.hud.workbench.layout import scroll_direction
from racer.game.input.presses import Press
from racer.game.race.running_race import RunningRace

_CURSOR_STEPS = {"left": -1, "dpad_left": -1, "right": 1, "dpad_right": 1}
NOTE_S = 2.5
"""Seconds for which a temporary message, such as "Reloaded", stays on the status line."""


class ViewControls:
    """Handles the controls that change how a race is watched: HUD, help, camera, overlays and speed.

    It also stores the chosen HUD style, and whether the help is open.
    """

    def __init__(self, app: App, running: RunningRace) -> None:
        self._app = app
        self._running = running
        self.hud_style = running.activity.hud_style
        self.help_open = False
        self._note = ""
        self._note_s = 0.0

    def say(self, note: str) -> None:
        """Show a note on the status line for `NOTE_S`."""
        self._note = note
        self._note_s = NOTE_S

    @property
    def note(self) -> str:
        """The temporary message for the status line, or "". It is "" while a plugin's fault is showing."""
        return self._note if self._note_s > 0 and not self._running.run.race.open_faults else ""

    def update(self, seconds: float) -> None:
        """Count down the time left for the status line's temporary message, by `seconds` of real time."""
        self._note_s -= seconds

    def key_for(self, action: str) -> str:
        """Return the name of the first key that is bound to an action."""
        return self._app.input.labels.key(self._app.settings.bindings.table[action][0])

    @property
    def overlay_input(self) -> OverlayInput:
        """The input of the first player's overlays, which may have the keyboard."""
        return self._running.run.hud.overlay_input

    def switch_hud(self) -> None:
        """Change between the racing HUD and the engineer's HUD."""
        self.hud_style = other_style(self.hud_style)

    def handle_mouse(self, event: pygame.event.Event) -> bool:
        """Pass a mouse or text event to the HUD and the graphs' cursor, and return whether either used it.

        Moving the cursor freezes the race.
        """
        if self.help_open:
            return False
        if self._running.run.hud.handle(event):
            return True
        if not self._running.overlays.cursor.handle(event, self._app.display):
            return False
        self._running.clock.frozen = True
        return True

    def handle_key(self, press: Press) -> bool:
        """Handle the keys that repeat while held, and return whether `press` was one.

        Home and End scroll the docks. In a frozen race, left and right move the graphs' cursor.
        """
        hud = self._running.run.hud
        if hud.is_docked and (direction := scroll_direction(press, self._app.settings.bindings)):
            hud.workbench.scroll_by_key(direction)
            return True
        if not self._running.clock.frozen or press.control not in _CURSOR_STEPS:
            return False
        self._running.overlays.cursor.step(_CURSOR_STEPS[press.control])
        return True

    def run_action(self, action: str, press: Press) -> None:
        """Carry out `action` if it is a viewing control, such as "slow", "hud" or "camera".

        If `action` is "" and `press` is a keyboard key, toggle the overlay that uses that key, if there is
        one.
        """
        clock = self._running.clock
        if action in ("slow", "step") and not self._running.activity.allows_slow_motion:
            self.say("Slow motion is not allowed here")
        elif action == "slow":
            clock.slow_down()
        elif action == "step":
            clock.step()
        elif action == "freeze":
            clock.frozen = not clock.frozen
        elif action == "hud":
            self.switch_hud()
        elif action == "help":
            self.help_open = not self.help_open
        elif action == "camera":
            self._app.switch_camera()
        elif not action and press.pad is None:
            self._toggle_overlay(press.control)

    def _toggle_overlay(self, key: str) -> None:
        run = self._running.run
        for hud in run.huds:
            overlay = hud.overlays.toggle(key)
            if overlay and hud is run.hud and not hud.overlays.applies(overlay, hud.readings.frame):
                self.say(f"{overlay.title} has nothing to show now")
