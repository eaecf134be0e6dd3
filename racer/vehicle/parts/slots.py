"""Each slot's base class, and the check that its commands pass before the solver sees them."""

from collections.abc import Callable
from dataclasses import dataclass, fields
from math import hypot
from typing import Any

from racer.api import (
    LOCKED_NM,
    Chassis,
    ChassisCommand,
    DiffCommand,
    Differential,
    Engine,
    EngineCommand,
    Gearbox,
    GearCommand,
    Part,
    ThrottleCommand,
    ThrottleMap,
)

MAX_ENGINE_NM = 20_000.0
MAX_RATIO = 30.0
MAX_PUSH = 1e7
"""N or Nm."""
HUGE = 1e300

_RANGES = {
    "lock": (0.0, 1.0),
    "capacity_nm": (0.0, HUGE),
    "split": (0.0, 1.0),
    "damping_nm_s": (0.0, HUGE),
    "speed_ratio": (0.2, 5.0),
    "brake_first_nm": (0.0, HUGE),
    "brake_second_nm": (0.0, HUGE),
    "torque_cut": (0.0, 1.0),
    "demand": (0.0, 1.0),
    "full_torque_nm": (-MAX_ENGINE_NM, MAX_ENGINE_NM),
    "closed_torque_nm": (-MAX_ENGINE_NM, MAX_ENGINE_NM),
    "gear": (-9, 99),
    "ratio": (-MAX_RATIO, MAX_RATIO),
    "engagement": (0.0, 1.0),
    "attitude_rate": (0.0, 1e4),
} | dict.fromkeys(
    ("thrust_n", "drag_n", "side_n", "yaw_nm", "yaw_drag_nm", "pitch_nm", "roll_nm", "stabilizer_nm"),
    (-MAX_PUSH, MAX_PUSH),
)
_SHARES = ("lock", "demand", "engagement", "torque_cut")
"""These are held to their range without complaint, since a formula may stray past it by rounding."""


@dataclass(frozen=True)
class SlotSpec:
    """What the parts of one slot have in common."""

    base: type[Part]
    command: type
    is_valid: Callable[[Any], bool]
    """A quick test that passes nearly every good command, and no bad one. NaN fails every comparison.

    Numbers of other types, such as numpy's, fail it too, and `coerce` makes them plain.
    """
    measured: tuple[str, ...] = ()
    """Channels that the vehicle adds in this slot's positions."""

    @property
    def taken_names(self) -> set[str]:
        """What a part may not call a channel of its own."""
        return {"mode", *self.measured, *(field.name for field in fields(self.command))}

    def coerce(self, command: Any) -> None:
        """Bring a command that is not sound into range, or raise an error that names what is wrong."""
        name = self.command.__name__
        if not isinstance(command, self.command):
            got = "None" if command is None else f"a {type(command).__name__}"
            raise TypeError(f"update() must return a {name}, and returned {got}")
        for field in fields(self.command):
            value = getattr(command, field.name)
            if field.name not in _RANGES or (value is None and field.default is None):
                continue
            if isinstance(value, str | complex) or not hasattr(value, "__float__"):
                raise TypeError(f"{name}.{field.name} must be a number, not a {type(value).__name__}")
            number, (low, high) = float(value), _RANGES[field.name]
            if field.name in _SHARES and abs(number) < HUGE:
                number = max(low, min(high, number))
            if not low <= number <= high:
                allowed = f"from {low:g} to {high:g}" if high < HUGE else "finite and not negative"
                raise ValueError(f"{name}.{field.name} is {number:g}, and must be {allowed}")
            setattr(
                command,
                field.name,
                int(number) if field.name == "gear" else min(number, LOCKED_NM) if high == HUGE else number,
            )
        if isinstance(command, ChassisCommand) and not _sound_pushes(command):
            shape = "Force(at=(x, y, z), force=(x, y, z))"
            raise ValueError(
                f"{name}.forces must be a list of {shape}, and attitude (pitch, roll), all finite"
            )


def _sound_diff(c: DiffCommand) -> bool:
    lock, capacity, split, ratio, cut = c.lock, c.capacity_nm, c.split, c.speed_ratio, c.torque_cut
    first, second, damping = c.brake_first_nm, c.brake_second_nm, c.damping_nm_s
    return (
        type(0.0 + lock + capacity + split + ratio + first + second + cut) is float
        and 0.0 <= lock <= 1.0
        and 0.0 <= capacity <= LOCKED_NM
        and 0.0 <= split <= 1.0
        and (ratio == 1.0 or 0.2 <= ratio <= 5.0)
        and (first == 0.0 or 0.0 <= first <= LOCKED_NM)
        and (second == 0.0 or 0.0 <= second <= LOCKED_NM)
        and (cut == 0.0 or 0.0 <= cut <= 1.0)
        and (damping is None or (type(0.0 + damping) is float and 0.0 <= damping <= LOCKED_NM))
    )


def _sound_throttle(c: ThrottleCommand) -> bool:
    return type(0.0 + c.demand) is float and 0.0 <= c.demand <= 1.0


def _sound_engine(c: EngineCommand) -> bool:
    plain = type(0.0 + c.full_torque_nm + c.closed_torque_nm) is float
    return plain and abs(c.full_torque_nm) <= MAX_ENGINE_NM and abs(c.closed_torque_nm) <= MAX_ENGINE_NM


def _sound_gear(c: GearCommand) -> bool:
    shares = 0.0 <= c.engagement <= 1.0 and 0.0 <= c.torque_cut <= 1.0
    plain = type(c.gear) is int and type(0.0 + c.ratio + c.engagement + c.torque_cut) is float
    return plain and shares and -9 <= c.gear <= 99 and abs(c.ratio) <= MAX_RATIO


def _sound_pushes(c: ChassisCommand) -> bool:
    try:
        total = sum([hypot(x, y, z) * 1e4 + hypot(fx, fy, fz) for (x, y, z), (fx, fy, fz) in c.forces])
        aimed = c.attitude is None or (len(c.attitude) == 2 and hypot(*c.attitude) < 10)
        return aimed and total <= 10 * MAX_PUSH and isinstance(c.forces, list | tuple)
    except (TypeError, ValueError, OverflowError):
        return False


def _sound_chassis(c: ChassisCommand) -> bool:
    total = hypot(
        c.thrust_n, c.drag_n, c.side_n, c.yaw_nm, c.yaw_drag_nm, c.pitch_nm, c.roll_nm, c.stabilizer_nm
    )
    plain = (
        type(0.0 + c.thrust_n + c.drag_n + c.side_n + c.yaw_nm + c.yaw_drag_nm + c.pitch_nm + c.roll_nm)
        is float
    )
    return (
        plain
        and total <= MAX_PUSH
        and 0.0 <= c.lock <= 1.0
        and 0.0 <= c.attitude_rate <= 1e4
        and _sound_pushes(c)
    )


_DIFF_CHANNELS = ("input_nm", "first_nm", "second_nm", "clutch_nm", "slip", "holding")

SLOTS = {
    "differential": SlotSpec(Differential, DiffCommand, _sound_diff, _DIFF_CHANNELS),
    "throttle": SlotSpec(ThrottleMap, ThrottleCommand, _sound_throttle),
    "engine": SlotSpec(Engine, EngineCommand, _sound_engine, ("torque_nm",)),
    "gearbox": SlotSpec(Gearbox, GearCommand, _sound_gear),
    "chassis": SlotSpec(Chassis, ChassisCommand, _sound_chassis, ("lift_n", "ride_height", "surface")),
}
