"""`racer lab compare`: compares parts, setups or logged laps."""

from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Any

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
from racer.cli.lab.metric_flags import channel_options, chosen_channels
from racer.cli.lab.number_format import format_stats
from racer.cli.lab.progress import progress
from racer.cli.lab.terminal_tables import print_key, print_wide_table, short_names
from racer.cli.output_paths import GuardedCommand
from racer.cli.printing import print_json, print_written, warn
from racer.files.errors import InputError
from racer.files.output_failures import failing_alone
from racer.lab.comparison import Comparison, compare, seeds_from
from racer.lab.experiment import MANOEUVRES
from racer.lab.logged_laps import compare_logs, logged_channels
from racer.lab.manoeuvres.lap import LAP
from racer.lab.stats import SampleStats
from racer.lab.workers import Workers

MAX_COLUMNS = 8
LAP_SEEDS = 5
"""The default number of seeds for a lap. The driver varies, so one lap each would compare only noise."""


@click.command("compare", cls=GuardedCommand, epilog=MANOEUVRE_HELP)
@click.argument("what", nargs=-1, required=True, metavar="MANOEUVRE VARIANT... | FILE...")
@experiment_options
@seeds_option
@click.option(
    "--lap", "laps", type=int, multiple=True, metavar="N", help="Of each file, in turn. By default, its best."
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
        raise InputError(f"up to {MAX_COLUMNS} can be compared; for more, use `racer lab sweep`")
    about: dict[str, Any] = {}
    if what[0].lower() not in MANOEUVRES and (Path(what[0]).suffix or Path(what[0]).is_file()):
        if seeds or any(value not in (None, ()) for value in flags.values()):
            raise InputError(
                "files are compared as they are; of the flags, "
                "only --lap, --metric, --channel, --plot and --json apply"
            )
        paths = [Path(name).expanduser() for name in what]
        offers = [partial(logged_channels, path) for path in paths]
        wanted = chosen_channels(metrics, channels, plot, LAP.metrics, offers)
        comparison = compare_logs(paths, laps, wanted.metrics, list(wanted.plotted))
    else:
        with using_test_car(flags) as test_car:
            base = experiment_of(what[0], test_car, flags)
            if len(what) < 2 or laps:
                raise InputError("name what to compare, such as `open split_shaft`; --lap is only for files")
            test_cars = [test_car] * (len(what) == 2) + [test_car.variant(text) for text in what[1:]]
            experiments = [experiment_of(what[0], each, flags) for each in test_cars]
            wanted = chosen_channels(metrics, channels, plot, base.metrics, [e.channels for e in experiments])
            base, *experiments = (e.measuring(wanted.metrics, wanted.plotted) for e in (base, *experiments))
            chosen = seeds_from(base.conditions.seed, seeds or (LAP_SEEDS if base.name == "lap" else 1))
            runs = len(experiments) * len(chosen)
            with (
                progress(lambda done: (done / runs, f"{done} of {runs} runs")) as advance,
                Workers(jobs or (1 if len(chosen) == 1 else None), advance) as workers,
            ):
                comparison = compare(experiments, chosen, workers)
        about = experiment_json(base) | {"seeds": chosen}
    warn(dict.fromkeys(fault for column in comparison.columns for fault in column.faults))
    if plot:
        from racer.lab.plots import plot_comparison

        with failing_alone():
            plot_comparison(plot, comparison, wanted.plotted)
    if as_json:
        print_json(
            {"units": {m.name: m.unit for m in comparison.metrics}} | about | {"runs": _as_json(comparison)}
        )
        return
    _print(comparison)
    print_written(plot)


def _as_json(comparison: Comparison) -> list[dict[str, Any]]:
    found = []
    for column in comparison.columns:
        all_stats = {metric.name: SampleStats.of(column.values(metric)) for metric in comparison.metrics}
        found.append(
            {
                "label": column.label,
                "metrics": {name: stats.mean if stats else None for name, stats in all_stats.items()},
                "spread": {name: stats_json(stats) for name, stats in all_stats.items()},
                "change": {m.name: stats_json(comparison.change(column, m)) for m in comparison.metrics},
                "faults": [asdict(fault) for fault in column.faults],
            }
        )
    return found


def _print(comparison: Comparison) -> None:
    (first, *others), rows = comparison.columns, []
    for metric in comparison.metrics:
        row = [f"{metric.label}, {metric.unit}".rstrip(", ")]
        for column in comparison.columns:
            stats, change = SampleStats.of(column.values(metric)), comparison.change(column, metric)
            row.append(format_stats(stats._replace(margin=None) if stats else None))
            if column is not first:
                row.append(
                    format_stats(change, signed=True) + (" *" if change and change.significant else "  ")
                )
        rows.append(row)
    names = [column.label for column in comparison.columns]
    labels = [
        f">{name}{' (failed)' * bool(column.faults)}"
        for name, column in zip(short_names(names), comparison.columns, strict=True)
    ]
    print_wide_table(
        ("", labels[0], *(heading for label in labels[1:] for heading in (label, ">change  "))),
        rows,
        comparison.title,
        together=range(3, 2 * len(labels), 2),
    )
    print_key(names)
    if others and len(first.runs) > 1:
        click.echo(f"Means of {len(first.runs)} seeds. Changes are seed by seed, ± 95%. * is more than luck.")
