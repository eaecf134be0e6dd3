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
from racer.cli.lab.json_output import experiment_json, stats_json
from racer.cli.lab.metric_flags import chosen_goal, goal_options
from racer.cli.lab.number_format import format_stats
from racer.cli.lab.progress import progress
from racer.cli.lab.terminal_tables import print_wide_table
from racer.cli.output_paths import OUTPUT, GuardedCommand
from racer.cli.printing import print_json, print_written, shown, warn
from racer.cli.process_setup import interrupted_status
from racer.files.errors import InputError, printable
from racer.files.output_failures import failing_alone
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
@click.option("--steps", type=click.IntRange(2, 200), default=9, show_default=True, help="Across each range.")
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
    """Drive a manoeuvre at each step of one or two parameters. Ctrl+C keeps what is done.

    A parameter is POSITION.PARAM or car.KEY, over its declared range. Add =LOW:HIGH for less, or =A,B,C.

    \b
    racer lab sweep power-exit center.min_lock --surface gravel --plot lock.png
    racer lab sweep braking car.brake_bias=0.5:0.9 center.preload_nm=0,250,500
    """
    with using_test_car(flags) as test_car:
        experiment, wanted = chosen_goal(experiment_of(manoeuvre, test_car, flags), metric, goal)
        spec = experiment.resolve_spec()
        tunables = [tunable for name in names for tunable in tunables_named(test_car.catalog, spec, name)]
        if not 1 <= len({tunable.name for tunable in tunables}) == len(tunables) <= 2:
            listed = ", ".join(tunable.name for tunable in tunables) or "nothing"
            raise InputError(f"a sweep takes one or two different parameters, and this names {listed}")
        sweep = Sweep(experiment, tunables, steps, seeds_from(experiment.conditions.seed, seeds or 1))
        runs, interrupt = len(sweep.points) * len(sweep.seeds), None
        try:
            with (
                progress(lambda done: (done / runs, f"{done} of {runs} runs")) as advance,
                Workers(jobs, advance) as workers,
            ):
                sweep.run(workers)
        except KeyboardInterrupt as caught:
            interrupt = caught
            click.echo(
                f"racer: interrupted, with {len(sweep.done())} of {len(sweep.points)} points done.", err=True
            )
    warn(sweep.faults)
    points = [_point_json(sweep, point) for point in sweep.done()]
    if table and points:
        with failing_alone():
            write_table(table, [point["values"] | point["metrics"] for point in points])
    if plot and points:
        from racer.lab.plots import plot_sweep

        with failing_alone():
            plot_sweep(plot, sweep, wanted)
    if as_json:
        best = None if (point := sweep.best(wanted)) is None else _point_json(sweep, point)
        about = {
            "seeds": sweep.seeds,
            "metric": wanted.name,
            "complete": not interrupt,
            "best": best,
            "points": points,
        }
        print_json(
            experiment_json(experiment) | about | {"faults": [asdict(fault) for fault in sweep.faults]}
        )
    elif points:
        _print(sweep, wanted)
        print_written(table, plot)
    if interrupt:
        click.get_current_context().exit(interrupted_status(interrupt))


def _point_json(sweep: Sweep, point: int) -> dict[str, Any]:
    all_stats = {metric.name: sweep.stats(point, metric) for metric in sweep.experiment.metrics}
    return {
        "values": {
            tunable.name: value for tunable, value in zip(sweep.tunables, sweep.points[point], strict=True)
        },
        "metrics": {name: stats.mean if stats else None for name, stats in all_stats.items()},
        "spread": {name: stats_json(stats) for name, stats in all_stats.items()},
    }


def _print(sweep: Sweep, metric: Metric) -> None:
    if len(sweep.tunables) == 1:
        metrics = sweep.experiment.metrics
        headings = [sweep.tunables[0].name, *(f">{each.name}" for each in metrics)]
        rows = [
            [shown(sweep.points[p][0]), *(format_stats(sweep.stats(p, each)) for each in metrics)]
            for p in sweep.done()
        ]
        print_wide_table(headings, rows, sweep.experiment.title)
    else:
        (across, down), (first, second) = sweep.axes, sweep.tunables
        all_stats = [
            [sweep.stats(x * len(down) + y, metric) for x in range(len(across))] for y in range(len(down))
        ]
        rows = [
            [shown(value), *(format_stats(s._replace(margin=None) if s else None) for s in row)]
            for value, row in zip(down, all_stats, strict=True)
        ]
        title = f"{sweep.experiment.title}. {metric.name}, with {first.name} across"
        print_wide_table([second.name, *(f">{shown(value)}" for value in across)], rows, title)
    if (best := sweep.best(metric)) is not None:
        flags = " ".join(
            f"--set {k.name}={shown(v)}" for k, v in zip(sweep.tunables, sweep.points[best], strict=True)
        )
        click.echo(
            printable(f"Best {metric.name} here: {format_stats(sweep.stats(best, metric))}, with {flags}")
        )
