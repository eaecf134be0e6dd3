"""The best lap of each car on each level in each class, and its ghost."""

import hashlib
import inspect
import json
import os
import re
from contextlib import suppress
from pathlib import Path

from pydantic import Field

from racer.career.medals import ParTimeRunner
from racer.catalog.param_validation import plain
from racer.catalog.reserved_ids import SHIPPED_PREFIX
from racer.files.errors import InputError
from racer.files.folders import home_folder, listed_files
from racer.files.schema import Schema, Text
from racer.files.user_store import Report, Store, set_aside
from racer.replay.replay import Replay
from racer.replay.replay_file import SUFFIX, read_replay, save_replay
from racer.session.regulations import OPEN, STOCK
from racer.track.level import Level
from racer.track.level_schema_and_defaults import FIXED_PROPS, LOOSE_PROPS
from racer.vehicle.car_spec import CarSpec, ConfiguredPart

HANDLING_VERSION = 2
"""The version of the physics and the AI. Raise it when lap times change, so that records start afresh."""
REVERSED_SUFFIX = "/reversed"
"""No file's name has a slash, so no level's id ends in this."""
_OPEN_SUFFIX = "-open"
_PAR_RUNNERS_KEPT = 4
_HANDLING_PREFIX = re.compile(r"h([0-9]{1,6})-")
_ONLY_SEEN = {"name", "description", "laps", "made_for", "reversible", "look", "barrier", "areas", "props"}


class Record(Schema):
    """A best lap. `layout` and `spec` are digests of the level and the car as they then were."""

    level: Text
    layout: Text
    car: Text
    spec: Text
    """It starts with the handling version, as in `h2-`, unless that is 1. The open class adds `-open`."""
    time: float = Field(gt=0)
    splits: list[float] = Field([])
    """The lap's time at the end of each sector."""
    par: float | None = None
    """The pace-setter's best lap, which medals go by."""
    assists: Text = ""
    date: Text = ""
    parts: Text = ""
    """In the open class, the differentials and the map that set it."""

    @property
    def car_class(self) -> str:
        """The class that it was set in."""
        return OPEN if self.spec.endswith(_OPEN_SUFFIX) else STOCK

    @property
    def key(self) -> tuple[str, str, str, str]:
        """The conditions that it was set in. Only a lap with the same key can replace it."""
        return self.level, self.layout, self.car, self.spec

    @property
    def handling(self) -> int:
        """The handling version that it was set with."""
        prefix = _HANDLING_PREFIX.match(self.spec)
        return int(prefix[1]) if prefix else 1


class _RecordsFile(Schema):
    records: list[Record] = Field([])


def digest_of(*data: object) -> str:
    """A short hash of plain data."""
    return hashlib.sha256(json.dumps(data, sort_keys=True).encode()).hexdigest()[:12]


def course_of(level: Level) -> str:
    """The name that a level's records are kept under, which differs for each direction."""
    return level.id + REVERSED_SUFFIX * level.is_reversed


def layout_of(level: Level) -> str:
    """A digest of everything about a level that could change a lap time."""
    felt = (prop for prop in level.written.props if prop.kind in (*FIXED_PROPS, *LOOSE_PROPS))
    props = [prop.model_dump(exclude={"color"}, exclude_defaults=True) for prop in felt]
    return digest_of(level.written.model_dump(exclude=_ONLY_SEEN, exclude_defaults=True), props)


def part_identity(configured: ConfiguredPart) -> tuple[object, ...]:
    """A part's id, its values and its code."""
    code = ""
    with suppress(OSError, TypeError):
        code = Path(inspect.getfile(configured.spec.cls)).read_text(encoding="utf-8", errors="replace")
    values = {name: plain(value) for name, value in configured.values.items()}
    return configured.spec.id.removeprefix(SHIPPED_PREFIX), values, code


def spec_of(spec: CarSpec, car_class: str = STOCK) -> str:
    """A digest of a stock car's figures, its parts' values and their code, as `Record.spec` holds it."""
    parts = {position: part_identity(configured) for position, configured in spec.parts.items()}
    tyres = spec.tyres.model_copy(update={"kind": spec.tyre_kind.table.base})
    figures = [table.model_dump(exclude_defaults=True) for table in (spec.body, tyres)]
    figures[1] |= spec.tyre_kind.table.model_dump(exclude={"base", "description"}, exclude_defaults=True)
    return f"h{HANDLING_VERSION}-{digest_of(*figures, parts)}" + _OPEN_SUFFIX * (car_class == OPEN)


def _ghost_stem(record: Record) -> str:
    words = re.sub("[^a-z0-9_]+", "-", f"{record.level} {record.car}".lower())[:80]
    return f"{words}-{digest_of(record.key)}"


class Records:
    """The stored lap records. A change of level, car or handling starts a new one, and the old stays."""

    def __init__(self, report: Report) -> None:
        self._report = report
        self._unread: set[Path] = set()
        self._par_runners: dict[tuple[str, ...], ParTimeRunner] = {}
        self._store = Store(home_folder() / "records.toml", _RecordsFile, report)

    @property
    def stored(self) -> list[Record]:
        """Every record, current or not, in the order that they were set."""
        return list(self._store.value.records)

    def on(self, level: Level) -> list[Record]:
        """The records of a level as it is now, with today's handling, the quickest first."""
        here = (course_of(level), layout_of(level))
        found = (r for r in self._store.value.records if r.key[:2] == here and r.handling == HANDLING_VERSION)
        return sorted(found, key=lambda record: record.time)

    def own(self, level: Level, spec: CarSpec, car_class: str = STOCK) -> Record | None:
        """The record that a lap in a class would have to beat. `spec` is the stock car."""
        car = (spec.id, spec_of(spec, car_class))
        return next((record for record in self.on(level) if record.key[2:] == car), None)

    def par_runner(self, level: Level, spec: CarSpec) -> ParTimeRunner:
        """The run for this car's par time here. The last few are kept, so a restart does not begin again."""
        key, runners = (course_of(level), layout_of(level), spec.id, spec_of(spec)), self._par_runners
        runners[key] = runners.pop(key) if key in runners else ParTimeRunner(level, spec)
        if len(runners) > _PAR_RUNNERS_KEPT:
            del runners[next(iter(runners))]
        return runners[key]

    def outdated(self, level: Level, spec: CarSpec) -> Record | None:
        """The latest record that was set before the level, the car or the handling changed."""
        key = (course_of(level), layout_of(level), spec.id, spec_of(spec))
        stock = (r for r in reversed(self._store.value.records) if r.car_class == STOCK)
        earlier = (r for r in stock if r.key[::2] == key[::2] and r.key != key)
        return next(earlier, None)

    def keep(self, record: Record, ghost: Replay | None = None) -> None:
        """Save a record, unless its key already has a quicker one."""

        def change(file: _RecordsFile) -> _RecordsFile:
            if any(other.key == record.key and other.time < record.time for other in file.records):
                return file
            return _RecordsFile(
                records=[*(other for other in file.records if other.key != record.key), record]
            )

        # The ghost goes first, under a name of its own, so a kill leaves the old pair or the new one.
        path = self._ghost_path(record)
        with_ghost = ghost is not None and self._save_ghost(ghost, path)
        if self._store.change(change) and with_ghost:
            kept = self._ghost_path(next(r for r in self._store.value.records if r.key == record.key))
            ghosts = self._ghosts_of(record)
            for other in ghosts if kept in ghosts else ():
                if other != kept and self._read(other):
                    with suppress(OSError):
                        other.unlink()

    def _save_ghost(self, ghost: Replay, path: Path) -> bool:
        self._read(path)
        # What is still there unread, after that, is not ours to replace.
        if path in self._unread:
            return False
        try:
            save_replay(ghost, path)
        except InputError as error:
            self._report(f"{error}. The ghost that was saved before is safe")
            return False
        return True

    def _ghost_path(self, record: Record) -> Path:
        return home_folder() / "ghosts" / f"{_ghost_stem(record)}-{digest_of(record.time)[:6]}{SUFFIX}"

    def _ghosts_of(self, record: Record) -> list[Path]:
        """The laps that are saved with a record's key."""
        with suppress(OSError):
            stem, files = _ghost_stem(record), listed_files(home_folder() / "ghosts", SUFFIX)
            return [path for path in files if path.name.startswith(stem)]
        return []

    def has_ghost(self, record: Record) -> bool:
        """Whether there is a file for `ghost` to read. It is not opened."""
        return bool(self._ghosts_of(record))

    def ghost(self, record: Record) -> Replay | None:
        """A record's lap, or failing that an earlier record's. It needs nothing of the car that set it."""
        return next(filter(None, map(self._read, [self._ghost_path(record), *self._ghosts_of(record)])), None)

    def _read(self, path: Path) -> Replay | None:
        try:
            return read_replay(path) if os.path.lexists(path) and path not in self._unread else None
        except InputError as error:
            if not set_aside(path, error, self._report):
                self._unread.add(path)
            return None
