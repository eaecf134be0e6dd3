"""Outputs that fail alone: the command warns, finishes its other work, and ends with a failing status."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from racer.files.errors import WriteError
from racer.files.input_warnings import warn_once

failed: set[Path | None] = set()
"""The outputs of the running command that could not be written in full."""


def report_failure(error: WriteError, outcome: str = "") -> None:
    """Warn that an output has failed. `outcome` says what was kept of it."""
    failed.add(error.file)
    text = f"{error}. {outcome}" if outcome else str(error)
    warn_once(text, text)


@contextmanager
def failing_alone() -> Iterator[None]:
    """A context that reports a file which cannot be written, instead of raising."""
    try:
        yield
    except WriteError as error:
        report_failure(error)
