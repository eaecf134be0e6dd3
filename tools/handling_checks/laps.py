"""One car's standing lap, with what happened on it."""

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

OUT_OF_REACH = 70.0
"""m/s that no shipped car can average."""


@dataclass(frozen=True)
class LapReport:
    """The outcome of a lap. `time` is infinite if it was not finished."""

    time: float
    touched_wall: bool
    rescues: int
    sliding: float
    """The share of it that was spent past `SLIDING_DEG` of slip."""


@cache
def catalog() -> Catalog:
    """The shipped content, loaded once in each process."""
    return Catalog(shipped_only=True)


@cache
def level_named(name: str) -> Level:
    """A level, kept with the ground that it has baked."""
    return catalog().level(name)


def routes() -> list[str]:
    """Every shipped level that can be raced."""
    return [name for name in catalog().levels if level_named(name).route]


def is_loose(name: str) -> bool:
    """Whether most of a level's road is unpaved."""
    return not surfaces()[level_named(name).main_surface].paved


def is_paved(name: str) -> bool:
    """Whether all of a level's road is paved. Rallycross circuits are neither this nor loose."""
    route, every = level_named(name).route, list(surfaces().values())
    return route is not None and all(every[index].paved for index in set(route.road.surface.tolist()))


def own_car(name: str) -> str:
    """The car that a level is made for."""
    return level_named(name).file.made_for or defaults().car


def drive_lap(
    level: Level, car: str, driver: Driver, fits: Sequence[str] = (), limit_s: float = inf
) -> LapReport:
    """A lap from a standing start with no joker, given up once it cannot end within `limit_s`."""
    spec = resolve_car(catalog(), car, level.main_surface, [flags_setup(fits)])
    session = RaceSession.solo(level, spec, driver, Rules(1, 0.0, jokers=False))
    race, touched, sliding, deep = session.race, False, 0, radians(SLIDING_DEG)
    length = level.route.length if level.route else 0.0
    while not race.over and race.time + (length - race.player.distance) / OUT_OF_REACH < limit_s:
        session.step()
        touched = touched or bool(race.world.scrapes)
        sliding += abs(race.player.vehicle.slip_angle) > deep
    return LapReport(race.player.finish_time or inf, touched, race.player.rescues, sliding / race.ticks)


@cache
def par_lap(name: str, car: str) -> LapReport:
    """The autopilot's lap."""
    return drive_lap(level_named(name), car, AiDriver())
