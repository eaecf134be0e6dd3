"""Loads the catalog for a command, and keeps what plugins print out of the command's output."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, redirect_stdout
from pathlib import Path

from racer.catalog.catalog import Catalog
from racer.catalog.plugins.found_plugins import shipped_plugins_with, staging_folders
from racer.cli.printing import warn


def plugins_muted() -> AbstractContextManager[object]:
    """Return a context that sends standard output to standard error, so that plugins cannot corrupt JSON."""
    return redirect_stdout(sys.stderr)


@contextmanager
def using_catalog(plugins: Sequence[Path], skip_shipped_plugins: bool = False) -> Iterator[Catalog]:
    """Load the catalog with the extra `plugins`, warn of any faults, and yield the catalog.

    Inside the context, standard output goes to standard error.
    """
    with plugins_muted():
        if staging_folders():
            from racer.catalog.plugins.installer import clear_killed_installs  # It is slow to import.

            clear_killed_installs()
        catalog = Catalog(plugins, skip_shipped_plugins=skip_shipped_plugins)
        warn(catalog.faults)
        yield catalog


@contextmanager
def using_catalog_for(part: str, plugins: Sequence[Path]) -> Iterator[Catalog]:
    """Act as `using_catalog` does, but load none of the game's own plugins that `part` does not need."""
    with using_catalog([*shipped_plugins_with(part), *plugins], skip_shipped_plugins=True) as catalog:
        # The error for an unknown id suggests one from the whole catalog.
        yield catalog if catalog.find_part(part) else Catalog(plugins)
