"""A replay on disk: a zip of a JSON header, the level, and numbers. See docs/reference/files.md."""

import json
import zipfile
import zlib
from array import array
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path

import numpy as np
import tomli_w
from pydantic import Field

from racer.api import RaceEvent
from racer.files.errors import InputError, NewerFormatError
from racer.files.schema import Schema, Text, validate
from racer.files.text import MAX_FILE_BYTES, check_writable, saving
from racer.files.toml_document import FORMAT, TomlDocument
from racer.race.results import Result
from racer.race.rules import Rules
from racer.race.team_names_and_colors import MAX_PLAYERS
from racer.race.time_format import format_time
from racer.replay.channel_log import ChannelLog, Layout
from racer.replay.race_source import SAMPLE_S, Entrant, Pose
from racer.replay.recorder import MAX_BYTES, Recorder
from racer.replay.replay import INPUTS, Replay
from racer.replay.rerun_log import RerunLog, TickEntry
from racer.track.level import Level
from racer.track.level_schema_and_defaults import LOOSE_PROPS
from racer.track.reversed_level import ReversedLevel
from racer.track.spline import Floats

REPLAY_FORMAT = 2
SUFFIX = ".replay"
FURTHEST = 1e8
"""No number in a pose is larger."""


class _Event(Schema):
    kind: Text
    time: float
    car: int | None
    player: bool
    value: float


class _RerunIndex(Schema):
    countdown_s: float = Field(ge=0, le=3600)
    tick_fields: list[str] = Field(min_length=2)
    car_ticks: list[int] = Field(min_length=1)
    keyframe_ticks: list[int]

    @classmethod
    def of(cls, log: RerunLog) -> "_RerunIndex":
        return cls(
            countdown_s=log.countdown_s,
            tick_fields=log.channels,
            car_ticks=[entry.tick for entry in log.cars],
            keyframe_ticks=[entry.tick for entry in log.keyframes],
        )


class _Player(Schema):
    car: int
    layouts: list[Layout] = Field(min_length=1)
    words: list[Text]
    rerun: _RerunIndex | None = None


class Header(Schema):
    """A replay's JSON header: everything but its level and its arrays."""

    level: Text
    level_name: Text
    reverse: bool = False
    laps: int | None
    countdown_s: float
    jokers: bool
    seed: int
    begins: float = Field(ge=-3600, le=3600)
    samples: int = Field(ge=1)
    pose_fields: list[str] = Field(min_length=1)
    input_fields: list[str] = Field(min_length=1)
    entrants: list[Entrant] = Field(min_length=1, max_length=100)
    players: list[_Player] = Field(min_length=1, max_length=MAX_PLAYERS)
    loose: list[Text]
    events: list[_Event]
    results: list[Result]

    @property
    def seconds(self) -> float:
        """How long it plays for."""
        return (self.samples - 1) * SAMPLE_S


def save_replay(replay: Replay, path: Path) -> None:
    """Write it, whole or not at all."""
    indexes = {car: _RerunIndex.of(log) for car, log in replay.rerun_logs.items()}
    header = Header(
        level=replay.level.id,
        level_name=replay.level.name,
        reverse=replay.level.is_reversed,
        **asdict(replay.rules),
        seed=replay.seed,
        begins=replay.begins,
        samples=len(replay.poses),
        pose_fields=list(Pose._fields),
        input_fields=INPUTS,
        entrants=replay.entrants,
        players=[
            _Player(car=car, layouts=t.layouts, words=t.words, rerun=indexes.get(car))
            for car, t in replay.channel_logs.items()
        ],
        loose=replay.loose_kinds,
        events=[_Event(**asdict(event)) for event in replay.events],
        results=replay.results,
    )
    level = {"format": FORMAT, **replay.level.written.model_dump(exclude_unset=True, exclude_none=True)}
    with saving(path) as draft, zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as file:
        file.writestr("replay.json", json.dumps({"format": REPLAY_FORMAT, **header.model_dump()}))
        file.writestr("level.toml", tomli_w.dumps(level))
        file.writestr("poses", replay.poses.astype("<f4").tobytes())
        file.writestr("loose", replay.loose_moves.astype("<f4").tobytes())
        for car, log in replay.channel_logs.items():
            file.writestr(f"frames-{car}", np.nan_to_num(np.array(log.values, "<f4")).tobytes())
            file.writestr(f"inputs-{car}", replay.inputs[car].astype("<f8").tobytes())
        for car, rerun in replay.rerun_logs.items():
            file.writestr(f"cars-{car}", "".join(f"{entry.text}\n" for entry in rerun.cars))
            file.writestr(f"keyframes-{car}", "".join(f"{entry.text}\n" for entry in rerun.keyframes))
            file.writestr(f"ticks-{car}", np.nan_to_num(rerun.values).astype("<f8").tobytes())
            file.writestr(f"lead-in-{car}", rerun.lead_in.astype("<f8").tobytes())


@contextmanager
def _opened(path: Path) -> Iterator[zipfile.ZipFile]:
    try:
        if not path.is_file():
            raise InputError("no such file" if not path.exists() else "this is not a file", path)
        if not zipfile.is_zipfile(path):
            raise InputError(
                "this is not a replay, or it was cut short; `racer race --record` makes one", path
            )
        with zipfile.ZipFile(path) as file:
            if sum(member.file_size for member in file.infolist()) > 2 * MAX_BYTES:
                raise InputError(f"it unpacks to more than the limit of {2 * MAX_BYTES // 10**6} MB", path)
            yield file
    except OSError as error:
        raise InputError(f"cannot read it: {error.strerror or error}", path) from None
    except InputError as error:
        if error.file == path:
            raise
        raise InputError(f"the replay is damaged: {error}", path) from None
    except (zipfile.BadZipFile, zlib.error, EOFError, LookupError, ValueError, RuntimeError) as error:
        raise InputError(f"the replay is damaged: {error}", path) from None


def _text(file: zipfile.ZipFile, name: str) -> str:
    if file.getinfo(name).file_size > MAX_FILE_BYTES:
        raise ValueError(f"{name} is over the limit of {MAX_FILE_BYTES // 10**6} MB")
    return file.read(name).decode("utf-8-sig")


def _header(file: zipfile.ZipFile, path: Path) -> Header:
    data = json.loads(_text(file, "replay.json"))
    version = data.pop("format", None) if isinstance(data, dict) else None
    if isinstance(version, int) and version > REPLAY_FORMAT:
        raise NewerFormatError(version, REPLAY_FORMAT, path)
    if version not in range(1, REPLAY_FORMAT + 1):
        raise ValueError("it names no format")
    return validate(Header, data)


def read_header(path: Path) -> Header:
    """What a replay is of, without loading it."""
    with _opened(path) as file:
        return _header(file, path)


def _numbers(file: zipfile.ZipFile, name: str, kind: str = "<f4") -> Floats:
    values: Floats = np.frombuffer(file.read(name), kind)
    if not np.isfinite(values).all():
        raise ValueError(f"{name} holds something that is not a number")
    return values


def _columns(table: Floats, saved: list[str], wanted: list[str]) -> Floats:
    """`table` with the columns that this version knows. One that was not saved is 0."""
    zeros = np.zeros_like(table[..., 0])
    return np.stack([table[..., saved.index(name)] if name in saved else zeros for name in wanted], axis=-1)


def _channel_log(player: _Player, values: Floats, samples: int) -> ChannelLog:
    log, start = ChannelLog(), 0
    log.layouts, log.words, log.values = (
        player.layouts,
        player.words,
        array("f", values.astype("f").tobytes()),
    )
    spans = [(layout.width, len(layout.channels), len(layout.labels)) for layout in log.layouts]
    for _ in range(samples):
        log.starts.append(start)
        width, channels, labels = spans[int(log.values[start])]
        words = log.values[start + 1 + channels : start + 1 + channels + labels]
        if not all(0 <= word < len(log.words) for word in words):
            raise ValueError("a label is missing")
        start += 1 + width
    if start > len(values):
        raise ValueError("its frames are cut short")
    return log


def _entries(file: zipfile.ZipFile, name: str, ticks: list[int]) -> list[TickEntry]:
    lines = file.read(name).decode("utf-8").split("\n", len(ticks))[:-1]
    if len(lines) != len(ticks):
        raise ValueError(f"{name} is cut short")
    return list(map(TickEntry, ticks, lines))


def _rerun_log(file: zipfile.ZipFile, car: int, index: _RerunIndex, input_fields: list[str]) -> RerunLog:
    lead_in = _numbers(file, f"lead-in-{car}", "<f8").reshape(-1, len(input_fields))
    values = _numbers(file, f"ticks-{car}", "<f8").reshape(-1, len(index.tick_fields))
    if (
        min(index.keyframe_ticks, default=0) < -len(lead_in)
        or not {"x", "y"} <= set(index.tick_fields)
        or np.abs(values[:, [index.tick_fields.index(axis) for axis in "xy"]]).max(initial=0) > FURTHEST
    ):
        raise ValueError("it names a tick or a place that cannot be")
    return RerunLog(
        index.countdown_s,
        _entries(file, f"cars-{car}", index.car_ticks),
        _entries(file, f"keyframes-{car}", index.keyframe_ticks),
        index.tick_fields,
        values,
        _columns(lead_in, input_fields, INPUTS),
    )


def read_replay(path: Path) -> Replay:
    """Load a replay. It runs no code, and reads no other file."""
    with _opened(path) as file:
        header = _header(file, path)
        level = Level(TomlDocument.from_text(_text(file, "level.toml"), Path("level.toml")))
        level.id = header.level
        level = ReversedLevel(level) if header.reverse else level
        level.name = header.level_name
        poses = _numbers(file, "poses").reshape(header.samples, len(header.entrants), len(header.pose_fields))
        moves = _numbers(file, "loose").reshape(-1, 5)
        cars = [player.car for player in header.players]
        if (
            max(np.abs(poses).max(), np.abs(moves).max(initial=0)) > FURTHEST
            or not set(header.loose) <= set(LOOSE_PROPS)
            or not set(moves[:, 1].tolist()) <= set(range(len(header.loose)))
            or not set(cars) <= set(range(len(header.entrants)))
        ):
            raise ValueError("it names a car, a prop or a place that cannot be")
        inputs = [
            _numbers(file, f"inputs-{car}", "<f8").reshape(-1, len(header.input_fields)) for car in cars
        ]
        return Replay(
            level,
            Rules(header.laps, header.countdown_s, header.jokers),
            header.seed,
            header.begins,
            header.entrants,
            _columns(poses, header.pose_fields, list(Pose._fields)),
            {
                p.car: _channel_log(p, _numbers(file, f"frames-{p.car}"), header.samples)
                for p in header.players
            },
            {
                car: _columns(rows, header.input_fields, INPUTS)
                for car, rows in zip(cars, inputs, strict=True)
            },
            header.loose,
            moves,
            [RaceEvent(**event.model_dump()) for event in header.events],
            header.results,
            {p.car: _rerun_log(file, p.car, p.rerun, header.input_fields) for p in header.players if p.rerun},
        )


@contextmanager
def recording_to(path: Path, warn: Callable[[str], None]) -> Iterator[Callable[[Recorder], None]]:
    """Saves the last recorder that it is given, at the end. Ctrl+C keeps the race so far."""
    check_writable(path)
    latest: deque[Recorder] = deque(maxlen=1)

    def save() -> None:
        for recorder in latest:
            save_replay(replay := recorder.replay(), path)
            if recorder.full:
                warn(f"the replay is full at {format_time(replay.ends)}")

    try:
        yield latest.append
    except KeyboardInterrupt:
        save()
        raise
    save()
