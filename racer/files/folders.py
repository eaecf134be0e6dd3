"""Locates the game's own content folders and the user's folder, and finds files in folders."""

import os
from contextlib import suppress
from functools import cache, reduce
from pathlib import Path

import platformdirs

from racer.files.errors import InputError, name_key, quote
from racer.files.input_warnings import warn_once

_PACKAGE = Path(__file__).resolve().parent.parent


@cache
def shipped_folder(name: str) -> Path:
    """Return the folder of content that comes with the game. `name` is "plugins" or "levels".

    The folder is inside the `racer` package if the game is installed, and otherwise beside the package.
    """
    bundled = _PACKAGE / "_bundled" / name
    return bundled if bundled.is_dir() else _PACKAGE.parent / name


def home_folder() -> Path:
    """Return the folder for the user's own files, which may not exist yet."""
    override = os.environ.get("RACER_HOME")
    return Path(override).expanduser() if override else platformdirs.user_data_path("difflock", False)


def file_beside(folder: Path, name: str) -> Path:
    """Return the file `name` within `folder`, ignoring letter case as Windows and macOS do.

    Raises `InputError` if there is no such file, or if `name` leads outside `folder`.
    """
    with suppress(OSError, ValueError, RuntimeError):
        path = folder / name.replace("\\", "/")
        top = folder.resolve()
        real = path.resolve()
        if real.is_relative_to(top) and not path.exists():
            path = reduce(_matching_entry, real.relative_to(top).parts, folder)
            real = path.resolve()
        if not real.is_relative_to(top):
            raise InputError(f"{quote(name)} is outside this file's folder; put it beside this file")
        if path.is_file():
            return path
    raise InputError(f"there is no file {quote(name)} beside this one")


def _matching_entry(folder: Path, name: str) -> Path:
    alike = [path for path in folder.iterdir() if name_key(path.name) == name_key(name)]
    return alike[0] if len(alike) == 1 else folder / name


def toml_files(folder: Path) -> list[Path]:
    """Return the TOML files in `folder` that are not hidden, in name order."""
    return listed_files(folder, ".toml")


def listed_files(folder: Path, suffix: str) -> list[Path]:
    """Return the files in `folder` with this `suffix`, in name order.

    Hidden files, such as those left by editors and interrupted saves, are skipped.
    """
    return [path for path in entries(folder) if path.suffix.lower() == suffix and path.name[0] != "."]


def entries(folder: Path) -> list[Path]:
    """Return the contents of `folder` in name order. If it is unreadable, warn once and return []."""
    try:
        if not folder.is_dir():
            return []
        # Raises if the folder can be listed but not entered.
        os.stat(f"{folder}{os.sep}.")  # noqa: PTH116
        return sorted(folder.iterdir())
    except OSError as error:
        warn_once(folder, f"{folder}: cannot read this folder: {error.strerror}. It is skipped")
        return []
