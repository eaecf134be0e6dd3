"""Ghosts: the replays of record laps, stored in the user's `ghosts` folder."""

import os
import re
from contextlib import suppress
from pathlib import Path

from racer.catalog.fingerprint import digest_of
from racer.files.errors import InputError
from racer.files.folders import home_folder, listed_files
from racer.files.user_store import Report, set_aside
from racer.replay.replay import Replay
from racer.replay.replay_file import SUFFIX, read_replay, save_replay


def ghost_prefix(level: str, car: str, key: object) -> str:
    """Return the start of the file name for any ghost (replay) of the lap record with this `key`."""
    words = re.sub("[^a-z0-9_]+", "-", f"{level} {car}".lower())[:80]
    return f"{words}-{digest_of(key)}-"


class Ghosts:
    """Reads, saves and deletes ghosts (replays of record laps) by file name.

    A file that cannot be read is never overwritten.
    """

    def __init__(self, report: Report) -> None:
        self.folder = home_folder() / "ghosts"
        self._report = report
        self._unreadable: set[Path] = set()

    def names(self) -> list[str]:
        """Return the file name of every ghost."""
        return [path.name for path in listed_files(self.folder, SUFFIX)]

    def read(self, name: str) -> Replay | None:
        """Return the ghost replay with this file name, or None if the file is missing or damaged.

        A damaged file is reported, and renamed to `NAME.unreadable` if possible.
        """
        path = self.folder / name
        if not name or not os.path.lexists(path) or path in self._unreadable:
            return None
        try:
            return read_replay(path)
        except InputError as error:
            if not set_aside(path, error, self._report):
                self._unreadable.add(path)
            return None

    def save(self, ghost: Replay, prefix: str, time: float) -> str:
        """Save the ghost of a lap of `time` seconds, and return its file name, or "" if saving failed."""
        name = f"{prefix}{digest_of(time)[:6]}{SUFFIX}"
        self.read(name)
        if self.folder / name in self._unreadable:
            return ""
        try:
            save_replay(ghost, self.folder / name)
        except InputError as error:
            self._report(f"{error}. The ghost that was saved before is safe")
            return ""
        return name

    def delete(self, name: str) -> None:
        """Delete the ghost with this file name, unless the file cannot be read."""
        if self.read(name):
            with suppress(OSError):
                (self.folder / name).unlink()
