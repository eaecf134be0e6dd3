"""Drives one car for a lap from a standing start, and reports what happened."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from math import inf, radians

from racer.catalog.catalog import Catalog, defaults
from racer.catalog.resolve_car import resolve_car
from racer.catalog.setup_file import flags_setup
from racer.lab.manoeuvres.lap import SLIDING_DEG
from racer.race.ai.driver import AiDriver
from racer.race.driver_interface import Driver
from racer.race.rules import Rules
from racer.session.race_session import RaceSession
from racer.track.level import Level
from racer.track.surfaces import surfaces

UNREACHABLE_SPEED = 70.0
"""An average speed in m/s that no shipped car can reach."""


@dataclass(frozen=True)
class LapReport:
    """The outcome of a lap. `time` is in seconds, and is infinite if the lap was not finished."""

    time: float
    touched_wall: bool
    rescues: int
    sliding: float
    """Share of the lap's time in which the car's slip angle was above `SLIDING_DEG`."""


@cache
def catalog() -> Catalog:
    """Return the catalog of shipped content, which is loaded once in each process."""
    return Catalog(shipped_only=True)


@cache
def level_named(name: str) -> Level:
    """Return a shipped level by its id. The level is cached, together with the ground that it has baked."""
    return catalog().level(name)


def routes() -> list[str]:
    """Return the id of every shipped level that has a route to race on."""
    return [name for name in catalog().levels if level_named(name).route]


def is_loose(name: str) -> bool:
    """Return whether most of a level's road is unpaved."""
    return not surfaces()[level_named(name).main_surface].paved


def is_paved(name: str) -> bool:
    """Return whether all of a level's road is paved. A rallycross circuit is neither paved nor loose."""
    route = level_named(name).route
    every = list(surfaces().values())
    return route is not None and all(every[index].paved for index in set(route.road.surface.tolist()))


def own_car(name: str) -> str:
    """Return the id of the car that the level `name` is made for, or else of the default car."""
    return level_named(name).file.made_for or defaults().car


def drive_lap(
    level: Level, car: str, driver: Driver, fits: Sequence[str] = (), limit_s: float = inf
) -> LapReport:
    """Drive a lap from a standing start with no joker. Give up once it cannot end within `limit_s`."""
    spec = resolve_car(catalog(), car, level.main_surface, [flags_setup(fits)])
    session = RaceSession.solo(level, spec, driver, Rules(1, 0.0, jokers=False))
    race = session.race
    touched = False
    sliding_ticks = 0
    sliding_angle = radians(SLIDING_DEG)
    length = level.route.length if level.route else 0.0
    while not race.over and race.time + (length - race.player.distance) / UNREACHABLE_SPEED < limit_s:
        session.step()
        touched = touched or bool(race.world.scrapes)
        if abs(race.player.vehicle.slip_angle) > sliding_angle:
            sliding_ticks += 1
    return LapReport(race.player.finish_time or inf, touched, race.player.rescues, sliding_ticks / race.ticks)


@cache
def par_lap(name: str, car: str) -> LapReport:
    """Return the autopilot's lap of the level `name` in `car`. Its time is par."""
    return drive_lap(level_named(name), car, AiDriver())
