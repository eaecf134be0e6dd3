"""How an AI driver deals with other cars: pass where there is room, and follow where there is not."""

from math import inf, sqrt
from typing import TYPE_CHECKING

from racer.api import approach, clamp
from racer.race.pace import Pace
from racer.race.racer import Racer
from racer.vehicle.vehicle import GRAVITY

if TYPE_CHECKING:
    from racer.race.race import Race

PASSING_GAP_M = 2.9
"""Between the middles of two cars side by side."""
TOUCHING_M = 2.1
CAR_LENGTH_M = 5.0
SIGHT_M = 70.0
LANE_CHANGE = 3.0
"""m/s across the road."""


class Traffic:
    """Keeps the band of road that other cars leave free."""

    def __init__(self, favourite_side: int) -> None:
        self._side = favourite_side
        self._low, self._high = -inf, inf

    def lane(self, offset: float) -> float:
        """The racing line's `offset`, moved as far as other cars need."""
        return (
            clamp(offset, self._low, self._high) if self._low <= self._high else (self._low + self._high) / 2
        )

    def negotiate(self, racer: Racer, race: "Race", pace: Pace, dt: float) -> float:
        """Look around, and return the highest speed that hits nobody ahead."""
        own = racer.progress
        low, high, limit = -inf, inf, inf
        if own is None or racer.finish_time is not None:
            self._low, self._high = low, high
            return limit
        road, speed = own.route.road, racer.vehicle.speed
        for gap, other in race.near(racer, -CAR_LENGTH_M, SIGHT_M):
            theirs = other.progress
            if theirs is None or theirs.road is not own.road or other.finish_time is not None:
                continue
            index = road.index_at(theirs.distance)
            their_speed, beside = max(0.0, other.vehicle.speed), theirs.offset - own.offset
            if gap > CAR_LENGTH_M:
                room = (
                    2 * 0.55 * GRAVITY * pace.grip[index] * max(0.0, gap - CAR_LENGTH_M - 1.0 - 0.06 * speed)
                )
                safe = sqrt(their_speed * their_speed + room)
                if abs(beside) < TOUCHING_M:
                    limit = min(limit, max(safe - (1.0 if room == 0 else 0.0), 3.0))
                if gap > CAR_LENGTH_M + 4.0 + 1.6 * max(0.0, speed - their_speed):
                    continue
                side = self._passing_side(theirs.offset, beside, road.lefts[index], road.rights[index])
            else:
                side = -1 if beside > 0 else 1
                if gap > 2.0 and abs(beside) < TOUCHING_M:
                    limit = min(limit, max(their_speed - 1.0, 3.0))
            if side > 0:
                low = max(low, theirs.offset + PASSING_GAP_M)
            elif side < 0:
                high = min(high, theirs.offset - PASSING_GAP_M)
        self._low = self._ease(self._low, low, own.offset, -1, dt)
        self._high = self._ease(self._high, high, own.offset, 1, dt)
        return limit

    def _passing_side(self, offset: float, beside: float, left: float, right: float) -> int:
        """1 to pass on the left, -1 on the right, 0 to stay behind."""
        fits = {1: offset + PASSING_GAP_M < left - 1.0, -1: offset - PASSING_GAP_M > 1.0 - right}
        first = self._side if abs(beside) < 0.7 else -1 if beside > 0 else 1
        self._side = first if fits[first] else -first
        return self._side if fits[self._side] else 0

    @staticmethod
    def _ease(bound: float, wanted: float, offset: float, outward: int, dt: float) -> float:
        """Move one side of the band without a jerk: from where the car is, and back out of its way."""
        if bound * outward == inf:
            return bound if wanted == bound else outward * max(outward * wanted, outward * offset)
        bound = approach(bound, wanted, LANE_CHANGE * dt)
        return wanted if (bound - offset) * outward > 2 * PASSING_GAP_M and wanted * outward == inf else bound
