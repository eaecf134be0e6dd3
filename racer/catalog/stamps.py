"""Tells when files have been saved."""

import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

SOURCE_SUFFIXES = (".py", ".toml")
DATA_SUFFIXES = (".csv", ".lut", ".tsv", ".txt")
MOST_FOLDERS = 40
_SKIPPED = ("__pycache__", "venv", "node_modules", "build", "dist")

Stamps = dict[str, tuple[int, int, int]]


def stamp_files(paths: Iterable[Path | str]) -> Stamps:
    """What changes about each file when it is saved. A missing file is left out."""
    stamps = {}
    for path in paths:
        with suppress(OSError):
            status = Path(path).stat()
            stamps[str(path)] = (status.st_mtime_ns, status.st_size, status.st_ino)
    return stamps


def stamp_folder(folder: Path) -> Stamps:
    """The stamps of a plugin's code and data."""
    files = []
    for _, (parent, folders, names) in zip(range(MOST_FOLDERS), os.walk(folder), strict=False):
        folders[:] = sorted(name for name in folders if name[0] != "." and name not in _SKIPPED)
        wanted = (name for name in names if name.lower().endswith(SOURCE_SUFFIXES + DATA_SUFFIXES))
        files += [f"{parent}{os.sep}{name}" for name in wanted if name[0] != "."]
    return stamp_files(files)
