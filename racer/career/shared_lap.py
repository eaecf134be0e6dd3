"""A lap from someone else's replay or ghost, to race against in a time trial."""

import re
from contextlib import suppress
from copy import copy
from pathlib import Path

from racer.catalog.catalog import Catalog
from racer.catalog.fingerprint import level_fingerprint
from racer.catalog.resolve_car import resolve_car
from racer.files.errors import InputError, printable
from racer.replay.lap_file import check_level, read_lap
from racer.track.level import Level
from racer.track.reversed_level import in_direction

MAX_ID_LENGTH = 60


class SharedLap:
    """The best complete lap in a replay or ghost file. A file with none raises `InputError`."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._lap = read_lap(path)
        self.name = printable(path.stem)
        """Whose lap it is. Every replay calls its player "You", so this is the file's name."""
        self.time = self._lap.time
        """The lap time, in seconds."""
        self.ghost = self._lap.ghost()

    def check_level(self, level: Level) -> None:
        """Raise `InputError` unless the lap was driven on `level`, in the same direction."""
        check_level(self._lap, level, self._path)

    def is_on(self, level: Level) -> bool:
        """Return whether the lap was driven on `level`, in the same direction."""
        try:
            self.check_level(level)
        except InputError:
            return False
        return True

    def level(self, catalog: Catalog) -> Level:
        """Return the lap's level: the player's own copy if it has the same road, or else the file's."""
        driven = self.ghost.level
        # The id comes from a stranger, and must never be taken for a path.
        name = re.sub(r"[^\w -]", "_", driven.id)[:MAX_ID_LENGTH].lower()
        if name in catalog.levels:
            with suppress(InputError):
                installed = catalog.level(name)
                if level_fingerprint(installed) == level_fingerprint(driven):
                    return in_direction(installed, driven.is_reversed)
            # Records on another version of a level must not pass for records on the player's version.
            name += "_shared"
        level = copy(driven.forward)
        level.id = name
        return in_direction(level, driven.is_reversed)

    def car(self, catalog: Catalog) -> str | None:
        """Return the id of the car that drove the lap, or None if the player has no such car that loads."""
        name = self._lap.entrant.car
        if name in catalog.cars:
            with suppress(InputError):
                resolve_car(catalog, name, self.ghost.level.main_surface)
                return name
        return None
