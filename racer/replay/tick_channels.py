"""The channels that a replay stores exactly at every tick, so that a rerun can find the first difference."""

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
    """Return the names of the channels that a replay stores at every tick.

    `hovers` is true for a hover craft, which has no drivetrain channels. Causes are listed before effects, so
    the first channel that differs in a rerun is the one to investigate.
    """
    return [*MOTION] if hovers else [*_DRIVETRAIN, *MOTION]


def read_tick_channels(vehicle: Vehicle) -> list[float]:
    """Return the values of the channels in `tick_channel_names`, without the cost of building a frame."""
    if not isinstance(vehicle, WheeledVehicle):
        return [*_read_motion(vehicle)]
    power = vehicle.powertrain
    line = vehicle.driveline
    values = [power.gear, power.demand, power.engine_nm]
    for position, clutch in (("center", line.center), ("front", line.front), ("rear", line.rear)):
        command = vehicle.hosts[position].command
        if command:
            values += (command.lock, command.capacity_nm if clutch.limit else 0.0)
        else:
            values += (0.0, 0.0)
    return [*values, line.split, max(0.0, line.engine_speed * RPM), *_read_motion(vehicle)]
