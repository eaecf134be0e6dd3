"""The rule for an id that both the game and a user define: the user's wins, and the game's is renamed."""

from pathlib import Path

from racer.files.folders import shipped_folder
from racer.vehicle.shipped_tyres import SHIPPED_TYRES

SHIPPED_PREFIX = "shipped-"
"""Prefix that makes an id name the game's own part, tyre, car, level or challenge, and never a user's."""


def is_shipped(path: Path | None) -> bool:
    """Return whether a file came with the game."""
    places = (shipped_folder("plugins"), shipped_folder("levels"), SHIPPED_TYRES)
    return path is not None and any(path.is_relative_to(place) for place in places)


def can_take_id(new_file: Path | None, owner_file: Path | None) -> bool:
    """Return whether `new_file` may take an id from `owner_file`: only a user's file from a shipped one."""
    return is_shipped(owner_file) and not is_shipped(new_file)
