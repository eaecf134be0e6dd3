"""`racer lab run`: drives one manoeuvre and prints its metrics."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

import click

from racer.cli.lab.flags import (
    MANOEUVRE_HELP,
    experiment_of,
    experiment_options,
    output_options,
    using_test_car,
)
from racer.cli.lab.json_output import experiment_json
from racer.cli.lab.metric_flags import channel_options, chosen_channels
from racer.cli.lab.number_format import format_value
from racer.cli.output_paths import OUTPUT, GuardedCommand
from racer.cli.printing import print_json, print_written, warn
from racer.cli.tables import print_table
from racer.files.output_failures import reporting_write_errors
from racer.lab.comparison import Column, Comparison
from racer.lab.trace import Trace
from racer.session.telemetry_csv import csv_telemetry


@click.command("run", cls=GuardedCommand, epilog=MANOEUVRE_HELP)
@click.argument("manoeuvre")
@experiment_options
@click.option("--telemetry", type=OUTPUT, metavar="F.csv", help="Write every channel.")
@channel_options
@output_options
def command(
    manoeuvre: str,
    metrics: tuple[str, ...],
    channels: tuple[str, ...],
    telemetry: Path | None,
    plot: Path | None,
    as_json: bool,
    **flags: Any,
) -> None:
    """Drive one manoeuvre, and print its metrics."""
    with using_test_car(flags) as test_car:
        experiment = experiment_of(manoeuvre, test_car, flags)
        chosen = chosen_channels(metrics, channels, plot, experiment.metrics, [experiment.channels])
        experiment = experiment.measuring(chosen.metrics)
        run = experiment.run()
    warn(run.faults)
    if telemetry:
        with csv_telemetry(telemetry) as table:
            for frame in run.frames:
                table.write(frame)
    if plot:
        from racer.lab.plots import plot_comparison

        column = Column(test_car.label, (), Trace.of(run.frames, chosen=chosen.plotted))
        with reporting_write_errors():
            plot_comparison(plot, Comparison(experiment.title, (), [column]), chosen.plotted)
    if as_json:
        faults = [asdict(fault) for fault in run.faults]
        print_json(experiment_json(experiment) | {"metrics": run.metrics, "faults": faults})
        return
    rows = [
        (metric.label, format_value(run.metrics[metric.name]), metric.unit, metric.name)
        for metric in experiment.metrics
    ]
    print_table(("Metric", ">Value", "Unit", "Name"), rows, experiment.title)
    print_written(telemetry, plot)
