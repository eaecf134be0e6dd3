"""Detection of a car that is driving the wrong way."""

from math import hypot
from typing import Final

from racer.vehicle.vehicle import Vehicle

WRONG_WAY_NOTICE_S: Final = 1.0
"""The driver is told after this long."""
MIN_SPEED: Final = 2.0
"""m/s forwards. Reversing out of trouble does not count."""
BACKWARD_SHARE: Final = 0.5


def is_wrong_way(vehicle: Vehicle, gained_m: float, seconds: float) -> bool:
    """Whether most of the car's travel in the last `seconds` went back along the route."""
    return gained_m < -BACKWARD_SHARE * seconds * hypot(vehicle.vx, vehicle.vy) and vehicle.speed > MIN_SPEED
