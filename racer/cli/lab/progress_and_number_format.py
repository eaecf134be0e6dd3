"""Progress display and number formatting for the lab's commands."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from time import monotonic
from typing import Any

import click

from racer.files.errors import printable
from racer.lab.experiment import Experiment
from racer.lab.stats import SampleStats

LOG_EVERY_S = 10.0


def format_value(value: float | None, signed: bool = False) -> str:
    """Format a value to about four significant digits."""
    if value is None:
        return "-"
    decimals = 0 if isinstance(value, int) else sum(abs(value) < power for power in (10, 100, 1000))
    return f"{round(value, decimals) + 0.0:{'+' * signed}.{decimals}f}"


def format_stats(stats: SampleStats | None, signed: bool = False) -> str:
    """Format a mean, with its 95% margin if it has one."""
    if stats is None or stats.margin is None:
        return format_value(stats.mean if stats else None, signed)
    return f"{format_value(stats.mean, signed)} ± {format_value(stats.margin)}"


def stats_json(stats: SampleStats | None) -> dict[str, Any] | None:
    """The statistics as JSON data."""
    return stats._asdict() if stats else None


def experiment_json(experiment: Experiment) -> dict[str, Any]:
    """The experiment's description, with which every command's JSON begins."""
    return {
        "manoeuvre": experiment.name,
        "car": experiment.resolve_spec().id,
        "conditions": experiment.conditions.model_dump(exclude_none=True),
        "units": {metric.name: metric.unit for metric in experiment.metrics},
    }


@contextmanager
def progress(status: Callable[[int], tuple[float, str]]) -> Iterator[Callable[[], None]]:
    """A progress display, which gives a function to call after each run.

    `status` turns the number of runs done into a fraction and a text. A terminal gets a bar on standard
    error, and anything else a line now and then.
    """
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

    console, done, logged = Console(stderr=True), 0, monotonic()
    columns = (BarColumn(), TimeElapsedColumn(), TextColumn("{task.description}", markup=False))
    with Progress(
        *columns, console=console, transient=True, disable=not sys.stderr.isatty(), redirect_stdout=False
    ) as bar:
        task = bar.add_task("starting", total=1.0)

        def advance() -> None:
            nonlocal done, logged
            done += 1
            share, text = status(done)
            bar.update(task, completed=min(share, 0.999), description=printable(text))
            if bar.disable and monotonic() > logged + LOG_EVERY_S:
                logged = monotonic()
                click.echo(printable(f"racer: {min(share, 1):.0%}, {text}"), err=True)

        yield advance
