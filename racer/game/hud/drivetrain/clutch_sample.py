"""What one differential is doing in one frame."""

from enum import Enum
from typing import NamedTuple

from racer.api import LOCKED_NM, Frame

MIN_CAPACITY_NM = 1.0
MIN_MOVED_NM = 3.0
"""A clutch that moves less is shown as moving none."""
_AT_CAPACITY = 0.95
_MIN_OVERSPEED = 0.1
"""rad/s by which a vectoring clutch aims away from equal speeds."""


class ClutchState(Enum):
    """What a clutch does. The value is the word that the panel shows."""

    OPEN = "OPEN"
    HOLDING = "HOLDING"
    SLIPPING = "SLIPPING"
    VISCOUS = "VISCOUS"
    VECTORING = "VECTORING"
    REAR_FREE = "REAR FREE"


class DiffStatus(NamedTuple):
    """A differential's state, as the panel's words give it."""

    part: str
    mode: str
    state: ClutchState
    direction: int
    """1 if torque moves to the second output, -1 if to the first, or else 0."""
    solid: bool
    """Its capacity has no limit."""


class DiffValues(NamedTuple):
    """A differential's numeric values, as the panel shows them."""

    lock: float
    capacity_nm: float
    moved_nm: float
    """From the first output to the second."""
    split: float
    first_gain_nm: float
    """What the first output gets beyond its split of the input."""
    second_gain_nm: float
    yaw_nm: float


def sample_diff(frame: Frame, position: str) -> tuple[DiffStatus, DiffValues]:
    """The words and figures of a fitted differential."""
    capacity, moved = frame[f"{position}.capacity_nm"], frame[f"{position}.clutch_nm"]
    center, input_nm = position == "center", frame[f"{position}.input_nm"]
    split = frame["center.split"] if center else 0.5
    state = _state(frame, position, capacity, moved)
    mode = "declutched" if center and frame["center.declutch"] else frame.labels[f"{position}.mode"]
    direction = (moved >= MIN_MOVED_NM) - (moved <= -MIN_MOVED_NM)
    return DiffStatus(
        frame.parts[position].id, mode, state, direction, capacity >= LOCKED_NM / 2
    ), DiffValues(
        frame[f"{position}.lock"],
        capacity,
        moved,
        split,
        frame[f"{position}.first_nm"] - split * input_nm,
        frame[f"{position}.second_nm"] - (1.0 - split) * input_nm,
        frame.get(f"yaw_moment.{position}_nm", 0.0),
    )


def _state(frame: Frame, position: str, capacity: float, moved: float) -> ClutchState:
    if position == "center" and frame["center.disconnect"]:
        return ClutchState.REAR_FREE
    if capacity < MIN_CAPACITY_NM:
        return ClutchState.OPEN
    slip = frame[f"{position}.slip"]
    if abs(slip - _speed_difference(frame, position)) > _MIN_OVERSPEED:
        return ClutchState.VECTORING
    if frame[f"{position}.holding"]:
        return ClutchState.HOLDING
    if abs(moved) >= _AT_CAPACITY * capacity:
        return ClutchState.SLIPPING
    return ClutchState.VISCOUS


def _speed_difference(frame: Frame, position: str) -> float:
    """rad/s of the first output over the second. It is the clutch's slip, unless the clutch vectors."""
    if position == "center":
        treads = frame["fl.speed"] + frame["fr.speed"] - frame["rl.speed"] - frame["rr.speed"]
        return treads * frame.car.final_drive / 2 / frame.car.wheel_radius_m
    return (frame[f"{position[0]}l.speed"] - frame[f"{position[0]}r.speed"]) / frame.car.wheel_radius_m
