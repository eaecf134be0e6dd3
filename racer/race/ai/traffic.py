"""How an AI driver overtakes, follows and leaves room for other cars."""

from math import inf, sqrt
from typing import Final

from racer.race.ai.navigator import Navigator
from racer.race.ai.perception import NearbyCar
from racer.race.competitor import Competitor
from racer.track.scalar_math import clamp
from racer.vehicle.constants import GRAVITY
from racer.vehicle.state_saving import Stateful
from racer.vehicle.vehicle import Vehicle

PASSING_GAP_M: Final = 2.9
"""Sideways distance that AI drivers aim for between the centres of two cars side by side, in metres."""
SIDE_GAP_M: Final = 0.8
"""The gap that a driver prefers between its car's side and another car's, in metres."""
MIN_SIDE_GAP_M: Final = 0.25
"""The smallest gap beside another car that a driver will drive through, in metres."""
FOLLOW_M: Final = 0.8
"""Minimum gap from a car's nose to the tail of the car ahead when at rest, in metres."""
FOLLOW_S: Final = 0.07
"""A driver follows further back than `FOLLOW_M` by the distance that it covers in this many seconds."""
BRAKING: Final = 0.6
"""The fraction of its grip that a driver assumes it can brake with, to avoid the car ahead."""
ATTACK_M: Final = 7.0
"""Gap to the car ahead at which a driver pulls out to overtake, in metres."""
ATTACK_S: Final = 1.6
"""Seconds by which a driver that is catching a car pulls out early to overtake.

It pulls out this long before the gap would shrink to `ATTACK_M`.
"""
INSIDE_M: Final = 8.0
"""How strongly a driver prefers to overtake on the inside of a turn, in metres of sideways detour.

This is the detour that it accepts in a turn of one radian or more. It accepts less in a gentler turn.
"""
OUTSIDE_M: Final = 4.0
"""Maximum gap to the car ahead from which a driver tries to overtake round the outside, in metres."""
OUTSIDE_TURN: Final = 0.5
"""Angle of a turn above which a driver avoids overtaking round the outside, in radians.

In such a turn, it tries the outside only from within `OUTSIDE_M` of the car ahead, or if that car is much
slower.
"""
THREE_WIDE_M: Final = 11.0
"""Usable road width above which a driver tries to overtake two cars at once, in metres."""
MIN_EDGE: Final = 0.008
"""A driver tries to overtake only if its pace exceeds the other car's by more than this fraction."""
DEFEND_TURN: Final = 0.7
"""Angle of the next turn above which a driver defends its position, in radians.

It defends by taking the inside of the turn, if a quicker car or a human is close behind.
"""
KEEP_SIDE_M: Final = 2.5
"""How strongly a driver sticks to the side on which it chose to overtake, in metres of sideways detour.

It changes sides only if that would save more than this.
"""
MUCH_SLOWER: Final = 5.0
"""A driver tries to overtake any car that it is catching at more than this many m/s.

It does so even if the other driver is normally the quicker one.
"""
CREEP: Final = 2.5
"""Speed at which a driver creeps round a car that has stopped, in m/s."""
STAND_OFF_M: Final = 2.5
WAIT_S: Final = 5.0
"""Seconds that a driver waits behind a car that blocks the road, before it tries to nudge past."""
TAIL_ROOM: Final = 1.5
"""Distance to the nearest car, in car lengths, that a driver needs before it uses the handbrake."""


class Traffic(Stateful):
    """An AI driver's plan for the cars near it.

    The road is free between the offsets `low` and `high`, in metres left of the centre line. `limit` is the
    highest safe speed, in m/s.
    """

    STATE = (
        "low", "high", "limit", "side", "attacking", "defending", "conceding", "alone", "held_up_s",
        "_following", "_blocked", "_waited_s", "_sides",
    )  # fmt: skip

    def __init__(self, defends: bool = False) -> None:
        self._defends = defends
        self.defending = False
        """Whether the driver is taking the inside of the next turn to block a car behind."""
        self.low = -inf
        self.high = inf
        self.limit = inf
        self.side = 0
        """The lane to drive in: 1 for the left, -1 for the right, and 0 for the racing line."""
        self.attacking = False
        self.conceding = False
        self.alone = True
        """Whether every other car is too far away to be hit by this car's tail in a slide."""
        self.held_up_s = 0.0
        self._following = False
        self._blocked = False
        self._waited_s = 0.0
        self._sides: dict[int, int] = {}

    def update(
        self, competitor: Competitor, seen: list[NearbyCar], navigator: Navigator, aim: float, dt: float
    ) -> None:
        """Update the plan by choosing whether to keep left of, right of or behind each nearby car.

        `seen` lists those cars, nearest first. `aim` is the offset that the driver is steering for, in metres
        left of the centre line.
        """
        self.low = -inf
        self.high = inf
        self.limit = inf
        self.attacking = False
        self.conceding = False
        self._following = False
        self._blocked = False
        chased = False
        speed = max(0.0, competitor.vehicle.speed)
        fork = navigator.fork_side
        sides: dict[int, int] = {}
        for car in seen:
            beside = car.offset - navigator.offset
            side = 0
            if car.gap < -car.length - FOLLOW_M:
                quicker = car.speed > speed + 1.0 or (car.edge < 0 and car.speed > speed - 2.0)
                if quicker and abs(beside) > 0.6 * car.width and not sides:
                    side = -1 if beside > 0 else 1
                if car.edge < 0 or car.person:
                    chased = True
            elif car.gap < car.length and abs(beside) > 0.5 * car.width:
                side = self._leave_room(car, navigator, speed)
                if car.gap > 0.5 * car.length and _in_the_way(car, navigator.offset, navigator.offset):
                    self._limit_speed(car.speed - 1.0)
            elif car.gap > 0.0:
                grips = navigator.lanes.line.grip
                braking = safe_braking(competitor.vehicle, min(grips[car.sample], grips[navigator.index]))
                side = self._try_to_pass(car, navigator, speed, braking)
                if _in_the_way(car, navigator.offset, aim):
                    self._stay_behind(car, speed, braking, side)
            if side:
                sides[car.car] = side
        votes = {fork} if fork and seen else set(sides.values())
        self._sides = sides
        self.side = votes.pop() if len(votes) == 1 else 0
        turn = navigator.lanes.turn[navigator.index]
        # A driver defends early or not at all: once a car is alongside, that car's lane is left free.
        self.defending = self._defends and chased and not votes and not self.side and abs(turn) > DEFEND_TURN
        if self.defending and not self._following:
            self.side = 1 if turn > 0 else -1
        self.alone = not seen or abs(seen[0].gap) > TAIL_ROOM * seen[0].length
        self.held_up_s = self.held_up_s + dt if self._following else max(0.0, self.held_up_s - 2 * dt)
        self._waited_s = self._waited_s + dt if self._blocked else max(0.0, self._waited_s - dt)

    @property
    def waiting(self) -> bool:
        """Whether the driver has stopped on purpose, behind a car that blocks the road."""
        return self._blocked and self._waited_s < WAIT_S

    def _limit_speed(self, speed: float) -> None:
        self.limit = min(self.limit, max(speed, CREEP))

    def _leave_room(self, car: NearbyCar, navigator: Navigator, speed: float) -> int:
        """Leave room for a `car` alongside, and drop back if the road is too narrow for both.

        Return the side of that car that the driver is on: 1 for the left, or -1 for the right.
        """
        beside = car.offset - navigator.offset
        side = -1 if beside > 0 else 1
        # Steering for a point ahead cuts a turn, so the aim moves away by as much as the cars are too close.
        pinch = max(0.0, car.width + SIDE_GAP_M - abs(beside))
        fits = self._keep_to_side(car, side, navigator, pinch)
        if side == -navigator.fork_side:
            # The driver must cross this car's path to reach its branch, so it drops in behind.
            self._limit_speed(car.speed - MUCH_SLOWER)
        elif not fits and car.gap > -1.0 and abs(beside + car.drift) < car.width + SIDE_GAP_M / 2:
            self._limit_speed(car.speed - 2.0)
        if abs(beside) < 2 * PASSING_GAP_M and abs(car.speed - speed) < MUCH_SLOWER:
            if car.edge > 0:
                self.attacking = True
            elif car.edge < 0:
                self.conceding = True
        return side

    def _try_to_pass(self, car: NearbyCar, navigator: Navigator, speed: float, braking: float) -> int:
        """Pull out to overtake a `car` ahead if it is near enough and worth passing.

        Return 1 to pass on the left, -1 to pass on the right, or 0 to stay behind.
        """
        clear = car.gap - car.length
        closing = max(0.0, speed - car.speed)
        if clear > ATTACK_M + ATTACK_S * closing + closing * closing / (2 * braking):
            return 0
        # If every car tried to pass, they would fill the road, and none could.
        much_slower = closing > MUCH_SLOWER or car.stalled
        width = navigator.lanes.left.offset[car.sample] - navigator.lanes.right.offset[car.sample]
        queued = self._following and width <= THREE_WIDE_M
        worth_trying = car.edge > MIN_EDGE and speed > 2 * MUCH_SLOWER and not (queued or navigator.fork_side)
        if abs(car.offset - navigator.offset) < 2 * PASSING_GAP_M:
            self._following = True
        side = self._passing_side(car, navigator) if much_slower or worth_trying else 0
        long_way = clear > OUTSIDE_M and side * navigator.lanes.turn[car.sample] < -OUTSIDE_TURN
        if not side or (long_way and not much_slower):
            return 0
        self._keep_to_side(car, side, navigator)
        self.attacking = True
        return side

    def _stay_behind(self, car: NearbyCar, speed: float, braking: float, side: int) -> None:
        """Lower `limit` to a speed from which the driver could stop behind `car` if both braked equally."""
        clear = car.gap - car.length
        room = clear - FOLLOW_M - FOLLOW_S * speed
        if car.stalled:
            # Stopping short leaves room to steer round the stalled car.
            room -= STAND_OFF_M
        safe = sqrt(car.speed * car.speed + 2 * braking * room) if room > 0 else max(0.0, car.speed + room)
        if safe < CREEP and not side:
            self._blocked = True
        edging = clear > FOLLOW_M if side else self._waited_s > WAIT_S
        self.limit = min(self.limit, max(safe, CREEP if edging else 0.0))

    def _keep_to_side(self, car: NearbyCar, side: int, navigator: Navigator, extra: float = 0.0) -> bool:
        """Narrow the free strip of road, `low` to `high`, so that the driver keeps to one side of `car`.

        `side` is 1 for the left or -1 for the right, and `extra` is added clearance in metres. Return whether
        there is room on that side.
        """
        bound = car.offset + car.drift + side * (car.width + SIDE_GAP_M)
        if side > 0:
            self.low = max(self.low, bound + extra)
            return bound - SIDE_GAP_M / 2 < min(self.high, navigator.lanes.left.offset[car.sample])
        self.high = min(self.high, bound - extra)
        return bound + SIDE_GAP_M / 2 > max(self.low, navigator.lanes.right.offset[car.sample])

    def _passing_side(self, car: NearbyCar, navigator: Navigator) -> int:
        """Return 1 to pass `car` on the left, -1 to pass on the right, or 0 to stay behind."""
        lanes = navigator.lanes
        middle = car.offset + car.drift
        reach = car.width + SIDE_GAP_M / 2
        fits_left = middle + reach < min(self.high, lanes.left.offset[car.sample])
        fits_right = middle - reach > max(self.low, lanes.right.offset[car.sample])
        beside = navigator.offset - car.offset
        if abs(beside) > car.width and car.gap < 2 * car.length:
            # It is too late to cross behind the other car.
            if beside > 0:
                return 1 if fits_left else 0
            return -1 if fits_right else 0
        if not fits_left:
            return -1 if fits_right else 0
        if not fits_right:
            return 1
        inside = INSIDE_M * clamp(lanes.turn[car.sample], -1.0, 1.0) if car.speed > 2 * CREEP else 0.0
        return 1 if 2 * beside + inside + KEEP_SIDE_M * self._sides.get(car.car, 0) > 0 else -1


def safe_braking(vehicle: Vehicle, grip: float) -> float:
    """Return the deceleration in m/s² that a driver relies on to avoid another car, with `grip` in g."""
    return GRAVITY * min(BRAKING * grip, 0.8 * vehicle.braking_g)


def _in_the_way(car: NearbyCar, offset: float, aim: float) -> bool:
    """Return whether `car` is in the path of a driver that is moving across the road.

    `offset` is where the driver is, and `aim` is where it is steering. Both are in metres left of the centre
    line.
    """
    reach = car.width + MIN_SIDE_GAP_M
    later = car.offset + car.drift
    now = car.offset - offset
    then = later - (offset + aim) / 2
    return abs(now) < reach or abs(then) < reach or now * then < 0
