"""The lab's plots. Only this file uses matplotlib, and it opens no window."""

import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from math import inf, nan
from pathlib import Path
from typing import TYPE_CHECKING, Any

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from racer.files.errors import printable
from racer.files.text import saving
from racer.lab.channel_metrics import ChannelUnits
from racer.lab.comparison import Comparison
from racer.lab.dyno import DynoRun
from racer.lab.manoeuvres.base import Metric
from racer.lab.part_map import PartMap
from racer.lab.sweep import Sweep
from racer.lab.trace import LOCKS, Trace, lock_channel
from racer.session.rerun import Rerun
from racer.track.corner_sections import corner_sections
from racer.track.level import Level
from racer.vehicle.constants import KMH

if TYPE_CHECKING:
    from racer.lab.tuner import Tuner

COLORS = ("#1f6fd6", "#f08a12", "#1a9a62", "#c8324b", "#8a4fd8", "#56606e", "#14a8c0", "#a8860a")
_BLUE = COLORS[0]
_ORANGE = COLORS[1]
_GREEN = COLORS[2]
_GREY = COLORS[5]
_MAX_SWEEP_CHARTS = 6
_MAX_LEVEL_LABELS = 14
"""The most corners whose labels fit across a chart without being turned on end."""
_DASHES: tuple[Any, ...] = ("-", "--", ":", "-.")
_LEGEND_LETTERS = 130
"""Approximate number of characters that fit across a figure's legend."""
_STYLE = {
    "font.size": 10, "axes.grid": True, "grid.color": "#e4e7ec", "axes.spines.top": False,
    "axes.spines.right": False, "axes.edgecolor": "#9aa3b0", "axes.titlelocation": "left",
    "axes.titlesize": 11, "axes.titleweight": "bold", "lines.linewidth": 1.5, "legend.frameon": False,
    "axes.formatter.useoffset": False,
    # A dollar sign in a user's label is not mathematics.
    "text.parse_math": False,
}  # fmt: skip


@contextmanager
def _figure(path: Path, title: str, size: tuple[float, float]) -> Iterator[Figure]:
    """Yield a new figure, `size` inches across and down, and then save it to `path`."""
    style: Any = _STYLE
    with matplotlib.rc_context(style), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        figure = Figure(size, dpi=100, layout="constrained")
        figure.suptitle(printable(title)[:140], x=0.01, ha="left", fontsize=14, fontweight="bold")
        yield figure
        with saving(path) as draft:
            figure.savefig(draft, format=path.suffix.lower().lstrip("."))


def _color(number: int) -> str:
    return COLORS[number % len(COLORS)]


def _legend(figure: Figure, labels: Sequence[str]) -> None:
    lines = [Line2D([], [], color=_color(number), linewidth=3) for number in range(len(labels))]
    names = [printable(label)[:_LEGEND_LETTERS] for label in labels]
    across = _LEGEND_LETTERS // (max(map(len, names)) + 8)
    figure.legend(lines, names, loc="outside lower center", ncols=max(1, min(4, len(names), across)))


def _label_with_unit(metric: Metric) -> str:
    return f"{metric.label}, {metric.unit}" if metric.unit else metric.label


def _comparison_series(trace: Trace, lock: str, channels: ChannelUnits | None) -> dict[str, Any]:
    """Return the values to plot from a trace, by chart title, with None for a missing channel.

    If no `channels` are given, the charts are the speed, the yaw rate, the slip angle and the channel named
    by `lock`, such as `center.lock`.
    """
    if channels:
        return {
            f"{name}, {unit}" if unit else name: trace.columns.get(name) for name, unit in channels.items()
        }
    return {
        "Speed, km/h": KMH * trace["ground_speed" if "ground_speed" in trace else "speed"],
        "Yaw rate, °/s": np.degrees(trace["yaw_rate"]) if "yaw_rate" in trace else None,
        "Slip angle, °": np.degrees(trace["slip_angle"]) if "slip_angle" in trace else None,
        f"{lock}, %": 100 * trace[lock] if lock in trace else None,
    }


def _path_and_charts(figure: Figure, path_title: str, titles: Sequence[str]) -> tuple[Axes, list[Axes]]:
    """Add empty charts to `figure`, and return (the chart for the car's path, the other charts).

    The path chart is on the left. The others, one for each of `titles`, are stacked on the right and share an
    x axis.
    """
    grid = figure.add_gridspec(len(titles), 2, width_ratios=(2, 3))
    path_chart = figure.add_subplot(grid[:, 0], title=path_title)
    path_chart.set_aspect("equal", adjustable="datalim")
    charts: list[Axes] = []
    for row, title in enumerate(titles):
        chart = figure.add_subplot(grid[row, 1], title=title, sharex=charts[0] if charts else None)
        chart.tick_params(labelbottom=row == len(titles) - 1)
        charts.append(chart)
    return path_chart, charts


def plot_comparison(path: Path, comparison: Comparison, channels: ChannelUnits | None = None) -> None:
    """Save a plot of the first run of each car or lap in `comparison` to the file `path`.

    It shows the line that each car drove and, against distance, the `channels` and the time lost. If no
    `channels` are given, the speed, yaw rate, slip angle and differential lock are plotted.
    """
    columns = comparison.columns
    lock = lock_channel([column.trace for column in columns]) or LOCKS[0]
    title = comparison.title if comparison.seed is None else f"{comparison.title}, seed {comparison.seed}"
    with _figure(path, title, (12, 7.2)) as figure:
        titles = list(_comparison_series(columns[0].trace, lock, channels))
        if len(columns) > 1:
            titles.append("Time lost to the first, s")
        path_chart, charts = _path_and_charts(figure, "Path, m", titles)
        charts[-1].set_xlabel("Distance, m")
        for number, column in enumerate(columns):
            trace = column.trace
            color = _color(number)
            width = 1.0 if trace["time"][-1] > 20 else 1.5
            # The first run is drawn wider, since the others often lie right on top of it.
            if number == 0:
                width *= 1.6
            path_chart.plot(trace["x"], trace["y"], color=color, linewidth=width)
            path_chart.plot(trace["x"][-1], trace["y"][-1], "o", color=color)
            series = _comparison_series(trace, lock, channels)
            for chart, values in zip(charts, series.values(), strict=False):
                if values is not None:
                    chart.plot(trace["distance"], values, color=color, linewidth=width)
            if len(columns) > 1:
                charts[-1].plot(*trace.loss_to(columns[0].trace), color=color)
        for chart in charts:
            # Rounding noise in a channel that is really 0 must not fill a chart.
            if np.ptp(chart.get_ylim()) < 0.02:
                chart.set_ylim(np.mean(chart.get_ylim()) + np.array([-0.01, 0.01]))
        if comparison.level:
            _mark_corners(comparison.level, path_chart, charts)
        _legend(figure, [column.label for column in columns])


def _mark_corners(level: Level, path_chart: Axes, charts: Sequence[Axes]) -> None:
    """Number the level's corners on the path and over the first chart, and shade every second one."""
    assert level.route
    sections = corner_sections(level)
    for section in sections[::2]:
        for chart in charts:
            chart.axvspan(section.from_m, section.to_m, color=_GREY, alpha=0.08, linewidth=0)
    for section in sections:
        x, y, _ = level.route.road.pose((section.entry_m + section.exit_m) / 2)
        path_chart.annotate(section.label, (x, y), (5, 5), textcoords="offset points", fontsize=8)
    labels = charts[0].secondary_xaxis("top")
    middles = [(section.from_m + section.to_m) / 2 for section in sections]
    labels.set_xticks(middles, [section.label for section in sections], fontsize=8)
    labels.tick_params(length=0, labelrotation=90 if len(sections) > _MAX_LEVEL_LABELS else 0)


def plot_sweep(path: Path, sweep: Sweep, metric: Metric) -> None:
    """Save a plot of a sweep. With two tunables, it is a heat map of `metric`.

    With one tunable, `metric` and the other metrics are each drawn as a curve with a 95% confidence band.
    """
    if len(sweep.tunables) > 1:
        _plot_grid(path, sweep, metric)
        return
    shown = [metric]
    for other in sweep.experiment.metrics:
        if other.name != metric.name and any(sweep.stats(point, other) for point in sweep.done()):
            shown.append(other)
    shown = shown[:_MAX_SWEEP_CHARTS]
    rows = 2 if len(shown) > 3 else 1
    columns = min(3, len(shown))
    tunable = sweep.tunables[0]
    values = sweep.axes[0]
    numeric = all(isinstance(value, int | float) and not isinstance(value, bool) for value in values)
    order = np.argsort(values) if numeric else np.arange(len(values))
    xs = [values[point] if numeric else str(values[point]) for point in order]
    with _figure(path, sweep.experiment.title, (12, 6.4 if rows == 2 else 4)) as figure:
        for number, each in enumerate(shown):
            title = _label_with_unit(each)[:44]
            chart = figure.add_subplot(rows, columns, number + 1, title=title, xlabel=tunable.name)
            all_stats = [sweep.stats(int(point), each) for point in order]
            means = np.array([stats.mean if stats else nan for stats in all_stats])
            margins = np.array([(stats.margin or 0.0) if stats else nan for stats in all_stats])
            color = _BLUE if number == 0 else _ORANGE
            chart.plot(xs, means, "o-", color=color, markersize=4)
            chart.fill_between(xs, means - margins, means + margins, color=color, alpha=0.15, linewidth=0)
            if numeric and min(values) <= tunable.current <= max(values):
                chart.axvline(tunable.current, color=_GREY, linestyle=":", linewidth=1)


def _plot_grid(path: Path, sweep: Sweep, metric: Metric) -> None:
    all_stats = (sweep.stats(point, metric) for point in range(len(sweep.points)))
    means = np.array([stats.mean if stats else nan for stats in all_stats])
    means = means.reshape([len(values) for values in sweep.axes]).T
    with _figure(path, sweep.experiment.title, (9, 6.4)) as figure:
        chart = figure.add_subplot(
            title=_label_with_unit(metric), xlabel=sweep.tunables[0].name, ylabel=sweep.tunables[1].name
        )
        image = chart.imshow(
            means, "viridis_r" if metric.better == "less" else "viridis", origin="lower", aspect="auto"
        )
        chart.grid(False)
        for axis, values in zip((chart.xaxis, chart.yaxis), sweep.axes, strict=True):
            ticks = range(0, len(values), 1 + len(values) // 13)
            labels = [f"{values[n]:.3g}" if isinstance(values[n], float) else str(values[n]) for n in ticks]
            axis.set_ticks(ticks, labels)
        best = sweep.best(metric)
        if best is not None:
            x, y = divmod(best, len(sweep.axes[1]))
            chart.plot(x, y, "*", color="white", markeredgecolor="black", markersize=18)
        figure.colorbar(image)


def plot_tuning(path: Path, tuner: "Tuner") -> None:
    """Save a plot of a tuning search's progress to `path`.

    It shows each candidate setup's mean result on the search's seeds, with a line for the best so far.
    """
    scores = np.array([candidate.score for candidate in tuner.tried])
    with _figure(path, tuner.experiment.title, (10, 5)) as figure:
        chart = figure.add_subplot(
            title=f"{_label_with_unit(tuner.metric)}, on the seeds of the search", xlabel="Candidate"
        )
        numbers = np.arange(1, len(scores) + 1)
        best_so_far = np.minimum.accumulate(scores)
        chart.plot(numbers, tuner.sign * scores, ".", color=_BLUE, alpha=0.5)
        chart.step(numbers, tuner.sign * best_so_far, color=_ORANGE, where="post", linewidth=2)
        # The y axis covers the first candidate and the best 90%, so that outliers do not flatten the chart.
        finite = scores[scores < inf]
        span = max(np.quantile(finite, 0.9), finite[0]) - finite.min() if len(finite) > 1 else 0
        if span:
            limits = finite.min() + span * np.array([-0.05, 1.1])
            chart.set_ylim(*sorted(tuner.sign * limits))


def plot_dyno(path: Path, title: str, runs: Sequence[DynoRun]) -> None:
    """Save a plot of torque and power against rpm to `path`.

    Each car has its own colour, and each pedal position has its own dash pattern.
    """
    labels = list(dict.fromkeys(run.label for run in runs))
    pedals = sorted({run.pedal for run in runs}, reverse=True)
    with _figure(path, title, (12, 5.4)) as figure:
        torque = figure.add_subplot(1, 2, 1, title="Torque, Nm", xlabel="rpm")
        power = figure.add_subplot(1, 2, 2, title="Power, kW", xlabel="rpm")
        for run in runs:
            number = labels.index(run.label)
            dash = _DASHES[pedals.index(run.pedal) % len(_DASHES)]
            for chart, values in ((torque, run.torque_nm), (power, run.power_kw)):
                # Maps often agree at full pedal, so the first is drawn widest.
                chart.plot(
                    run.rpm, values, dash, color=_color(number), linewidth=max(1.2, 2.6 - 0.9 * number)
                )
        lines = [Line2D([], [], color=_GREY, linestyle=_DASHES[n % len(_DASHES)]) for n in range(len(pedals))]
        power.legend(lines, [f"{100 * pedal:g}% pedal" for pedal in pedals], loc="upper left")
        _legend(figure, labels)


def plot_maps(path: Path, title: str, maps: Sequence[PartMap]) -> None:
    """Save a plot of parts' output maps, as heat maps side by side with one colour scale."""
    if maps[0].output == "lock":
        low, high = 0.0, 1.0
    else:
        all_values = np.array([each.values for each in maps])
        low, high = float(all_values.min()), float(all_values.max())
    with _figure(path, title, (2 + 4.6 * len(maps), 5.2)) as figure:
        charts = [figure.add_subplot(1, len(maps), number + 1) for number in range(len(maps))]
        for chart, each in zip(charts, maps, strict=True):
            chart.set(title=printable(each.label), xlabel=each.x.label, ylabel=each.y.label)
            chart.grid(False)
            mesh = chart.pcolormesh(
                each.x.values, each.y.values, each.values, vmin=low, vmax=high, shading="gouraud"
            )
            # Left is on the left, or at the bottom, as on the game's lock map.
            chart.xaxis.set_inverted(each.x.is_positive_left)
            chart.yaxis.set_inverted(each.y.is_positive_left)
            if np.ptp(each.values) > 0.02 * (high - low):
                lines = chart.contour(
                    each.x.values, each.y.values, each.values, 5, colors="white", linewidths=0.7
                )
                chart.clabel(lines, fontsize=8)
        figure.colorbar(mesh, ax=charts, label=maps[0].output)


def plot_rerun(path: Path, title: str, rerun: Rerun) -> None:
    """Save a plot that compares a recorded drive with a new simulation of it.

    It shows the line that the car drove in each. Against time, it shows the speed, the slip angle, the
    differential lock, the first channel that differs and the distance between the two cars.
    """
    first = rerun.diverges.channel if rerun.diverges else ""
    names = {"time", "x", "y", "ground_speed", "slip_angle", first, *LOCKS}
    runs = []
    for frames in (rerun.recorded_frames, rerun.frames):
        table = np.array([[frame.get(name, 0.0) for name in names] for frame in frames])
        runs.append(dict(zip(names, table.T, strict=True)))
    old, new = runs
    used = [name for name in LOCKS if old[name].any() or new[name].any()]
    same_part = [name for name in used if name.partition(".")[0] == first.partition(".")[0]]
    rows = {"Speed, km/h": ("ground_speed", KMH), "Slip angle, °": ("slip_angle", np.degrees(1.0))}
    if used:
        lock = same_part[0] if same_part else used[0]
        rows[f"{lock}, %"] = (lock, 100.0)
    if first and first not in (*LOCKS, "speed", "x", "y"):
        rows[first] = first, 1.0
    with _figure(path, title, (12, 7.6)) as figure:
        titles = [*rows, "Distance apart, m"]
        path_chart, charts = _path_and_charts(figure, "Path, m, with a dot at the end", titles)
        for run, color, width in ((old, _BLUE, 2.4), (new, _ORANGE, 1.2)):
            path_chart.plot(run["x"], run["y"], "-o", markevery=[-1], color=color, linewidth=width)
            for chart, (name, scale) in zip(charts, rows.values(), strict=False):
                chart.plot(run["time"], scale * run[name], color=color, linewidth=width)
        charts[-1].plot(new["time"], np.hypot(new["x"] - old["x"], new["y"] - old["y"]), color=_GREY)
        charts[-1].set(xlabel="Time, s", ylim=(0, max(0.05, 1.1 * rerun.max_apart_m)))
        if rerun.diverges:
            at = [np.interp(rerun.diverges.time, old["time"], old[axis]) for axis in "xy"]
            path_chart.plot(*at, "x", color=_GREEN, markersize=10, markeredgewidth=2)
            for chart in charts:
                chart.axvline(rerun.diverges.time, color=_GREEN, linestyle="--", linewidth=1)
        labels = ["Recording", "Rerun"]
        if first:
            labels.append("First difference")
        _legend(figure, labels)
