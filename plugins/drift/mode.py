"""The drift mode, in which cars score points for sliding through corners.

Consecutive drifts form a chain, whose points are lost if the car touches a wall.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from math import copysign, cos, degrees, remainder, sin, sqrt, tau

from racer.api import Canvas, ModeRules, RaceCar, RaceFacts, RaceMode, RaceView, RoadPoint, clamp

from . import hud
from .chain import DriftChain

POINTS_PER_M = 10.0
"""Drift points per metre of road, under reference conditions.

These are a slip angle of at least the `full_angle_deg` parameter, a speed of `PAR_SPEED`, and a corner with a
radius of `TIGHT_M` or less.
"""
PAR_SPEED = 20.0
"""Speed along the road in m/s at which a drift earns `POINTS_PER_M`. Points scale with speed."""
MIN_SPEED = 5.0
"""Minimum speed for scoring, in m/s."""
TIGHT_M = 80.0
"""Corner radius at or below which a corner earns full points, in metres."""
STRAIGHT_M = 200.0
"""Corner radius at or above which a corner earns nothing, in metres."""
BEHIND_M = 10.0
AHEAD_M = 16.0
"""Metres ahead of the car up to which the road's curvature is averaged for scoring.

The average starts `BEHIND_M` behind the car. It lets a slide score a little before and after the corner
itself.
"""
MIN_HOVER_TURN = 2.5
"""Minimum acceleration toward the inside of a corner for a hover craft to score, in m/s².

A hover craft can glide sideways with no effort, so its path must really bend.
"""
OPEN_GROUND_S = 60.0
"""Time limit on a level with no route, in seconds."""
MEDAL_SHARES = (0.35, 0.27, 0.19)
"""The shares of `ideal_score` that win gold, silver and bronze."""
EASE = {"tarmac": 0.6, "wet": 0.6, "snow": 1.25, "ice": 1.25}
"""How easily a car holds a slide on each surface, relative to gravel (1).

It scales the ideal score, on which the medal targets are based.
"""
STEP_M = 4.0
"""Spacing of the road samples that `ideal_score` takes, in metres."""
MAX_STEPS = 5000
GRAVITY = 9.81
ACCELERATION_SHARE = 0.45
"""The share of its grip that the car simulated by `ideal_score` uses to accelerate and to brake."""

Road = Callable[[float], RoadPoint]


def mean_curvature(road: Road, metres: float) -> float:
    """Return the mean curvature of `road` around the distance `metres`, in 1/m, left positive."""
    turn = road(metres + AHEAD_M).heading - road(metres - BEHIND_M).heading
    return remainder(turn, tau) / (AHEAD_M + BEHIND_M)


def corner_worth(curvature: float) -> float:
    """Return the share of full drift points that a road of this `curvature` (1/m) earns.

    The sign gives the direction of the turn: 1 in a tight left, 0 on a straight and -1 in a tight right.
    """
    return copysign(clamp((abs(curvature) - 1 / STRAIGHT_M) / (1 / TIGHT_M - 1 / STRAIGHT_M)), curvature)


def sideways_acceleration(car: RaceCar) -> float:
    """Return the car's acceleration across its direction of travel in m/s², left positive."""
    return car.frame["accel_y"] * cos(car.slip_angle) - car.frame["accel_x"] * sin(car.slip_angle)


def points(metres: float, speed: float, worth: float) -> float:
    """Return the points for drifting `metres` at `speed` m/s, at a slip angle that earns full points.

    `worth` is the corner's share of full points, from `corner_worth`. Its sign is ignored.
    """
    return POINTS_PER_M * metres * abs(worth) * speed / PAR_SPEED


class Drift(RaceMode):
    """The race mode that awards points for drifting through corners.

    A car scores only on road that it has not yet covered, and only while its nose points toward the inside of
    the corner.
    """

    size = hud.SIZE

    def reset(self) -> None:
        self.chains: defaultdict[int, DriftChain] = defaultdict(DriftChain)
        self.furthest: dict[int, float] = {}

    def rules(self, race: RaceFacts) -> ModeRules:
        return ModeRules(
            laps=race.laps if race.length_m else None,
            time_limit_s=None if race.length_m else OPEN_GROUND_S,
            jokers=False,
            collisions=False,
            rescue_cost="the chain is lost",
            opponents=False,
            ranking="high",
            score_label="Banked",
        )

    def medals(self, race: RaceFacts, road_at: Road) -> Sequence[float]:
        ideal = self.ideal_score(race, road_at)
        return [float(f"{share * ideal:.2g}") for share in MEDAL_SHARES] if ideal >= 100 else ()

    def ideal_score(self, race: RaceFacts, road: Road) -> float:
        """Return the score of a perfect run, on which the medal targets are based.

        The perfect run drifts every corner at the limit of grip, at a slip angle that earns full points. The
        points on each surface are scaled by `EASE`.
        """
        steps = min(MAX_STEPS, round(race.length_m / STEP_M))
        step = race.length_m / max(1, steps)
        curvatures = [mean_curvature(road, n * step) for n in range(steps)]
        places = [road(n * step) for n in range(steps)]
        grips = [GRAVITY * place.grip_g for place in places]
        speeds = [
            sqrt(grip / max(abs(curvature), 1 / STRAIGHT_M))
            for grip, curvature in zip(grips, curvatures, strict=True)
        ]
        # A forward pass limits the speeds by acceleration, and a backward pass by braking.
        for order in (range(steps), range(steps - 1, -1, -1)):
            speed = speeds[order[-1]] if race.circuit else MIN_SPEED
            for n in order:
                speed = min(speeds[n], sqrt(speed**2 + 2 * ACCELERATION_SHARE * grips[n] * step))
                speeds[n] = speed
        chain = DriftChain()
        total = 0.0
        laps = min(race.laps, 3)
        for curvature, speed, place in list(zip(curvatures, speeds, places, strict=True)) * laps:
            worth = corner_worth(curvature)
            ease = EASE.get(place.surface, 1.0)
            chain.follow_road(worth)
            chain.add(ease * points(step, speed, worth), step, step / speed, self.params.max_multiplier)
            if chain.idle_s > self.params.link_s:
                total += chain.bank()
        return (total + chain.bank()) * race.laps / laps

    def update(self, race: RaceView, dt: float) -> None:
        rescued = {event.car for event in race.events if event.kind == "rescue"}
        for car in race.cars:
            chain = self.chains[car.index]
            if not car.racing:
                if car.finished:
                    car.score += chain.bank(race.time)
            elif car.touching_wall:
                chain.lose("Wall", race.time)
            elif car.index in rescued:
                chain.lose("Rescued", race.time)
            elif car.forward_speed < -1:
                chain.lose("Spun", race.time)
            self.score(race, car, chain, dt)
        self.publish(chain=self.chains[race.player.index].value)

    def score(self, race: RaceView, car: RaceCar, chain: DriftChain, dt: float) -> None:
        """Add to `chain` the drift points that `car` has earned since the last update.

        If the car has not scored for `link_s` seconds, the chain ends and its value is added to the car's
        score.
        """
        before = self.furthest.get(car.index, max(0.0, car.distance))
        self.furthest[car.index] = max(before, car.distance)
        # The route's distance jumps on the inside of a hairpin, and after a short cut is corrected.
        metres = clamp(car.distance - before, 0.0, car.speed * dt)
        worth = corner_worth(mean_curvature(car.road_ahead, 0.0))
        if metres:
            chain.follow_road(worth)
        chain.angle = abs(degrees(car.slip_angle))
        low, full = self.params.min_angle_deg, self.params.full_angle_deg
        chain.share = clamp((chain.angle - low) / (full - low))
        is_gliding = race.facts.hover and copysign(1, worth) * sideways_acceleration(car) < MIN_HOVER_TURN
        hints = {
            "Too slow": car.speed < MIN_SPEED or car.forward_speed <= 0,
            "Off the road": not car.on_road,
            "Only new road scores": metres < MIN_SPEED * dt / 2,
            "In the air": car.airborne,
            "On the wall": car.touching_wall,
            "Only corners score": not worth,
            "Turn into the corner": worth * car.slip_angle > 0,
            "Gliding scores nothing": is_gliding,
        }
        chain.hint = next((hint for hint, applies in hints.items() if applies), "")
        earned = 0.0 if chain.hint or not car.racing else chain.share * points(metres, metres / dt, worth)
        chain.add(earned, metres, dt, self.params.max_multiplier)
        if chain.idle_s > self.params.link_s:
            car.score += chain.bank(race.time)

    def draw(self, canvas: Canvas, race: RaceView, car: RaceCar) -> None:
        hud.draw_panel(canvas, self.chains.get(car.index, DriftChain()), race, self.params)

    def draw_world(self, canvas: Canvas, race: RaceView, car: RaceCar) -> None:
        hud.draw_corners(canvas, race, car, lambda metres: corner_worth(mean_curvature(race.road_at, metres)))
        hud.draw_at_car(canvas, self.chains.get(car.index, DriftChain()), race, car)
