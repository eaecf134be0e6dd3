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
LOOK_S: Final = 0.47
"""It aims `LOOK_M` and this long ahead, or longer with less than 1 g of grip."""
GLIDE_S: Final = 0.15
"""A craft with no wheels takes this much longer to answer, and would weave if it did not allow for that."""
PREVIEW_S: Final = 0.1
"""It turns for the line's curvature this long ahead."""
SLIDE_PREVIEW_S: Final = 0.36
"""A slide takes time to build, so for each unit of the tyres' peak slip it turns this much further ahead."""
PATIENCE_S: Final = 0.12
"""It looks this much longer ahead for each metre by which the tyres would miss its aim, up to `MAX_MISS_M`.
Chasing a point that it cannot reach would set it weaving."""
MAX_MISS_M: Final = 4.0
MISS_RATE: Final = 4.5
"""m/s at which it follows that miss."""
MERGE_S: Final = 4.0
"""After the start, it takes this long to drift from its grid slot to the racing line."""
LANE_CHANGE: Final = 4.5
LANE_RETURN: Final = 3.0
"""m/s at which it moves its aim across the road for each g of grip: to miss a car, and at its leisure."""
LANE_MEMORY: Final = 0.7
"""1/s. Back from a side of the road, it is still on a tighter path than the line's for a while."""
MAX_SWEEP: Final = 15.0
"""m/s. A line that moves across the road any faster is another road's line."""


class SteeringTarget(Stateful):
    """A driver's aim point. After `update` it gives the path there, and the lane whose speeds suit it."""

    STATE = ("offset", "lane", "_grid_offset", "_line", "_chosen_lane", "_miss")

    def __init__(self) -> None:
        self.offset = self._grid_offset = 0.0
        self.bearing = 0.0
        """rad to the left of the nose."""
        self.bend = 0.0
        """1/m, of the arc that leads there."""
        self.lane = 0.0
        self._line = self._chosen_lane = self._miss = 0.0

    def start_at(self, offset: float) -> None:
        """Begin from a grid slot, this far left of the centre line."""
        self.offset = self._grid_offset = offset

    def update(
        self, vehicle: Vehicle, navigator: Navigator, traffic: Traffic, parking: float, time: float, dt: float
    ) -> None:
        """`parking` is a lane to pull over to, or 0."""
        speed, grip = hypot(vehicle.vx, vehicle.vy), navigator.lanes.line.grip[navigator.index]
        seconds = LOOK_S / sqrt(min(grip, 1.0)) + PATIENCE_S * min(self._miss, MAX_MISS_M)
        slip = vehicle.wheels[2].grip.peak_slip if isinstance(vehicle, WheeledVehicle) else None
        seconds += GLIDE_S if slip is None else 0.0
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
            road, bends, s = navigator.road, navigator.lanes.line.bend, navigator.s
            preview = PREVIEW_S + SLIDE_PREVIEW_S * slip
            self.bend += road.read(bends, s + preview * speed) - road.read(bends, s + look / 3)
        tightest = GRAVITY * grip / max(speed * speed, 1.0)
        self._miss = approach(
            self._miss, max(0.0, abs(self.bend) - tightest) * look * look / 2, MISS_RATE * dt
        )

    def _move_across(
        self, navigator: Navigator, traffic: Traffic, parking: float, s: float, merged: float, dt: float
    ) -> None:
        """Take its lane at `s`, moved as far as other cars need, and never with a jerk."""
        road, lanes = navigator.road, navigator.lanes
        index, line = road.index_at(s), road.read(lanes.line.offset, s)
        left, right = lanes.left.offset[index], lanes.right.offset[index]
        # Two cars on opposite lanes of this size are a passing gap apart, wherever the line goes.
        lane = parking or traffic.side * PASSING_GAP_M / max(left - right, PASSING_GAP_M)
        lane = self._chosen_lane = approach(self._chosen_lane, lane, dt)
        wanted = line + lane * (left - line if lane > 0 else line - right)
        wanted += (self._grid_offset - wanted) * (1.0 - merged)
        low, high, offset = traffic.low, traffic.high, self.offset
        wanted = clamp(wanted, low, high) if low <= high else (low + high) / 2

        # It may hold its place across the road, or sweep with the line, and move a step beyond either.
        step = (LANE_RETURN if low <= offset <= high else LANE_CHANGE) * lanes.line.grip[index] * merged * dt
        sweep, self._line = clamp(line - self._line, -MAX_SWEEP * dt, MAX_SWEEP * dt), line
        wanted = clamp(wanted, offset + min(sweep, 0.0) - step, offset + max(sweep, 0.0) + step)
        offset = self.offset = clamp(wanted, right, left)

        astray = (offset - line) / max(left - line if offset > line else line - right, PASSING_GAP_M)
        astray = lane if abs(lane) > abs(astray) else astray
        further = astray * self.lane >= 0 and abs(astray) > abs(self.lane)
        self.lane = astray if further else approach(self.lane, astray, LANE_MEMORY * dt)
