"""One time trial: its sector times, its ghost, and whether its laps count as records."""

from datetime import date

from racer.api import RaceEvent
from racer.career.record_run import CHANGED, RecordRun
from racer.career.records import Record, Records, record_key
from racer.career.shared_lap import SharedLap
from racer.race.race import Race
from racer.replay.race_source import SAMPLE_S, SAMPLE_TICKS, Pose
from racer.replay.recorder import Recorder
from racer.replay.replay import Replay
from racer.session.lap_trace import LapTrace
from racer.session.regulations import CLASSES, OPEN, STOCK, class_of
from racer.vehicle.car_spec import CarSpec

SECTORS = 3
NOW_OPEN = "changed parts"
PAR_TICKS = 3
"""Number of ticks that the AI's background run advances for each tick of the player's race.

That run measures the par time, on which medals are based. It runs faster than the race so that par is known
before the player's first lap ends.
"""
_DISTANCE = Pose._fields.index("distance")


class TimedRun(RecordRun):
    """An observer that times a time trial and saves record laps. `stock` is the car with no setup."""

    def __init__(
        self, race: Race, recorder: Recorder, stock: CarSpec, records: Records, assists: str
    ) -> None:
        super().__init__()
        self._race = race
        self._recorder = recorder
        self._records = records
        self._assists = assists
        level = race.level
        self._competitor = race.player
        self._length = level.route.length if level.route else 0.0
        self._stock = stock
        self.car_class = class_of(stock, race.player.vehicle.spec) or STOCK
        """The car's class, stock or open, at the start of the run.

        If the car is later changed in a way that this class forbids, the run sets no record.
        """
        self._key = record_key(level, stock, self.car_class)
        self.record = records.own(level, stock, self.car_class)
        self.record_before = self.record
        self.beaten: Record | None = None
        """The record that stood when the latest lap was completed, whether or not that lap beat it."""
        known = self.record or records.own(level, stock)
        self.par = known.par if known else None
        self.par_runner = None if self.par else records.par_runner(level, stock)
        """The AI run that is measuring the par time, or None once that run is finished or not needed."""
        self._advance_par_run(0)
        self.splits: list[float] = []
        """Time since the start of the current lap at the end of each completed sector, in seconds."""
        self.laps: list[list[float]] = []
        """The split times of each completed lap, in seconds. The last split of a lap is its lap time."""
        self._trace = LapTrace()
        self._lap_started = 0.0
        self.ghost: Replay | None = None
        self._ghost_trace = LapTrace()
        self.shared_lap: SharedLap | None = None
        """Someone else's lap that is being raced in place of the record's ghost, if any."""
        # If this car has no record yet, the player chases the quickest ghost of any other car.
        candidates = [self.record] if self.record else records.on(level)
        for record in candidates:
            if ghost := records.ghost(record):
                self._use_ghost(ghost)
                break
        self._check_car(race)

    def race_against(self, lap: SharedLap) -> None:
        """Make `lap` the ghost for the rest of the run. The player's records are not affected."""
        self.shared_lap = lap
        self._use_ghost(lap.ghost)

    @property
    def shared_splits(self) -> list[float]:
        """The split times of `shared_lap` in seconds, ending with its lap time. Empty if there is none."""
        if self.shared_lap is None:
            return []
        ends = [sector * self._length / SECTORS for sector in range(1, SECTORS)]
        return [*map(self._ghost_trace.time_at, ends), self.shared_lap.time]

    def _use_ghost(self, ghost: Replay) -> None:
        self.ghost = ghost
        self._ghost_trace = LapTrace()
        distances = ghost.poses[:, 0, _DISTANCE].tolist()
        start_line = round(distances[0] / self._length) * self._length
        for index, distance in enumerate(distances):
            self._ghost_trace.add(distance - start_line, ghost.begins + index * SAMPLE_S)

    def after_rewind(self, race: Race) -> None:
        """Drop the laps and splits that the rewind has undone. The rest of the run sets no record."""
        super().after_rewind(race)
        laps_done = len(self._competitor.laps)
        self._lap_started = self._competitor.lap_started
        splits = self.laps[laps_done][:-1] if laps_done < len(self.laps) else self.splits
        self.splits = [split for split in splits if split <= self._race.time - self._lap_started]
        self.laps = self.laps[:laps_done]
        self._trace = LapTrace()
        self._trace.add(self._lap_distance, self._race.time - self._lap_started)

    def allows(self, spec: CarSpec) -> bool:
        """Return whether the run could still set a record if its car were changed to `spec`."""
        if self.car_class == STOCK:
            return spec == self._stock
        return bool(class_of(self._stock, spec))

    def _check_class(self, spec: CarSpec) -> None:
        if not self.allows(spec):
            self.invalidate(NOW_OPEN if class_of(self._stock, spec) == OPEN else CHANGED)

    def after_step(self, race: Race, events: list[RaceEvent]) -> None:
        """Time the sectors, and store a lap that beats the record."""
        competitor = self._competitor
        self._check_car(race)
        self._advance_par_run(PAR_TICKS)
        if race.ticks % SAMPLE_TICKS or race.time < 0 or len(self.laps) == race.rules.laps:
            return
        self._trace.add(self._lap_distance, race.time - self._lap_started)
        while len(self.splits) < SECTORS - 1:
            sector_end = (len(self.splits) + 1) * self._length / SECTORS
            if self._lap_distance < sector_end:
                break
            self.splits.append(self._trace.time_at(sector_end))
        if len(competitor.laps) > len(self.laps):
            self._complete_lap([*self.splits, competitor.laps[-1]])
            self.splits = []
            self._trace = LapTrace()
            self._lap_started = competitor.lap_started

    @property
    def _lap_distance(self) -> float:
        return self._competitor.distance - len(self.laps) * self._length

    def _advance_par_run(self, ticks: int) -> None:
        if runner := self.par_runner:
            runner.drive(ticks)
            if runner.done:
                self.par = runner.par
                self.par_runner = None

    def run_par_for(self, seconds: float) -> None:
        """Spend `seconds` of real time on the AI run that measures the par time for medals.

        This does nothing if the par time is already known.
        """
        if self.par_runner:
            self.par_runner.drive_for(seconds)
            self._advance_par_run(0)

    def _complete_lap(self, splits: list[float]) -> None:
        self.laps.append(splits)
        time = splits[-1]
        self.beaten = self.record
        if self.no_record_reason or (self.record and self.record.time <= time):
            return
        while self.par_runner:
            self._advance_par_run(PAR_TICKS)
        self.record = Record(
            **self._key._asdict(),
            time=time,
            splits=splits,
            par=self.par,
            assists=self._assists,
            date=str(date.today()),
        )
        if self.car_class == OPEN:
            fitted = self._competitor.vehicle.spec.parts
            names = (fitted[position].spec.id for position in CLASSES[OPEN].free if position in fitted)
            self.record = self.record.model_copy(update={"parts": ", ".join(names)})
        ghost = None
        if not self._recorder.error:
            recent = self._recorder.replay(since=self._lap_started)
            ghost = recent.lap(self._competitor.index, self._lap_started, self._lap_started + time)
            if self.shared_lap is None:
                self._use_ghost(ghost)
        self.record = self._records.keep(self.record, ghost)

    def ghost_pose(self, time: float) -> Pose | None:
        """Return the ghost's pose at race time `time`, or None if no ghost is showing.

        The ghost restarts at the beginning of each of the player's laps.
        """
        if self.ghost is None or self._competitor.finish_time is not None:
            return None
        elapsed = time - self._lap_started
        return self.ghost.poses_at(elapsed)[0] if 0 <= elapsed <= self.ghost.ends else None

    @property
    def gap(self) -> float | None:
        """Seconds by which the player trails the ghost at this point of the lap, or None if unknown."""
        if self.ghost is None or self._lap_distance <= 0 or self._competitor.finish_time is not None:
            return None
        lap_time = self._race.referee.updated_at - self._lap_started
        return lap_time - self._ghost_trace.time_at(self._lap_distance)
