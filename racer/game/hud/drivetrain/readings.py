"""The values that the HUD shows for a car, as plain data."""

from collections.abc import Mapping
from enum import Enum
from functools import cached_property
from math import copysign
from typing import NamedTuple

from racer.api import WHEELS, Frame
from racer.game.hud.drivetrain.clutch_sample import ClutchState, DiffStatus, DiffValues, sample_diff
from racer.vehicle.layout import driven_axles

DIFFERENTIALS = ("front", "center", "rear")
TURNING_RATE = 0.09
"""The yaw rate above which the HUD treats the car as turning, in rad/s."""
NOTABLE_YAW_NM = 50.0
"""The drivetrain's yaw moment above which the HUD names its effect, such as "HELPS THE TURN", in Nm."""


class YawEffect(Enum):
    """The effect of the drivetrain's yaw moment on the car. The value is the panel's heading."""

    HELPS = "HELPS THE TURN"
    RESISTS = "RESISTS THE TURN"
    LEFT = "PULLS LEFT"
    RIGHT = "PULLS RIGHT"
    NONE = "NEUTRAL"


class DiffReading(NamedTuple):
    """One differential's status and numeric values."""

    status: DiffStatus
    values: DiffValues
    to_wheels: float
    """The gear ratio that converts a torque at this differential's shafts to torque at the wheels."""

    @property
    def is_viscous(self) -> bool:
        """Whether the clutch slips below its capacity, which is then only a limit."""
        return self.status.state is ClutchState.VISCOUS

    @property
    def is_solid(self) -> bool:
        """Whether the clutch clamps without limit."""
        return self.status.solid and not self.is_viscous

    @property
    def clamp_nm(self) -> float:
        """The most torque that the clutch can move now, in Nm. A viscous one can move only what it does."""
        return abs(self.values.moved_nm) if self.is_viscous else self.values.capacity_nm


class MotorReading(NamedTuple):
    """One motor's torque in Nm and power in kW, both measured at the motor's own shaft."""

    nm: float
    kw: float


class DrivetrainReading(NamedTuple):
    """Everything that the drivetrain panel shows at one moment.

    The torques are consistent: what the gearbox and motors supply accounts for what the wheels receive.
    """

    diffs: Mapping[str, DiffReading]
    """The fitted differentials, by position."""
    split: float
    shafts_nm: tuple[float, float]
    """Torques in the front and rear propshafts, in Nm."""
    wheels_nm: tuple[float, ...]
    """Torque at each wheel in Nm, in the order of `WHEELS`."""
    turn: int
    """1 while the car rotates to the left, -1 to the right, or else 0."""
    yaw_nm: float
    effect: YawEffect | None
    """What the yaw moment does to the car, or None if the frame has no yaw moment channels."""
    axles: list[str]
    """The names of the axles that the propshaft drives."""
    motors: Mapping[str, MotorReading]
    """The fitted motors, by position."""

    @property
    def axles_nm(self) -> tuple[float, float]:
        """The total torque at the front wheels and at the rear wheels, in Nm."""
        return sum(self.wheels_nm[:2]), sum(self.wheels_nm[2:])

    def axle_percents(self, least_nm: float) -> tuple[int, int] | None:
        """Return each axle's percentage of the torque, or None if the two have under `least_nm` in all.

        The front comes first. A percentage is negative if that axle's torque flows back to the engine.
        """
        front, rear = self.axles_nm
        total = abs(front) + abs(rear)
        if total < least_nm:
            return None
        percent = round(100 * abs(front) / total)
        return round(copysign(percent, front)), round(copysign(100 - percent, rear))


class HudReadings:
    """One frame of a car, with the values that the drivetrain panels work out from it."""

    def __init__(self, frame: Frame) -> None:
        self.frame = frame

    @cached_property
    def drivetrain(self) -> DrivetrainReading | None:
        """The data for the drivetrain panels, or None if the vehicle has no wheels."""
        return _read_drivetrain(self.frame) if "center.split" in self.frame else None


def _read_drivetrain(frame: Frame) -> DrivetrainReading:
    diffs = {
        position: DiffReading(
            *sample_diff(frame, position), frame.car.final_drive if position == "center" else 1.0
        )
        for position in DIFFERENTIALS
        if position in frame.parts
    }
    motors = {
        position: MotorReading(frame[f"{position}.torque_nm"], frame[f"{position}.power_kw"])
        for position, part in frame.parts.items()
        if part.slot == "motor"
    }
    turn = _sign(frame["yaw_rate"], TURNING_RATE)
    yaw_nm = frame.get("yaw_moment.total_nm", 0.0)
    return DrivetrainReading(
        diffs=diffs,
        split=frame["center.split"],
        shafts_nm=(frame["center.first_nm"], frame["center.second_nm"]),
        wheels_nm=tuple(frame[f"{wheel}.torque_nm"] for wheel in WHEELS),
        turn=turn,
        yaw_nm=yaw_nm,
        effect=_effect(yaw_nm, turn) if "yaw_moment.total_nm" in frame else None,
        axles=driven_axles(frame.parts),
        motors=motors,
    )


def _effect(yaw_nm: float, turn: int) -> YawEffect:
    direction = _sign(yaw_nm, NOTABLE_YAW_NM)
    if not direction:
        return YawEffect.NONE
    if not turn:
        return YawEffect.LEFT if direction > 0 else YawEffect.RIGHT
    return YawEffect.HELPS if direction == turn else YawEffect.RESISTS


def _sign(value: float, threshold: float) -> int:
    """Return the sign of `value`, or 0 if its size is no more than `threshold`."""
    if abs(value) <= threshold:
        return 0
    return 1 if value > 0 else -1
