"""Loads the catalog for a command, and keeps what plugins print out of the command's output."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, redirect_stdout
from pathlib import Path

from racer.catalog.catalog import Catalog
from racer.catalog.plugins.installer import clear_killed_installs
from racer.cli.printing import warn


def plugins_muted() -> AbstractContextManager[object]:
    """Return a context that sends standard output to standard error, so that plugins cannot corrupt JSON."""
    return redirect_stdout(sys.stderr)


@contextmanager
def using_catalog(plugins: Sequence[Path]) -> Iterator[Catalog]:
    """Load the catalog with the extra `plugins`, warn of any faults, and yield the catalog.

    Inside the context, standard output goes to standard error.
    """
    with plugins_muted():
        clear_killed_installs()
        catalog = Catalog(plugins)
        warn(catalog.faults)
        yield catalog
