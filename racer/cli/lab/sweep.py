"""`racer lab sweep`: drives a manoeuvre across the range of one or two parameters."""

from dataclasses import asdict
from pathlib import Path
from typing import Any, Literal

import click

from racer.cli.lab.flags import (
    MANOEUVRE_HELP,
    experiment_of,
    experiment_options,
    jobs_option,
    output_options,
    seeds_option,
    using_test_car,
)
from racer.cli.lab.json_output import experiment_json, metrics_json
from racer.cli.lab.metric_flags import chosen_goal, goal_options
from racer.cli.lab.number_format import format_mean, format_stats
from racer.cli.lab.progress import counted_progress
from racer.cli.lab.terminal_tables import print_wide_table
from racer.cli.output_paths import OUTPUT, GuardedCommand
from racer.cli.printing import print_json, print_lines, print_written, shown, warn
from racer.cli.process_setup import interrupted_status
from racer.files.errors import InputError
from racer.files.output_failures import reporting_write_errors
from racer.lab.comparison import seeds_from
from racer.lab.manoeuvres.base import Metric
from racer.lab.sweep import Sweep
from racer.lab.tunables import tunables_named
from racer.lab.workers import Workers
from racer.session.telemetry_csv import write_table


@click.command("sweep", cls=GuardedCommand, epilog=MANOEUVRE_HELP)
@click.argument("manoeuvre")
@click.argument("names", nargs=-1, required=True, metavar="PARAM [PARAM]")
@experiment_options
@click.option(
    "--steps", type=click.IntRange(2, 200), default=9, show_default=True, help="Points across each range."
)
@goal_options
@seeds_option
@click.option("--csv", "table", type=OUTPUT, metavar="F.csv", help="Write every metric at every point.")
@jobs_option
@output_options
def command(
    manoeuvre: str,
    names: tuple[str, ...],
    steps: int,
    metric: str | None,
    goal: Literal["less", "more"] | None,
    seeds: int | None,
    table: Path | None,
    jobs: int | None,
    plot: Path | None,
    as_json: bool,
    **flags: Any,
) -> None:
    """Drive a manoeuvre at each step of one or two parameters. Ctrl+C keeps the finished points.

    A parameter is POSITION.PARAM or car.KEY, over its declared range. Add =LOW:HIGH or =A,B,C to narrow it.

    \b
    racer lab sweep power-exit center.min_lock --surface gravel --plot lock.png
    racer lab sweep braking car.brake_bias=0.5:0.9 center.preload_nm=0,250,500
    """
    with using_test_car(flags) as test_car:
        experiment, wanted = chosen_goal(experiment_of(manoeuvre, test_car, flags), metric, goal)
        spec = experiment.resolve_spec()
        tunables = [tunable for name in names for tunable in tunables_named(test_car.catalog, spec, name)]
        has_repeats = len({tunable.name for tunable in tunables}) < len(tunables)
        if has_repeats or len(tunables) not in (1, 2):
            listed = ", ".join(tunable.name for tunable in tunables) or "nothing"
            raise InputError(f"a sweep takes one or two different parameters, and this names {listed}")
        sweep = Sweep(experiment, tunables, steps, seeds_from(experiment.conditions.seed, seeds or 1))
        runs = len(sweep.points) * len(sweep.seeds)
        interrupt = None
        try:
            with counted_progress(runs) as advance, Workers(jobs, advance) as workers:
                sweep.run(workers)
        except KeyboardInterrupt as caught:
            interrupt = caught
            click.echo(
                f"racer: interrupted, with {len(sweep.done())} of {len(sweep.points)} points done.", err=True
            )
    warn(sweep.faults)
    points = [_point_json(sweep, point) for point in sweep.done()]
    if table and points:
        with reporting_write_errors():
            write_table(table, [point["values"] | point["metrics"] for point in points])
    if plot and points:
        from racer.lab.plots import plot_sweep

        with reporting_write_errors():
            plot_sweep(plot, sweep, wanted)
    if as_json:
        best = sweep.best(wanted)
        print_json(
            {
                **experiment_json(experiment),
                "seeds": sweep.seeds,
                "metric": wanted.name,
                "complete": not interrupt,
                "best": None if best is None else _point_json(sweep, best),
                "points": points,
                "faults": [asdict(fault) for fault in sweep.faults],
            }
        )
    elif points:
        _print(sweep, wanted)
        print_written(table, plot)
    if interrupt:
        click.get_current_context().exit(interrupted_status(interrupt))


def _values_at(sweep: Sweep, point: int) -> dict[str, Any]:
    """Return the value of each swept parameter at the point with index `point`, by name."""
    return {tunable.name: value for tunable, value in zip(sweep.tunables, sweep.points[point], strict=True)}


def _point_json(sweep: Sweep, point: int) -> dict[str, Any]:
    stats_by_metric = {metric.name: sweep.stats(point, metric) for metric in sweep.experiment.metrics}
    return {"values": _values_at(sweep, point), **metrics_json(stats_by_metric)}


def _print(sweep: Sweep, metric: Metric) -> None:
    if len(sweep.tunables) == 1:
        _print_one_parameter(sweep)
    else:
        _print_two_parameters(sweep, metric)
    best = sweep.best(metric)
    if best is not None:
        flags = " ".join(f"--set {name}={shown(value)}" for name, value in _values_at(sweep, best).items())
        print_lines(f"Best {metric.name} here: {format_stats(sweep.stats(best, metric))}, with {flags}")


def _print_one_parameter(sweep: Sweep) -> None:
    """Print a row for each finished point, with a column for every metric."""
    metrics = sweep.experiment.metrics
    columns = [sweep.tunables[0].name, *(f">{metric.name}" for metric in metrics)]
    rows = []
    for point in sweep.done():
        cells = [format_stats(sweep.stats(point, metric)) for metric in metrics]
        rows.append([shown(sweep.points[point][0]), *cells])
    print_wide_table(columns, rows, sweep.experiment.title)


def _print_two_parameters(sweep: Sweep, metric: Metric) -> None:
    """Print the mean of `metric` in a grid, with the first parameter across and the second down."""
    across, down = sweep.tunables
    across_values, down_values = sweep.axes
    rows = []
    for y, value in enumerate(down_values):
        points = [x * len(down_values) + y for x in range(len(across_values))]
        rows.append([shown(value), *(format_mean(sweep.stats(point, metric)) for point in points)])
    columns = [down.name, *(f">{shown(value)}" for value in across_values)]
    print_wide_table(columns, rows, f"{sweep.experiment.title}. {metric.name}, with {across.name} across")
