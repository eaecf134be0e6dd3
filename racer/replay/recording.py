"""Converts between a playable `Replay` and its stored form, a `Recording`.

The stored form is a header and named streams of bytes. A stream is read in chunks, so a recording of any
length can be copied in bounded memory.
"""

import mmap
import tempfile
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import tomli_w

from racer.api import RaceEvent
from racer.files.text import MAX_FILE_BYTES
from racer.files.toml_document import FORMAT, TomlDocument
from racer.race.results import Result
from racer.race.rules import Rules
from racer.replay import format1
from racer.replay.channel_log import ChannelLog
from racer.replay.race_source import Entrant, Pose
from racer.replay.replay import INPUTS, Replay
from racer.replay.replay_header import EventEntry, Header, PlayerIndex, RerunIndex
from racer.replay.rerun_log import RerunLog, TickEntry
from racer.track.level import Level
from racer.track.level_schema import LEVEL_LISTS, LOOSE_PROPS
from racer.track.reversed_level import ReversedLevel
from racer.track.spline import Floats

MAX_COORDINATE = 1e8
"""Maximum absolute value of any number in a stored pose."""
IN_MEMORY_BYTES = 32_000_000
"""Maximum size of a stream that is kept in memory, in bytes. A larger stream goes in a temporary file."""
MOVE_WIDTH = 5
"""Number of values in one row of a replay's `loose` stream, which records how props moved.

The values are the sample number, the prop's index, x, y and the angle.
"""


class Stream(NamedTuple):
    """One named byte stream of a recording: its size in bytes, and a function that yields it in pieces."""

    size: int
    pieces: Callable[[], Iterable[bytes]]

    @classmethod
    def of(cls, data: bytes) -> "Stream":
        """Return a stream that reads from `data`."""
        return cls(len(data), lambda: [data])

    def read(self) -> bytes:
        """Return the whole stream."""
        return b"".join(self.pieces())


@dataclass(frozen=True)
class Recording:
    """A replay in its stored form: a header, and streams of bytes by name.

    docs/reference/files.md lists the streams.
    """

    header: Header
    streams: Mapping[str, Stream]


def level_bytes(level: Level) -> bytes:
    """Return `level` encoded as TOML, to store in a replay as `level.toml`."""
    data = level.written.model_dump(exclude_unset=True, exclude_none=True)
    return tomli_w.dumps({"format": FORMAT, **data}).encode()


def race_fields(
    level: Level, rules: Rules, seed: int, entrants: Sequence[Entrant], results: Sequence[Result]
) -> dict[str, Any]:
    """Return the fields of a `Header` that describe the race, as JSON data."""
    return {
        "level": level.id,
        "level_name": level.name,
        "reverse": level.is_reversed,
        **asdict(rules),
        "seed": seed,
        "pose_fields": list(Pose._fields),
        "input_fields": INPUTS,
        "entrants": [entrant.model_dump() for entrant in entrants],
        "results": [result.model_dump() for result in results],
    }


def to_recording(replay: Replay) -> Recording:
    """Return the stored form of a replay."""
    data = {
        "level.toml": level_bytes(replay.level),
        "poses": replay.poses.astype("<f4").tobytes(),
        "loose": replay.loose_moves.astype("<f4").tobytes(),
    }
    players = []
    for car, log in replay.channel_logs.items():
        data[f"frames-{car}"] = log.values.astype("<f4").tobytes()
        data[f"inputs-{car}"] = replay.inputs[car].astype("<f8").tobytes()
        index = None
        rerun = replay.rerun_logs[car]
        # A file has a row for every tick. A coarser log was built from the frames, and will be built again.
        if rerun.ticks_per_row == 1:
            data[f"cars-{car}"] = "".join(f"{entry.text}\n" for entry in rerun.cars).encode()
            data[f"keyframes-{car}"] = "".join(f"{entry.text}\n" for entry in rerun.keyframes).encode()
            data[f"ticks-{car}"] = np.nan_to_num(rerun.values).astype("<f8").tobytes()
            data[f"lead-in-{car}"] = rerun.lead_in.astype("<f8").tobytes()
            index = RerunIndex(
                countdown_s=rerun.countdown_s,
                tick_fields=rerun.channels,
                car_ticks=[entry.tick for entry in rerun.cars],
                keyframe_ticks=[entry.tick for entry in rerun.keyframes],
            )
        players.append(PlayerIndex(car=car, layouts=log.layouts, words=log.words, rerun=index))
    header = Header(
        **race_fields(replay.level, replay.rules, replay.seed, replay.entrants, replay.results),
        begins=replay.begins,
        samples=len(replay.poses),
        players=players,
        loose=replay.loose_kinds,
        events=[EventEntry(**asdict(event)) for event in replay.events],
    )
    return Recording(header, {name: Stream.of(value) for name, value in data.items()})


def to_replay(recording: Recording, level: Level | None = None) -> Replay:
    """Convert a recording to a `Replay`, using the stored level unless `level` is given.

    Damaged data raises `ValueError` or `KeyError`.
    """
    header = recording.header
    level = level or _level_of(recording)
    poses = _numbers(recording, "poses", "<f4")
    poses = poses.reshape(header.samples, len(header.entrants), len(header.pose_fields))
    moves = _numbers(recording, "loose", "<f4").reshape(-1, MOVE_WIDTH)
    if (
        max(_largest(poses), _largest(moves)) > MAX_COORDINATE
        or not set(header.loose) <= set(LOOSE_PROPS)
        or not np.isin(moves[:, 1], range(len(header.loose))).all()
        or not all(0 <= player.car < len(header.entrants) for player in header.players)
    ):
        raise ValueError("it contains an impossible car, prop or position")
    poses = _columns(poses, header.pose_fields, list(Pose._fields))
    channel_logs = {}
    inputs = {}
    rerun_logs = {}
    for player in header.players:
        car = player.car
        frames = _numbers(recording, f"frames-{car}", "<f4")
        channel_logs[car] = ChannelLog(player.layouts, player.words, frames, header.samples)
        inputs[car] = _inputs(recording, f"inputs-{car}")
        if player.rerun:
            rerun_logs[car] = _rerun_log(recording, car, player.rerun)
        else:
            first_pose = Pose(*poses[0, car].tolist())
            rerun_logs[car] = format1.build_rerun_log(header, car, channel_logs[car], first_pose, inputs[car])
    return Replay(
        level=level,
        rules=Rules(header.laps, header.countdown_s, header.jokers),
        seed=header.seed,
        begins=header.begins,
        entrants=header.entrants,
        poses=poses,
        channel_logs=channel_logs,
        inputs=inputs,
        loose_kinds=header.loose,
        loose_moves=moves,
        events=[RaceEvent(**event.model_dump()) for event in header.events],
        results=header.results,
        rerun_logs=rerun_logs,
    )


def _level_of(recording: Recording) -> Level:
    stream = recording.streams["level.toml"]
    if stream.size > MAX_FILE_BYTES:
        raise ValueError(f"level.toml is over the limit of {MAX_FILE_BYTES // 10**6} MB")
    level = Level(
        TomlDocument.from_text(stream.read().decode("utf-8-sig"), Path("level.toml"), lists=LEVEL_LISTS)
    )
    level.id = recording.header.level
    if recording.header.reverse:
        level = ReversedLevel(level)
    level.name = recording.header.level_name
    return level


def _buffer(stream: Stream) -> bytes | mmap.mmap:
    if stream.size <= IN_MEMORY_BYTES:
        return stream.read()
    with tempfile.TemporaryFile() as file:
        file.writelines(stream.pieces())
        file.flush()
        return mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)


def _largest(values: Floats) -> float:
    """Return the largest magnitude, or NaN if any value is NaN, without making a copy of the array."""
    return float(np.maximum(values.max(initial=0), -values.min(initial=0)))


def _numbers(recording: Recording, name: str, kind: str) -> Floats:
    values: Floats = np.frombuffer(_buffer(recording.streams[name]), kind)
    if not np.isfinite(_largest(values)):
        raise ValueError(f"{name} holds something that is not a number")
    return values


def _columns(table: Floats, saved: list[str], wanted: list[str]) -> Floats:
    """Return `table`, whose columns are named by `saved`, rearranged to have the columns `wanted`.

    A wanted column that is not in `saved` is filled with 0.
    """
    if saved == wanted:
        return table
    zeros = np.zeros_like(table[..., 0])
    return np.stack([table[..., saved.index(name)] if name in saved else zeros for name in wanted], axis=-1)


def _inputs(recording: Recording, name: str) -> Floats:
    fields = recording.header.input_fields
    return _columns(_numbers(recording, name, "<f8").reshape(-1, len(fields)), fields, INPUTS)


def _entries(recording: Recording, name: str, ticks: list[int]) -> list[TickEntry]:
    lines = recording.streams[name].read().decode("utf-8").split("\n", len(ticks))[:-1]
    if len(lines) != len(ticks):
        raise ValueError(f"{name} is cut short")
    return list(map(TickEntry, ticks, lines))


def _rerun_log(recording: Recording, car: int, index: RerunIndex) -> RerunLog:
    lead_in = _inputs(recording, f"lead-in-{car}")
    values = _numbers(recording, f"ticks-{car}", "<f8").reshape(-1, len(index.tick_fields))
    if (
        min(index.keyframe_ticks, default=0) < -len(lead_in)
        or not {"x", "y"} <= set(index.tick_fields)
        or any(_largest(values[:, index.tick_fields.index(axis)]) > MAX_COORDINATE for axis in "xy")
    ):
        raise ValueError("it contains an impossible tick or position")
    return RerunLog(
        countdown_s=index.countdown_s,
        cars=_entries(recording, f"cars-{car}", index.car_ticks),
        keyframes=_entries(recording, f"keyframes-{car}", index.keyframe_ticks),
        channels=index.tick_fields,
        values=values,
        lead_in=lead_in,
    )
