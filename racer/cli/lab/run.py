"""`racer lab run`."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

import click

from racer.cli.common import FILE, print_json, print_table, say_written, warn
from racer.cli.lab.flags import MANOEUVRE_HELP, output_options, trial_of, trial_options, using_subject
from racer.cli.lab.report import figure, trial_json
from racer.lab.comparison import Column, Comparison
from racer.lab.trace import Trace
from racer.session.telemetry_csv import csv_telemetry


@click.command("run", epilog=MANOEUVRE_HELP)
@click.argument("manoeuvre")
@trial_options
@click.option("--telemetry", type=FILE, metavar="F.csv", help="Write every channel.")
@output_options
def command(manoeuvre: str, telemetry: Path | None, plot: Path | None, as_json: bool, **flags: Any) -> None:
    """Drive one manoeuvre, and print its figures."""
    with using_subject(flags) as subject:
        trial = trial_of(manoeuvre, subject, flags)
        run = trial.run()
    warn(run.faults)
    if telemetry:
        with csv_telemetry(telemetry) as table:
            for frame in run.frames:
                table.write(frame)
    if plot:
        from racer.lab.plots import plot_comparison

        plot_comparison(plot, Comparison(trial.title, (), [Column(subject.label, (), Trace.of(run.frames))]))
    if as_json:
        print_json(trial_json(trial) | {"metrics": run.metrics, "faults": [asdict(f) for f in run.faults]})
        return
    rows = ((m.label, figure(run.metrics[m.name]), m.unit, m.name) for m in trial.manoeuvre.metrics)
    print_table(("Metric", ">Value", "Unit", "Name"), rows, trial.title)
    say_written(telemetry, plot)
