"""Where each car parks beyond the finish of a stage, so that no two stand in the same place."""

from math import sqrt
from typing import Final

from racer.race.ai.lane_profiles import LaneProfiles
from racer.track.route import STAGE_OVERRUN_M
from racer.vehicle.constants import GRAVITY

FURTHEST_M: Final = STAGE_OVERRUN_M - 5.0
"""Distance from the finish line to the furthest row of parked cars, in metres."""
ROW_M: Final = 5.5
ROWS: Final = 4
"""Number of rows. A car that crosses the line flat out could not stop in time for a nearer one."""
BRAKING: Final = 0.3
"""The fraction of its grip that a driver plans to use for the last metres to its parking place."""
TOP_SPEED: Final = 12.0
"""The speed to which a driver slows as soon as it has crossed the line, in m/s."""


def parking_lane(car: int, lanes: LaneProfiles) -> float:
    """Return the lane, from -1 (right side) to 1 (left side), in which the car with the index `car` parks.

    The sides of the road fill first, and then its middle.
    """
    if car < 2 * ROWS:
        return -1.0 if car % 2 else 1.0
    line = lanes.line.offset[-1]
    left = lanes.left.offset[-1]
    right = lanes.right.offset[-1]
    to_middle = (left + right) / 2 - line
    return to_middle / max(left - line if to_middle > 0 else line - right, 0.1)


def parking_speed(car: int, past_finish_m: float, grip: float) -> float:
    """Return the speed in m/s at which the car with the index `car` approaches its parking place.

    The cars that start first go furthest. `grip` is the road's grip, in g.
    """
    row = car // 2 if car < 2 * ROWS else car % ROWS
    remaining_m = FURTHEST_M - ROW_M * row - past_finish_m
    return min(TOP_SPEED, sqrt(2 * BRAKING * grip * GRAVITY * max(0.0, remaining_m)))
