"""Lap records: the best lap, with its ghost, for each level, car and class."""

from typing import Literal, NamedTuple

from pydantic import Field

from racer.career import format1
from racer.career.ghosts import Ghosts, ghost_prefix
from racer.career.medals import ParTimeRunner
from racer.catalog.fingerprint import HANDLING_VERSION, car_fingerprint, level_fingerprint
from racer.files.folders import home_folder
from racer.files.locks import locked
from racer.files.schema import Schema, Text, Whole
from racer.files.user_store import Report, Store
from racer.replay.replay import Replay
from racer.session.regulations import STOCK
from racer.track.level import Level
from racer.vehicle.car_spec import CarSpec

REVERSED_SUFFIX = "/reversed"
"""Suffix added to a level's id in a lap record when the level was driven in reverse.

No level id can contain a slash, so the result never equals another level's id.
"""
_PAR_RUNNERS_KEPT = 4


class RecordKey(NamedTuple):
    """The conditions under which a lap was driven, such as the level, the car and the car class.

    A lap can replace a record only if both have the same key.
    """

    level: str
    layout: str
    car: str
    spec: str
    handling: int
    car_class: str


class Record(Schema):
    """The player's best lap time for one level, car and class."""

    level: Text
    layout: Text
    """The fingerprint (hash) that the level's road, ground and solid props had when the lap was driven."""
    car: Text
    spec: Text
    """The fingerprint (hash) that the car, with no setup applied, had when the lap was driven."""
    handling: Whole
    car_class: Literal["stock", "open"] = "stock"
    time: float = Field(gt=0)
    splits: list[float] = Field([])
    """Time since the start of the lap at the end of each sector, in seconds."""
    par: float | None = None
    """The AI's best lap time in seconds, on which the medal times are based."""
    assists: Text = ""
    date: Text = ""
    parts: Text = ""
    """Comma-separated ids of the fitted differentials and throttle map. Empty in the stock class."""
    ghost: str = Field("", pattern=r"^([\w-]+\.(?i:replay))?$")
    """File name of the lap's ghost, the replay that the player races against, or "" for none.

    If this lap's ghost could not be saved, this names the ghost of the previous record.
    """

    @property
    def key(self) -> RecordKey:
        """The conditions under which this lap was driven."""
        return RecordKey(self.level, self.layout, self.car, self.spec, self.handling, self.car_class)


class _RecordsFile(Schema):
    records: list[Record] = Field([])

    def with_key(self, key: RecordKey) -> Record | None:
        return next((record for record in self.records if record.key == key), None)

    def with_record(self, record: Record) -> "_RecordsFile":
        """Return a copy of the file's contents with `record` added as the last record.

        It replaces any record with the same key. If that record is quicker, the contents are returned
        unchanged.
        """
        existing = self.with_key(record.key)
        if existing and existing.time < record.time:
            return self
        return _RecordsFile(records=[*(other for other in self.records if other is not existing), record])


def course_of(level: Level) -> str:
    """Return the name that a level's records are kept under.

    This is the level's id, followed by "/reversed" if the level is driven in reverse.
    """
    return level.id + REVERSED_SUFFIX if level.is_reversed else level.id


def record_key(level: Level, stock: CarSpec, car_class: str = STOCK) -> RecordKey:
    """Return the record key for a new lap on `level`. `stock` is the car with no setup."""
    layout = level_fingerprint(level)
    return RecordKey(course_of(level), layout, stock.id, car_fingerprint(stock), HANDLING_VERSION, car_class)


class Records:
    """The stored lap records.

    When a level, a car or the handling model changes, new laps start a new record and the old record is kept.
    """

    def __init__(self, report: Report) -> None:
        self._ghosts = Ghosts(report)
        self._par_runners: dict[RecordKey, ParTimeRunner] = {}
        self.store = Store(home_folder() / "records.toml", _RecordsFile, report, [format1.upgrade_records])

    @property
    def stored(self) -> list[Record]:
        """Every record, including outdated ones, oldest first."""
        return list(self.store.value.records)

    def on(self, level: Level) -> list[Record]:
        """Return the records for the current version of a level and of the handling model, quickest first."""
        wanted = (course_of(level), level_fingerprint(level), HANDLING_VERSION)
        found = [record for record in self.stored if (record.level, record.layout, record.handling) == wanted]
        return sorted(found, key=lambda record: record.time)

    def own(self, level: Level, stock: CarSpec, car_class: str = STOCK) -> Record | None:
        """Return the current record for a level, car and class, or None. `stock` is the car with no setup."""
        self.upgrade_keys(stock)
        return self.store.value.with_key(record_key(level, stock, car_class))

    def outdated(self, level: Level, stock: CarSpec) -> Record | None:
        """Return the latest out-of-date lap record for this level and car in the stock class, or None.

        A record is out of date if the level, the car or the handling model has changed since it was set.
        `stock` is the car with no setup.
        """
        key = record_key(level, stock)
        for record in reversed(self.stored):
            same_level_and_car = record.level == key.level and record.car == key.car
            if same_level_and_car and record.car_class == STOCK and record.key != key:
                return record
        return None

    def upgrade_keys(self, stock: CarSpec) -> None:
        """Upgrade a car's records from version 1 of the file format, so that they still match the car.

        Version 1 identified a car by a different hash. Each record that has the old hash of `stock`, the car
        with no setup, gets the car's current fingerprint instead.
        """
        fingerprint = car_fingerprint(stock)
        others = {record.spec for record in self.stored if record.car == stock.id} - {fingerprint}
        if not others:
            return
        digest = format1.car_digest(stock)
        if digest not in others:
            return

        def change(file: _RecordsFile) -> _RecordsFile:
            upgraded = _RecordsFile()
            for record in file.records:
                if (record.car, record.spec) == (stock.id, digest):
                    record = record.model_copy(update={"spec": fingerprint})
                upgraded = upgraded.with_record(record)
            return upgraded

        self.store.change(change)

    def par_runner(self, level: Level, stock: CarSpec) -> ParTimeRunner:
        """Return the AI run that measures a car's par time, the lap time on which medals are based.

        The most recent runs are cached, so restarting a time trial continues the same run. `stock` is the car
        with no setup.
        """
        key = record_key(level, stock)
        runner = self._par_runners.pop(key, None) or ParTimeRunner(level, stock)
        self._par_runners[key] = runner
        if len(self._par_runners) > _PAR_RUNNERS_KEPT:
            del self._par_runners[next(iter(self._par_runners))]
        return runner

    def keep(self, record: Record, ghost: Replay | None = None) -> Record:
        """Save a record and its ghost, unless a quicker record has the same key.

        Return a copy of `record` with the file name of its ghost filled in.
        """
        prefix = ghost_prefix(record.level, record.car, record.key)
        # The ghost is saved first, under a new name, so a crash never leaves a record with the wrong ghost.
        with locked(self._ghosts.folder) as has_lock:
            previous = self.store.value.with_key(record.key)
            previous_ghost = previous.ghost if previous else ""
            name = self._ghosts.save(ghost, prefix, record.time) if ghost else ""
            record = record.model_copy(update={"ghost": name or previous_ghost})
            if self.store.change(lambda file: file.with_record(record)) and has_lock:
                candidates = {name for name in self._ghosts.names() if name.startswith(prefix)}
                candidates.add(previous_ghost)
                for unused in candidates - {each.ghost for each in self.stored}:
                    self._ghosts.delete(unused)
        return record

    def has_ghost(self, record: Record) -> bool:
        """Return whether a record's ghost file exists, without opening the file."""
        return record.ghost in self._ghosts.names()

    def ghost(self, record: Record) -> Replay | None:
        """Return the replay of a record's lap, or None. The replay plays even if its car is missing."""
        return self._ghosts.read(record.ghost)
