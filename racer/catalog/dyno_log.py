"""Makes a torque curve from a dyno's log, whose samples are in time order: idle, pulls and coasting.

A pull is one run up through the revs at full throttle.
"""

from itertools import groupby, pairwise
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from racer.files.errors import InputError
from racer.files.input_warnings import warn_once

DROP_RPM = 300.0
"""The fall in engine speed, in rpm, beyond which a pull (a full-throttle dyno run) has ended."""
BIN_RPM = 100.0
"""Width of the engine speed ranges in which dyno samples are averaged into one point, in rpm."""
MAX_PLAIN_ROWS = 200
"""Maximum number of rows that a dyno log may have and still be used as a curve without averaging."""
LOADED_SHARE = 0.5
"""The torque threshold for trimming part-throttle samples from the ends of a dyno run, as a fraction.

A sample near either end is dropped if its torque is less than this fraction of the torque `DROP_RPM` further
into the run.
"""


class Sample(NamedTuple):
    """One row of a dyno file: its line number, the engine speed in rpm and the torque in Nm."""

    line: int
    rpm: float
    nm: float


def best_pull(samples: list[Sample], path: Path) -> list[Sample]:
    """Return a torque curve made from the best pull (full-throttle run up the revs) in a dyno log.

    The best pull has the largest area under its torque curve. Its samples are averaged in steps of `BIN_RPM`.
    Samples that already form a clean curve are returned unchanged. `path` is the log's file, which is named
    in a warning that says which pull was chosen.
    """
    is_rising = all(before.rpm < after.rpm for before, after in pairwise(samples))
    if is_rising and len(samples) <= MAX_PLAIN_ROWS and all(sample.nm >= 0 for sample in samples):
        return samples
    pull = max(_pulls(samples), key=_area)
    if _area(pull) <= 0:
        if len({sample.rpm for sample in samples}) == len(samples):
            return samples
        raise InputError("it is a log against time, and the revs never rise under load")
    by_rpm = sorted(_under_load(pull) or pull, key=lambda sample: sample.rpm)
    chosen = (
        f"it is a log, so the curve is the pull on lines {pull[0].line} to {pull[-1].line},"
        f" from {by_rpm[0].rpm:.0f} to {by_rpm[-1].rpm:.0f} rpm, averaged in steps of {BIN_RPM:g} rpm"
    )
    warn_once((path, chosen), f"{path}: {chosen}")
    curve = []
    for _, group in groupby(by_rpm, lambda sample: sample.rpm // BIN_RPM):
        lines, rpms, torques = zip(*group, strict=True)
        curve.append(Sample(lines[0], fmean(rpms), fmean(torques)))
    return curve


def _pulls(samples: list[Sample]) -> list[list[Sample]]:
    """Return each stretch of a log in which the revs rise."""
    pulls = []
    start = 0
    peak = 0
    for index, sample in enumerate(samples):
        if sample.rpm > samples[peak].rpm:
            peak = index
        elif sample.rpm < samples[peak].rpm - DROP_RPM or sample.rpm <= samples[start].rpm:
            pulls.append(samples[start : peak + 1])
            start = index
            peak = index
    pulls.append(samples[start : peak + 1])
    return pulls


def _under_load(pull: list[Sample]) -> list[Sample]:
    """Return the samples of a dyno run, `pull`, in which the engine was under load.

    Samples with negative torque are dropped, and so are part-throttle samples at the start and the end.
    """
    # The engine may be held at one speed before a pull, and the throttle closes before the revs fall.
    first_rpm = pull[0].rpm + DROP_RPM
    last_rpm = pull[-1].rpm - DROP_RPM
    first_nm = next((sample.nm for sample in pull if sample.rpm >= first_rpm), 0)
    last_nm = next((sample.nm for sample in reversed(pull) if sample.rpm <= last_rpm), 0)
    loaded = []
    for sample in pull:
        is_opening = sample.rpm < first_rpm and sample.nm < LOADED_SHARE * first_nm
        is_closing = sample.rpm > last_rpm and sample.nm < LOADED_SHARE * last_nm
        if sample.nm >= 0 and not is_opening and not is_closing:
            loaded.append(sample)
    return loaded


def _area(pull: list[Sample]) -> float:
    """Return the area under a pull's torque curve, in Nm times rpm."""
    return sum((after.rpm - before.rpm) * after.nm for before, after in pairwise(pull))
