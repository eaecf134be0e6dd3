"""Finds the laps in a telemetry file or a replay, so that people can compare their own driving."""

from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np

from racer.files.errors import InputError, printable
from racer.files.telemetry_reader import TelemetryFile
from racer.lab.channel_metrics import ChannelUnits, channel_metric_values, channel_units, channels_of
from racer.lab.comparison import Column, Comparison
from racer.lab.manoeuvres.base import Metric
from racer.lab.manoeuvres.lap import METRICS, lap_metrics
from racer.lab.trace import PLOTTED, Trace, lock_channel
from racer.replay.replay_file import is_replay, read_replay

_READ = (*PLOTTED, "lap", "lap_time", "last_lap", "finished")
SAME_START_M = 30.0


class LoggedLap(NamedTuple):
    """One lap from a log, with its channels. It has a `time` if it was completed."""

    number: int
    time: float | None
    trace: Trace


def logged_channels(path: Path) -> ChannelUnits:
    """The channels in a file. A replay knows their units."""
    if is_replay(path):
        replay = read_replay(path)
        log = replay.channel_logs[max(replay.channel_logs)]
        return {**channel_units(log.frame(0)), **channel_units(log.frame(len(log) - 1))}
    return dict.fromkeys(TelemetryFile(path).channels, "")


def _read(path: Path, chosen: Sequence[str]) -> Trace:
    if is_replay(path):
        replay = read_replay(path)
        log = replay.channel_logs[max(replay.channel_logs)]
        return Trace.of([log.frame(index) for index in range(len(replay.poses))], _READ, chosen)
    file = TelemetryFile(path)
    if file.missing:
        missing = ", ".join(file.missing)
        raise InputError(
            f"it has no column for {missing}; `racer race --telemetry F.csv` writes such a file", path
        )
    return Trace({name: np.asarray(values) for name, values in file.columns({*_READ, *chosen}).items()})


def _cut(whole: Trace, first: int, end: int, began: float) -> Trace:
    """Some rows, with time and distance counted from `began`."""
    columns = {name: values[first:end] for name, values in whole.columns.items()}
    if "distance" not in columns or not np.ptp(columns["distance"]):
        columns["distance"] = np.append(0, np.cumsum(np.hypot(np.diff(columns["x"]), np.diff(columns["y"]))))
    distances, times = Trace(columns).time_by_distance()
    # The referee updates at 30 Hz, so the first rows of a lap are already a little past the line.
    speed = (distances[1] - distances[0]) / max(1e-9, times[1] - times[0]) if len(times) > 1 else 0.0
    line = distances[0] - speed * max(0.0, times[0] - began)
    return Trace(columns | {"time": columns["time"] - began, "distance": columns["distance"] - line})


def logged_laps(path: Path, chosen: Sequence[str] = ()) -> list[LoggedLap]:
    """Each completed lap, counted through any restarts. With none, the longest stretch of driving."""
    whole = _read(path, chosen)
    time, rows = whole["time"], len(whole["time"])
    laps_done = whole["lap"] + whole.columns.get("finished", 0) if "lap" in whole else np.zeros(rows)
    lap_time = whole.columns.get("lap_time", time)
    breaks = (
        (np.diff(time) < 0) | (np.diff(laps_done) != 0) | (np.diff(lap_time) < 0) | (np.diff(time >= 0) != 0)
    )
    spans = [
        (a, b)
        for a, b in pairwise([0, *(np.flatnonzero(breaks) + 1).tolist(), rows])
        if b - a > 2 and time[a] >= 0
    ]
    if not spans:
        raise InputError("it ends before the start", path)
    found: list[LoggedLap] = []
    for first, end in spans:
        if end < rows and laps_done[end] > laps_done[first] and time[end] > time[end - 1]:
            took = whole["last_lap"][end] if "last_lap" in whole else lap_time[end - 1]
            found.append(
                LoggedLap(len(found) + 1, float(took), _cut(whole, first, end, time[first] - lap_time[first]))
            )
    first, end = max(spans, key=lambda span: span[1] - span[0])
    return found or [LoggedLap(0, None, _cut(whole, first, end, float(time[first])))]


def _column(path: Path, found: Sequence[LoggedLap], number: int | None) -> Column:
    lap = min(found, key=lambda lap: lap.time or 0.0)
    if number is not None:
        if not (lap.number and 1 <= number <= len(found)):
            raise InputError(
                f"there is no lap {number}; it has {len(found) * bool(lap.number)} completed", path
            )
        lap = found[number - 1]
    metrics = lap_metrics(lap.trace) | {"lap_time_s": lap.time}
    return Column(printable(path.name + (f", lap {lap.number}" if lap.number else "")), [metrics], lap.trace)


def compare_logs(
    paths: Sequence[Path], numbers: Sequence[int], added: Sequence[Metric] = (), plotted: Sequence[str] = ()
) -> Comparison:
    """The best lap of each file, or those of `numbers`: one for each file, or several of one file."""
    paths = list(paths) * len(numbers) if len(paths) == 1 and numbers else paths
    if len(paths) < 2 or len(numbers) not in (0, len(paths)):
        raise InputError("give two files or more, or one file and --lap twice; or a --lap for each file")
    found = {path: logged_laps(path, [*channels_of(added), *plotted]) for path in dict.fromkeys(paths)}
    columns = [_column(path, found[path], numbers[n] if numbers else None) for n, path in enumerate(paths)]
    first, lock = columns[0].trace, lock_channel([column.trace for column in columns])
    for path, column in zip(paths, columns, strict=True):
        known = lock is not None and lock in column.trace
        column.runs[0]["mean_lock_pct"] = 100 * float(column.trace[str(lock)].mean()) if known else None
        column.runs[0].update(channel_metric_values(added, column.trace))
        apart = float(np.hypot(*(column.trace[axis][0] - first[axis][0] for axis in "xy")))
        lengths = [float(trace["distance"].max()) for trace in (first, column.trace)]
        timed = all(each.runs[0]["lap_time_s"] for each in (columns[0], column))
        if timed and (
            apart > SAME_START_M or abs(lengths[1] - lengths[0]) > SAME_START_M + 0.02 * lengths[0]
        ):
            problem = f"its lap is {lengths[1]:.0f} m, and that of {paths[0].name} is {lengths[0]:.0f} m"
            raise InputError(f"{problem}, starting {apart:.0f} m away; are they of one level?", path)
    return Comparison("Logged laps", [m for m in (*METRICS, *added) if m.name in columns[0].runs[0]], columns)
