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
"""The modification time in nanoseconds, the size and the inode of each file, by path."""


def stamps_of(paths: Iterable[Path | str]) -> Stamps:
    """Return the modification time, size and inode of each file, by path. Missing files are left out."""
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
    """Return the paths of the data files whose names appear in quotes in the TOML file at `toml`.

    `stamp` is the TOML file's modification time, size and inode. It is only there so that the cached result
    is not reused after an edit.
    """
    with suppress(InputError):
        matches = _FILE_NAME.findall(read_text(Path(toml)))
        names = list(
            dict.fromkeys(double_quoted or single_quoted for double_quoted, single_quoted in matches)
        )
        return [_path_to_watch(Path(toml).parent, name) for name in names[:MAX_DATA_FILES]]
    return []


def _path_to_watch(folder: Path, name: str) -> Path:
    """Return the path of the file `name` in `folder`, or the path that it would have if it is missing."""
    with suppress(InputError):
        return file_beside(folder, name)
    path = PurePosixPath(name.replace("\\", "/"))
    return folder / (path.name if path.is_absolute() or ".." in path.parts else path)


def stamp_files(paths: Iterable[Path | str]) -> Stamps:
    """Return the modification time, size and inode of each file in `paths`, by path.

    Any data file that is named in a TOML file among `paths` is included too. Missing files are left out.
    Other data files are not watched, or a plugin that writes a log in its own folder would reload for ever.
    """
    stamps = stamps_of(paths)
    data_files = []
    for path, stamp in stamps.items():
        if path.lower().endswith(".toml"):
            data_files += _named_in(path, stamp)
    return stamps | stamps_of(data_files)


def plugin_file_paths(folder: Path) -> list[str]:
    """Return the paths of a plugin's files, without hidden files, caches or builds."""
    paths = []
    for parent, folders, names in islice(os.walk(folder), MAX_FOLDERS):
        folders[:] = sorted(name for name in folders if name[0] != "." and name not in _SKIPPED)
        paths += [f"{parent}{os.sep}{name}" for name in names if name[0] != "."]
    return paths


def stamp_folder(folder: Path) -> Stamps:
    """Return the modification time, size and inode of each code and data file in a plugin's folder."""
    return stamp_files(path for path in plugin_file_paths(folder) if path.lower().endswith(SOURCE_SUFFIXES))
