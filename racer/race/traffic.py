"""How an AI driver deals with the cars on its road: pass where there is room, leave room, and else follow."""

from math import inf, sqrt
from typing import NamedTuple

from racer.api import clamp
from racer.race.navigator import Navigator
from racer.race.racer import Racer
from racer.vehicle.vehicle import GRAVITY

PASSING_GAP_M = 2.9
"""Between the middles of two cars side by side."""
ELBOW_M = 0.8
TOUCHING_M = 0.25
"""The air that it likes to have beside it, and the least that it will drive through."""
SIGHT_M, SIGHT_S = 25.0, 2.5
MIRROR_M = 6.0
"""It leaves a lane for a car that has pulled out this near its tail."""
MOST_WATCHED = 5
FOLLOW_M, FOLLOW_S = 0.8, 0.07
"""The least gap from its nose to the tail ahead."""
BRAKING = 0.55
"""The share of its grip that it counts on, to stay off the car ahead."""
ATTACK_M, ATTACK_S = 7.0, 1.6
"""It pulls out this near a car, or this long before it would catch it."""
DRIFT_S = 0.35
"""How far ahead it foresees another car's move across the road."""
BRAKE_LIGHT_S = 0.25
INSIDE_M = 4.0
"""The detour that it would make for the inside of a turn of one radian."""
LOYALTY_M = 2.5
"""The detour that it would make to stay on the side that it has chosen."""
CREEP = 2.5
"""m/s at which it edges round a car that has stopped."""


class Seen(NamedTuple):
    """Another car, measured along the driver's own road."""

    gap: float
    car: int
    sample: int
    offset: float
    drift: float
    """m that it is about to move to the left."""
    speed: float
    length: float
    width: float
    """How far apart along and across the road the two cars' middles are when they touch."""


class Traffic:
    """After `negotiate`: the band of road from `low` to `high` is free, and `limit` is a safe speed."""

    def __init__(self) -> None:
        self.low, self.high, self.limit = -inf, inf, inf
        self.side = 0
        """1 to keep to the left lane, -1 to the right, 0 for the racing line."""
        self.attacking = False
        self.held_up_s = 0.0
        self._sides: dict[int, int] = {}

    def negotiate(self, racer: Racer, seen: list[Seen], place: Navigator, aim: float, dt: float) -> None:
        """Choose a side of each car, the nearest first. `aim` is the offset that it is steering for."""
        self.low, self.high, self.limit, self.attacking = -inf, inf, inf, False
        speed, offset, lanes = max(0.0, racer.vehicle.speed), place.offset, place.lanes
        before, following = self._sides, False
        sides: dict[int, int] = {}
        for car in seen:
            beside, clear = car.offset - offset, car.gap - car.length
            grip = min(lanes.line.grip[car.sample], lanes.line.grip[place.index])
            braking = GRAVITY * min(BRAKING * grip, 0.8 * racer.vehicle.braking_g)
            closing, side = max(0.0, speed - car.speed), -1 if beside > 0 else 1
            if car.gap < -car.length - FOLLOW_M:
                if abs(beside) > 0.6 * car.width and car.speed > speed - 0.5 and not sides:
                    sides[car.car] = side
                continue
            if clear < 0.0 and abs(beside) > 0.5 * car.width:
                fits = self._keep(car, side, place)
                if not fits and car.gap > -1.0 and abs(beside + car.drift) < car.width + ELBOW_M / 2:
                    self.limit = min(self.limit, max(car.speed - 2.0, CREEP))
            elif car.gap < 0.0:
                continue
            elif clear < ATTACK_M + ATTACK_S * closing + closing * closing / (2 * braking):
                following = True
                side = self._passing_side(car, place, before.get(car.car, 0))
                if side:
                    self._keep(car, side, place)
                    self.attacking = True
            else:
                side = 0
            if side:
                sides[car.car] = side
            if car.gap > 0.5 * car.length and _in_the_way(car, offset, aim if clear > 0 else offset):
                room = clear - FOLLOW_M - FOLLOW_S * speed
                safe = sqrt(car.speed * car.speed + 2 * braking * room) if room > 0 else car.speed + room
                self.limit = min(self.limit, max(safe, CREEP))
        votes = set(sides.values())
        self._sides, self.side = sides, votes.pop() if len(votes) == 1 else 0
        self.held_up_s = self.held_up_s + dt if following else max(0.0, self.held_up_s - 2 * dt)

    def _keep(self, car: Seen, side: int, place: Navigator) -> bool:
        """Narrow the band to one side of a car. Returns whether the road has room for that."""
        bound = car.offset + car.drift + side * (car.width + ELBOW_M)
        if side > 0:
            self.low = max(self.low, bound)
            return bound - ELBOW_M / 2 < min(self.high, place.lanes.left.offset[car.sample])
        self.high = min(self.high, bound)
        return bound + ELBOW_M / 2 > max(self.low, place.lanes.right.offset[car.sample])

    def _passing_side(self, car: Seen, place: Navigator, chosen: int) -> int:
        """1 to pass on the left, -1 on the right, 0 to stay behind."""
        lanes, middle, reach = place.lanes, car.offset + car.drift, car.width + ELBOW_M / 2
        fits_left = middle + reach < min(self.high, lanes.left.offset[car.sample])
        fits_right = middle - reach > max(self.low, lanes.right.offset[car.sample])
        beside = place.offset - car.offset
        if abs(beside) > car.width and car.gap < 2 * car.length:
            # Too late to cross behind it.
            return (1 if fits_left else 0) if beside > 0 else (-1 if fits_right else 0)
        if not (fits_left and fits_right):
            return fits_left - fits_right
        inside = INSIDE_M * clamp(lanes.turn[car.sample], -1.0, 1.0) * (car.speed > 2 * CREEP)
        return 1 if 2 * beside + inside + LOYALTY_M * chosen > 0 else -1


def _in_the_way(car: Seen, offset: float, aim: float) -> bool:
    reach, later = car.width + TOUCHING_M, car.offset + car.drift
    now, then = car.offset - offset, later - (offset + aim) / 2
    return abs(now) < reach or abs(then) < reach or now * then < 0


def look_around(racer: Racer, racers: list[Racer], place: Navigator, stale_s: float) -> list[Seen]:
    """The cars that matter on the driver's road, nearest first. The marshals' places are `stale_s` old."""
    own, road, near = racer.vehicle, place.road, []
    sight = SIGHT_M + SIGHT_S * abs(own.speed)
    x, y, body = own.x, own.y, own.build.body
    behind = body.length_m + MIRROR_M
    for other in racers:
        vehicle = other.vehicle
        dx, dy = vehicle.x - x, vehicle.y - y
        apart = dx * dx + dy * dy
        theirs = other.progress
        if apart > sight * sight or other is racer or other.finish_time is not None or theirs is None:
            continue
        index, offset, gap = theirs.index, theirs.offset, inf
        if theirs.road is road:
            gap = road.gap(place.s, theirs.s) + vehicle.speed * stale_s
        if abs(gap) > 2 * sight:
            # It is on another road, or another stretch of this one, which may cross or join here.
            hint = road.index_at(place.s + dx * own.cos + dy * own.sin)
            index, s, offset = road.locate(vehicle.x, vehicle.y, hint)
            gap = road.gap(place.s, s)
            along, across = road.resolve(index, vehicle.vx, vehicle.vy)
            if road.outside(index, offset) > PASSING_GAP_M or abs(across) > max(along, 2 * CREEP):
                continue
        if -behind < gap < sight:
            near.append((abs(gap), gap, other.index, index, offset))
    near.sort()
    seen = []
    for rank, (_, gap, car, index, offset) in enumerate(near):
        vehicle = racers[car].vehicle
        if rank >= MOST_WATCHED and vehicle.speed > 0.5 * own.speed:
            continue
        along, across = road.resolve(index, vehicle.vx, vehicle.vy)
        cos, sin = road.resolve(index, vehicle.cos, vehicle.sin)
        size, cos, sin = vehicle.build.body, abs(cos), abs(sin)
        length = (body.length_m + size.length_m * cos + size.width_m * sin) / 2
        width = (body.width_m + size.width_m * cos + size.length_m * sin) / 2
        speed = max(0.0, along + BRAKE_LIGHT_S * min(0.0, vehicle.accel_x))
        seen.append(Seen(gap, car, index, offset, DRIFT_S * across, speed, length, width))
    return seen
