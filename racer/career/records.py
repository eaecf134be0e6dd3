"""The best lap of each car on each level in each class, and its ghost."""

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
"""The end of the course name of a reversed level. No file name has a slash, so no level id ends in this."""
_PAR_RUNNERS_KEPT = 4


class RecordKey(NamedTuple):
    """The conditions of a lap. Only a lap with the same key can replace a record."""

    level: str
    layout: str
    car: str
    spec: str
    handling: int
    car_class: str


class Record(Schema):
    """A best lap."""

    level: Text
    layout: Text
    """The level's fingerprint when the lap was driven."""
    car: Text
    spec: Text
    """The stock car's fingerprint when the lap was driven."""
    handling: Whole
    car_class: Literal["stock", "open"] = "stock"
    time: float = Field(gt=0)
    splits: list[float] = Field([])
    """The lap time at the end of each sector."""
    par: float | None = None
    """The AI's best lap, on which the medal times are based."""
    assists: Text = ""
    date: Text = ""
    parts: Text = ""
    """In the open class, the differentials and the throttle map that were fitted."""
    ghost: str = Field("", pattern=r"^([\w-]+\.(?i:replay))?$")
    """The name of the lap's file in `ghosts`. If that could not be saved, it names the previous record's."""

    @property
    def key(self) -> RecordKey:
        """The conditions of this lap."""
        return RecordKey(self.level, self.layout, self.car, self.spec, self.handling, self.car_class)


class _RecordsFile(Schema):
    records: list[Record] = Field([])

    def with_key(self, key: RecordKey) -> Record | None:
        return next((record for record in self.records if record.key == key), None)

    def with_record(self, record: Record) -> "_RecordsFile":
        """Return a copy with `record` as the latest, unless its key already has a quicker lap."""
        holder = self.with_key(record.key)
        if holder and holder.time < record.time:
            return self
        return _RecordsFile(records=[*(other for other in self.records if other is not holder), record])


def course_of(level: Level) -> str:
    """Return the name that a level's records are kept under, which differs for each direction."""
    return level.id + REVERSED_SUFFIX if level.is_reversed else level.id


def record_key(level: Level, stock: CarSpec, car_class: str = STOCK) -> RecordKey:
    """Return the key of a lap that is driven now. `stock` is the car with no setup."""
    layout = level_fingerprint(level)
    return RecordKey(course_of(level), layout, stock.id, car_fingerprint(stock), HANDLING_VERSION, car_class)


class Records:
    """The stored lap records. A change of level, car or handling starts a new one, and the old stays."""

    def __init__(self, report: Report) -> None:
        self._ghosts = Ghosts(report)
        self._par_runners: dict[RecordKey, ParTimeRunner] = {}
        self.store = Store(home_folder() / "records.toml", _RecordsFile, report, [format1.upgrade_records])

    @property
    def stored(self) -> list[Record]:
        """Every record, current or not, in the order that they were set."""
        return list(self.store.value.records)

    def on(self, level: Level) -> list[Record]:
        """Return the records of a level as it is now, with the current handling, the quickest first."""
        wanted = (course_of(level), level_fingerprint(level), HANDLING_VERSION)
        found = [record for record in self.stored if (record.level, record.layout, record.handling) == wanted]
        return sorted(found, key=lambda record: record.time)

    def own(self, level: Level, stock: CarSpec, car_class: str = STOCK) -> Record | None:
        """Return the record that a lap in a class would have to beat."""
        self.upgrade_keys(stock)
        return self.store.value.with_key(record_key(level, stock, car_class))

    def outdated(self, level: Level, stock: CarSpec) -> Record | None:
        """Return the latest stock record that was set before the level, the car or the handling changed."""
        key = record_key(level, stock)
        for record in reversed(self.stored):
            if (record.level, record.car, record.car_class) == (
                key.level,
                key.car,
                STOCK,
            ) and record.key != key:
                return record
        return None

    def upgrade_keys(self, stock: CarSpec) -> None:
        """Give a car's fingerprint to the records that format 1 stored for the same car."""
        fingerprint = car_fingerprint(stock)
        others = {record.spec for record in self.stored if record.car == stock.id} - {fingerprint}
        if not others or (digest := format1.car_digest(stock)) not in others:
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
        """Return the run for a car's par time. The last few are cached, so a restart continues it."""
        key = record_key(level, stock)
        runner = self._par_runners.pop(key, None) or ParTimeRunner(level, stock)
        self._par_runners[key] = runner
        if len(self._par_runners) > _PAR_RUNNERS_KEPT:
            del self._par_runners[next(iter(self._par_runners))]
        return runner

    def keep(self, record: Record, ghost: Replay | None = None) -> Record:
        """Save a record, unless its key already has a quicker one. Returns it with the name of its ghost."""
        prefix = ghost_prefix(record.level, record.car, record.key)
        # The ghost is saved first, under a new name, so a kill leaves the old pair or the new one.
        with locked(self._ghosts.folder) as has_lock:
            previous = self.store.value.with_key(record.key)
            previous_ghost = previous.ghost if previous else ""
            name = self._ghosts.save(ghost, prefix, record.time) if ghost else ""
            record = record.model_copy(update={"ghost": name or previous_ghost})
            if self.store.change(lambda file: file.with_record(record)) and has_lock:
                candidates = {
                    previous_ghost,
                    *(each for each in self._ghosts.names() if each.startswith(prefix)),
                }
                for unused in candidates - {each.ghost for each in self.stored}:
                    self._ghosts.delete(unused)
        return record

    def has_ghost(self, record: Record) -> bool:
        """Whether a record's ghost has a file. The file is not opened."""
        return record.ghost in self._ghosts.names()

    def ghost(self, record: Record) -> Replay | None:
        """Return a record's lap. It plays without the car that set it."""
        return self._ghosts.read(record.ghost)
