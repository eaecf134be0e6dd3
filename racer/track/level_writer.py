"""Writes a level's data as TOML that a person can go on editing."""

import re
import unicodedata
from collections.abc import Mapping
from itertools import count
from pathlib import Path
from typing import Any

import tomli_w

from racer.files.document import FORMAT
from racer.files.folders import home_folder, shipped_folder, toml_files
from racer.files.text import saving

DEVICE_NAMES = re.compile(r"con|prn|aux|nul|(com|lpt)\d")
"""Windows keeps these for its devices, so no file or folder may have one."""
_SPREAD_PAIR = re.compile(r"\[\n\s+(-?[\d.e+-]+),\n\s+(-?[\d.e+-]+),\n\s*\]")


def level_text(data: Mapping[str, Any]) -> str:
    """tomli-w gives each number of a list its own line, so places are put back on one."""
    return _SPREAD_PAIR.sub(r"[\1, \2]", tomli_w.dumps({"format": FORMAT, **data}))


def save_level(path: Path, data: Mapping[str, Any]) -> None:
    """Write it, whole or not at all."""
    text = level_text(data)
    with saving(path) as draft:
        draft.write_text(text, encoding="utf-8")


def free_level_path(name: str) -> Path:
    """A file in the user's folder that is not taken. Its name is ASCII, which any system can store."""
    letters = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode().lower()
    stem = re.sub("[^a-z0-9]+", "_", letters).strip("_")[:60] or "level"
    stem += "_level" * bool(DEVICE_NAMES.fullmatch(stem))
    taken = {
        path.stem.lower()
        for folder in (home_folder() / "levels", shipped_folder("levels"))
        for path in toml_files(folder)
    }
    stems = (f"{stem}_{number}" if number > 1 else stem for number in count(1))
    return home_folder() / "levels" / f"{next(stem for stem in stems if stem not in taken)}.toml"
