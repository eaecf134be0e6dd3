"""A release's folder in `tests/release`, and its JSON files."""

import json
import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tools.releases.comparison import Json

RELEASES = Path(__file__).resolve().parents[2] / "tests" / "release"
DIGITS = 10
"""Significant figures of a recorded number. It must be finer than the comparison's tolerance."""
LINE_WIDTH = 160


@dataclass(frozen=True)
class ReleaseFolder:
    """The folder that holds one release's snapshot."""

    path: Path

    def __str__(self) -> str:
        return self.path.name

    @property
    def home(self) -> Path:
        """The user's folder that the release saved. Use a copy of it."""
        return self.path / "home"

    def copy_home(self, target: Path) -> None:
        """Copy the user's folder to `target`."""
        shutil.copytree(self.home, target, dirs_exist_ok=True)

    def read(self, name: str) -> Json:
        """The data of `NAME.json`."""
        data: Json = json.loads((self.path / f"{name}.json").read_text(encoding="utf-8"))
        return data

    def write(self, name: str, data: Json) -> None:
        """Save `NAME.json`."""
        (self.path / f"{name}.json").write_text(_text(as_json(data)) + "\n", encoding="utf-8", newline="\n")


def release_folders() -> list[ReleaseFolder]:
    """Every release that has a snapshot."""
    return [ReleaseFolder(file.parent) for file in sorted(RELEASES.glob("*/surface.json"))]


def as_json(data: Any) -> Any:
    """`data` as it would be read back from a snapshot: lists for tuples, and rounded numbers."""
    text = json.dumps(data, allow_nan=False)
    return json.loads(text, parse_float=lambda number: float(f"{float(number):.{DIGITS}g}") + 0.0)


def _text(data: Any, indent: str = "") -> str:
    """JSON that keeps a short table, or a list of plain values, on one line."""
    line, inner = json.dumps(data), indent + " "
    if len(line) > LINE_WIDTH and isinstance(data, dict):
        rows = (f"{inner}{json.dumps(key)}: {_text(value, inner)}" for key, value in data.items())
        return "{\n" + ",\n".join(rows) + f"\n{indent}}}"
    if len(line) > LINE_WIDTH and isinstance(data, list) and isinstance(data[0], dict):
        return "[\n" + ",\n".join(inner + _text(value, inner) for value in data) + f"\n{indent}]"
    return line
