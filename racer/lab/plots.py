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

if TYPE_CHECKING:
    from racer.lab.tuner import Tuner

COLORS = ("#1f6fd6", "#f08a12", "#1a9a62", "#c8324b", "#8a4fd8", "#56606e", "#14a8c0", "#a8860a")
_DASHES: tuple[Any, ...] = ("-", "--", ":", "-.")
_LEGEND_LETTERS = 130
"""About as many as fit across a figure."""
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


def _named(metric: Metric) -> str:
    return f"{metric.label}, {metric.unit}" if metric.unit else metric.label


def _rows(trace: Trace, lock: str, channels: ChannelUnits | None) -> dict[str, Any]:
    if channels:
        return {
            f"{name}, {unit}" if unit else name: trace.columns.get(name) for name, unit in channels.items()
        }
    return {
        "Speed, km/h": 3.6 * trace["ground_speed" if "ground_speed" in trace else "speed"],
        "Yaw rate, °/s": np.degrees(trace["yaw_rate"]) if "yaw_rate" in trace else None,
        "Slip angle, °": np.degrees(trace["slip_angle"]) if "slip_angle" in trace else None,
        f"{lock}, %": 100 * trace[lock] if lock in trace else None,
    }


def plot_comparison(path: Path, comparison: Comparison, channels: ChannelUnits | None = None) -> None:
    """The first seed's paths, and against distance its `channels` and the time gained.

    With no channels, it has the speed, yaw rate, slip and lock.
    """
    columns = comparison.columns
    lock = lock_channel([column.trace for column in columns]) or LOCKS[0]
    with _figure(path, comparison.title, (12, 7.2)) as figure:
        titles = [
            *_rows(columns[0].trace, lock, channels),
            *["Time gained on the first, s"] * (len(columns) > 1),
        ]
        grid = figure.add_gridspec(len(titles), 2, width_ratios=(2, 3))
        path_chart = figure.add_subplot(grid[:, 0], title="Path, m")
        path_chart.set_aspect("equal", adjustable="datalim")
        charts: list[Axes] = []
        for row, title in enumerate(titles):
            charts.append(figure.add_subplot(grid[row, 1], title=title, sharex=charts[0] if charts else None))
            charts[-1].tick_params(labelbottom=row == len(titles) - 1)
        charts[-1].set_xlabel("Distance, m")
        for number, column in enumerate(columns):
            trace, color = column.trace, _color(number)
            # The first is drawn wider, since others often lie right on it.
            width = (1.0 if trace["time"][-1] > 20 else 1.5) * (1.0 if number else 1.6)
            path_chart.plot(trace["x"], trace["y"], color=color, linewidth=width)
            path_chart.plot(trace["x"][-1], trace["y"][-1], "o", color=color)
            for chart, values in zip(charts, _rows(trace, lock, channels).values(), strict=False):
                if values is not None:
                    chart.plot(trace["distance"], values, color=color, linewidth=width)
            if len(columns) > 1:
                charts[-1].plot(*trace.gain_over(columns[0].trace), color=color)
        for chart in charts:
            # Rounding noise in a channel that is really 0 must not fill a chart.
            if np.ptp(chart.get_ylim()) < 0.02:
                chart.set_ylim(np.mean(chart.get_ylim()) + np.array([-0.01, 0.01]))
        _legend(figure, [column.label for column in columns])


def plot_sweep(path: Path, sweep: Sweep, metric: Metric) -> None:
    """Over one tunable, each metric as a curve with its 95% band. Over two, `metric` as a heat map."""
    if len(sweep.tunables) > 1:
        _plot_grid(path, sweep, metric)
        return
    shown = [
        metric,
        *(
            m
            for m in sweep.experiment.metrics
            if m.name != metric.name and any(sweep.stats(p, m) for p in sweep.done())
        ),
    ][:6]
    tunable, values = sweep.tunables[0], sweep.axes[0]
    numeric = all(isinstance(value, int | float) and not isinstance(value, bool) for value in values)
    order = np.argsort(values) if numeric else np.arange(len(values))
    xs = [values[point] if numeric else str(values[point]) for point in order]
    with _figure(path, sweep.experiment.title, (12, 6.4 if len(shown) > 3 else 4)) as figure:
        for number, each in enumerate(shown):
            chart = figure.add_subplot(
                1 + (len(shown) > 3),
                min(3, len(shown)),
                number + 1,
                title=_named(each)[:44],
                xlabel=tunable.name,
            )
            all_stats = [sweep.stats(int(point), each) for point in order]
            means = np.array([stats.mean if stats else nan for stats in all_stats])
            margins = np.array([(stats.margin or 0.0) if stats else nan for stats in all_stats])
            chart.plot(xs, means, "o-", color=_color(number > 0), markersize=4)
            chart.fill_between(
                xs, means - margins, means + margins, color=_color(number > 0), alpha=0.15, linewidth=0
            )
            if numeric and min(values) <= tunable.current <= max(values):
                chart.axvline(tunable.current, color=COLORS[5], linestyle=":", linewidth=1)


def _plot_grid(path: Path, sweep: Sweep, metric: Metric) -> None:
    all_stats = (sweep.stats(point, metric) for point in range(len(sweep.points)))
    means = (
        np.array([stats.mean if stats else nan for stats in all_stats])
        .reshape([len(a) for a in sweep.axes])
        .T
    )
    with _figure(path, sweep.experiment.title, (9, 6.4)) as figure:
        chart = figure.add_subplot(
            title=_named(metric), xlabel=sweep.tunables[0].name, ylabel=sweep.tunables[1].name
        )
        image = chart.imshow(
            means, "viridis_r" if metric.better == "less" else "viridis", origin="lower", aspect="auto"
        )
        chart.grid(False)
        for axis, values in zip((chart.xaxis, chart.yaxis), sweep.axes, strict=True):
            ticks = range(0, len(values), 1 + len(values) // 13)
            axis.set_ticks(
                ticks, [f"{values[n]:.3g}" if isinstance(values[n], float) else str(values[n]) for n in ticks]
            )
        if (best := sweep.best(metric)) is not None:
            chart.plot(
                *divmod(best, len(sweep.axes[1])), "*", color="white", markeredgecolor="black", markersize=18
            )
        figure.colorbar(image)


def plot_tuning(path: Path, tuner: "Tuner") -> None:
    """Each candidate's value on the search's own seeds, and the best so far."""
    scores = np.array([candidate.score for candidate in tuner.tried])
    with _figure(path, tuner.experiment.title, (10, 5)) as figure:
        chart = figure.add_subplot(
            title=f"{_named(tuner.metric)}, on the seeds of the search", xlabel="Candidate"
        )
        numbers = np.arange(1, len(scores) + 1)
        chart.plot(numbers, tuner.sign * scores, ".", color=COLORS[0], alpha=0.5)
        chart.step(
            numbers, tuner.sign * np.minimum.accumulate(scores), color=COLORS[1], where="post", linewidth=2
        )
        if len(known := scores[scores < inf]) > 1 and (
            span := max(np.quantile(known, 0.9), known[0]) - known.min()
        ):
            chart.set_ylim(*sorted(tuner.sign * (known.min() + span * np.array([-0.05, 1.1]))))


def plot_dyno(path: Path, title: str, runs: Sequence[DynoRun]) -> None:
    """Torque and power against revs: a colour for each map, and a dash for each pedal."""
    labels, pedals = (
        list(dict.fromkeys(run.label for run in runs)),
        sorted({p.pedal for p in runs}, reverse=True),
    )
    with _figure(path, title, (12, 5.4)) as figure:
        torque, power = (
            figure.add_subplot(1, 2, n, title=t, xlabel="rpm")
            for n, t in ((1, "Torque, Nm"), (2, "Power, kW"))
        )
        for run in runs:
            number, dash = labels.index(run.label), _DASHES[pedals.index(run.pedal) % len(_DASHES)]
            for chart, values in ((torque, run.torque_nm), (power, run.power_kw)):
                # Maps often agree at full pedal, so the first is drawn widest.
                chart.plot(
                    run.rpm, values, dash, color=_color(number), linewidth=max(1.2, 2.6 - 0.9 * number)
                )
        lines = [
            Line2D([], [], color=COLORS[5], linestyle=_DASHES[n % len(_DASHES)]) for n in range(len(pedals))
        ]
        power.legend(lines, [f"{100 * pedal:g}% pedal" for pedal in pedals], loc="upper left")
        _legend(figure, labels)


def plot_maps(path: Path, title: str, maps: Sequence[PartMap]) -> None:
    """Heat maps side by side, on one scale."""
    every = np.array([each.values for each in maps])
    low, high = (0.0, 1.0) if maps[0].output == "lock" else (float(every.min()), float(every.max()))
    with _figure(path, title, (2 + 4.6 * len(maps), 5.2)) as figure:
        charts = [figure.add_subplot(1, len(maps), number + 1) for number in range(len(maps))]
        for chart, each in zip(charts, maps, strict=True):
            chart.set(title=printable(each.label), xlabel=each.x.name, ylabel=each.y.name)
            chart.grid(False)
            mesh = chart.pcolormesh(
                each.x.values, each.y.values, each.values, vmin=low, vmax=high, shading="gouraud"
            )
            if np.ptp(each.values) > 0.02 * (high - low):
                lines = chart.contour(
                    each.x.values, each.y.values, each.values, 5, colors="white", linewidths=0.7
                )
                chart.clabel(lines, fontsize=8)
        figure.colorbar(mesh, ax=charts, label=maps[0].output)


def plot_rerun(path: Path, title: str, rerun: Rerun) -> None:
    """Both paths, and against time the speed, slip, lock, first channel to differ and distance apart."""
    first = rerun.diverges.channel if rerun.diverges else ""
    names = {"time", "x", "y", "ground_speed", "slip_angle", first, *LOCKS}
    runs = []
    for frames in (rerun.recorded_frames, rerun.frames):
        table = np.array([[frame.get(name, 0.0) for name in names] for frame in frames])
        runs.append(dict(zip(names, table.T, strict=True)))
    old, new = runs
    used = [name for name in LOCKS if old[name].any() or new[name].any()]
    same_part = [name for name in used if name.partition(".")[0] == first.partition(".")[0]]
    rows = {"Speed, km/h": ("ground_speed", 3.6), "Slip angle, °": ("slip_angle", np.degrees(1.0))}
    rows |= {f"{lock}, %": (lock, 100.0) for lock in (same_part or used)[:1]}
    if first and first not in (*LOCKS, "speed", "x", "y"):
        rows[first] = first, 1.0
    with _figure(path, title, (12, 7.6)) as figure:
        grid = figure.add_gridspec(len(rows) + 1, 2, width_ratios=(2, 3))
        path_chart = figure.add_subplot(grid[:, 0], title="Path, m, with a dot at the end")
        path_chart.set_aspect("equal", adjustable="datalim")
        charts: list[Axes] = []
        for row, name in enumerate([*rows, "Distance apart, m"]):
            charts.append(figure.add_subplot(grid[row, 1], title=name, sharex=charts[0] if charts else None))
            charts[-1].tick_params(labelbottom=row == len(rows))
        for number, run in enumerate(runs):
            color, width = _color(number), 1.2 if number else 2.4
            path_chart.plot(run["x"], run["y"], "-o", markevery=[-1], color=color, linewidth=width)
            for chart, (name, scale) in zip(charts, rows.values(), strict=False):
                chart.plot(run["time"], scale * run[name], color=color, linewidth=width)
        charts[-1].plot(new["time"], np.hypot(new["x"] - old["x"], new["y"] - old["y"]), color=COLORS[5])
        charts[-1].set(xlabel="Time, s", ylim=(0, max(0.05, 1.1 * rerun.max_apart_m)))
        if rerun.diverges:
            at = [np.interp(rerun.diverges.time, old["time"], old[axis]) for axis in "xy"]
            path_chart.plot(*at, "x", color=_color(2), markersize=10, markeredgewidth=2)
            for chart in charts:
                chart.axvline(rerun.diverges.time, color=_color(2), linestyle="--", linewidth=1)
        _legend(figure, ["Recording", "Rerun", *["First difference"] * bool(first)])
