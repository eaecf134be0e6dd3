"""The `Activity` subclasses for a challenge: its test driver's runs, and the player's practice."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial

from pygame import FRect

from racer.api import Palette
from racer.challenges.attempt import metrics_now, run_result
from racer.challenges.challenge_schema import GaugeTable
from racer.files.errors import InputError
from racer.game.app import App
from racer.game.gfx.panel import Panel
from racer.game.hud.hud_panel import HudPanel
from racer.game.race import results_tables
from racer.game.race.activity import Activity
from racer.game.race.presenter import RacePresenter
from racer.game.screens.challenges import gauge_panel, metric_tables
from racer.game.screens.challenges.brief_page import ChallengeState
from racer.vehicle.car_spec import CarSpec


class ChallengeActivity(Activity):
    """Adds a challenge's gauges and overlays to a race. `note` is the caption above the gauges."""

    exit_label = "Back to the challenge"
    hud_style = "engineer"
    remembers_overlays = False

    def __init__(self, app: App, state: ChallengeState, note: str) -> None:
        super().__init__()
        self._app = app
        self._state = state
        self._challenge = state.challenge
        self._note = note
        self._has_begun = False

    @property
    def _lone_gauge(self) -> GaugeTable | None:
        """The gauge that is shown in place of the workbench, or None if the workbench is shown."""
        return None if self._state.shows_workbench else self._challenge.file.gauge

    def begin(self, app: App, run: RacePresenter) -> None:
        if not self._has_begun:
            self._has_begun = True
            self._choose_overlays(run)
        run.hud.workbench.only_goals = self._lone_gauge is not None

    def _choose_overlays(self, run: RacePresenter) -> None:
        overlays = run.hud.overlays
        frame = run.hud.readings.frame
        with suppress(InputError):
            overlays.request(self._challenge.file.overlays, [], frame)
        for row, channel in enumerate(self._challenge.file.graphs, 1):
            # The player's part may lack a channel that the starting car has.
            with suppress(InputError):
                overlays.request([], [(f"graphs.{row}", channel)], frame)
        if self._lone_gauge:
            overlays.request(["none"], [], frame)

    def switch_hud(self, run: RacePresenter) -> bool:
        if self._challenge.file.gauge is None:
            return False
        self._state.shows_workbench = not self._state.shows_workbench
        self._choose_overlays(run)
        run.hud.workbench.only_goals = self._lone_gauge is not None
        return True

    def panels(self, run: RacePresenter) -> list[HudPanel]:
        challenge = self._challenge

        def draw(panel: Panel) -> None:
            metric_tables.draw_gauges(panel, challenge, metrics_now(challenge, run.race), self._note)

        panels = [HudPanel("goal", "goal", metric_tables.gauges_size(challenge), draw)]
        if gauge := self._lone_gauge:
            key = self._app.key_for("hud")
            paint = partial(gauge_panel.draw_gauge, gauge=gauge, frame=run.hud.readings.frame, hud_key=key)
            panels.append(HudPanel("lone gauge", "goal", gauge_panel.size(gauge), paint))
        return panels


class Practice(ChallengeActivity):
    """A practice run of a challenge, which the player drives and which wins no medal.

    `keep_car` is called with the tuned car when the player leaves.
    """

    def __init__(self, app: App, state: ChallengeState, keep_car: Callable[[CarSpec], object]) -> None:
        super().__init__(app, state, "Practice")
        self._keep_car = keep_car

    def leave(self, run: RacePresenter) -> None:
        self._keep_car(run.tuning.spec)

    def results_height(self, run: RacePresenter) -> float:
        return 248

    def draw_results(self, panel: Panel, run: RacePresenter) -> None:
        challenge = self._challenge
        result = run_result(challenge, run.race)
        box = FRect(26, 80, results_tables.WIDTH - 52, 0)
        panel.text((26, 33), panel.fit(challenge.name, 26, box.width), size=26)
        panel.text((26, 62), "This is practice. Only the test driver's runs win a medal.", Palette.DIM, 14)
        metric_tables.draw_runs(panel, challenge, box, [result] if result else [], 1)
        metric_tables.draw_limits(panel, challenge, box.move(0, 2 * metric_tables.ROW_HEIGHT + 8), "")
