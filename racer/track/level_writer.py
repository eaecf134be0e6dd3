"""Writes a level's data as TOML that a person can go on editing."""

import re
import unicodedata
from collections.abc import Collection, Mapping
from itertools import count
from pathlib import Path
from typing import Any

import tomli_w

from racer.files.folders import home_folder, shipped_folder, toml_files
from racer.files.locks import locked
from racer.files.text import saving
from racer.files.toml_document import FORMAT

MAX_STEM = 48
DEVICE_NAMES = re.compile(r"con|prn|aux|nul|(com|lpt)\d")
"""Windows keeps these for its devices, so no file or folder may have one."""
_SPREAD_PAIR = re.compile(r"\[\n\s+(-?[\d.e+-]+),\n\s+(-?[\d.e+-]+),\n\s*\]")


def level_text(data: Mapping[str, Any]) -> str:
    """A level as TOML. tomli-w gives each number of a list its own line, so pairs are put back on one."""
    return _SPREAD_PAIR.sub(r"[\1, \2]", tomli_w.dumps({"format": FORMAT, **data}))


def save_level(path: Path, data: Mapping[str, Any]) -> None:
    """Save a level atomically."""
    text = level_text(data)
    with saving(path) as draft:
        draft.write_text(text, encoding="utf-8")


def save_new_level(name: str, data: Mapping[str, Any], ids: Collection[str]) -> Path:
    """Save a level as a new file in the user's folder, and return its path. `ids` are already taken."""
    with locked(home_folder() / "levels"):
        path = free_level_path(name, ids)
        save_level(path, data)
    return path


def free_level_path(name: str, ids: Collection[str] = ()) -> Path:
    """A new file in the user's folder, whose id is no shipped level's and none of `ids`.

    Its name is ASCII, which any system can store.
    """
    letters = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode().lower()
    stem = re.sub("[^a-z0-9]+", "_", letters.replace("'", ""))[:MAX_STEM].strip("_") or "level"
    stem += "_level" * bool(DEVICE_NAMES.fullmatch(stem))
    own = home_folder() / "levels"
    taken = {*ids, *(path.stem.lower() for path in (*toml_files(own), *toml_files(shipped_folder("levels"))))}
    stems = (f"{stem}_{number}" if number > 1 else stem for number in count(1))
    return own / f"{next(stem for stem in stems if stem not in taken)}.toml"
