"""Finds the laps in a telemetry file or a replay, so that people can compare their own driving."""

from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np

from racer.catalog.catalog import Catalog
from racer.catalog.fingerprint import level_fingerprint
from racer.files.errors import InputError, printable
from racer.lab.channel_metrics import channel_metric_values, channels_of
from racer.lab.comparison import Column, Comparison
from racer.lab.level_of_log import level_of_log
from racer.lab.log_file import LogFile
from racer.lab.manoeuvres.base import Metric
from racer.lab.manoeuvres.lap import METRICS, lap_metrics
from racer.lab.trace import Trace, lock_channel
from racer.track.level import Level

SAME_START_M = 30.0
"""Two laps that start more than this many metres apart are taken to be of different levels."""

SAME_LENGTH_SHARE = 0.02
"""Fraction by which two laps may differ in length and still count as laps of the same level.

A further `SAME_START_M` metres of difference is allowed on top of this.
"""


class LoggedLap(NamedTuple):
    """One lap from a telemetry file or a replay. An unfinished lap has `number` 0 and `time` None."""

    number: int
    time: float | None
    trace: Trace
    race_m: float = 0.0
    """What to add to the trace's distances to get the race's own, which count every lap, in metres."""


def _cut(whole: Trace, first: int, end: int, began: float) -> tuple[Trace, float]:
    """Return the rows of `whole` from `first` up to `end` as one lap's trace, and its `LoggedLap.race_m`.

    Time and distance are shifted so that both are 0 at `began`, the time at which the lap started.
    """
    columns = {name: values[first:end] for name, values in whole.columns.items()}
    if "distance" not in columns or not np.ptp(columns["distance"]):
        step_lengths = np.hypot(np.diff(columns["x"]), np.diff(columns["y"]))
        columns["distance"] = np.append(0, np.cumsum(step_lengths))
    distances, times = Trace(columns).time_by_distance()
    # The referee updates at 30 Hz, so the first rows of a lap are already a little past the line.
    speed = (distances[1] - distances[0]) / max(1e-9, times[1] - times[0]) if len(times) > 1 else 0.0
    line = distances[0] - speed * max(0.0, times[0] - began)
    return Trace(columns | {"time": columns["time"] - began, "distance": columns["distance"] - line}), line


def logged_laps(file: LogFile, chosen: Sequence[str] = ()) -> list[LoggedLap]:
    """Return each completed lap in a replay or a telemetry file.

    Lap numbers keep counting up if the race was restarted. If no lap was completed, the list holds only the
    longest stretch of driving. `chosen` names extra channels to read.
    """
    whole = file.trace(chosen)
    time = whole["time"]
    rows = len(time)
    laps_done = whole["lap"] + whole.columns.get("finished", 0) if "lap" in whole else np.zeros(rows)
    lap_time = whole.columns.get("lap_time", time)
    restarts = (np.diff(time) < 0) | (np.diff(lap_time) < 0)
    lap_changes = np.diff(laps_done) != 0
    countdown_edges = np.diff(time >= 0) != 0
    breaks = np.flatnonzero(restarts | lap_changes | countdown_edges) + 1
    spans = pairwise([0, *breaks.tolist(), rows])
    driven_spans = [(first, end) for first, end in spans if end - first > 2 and time[first] >= 0]
    if not driven_spans:
        raise InputError("it ends before the start", file.path)
    laps: list[LoggedLap] = []
    for first, end in driven_spans:
        if end < rows and laps_done[end] > laps_done[first] and time[end] > time[end - 1]:
            seconds = whole["last_lap"][end] if "last_lap" in whole else lap_time[end - 1]
            trace, race_m = _cut(whole, first, end, time[first] - lap_time[first])
            laps.append(LoggedLap(len(laps) + 1, float(seconds), trace, race_m))
    if laps:
        return laps
    first, end = max(driven_spans, key=lambda span: span[1] - span[0])
    return [LoggedLap(0, None, *_cut(whole, first, end, float(time[first])))]


def _chosen_lap(path: Path, laps: Sequence[LoggedLap], number: int | None) -> LoggedLap:
    """Return lap `number` of a file, or its best lap if `number` is None."""
    lap = min(laps, key=lambda lap: lap.time or 0.0)
    if number is not None:
        completed = len(laps) if lap.number else 0
        if not 1 <= number <= completed:
            raise InputError(f"there is no lap {number}; it has {completed} completed", path)
        lap = laps[number - 1]
    return lap


def _shared_level(files: Sequence[LogFile], laps: Sequence[LoggedLap], catalog: Catalog) -> Level | None:
    """Return the level of complete laps, or None unless they are all known to be of the same one."""
    if not all(lap.time for lap in laps):
        return None
    levels = [
        level_of_log(file, lap.trace.moved(lap.race_m), catalog)
        for file, lap in zip(files, laps, strict=True)
    ]
    keys = {(level_fingerprint(level), level.is_reversed) if level else None for level in levels}
    return levels[0] if len(keys) == 1 else None


def _column(path: Path, lap: LoggedLap, level: Level | None) -> Column:
    """Return the comparison column for a lap of a file. With a `level`, distances are from its line."""
    trace = lap.trace
    if level and level.route:
        length = level.route.length
        laps_done = round((trace["distance"][-1] + lap.race_m) / length)
        trace = trace.moved(lap.race_m - (laps_done - 1) * length)
    label = f"{path.name}, lap {lap.number}" if lap.number else path.name
    return Column(printable(label), [lap_metrics(trace) | {"lap_time_s": lap.time}], trace)


def _check_same_level(first_path: Path, first: Trace, path: Path, trace: Trace) -> None:
    """Raise `InputError` if two completed laps seem to be from different levels.

    The laps are compared by their starting points and their lengths.
    """
    apart = float(np.hypot(trace["x"][0] - first["x"][0], trace["y"][0] - first["y"][0]))
    first_length = float(first["distance"].max())
    length = float(trace["distance"].max())
    if apart > SAME_START_M or abs(length - first_length) > SAME_START_M + SAME_LENGTH_SHARE * first_length:
        problem = f"its lap is {length:.0f} m, and that of {first_path.name} is {first_length:.0f} m"
        raise InputError(f"{problem}, starting {apart:.0f} m away; are they of one level?", path)


def compare_logs(
    catalog: Catalog,
    files: Sequence[LogFile],
    numbers: Sequence[int],
    added: Sequence[Metric] = (),
    plotted: Sequence[str] = (),
) -> Comparison:
    """Return a comparison of laps from replays or telemetry files. By default, each file's best lap is used.

    `numbers` chooses the laps: one for each file, or several from a single file. `added` are extra metrics,
    and `plotted` are extra channels to keep. `catalog` has the levels that a telemetry file may be of.
    """
    if len(files) == 1 and numbers:
        files = list(files) * len(numbers)
    if len(files) < 2 or len(numbers) not in (0, len(files)):
        raise InputError("give two files or more, or one file and --lap twice; or a --lap for each file")
    paths = [file.path for file in files]
    found = {file.path: logged_laps(file, [*channels_of(added), *plotted]) for file in dict.fromkeys(files)}
    laps = [_chosen_lap(path, found[path], numbers[n] if numbers else None) for n, path in enumerate(paths)]
    level = _shared_level(files, laps, catalog)
    columns = [_column(path, lap, level) for path, lap in zip(paths, laps, strict=True)]
    first = columns[0]
    lock = lock_channel([column.trace for column in columns])
    for path, column in zip(paths, columns, strict=True):
        values = column.runs[0]
        values["mean_lock_pct"] = None
        if lock is not None and lock in column.trace:
            values["mean_lock_pct"] = 100 * float(column.trace[lock].mean())
        values.update(channel_metric_values(added, column.trace))
        if first.runs[0]["lap_time_s"] and values["lap_time_s"]:
            _check_same_level(paths[0], first.trace, path, column.trace)
    metrics = [metric for metric in (*METRICS, *added) if metric.name in first.runs[0]]
    return Comparison("Logged laps", metrics, columns, level)
