"""The rule for an id that is defined both by the game and by a user.

The id then means the user's part, tyre, car, level or challenge, and the game's own becomes `shipped-ID`.
"""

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
    """Return whether `new_file` may take over an id that `owner_file` already defines.

    This is allowed only if `owner_file` came with the game and `new_file` did not.
    """
    return is_shipped(owner_file) and not is_shipped(new_file)
