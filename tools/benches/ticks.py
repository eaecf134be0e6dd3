"""The cost of a tick: against a peer, by the number of cars, and by the kind of vehicle."""

from importlib.util import find_spec
from math import ceil
from statistics import median
from time import perf_counter

from racer.catalog.catalog import Catalog, defaults
from racer.catalog.resolve_car import resolve_car
from racer.race.rules import Rules
from racer.session.race_config import RaceConfig
from racer.vehicle.constants import TICK_HZ
from racer.vehicle.state_saving import state_hash
from tools.benches.car_racing import CarRacingBaseline

PEER_ROUNDS = 15
STATE_ROUNDS = 30
FIELDS = (1, 6, 12, 24, 48)


def endless_config(catalog: Catalog, cars: int, car: str) -> RaceConfig:
    """The default level, with no countdown and no finish in reach."""
    return RaceConfig(catalog, catalog.level(defaults().level), car, Rules(99, countdown_s=0.0), cars - 1)


def speed_of(config: RaceConfig, seconds: float) -> float:
    """Simulated seconds in a second, for one round from the grid."""
    session = config.start()
    began = perf_counter()
    for _ in range(round(seconds * TICK_HZ)):
        session.step()
    return seconds / (perf_counter() - began)


def bench_peer(seconds: float) -> None:
    """The two take turns, so that a busy machine slows both alike."""
    if not (find_spec("gymnasium") and find_spec("Box2D")):
        print("peer: not measured; it needs pip install '.[bench]'")
        return
    peer, config = CarRacingBaseline(seconds), endless_config(Catalog(), 1, defaults().car)
    speed_of(config, seconds)
    ours, theirs = zip(*((speed_of(config, seconds), peer.speed()) for _ in range(PEER_ROUNDS)), strict=True)
    ratios = sorted(own / other for own, other in zip(ours, theirs, strict=True))
    print(f"peer, CarRacing of Gymnasium {peer.version}: {median(theirs):.0f} x real time")
    print(f"peer, 1 x {config.car}: {median(ours):.0f} x real time")
    print(f"peer, ratio: {median(ratios):.2f}, from {ratios[0]:.2f} to {ratios[-1]:.2f}")


def bench_ticks(seconds: float) -> None:
    """The races take turns, a simulated second at a time. A first round, not counted, bakes the ground."""
    catalog = Catalog()
    craft = [car for car in catalog.cars if resolve_car(catalog, car, "").is_hover]
    configs = [endless_config(catalog, cars, defaults().car) for cars in FIELDS]
    configs += [endless_config(catalog, 1, car) for car in craft]
    for _ in range(2):
        sessions, spent = [config.start() for config in configs], [0.0] * len(configs)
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
    """The cost of saving, loading and hashing a whole race, once a simulated second for half a minute."""
    catalog = Catalog()
    for cars in (1, 12):
        session, costs = endless_config(catalog, cars, defaults().car).start(), []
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
