"""The base class of activities in which the player can set a record."""

from contextlib import suppress

from racer.career.par_laps import ParLaps
from racer.career.record_run import PLUGIN_DRIVER, RecordRun
from racer.files.errors import InputError
from racer.game.race.activity import REWIND_ACTIONS, Activity
from racer.game.race.presenter import RacePresenter

NO_RECORD = "this run will set no record"


class RecordActivity(Activity):
    """The base class of activities in which the player can set a record.

    It holds the `RecordRun` that watches the attempt, and says which actions, such as a rewind, would stop
    the attempt from counting.
    """

    _record_run: RecordRun | None = None

    def _follow(self, record_run: RecordRun | None, run: RacePresenter) -> None:
        """Attach `record_run` as an observer of the race that is starting or restarting.

        Pass None if this attempt cannot set a record.
        """
        self._record_run = record_run
        if record_run:
            run.session.observers.append(record_run)
        if not run.player_drivers:
            self.invalidate(PLUGIN_DRIVER if run.tuning.config.driver else "autopilot")

    def _drive_par_laps(self, run: RacePresenter) -> None:
        """Have the autopilot lap unseen, in a plain race of one player. A restart keeps its laps."""
        laps = run.race.rules.laps
        stock = run.tuning.stock
        if len(run.players) != 1 or run.tuning.config.mode or not (laps and run.race.level.route):
            return
        if self.par_laps is None or self.par_laps.spec != stock:
            self.par_laps = ParLaps(run.race.level, stock, laps)
        run.session.observers.append(self.par_laps)

    def invalidate(self, reason: str) -> None:
        if self._record_run:
            self._record_run.invalidate(reason)

    def cost_of(self, action: str, run: RacePresenter) -> str:
        record_run = self._record_run
        if record_run is None or record_run.no_record_reason:
            return ""
        has_started = run.race.time > 0
        if action == "flip":
            with suppress(InputError):
                other_car = run.tuning.resolve(run.tuning.other_slot.setups)
                return "" if record_run.allows(other_car) else NO_RECORD
        if action == "garage" and has_started:
            return "a change can cost this run its record"
        if action in ("slow", "step") or (action in REWIND_ACTIONS and has_started):
            return NO_RECORD
        return ""
