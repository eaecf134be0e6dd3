"""Writes a level's data as TOML that is easy to edit by hand."""

import re
import unicodedata
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any

import tomli_w

from racer.files.folders import home_folder, shipped_folder, toml_files
from racer.files.locks import locked
from racer.files.text import saving
from racer.files.toml_document import FORMAT

MAX_STEM = 48
DEVICE_NAMES = re.compile(r"con|prn|aux|nul|(com|lpt)\d")
"""Matches the names that Windows reserves for devices, which no file or folder may use."""
_SPREAD_PAIR = re.compile(r"\[\n\s+(-?[\d.e+-]+),\n\s+(-?[\d.e+-]+),\n\s*\]")


def level_text(data: Mapping[str, Any]) -> str:
    """Return a level's data as TOML text, with each pair of coordinates on one line.

    By itself, tomli-w puts each number of a list on its own line.
    """
    return _SPREAD_PAIR.sub(r"[\1, \2]", tomli_w.dumps({"format": FORMAT, **data}))


def save_level(path: Path, data: Mapping[str, Any]) -> None:
    """Save a level atomically."""
    text = level_text(data)
    with saving(path) as draft:
        draft.write_text(text, encoding="utf-8")


def save_new_level(name: str, data: Mapping[str, Any], ids: Collection[str]) -> Path:
    """Save a level as a new file in the user's levels folder, and return its path.

    The file's name is made from `name`, and becomes the level's id. `ids` are level ids that are already
    taken.
    """
    with locked(home_folder() / "levels"):
        path = free_level_path(name, ids)
        save_level(path, data)
    return path


def free_level_path(name: str, ids: Collection[str] = ()) -> Path:
    """Return an unused path in the user's levels folder for a level called `name`.

    The file's stem becomes the level's id, so it is chosen to differ from the id of every shipped level, and
    from those in `ids`. The stem is ASCII, which any file system can store.
    """
    letters = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode().lower()
    stem = re.sub("[^a-z0-9]+", "_", letters.replace("'", ""))[:MAX_STEM].strip("_") or "level"
    if DEVICE_NAMES.fullmatch(stem):
        stem += "_level"
    folder = home_folder() / "levels"
    existing = (*toml_files(folder), *toml_files(shipped_folder("levels")))
    taken = {*ids, *(path.stem.lower() for path in existing)}
    level_id = stem
    number = 1
    while level_id in taken:
        number += 1
        level_id = f"{stem}_{number}"
    return folder / f"{level_id}.toml"
