"""Written-out checks of the commands that a vehicle validates in every tick.

Each gives the same answer as `CommandCheck.fits_declared_ranges`, whose loop is slower. A test checks that
they agree, so a new field or a changed range in `racer.api` must be repeated here. Each field has its own
`if`, which CPython runs much faster than a call or one long `and` expression. A field that is seldom set is
first compared with its default by identity, which is faster still.
"""

from collections.abc import Callable
from math import hypot
from typing import Any, Final

from racer.api import (
    LOCKED_NM,
    ChassisCommand,
    Controls,
    DiffCommand,
    EngineCommand,
    GearCommand,
    MotorCommand,
    ThrottleCommand,
)
from racer.api.ranges import MAX_PUSH

# If compiled code knew a command's class, it would convert or refuse a bad field before the check saw it.
_DIFF: Final[Any] = DiffCommand
_THROTTLE: Final[Any] = ThrottleCommand
_ENGINE: Final[Any] = EngineCommand
_GEAR: Final[Any] = GearCommand
_MOTOR: Final[Any] = MotorCommand
_CHASSIS: Final[Any] = ChassisCommand
_CONTROLS: Final[Any] = Controls

_DEFAULTS: Final = _DIFF(lock=0.0, capacity_nm=0.0)
_DEFAULT_ONE: Final = _DEFAULTS.speed_ratio
_DEFAULT_ZERO: Final = _DEFAULTS.torque_cut
_MAX_NM: Final[float] = LOCKED_NM
_MAX_PUSH: Final[float] = MAX_PUSH


def _is_within(value: Any, low: float, high: float) -> bool:
    return type(value) is float and low <= value <= high


def _is_valid_diff(c: Any) -> bool:
    if type(c) is not _DIFF:
        return False
    lock = c.lock
    if not (type(lock) is float and 0.0 <= lock <= 1.0):
        return False
    capacity_nm = c.capacity_nm
    if not (type(capacity_nm) is float and 0.0 <= capacity_nm <= _MAX_NM):
        return False
    split = c.split
    if not (type(split) is float and 0.0 <= split <= 1.0):
        return False
    if not (c.damping_nm_s is None or _is_within(c.damping_nm_s, 0.0, _MAX_NM)):
        return False
    if not (c.speed_ratio is _DEFAULT_ONE or _is_within(c.speed_ratio, 0.2, 5.0)):
        return False
    if not (c.brake_first_nm is _DEFAULT_ZERO or _is_within(c.brake_first_nm, 0.0, _MAX_NM)):
        return False
    if not (c.brake_second_nm is _DEFAULT_ZERO or _is_within(c.brake_second_nm, 0.0, _MAX_NM)):
        return False
    if not (c.torque_cut is _DEFAULT_ZERO or _is_within(c.torque_cut, 0.0, 1.0)):
        return False
    return type(c.disconnect) is bool and type(c.declutch) is bool


def _is_valid_throttle(c: Any) -> bool:
    if type(c) is not _THROTTLE:
        return False
    demand = c.demand
    return type(demand) is float and 0.0 <= demand <= 1.0


def _is_valid_engine(c: Any) -> bool:
    if type(c) is not _ENGINE:
        return False
    full_torque_nm = c.full_torque_nm
    if not (type(full_torque_nm) is float and -20_000.0 <= full_torque_nm <= 20_000.0):
        return False
    closed_torque_nm = c.closed_torque_nm
    return type(closed_torque_nm) is float and -20_000.0 <= closed_torque_nm <= 20_000.0


def _is_valid_gear(c: Any) -> bool:
    if type(c) is not _GEAR:
        return False
    ratio = c.ratio
    if not (type(ratio) is float and -30.0 <= ratio <= 30.0):
        return False
    engagement = c.engagement
    if not (type(engagement) is float and 0.0 <= engagement <= 1.0):
        return False
    if not (c.torque_cut is _DEFAULT_ZERO or _is_within(c.torque_cut, 0.0, 1.0)):
        return False
    gear = c.gear
    return type(gear) is int and -9 <= gear <= 99


def _is_valid_motor(c: Any) -> bool:
    if type(c) is not _MOTOR:
        return False
    torque_nm = c.torque_nm
    if not (type(torque_nm) is float and -20_000.0 <= torque_nm <= 20_000.0):
        return False
    efficiency = c.efficiency
    return type(efficiency) is float and 0.1 <= efficiency <= 1.0


def has_valid_forces(command: Any) -> bool:
    """Return whether a command's forces and attitude have the right shape, and are finite and not absurd."""
    attitude = command.attitude
    try:
        # One sum tests every number, with each metre of offset counted as 10 kN. NaN fails the comparison.
        total = sum([hypot(x, y, z) * 1e4 + hypot(fx, fy, fz) for (x, y, z), (fx, fy, fz) in command.forces])
        is_attitude_valid = attitude is None or (len(attitude) == 2 and hypot(*attitude) < 10)
        return is_attitude_valid and total <= 10 * _MAX_PUSH and isinstance(command.forces, (list, tuple))
    except (TypeError, ValueError, OverflowError):
        return False


def _is_valid_chassis(c: Any) -> bool:
    if type(c) is not _CHASSIS:
        return False
    pushes = [c.thrust_n, c.drag_n, c.side_n, c.yaw_nm, c.yaw_drag_nm, c.pitch_nm, c.roll_nm, c.stabilizer_nm]
    for push in pushes:
        if not (type(push) is float and -_MAX_PUSH <= push <= _MAX_PUSH):
            return False
    attitude_rate = c.attitude_rate
    if not (type(attitude_rate) is float and 0.0 <= attitude_rate <= 1e4):
        return False
    lock = c.lock
    if not (type(lock) is float and 0.0 <= lock <= 1.0):
        return False
    return type(c.airborne) is bool and has_valid_forces(c)


def _is_valid_controls(c: Any) -> bool:
    if type(c) is not _CONTROLS:
        return False
    throttle = c.throttle
    if not (type(throttle) is float and 0.0 <= throttle <= 1.0):
        return False
    brake = c.brake
    if not (type(brake) is float and 0.0 <= brake <= 1.0):
        return False
    steer = c.steer
    if not (type(steer) is float and -1.0 <= steer <= 1.0):
        return False
    handbrake = c.handbrake
    if not (type(handbrake) is float and 0.0 <= handbrake <= 1.0):
        return False
    clutch = c.clutch
    if not (type(clutch) is float and 0.0 <= clutch <= 1.0):
        return False
    shift = c.shift
    if not (type(shift) is int and -1 <= shift <= 1):
        return False
    dial = c.dial
    if not (type(dial) is int and -1000 <= dial <= 1000):
        return False
    dial_index = c.dial_index
    if not (type(dial_index) is int and -1000 <= dial_index <= 1000):
        return False
    return type(c.reverse) is bool and type(c.manual) is bool and type(c.rescue) is bool


FAST_CHECKS: dict[type, Callable[[Any], bool]] = {
    DiffCommand: _is_valid_diff,
    ThrottleCommand: _is_valid_throttle,
    EngineCommand: _is_valid_engine,
    GearCommand: _is_valid_gear,
    MotorCommand: _is_valid_motor,
    ChassisCommand: _is_valid_chassis,
    Controls: _is_valid_controls,
}
