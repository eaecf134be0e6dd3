"""The values that the HUD shows for a car, as plain data."""

from collections.abc import Mapping
from enum import Enum
from typing import NamedTuple

from racer.api import WHEELS, Frame
from racer.game.hud.drivetrain.clutch_sample import ClutchState, DiffStatus, DiffValues, sample_diff
from racer.game.hud.drivetrain.state_average import StateAverage
from racer.game.hud.smoothing import SmoothedChannels
from racer.vehicle.layout import driven_axles

DIFFERENTIALS = ("front", "center", "rear")
HOLD_S = 0.3
"""Minimum time between changes of a status word on the drivetrain panel, in seconds.

This keeps words such as "SLIPPING" from flickering.
"""
TURNING_RATE = (0.06, 0.12)
"""The (lower, upper) yaw rates that decide whether the HUD treats the car as turning, in rad/s.

A turn begins above the upper rate, and ends below the lower one.
"""
NOTABLE_YAW_NM = (30.0, 70.0)
"""The (lower, upper) sizes of yaw moment that decide whether the HUD reports an effect, in Nm.

An effect such as "HELPS THE TURN" appears when the drivetrain's yaw moment exceeds the upper value, and
changes to "NEUTRAL" below the lower one.
"""
_MIN_STEP_S = 1e-6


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
    def words(self) -> dict[str, object]:
        """The values that the panel shows as words rather than numbers, keyed by name.

        The keys are "effect", "turn", and the position of each differential, which maps to its status.
        """
        return {
            "effect": self.effect,
            "turn": self.turn,
            **{position: diff.status for position, diff in self.diffs.items()},
        }


class HudReadings(SmoothedChannels):
    """The values that the HUD shows for one car, smoothed over time.

    Index it by channel name. `drivetrain` holds the data for the drivetrain panel, or None if the vehicle has
    no wheels.
    """

    def __init__(self, frame: Frame) -> None:
        super().__init__(frame)
        self.drivetrain: DrivetrainReading | None = None
        self._restart()

    def _restart(self) -> None:
        frame = self.frame
        self._averages = {
            position: StateAverage(*sample_diff(frame, position))
            for position in DIFFERENTIALS
            if position in frame.parts
        }
        self._changed: dict[str, float] = {}
        """The race time at which each entry of `DrivetrainReading.words` last changed, in seconds."""
        self.drivetrain = None
        if "center.split" in frame:
            self.drivetrain = self._read(self._turn())

    def update(self, frame: Frame) -> None:
        """Update the smoothed readings from a new frame.

        If no time has passed, as in a pause, use the frame's exact values.
        """
        elapsed = frame["time"] - self.frame["time"]
        refitted = frame.parts.keys() != self.frame.parts.keys()
        super().update(frame)
        shown = self.drivetrain
        if elapsed < _MIN_STEP_S or refitted or shown is None:
            self._restart()
            return
        time = frame["time"]
        held = {name for name, changed in self._changed.items() if time - changed < HOLD_S}
        for position, average in self._averages.items():
            status, values = sample_diff(frame, position)
            # Show a disconnected rear at once: a pull of the handbrake can be shorter than HOLD_S.
            if status.state is ClutchState.REAR_FREE and average.state.state is not ClutchState.REAR_FREE:
                self._averages[position] = StateAverage(status, values)
                held -= {position, "effect"}
                continue
            average.add(status, values, elapsed)
            if position not in held:
                average.choose()
        turn_is_held = "turn" in held or "effect" in held
        reading = self._read(shown.turn if turn_is_held else self._turn())
        before = shown.words
        changed = {name for name, words in reading.words.items() if words != before[name]}
        # If a held word would change, keep the whole old reading, so that numbers and words agree.
        if not changed & held:
            self.drivetrain = reading
            self._changed.update(dict.fromkeys(changed, time))

    def _turn(self) -> int:
        return _sign(self["yaw_rate"], self.drivetrain.turn if self.drivetrain else 0, TURNING_RATE)

    def _read(self, turn: int) -> DrivetrainReading:
        diffs = {
            position: DiffReading(average.state, DiffValues(*average.values))
            for position, average in self._averages.items()
        }
        split = diffs["center"].values.split if "center" in diffs else self.frame["center.split"]
        front, rear = _outputs(self["center.input_nm"], split, diffs.get("center"))
        ratio = self.frame.car.final_drive
        parts = self.frame.parts
        motors = {
            position: MotorReading(self[f"{position}.torque_nm"], self[f"{position}.power_kw"])
            for position, part in parts.items()
            if part.slot == "motor"
        }
        added = {position.removeprefix("motor_"): motor.nm for position, motor in motors.items()}
        shafts = (
            *_outputs(front * ratio + added.get("front", 0.0), 0.5, diffs.get("front")),
            *_outputs(rear * ratio + added.get("rear", 0.0), 0.5, diffs.get("rear")),
        )
        wheels = tuple(nm + added.get(name, 0.0) for name, nm in zip(WHEELS, shafts, strict=True))
        yaw_nm = sum(diff.values.yaw_nm for diff in diffs.values())
        if motors:
            yaw_nm += self["yaw_moment.motors_nm"]
        effect = self._effect(yaw_nm, turn)
        return DrivetrainReading(
            diffs, split, (front, rear), wheels, turn, yaw_nm, effect, driven_axles(parts), motors
        )

    def _effect(self, yaw_nm: float, turn: int) -> YawEffect | None:
        if "yaw_moment.total_nm" not in self.frame:
            return None
        shown = self.drivetrain
        before = 0
        if shown is not None and shown.effect is not YawEffect.NONE:
            before = 1 if shown.yaw_nm > 0 else -1
        direction = _sign(yaw_nm, before, NOTABLE_YAW_NM)
        if not direction:
            return YawEffect.NONE
        if not turn:
            return YawEffect.LEFT if direction > 0 else YawEffect.RIGHT
        return YawEffect.HELPS if direction == turn else YawEffect.RESISTS


def _outputs(input_nm: float, split: float, diff: DiffReading | None) -> tuple[float, float]:
    """Return the torques at a differential's first and second outputs, in Nm.

    `split` is the fraction of `input_nm` that the gears send to the first output. If `diff` is None, the
    differential is treated as open, so no clutch moves torque between the outputs.
    """
    first, second = (diff.values.first_gain_nm, diff.values.second_gain_nm) if diff else (0.0, 0.0)
    return split * input_nm + first, (1.0 - split) * input_nm + second


def _sign(value: float, before: int, band: tuple[float, float]) -> int:
    """Return the sign of `value`, or 0 if the value is small, with hysteresis.

    The previous sign `before` is kept down to a size of `band[0]`. A new sign needs more than `band[1]`.
    """
    if before * value > band[0]:
        return before
    if value > band[1]:
        return 1
    if value < -band[1]:
        return -1
    return 0
