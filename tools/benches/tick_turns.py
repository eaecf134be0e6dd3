"""Runs a checkout's own tick benchmark a round at a time: one side of `bench.py --against`.

It is run as `frame_turns.py` is.
"""

import sys
from time import process_time

from racer.catalog.catalog import Catalog
from tools.benches import ticks

ROUND_S = 10.0


def main(car: str, turns: int) -> None:
    """Race one car. The first round bakes the ground, and is not counted."""
    # Release 2f01f18 has the second name.
    make = vars(ticks).get("endless_config") or vars(ticks)["endless_plan"]
    config = make(Catalog(), 1, car)
    for _ in range(turns + 1):
        began = process_time()
        ticks.speed_of(config, ROUND_S)
        print("turn", process_time() - began, flush=True)
        sys.stdin.readline()


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]))
