"""The controls that change how a live race is watched: those of its HUD, and the speed of time."""

from racer.game.app import App
from racer.game.input.presses import Press
from racer.game.race.running_race import RunningRace
from racer.game.ui.hud_controls import HudControls

_CURSOR_STEPS = {"left": -1, "dpad_left": -1, "right": 1, "dpad_right": 1}
PAD_GO_ON = "a"
"""The pad's button that ends a freeze. A pad has no button to spare for the freeze action itself."""


class ViewControls(HudControls):
    """The HUD's controls for a `RunningRace`, with freezing, stepping and slow motion."""

    def __init__(self, app: App, running: RunningRace) -> None:
        super().__init__(app, lambda: running.run.huds, running.activity.hud_style, self.freeze)
        self._running = running

    @property
    def note(self) -> str:
        """The temporary message for the status line, or "". It is "" while a plugin's fault is showing."""
        return "" if self._running.run.race.open_faults else super().note

    def freeze(self) -> None:
        """Stop the race's clock."""
        self._running.clock.frozen = True

    def switch_hud(self) -> None:
        """Change the HUD's style, unless the race's activity has its own use for the key."""
        if not self._running.activity.switch_hud(self._running.run):
            super().switch_hud()

    def control_for(self, action: str) -> str:
        """Return the name of an action's control on the device that the first player is using."""
        if action == "freeze" and self._app.input.on_pad:
            return self._app.input.labels.pad(PAD_GO_ON)
        return (self._running.run.hud.control_for or self._app.key_for)(action)

    def handle_key(self, press: Press) -> bool:
        """Scroll the docks, or in a frozen race move the cursor or go on. Return whether `press` was used."""
        clock = self._running.clock
        if super().handle_key(press):
            return True
        if clock.frozen and press.control in _CURSOR_STEPS:
            self._running.overlays.cursor.step(_CURSOR_STEPS[press.control])
            return True
        if clock.frozen and press.pad is not None and press.control == PAD_GO_ON:
            clock.frozen = False
            return True
        return False

    def run_action(self, action: str, press: Press) -> None:
        """Carry out `action` if it changes the speed of time or the HUD."""
        clock = self._running.clock
        if action in ("slow", "step") and not self._running.activity.allows_slow_motion:
            self.say("Slow motion is not allowed here")
        elif action == "slow":
            clock.slow_down()
        elif action == "step":
            clock.step()
        elif action == "freeze":
            clock.frozen = not clock.frozen
        else:
            super().run_action(action, press)
