"""The time trial activity, which shows sector times, the record's ghost car and a table of laps."""

from functools import partial

from racer.career.shared_lap import SharedLap
from racer.career.timed_run import TimedRun
from racer.game.activities import trial_panels, trial_results
from racer.game.activities.record_activity import RecordActivity
from racer.game.app import App
from racer.game.gfx.panel import Panel
from racer.game.hud.hud_panel import HudPanel
from racer.game.playback.lap_pair import NamedLap
from racer.game.race.presenter import RacePresenter
from racer.game.render.vehicle_sprite import GHOST_COLOR, repainted
from racer.game.view.race_clock import MAX_FRAME_S
from racer.replay.lap_file import complete_laps

PAR_FRAME_SHARE = 0.7
"""The fraction of each frame during the countdown that is spent simulating an AI run.

That run's lap time, called par, sets the times needed for medals.
"""
HOLD_AT_S = 1.2
"""The countdown pauses this many seconds before the start, if the medal times are not ready."""
MAX_WAIT_S = 4.0
"""The longest that the countdown pauses for the medal times, in seconds."""
WORTH_WAITING = 0.15
"""The fraction of the AI's run that must be simulated for the countdown to wait for the rest.

That run sets the times needed for medals.
"""


class TimeTrial(RecordActivity):
    """The activity in which the player laps alone, against the record time and its ghost car."""

    rewind_note = "No record now."
    trial: TimedRun
    shared_lap: SharedLap | None = None
    """Someone else's lap to race at each start, in place of the record's ghost."""

    def begin(self, app: App, run: RacePresenter) -> None:
        recorder = run.session.record()
        self.trial = TimedRun(run.race, recorder, run.tuning.stock, app.career.records, run.tuning.assists)
        if self.shared_lap:
            self.trial.race_against(self.shared_lap)
        self._waited_s = 0.0
        self._first_ghost = self.trial.ghost
        self._follow(self.trial, run)
        self._drive_par_laps(run)

    def race_against(self, lap: SharedLap) -> None:
        """Make `lap` the ghost, in the run under way and after any restart."""
        self.shared_lap = lap
        self.trial.race_against(lap)
        self._first_ghost = self.trial.ghost

    def prepare(self, run: RacePresenter, seconds: float) -> str:
        if run.race.time >= 0 or self.trial.no_record_reason:
            return ""
        self.trial.run_par_for(PAR_FRAME_SHARE * min(seconds, MAX_FRAME_S))
        runner = self.trial.par_runner
        if not runner or run.race.time < -HOLD_AT_S or runner.progress < WORTH_WAITING:
            return ""
        self._waited_s += seconds
        return f"Setting the medal times: {runner.progress:.0%}" if self._waited_s < MAX_WAIT_S else ""

    def before_draw(self, run: RacePresenter) -> None:
        ghost = self.trial.ghost
        cursor = run.hud.overlays.cursor.frame
        pose = self.trial.ghost_pose(cursor["time"] if cursor else run.live.time)
        if ghost and pose:
            run.split_screen.renderer.ghost = repainted(ghost.entrants[0], GHOST_COLOR), pose
        else:
            run.split_screen.renderer.ghost = None

    def panels(self, run: RacePresenter) -> list[HudPanel]:
        draw = partial(trial_panels.draw_sectors, trial=self.trial)
        size = trial_panels.size_for(self.trial, trial_panels.SIZE)
        compact_size = trial_panels.size_for(self.trial, trial_panels.COMPACT_SIZE)
        compact = compact_size, partial(trial_panels.draw_compact, trial=self.trial)
        return [HudPanel("sectors", "standing", size, draw, compact)]

    def chased_laps(self) -> list[NamedLap]:
        laps = complete_laps(self._first_ghost) if self._first_ghost else []
        return [NamedLap("The ghost", lap) for lap in laps]

    def lap_praise(self) -> str:
        return "" if self.trial.record is self.trial.beaten else "New record"

    def results_height(self, run: RacePresenter) -> float:
        return trial_results.laps_height(self.trial)

    def draw_results(self, panel: Panel, run: RacePresenter) -> None:
        trial_results.draw_laps(panel, self.trial, run.race.level.name)
