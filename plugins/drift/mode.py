"""Drifting: points for sliding through corners, in chains that a wall takes away."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from math import copysign, cos, degrees, remainder, sin, sqrt, tau

from racer.api import Canvas, ModeRules, RaceCar, RaceFacts, RaceMode, RaceView, RoadPoint, clamp

from . import hud
from .chain import DriftChain

POINTS_PER_M = 10.0
"""At full angle and `PAR_SPEED`, in a corner of `TIGHT_M` or less."""
PAR_SPEED, MIN_SPEED = 20.0, 5.0
"""m/s along the road."""
TIGHT_M, STRAIGHT_M = 80.0, 200.0
"""The radii between which a corner's worth fades to nothing."""
BEHIND_M, AHEAD_M = 10.0, 16.0
"""The road's turn is taken over this stretch, so a slide may start before a corner and end after it."""
MIN_HOVER_TURN = 2.5
"""m/s² toward the inside. A hover craft can glide sideways with no effort, so its path must really bend."""
OPEN_GROUND_S = 60.0
MEDAL_SHARES = (0.35, 0.27, 0.19)
"""Of `ideal_score`."""
EASE = {"tarmac": 0.6, "wet": 0.6, "snow": 1.25, "ice": 1.25}
"""How readily a car holds a slide on a surface, where gravel is 1."""
STEP_M, MAX_STEPS = 4.0, 5000
GRAVITY, PULL = 9.81, 0.45
"""`PULL` is the share of its grip with which the ideal car gains and loses speed."""

Road = Callable[[float], RoadPoint]


def bend(road: Road, metres: float) -> float:
    """The road's mean curvature about a place, in 1/m and left positive."""
    turn = road(metres + AHEAD_M).heading - road(metres - BEHIND_M).heading
    return remainder(turn, tau) / (AHEAD_M + BEHIND_M)


def corner_worth(curvature: float) -> float:
    """From 0 on a straight to 1 in a tight left turn, and to -1 in a right one."""
    return copysign(clamp((abs(curvature) - 1 / STRAIGHT_M) / (1 / TIGHT_M - 1 / STRAIGHT_M)), curvature)


def turning(car: RaceCar) -> float:
    """m/s² across a car's path, left positive."""
    return car.frame["accel_y"] * cos(car.slip_angle) - car.frame["accel_x"] * sin(car.slip_angle)


def points(metres: float, speed: float, worth: float) -> float:
    """For a stretch of road at full angle."""
    return POINTS_PER_M * metres * abs(worth) * speed / PAR_SPEED


class Drift(RaceMode):
    """Only new road scores, and only in a corner, with the nose turned into it."""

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
        """The score for every corner at full angle and at the limit of grip, times `EASE`."""
        steps = min(MAX_STEPS, round(race.length_m / STEP_M))
        step = race.length_m / max(1, steps)
        bends = [bend(road, n * step) for n in range(steps)]
        places = [road(n * step) for n in range(steps)]
        grips = [GRAVITY * place.grip_g for place in places]
        speeds = [sqrt(grip / max(abs(k), 1 / STRAIGHT_M)) for grip, k in zip(grips, bends, strict=True)]
        for order in (range(steps), range(steps - 1, -1, -1)):
            speed = speeds[order[-1]] if race.circuit else MIN_SPEED
            for n in order:
                speed = speeds[n] = min(speeds[n], sqrt(speed**2 + 2 * PULL * grips[n] * step))
        chain, total, laps = DriftChain(), 0.0, min(race.laps, 3)
        for k, speed, place in list(zip(bends, speeds, places, strict=True)) * laps:
            worth, ease = corner_worth(k), EASE.get(place.surface, 1.0)
            chain.follow_road(worth)
            chain.add(ease * points(step, speed, worth), step, step / speed, self.params.max_multiplier)
            total += chain.bank() if chain.idle_s > self.params.link_s else 0.0
        return (total + chain.bank()) * race.laps / laps

    def update(self, race: RaceView, dt: float) -> None:
        rescued = {event.car for event in race.events if event.kind == "rescue"}
        for car in race.cars:
            chain = self.chains[car.index]
            if not car.racing:
                car.score += chain.bank(race.time) if car.finished else 0.0
            elif car.touching_wall:
                chain.lose("Wall", race.time)
            elif car.index in rescued:
                chain.lose("Rescued", race.time)
            elif car.forward_speed < -1:
                chain.lose("Spun", race.time)
            self.score(race, car, chain, dt)
        self.publish(chain=self.chains[race.player.index].value)

    def score(self, race: RaceView, car: RaceCar, chain: DriftChain, dt: float) -> None:
        """Add what a car has earned since the last update, and bank a chain that has run out."""
        before = self.furthest.get(car.index, max(0.0, car.distance))
        self.furthest[car.index] = max(before, car.distance)
        # The route's distance leaps on the inside of a hairpin, and after a short cut is made good.
        metres = clamp(car.distance - before, 0.0, car.speed * dt)
        worth = corner_worth(bend(car.road_ahead, 0.0))
        if metres:
            chain.follow_road(worth)
        chain.angle = abs(degrees(car.slip_angle))
        low, full = self.params.min_angle_deg, self.params.full_angle_deg
        chain.share = clamp((chain.angle - low) / (full - low))
        faults = {
            "Too slow": car.speed < MIN_SPEED or car.forward_speed <= 0,
            "Off the road": not car.on_road,
            "Only new road scores": metres < MIN_SPEED * dt / 2,
            "In the air": car.airborne,
            "On the wall": car.touching_wall,
            "Only corners score": not worth,
            "Turn into the corner": worth * car.slip_angle > 0,
            "Gliding scores nothing": race.facts.hover and copysign(1, worth) * turning(car) < MIN_HOVER_TURN,
        }
        chain.hint = next((words for words, found in faults.items() if found), "")
        earned = 0.0 if chain.hint or not car.racing else chain.share * points(metres, metres / dt, worth)
        chain.add(earned, metres, dt, self.params.max_multiplier)
        if chain.idle_s > self.params.link_s:
            car.score += chain.bank(race.time)

    def draw(self, canvas: Canvas, race: RaceView, car: RaceCar) -> None:
        hud.draw_panel(canvas, self.chains.get(car.index, DriftChain()), race, self.params)

    def draw_world(self, canvas: Canvas, race: RaceView, car: RaceCar) -> None:
        hud.draw_corners(canvas, race, car, lambda metres: corner_worth(bend(race.road_at, metres)))
        hud.draw_at_car(canvas, self.chains.get(car.index, DriftChain()), race, car)
