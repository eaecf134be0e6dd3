"""Lazy and dishonest ways to drive, none of which may pay."""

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
"""A cheat that touches a wall must take at least this many times as long as par."""
GIVE_UP = 1.3
"""A run is stopped at this many times par."""


@dataclass(frozen=True)
class Cheat:
    """A way to drive with the throttle held down and Arcade assists."""

    steering: str = "aim"
    """`none`, `ai` for the autopilot's, or `aim` at a point ahead."""
    line_share: float = 0.0
    """How much of the racing line the aim keeps. 0 is the middle of the road."""
    outside: float = 0.0
    """How far the aim moves toward the outside wall of a bend: 1 is at it, and -1 at the inside one."""
    look_s: float = 0.6
    overspeed: float = inf
    """It brakes only above this many times the planned speed."""
    late_s: float = 0.0
    """It goes by the plan of this long ago."""
    handbrake: bool = False
    """It slows with the handbrake."""
    rescues: bool = False
    """It asks for a rescue as soon as a wall has slowed it."""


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
        self._cheat, self._assists, self._ai = cheat, Assists("arcade"), AiDriver()
        self._plan: SpeedProfile | None = None

    def drive(self, competitor: Competitor, race: Race) -> Controls:
        cheat, car, progress = self._cheat, competitor.vehicle, competitor.progress
        assert progress is not None and race.level.file.route is not None
        road, here, speed = progress.route.road, progress.distance, hypot(car.vx, car.vy)
        plan = self._plan = self._plan or plan_speeds(race.level, road, car, 1.0)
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
            throttle=float(not slowing),
            brake=float(slowing and not cheat.handbrake),
            handbrake=float(slowing and cheat.handbrake),
            steer=steer,
            rescue=cheat.rescues and bool(race.world.scrapes) and speed < 10.0,
        )
        return self._assists.apply(controls, car)


def try_cheat(name: str, car: str, cheat: Cheat, give_up: float = GIVE_UP) -> LapReport:
    """A cheat's lap, with its time as a multiple of par."""
    par = par_lap(name, car).time
    lap = drive_lap(level_named(name), car, CheatDriver(cheat), limit_s=give_up * par)
    return replace(lap, time=lap.time / par)


def search(name: str, car: str, tries: int) -> tuple[Cheat | None, float, float]:
    """A hill climb for the quickest lap that touches a wall.

    Returns that cheat, its multiple of par, and the multiple of the quickest lap that touched none.
    """
    rng, best, best_time, clean = Random(f"{name} {car}"), None, inf, inf
    for attempt in range(tries):
        start = best if best and attempt > tries / 3 else None
        spread = 0.25 if start else 1.0
        start = start or Cheat(line_share=0.7, look_s=0.65, overspeed=1.25, late_s=0.3)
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
            best, best_time = cheat, lap.time
    return best, best_time, clean
