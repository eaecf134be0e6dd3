"""The shipped ids that a user's own part, car or level may not take."""

from functools import cache
from pathlib import Path

from racer.files.folders import shipped_folder
from racer.files.toml_document import TomlDocument

SHIPPED_PREFIX = "shipped-"
"""Before a part's id, it names the shipped part even where a user's part has taken that id."""


@cache
def _reserved() -> dict[str, list[str]]:
    return TomlDocument.read(Path(__file__).with_suffix(".toml")).data


def is_shipped(path: Path | None) -> bool:
    """Whether a file came with the game."""
    return path is not None and any(
        path.is_relative_to(shipped_folder(name)) for name in ("plugins", "levels")
    )


def gives_way(kind: str, name: str, holder: Path | None, newcomer: Path | None) -> bool:
    """Whether the file `holder` gives up a part's, car's or level's id to the file `newcomer`."""
    return is_shipped(holder) and not is_shipped(newcomer) and name not in _reserved().get(kind, [name])
