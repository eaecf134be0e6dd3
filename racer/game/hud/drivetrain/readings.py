"""What the HUD shows of a car, as plain data."""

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
"""The least time for which a word is shown."""
TURNING_RATE = (0.06, 0.12)
"""rad/s of yaw under which a turn ends, and over which one begins."""
NOTABLE_YAW_NM = (30.0, 70.0)
"""The yaw moments under which an effect is no longer named, and over which it is."""
_MIN_STEP_S = 1e-6


class YawEffect(Enum):
    """What the drivetrain's yaw moment does. The value is the panel's heading."""

    HELPS = "HELPS THE TURN"
    RESISTS = "RESISTS THE TURN"
    LEFT = "PULLS LEFT"
    RIGHT = "PULLS RIGHT"
    NONE = "NEUTRAL"


class DiffReading(NamedTuple):
    """One differential's words and figures."""

    status: DiffStatus
    values: DiffValues


class MotorReading(NamedTuple):
    """One motor's torque at its own shaft, and its power there."""

    nm: float
    kw: float


class DrivetrainReading(NamedTuple):
    """All that the drivetrain panel says. Its torques add up, from the gearbox and motors to the wheels."""

    diffs: Mapping[str, DiffReading]
    """Those that are fitted, by position."""
    split: float
    shafts_nm: tuple[float, float]
    """To the front and the rear."""
    wheels_nm: tuple[float, ...]
    """In the order of `WHEELS`."""
    turn: int
    """1 while the car rotates to the left, -1 to the right, or else 0."""
    yaw_nm: float
    effect: YawEffect | None
    """What the yaw moment does to the car, or None if the frame has no yaw moment channels."""
    axles: list[str]
    """Those on the propshaft."""
    motors: Mapping[str, MotorReading]
    """Those that are fitted, by position."""

    @property
    def words(self) -> dict[str, object]:
        """The parts of it that change in steps, by name."""
        return {
            "effect": self.effect,
            "turn": self.turn,
            **{p: diff.status for p, diff in self.diffs.items()},
        }


class HudReadings(SmoothedChannels):
    """A car's smoothed channels, and the reading of its drivetrain if it has wheels."""

    def __init__(self, frame: Frame) -> None:
        super().__init__(frame)
        self.drivetrain: DrivetrainReading | None = None
        self._restart()

    def _restart(self) -> None:
        frame = self.frame
        self._averages = {p: StateAverage(*sample_diff(frame, p)) for p in DIFFERENTIALS if p in frame.parts}
        self._changed: dict[str, float] = {}
        self.drivetrain = None
        if "center.split" in frame:
            self.drivetrain = self._read(self._turn())

    def update(self, frame: Frame) -> None:
        """Blend in a newer frame. With no time between, as in a pause, the reading becomes exact."""
        elapsed, refitted = frame["time"] - self.frame["time"], frame.parts.keys() != self.frame.parts.keys()
        super().update(frame)
        shown = self.drivetrain
        if elapsed < _MIN_STEP_S or refitted or shown is None:
            self._restart()
            return
        time = frame["time"]
        held = {name for name, changed in self._changed.items() if time - changed < HOLD_S}
        for position, average in self._averages.items():
            status, values = sample_diff(frame, position)
            # A pull of the handbrake may be over before the words are free to change.
            if status.state is ClutchState.REAR_FREE and average.state.state is not ClutchState.REAR_FREE:
                self._averages[position], held = StateAverage(status, values), held - {position, "effect"}
                continue
            average.add(status, values, elapsed)
            if position not in held:
                average.choose()
        reading = self._read(shown.turn if held & {"turn", "effect"} else self._turn())
        before = shown.words
        changed = {name for name, words in reading.words.items() if words != before[name]}
        # Figures that would contradict a held heading wait with it.
        if not changed & held:
            self.drivetrain = reading
            self._changed.update(dict.fromkeys(changed, time))

    def _turn(self) -> int:
        return _sign(self["yaw_rate"], self.drivetrain.turn if self.drivetrain else 0, TURNING_RATE)

    def _read(self, turn: int) -> DrivetrainReading:
        diffs = {p: DiffReading(a.state, DiffValues(*a.values)) for p, a in self._averages.items()}
        split = diffs["center"].values.split if "center" in diffs else self.frame["center.split"]
        front, rear = _outputs(self["center.input_nm"], split, diffs.get("center"))
        ratio, parts = self.frame.car.final_drive, self.frame.parts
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
        yaw_nm += self["yaw_moment.motors_nm"] if motors else 0.0
        effect = self._effect(yaw_nm, turn)
        return DrivetrainReading(
            diffs, split, (front, rear), wheels, turn, yaw_nm, effect, driven_axles(parts), motors
        )

    def _effect(self, yaw_nm: float, turn: int) -> YawEffect | None:
        if "yaw_moment.total_nm" not in self.frame:
            return None
        shown = self.drivetrain
        before = 0 if shown is None or shown.effect is YawEffect.NONE else 1 if shown.yaw_nm > 0 else -1
        way = _sign(yaw_nm, before, NOTABLE_YAW_NM)
        if not way:
            return YawEffect.NONE
        if not turn:
            return YawEffect.LEFT if way > 0 else YawEffect.RIGHT
        return YawEffect.HELPS if way == turn else YawEffect.RESISTS


def _outputs(input_nm: float, split: float, diff: DiffReading | None) -> tuple[float, float]:
    first, second = (diff.values.first_gain_nm, diff.values.second_gain_nm) if diff else (0.0, 0.0)
    return split * input_nm + first, (1.0 - split) * input_nm + second


def _sign(value: float, before: int, band: tuple[float, float]) -> int:
    """The sign of a value, or 0 if it is small, with hysteresis across `band`."""
    if before * value > band[0]:
        return before
    return (value > band[1]) - (value < -band[1])
