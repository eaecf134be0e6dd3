"""The activities that the race setup page starts: quick race, time trial, split screen and free drive."""

from collections.abc import Callable
from functools import partial

from racer.career.scored_run import ScoredRun
from racer.career.skill_step import skill_step
from racer.game.activities import score_panels
from racer.game.activities.record_activity import RecordActivity
from racer.game.activities.time_trial import TimeTrial
from racer.game.app import App
from racer.game.gfx.panel import Panel
from racer.game.hud.hud_panel import HudPanel
from racer.game.race.activity import Activity
from racer.game.race.presenter import RacePresenter
from racer.game.ui.menu import MenuItem
from racer.race.ai.difficulty_levels import neighbouring_skill
from racer.session.race_config import RaceConfig
from racer.session.race_types import FREE, RACE, SPLIT, TRIAL, RaceType


class FreeDrive(Activity):
    """The activity for driving with no finish. It starts with the "engineer" HUD style."""

    hud_style = "engineer"


class QuickRace(RecordActivity):
    """A single race. If a plugin's game mode gives scores, the player can earn a record and medals."""

    scored: ScoredRun | None = None
    race_at_skill: Callable[[str], object] | None = None
    """Starts this race again against rivals of the given skill. If None, no other skill is offered."""

    def begin(self, app: App, run: RacePresenter) -> None:
        self.scored = None
        if run.race.scored and len(run.players) == 1:
            self.scored = ScoredRun(run.tuning.config, run.player.vehicle, app.career.scores)
            for fault in self.scored.faults:
                run.race.report(fault)
        self._follow(self.scored, run)
        self._drive_par_laps(run)

    def panels(self, run: RacePresenter) -> list[HudPanel]:
        scored = self.scored
        if scored is None:
            return []

        def draw(panel: Panel) -> None:
            score_panels.draw_targets(panel, scored, run.hud.readings.frame.get("score"))

        return [HudPanel("medals", "standing", score_panels.size(scored), draw)]

    def next_race_items(self, run: RacePresenter) -> list[MenuItem]:
        config = run.tuning.config
        if self.race_at_skill is None or config.mode or not run.player_drivers:
            return []
        step = skill_step(run.race)
        skill = neighbouring_skill(config.skill, step)
        if not (step and skill):
            return []
        label = f"Step {'up' if step > 0 else 'down'} to {skill} rivals"
        return [MenuItem(label, partial(self.race_at_skill, skill))]

    def results_height(self, run: RacePresenter) -> float:
        table_height = super().results_height(run)
        return table_height + score_panels.RESULT_HEIGHT if self.scored else table_height

    def draw_results(self, panel: Panel, run: RacePresenter) -> None:
        super().draw_results(panel, run)
        if self.scored:
            score_panels.draw_result(panel, self.scored, run.player.score, super().results_height(run))


def activity_for(race_type: RaceType, on_leave: Callable[[RaceConfig], object]) -> Activity:
    """Create the activity for a race type. `on_leave` gets the race's config when the race is closed."""
    activities: dict[RaceType, type[Activity]] = {
        RACE: QuickRace,
        TRIAL: TimeTrial,
        SPLIT: Activity,
        FREE: FreeDrive,
    }
    return activities[race_type](on_leave)
