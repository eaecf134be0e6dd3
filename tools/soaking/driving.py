"""One race of random cars, which are rescued and rebuilt as they run."""

from functools import cache
from random import Random

from racer.api import POSITIONS, Controls
from racer.catalog.catalog import Catalog
from racer.catalog.resolve_car import resolve_car
from racer.race.ai.driver import AiDriver
from racer.race.competitor import Entry
from racer.race.race import Race
from racer.race.rules import FREE_DRIVE, Rules
from racer.session.race_session import RaceSession
from racer.track.level import Level
from racer.vehicle.car_spec import CarSpec
from racer.vehicle.constants import TICK_HZ
from tools.soaking.drivers import ChaosDriver
from tools.soaking.invariants import inspect
from tools.soaking.rounds import Round, Tally
from tools.soaking.setups import random_setup

FIELDS = {1: 55, 2: 30, 3: 10, 6: 4, 12: 1}
"""The weight of each number of cars."""
CHECK_TICKS = 12
RESCUE_EVERY_S, REFIT_EVERY_S = 20.0, 20.0
"""For each car, on average."""
STOCK, CALM = 0.15, 0.2
"""The shares of cars that have no setup, and of drivers who only race."""


@cache
def _catalog() -> Catalog:
    return Catalog(shipped_only=True)


@cache
def _level(name: str) -> Level:
    return _catalog().level(name)


def _spec(rng: Random, car: str, level: Level, tally: Tally) -> CarSpec:
    catalog = _catalog()
    spec = resolve_car(catalog, car, level.main_surface)
    if rng.random() > STOCK:
        spec = resolve_car(catalog, car, level.main_surface, [random_setup(rng, catalog, spec)])
    tally.see("cars", car)
    tally.see("parts", *(f"{position}={part.spec.id}" for position, part in spec.parts.items()))
    return spec


def everything() -> dict[str, set[str]]:
    """What a long run should cover."""
    catalog = _catalog()
    hosts = {
        f"{position}={part.id}"
        for part in catalog.parts.values()
        for position in part.fits
        if position in POSITIONS
    }
    return {"levels": set(catalog.levels), "cars": set(catalog.cars), "parts": hosts}


def drive(round_: Round, tally: Tally) -> None:
    """Levels are taken in turn, and each time round the first car moves on by one."""
    rng, levels, cars = round_.rng(), list(_catalog().levels), list(_catalog().cars)
    level = _level(levels[round_.number % len(levels)])
    tally.see("levels", level.id)
    (size,) = rng.choices(list(FIELDS), list(FIELDS.values()))
    field = [cars[(round_.number + round_.number // len(levels)) % len(cars)], *rng.choices(cars, k=size - 1)]
    entries, drivers = [], []
    for car in field:
        driver = AiDriver(rng.random(), round_.number) if rng.random() < CALM else ChaosDriver(rng)
        entries.append(Entry(car, _spec(rng, car, level, tally)))
        drivers.append(driver)
    race = Race(level, entries, rng.choice((FREE_DRIVE, Rules(1, 1.0), Rules(3, 0.0))), round_.number)
    session, inputs = RaceSession(race, drivers), dict[int, Controls]()
    try:
        while race.ticks < round_.length * TICK_HZ:
            for _ in range(CHECK_TICKS):
                for event in session.step(inputs):
                    tally.counts.update(_COUNTED.get(event.kind, ()))
                inputs = {}
            inspect(race, tally)
            inputs = _disturb(rng, race, tally)
    finally:
        tally.counts["race seconds"] += race.ticks // TICK_HZ
        tally.counts["car seconds"] += size * race.ticks // TICK_HZ


_COUNTED = {"wall_hit": ["wall hits"], "car_hit": ["car hits"], "rescue": ["rescues"], "lap": ["laps"]}


def _disturb(rng: Random, race: Race, tally: Tally) -> dict[int, Controls]:
    """Refit some cars at random, and return controls that rescue some others."""
    period, rescues = CHECK_TICKS / TICK_HZ, {}
    for competitor in race.competitors:
        if rng.random() < period / RESCUE_EVERY_S:
            rescues[competitor.index] = Controls(rescue=True)
        if rng.random() < period / REFIT_EVERY_S:
            car = competitor.entry.name if rng.random() < 0.8 else rng.choice(list(_catalog().cars))
            race.refit(competitor, _spec(rng, car, race.level, tally))
            tally.counts["refits"] += 1
    return rescues
