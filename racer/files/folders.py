"""The folders of shipped content and of the user's files, and file look-up in them."""

import os
from contextlib import suppress
from functools import reduce
from pathlib import Path

import platformdirs

from racer.files.errors import InputError, name_key, quote
from racer.files.input_warnings import warn_once

_PACKAGE = Path(__file__).resolve().parent.parent


def shipped_folder(name: str) -> Path:
    """The shipped `plugins` or `levels`: inside the package when installed, beside it in a checkout."""
    bundled = _PACKAGE / "_bundled" / name
    return bundled if bundled.is_dir() else _PACKAGE.parent / name


def home_folder() -> Path:
    """The folder for the user's own files. It may not exist yet."""
    override = os.environ.get("RACER_HOME")
    return Path(override).expanduser() if override else platformdirs.user_data_path("difflock", False)


def file_beside(folder: Path, name: str) -> Path:
    """The file that a file in `folder` names, as Windows or macOS would find it. It may not lead outside."""
    with suppress(OSError, ValueError, RuntimeError):
        path, top = folder / name.replace("\\", "/"), folder.resolve()
        if path.resolve().is_relative_to(top) and not path.exists():
            path = reduce(_entry_like, path.resolve().relative_to(top).parts, folder)
        if not path.resolve().is_relative_to(top):
            raise InputError(f"{quote(name)} is outside this file's folder; put it beside this file")
        if path.is_file():
            return path
    raise InputError(f"there is no file {quote(name)} beside this one")


def _entry_like(folder: Path, name: str) -> Path:
    alike = [path for path in folder.iterdir() if name_key(path.name) == name_key(name)]
    return alike[0] if len(alike) == 1 else folder / name


def toml_files(folder: Path) -> list[Path]:
    """The TOML files that `folder` lists."""
    return listed_files(folder, ".toml")


def listed_files(folder: Path, suffix: str) -> list[Path]:
    """The files of one kind, in name order, without the hidden ones that editors and cut-off saves leave."""
    return [path for path in entries(folder) if path.suffix.lower() == suffix and path.name[0] != "."]


def entries(folder: Path) -> list[Path]:
    """What a folder holds, in name order. One that cannot be read is warned of once, and holds nothing."""
    try:
        # A folder may let its names be listed and yet not be entered.
        return sorted(folder.iterdir()) if folder.is_dir() and os.stat(f"{folder}{os.sep}.") else []  # noqa: PTH116
    except OSError as error:
        warn_once(folder, f"{folder}: cannot read this folder: {error.strerror}. It is skipped")
        return []
