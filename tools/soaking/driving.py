"""The soak's driving phase: races of random cars under random rules, with rewinds, rescues and refits."""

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
from racer.track.reversed_level import in_direction
from racer.track.reversibility import why_not_reversible
from racer.vehicle.car_spec import CarSpec, ConfiguredPart
from racer.vehicle.constants import TICK_HZ
from racer.vehicle.state_saving import state_hash
from tools.soaking.drivers import ChaosDriver
from tools.soaking.invariants import check_race
from tools.soaking.rounds import Finding, Round, Tally
from tools.soaking.setups import random_setup

CAR_COUNT_WEIGHTS = {1: 55, 2: 30, 3: 10, 6: 4, 12: 1}
"""Relative probability of each number of cars in a race."""
CHECK_TICKS = 12
"""Number of ticks between two checks of the invariants."""
RESCUE_EVERY_S = 20.0
"""Mean time between two forced rescues of one car, in seconds."""
REFIT_EVERY_S = 20.0
"""Mean time between two refits of one car, in seconds."""
REWIND_EVERY_S = 10.0
"""Mean time between two rewinds of a race that has them, in seconds."""
MAX_REWIND_S = 8.0
STOCK_SHARE = 0.15
"""Share of the cars that have no random setup."""
CALM_SHARE = 0.2
"""Share of the drivers who only race, and never misbehave."""
REVERSED_SHARE = 0.25
"""Share of the races that run backwards, where the level allows it."""
REWOUND_SHARE = 0.4
"""Share of the races that have rewinds."""
RACE_PART_SHARES = {"mode": 0.35, "driver": 0.15}
"""Shares of the races that have a plugin's mode, and that have a plugin's driver in the player's car."""
_COUNTED_EVENTS = {"wall_hit": "wall hits", "car_hit": "car hits", "rescue": "rescues", "lap": "laps"}
"""The name in the tally of each kind of race event that is counted."""


@cache
def _catalog() -> Catalog:
    return Catalog(shipped_only=True)


@cache
def _level(name: str) -> Level:
    return _catalog().level(name)


def _spec(rng: Random, car: str, level: Level, tally: Tally) -> CarSpec:
    catalog = _catalog()
    spec = resolve_car(catalog, car, level.main_surface)
    if rng.random() > STOCK_SHARE:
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


def coverage_goals() -> dict[str, set[str]]:
    """Return the levels, cars and fitted parts that a long run should cover."""
    catalog = _catalog()
    hosts = {
        f"{position}={part.id}" for part in catalog.parts.values() for position in part.fits or [part.slot]
    }
    return {"levels": set(catalog.levels), "cars": set(catalog.cars), "parts": hosts}


def drive(round_: Round, tally: Tally) -> None:
    """Run one race and check its invariants. The round's number chooses the level and the first car."""
    rng = round_.rng()
    levels = list(_catalog().levels)
    cars = list(_catalog().cars)
    level = _level(levels[round_.number % len(levels)])
    tally.see("levels", level.id)
    if rng.random() < REVERSED_SHARE and not why_not_reversible(level):
        level = in_direction(level, reverse=True)
        tally.counts["races backwards"] += 1
    (size,) = rng.choices(list(CAR_COUNT_WEIGHTS), list(CAR_COUNT_WEIGHTS.values()))
    # The first car moves on by one more in each pass through the levels, so that the pairings vary.
    first_car = cars[(round_.number + round_.number // len(levels)) % len(cars)]
    field = [first_car, *rng.choices(cars, k=size - 1)]
    entries: list[Entry] = []
    drivers = []
    for car in field:
        driver = AiDriver(rng.random(), round_.number) if rng.random() < CALM_SHARE else ChaosDriver(rng)
        entries.append(Entry(car, _spec(rng, car, level, tally), player=len(entries) == size - 1))
        drivers.append(driver)
    rules = rng.choice((FREE_DRIVE, Rules(1, 1.0), Rules(3, 0.0)))
    session = RaceSession.of(level, entries, drivers, rules, round_.number, _race_parts(rng, tally))
    if rng.random() < REWOUND_SHARE:
        session.keep_history()
    race = session.race
    inputs: dict[int, Controls] = {}
    ticks = 0
    try:
        while ticks < round_.length * TICK_HZ:
            for _ in range(CHECK_TICKS):
                for event in session.step(inputs):
                    if event.kind in _COUNTED_EVENTS:
                        tally.counts[_COUNTED_EVENTS[event.kind]] += 1
                inputs = {}
            ticks += CHECK_TICKS
            check_race(race, tally)
            if session.history and rng.random() < CHECK_TICKS / TICK_HZ / REWIND_EVERY_S:
                _rewind(session, session.history, rng.uniform(0.0, MAX_REWIND_S), tally)
            inputs = _disturb(rng, race, tally)
        tally.digest = int(session.state_hash(), 16)
    finally:
        tally.counts["race seconds"] += ticks // TICK_HZ
        tally.counts["car seconds"] += size * ticks // TICK_HZ


def _rewind(session: RaceSession, history: RaceHistory, seconds: float, tally: Tally) -> None:
    """Rewind by about `seconds`, and check that the state is then the snapshot's.

    The comparison is skipped after any refit, since a changed part starts from a new state.
    """
    snapshot = history.snapshot_before(session.race.ticks - seconds * TICK_HZ)
    session.rewind_to(snapshot)
    tally.counts["rewinds"] += 1
    if not tally.counts["refits"] and session.state_hash() != state_hash(snapshot.state):
        raise Finding(f"a rewind to tick {snapshot.tick} did not bring its state back")
    check_race(session.race, tally)


def _disturb(rng: Random, race: Race, tally: Tally) -> dict[int, Controls]:
    """Refit some cars at random, and return controls that rescue some others."""
    period = CHECK_TICKS / TICK_HZ
    rescues = {}
    for competitor in race.competitors:
        if rng.random() < period / RESCUE_EVERY_S:
            rescues[competitor.index] = Controls(rescue=True)
        if rng.random() < period / REFIT_EVERY_S:
            car = competitor.entry.name if rng.random() < 0.8 else rng.choice(list(_catalog().cars))
            race.refit(competitor, _spec(rng, car, race.level, tally))
            tally.counts["refits"] += 1
    return rescues
