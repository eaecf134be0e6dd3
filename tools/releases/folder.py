"""A release's folder in `tests/release`, and its JSON files."""

import json
import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tools.releases.comparison import Json

RELEASES = Path(__file__).resolve().parents[2] / "tests" / "release"
DIGITS = 10
"""Significant figures kept in a recorded number. The rounding must be within the comparison's tolerance."""
LINE_WIDTH = 160


@dataclass(frozen=True)
class ReleaseFolder:
    """The folder that holds one release's snapshot."""

    path: Path

    def __str__(self) -> str:
        return self.path.name

    @property
    def home(self) -> Path:
        """The user's folder that the release saved. Never change it: work on a copy from `copy_home`."""
        return self.path / "home"

    def copy_home(self, target: Path) -> None:
        """Copy the user's folder to `target`."""
        shutil.copytree(self.home, target, dirs_exist_ok=True)

    def read(self, name: str) -> Json:
        """Return the data of the snapshot's file `NAME.json`."""
        data: Json = json.loads((self.path / f"{name}.json").read_text(encoding="utf-8"))
        return data

    def write(self, name: str, data: Json) -> None:
        """Save `data` as the snapshot's file `NAME.json`."""
        (self.path / f"{name}.json").write_text(_text(as_json(data)) + "\n", encoding="utf-8", newline="\n")


def release_folders() -> list[ReleaseFolder]:
    """Return the folder of every release that has a snapshot."""
    return [ReleaseFolder(file.parent) for file in sorted(RELEASES.glob("*/surface.json"))]


def as_json(data: Any) -> Any:
    """Return `data` as it would be read back from a snapshot: with lists for tuples, and rounded numbers."""
    text = json.dumps(data, allow_nan=False)
    # Adding 0.0 turns -0.0 into 0.0.
    return json.loads(text, parse_float=lambda number: float(f"{float(number):.{DIGITS}g}") + 0.0)


def _text(data: Any, indent: str = "") -> str:
    """Return `data` as JSON text, keeping each short table and each list of plain values on one line."""
    line = json.dumps(data)
    inner = indent + " "
    if len(line) > LINE_WIDTH and isinstance(data, dict):
        rows = (f"{inner}{json.dumps(key)}: {_text(value, inner)}" for key, value in data.items())
        return "{\n" + ",\n".join(rows) + f"\n{indent}}}"
    if len(line) > LINE_WIDTH and isinstance(data, list) and isinstance(data[0], dict):
        return "[\n" + ",\n".join(inner + _text(value, inner) for value in data) + f"\n{indent}]"
    return line
