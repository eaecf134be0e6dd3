"""The channels that a wheeled car adds to its frame. docs/reference/channels.md lists them."""

from collections.abc import Mapping
from math import atan2
from typing import Final

from racer.api import WHEELS
from racer.vehicle.driveline_solver import Driveline
from racer.vehicle.parts.part_runner import PartHost
from racer.vehicle.powertrain import RPM, Powertrain
from racer.vehicle.wheel import CRAWL
from racer.vehicle.yaw_moment import wheel_levers, yaw_moments


def _full_names(owner: str, names: str) -> dict[str, str]:
    """Return `OWNER.NAME` for each word in `names`, so that no frame has to format it."""
    return {name: f"{owner}.{name}" for name in names.split()}


_CLUTCH_NAMES: Final = {
    position: _full_names(position, "lock capacity_nm input_nm first_nm second_nm clutch_nm slip holding")
    for position in ("center", "front", "rear")
}
_WHEEL_NAMES: Final = [
    _full_names(wheel, "torque_nm brake_nm speed slip slip_angle load_n force_x_n force_y_n limit_n")
    for wheel in WHEELS
]


def add_drivetrain_channels(
    channels: dict[str, float],
    line: Driveline,
    power: Powertrain,
    hosts: Mapping[str, PartHost],
    steer_angle: float,
    rear_steer_angle: float,
) -> None:
    """Add to `channels` the values of the steering, engine, differentials, wheels, controllers and motors."""
    channels["steer_angle"] = steer_angle
    channels["rpm"] = max(0.0, line.engine_speed * RPM)
    channels["max_rpm"] = power.max_rpm
    channels["gear"] = float(power.gear)
    channels["throttle.demand"] = power.demand
    channels["engine.torque_nm"] = power.engine_nm
    channels["engine.full_torque_nm"] = power.full_nm
    channels["engine.closed_torque_nm"] = power.closed_nm
    channels["gearbox.ratio"] = line.ratio
    channels["gearbox.engagement"] = power.engagement
    commands = {position: hosts[position].command for position in _CLUTCH_NAMES}
    for position, clutch in (("center", line.center), ("front", line.front), ("rear", line.rear)):
        command = commands[position]
        named = _CLUTCH_NAMES[position]
        channels[named["lock"]] = float(command.lock) if command else 0.0
        channels[named["capacity_nm"]] = float(command.capacity_nm) if clutch.limit else 0.0
        channels[named["input_nm"]] = clutch.input_nm
        channels[named["first_nm"]] = clutch.first_nm
        channels[named["second_nm"]] = clutch.second_nm
        channels[named["clutch_nm"]] = clutch.clutch_nm
        channels[named["slip"]] = clutch.slip
        channels[named["holding"]] = float(clutch.holding)
    center = commands["center"]
    channels["center.split"] = float(line.split)
    channels["center.disconnect"] = float(bool(center and center.disconnect))
    channels["center.declutch"] = float(bool(center and center.declutch))
    levers = wheel_levers(line.wheels, steer_angle, rear_steer_angle)
    moments = yaw_moments(line, commands, levers)
    torques = [line.front.first_nm, line.front.second_nm, line.rear.first_nm, line.rear.second_nm]
    if power.controllers.hosts:
        channels["rear_steer_angle"] = rear_steer_angle
        power.controllers.add_channels(channels)
    if power.motors.hosts:
        power.motors.add_channels(channels)
        motor_torques = power.motors.wheel_torques()
        torques = [shaft + motor for shaft, motor in zip(torques, motor_torques, strict=True)]
        fl, fr, rl, rr = motor_torques
        moments["motors"] = ((fl - fr) * (levers[0] - levers[1]) + (rl - rr) * (levers[2] - levers[3])) / 2
    for position, moment in moments.items():
        channels[f"yaw_moment.{position}_nm"] = moment
    channels["yaw_moment.total_nm"] = sum(moments.values())
    for named, wheel, torque in zip(_WHEEL_NAMES, line.wheels, torques, strict=True):
        channels[named["torque_nm"]] = torque
        channels[named["brake_nm"]] = abs(wheel.brake_impulse) * line.per_second
        channels[named["speed"]] = wheel.spin * wheel.radius
        channels[named["slip"]] = wheel.sensed.slip
        channels[named["slip_angle"]] = atan2(wheel.hub_y, max(abs(wheel.hub_x), CRAWL))
        channels[named["load_n"]] = wheel.load
        channels[named["force_x_n"]] = wheel.force_x
        channels[named["force_y_n"]] = wheel.force_y
        channels[named["limit_n"]] = wheel.limit
