"""Where each car parks beyond the finish of a stage, so that they stand clear of each other."""

from math import sqrt
from typing import Final

from racer.race.ai.lane_profiles import LaneProfiles
from racer.track.route import STAGE_OVERRUN_M
from racer.vehicle.constants import GRAVITY

FURTHEST_M: Final = STAGE_OVERRUN_M - 5.0
"""Distance from the finish line to the furthest row of parked cars, in metres."""
ROW_M: Final = 5.5
FAR_ROWS: Final = 4
"""Number of rows that fill first. A car that crosses the line flat out may not stop for a nearer one."""
ROWS: Final = 14
"""Number of rows, of three cars each. Any more cars share places, since finishers do not collide."""
BRAKING: Final = 0.3
"""The fraction of its grip that a driver plans to use for the last metres to its parking place."""
TOP_SPEED: Final = 12.0
"""The speed to which a driver slows as soon as it has crossed the line, in m/s."""


def _place(car: int) -> tuple[int, float]:
    """Return the row, from 0 for the furthest, and the side (1 left, -1 right, 0 middle) of a car's place.

    The sides of the far rows fill first, then their middle, and then each nearer row.
    """
    place = car % (3 * ROWS)
    if place < 2 * FAR_ROWS:
        return place // 2, -1.0 if place % 2 else 1.0
    if place < 3 * FAR_ROWS:
        return place % FAR_ROWS, 0.0
    return place // 3, (1.0, -1.0, 0.0)[place % 3]


def parking_lane(car: int, lanes: LaneProfiles) -> float:
    """Return the lane, from -1 (right side) to 1 (left side), in which the car with the index `car` parks."""
    _, side = _place(car)
    if side:
        return side
    line = lanes.line.offset[-1]
    left = lanes.left.offset[-1]
    right = lanes.right.offset[-1]
    to_middle = (left + right) / 2 - line
    return to_middle / max(left - line if to_middle > 0 else line - right, 0.1)


def parking_speed(car: int, past_finish_m: float, grip: float) -> float:
    """Return the speed in m/s at which the car with the index `car` approaches its parking place.

    The cars that start first go furthest. `grip` is the road's grip, in g.
    """
    row, _ = _place(car)
    remaining_m = FURTHEST_M - ROW_M * row - past_finish_m
    return min(TOP_SPEED, sqrt(2 * BRAKING * grip * GRAVITY * max(0.0, remaining_m)))
