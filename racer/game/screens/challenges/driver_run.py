"""One run of a challenge, driven by the challenge's test driver and shown in the window."""

from racer.challenges.attempt import RunResult, run_result
from racer.game.app import App
from racer.game.garage.garage import SIZE as GARAGE_SIZE
from racer.game.garage.garage import Garage
from racer.game.hud.hud_state import HudState
from racer.game.preferences.bindings import PAD_COLUMN
from racer.game.race.running_race import RunningRace
from racer.game.race.view_controls import ViewControls
from racer.game.screens.challenges.activities import ChallengeActivity
from racer.game.screens.challenges.brief_page import ChallengeState
from racer.game.ui.modal import Modal
from racer.session.race_config import RaceConfig

PASSED_S = 0.6
"""Seconds for which the end of a passed run stays on screen."""
FAILED_S = 1.5
"""Seconds for which the end of a failed run stays on screen."""


class DriverRun:
    """One on-screen run of a challenge by its automatic test driver.

    It wraps a `RunningRace`, which it stops as soon as the run passes or fails. `note` is the caption above
    the challenge's gauges.
    """

    def __init__(self, app: App, state: ChallengeState, config: RaceConfig, note: str) -> None:
        self._app = app
        self._challenge = state.challenge
        self.running = RunningRace(app, config, ChallengeActivity(app, state, note), self._after_tick)
        self.view = ViewControls(app, self.running)
        self._modal = Modal(app)
        self.result: RunResult | None = None
        self._ended_s = 0.0

    def _after_tick(self) -> None:
        self.result = run_result(self._challenge, self.running.run.race)
        if self.result is not None:
            self.running.halted = True
            self.running.clock.frozen = True

    def restart(self) -> None:
        """Start the run again from the beginning."""
        self.result = None
        self._ended_s = 0.0
        self.running.attempt(self.running.start)

    def is_done(self, seconds: float) -> bool:
        """Return whether the run has ended, and its end has been on screen for long enough.

        Call this in every frame. `seconds` is the time since the previous call.
        """
        if self.result is None:
            return False
        self._ended_s += seconds
        return self._ended_s > (FAILED_S if self.result.failure else PASSED_S)

    def control_for(self, action: str) -> str:
        """Return the name of the gamepad button for `action` if a gamepad is in use, or else of its key."""
        button = self._app.settings.bindings.table[action][PAD_COLUMN]
        if self._app.input.on_pad and button:
            return self._app.input.labels.pad(button)
        return self._app.key_for(action)

    def draw(self, status: str, garage: Garage | None = None) -> None:
        """Draw the run with a status line, then the `garage` if one is given, then the help if it is open."""
        view = self.view
        self.running.draw(
            HudState(
                status, view.help_open, garage_size=GARAGE_SIZE if garage else None, style=view.hud_style
            )
        )
        if garage:
            garage.draw(self.running.run.hud.workbench)
        if view.help_open:
            self._modal.draw_help(self.running.overlays)
        self.running.end_frame()
