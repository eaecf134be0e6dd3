"""Makes a torque curve from a dyno's log, which has samples in order of time: idle, pulls and coasting."""

from itertools import groupby, pairwise
from pathlib import Path
from statistics import fmean

from racer.files.errors import InputError
from racer.files.input_warnings import warn_once

DROP_RPM = 300.0
"""Revs that fall this far have ended a pull."""
BIN_RPM = 100.0
MAX_PLAIN_ROWS = 200
LOADED_SHARE = 0.5
"""At the ends of a pull, torque below this share of the torque nearby is the throttle opening or closing."""


def one_pull(rows: list[tuple[int, list[float]]], path: Path) -> list[tuple[int, list[float]]]:
    """The pull with the most area under it, averaged in bins. Rows of a clean curve are left as they are."""
    is_rising = all(before[0] < after[0] for (_, before), (_, after) in pairwise(rows))
    if is_rising and len(rows) <= MAX_PLAIN_ROWS and all(nm >= 0 for _, (_, nm) in rows):
        return rows
    pulls, low, high = [], 0, 0
    for index, (_, (rpm, _)) in enumerate(rows):
        if rpm > rows[high][1][0]:
            high = index
        elif rpm < rows[high][1][0] - DROP_RPM or rpm <= rows[low][1][0]:
            pulls.append(rows[low : high + 1])
            low = high = index
    pull = max(*pulls, rows[low : high + 1], [], key=_area)
    if _area(pull) <= 0:
        if len({rpm for _, (rpm, _) in rows}) == len(rows):
            return rows
        raise InputError("it is a log against time, and the revs never rise under load")
    # The engine may be held at one speed before a pull, and the throttle closes before the revs fall.
    first_rpm, last_rpm = pull[0][1][0] + DROP_RPM, pull[-1][1][0] - DROP_RPM
    opened = LOADED_SHARE * next((nm for _, (rpm, nm) in pull if rpm >= first_rpm), 0)
    closing = LOADED_SHARE * next((nm for _, (rpm, nm) in reversed(pull) if rpm <= last_rpm), 0)
    loaded = [
        (line, [rpm, nm])
        for line, (rpm, nm) in pull
        if nm >= max(0, opened * (rpm < first_rpm), closing * (rpm > last_rpm))
    ]
    by_rpm = sorted(loaded or pull, key=lambda row: row[1][0])
    bins = [list(group) for _, group in groupby(by_rpm, lambda row: row[1][0] // BIN_RPM)]
    chosen = (
        f"it is a log, so the curve is the pull on lines {pull[0][0]} to {pull[-1][0]},"
        f" from {by_rpm[0][1][0]:.0f} to {by_rpm[-1][1][0]:.0f} rpm, averaged in steps of {BIN_RPM:g} rpm"
    )
    warn_once((path, chosen), f"{path}: {chosen}")
    return [(group[0][0], [fmean(row[axis] for _, row in group) for axis in (0, 1)]) for group in bins]


def _area(pull: list[tuple[int, list[float]]]) -> float:
    return sum((after[0] - before[0]) * after[1] for (_, before), (_, after) in pairwise(pull))
