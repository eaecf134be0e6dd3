"""Finds the level on which a logged lap was driven."""

from contextlib import suppress

import numpy as np

from racer.catalog.catalog import Catalog
from racer.files.errors import InputError
from racer.lab.log_file import LogFile
from racer.lab.trace import Trace
from racer.track.level import Level
from racer.track.reversed_level import ReversedLevel

_CHECKED_POINTS = 40
_MAX_ALONG_M = 3.0
"""The most that a logged point may typically be ahead of or behind its place on a level's road, in metres."""
_MAX_ACROSS_M = 15.0


def level_of_log(file: LogFile, lap: Trace, catalog: Catalog) -> Level | None:
    """Return the level of a replay. A telemetry file names none, so look in `catalog` for a road that fits.

    `lap` is one lap of the file, with the race's own `distance` channel.
    """
    if file.replay:
        return file.replay.level
    for name in catalog.levels:
        # `racer check` reports a level that cannot be loaded.
        with suppress(InputError):
            forward = catalog.level(name)
            for level in (forward, ReversedLevel(forward)):
                if _fits(level, lap):
                    return level
    return None


def _fits(level: Level, lap: Trace) -> bool:
    """Return whether the lap ends at the level's line, and its points lie where its distances say."""
    if level.route is None:
        return False
    length = level.route.length
    last_m = float(lap["distance"][-1])
    if abs(last_m - max(1, round(last_m / length)) * length) > _MAX_ACROSS_M:
        return False
    rows = np.linspace(0, len(lap["x"]) - 1, _CHECKED_POINTS).astype(int)
    x, y, heading = np.array([level.route.road.pose(at) for at in lap["distance"][rows].tolist()]).T
    east, north = lap["x"][rows] - x, lap["y"][rows] - y
    along = east * np.cos(heading) + north * np.sin(heading)
    return bool(np.median(np.abs(along)) < _MAX_ALONG_M and np.median(np.hypot(east, north)) < _MAX_ACROSS_M)
