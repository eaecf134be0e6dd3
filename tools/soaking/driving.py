"""One race of random cars under random rules, which is rewound, and whose cars are rescued and refitted."""

from functools import cache
from random import Random

from racer.api import Controls
from racer.catalog.catalog import Catalog
from racer.catalog.resolve_car import configure_part, resolve_car
from racer.race.ai.driver import AiDriver
from racer.race.competitor import Entry
from racer.race.race import Race
from racer.race.rules import FREE_DRIVE, Rules
from racer.session.race_session import RaceSession
from racer.session.rewind_history import RaceHistory
from racer.track.level import Level
from racer.track.reversed_level import in_direction, why_not_reversible
from racer.vehicle.car_spec import CarSpec, ConfiguredPart
from racer.vehicle.constants import TICK_HZ
from racer.vehicle.state_saving import state_hash
from tools.soaking.drivers import ChaosDriver
from tools.soaking.invariants import inspect
from tools.soaking.rounds import Finding, Round, Tally
from tools.soaking.setups import random_setup

FIELDS = {1: 55, 2: 30, 3: 10, 6: 4, 12: 1}
"""The weight of each number of cars."""
CHECK_TICKS = 12
RESCUE_EVERY_S, REFIT_EVERY_S = 20.0, 20.0
"""For each car, on average."""
STOCK, CALM = 0.15, 0.2
"""The shares of cars that have no setup, and of drivers who only race."""
REVERSED, REWOUND = 0.25, 0.4
"""The shares of races that run backwards, where the level allows, and that are rewound."""
RACE_PART_SHARES = {"mode": 0.35, "driver": 0.15}
"""The shares of races that have a plugin's mode, and a plugin's driver in the player's car."""
REWIND_EVERY_S, MAX_REWIND_S = 10.0, 8.0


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


def _race_parts(rng: Random, tally: Tally) -> dict[str, ConfiguredPart]:
    parts = {}
    for slot, share in RACE_PART_SHARES.items():
        if rng.random() < share:
            spec = rng.choice([part for part in _catalog().parts.values() if part.slot == slot])
            parts[slot] = configure_part(spec, rng.choice([None, *spec.presets]))
            tally.see("parts", f"{slot}={spec.id}")
    return parts


def everything() -> dict[str, set[str]]:
    """What a long run should cover."""
    catalog = _catalog()
    hosts = {
        f"{position}={part.id}" for part in catalog.parts.values() for position in part.fits or [part.slot]
    }
    return {"levels": set(catalog.levels), "cars": set(catalog.cars), "parts": hosts}


def drive(round_: Round, tally: Tally) -> None:
    """Levels are taken in turn, and each time round the first car moves on by one."""
    rng, levels, cars = round_.rng(), list(_catalog().levels), list(_catalog().cars)
    level = _level(levels[round_.number % len(levels)])
    tally.see("levels", level.id)
    if rng.random() < REVERSED and not why_not_reversible(level):
        level = in_direction(level, reverse=True)
        tally.counts["races backwards"] += 1
    (size,) = rng.choices(list(FIELDS), list(FIELDS.values()))
    field = [cars[(round_.number + round_.number // len(levels)) % len(cars)], *rng.choices(cars, k=size - 1)]
    entries, drivers = list[Entry](), []
    for car in field:
        driver = AiDriver(rng.random(), round_.number) if rng.random() < CALM else ChaosDriver(rng)
        entries.append(Entry(car, _spec(rng, car, level, tally), player=len(entries) == size - 1))
        drivers.append(driver)
    rules = rng.choice((FREE_DRIVE, Rules(1, 1.0), Rules(3, 0.0)))
    session = RaceSession.of(level, entries, drivers, rules, round_.number, _race_parts(rng, tally))
    if rng.random() < REWOUND:
        session.keep_history()
    race, inputs, ticks = session.race, dict[int, Controls](), 0
    try:
        while ticks < round_.length * TICK_HZ:
            for _ in range(CHECK_TICKS):
                for event in session.step(inputs):
                    tally.counts.update(_COUNTED.get(event.kind, ()))
                inputs = {}
            ticks += CHECK_TICKS
            inspect(race, tally)
            if session.history and rng.random() < CHECK_TICKS / TICK_HZ / REWIND_EVERY_S:
                _rewind(session, session.history, rng.uniform(0.0, MAX_REWIND_S), tally)
            inputs = _disturb(rng, race, tally)
        tally.digest = int(session.state_hash(), 16)
    finally:
        tally.counts["race seconds"] += ticks // TICK_HZ
        tally.counts["car seconds"] += size * ticks // TICK_HZ


def _rewind(session: RaceSession, history: RaceHistory, seconds: float, tally: Tally) -> None:
    """Go back. The state must then be the snapshot's, unless a part has been changed, which starts afresh."""
    snapshot = history.snapshot_before(session.race.ticks - seconds * TICK_HZ)
    session.rewind_to(snapshot)
    tally.counts["rewinds"] += 1
    if not tally.counts["refits"] and session.state_hash() != state_hash(snapshot.state):
        raise Finding(f"a rewind to tick {snapshot.tick} did not bring its state back")
    inspect(session.race, tally)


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
