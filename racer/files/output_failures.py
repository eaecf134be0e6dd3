"""Non-fatal write failures: the command warns, finishes its other work, and exits with a failing status."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from racer.files.errors import WriteError
from racer.files.input_warnings import warn_once

failed: set[Path | None] = set()
"""The paths of the output files that the running command could not write in full."""


def report_failure(error: WriteError, outcome: str = "") -> None:
    """Warn that an output file could not be written. `outcome` says how much of the file was kept."""
    failed.add(error.file)
    text = f"{error}. {outcome}" if outcome else str(error)
    warn_once(text, text)


@contextmanager
def reporting_write_errors() -> Iterator[None]:
    """A context that turns a `WriteError` into a warning, and records the failure for the exit status."""
    try:
        yield
    except WriteError as error:
        report_failure(error)
