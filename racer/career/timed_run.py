"""One run against the clock: its sectors, its ghost, and whether its laps may stand as records."""

from datetime import date

from racer.api import RaceEvent
from racer.career.record_run import CHANGED, RecordRun
from racer.career.records import Record, Records, record_key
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
"""Of the par runner for each of the player's, so that it is done well before the first lap is."""
_DISTANCE = Pose._fields.index("distance")


class TimedRun(RecordRun):
    """The timing of one time trial. `stock` is the car with no setup."""

    def __init__(
        self, race: Race, recorder: Recorder, stock: CarSpec, records: Records, assists: str
    ) -> None:
        super().__init__()
        self._race, self._recorder, self._records, self._assists = race, recorder, records, assists
        level = race.level
        self._competitor = race.player
        self._length = level.route.length if level.route else 0.0
        self._stock = stock
        self.car_class = class_of(stock, race.player.vehicle.spec) or STOCK
        """That of the car on the grid. A run that leaves it sets no record."""
        self._key = record_key(level, stock, self.car_class)
        self.record = self.record_before = records.own(level, stock, self.car_class)
        self.beaten: Record | None = None
        """The record that the last lap was up against."""
        known = self.record or records.own(level, stock)
        self.par = known.par if known else None
        self.par_runner = None if self.par else records.par_runner(level, stock)
        """The autopilot's run, until it has given `par`."""
        self._find_par(0)
        self.splits: list[float] = []
        """This lap's time at the end of each sector so far."""
        self.laps: list[list[float]] = []
        """The splits of each lap that is done."""
        self._trace, self._lap_started = LapTrace(), 0.0
        self.ghost: Replay | None = None
        self._ghost_trace = LapTrace()
        # With no lap in this car yet, the quickest in any other is there to chase.
        for record in [self.record] if self.record else records.on(level):
            if ghost := records.ghost(record):
                self._use_ghost(ghost)
                break
        self._check_car(race)

    def _use_ghost(self, ghost: Replay) -> None:
        self.ghost, self._ghost_trace = ghost, LapTrace()
        distances = ghost.poses[:, 0, _DISTANCE].tolist()
        line = round(distances[0] / self._length) * self._length
        for index, distance in enumerate(distances):
            self._ghost_trace.add(distance - line, ghost.begins + index * SAMPLE_S)

    def after_rewind(self, race: Race) -> None:
        """Drop the laps and splits that the rewind has undone. The rest of the run sets no record."""
        super().after_rewind(race)
        done, self._lap_started = len(self._competitor.laps), self._competitor.lap_started
        splits = self.laps[done][:-1] if done < len(self.laps) else self.splits
        self.splits = [split for split in splits if split <= self._race.time - self._lap_started]
        self.laps, self._trace = self.laps[:done], LapTrace()
        self._trace.add(self._lap_distance, self._race.time - self._lap_started)

    def allows(self, spec: CarSpec) -> bool:
        """Whether the run can still set a record after its car is changed to `spec`."""
        return spec == self._stock if self.car_class == STOCK else bool(class_of(self._stock, spec))

    def _check_class(self, spec: CarSpec) -> None:
        if not self.allows(spec):
            self.invalidate(NOW_OPEN if class_of(self._stock, spec) == OPEN else CHANGED)

    def after_step(self, race: Race, events: list[RaceEvent]) -> None:
        """Time the sectors, and store a lap that beats the record."""
        competitor = self._competitor
        self._check_car(race)
        self._find_par(PAR_TICKS)
        if race.ticks % SAMPLE_TICKS or race.time < 0 or len(self.laps) == race.rules.laps:
            return
        self._trace.add(self._lap_distance, race.time - self._lap_started)
        while len(self.splits) < SECTORS - 1:
            mark = (len(self.splits) + 1) * self._length / SECTORS
            if self._lap_distance < mark:
                break
            self.splits.append(self._trace.time_at(mark))
        if len(competitor.laps) > len(self.laps):
            self._complete([*self.splits, competitor.laps[-1]])
            self.splits, self._trace, self._lap_started = [], LapTrace(), competitor.lap_started

    @property
    def _lap_distance(self) -> float:
        return self._competitor.distance - len(self.laps) * self._length

    def _find_par(self, ticks: int) -> None:
        if runner := self.par_runner:
            runner.drive(ticks)
            if runner.done:
                self.par, self.par_runner = runner.par, None

    def run_par_for(self, seconds: float) -> None:
        """Spend this much real time on finding the par, if it is not known yet."""
        if self.par_runner:
            self.par_runner.drive_for(seconds)
            self._find_par(0)

    def _complete(self, splits: list[float]) -> None:
        self.laps.append(splits)
        time, self.beaten = splits[-1], self.record
        if self.no_record_reason or (self.record and self.record.time <= time):
            return
        while self.par_runner:
            self._find_par(PAR_TICKS)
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
            self._use_ghost(ghost)
        self.record = self._records.keep(self.record, ghost)

    def ghost_pose(self, time: float) -> Pose | None:
        """Where the ghost is at a time of the race. It sets off afresh with each lap."""
        if self.ghost is None or self._competitor.finish_time is not None:
            return None
        elapsed = time - self._lap_started
        return self.ghost.poses_at(elapsed)[0] if 0 <= elapsed <= self.ghost.ends else None

    @property
    def gap(self) -> float | None:
        """Seconds behind the ghost, at this point of the lap."""
        if self.ghost is None or self._lap_distance <= 0 or self._competitor.finish_time is not None:
            return None
        return (
            self._race.referee.updated_at - self._lap_started - self._ghost_trace.time_at(self._lap_distance)
        )
