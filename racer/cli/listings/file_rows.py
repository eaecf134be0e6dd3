"""Lists content that has one file for each id, such as cars and levels."""

from collections.abc import Callable, Iterator, Mapping
from pathlib import Path

from racer.cli.listings import Row
from racer.cli.printing import warn
from racer.files.errors import InputError
from racer.files.faults import Fault


def file_rows(paths: Mapping[str, Path], describe: Callable[[Path], Row]) -> Iterator[Row]:
    """Yield a listing row for each file in `paths`, which maps ids to files, in order of id.

    `describe` reads a file and returns its row. A file that cannot be read is skipped with a warning.
    """
    for name, path in sorted(paths.items()):
        try:
            yield {"id": name, **describe(path)}
        except InputError as error:
            warn([Fault.caught(name, error)])
