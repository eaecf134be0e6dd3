"""The drawing half of each game mode: what it adds to the HUD, and its results."""

from collections.abc import Callable
from contextlib import suppress

from racer.career.cup_round import ChampionshipRound
from racer.career.scored_run import ScoredRun
from racer.career.timed_run import PLUGIN_DRIVER, TimedRun
from racer.files.errors import InputError
from racer.game.activities import score_panels
from racer.game.app import App
from racer.game.gfx.panel import Panel
from racer.game.race import results_tables
from racer.game.race.podium import PodiumEntry
from racer.game.race.presenter import RacePresenter
from racer.game.render.vehicle_sprite import GHOST_COLOR, repainted
from racer.game.ui.menu import MenuItem
from racer.modes.standard import QuickRace
from racer.modes.time_trial import TimeTrial
from racer.session.observer import GameMode
from racer.session.race_config import RaceConfig
from racer.vehicle.car_spec import CarSpec

PAR_SHARE, LONGEST_FRAME_S = 0.7, 0.1
"""On the grid, this share of each frame goes to the autopilot's run for the par time."""
HOLD_AT_S, MAX_WAIT_S, WORTH_WAITING = 1.2, 4.0, 0.15
"""The countdown waits for that run this long before the start, for so long, if so much of it is done."""
REWINDS = ("rewind", "loop")
NO_RECORD = "this run will set no record"


def _record_cost(action: str, run: RacePresenter, allows: Callable[[CarSpec], bool]) -> str:
    """Return what an action costs a run that can still set a record. `allows` says which cars keep it so."""
    if run.race.time <= 0 and action in REWINDS:
        return ""
    if action == "flip":
        with suppress(InputError):
            return "" if allows(run.tuning.resolve(run.tuning.other_slot.setups)) else NO_RECORD
    if action == "garage" and run.race.time > 0:
        return "a change can cost this run its record"
    return NO_RECORD if action in (*REWINDS, "slow", "step") else ""


class ModeView:
    """The view of a mode with a plain table of results. `on_leave` gets the config, with its setup."""

    exit_label = "Change race"
    leave_label = ""
    """The pause menu's label for leaving an unfinished race, if it differs from `exit_label`."""

    def __init__(
        self, mode: GameMode, on_leave: Callable[[RaceConfig], object] = lambda config: None
    ) -> None:
        self.mode, self._on_leave = mode, on_leave

    def begin(self, app: App, run: RacePresenter) -> None:
        """Set up for a start. The cars are on the grid."""

    def prepare(self, run: RacePresenter, seconds: float) -> str:
        """Do a frame's share of any work that the start needs. Returns why the lights must wait, or ""."""
        return ""

    def before_draw(self, run: RacePresenter) -> None:
        """Follow the moment that is about to be drawn."""

    def cost_of(self, action: str, run: RacePresenter) -> str:
        """Return the points, record or penalty that an action would cost now, or "" for none.

        `action` is the name of a binding, or "leave".
        """
        return ""

    def pause_items(self, run: RacePresenter, app: App, resume: Callable[[], object]) -> list[MenuItem]:
        """Its own items for the pause menu."""
        return []

    def leave(self, run: RacePresenter) -> None:
        """Finish with a race that is being closed."""
        self._on_leave(run.tuning.config)

    def podium(self, run: RacePresenter) -> list[PodiumEntry]:
        """The first three, as they stand. A race of one has no podium."""
        race = run.race
        return [
            PodiumEntry(run.live.entrants[competitor.index], results_tables.result_text(race, competitor))
            for competitor in race.standings[: 3 * (len(race.competitors) > 1)]
        ]

    def results_height(self, run: RacePresenter) -> float:
        """The room that `draw_results` needs."""
        return results_tables.table_height(run.race)

    def draw_results(self, panel: Panel, run: RacePresenter) -> None:
        """Draw them at the top of a panel."""
        results_tables.draw_table(panel, run.race, run.live.entrants, with_points=False)


class QuickRaceView(ModeView):
    """The view of a quick race, with the record and the medals of any mode that scores it."""

    mode: QuickRace

    def begin(self, app: App, run: RacePresenter) -> None:
        config = run.tuning.config
        keeps = run.race.scored and len(run.players) == 1
        self.mode.run = run.hud.scored = (
            ScoredRun(config, run.player.vehicle, app.career.scores) if keeps else None
        )
        for fault in self.mode.run.faults if self.mode.run else ():
            run.race.report(fault)
        if not run.player_drivers:
            self.mode.invalidate("autopilot")

    def cost_of(self, action: str, run: RacePresenter) -> str:
        scored = self.mode.run
        return _record_cost(action, run, scored.allows) if scored and not scored.no_record_reason else ""

    def results_height(self, run: RacePresenter) -> float:
        return super().results_height(run) + score_panels.RESULT_HEIGHT * bool(self.mode.run)

    def draw_results(self, panel: Panel, run: RacePresenter) -> None:
        super().draw_results(panel, run)
        if self.mode.run:
            score_panels.draw_result(panel, self.mode.run, run.player.score, super().results_height(run))


class TimeTrialView(ModeView):
    """The view of a time trial: its sectors, ghost and laps."""

    mode: TimeTrial
    trial: TimedRun

    def begin(self, app: App, run: RacePresenter) -> None:
        recorder, tuning = run.session.record(), run.tuning
        self.trial = self.mode.keep_records(
            run.race, recorder, tuning.stock, app.career.records, tuning.assists
        )
        run.hud.trial, self._waited_s = self.trial, 0.0
        if not run.player_drivers:
            self.trial.invalidate(PLUGIN_DRIVER if tuning.config.driver else "autopilot")

    def prepare(self, run: RacePresenter, seconds: float) -> str:
        if run.race.time >= 0 or self.trial.no_record_reason:
            return ""
        self.trial.run_par_for(PAR_SHARE * min(seconds, LONGEST_FRAME_S))
        runner = self.trial.par_runner
        if not runner or run.race.time < -HOLD_AT_S or runner.progress < WORTH_WAITING:
            return ""
        self._waited_s += seconds
        return f"Setting the medal times: {runner.progress:.0%}" if self._waited_s < MAX_WAIT_S else ""

    def cost_of(self, action: str, run: RacePresenter) -> str:
        return "" if self.trial.no_record_reason else _record_cost(action, run, self.trial.allows)

    def before_draw(self, run: RacePresenter) -> None:
        pose, ghost = self.trial.ghost_pose(run.live.time), self.trial.ghost
        run.split_screen.renderer.ghost = (
            (repainted(ghost.entrants[0], GHOST_COLOR), pose) if ghost and pose else None
        )

    def results_height(self, run: RacePresenter) -> float:
        return results_tables.laps_height(self.trial)

    def draw_results(self, panel: Panel, run: RacePresenter) -> None:
        results_tables.draw_laps(panel, self.trial, run.race.level.name)


class ChampionshipView(ModeView):
    """The view of a championship round, whose results show points."""

    exit_label = "Standings"
    leave_label = "Leave this round"
    mode: ChampionshipRound

    def cost_of(self, action: str, run: RacePresenter) -> str:
        if run.race.time <= 0 or not self.mode.counts(run.race):
            return ""
        if action in REWINDS:
            return "no points for this round"
        return "this round starts again from the grid" if action in ("restart", "leave") else ""

    def podium(self, run: RacePresenter) -> list[PodiumEntry]:
        return super().podium(run) if self.mode.counts(run.race) else []

    def draw_results(self, panel: Panel, run: RacePresenter) -> None:
        unclassified = None if self.mode.counts(run.race) else run.player
        results_tables.draw_table(panel, run.race, run.live.entrants, True, unclassified)


def view_of(mode: GameMode, on_leave: Callable[[RaceConfig], object]) -> ModeView:
    """The view for a mode that was chosen on the race setup page."""
    views = {TimeTrial: TimeTrialView, QuickRace: QuickRaceView}
    return views.get(type(mode), ModeView)(mode, on_leave)
