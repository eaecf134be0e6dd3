"""Writes a level's data as TOML that a person can go on editing."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import tomli_w

from racer.files.document import FORMAT
from racer.files.text import saving

_SPREAD_PAIR = re.compile(r"\[\n\s+(-?[\d.e+-]+),\n\s+(-?[\d.e+-]+),\n\s*\]")


def level_text(data: Mapping[str, Any]) -> str:
    """tomli-w gives each number of a list its own line, so places are put back on one."""
    return _SPREAD_PAIR.sub(r"[\1, \2]", tomli_w.dumps({"format": FORMAT, **data}))


def save_level(path: Path, data: Mapping[str, Any]) -> None:
    """Write it, whole or not at all."""
    text = level_text(data)
    with saving(path) as draft:
        draft.write_text(text, encoding="utf-8")
