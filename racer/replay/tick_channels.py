"""The few channels that a replay keeps exactly, at every tick, so that a rerun can name the tick."""

from operator import attrgetter

from racer.vehicle.powertrain import RPM
from racer.vehicle.vehicle import Vehicle
from racer.vehicle.wheeled_car_physics import WheeledVehicle

MOTION = ("speed", "yaw_rate", "z", "x", "y", "heading")
_DRIVETRAIN = (
    "gear", "throttle.demand", "engine.torque_nm", "center.lock", "center.capacity_nm", "front.lock",
    "front.capacity_nm", "rear.lock", "rear.capacity_nm", "center.split", "rpm",
)  # fmt: skip
_read_motion = attrgetter(*MOTION)


def tick_channel_names(hovers: bool) -> list[str]:
    """Their names. Causes come before effects, so the first that differs is the one to look at."""
    return [*MOTION] if hovers else [*_DRIVETRAIN, *MOTION]


def read_tick_channels(vehicle: Vehicle) -> list[float]:
    """Their values, as in a frame but at a small part of its cost."""
    if not isinstance(vehicle, WheeledVehicle):
        return [*_read_motion(vehicle)]
    power, line, hosts = vehicle.powertrain, vehicle.driveline, vehicle.hosts
    values = [power.gear, power.demand, power.engine_nm]
    for position, clutch in (("center", line.center), ("front", line.front), ("rear", line.rear)):
        command = hosts[position].command
        values += (command.lock, command.capacity_nm if clutch.limit else 0.0) if command else (0.0, 0.0)
    return [*values, line.split, max(0.0, line.engine_speed * RPM), *_read_motion(vehicle)]
