"""What an agent observes: its car's telemetry channels, and the road ahead relative to the car."""

from collections.abc import Mapping, Sequence
from math import atan2, cos, remainder, sin, tau

import numpy as np
from numpy.typing import NDArray

from racer.sim import Simulation

LIMIT = 5.0
"""Observed values are clipped to plus or minus this limit, after being scaled to a size of about 1."""
CHANNELS = {
    "speed": 30.0,
    "yaw_rate": 1.0,
    "slip_angle": 0.5,
    "accel_x": 10.0,
    "accel_y": 10.0,
    "throttle": 1.0,
    "brake": 1.0,
    "steer": 1.0,
}
"""The telemetry channels that an agent observes by default, each with the number it is divided by."""
AHEAD_M = (10.0, 20.0, 35.0, 55.0, 80.0)
BEND_RADIUS_M = 20.0
"""The road's curvature is multiplied by this many metres, so a bend of this radius is observed as 1."""


def observe(sim: Simulation, channels: Mapping[str, float], ahead_m: Sequence[float]) -> NDArray[np.float32]:
    """Return the observation vector.

    It holds the scaled `channels`, then the car's offset from and angle to the centre line, then the bearing
    and curvature of the road at each distance in `ahead_m`.
    """
    frame = sim.frame
    here = sim.road_ahead(0.0)
    x, y = frame["x"], frame["y"]
    heading = frame["heading"]
    values = [frame.get(name, 0.0) / scale for name, scale in channels.items()]
    offset = (y - here.y) * cos(here.heading) - (x - here.x) * sin(here.heading)
    half_width = here.left_m if offset > 0 else here.right_m
    values += [offset / half_width, remainder(heading - here.heading, tau)]
    for point in map(sim.road_ahead, ahead_m):
        bearing = remainder(atan2(point.y - y, point.x - x) - heading, tau)
        values += [bearing, point.curvature * BEND_RADIUS_M]
    return np.clip(np.array(values, dtype=np.float32), -LIMIT, LIMIT)
