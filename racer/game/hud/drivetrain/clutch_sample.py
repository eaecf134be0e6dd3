"""The state and torques of one differential in one frame."""

from enum import Enum
from typing import NamedTuple

from racer.api import LOCKED_NM, Frame

MIN_CAPACITY_NM = 1.0
MIN_MOVED_NM = 3.0
"""Smallest torque through a differential's clutch that the HUD reports, in Nm.

A smaller transfer between the two outputs is shown as none.
"""
_AT_CAPACITY = 0.95
_MIN_OVERSPEED = 0.1
"""Threshold above which the HUD shows a differential's clutch as torque vectoring, in rad/s.

It is compared with the speed difference that the clutch tries to create between the two outputs. An ordinary
clutch aims for no difference.
"""


class ClutchState(Enum):
    """The state of a differential's clutch. The value is the word that the panel shows."""

    OPEN = "OPEN"
    HOLDING = "HOLDING"
    SLIPPING = "SLIPPING"
    VISCOUS = "VISCOUS"
    VECTORING = "VECTORING"
    REAR_FREE = "REAR FREE"


class DiffStatus(NamedTuple):
    """The non-numeric state of a differential, which the panel shows in words."""

    part: str
    mode: str
    state: ClutchState
    direction: int
    """Which way the clutch moves torque: 1 to the second output, -1 to the first, 0 for neither.

    The outputs are (left, right) for an axle's differential, and (front, rear) for the centre one.
    """
    solid: bool
    """Whether the clutch's capacity is unlimited, so that it acts as a solid shaft."""


class DiffValues(NamedTuple):
    """A differential's numeric values, as the panel shows them."""

    lock: float
    capacity_nm: float
    moved_nm: float
    """Torque that the clutch transfers from the first output to the second, in Nm.

    It is positive from left to right, or from front to rear in the centre differential.
    """
    yaw_nm: float


def sample_diff(frame: Frame, position: str) -> tuple[DiffStatus, DiffValues]:
    """Return the status and the numeric values of the differential fitted at `position`."""
    capacity = frame[f"{position}.capacity_nm"]
    moved = frame[f"{position}.clutch_nm"]
    center = position == "center"
    state = _state(frame, position, capacity, moved)
    mode = "declutched" if center and frame["center.declutch"] else frame.labels[f"{position}.mode"]
    if moved >= MIN_MOVED_NM:
        direction = 1
    elif moved <= -MIN_MOVED_NM:
        direction = -1
    else:
        direction = 0
    status = DiffStatus(frame.parts[position].id, mode, state, direction, solid=capacity >= LOCKED_NM / 2)
    values = DiffValues(
        lock=frame[f"{position}.lock"],
        capacity_nm=capacity,
        moved_nm=moved,
        yaw_nm=frame.get(f"yaw_moment.{position}_nm", 0.0),
    )
    return status, values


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
    """Return how much faster a differential's first output turns than its second, in rad/s.

    That is left minus right, or front minus rear for the centre differential. It equals the clutch's slip,
    unless the clutch is torque vectoring.
    """
    if position == "center":
        treads = frame["fl.speed"] + frame["fr.speed"] - frame["rl.speed"] - frame["rr.speed"]
        return treads * frame.car.final_drive / 2 / frame.car.wheel_radius_m
    return (frame[f"{position[0]}l.speed"] - frame[f"{position[0]}r.speed"]) / frame.car.wheel_radius_m
