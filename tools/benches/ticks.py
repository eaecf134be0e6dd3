"""Measures the cost of a tick, by the number of cars and by the kind of vehicle."""

from math import ceil
from statistics import median
from time import perf_counter

from racer.catalog.catalog import Catalog, defaults
from racer.catalog.resolve_car import resolve_car
from racer.race.rules import Rules
from racer.session.race_config import RaceConfig
from racer.vehicle.constants import TICK_HZ
from racer.vehicle.state_saving import state_hash

STATE_ROUNDS = 30
CAR_COUNTS = (1, 6, 12, 24, 48)


def endless_config(catalog: Catalog, cars: int, car: str) -> RaceConfig:
    """Return the config of a race of `cars` cars on the default level, with no countdown and 99 laps."""
    return RaceConfig(
        catalog=catalog,
        level=catalog.level(defaults().level),
        car=car,
        rules=Rules(99, countdown_s=0.0),
        opponents=cars - 1,
    )


def bench_ticks(seconds: float) -> None:
    """Print the cost of a tick in each race, over `seconds` of simulated time.

    The races take turns, a simulated second at a time. A first round, not counted, bakes the ground.
    """
    catalog = Catalog()
    craft = [car for car in catalog.cars if resolve_car(catalog, car, "").is_hover]
    configs = [endless_config(catalog, cars, defaults().car) for cars in CAR_COUNTS]
    configs += [endless_config(catalog, 1, car) for car in craft]
    for _ in range(2):
        sessions = [config.start() for config in configs]
        spent = [0.0] * len(configs)
        for _ in range(ceil(seconds)):
            for index, session in enumerate(sessions):
                began = perf_counter()
                for _ in range(TICK_HZ):
                    session.step()
                spent[index] += perf_counter() - began
    for config, session, total in zip(configs, sessions, spent, strict=True):
        race = session.race
        cars = len(race.competitors)
        cost = total / race.ticks / cars * 1e6
        print(f"tick, {cars:2} x {config.car}: {cost:.1f} us a car, {race.time / total:.1f} x real time")


def bench_state() -> None:
    """Print the median cost of saving, loading and hashing the state of a whole race."""
    catalog = Catalog()
    for cars in (1, 12):
        session = endless_config(catalog, cars, defaults().car).start()
        costs = []
        for _ in range(STATE_ROUNDS):
            for _ in range(TICK_HZ):
                session.step()
            began = perf_counter()
            state = session.save_state()
            saved = perf_counter()
            session.load_state(state)
            loaded = perf_counter()
            state_hash(state)
            costs.append((saved - began, loaded - saved, perf_counter() - loaded))
        save, load, digest = (1e3 * median(column) for column in zip(*costs, strict=True))
        print(f"state, {cars:2} cars: save {save:.2f} ms, load {load:.2f} ms, hash {digest:.1f} ms")
