"""What an agent sees: channels of its car, and the road ahead from where it sits."""

from collections.abc import Mapping, Sequence
from math import atan2, cos, remainder, sin, tau

import numpy as np
from numpy.typing import NDArray

from racer.sim import Simulation

LIMIT = 5.0
"""Every value is scaled to about 1, and clipped to this either way."""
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
"""The default channels, each with the value that reads as 1."""
AHEAD_M = (10.0, 20.0, 35.0, 55.0, 80.0)
BEND_RADIUS_M = 20.0
"""A bend of this radius reads as 1."""


def observe(sim: Simulation, channels: Mapping[str, float], ahead_m: Sequence[float]) -> NDArray[np.float32]:
    """The scaled channels; the car's offset and angle on the road; each point's bearing and curvature."""
    frame, here = sim.frame, sim.road_ahead(0.0)
    x, y, heading = frame["x"], frame["y"], frame["heading"]
    values = [frame[name] / scale for name, scale in channels.items()]
    offset = (y - here.y) * cos(here.heading) - (x - here.x) * sin(here.heading)
    values += [offset / (here.left_m if offset > 0 else here.right_m), remainder(heading - here.heading, tau)]
    for point in map(sim.road_ahead, ahead_m):
        values += [remainder(atan2(point.y - y, point.x - x) - heading, tau), point.curvature * BEND_RADIUS_M]
    return np.clip(np.array(values, dtype=np.float32), -LIMIT, LIMIT)
