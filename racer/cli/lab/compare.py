"""`racer lab compare`: compares parts, setups or logged laps."""

from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import click

from racer.cli.corner_table import corners_json, print_corners
from racer.cli.lab.flags import (
    MANOEUVRE_HELP,
    experiment_of,
    experiment_options,
    jobs_option,
    output_options,
    seeds_option,
    using_test_car,
)
from racer.cli.lab.json_output import experiment_json, metrics_json, stats_json
from racer.cli.lab.metric_flags import channel_options, chosen_channels
from racer.cli.lab.number_format import format_mean, format_stats
from racer.cli.lab.progress import counted_progress
from racer.cli.lab.terminal_tables import print_key, print_wide_table, short_names
from racer.cli.output_paths import GuardedCommand
from racer.cli.plugin_loading import using_catalog
from racer.cli.printing import print_json, print_written, warn
from racer.files.errors import InputError
from racer.files.output_failures import reporting_write_errors
from racer.lab.comparison import Column, Comparison, compare, seeds_from
from racer.lab.experiment import MANOEUVRES, Experiment
from racer.lab.log_file import log_files
from racer.lab.logged_laps import compare_logs
from racer.lab.manoeuvres.base import Metric
from racer.lab.manoeuvres.lap import LAP
from racer.lab.stats import SampleStats
from racer.lab.workers import Workers

MAX_COLUMNS = 8
LAP_SEEDS = 5
"""The default number of random seeds on which each variant is run when comparing whole laps.

The AI's driving varies with the seed, so a single lap would mostly show chance differences.
"""


@click.command("compare", cls=GuardedCommand, epilog=MANOEUVRE_HELP)
@click.argument("what", nargs=-1, required=True, metavar="MANOEUVRE VARIANT... | FILE...")
@experiment_options
@seeds_option
@click.option(
    "--lap",
    "laps",
    type=int,
    multiple=True,
    metavar="N",
    help="The lap to take from each file, in turn. By default, the best lap.",
)
@channel_options
@jobs_option
@output_options
def command(
    what: tuple[str, ...],
    seeds: int | None,
    laps: tuple[int, ...],
    metrics: tuple[str, ...],
    channels: tuple[str, ...],
    jobs: int | None,
    plot: Path | None,
    as_json: bool,
    **flags: Any,
) -> None:
    """Put parts or setups side by side, or laps from telemetry files or replays.

    A variant is `stock`, a part, a car, a setup, POSITION=PART[:PRESET] or POSITION.PARAM=VALUE. Join several
    with +. One variant alone is compared with the car as it is.

    \b
    racer lab compare power-exit wrc_active open split_shaft --surface gravel --plot exit.png
    racer lab compare monday.csv tuesday.csv --plot laps.png
    """
    if max(len(what) - 1, len(laps)) > MAX_COLUMNS:
        raise InputError(
            f"up to {MAX_COLUMNS} variants or laps can be compared; for more, use `racer lab sweep`"
        )
    context: dict[str, Any] = {}
    if _names_a_file(what[0]):
        if seeds or any(value not in (None, ()) for value in flags.values()):
            raise InputError(
                "files are compared as they are; of the flags, "
                "only --lap, --metric, --channel, --plot and --json apply"
            )
        files = log_files([Path(name).expanduser() for name in what])
        wanted = chosen_channels(metrics, channels, plot, LAP.metrics, [file.units for file in files])
        with using_catalog(()) as catalog:
            comparison = compare_logs(catalog, files, laps, wanted.metrics, list(wanted.plotted))
    else:
        manoeuvre, *variants = what
        with using_test_car(flags) as test_car:
            base = experiment_of(manoeuvre, test_car, flags)
            if not variants or laps:
                raise InputError("name what to compare, such as `open split_shaft`; --lap is only for files")
            test_cars = [test_car.variant(text) for text in variants]
            if len(variants) == 1:
                test_cars.insert(0, test_car)
            experiments = [experiment_of(manoeuvre, variant, flags) for variant in test_cars]
            wanted = chosen_channels(
                metrics, channels, plot, base.metrics, [experiment.channels for experiment in experiments]
            )
            base = base.measuring(wanted.metrics, wanted.plotted)
            experiments = [experiment.measuring(wanted.metrics, wanted.plotted) for experiment in experiments]
            default_seeds = LAP_SEEDS if base.name == "lap" else 1
            seed_values = seeds_from(base.conditions.seed, seeds or default_seeds)
            comparison = _run(experiments, seed_values, jobs)
        context = experiment_json(base) | {"seeds": seed_values}
    warn(dict.fromkeys(fault for column in comparison.columns for fault in column.faults))
    if plot:
        from racer.lab.plots import plot_comparison

        with reporting_write_errors():
            plot_comparison(plot, comparison, wanted.plotted)
    if as_json:
        units = {metric.name: metric.unit for metric in comparison.metrics}
        runs = [_column_json(comparison, column) for column in comparison.columns]
        print_json({"units": units, **context, "runs": runs})
        return
    _print(comparison)
    _print_corners(comparison)
    print_written(plot)


def _names_a_file(argument: str) -> bool:
    """Return whether the command's first argument is a file, as opposed to a manoeuvre."""
    if argument.lower() in MANOEUVRES:
        return False
    path = Path(argument)
    return path.suffix != "" or path.is_file()


def _run(experiments: Sequence[Experiment], seeds: Sequence[int], jobs: int | None) -> Comparison:
    """Run every experiment with every random seed, showing progress, and return the comparison.

    `jobs` is the number of worker processes. If it is None and there is only one seed, one process is used.
    """
    if jobs is None and len(seeds) == 1:
        jobs = 1
    with counted_progress(len(experiments) * len(seeds)) as advance, Workers(jobs, advance) as workers:
        return compare(experiments, seeds, workers)


def _column_json(comparison: Comparison, column: Column) -> dict[str, Any]:
    metrics = comparison.metrics
    laps = None if column is comparison.columns[0] else comparison.against_first(column)
    return {
        "label": column.label,
        **metrics_json({metric.name: SampleStats.of(column.values(metric)) for metric in metrics}),
        "change": {metric.name: stats_json(comparison.change(column, metric)) for metric in metrics},
        "faults": [asdict(fault) for fault in column.faults],
        **(corners_json(laps) if laps else {}),
    }


def _metric_row(comparison: Comparison, metric: Metric) -> list[str]:
    """Return the cells of the comparison table's row for `metric`.

    The row has the metric's label and each variant's mean. Every variant but the first also has its
    difference from the first, marked `*` if significant.
    """
    row = [f"{metric.label}, {metric.unit}".rstrip(", ")]
    for column in comparison.columns:
        row.append(format_mean(SampleStats.of(column.values(metric))))
        if column is not comparison.columns[0]:
            change = comparison.change(column, metric)
            mark = "*" if change and change.significant else " "
            row.append(f"{format_stats(change, signed=True)} {mark}")
    return row


def _print(comparison: Comparison) -> None:
    first, *others = comparison.columns
    names = [column.label for column in comparison.columns]
    headings = [""]
    change_indexes = []
    for name, column in zip(short_names(names), comparison.columns, strict=True):
        headings.append(f">{name} (failed)" if column.faults else f">{name}")
        if column is not first:
            change_indexes.append(len(headings))
            headings.append(">change  ")
    rows = [_metric_row(comparison, metric) for metric in comparison.metrics]
    print_wide_table(headings, rows, comparison.title, attached=change_indexes)
    print_key(names)
    if others and len(first.runs) > 1:
        click.echo(f"Means of {len(first.runs)} seeds. Changes are seed by seed, ± 95%. * is more than luck.")


def _print_corners(comparison: Comparison) -> None:
    """Print a table of corners for each lap after the first, and say which seed the laps and plot are of."""
    first, *others = comparison.columns
    for column in others:
        if laps := comparison.against_first(column):
            click.echo()
            print_corners(laps, column.label, first.label)
    if comparison.seed is not None:
        shown = "The corners and a plot show" if comparison.level else "A plot shows"
        click.echo(f"{shown} seed {comparison.seed} alone.")
