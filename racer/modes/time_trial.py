"""The time trial mode."""

from racer.api import RaceEvent
from racer.career.records import Records
from racer.career.timed_run import TimedRun
from racer.race.race import Race
from racer.race.rules import Rules
from racer.replay.recorder import Recorder
from racer.session.observer import GameMode
from racer.track.level import Level
from racer.vehicle.car_spec import CarSpec


class TimeTrial(GameMode):
    """Laps alone against the clock, with no joker. It keeps nothing until `keep_records` is called."""

    title = "Time trial"
    description = "Alone against the clock, for medals. Your best lap comes back as a ghost."
    has_opponents = False
    rewind_cost = "No record now."

    run: TimedRun | None = None
    """The sectors, ghost and record of the race that is running."""

    def rules(self, level: Level, laps: int | None = None) -> Rules:
        return Rules(laps or level.file.laps, jokers=False)

    def keep_records(
        self, race: Race, recorder: Recorder, stock: CarSpec, records: Records, assists: str
    ) -> TimedRun:
        """Time a race that is on the grid against `records`. `stock` is its car with no setup."""
        self.run = TimedRun(race, recorder, stock, records, assists)
        return self.run

    def after_step(self, race: Race, events: list[RaceEvent]) -> None:
        if self.run:
            self.run.after_tick()

    def after_rewind(self, race: Race) -> None:
        if self.run:
            self.run.after_rewind()

    def invalidate(self, reason: str) -> None:
        if self.run:
            self.run.invalidate(reason)
