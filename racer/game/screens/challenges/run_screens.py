"""A challenge's runs in the window: watched, repeated under the garage, or driven by the player."""

from collections.abc import Callable
from contextlib import suppress

import pygame
from pygame import FRect

from racer.api import Palette, clamp
from racer.challenges.attempt import RunResult, metrics_now, run_result
from racer.challenges.challenge import Challenge
from racer.files.errors import InputError
from racer.game.app import App
from racer.game.gfx.panel import Panel
from racer.game.input.presses import Press
from racer.game.preferences.bindings import PAD_COLUMN
from racer.game.race import results_tables
from racer.game.race.activity import ModeView
from racer.game.race.presenter import RacePresenter
from racer.game.race.race_screen import RaceScreen
from racer.game.screens.challenges import metric_tables
from racer.game.screens.challenges.brief_page import ChallengeState, Command
from racer.modes.standard import QuickRace
from racer.session.outputs import NO_OUTPUTS
from racer.session.race_config import RaceConfig
from racer.vehicle.car_spec import CarSpec

SPEEDS = (1, 2, 4)
PASSED_S, FAILED_S = 0.6, 1.5
"""How long the end of a run stays in view."""
SETTLE_S = 0.4
"""The garage's run starts again once the car has been left alone this long."""
BRIEF_ASIDE = 0.12


class ChallengeView(ModeView):
    """The view of a challenge's run: its gauges, and the overlays that explain it."""

    exit_label = "Back to the challenge"

    def __init__(self, challenge: Challenge, note: str) -> None:
        super().__init__(QuickRace())
        self.mode.hud = "engineer"
        self._challenge, self._note = challenge, note
        self._has_begun = False

    def begin(self, app: App, run: RacePresenter) -> None:
        challenge, hud = self._challenge, run.hud
        hud.goal_panel = (
            metric_tables.gauges_size(challenge),
            lambda panel: metric_tables.draw_gauges(
                panel, challenge, metrics_now(challenge, run.race), self._note
            ),
        )
        if not self._has_begun:
            self._has_begun, frame = True, hud.readings.frame
            graphs = [(f"graphs.{row}", name) for row, name in enumerate(challenge.file.graphs, 1)]
            # The player's part may lack a channel that the starting car has.
            for names, picks in [(challenge.file.overlays, []), *(([], [graph]) for graph in graphs)]:
                with suppress(InputError):
                    hud.overlays.request(names, picks, frame)


class PracticeView(ChallengeView):
    """The view of a run that the player drives. It wins nothing, but `keep_car` gets its setup."""

    def __init__(self, challenge: Challenge, keep_car: Callable[[CarSpec], object]) -> None:
        super().__init__(challenge, "Practice")
        self._keep_car = keep_car

    def leave(self, run: RacePresenter) -> None:
        self._keep_car(run.tuning.spec)

    def results_height(self, run: RacePresenter) -> float:
        return 248

    def draw_results(self, panel: Panel, run: RacePresenter) -> None:
        challenge, result = self._challenge, run_result(self._challenge, run.race)
        box = FRect(26, 80, results_tables.WIDTH - 52, 0)
        panel.text((26, 33), panel.fit(challenge.name, 26, box.width), size=26)
        panel.text((26, 62), "This is practice. Only the test driver's runs win a medal.", Palette.DIM, 14)
        metric_tables.draw_runs(panel, challenge, box, [result] if result else [], 1)
        metric_tables.draw_limits(panel, challenge, box.move(0, 2 * metric_tables.ROW + 8), "")


class DriverRunScreen(RaceScreen):
    """A run by the challenge's driver, which stands still at its end."""

    def __init__(self, app: App, state: ChallengeState, config: RaceConfig, note: str) -> None:
        self.state = state
        super().__init__(
            app, config, ChallengeView(state.challenge, note), autopilot=True, outputs=NO_OUTPUTS
        )

    def _start(self) -> None:
        self.result: RunResult | None = None
        self._ended_s = 0.0
        super()._start()

    def _tick(self) -> None:
        if self.result is None:
            self.run.tick()
            self.result = run_result(self.state.challenge, self.race)
            self.clock.frozen |= self.result is not None

    def _toggle_loop(self) -> None:
        """A run is short enough to see again whole."""

    def _has_ended(self, seconds: float) -> bool:
        """Let real time pass, and say whether the end of the run has been in view for long enough."""
        self._ended_s += seconds * (self.result is not None)
        return self.result is not None and self._ended_s > (FAILED_S if self.result.failure else PASSED_S)

    def _control_for(self, action: str) -> str:
        app = self.app
        pad = app.settings.bindings.table[action][PAD_COLUMN]
        return app.input.labels.pad(pad) if app.input.on_pad and pad else self._key_for(action)


class WatchScreen(DriverRunScreen):
    """One run of a test. `on_end` is called if it fails or is skipped."""

    def __init__(
        self,
        app: App,
        state: ChallengeState,
        config: RaceConfig,
        run: int,
        *,
        on_pass: Command,
        on_end: Command,
        on_garage: Command,
        poll_files: Command,
    ) -> None:
        self._title = f"Run {run + 1} of {len(state.challenge.file.runs)}"
        self._on_pass, self._on_end, self._on_garage, self._poll_files = (
            on_pass,
            on_end,
            on_garage,
            poll_files,
        )
        super().__init__(app, state, config, self._title)

    def enter(self) -> None:
        self.app.display.name(self._title)

    def toggle_garage(self) -> None:
        self._on_garage()

    def _escape(self) -> None:
        if self.help_open:
            self.help_open = False
        else:
            self._on_end()

    def _reload(self) -> None:
        self._poll_files()

    def _change_speed(self, step: int) -> None:
        self.state.speed = SPEEDS[int(clamp(SPEEDS.index(self.state.speed) + step, 0, len(SPEEDS) - 1))]

    def handle(self, event: pygame.event.Event) -> None:
        if event.type == pygame.MOUSEWHEEL and event.y:
            self._change_speed(1 if event.y > 0 else -1)
        else:
            super().handle(event)

    def handle_press(self, press: Press) -> None:
        if press.menu_action in ("enter", "back"):
            self._escape()
        elif press.menu_action in ("up", "down"):
            self._change_speed(1 if press.menu_action == "up" else -1)
        elif self.app.settings.bindings.find(press.control, press.pad is not None)[0] != "flip":
            super().handle_press(press)

    def update(self, seconds: float) -> None:
        for _ in range(self.state.speed):
            if self.app.screens[-1] is self:
                super().update(seconds)
        if self.app.screens[-1] is self and self._has_ended(seconds) and self.result:
            (self._on_end if self.result.failure else self._on_pass)()

    def update_behind(self, seconds: float) -> None:
        self.run.split_screen.views[0].camera.aside = BRIEF_ASIDE
        super().update_behind(seconds)

    def _status(self) -> str:
        if self.result:
            return ""
        skip, faster = ("A", "D-pad up, down") if self.app.input.on_pad else ("Enter", "Up, Down")
        notes = (
            f"Speed {self.state.speed} x: {faster}",
            f"Skip: {skip}",
            f"Garage: {self._control_for('garage')}",
        )
        return self.clock.label(self._key_for) or "   ·   ".join(notes)


class GarageScreen(DriverRunScreen):
    """The garage, over a run that starts again after each change. `done` is told whether to run the test."""

    def __init__(
        self,
        app: App,
        state: ChallengeState,
        config: RaceConfig,
        keep_car: Callable[[CarSpec], object],
        done: Callable[[bool], object],
    ) -> None:
        super().__init__(app, state, config, "Trying it")
        self._keep_car, self._done = keep_car, done
        self._seen, self._unchanged_s = self.tuning.spec, 0.0
        super().toggle_garage()

    def _start(self) -> None:
        # The garage keeps its tab and its focus from one run to the next.
        garage, self.garage = self.garage, None
        try:
            super()._start()
        finally:
            self.garage = garage
        self._started_with = self.tuning.spec
        self.app.display.name("Garage")

    def enter(self) -> None:
        self.app.display.name("Garage")

    def leave(self) -> None:
        super().leave()
        self._keep_car(self.tuning.spec)

    def toggle_garage(self) -> None:
        self._done(True)

    def handle(self, event: pygame.event.Event) -> None:
        is_click = event.type == pygame.MOUSEBUTTONDOWN and event.button == pygame.BUTTON_RIGHT
        if is_click and self.garage and self.app.display.to_pixels(event.pos)[0] < self.garage.origin[0]:
            self._done(True)
        else:
            super().handle(event)

    def _escape(self) -> None:
        if self.help_open:
            self.help_open = False
        else:
            self._done(False)

    def update(self, seconds: float) -> None:
        super().update(seconds)
        spec = self.tuning.spec
        self._seen, self._unchanged_s = spec, (self._unchanged_s + seconds) * (spec is self._seen)
        if self._has_ended(seconds) or (spec is not self._started_with and self._unchanged_s > SETTLE_S):
            self._try(self._start)

    def _status(self) -> str:
        mouse, back = ("", "B") if self.app.input.on_pad else (" or right click", "Esc")
        return f"Run the test: {self._control_for('garage')}{mouse}   ·   Back to the brief: {back}"
