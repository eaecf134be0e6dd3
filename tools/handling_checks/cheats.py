"""Lazy and dishonest ways to drive, none of which may be faster than driving properly."""

from dataclasses import dataclass, replace
from math import atan2, hypot, inf, remainder, tau
from random import Random

from racer.api import Controls, clamp
from racer.race.ai.driver import AiDriver
from racer.race.ai.lane_profiles import SpeedProfile
from racer.race.ai.path_following import steer_to_follow
from racer.race.ai.speed_profile import plan_speeds
from racer.race.assists import Assists
from racer.race.competitor import Competitor
from racer.race.driver_interface import Driver
from racer.race.race import Race
from tools.handling_checks.laps import LapReport, drive_lap, level_named, par_lap

WALL_PENALTY = 1.10
"""Minimum lap time of a cheat that touches a wall, as a multiple of par (the autopilot's lap time)."""
GIVE_UP = 1.3
"""Lap time at which a cheat's run is abandoned, as a multiple of par."""


@dataclass(frozen=True)
class Cheat:
    """A way to drive with the throttle held down and Arcade assists."""

    steering: str = "aim"
    """How the driver steers: "none", "ai" to steer as the autopilot does, or "aim" at a point ahead."""
    line_share: float = 0.0
    """Sideways position of the aiming point: 0 is the middle of the road, and 1 is the racing line."""
    outside: float = 0.0
    """Shift of the aiming point in a bend: 1 reaches the outside wall, and -1 the inside wall."""
    look_s: float = 0.6
    """Distance ahead to the aiming point, beyond a fixed 6 m, in seconds at the car's speed."""
    overspeed: float = inf
    """Multiple of the AI's planned speed above which the driver slows down."""
    late_s: float = 0.0
    """Delay with which the driver follows the planned speed, in seconds."""
    handbrake: bool = False
    """Whether the driver slows down with the handbrake instead of the brake."""
    rescues: bool = False
    """Whether the driver asks for a rescue as soon as a wall has slowed the car."""


CHEATS = {
    "throttle alone": Cheat("none"),
    "AI's steering": Cheat("ai"),
    "down the middle": Cheat(),
    "outside wall": Cheat(outside=1.0),
    "late braking": Cheat(line_share=1.0, overspeed=1.2, late_s=1.0),
    "inside wall": Cheat(outside=-1.0, overspeed=1.1),
    "handbrake only": Cheat(line_share=1.0, overspeed=1.3, handbrake=True),
    "crash and rescue": Cheat("ai", rescues=True),
}


class CheatDriver(Driver):
    """A driver who follows a `Cheat`."""

    def __init__(self, cheat: Cheat) -> None:
        self._cheat = cheat
        self._assists = Assists("arcade")
        self._ai = AiDriver()
        self._plan: SpeedProfile | None = None

    def drive(self, competitor: Competitor, race: Race) -> Controls:
        cheat = self._cheat
        car = competitor.vehicle
        progress = competitor.progress
        assert progress is not None and race.level.file.route is not None
        road = progress.route.road
        here = progress.distance
        speed = hypot(car.vx, car.vy)
        if self._plan is None:
            self._plan = plan_speeds(race.level, road, car, 1.0)
        plan = self._plan
        steer = self._ai.drive(competitor, race).steer if cheat.steering == "ai" else 0.0
        if cheat.steering == "aim":
            ahead = here + 6.0 + cheat.look_s * speed
            index = road.index_at(ahead)
            wall = road.lefts[index] + race.level.file.route.verge_m
            offset = cheat.line_share * road.read(plan.offset, ahead)
            offset -= cheat.outside * wall * clamp(80.0 * float(road.curvature[index]), -1.0, 1.0)
            x, y, _ = road.pose(ahead, offset)
            error = remainder(atan2(y - car.y, x - car.x) - car.heading - car.slip_angle, tau)
            steer = steer_to_follow(car, 2 * clamp(error, -1.0, 1.0) / hypot(x - car.x, y - car.y))
        slowing = speed > cheat.overspeed * road.read(plan.speed, here - cheat.late_s * speed)
        controls = Controls(
            throttle=0.0 if slowing else 1.0,
            brake=1.0 if slowing and not cheat.handbrake else 0.0,
            handbrake=1.0 if slowing and cheat.handbrake else 0.0,
            steer=steer,
            rescue=cheat.rescues and bool(race.world.scrapes) and speed < 10.0,
        )
        return self._assists.apply(controls, car)


def try_cheat(name: str, car: str, cheat: Cheat, give_up: float = GIVE_UP) -> LapReport:
    """Drive one lap of the level `name` with a cheat. The report's `time` is a multiple of par."""
    par = par_lap(name, car).time
    lap = drive_lap(level_named(name), car, CheatDriver(cheat), limit_s=give_up * par)
    return replace(lap, time=lap.time / par)


def search(name: str, car: str, tries: int) -> tuple[Cheat | None, float, float]:
    """Search by hill climbing for the cheat with the quickest lap that touches a wall.

    Returns that cheat, its lap time, and the best time that touched no wall. Times are multiples of par.
    """
    rng = Random(f"{name} {car}")
    best: Cheat | None = None
    best_time = inf
    clean = inf
    for attempt in range(tries):
        # The first third of the tries explore widely, and the rest stay near the best cheat so far.
        if best and attempt > tries / 3:
            start = best
            spread = 0.25
        else:
            start = Cheat(line_share=0.7, look_s=0.65, overspeed=1.25, late_s=0.3)
            spread = 1.0
        cheat = Cheat(
            line_share=clamp(rng.gauss(start.line_share, 0.5 * spread), 0.0, 1.5),
            outside=clamp(rng.gauss(start.outside, 0.4 * spread), -1.0, 1.0),
            look_s=clamp(rng.gauss(start.look_s, 0.2 * spread), 0.2, 1.5),
            overspeed=max(1.0, rng.gauss(start.overspeed, 0.2 * spread)),
            late_s=max(0.0, rng.gauss(start.late_s, 0.3 * spread)),
        )
        lap = try_cheat(name, car, cheat)
        if not lap.touched_wall:
            clean = min(clean, lap.time)
        elif lap.time < best_time:
            best = cheat
            best_time = lap.time
    return best, best_time, clean
