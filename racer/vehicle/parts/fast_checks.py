"""Written-out checks of the commands that a wheeled car validates in every tick.

Each gives the same answer as `CommandCheck.fits_declared_ranges`, whose loop is slower. A test checks that
they agree, so a new field or a changed range in `racer.api` must be repeated here. Each field has its own
`if`, which CPython runs much faster than one long `and` expression.
"""

from collections.abc import Callable
from typing import Any

from racer.api import (
    LOCKED_NM,
    Controls,
    DiffCommand,
    EngineCommand,
    GearCommand,
    MotorCommand,
    ThrottleCommand,
)


def _is_valid_diff(c: Any) -> bool:
    if type(c) is not DiffCommand:
        return False
    if not (type(c.lock) is float and 0.0 <= c.lock <= 1.0):
        return False
    if not (type(c.capacity_nm) is float and 0.0 <= c.capacity_nm <= LOCKED_NM):
        return False
    if not (type(c.split) is float and 0.0 <= c.split <= 1.0):
        return False
    if not (c.damping_nm_s is None or (type(c.damping_nm_s) is float and 0.0 <= c.damping_nm_s <= LOCKED_NM)):
        return False
    if not (type(c.speed_ratio) is float and 0.2 <= c.speed_ratio <= 5.0):
        return False
    if not (type(c.brake_first_nm) is float and 0.0 <= c.brake_first_nm <= LOCKED_NM):
        return False
    if not (type(c.brake_second_nm) is float and 0.0 <= c.brake_second_nm <= LOCKED_NM):
        return False
    if not (type(c.torque_cut) is float and 0.0 <= c.torque_cut <= 1.0):
        return False
    return type(c.disconnect) is bool and type(c.declutch) is bool


def _is_valid_throttle(c: Any) -> bool:
    return type(c) is ThrottleCommand and type(c.demand) is float and 0.0 <= c.demand <= 1.0


def _is_valid_engine(c: Any) -> bool:
    if type(c) is not EngineCommand:
        return False
    if not (type(c.full_torque_nm) is float and -20_000.0 <= c.full_torque_nm <= 20_000.0):
        return False
    return type(c.closed_torque_nm) is float and -20_000.0 <= c.closed_torque_nm <= 20_000.0


def _is_valid_gear(c: Any) -> bool:
    if type(c) is not GearCommand:
        return False
    if not (type(c.ratio) is float and -30.0 <= c.ratio <= 30.0):
        return False
    if not (type(c.engagement) is float and 0.0 <= c.engagement <= 1.0):
        return False
    if not (type(c.torque_cut) is float and 0.0 <= c.torque_cut <= 1.0):
        return False
    return type(c.gear) is int and -9 <= c.gear <= 99


def _is_valid_motor(c: Any) -> bool:
    if type(c) is not MotorCommand:
        return False
    if not (type(c.torque_nm) is float and -20_000.0 <= c.torque_nm <= 20_000.0):
        return False
    return type(c.efficiency) is float and 0.1 <= c.efficiency <= 1.0


def _is_valid_controls(c: Any) -> bool:
    if type(c) is not Controls:
        return False
    if not (type(c.throttle) is float and 0.0 <= c.throttle <= 1.0):
        return False
    if not (type(c.brake) is float and 0.0 <= c.brake <= 1.0):
        return False
    if not (type(c.steer) is float and -1.0 <= c.steer <= 1.0):
        return False
    if not (type(c.handbrake) is float and 0.0 <= c.handbrake <= 1.0):
        return False
    if not (type(c.clutch) is float and 0.0 <= c.clutch <= 1.0):
        return False
    if not (type(c.shift) is int and -1 <= c.shift <= 1):
        return False
    if not (type(c.dial) is int and -1000 <= c.dial <= 1000):
        return False
    if not (type(c.dial_index) is int and -1000 <= c.dial_index <= 1000):
        return False
    return type(c.reverse) is bool and type(c.manual) is bool and type(c.rescue) is bool


FAST_CHECKS: dict[type, Callable[[Any], bool]] = {
    DiffCommand: _is_valid_diff,
    ThrottleCommand: _is_valid_throttle,
    EngineCommand: _is_valid_engine,
    GearCommand: _is_valid_gear,
    MotorCommand: _is_valid_motor,
    Controls: _is_valid_controls,
}
