"""An AI driver's passing, following and leaving room."""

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
"""Between the middles of two cars side by side."""
ELBOW_M: Final = 0.8
TOUCHING_M: Final = 0.25
"""The air that it likes to have beside it, and the least that it will drive through."""
FOLLOW_M: Final = 0.8
FOLLOW_S: Final = 0.07
"""The least gap from its nose to the tail ahead."""
BRAKING: Final = 0.6
"""The share of its grip that it counts on, to stay off the car ahead."""
ATTACK_M: Final = 7.0
ATTACK_S: Final = 1.6
"""It pulls out this near a car, or this long before it would catch it."""
INSIDE_M: Final = 8.0
"""The detour that it would make for the inside of a turn of one radian."""
OUTSIDE_M: Final = 4.0
OUTSIDE_TURN: Final = 0.5
"""From further back than this, it does not try the long way round a turn of this many rad."""
THREE_WIDE_M: Final = 11.0
"""With this much room it takes on two cars at once."""
MIN_EDGE: Final = 0.008
"""It follows a car unless it is quicker by this share."""
DEFEND_TURN: Final = 0.7
"""rad. Before a turn of this much it takes the inside, if a quicker car or a person is on its tail."""
LOYALTY_M: Final = 2.5
"""The detour that it would make to stay on the side that it has chosen."""
TROUBLE: Final = 5.0
"""m/s. A car that is this much slower is passed whoever drives it."""
CREEP: Final = 2.5
"""m/s at which it edges round a car that has stopped."""
STAND_OFF_M: Final = 2.5
WAIT_S: Final = 5.0
"""After this long behind a car that fills the road, it tries to nudge its way by."""
TAIL_ROOM: Final = 1.5
"""Car lengths that it wants around it, before it swings its tail out."""


class Traffic(Stateful):
    """A driver's plan for nearby cars: the road from `low` to `high` is free, and `limit` is a safe speed."""

    STATE = (
        "low", "high", "limit", "side", "attacking", "defending", "conceding", "alone", "held_up_s",
        "_following", "_blocked", "_waited_s", "_sides",
    )  # fmt: skip

    def __init__(self, defends: bool = False) -> None:
        self._defends = defends
        self.defending = False
        """It is covering the inside of the next turn."""
        self.low, self.high, self.limit = -inf, inf, inf
        self.side = 0
        """1 to keep to the left lane, -1 to the right, 0 for the racing line."""
        self.attacking = self.conceding = False
        self.alone = True
        """No car is near enough to be caught by its tail."""
        self.held_up_s = 0.0
        self._following = self._blocked = False
        self._waited_s = 0.0
        self._sides: dict[int, int] = {}

    def negotiate(
        self, competitor: Competitor, seen: list[NearbyCar], navigator: Navigator, aim: float, dt: float
    ) -> None:
        """Choose a side of each car, the nearest first. `aim` is the offset that it is steering for."""
        self.low, self.high, self.limit = -inf, inf, inf
        self.attacking = self.conceding = self._following = self._blocked = chased = False
        speed, fork = max(0.0, competitor.vehicle.speed), navigator.fork_side
        sides: dict[int, int] = {}
        for car in seen:
            beside, side = car.offset - navigator.offset, 0
            if car.gap < -car.length - FOLLOW_M:
                quicker = car.speed > speed + 1.0 or (car.edge < 0 and car.speed > speed - 2.0)
                if quicker and abs(beside) > 0.6 * car.width and not sides:
                    side = -1 if beside > 0 else 1
                chased |= car.edge < 0 or car.person
            elif car.gap < car.length and abs(beside) > 0.5 * car.width:
                side = self._run_beside(car, navigator, speed)
                if car.gap > 0.5 * car.length and _in_the_way(car, navigator.offset, navigator.offset):
                    self._hold_to(car.speed - 1.0)
            elif car.gap > 0.0:
                grips = navigator.lanes.line.grip
                braking = safe_braking(competitor.vehicle, min(grips[car.sample], grips[navigator.index]))
                side = self._come_up_on(car, navigator, speed, braking)
                if _in_the_way(car, navigator.offset, aim):
                    self._stay_behind(car, speed, braking, side)
            if side:
                sides[car.car] = side
        votes = {fork} if fork and seen else set(sides.values())
        self._sides, self.side = sides, votes.pop() if len(votes) == 1 else 0
        turn = navigator.lanes.turn[navigator.index]
        # It moves first, or not at all: once a car has a lane beside it, that lane is left alone.
        self.defending = self._defends and chased and not votes and not self.side and abs(turn) > DEFEND_TURN
        if self.defending and not self._following:
            self.side = 1 if turn > 0 else -1
        self.alone = not seen or abs(seen[0].gap) > TAIL_ROOM * seen[0].length
        self.held_up_s = self.held_up_s + dt if self._following else max(0.0, self.held_up_s - 2 * dt)
        self._waited_s = self._waited_s + dt if self._blocked else max(0.0, self._waited_s - dt)

    @property
    def waiting(self) -> bool:
        """It has stopped on purpose, behind a car that fills the road."""
        return self._blocked and self._waited_s < WAIT_S

    def _hold_to(self, speed: float) -> None:
        self.limit = min(self.limit, max(speed, CREEP))

    def _run_beside(self, car: NearbyCar, navigator: Navigator, speed: float) -> int:
        """Leave it room, and drop back if the road has none. Returns the side that the driver is on."""
        beside = car.offset - navigator.offset
        side = -1 if beside > 0 else 1
        # Steering for a point ahead cuts a turn, so it aims further off by as much as it is too close.
        pinch = max(0.0, car.width + ELBOW_M - abs(beside))
        fits = self._keep(car, side, navigator, pinch)
        if side == -navigator.fork_side:
            # It must cross this car's path to reach its branch, so it drops in behind.
            self._hold_to(car.speed - TROUBLE)
        elif not fits and car.gap > -1.0 and abs(beside + car.drift) < car.width + ELBOW_M / 2:
            self._hold_to(car.speed - 2.0)
        if abs(beside) < 2 * PASSING_GAP_M and abs(car.speed - speed) < TROUBLE:
            self.attacking |= car.edge > 0
            self.conceding |= car.edge < 0
        return side

    def _come_up_on(self, car: NearbyCar, navigator: Navigator, speed: float, braking: float) -> int:
        """Pull out if it is near, and worth passing. Returns the side, or 0."""
        clear, closing = car.gap - car.length, max(0.0, speed - car.speed)
        if clear > ATTACK_M + ATTACK_S * closing + closing * closing / (2 * braking):
            return 0
        # If every car tried to pass, they would fill the road, and none could.
        troubled = closing > TROUBLE or car.stalled
        wide = (
            navigator.lanes.left.offset[car.sample] - navigator.lanes.right.offset[car.sample] > THREE_WIDE_M
        )
        queued = self._following and not wide
        ambitious = car.edge > MIN_EDGE and speed > 2 * TROUBLE and not (queued or navigator.fork_side)
        self._following |= abs(car.offset - navigator.offset) < 2 * PASSING_GAP_M
        side = self._passing_side(car, navigator) if troubled or ambitious else 0
        long_way = clear > OUTSIDE_M and side * navigator.lanes.turn[car.sample] < -OUTSIDE_TURN
        if not side or (long_way and not troubled):
            return 0
        self._keep(car, side, navigator)
        self.attacking = True
        return side

    def _stay_behind(self, car: NearbyCar, speed: float, braking: float, side: int) -> None:
        """Keep a speed from which it could stop behind the car, were both to brake alike."""
        clear = car.gap - car.length
        room = clear - FOLLOW_M - FOLLOW_S * speed
        if car.stalled:
            # Stopping short leaves it the room to steer round.
            room -= STAND_OFF_M
        safe = sqrt(car.speed * car.speed + 2 * braking * room) if room > 0 else max(0.0, car.speed + room)
        self._blocked |= safe < CREEP and not side
        edging = clear > FOLLOW_M if side else self._waited_s > WAIT_S
        self.limit = min(self.limit, max(safe, CREEP * edging))

    def _keep(self, car: NearbyCar, side: int, navigator: Navigator, extra: float = 0.0) -> bool:
        """Narrow the band to one side of a car. Returns whether the road has room for that."""
        bound = car.offset + car.drift + side * (car.width + ELBOW_M)
        if side > 0:
            self.low = max(self.low, bound + extra)
            return bound - ELBOW_M / 2 < min(self.high, navigator.lanes.left.offset[car.sample])
        self.high = min(self.high, bound - extra)
        return bound + ELBOW_M / 2 > max(self.low, navigator.lanes.right.offset[car.sample])

    def _passing_side(self, car: NearbyCar, navigator: Navigator) -> int:
        """1 to pass on the left, -1 on the right, 0 to stay behind."""
        lanes, middle, reach = navigator.lanes, car.offset + car.drift, car.width + ELBOW_M / 2
        fits_left = middle + reach < min(self.high, lanes.left.offset[car.sample])
        fits_right = middle - reach > max(self.low, lanes.right.offset[car.sample])
        beside = navigator.offset - car.offset
        if abs(beside) > car.width and car.gap < 2 * car.length:
            # Too late to cross behind it.
            return (1 if fits_left else 0) if beside > 0 else (-1 if fits_right else 0)
        if not (fits_left and fits_right):
            return fits_left - fits_right
        inside = INSIDE_M * clamp(lanes.turn[car.sample], -1.0, 1.0) * (car.speed > 2 * CREEP)
        return 1 if 2 * beside + inside + LOYALTY_M * self._sides.get(car.car, 0) > 0 else -1


def safe_braking(vehicle: Vehicle, grip: float) -> float:
    """The m/s² that a driver counts on, to stay off another car."""
    return GRAVITY * min(BRAKING * grip, 0.8 * vehicle.braking_g)


def _in_the_way(car: NearbyCar, offset: float, aim: float) -> bool:
    reach, later = car.width + TOUCHING_M, car.offset + car.drift
    now, then = car.offset - offset, later - (offset + aim) / 2
    return abs(now) < reach or abs(then) < reach or now * then < 0
