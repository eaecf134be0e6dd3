"""Detection of a car that is driving the wrong way."""

from math import hypot
from typing import Final

from racer.vehicle.vehicle import Vehicle

WRONG_WAY_NOTICE_S: Final = 1.0
"""Seconds of driving the wrong way after which the driver is warned."""
MIN_SPEED: Final = 2.0
"""Minimum forward speed to count as driving the wrong way, in m/s. Reversing out of trouble does not
count."""
BACKWARD_SHARE: Final = 0.5


def is_wrong_way(vehicle: Vehicle, gained_m: float, seconds: float) -> bool:
    """Return whether most of the car's travel in the last `seconds` was backwards along the route.

    `gained_m` is the route distance that the car gained in that time, which is negative if it lost ground.
    """
    return gained_m < -BACKWARD_SHARE * seconds * hypot(vehicle.vx, vehicle.vy) and vehicle.speed > MIN_SPEED
