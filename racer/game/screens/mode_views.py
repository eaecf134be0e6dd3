"""What a race is for: what is kept of it, and what its results show."""

from collections.abc import Callable
from functools import lru_cache

from racer.career.time_trial import TimeTrial
from racer.game.app import App
from racer.game.gfx.panel import Panel
from racer.game.screens import results
from racer.game.screens.race_presenter import RacePresenter
from racer.race.results import Result
from racer.race.results import results as standings
from racer.replay.source import Entrant
from racer.session.config import RaceConfig

GHOST_COLORS = {"color": "#19c8ff", "accent": "#ffffff"}


class ModeView:
    """A quick race or a free drive, of which nothing is kept. `left` is given the plan, with its setup."""

    exit_label = "Change race"
    repeatable = True
    """It can be run again once it has been finished."""

    def __init__(self, left: Callable[[RaceConfig], object] = lambda config: None) -> None:
        self._left = left

    def begin(self, app: App, run: RacePresenter) -> None:
        """The cars are on the grid."""

    def after_tick(self, run: RacePresenter) -> None:
        """A tick has been run and recorded."""

    def before_picture(self, run: RacePresenter) -> None:
        """The moment to show has been chosen."""

    def on_time_scaled(self, how: str) -> None:
        """Time has been slowed or frozen."""

    def waiting_for_field(self, run: RacePresenter) -> bool:
        """The rest of the field must still finish before the race can be left."""
        return False

    def leave(self, run: RacePresenter) -> None:
        """The race is being closed."""
        self._left(run.tuning.config)

    def results_height(self, run: RacePresenter) -> float:
        """The room that `draw_results` needs."""
        return results.table_height(run.race)

    def draw_results(self, panel: Panel, run: RacePresenter) -> None:
        """Draw them at the top of a panel."""
        results.draw_table(panel, run.race, run.live.entrants, with_points=False)


@lru_cache(maxsize=2)
def _ghostly(entrant: Entrant) -> Entrant:
    return entrant.model_copy(update={"look": entrant.look.model_copy(update=GHOST_COLORS)})


class TimeTrialView(ModeView):
    """Against the clock, with a ghost."""

    trial: TimeTrial

    def begin(self, app: App, run: RacePresenter) -> None:
        assert run.recorder is not None
        self.trial = TimeTrial(
            run.live, run.recorder, run.tuning.stock, app.records, run.tuning.config.assists
        )
        run.hud.trial = self.trial
        if not run.player_drivers:
            self.trial.invalidate("autopilot")

    def after_tick(self, run: RacePresenter) -> None:
        self.trial.after_tick()

    def before_picture(self, run: RacePresenter) -> None:
        pose, ghost = self.trial.ghost_pose(run.live.time), self.trial.ghost
        run.split_screen.renderer.ghost = (_ghostly(ghost.entrants[0]), pose) if ghost and pose else None

    def on_time_scaled(self, how: str) -> None:
        self.trial.invalidate(how)

    def results_height(self, run: RacePresenter) -> float:
        return results.laps_height(self.trial)

    def draw_results(self, panel: Panel, run: RacePresenter) -> None:
        results.draw_laps(panel, self.trial, run.race.level.name)


class ChampionshipView(ModeView):
    """A round of a championship. It counts once the player has finished, however the game is then left."""

    exit_label = "Standings"
    repeatable = False

    def __init__(self, score: Callable[[list[Result]], object]) -> None:
        super().__init__()
        self._score: Callable[[list[Result]], object] | None = score

    def after_tick(self, run: RacePresenter) -> None:
        if run.race.over and self._score:
            self._score(standings(run.race))
            self._score = None

    def waiting_for_field(self, run: RacePresenter) -> bool:
        return run.player.finish_time is not None and self._score is not None

    def leave(self, run: RacePresenter) -> None:
        while self.waiting_for_field(run):
            run.race.tick()
            self.after_tick(run)

    def draw_results(self, panel: Panel, run: RacePresenter) -> None:
        results.draw_table(panel, run.race, run.live.entrants, with_points=True)
