"""Where each car parks beyond the finish of a stage, so that no two stand in the same place."""

from math import sqrt
from typing import Final

from racer.track.route import STAGE_OVERRUN_M
from racer.vehicle.constants import GRAVITY

FURTHEST_M: Final = STAGE_OVERRUN_M - 5.0
"""Distance from the finish line to the furthest row of parked cars, in metres."""
ROW_M: Final = 5.5
ROWS: Final = 6
BRAKING: Final = 0.3
"""The fraction of its grip that a driver plans to use for the last metres to its parking place."""
TOP_SPEED: Final = 12.0
"""The speed to which a driver slows as soon as it has crossed the line, in m/s."""


def parking_lane(car: int) -> float:
    """Return the side on which the car with the index `car` parks: 1 for the left, or -1 for the right."""
    return -1.0 if car % 2 else 1.0


def parking_speed(car: int, past_finish_m: float, grip: float) -> float:
    """Return the speed in m/s at which the car with the index `car` approaches its parking place.

    The cars park in pairs, and those that start first go furthest. `grip` is the road's grip, in g.
    """
    remaining_m = FURTHEST_M - ROW_M * (car // 2 % ROWS) - past_finish_m
    return min(TOP_SPEED, sqrt(2 * BRAKING * grip * GRAVITY * max(0.0, remaining_m)))
