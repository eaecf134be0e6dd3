"""Four ways to fit the default car's differentials, and how much they differ."""

from itertools import combinations
from math import dist

from racer.api import Controls
from racer.catalog.catalog import defaults
from racer.catalog.resolve_car import resolve_car
from racer.catalog.setup_file import flags_setup
from racer.game.input.response import ramp_pedal, ramp_steering
from racer.lab.manoeuvres.rig import Rig, open_ground
from racer.race.ai.driver import AiDriver
from racer.vehicle.parts.slots import SLOTS
from tools.handling_checks.laps import LapReport, catalog, drive_lap, level_named

_DIFFS = SLOTS["differential"].positions
DRIVETRAINS = {
    "stock": [],
    "open centre": ["center=open"],
    "all open": [f"{position}=open" for position in _DIFFS],
    "all locked": [f"{position}=spool" for position in _DIFFS],
}
ENTRY_SPEED = 18.0
"""The car's speed at the start of the test corner, in m/s."""
CORNER_KEYS = ((0.5, 0.0, 1.0), (1.5, 1.0, 1.0), (2.0, 1.0, 0.0))
"""The phases of the test corner, as (seconds, throttle key, left key). A key that is down is 1."""


def laps_by_drivetrain(name: str) -> dict[str, LapReport]:
    """Return the autopilot's lap of the level `name` with each of `DRIVETRAINS`."""
    level = level_named(name)
    return {label: drive_lap(level, defaults().car, AiDriver(), fits) for label, fits in DRIVETRAINS.items()}


def corner_exit(fits: list[str], assists: str) -> tuple[float, float]:
    """Return the default car's (x, y) in metres after `CORNER_KEYS` on gravel, with `fits` fitted."""
    spec = resolve_car(catalog(), defaults().car, "gravel", [flags_setup(fits)])
    rig = Rig(spec, open_ground("gravel"), assists)
    throttle = 0.0
    steer = 0.0
    rig.car.place(0.0, 0.0, 0.0, ENTRY_SPEED)
    for seconds, up, left in CORNER_KEYS:
        for _ in rig.ticks(seconds):
            throttle = ramp_pedal(throttle, up, False)
            steer = ramp_steering(steer, (left, False), (0.0, False))
            rig.drive(Controls(throttle=throttle, steer=steer))
    return rig.car.x, rig.car.y


def corner_gaps(assists: str) -> dict[tuple[str, str], float]:
    """Return the distance in metres between each pair of drivetrains at the end of the test corner."""
    ends = {label: corner_exit(fits, assists) for label, fits in DRIVETRAINS.items()}
    return {(one, other): dist(ends[one], ends[other]) for one, other in combinations(ends, 2)}
