"""The allowed range of each number in a command, declared as metadata of its dataclass field."""

from math import inf
from typing import NamedTuple


class FieldRange(NamedTuple):
    """The range that a command's field must be in.

    A value outside the range counts as a failure of the part that returned it, unless `clamped` is set.
    """

    low: float
    high: float
    clamped: bool = False
    """Whether a finite value outside the range is clamped, since rounding can cause a small excess."""


def for_each_wheel(metadata: dict[str, FieldRange]) -> dict[str, FieldRange]:
    """Return field metadata for one number per wheel, each in the range that `metadata` gives."""
    return {"wheel_range": metadata["range"]}


def within(low: float, high: float) -> dict[str, FieldRange]:
    """Return field metadata for a number from `low` to `high`."""
    return {"range": FieldRange(low, high)}


SHARE = {"range": FieldRange(0.0, 1.0, clamped=True)}
STEERING = {"range": FieldRange(-1.0, 1.0, clamped=True)}
SWITCH = within(0, 1)
REAR_STEER = {"range": FieldRange(-0.25, 0.25, clamped=True)}
CLUTCH_TORQUE = within(0.0, inf)
"""Field metadata for a clutch or brake torque: finite, at least 0, and capped at `LOCKED_NM`."""
ENGINE_TORQUE = within(-20_000.0, 20_000.0)
MAX_PUSH = 1e7
"""The maximum force (N) or torque (Nm) in a chassis command."""
PUSH = within(-MAX_PUSH, MAX_PUSH)
