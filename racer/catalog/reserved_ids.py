"""The shipped ids that a user's own part, tyre, car or level may not take."""

from functools import cache
from pathlib import Path

from racer.files.folders import shipped_folder
from racer.files.toml_document import TomlDocument
from racer.vehicle.shipped_tyres import SHIPPED_TYRES

SHIPPED_PREFIX = "shipped-"
"""Before a part's or tyre's id, it names the shipped one even where a user's has taken that id."""


@cache
def _reserved() -> dict[str, list[str]]:
    return TomlDocument.read(Path(__file__).with_suffix(".toml")).data


def is_shipped(path: Path | None) -> bool:
    """Whether a file came with the game."""
    places = shipped_folder("plugins"), shipped_folder("levels"), SHIPPED_TYRES
    return path is not None and any(map(path.is_relative_to, places))


def yields_id(kind: str, name: str, holder: Path | None, newcomer: Path | None) -> bool:
    """Whether the file `holder` gives up an id of this `kind` to the file `newcomer`."""
    return is_shipped(holder) and not is_shipped(newcomer) and name not in _reserved().get(kind, ())
