"""How the lab's commands show progress and print figures."""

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


def figure(value: float | None, signed: bool = False) -> str:
    """To about four figures."""
    if value is None:
        return "-"
    places = 0 if isinstance(value, int) else sum(abs(value) < power for power in (10, 100, 1000))
    return f"{round(value, places) + 0.0:{'+' * signed}.{places}f}"


def spread_words(spread: SampleStats | None, signed: bool = False) -> str:
    """A mean, with its 95% margin if it has one."""
    if spread is None or spread.margin is None:
        return figure(spread.mean if spread else None, signed)
    return f"{figure(spread.mean, signed)} ± {figure(spread.margin)}"


def spread_json(spread: SampleStats | None) -> dict[str, Any] | None:
    """A spread in JSON."""
    return spread._asdict() if spread else None


def trial_json(trial: Experiment) -> dict[str, Any]:
    """What was driven, as every command's JSON begins."""
    return {
        "manoeuvre": trial.name,
        "car": trial.build().id,
        "conditions": trial.conditions.model_dump(exclude_none=True),
        "units": {metric.name: metric.unit for metric in trial.manoeuvre.metrics},
    }


@contextmanager
def progress(status: Callable[[int], tuple[float, str]]) -> Iterator[Callable[[], None]]:
    """Gives a function to call after each run. From the number done, `status` makes a share and some words.

    A terminal gets a bar on standard error, and anything else a line now and then.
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
            share, words = status(done)
            bar.update(task, completed=min(share, 0.999), description=printable(words))
            if bar.disable and monotonic() > logged + LOG_EVERY_S:
                logged = monotonic()
                click.echo(printable(f"racer: {min(share, 1):.0%}, {words}"), err=True)

        yield advance
