"""The progress display of the lab's commands."""

import sys
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from time import monotonic

import click

from racer.files.errors import printable

LOG_EVERY_S = 10.0
"""Time between progress lines when standard error is not a terminal, in seconds."""
ALMOST_DONE = 0.999
"""The largest fraction complete that the progress bar is given.

At 1, the `rich` library would treat the job as finished and stop the bar's clock.
"""


@contextmanager
def progress(status: Callable[[int], tuple[float, str]]) -> Iterator[Callable[[], None]]:
    """Show progress on standard error, and yield a function to call after each run.

    `status` takes the number of runs done, and returns the fraction complete and a text to show. A terminal
    shows a bar. Any other stream gets a line every `LOG_EVERY_S`.
    """
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

    runs_done = 0
    last_logged = monotonic()
    with Progress(
        BarColumn(),
        TimeElapsedColumn(),
        TextColumn("{task.description}", markup=False),
        console=Console(stderr=True),
        transient=True,
        disable=not sys.stderr.isatty(),
        redirect_stdout=False,
    ) as bar:
        task = bar.add_task("starting", total=1.0)

        def advance() -> None:
            nonlocal runs_done, last_logged
            runs_done += 1
            fraction, text = status(runs_done)
            bar.update(task, completed=min(fraction, ALMOST_DONE), description=printable(text))
            if bar.disable and monotonic() > last_logged + LOG_EVERY_S:
                last_logged = monotonic()
                click.echo(printable(f"racer: {min(fraction, 1):.0%}, {text}"), err=True)

        yield advance


def counted_progress(runs: int) -> AbstractContextManager[Callable[[], None]]:
    """Return a `progress` context for a job with a known number of runs."""
    return progress(lambda done: (done / runs, f"{done} of {runs} runs"))
