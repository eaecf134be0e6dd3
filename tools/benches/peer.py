"""Compares the speed of a one-car race with that of a peer, Gymnasium's CarRacing."""

from importlib.util import find_spec
from statistics import median
from time import process_time

from racer.catalog.catalog import Catalog, defaults
from racer.race.rules import Rules
from racer.session.race_config import RaceConfig
from racer.vehicle.constants import TICK_HZ
from tools.benches.car_racing import CarRacingBaseline
from tools.benches.process import in_new_process

ROUNDS = 7
LAPS = 3
TURN_S = 5
"""Simulated seconds that each simulator runs before the other takes its turn."""
PEER_S = 20
"""Length of the peer's recorded drive, in simulated seconds."""


def _race_in_turns(config: RaceConfig, peer: CarRacingBaseline) -> tuple[float, float]:
    """Run a whole race in turns with the peer. Return (our, the peer's) simulated seconds per CPU second."""
    session = config.start()
    ours = 0.0
    theirs = 0.0
    turns = 0
    while not session.race.over:
        began = process_time()
        for _ in range(TURN_S * TICK_HZ):
            session.step()
        ours += process_time() - began
        theirs += peer.cost(TURN_S)
        turns += 1
    return turns * TURN_S / ours, turns * TURN_S / theirs


def _round() -> dict[str, tuple[float, float]]:
    """Time the same race twice. Only the first run includes baking the ground and the AI's planning."""
    catalog = Catalog(shipped_only=True)
    peer = CarRacingBaseline(PEER_S)
    config = RaceConfig(
        catalog=catalog,
        level=catalog.level(defaults().level),
        car=defaults().car,
        rules=Rules(LAPS, countdown_s=0.0),
    )
    return {"a fresh race": _race_in_turns(config, peer), "baked ground": _race_in_turns(config, peer)}


def bench_peer() -> None:
    """Print our speed and the peer's. The two take turns, so that a busy machine slows both alike."""
    if not (find_spec("gymnasium") and find_spec("Box2D")):
        print("peer: not measured; it needs pip install '.[bench]'")
        return
    rounds = [in_new_process(_round) for _ in range(ROUNDS)]
    for name in rounds[0]:
        ours, theirs = zip(*(each[name] for each in rounds), strict=True)
        ratios = sorted(own / other for own, other in zip(ours, theirs, strict=True))
        print(
            f"peer, {name}: {median(ours):.0f} x real time against {median(theirs):.0f},"
            f" ratio {median(ratios):.2f}, from {ratios[0]:.2f} to {ratios[-1]:.2f}"
        )
