"""The cost of a tick: against a peer, by the number of cars, and by the kind of vehicle."""

from importlib.util import find_spec
from statistics import median
from time import perf_counter

from racer.catalog.assembly import assemble
from racer.catalog.catalog import Catalog, defaults
from racer.race.plan import RacePlan
from racer.race.rules import Rules
from racer.vehicle.vehicle import TICK_HZ
from tools.benches.peer import Peer

ROUNDS, PEER_ROUNDS = 3, 9
FIELDS = (1, 6, 12, 24, 48)


def endless_plan(catalog: Catalog, cars: int, car: str) -> RacePlan:
    """The default level, with no countdown and no finish in reach."""
    return RacePlan(catalog, catalog.level(defaults().level), car, Rules(99, countdown_s=0.0), cars - 1)


def speed_of(plan: RacePlan, seconds: float) -> float:
    """Simulated seconds in a second, for one round from the grid."""
    race = plan.start()
    began = perf_counter()
    for _ in range(round(seconds * TICK_HZ)):
        race.tick()
    return seconds / (perf_counter() - began)


def bench_peer(seconds: float) -> None:
    """The two take turns, so that a busy machine slows both alike."""
    if not (find_spec("gymnasium") and find_spec("Box2D")):
        print("peer: not measured; it needs pip install '.[bench]'")
        return
    peer, plan = Peer(seconds), endless_plan(Catalog(), 1, defaults().car)
    speed_of(plan, seconds)
    ours, theirs = zip(*((speed_of(plan, seconds), peer.speed()) for _ in range(PEER_ROUNDS)), strict=True)
    ratios = sorted(own / other for own, other in zip(ours, theirs, strict=True))
    print(f"peer, CarRacing of Gymnasium {peer.version}: {median(theirs):.0f} x real time")
    print(f"peer, 1 x {plan.car}: {median(ours):.0f} x real time")
    print(f"peer, ratio: {median(ratios):.2f}, from {ratios[0]:.2f} to {ratios[-1]:.2f}")


def bench_ticks(seconds: float) -> None:
    """The first round also bakes the ground that the cars reach, and plans their lines."""
    catalog = Catalog()
    craft = [car for car in catalog.cars if "chassis" in assemble(catalog, car, "").parts]
    for cars, car in [(cars, defaults().car) for cars in FIELDS] + [(1, car) for car in craft]:
        plan = endless_plan(catalog, cars, car)
        first, *rest = (speed_of(plan, seconds) for _ in range(ROUNDS + 1))
        new, known = (1e6 / TICK_HZ / cars / speed for speed in (first, median(rest)))
        cost = f"{known:.1f} us a car ({new:.1f} on new ground)"
        print(f"tick, {cars:2} x {car}: {cost}, {median(rest):.1f} x real time")
