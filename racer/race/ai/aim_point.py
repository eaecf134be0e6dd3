"""The point on the road that an AI driver steers for."""

from math import atan2, hypot, sin, sqrt, tau
from typing import Final

from racer.race.ai.navigator import Navigator
from racer.race.ai.traffic import PASSING_GAP_M, Traffic
from racer.track.scalar_math import approach, clamp
from racer.vehicle.constants import GRAVITY
from racer.vehicle.state_saving import Stateful
from racer.vehicle.vehicle import Vehicle
from racer.vehicle.wheeled_car_physics import WheeledVehicle

LOOK_M: Final = 5.0
"""Distance ahead of the car at which the driver aims when at rest, in metres."""
LOOK_S: Final = 0.47
"""The driver aims further ahead than `LOOK_M` by the distance that it covers in this many seconds.

The time is made longer when the car has less than 1 g of grip.
"""
GLIDE_S: Final = 0.15
"""Seconds added to `LOOK_S` for a hover craft, so that its driver aims further ahead.

A hover craft responds slowly, and would otherwise weave.
"""
PREVIEW_S: Final = 0.1
"""The driver steers for the racing line's curvature this many seconds ahead of the car."""
SLIDE_PREVIEW_S: Final = 0.36
"""Extra time ahead at which the driver reads the racing line's curvature, for tyres that slide.

This many seconds, multiplied by the slip at which the rear tyres grip best, are added to `PREVIEW_S`. A slide
takes time to build.
"""
MISS_LOOK_S: Final = 0.12
"""Seconds of extra look-ahead for each metre by which the car will miss its aim point.

The car misses when it lacks the grip to turn tightly enough, and chasing a point that it cannot reach would
make it weave. At most `MAX_MISS_M` metres of miss are counted.
"""
MAX_MISS_M: Final = 4.0
MISS_RATE: Final = 4.5
"""Maximum rate of change of the estimated distance by which the car will miss its aim point, in m/s."""
MERGE_S: Final = 4.0
"""Seconds after the start over which a driver moves from its grid slot to the racing line."""
LANE_CHANGE: Final = 4.5
"""Speed at which a driver moves its aim point sideways to avoid a car, in m/s per g of grip."""
LANE_RETURN: Final = 3.0
"""Speed at which a driver moves its aim point sideways on a clear road, in m/s per g of grip."""
LANE_MEMORY: Final = 0.7
"""Rate at which `SteeringTarget.lane` returns towards the racing line, in lanes per second.

That lane, from -1 (right side) to 1 (left side), selects the planned speeds. It returns gradually because a
car that is coming back from the side of the road stays on a tighter path than the racing line for a while.
"""
MAX_SWEEP: Final = 15.0
"""Maximum sideways speed at which a driver's aim point follows the racing line, in m/s.

The racing line moves across the road faster than this only when the driver has switched to another road.
"""


class SteeringTarget(Stateful):
    """The point on the road that an AI driver steers for.

    After `update`, `bearing` and `bend` describe the path to the point, and `lane` is the lane whose planned
    speeds suit that path.
    """

    STATE = ("offset", "lane", "_grid_offset", "_line", "_chosen_lane", "_miss")

    def __init__(self) -> None:
        self.offset = 0.0
        self._grid_offset = 0.0
        self.bearing = 0.0
        """Angle from the car's nose to the aim point, in radians, positive to the left."""
        self.bend = 0.0
        """Curvature of the arc from the car to the aim point, in 1/m, positive to the left."""
        self.lane = 0.0
        self._line = 0.0
        self._chosen_lane = 0.0
        self._miss = 0.0

    def start_at(self, offset: float) -> None:
        """Start the aim point at a grid slot that is `offset` metres left of the road's centre line."""
        self.offset = offset
        self._grid_offset = offset

    def update(
        self, vehicle: Vehicle, navigator: Navigator, traffic: Traffic, parking: float, time: float, dt: float
    ) -> None:
        """Move the aim point, and recompute `bearing`, `bend` and `lane`.

        `parking` is a lane (-1 to 1) to pull over to, or 0 to keep racing. `time` is the race time.
        """
        speed = hypot(vehicle.vx, vehicle.vy)
        grip = navigator.lanes.line.grip[navigator.index]
        seconds = LOOK_S / sqrt(min(grip, 1.0)) + MISS_LOOK_S * min(self._miss, MAX_MISS_M)
        slip = vehicle.wheels[2].grip.peak_slip if isinstance(vehicle, WheeledVehicle) else None
        if slip is None:
            seconds += GLIDE_S
        look = LOOK_M + seconds * speed
        self._move_across(navigator, traffic, parking, navigator.s + look, min(1.0, time / MERGE_S), dt)
        x, y, _ = navigator.road.pose(navigator.s + look, self.offset)
        east, north = x - vehicle.x, y - vehicle.y
        self.bearing = (atan2(north, east) - vehicle.heading + tau / 2) % tau - tau / 2
        travel = vehicle.slip_angle if vehicle.speed > 4.0 else 0.0
        error = clamp(self.bearing - travel, -tau / 4, tau / 4)
        self.bend = 2 * sin(error) / max(LOOK_M, hypot(east, north))
        if slip is not None and abs(error) < tau / 8:
            # The arc to the aim has about the curvature that the line has a third of the way there.
            road = navigator.road
            bends = navigator.lanes.line.bend
            s = navigator.s
            preview = PREVIEW_S + SLIDE_PREVIEW_S * slip
            self.bend += road.read(bends, s + preview * speed) - road.read(bends, s + look / 3)
        tightest = GRAVITY * grip / max(speed * speed, 1.0)
        miss = max(0.0, abs(self.bend) - tightest) * look * look / 2
        self._miss = approach(self._miss, miss, MISS_RATE * dt)

    def _move_across(
        self, navigator: Navigator, traffic: Traffic, parking: float, s: float, merged: float, dt: float
    ) -> None:
        """Move the aim point's sideways `offset` smoothly towards the chosen lane, avoiding cars.

        `s` is the aim point's distance along the road, in metres. `parking` is a lane to pull over to, or 0
        to keep racing. `merged` runs from 0 at the start of the race to 1 once the driver has left its grid
        slot's lane.
        """
        road = navigator.road
        lanes = navigator.lanes
        index = road.index_at(s)
        line = road.read(lanes.line.offset, s)
        left = lanes.left.offset[index]
        right = lanes.right.offset[index]
        # Two cars on opposite lanes of this size are a passing gap apart, wherever the line goes.
        lane = parking or traffic.side * PASSING_GAP_M / max(left - right, PASSING_GAP_M)
        lane = approach(self._chosen_lane, lane, dt)
        self._chosen_lane = lane
        wanted = line + lane * (left - line if lane > 0 else line - right)
        wanted += (self._grid_offset - wanted) * (1.0 - merged)
        low = traffic.low
        high = traffic.high
        offset = self.offset
        wanted = clamp(wanted, low, high) if low <= high else (low + high) / 2

        # The aim may keep its place across the road or move with the line, and go one step beyond either.
        step = (LANE_RETURN if low <= offset <= high else LANE_CHANGE) * lanes.line.grip[index] * merged * dt
        sweep = clamp(line - self._line, -MAX_SWEEP * dt, MAX_SWEEP * dt)
        self._line = line
        wanted = clamp(wanted, offset + min(sweep, 0.0) - step, offset + max(sweep, 0.0) + step)
        offset = clamp(wanted, right, left)
        self.offset = offset

        actual_lane = (offset - line) / max(left - line if offset > line else line - right, PASSING_GAP_M)
        outer_lane = lane if abs(lane) > abs(actual_lane) else actual_lane
        moving_out = outer_lane * self.lane >= 0 and abs(outer_lane) > abs(self.lane)
        self.lane = outer_lane if moving_out else approach(self.lane, outer_lane, LANE_MEMORY * dt)
