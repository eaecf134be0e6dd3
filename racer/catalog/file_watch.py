"""Detects changes to files by their stamps: modification time, size and inode."""

import os
import re
from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache
from itertools import islice
from pathlib import Path, PurePosixPath

from racer.files.errors import InputError
from racer.files.folders import file_beside
from racer.files.text import read_text

SOURCE_SUFFIXES = (".py", ".toml")
MAX_DATA_FILES = 50
_FILE_NAME = re.compile(
    r""""([^"\n]{1,200}\.[A-Za-z][A-Za-z0-9]{0,11})"|'([^'\n]{1,200}\.[A-Za-z][A-Za-z0-9]{0,11})\'"""
)
MAX_FOLDERS = 40
_SKIPPED = ("__pycache__", "venv", "node_modules", "build", "dist")

Stamps = dict[str, tuple[int, int, int]]


def stamps_of(paths: Iterable[Path | str]) -> Stamps:
    """Return the stamps of these files. Missing ones are left out."""
    stamps = {}
    for path in paths:
        # This runs during a race, and pathlib would take several times as long.
        try:
            status = os.stat(path)  # noqa: PTH116
        except (OSError, ValueError):
            continue
        stamps[str(path)] = (status.st_mtime_ns, status.st_size, status.st_ino)
    return stamps


@lru_cache(maxsize=512)
def _named_in(toml: str, stamp: tuple[int, int, int]) -> list[Path]:
    """The data files that a TOML file may be naming. `stamp` is only there as a cache key."""
    with suppress(InputError):
        names = (double or single for double, single in _FILE_NAME.findall(read_text(Path(toml))))
        return [_found(Path(toml).parent, name) for name in list(dict.fromkeys(names))[:MAX_DATA_FILES]]
    return []


def _found(folder: Path, name: str) -> Path:
    """The path to watch. A file that does not exist yet is watched under the name that it was given."""
    with suppress(InputError):
        return file_beside(folder, name)
    path = PurePosixPath(name.replace("\\", "/"))
    return folder / (path.name if path.is_absolute() or ".." in path.parts else path)


def stamp_files(paths: Iterable[Path | str]) -> Stamps:
    """The stamps of these files, and of the data files that they name. Missing ones are left out.

    Other data is not watched, or a plugin that keeps a log beside itself would reload for ever.
    """
    stamps = stamps_of(paths)
    tomls = (item for item in stamps.items() if item[0].lower().endswith(".toml"))
    return stamps | stamps_of([path for item in tomls for path in _named_in(*item)])


def plugin_file_paths(folder: Path) -> list[str]:
    """Return the paths of a plugin's files, without hidden files, caches or builds."""
    paths = []
    for parent, folders, names in islice(os.walk(folder), MAX_FOLDERS):
        folders[:] = sorted(name for name in folders if name[0] != "." and name not in _SKIPPED)
        paths += [f"{parent}{os.sep}{name}" for name in names if name[0] != "."]
    return paths


def stamp_folder(folder: Path) -> Stamps:
    """Return the stamps of a plugin's code and data."""
    return stamp_files(path for path in plugin_file_paths(folder) if path.lower().endswith(SOURCE_SUFFIXES))
