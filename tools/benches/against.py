"""The cost of a tick and of a frame, against those of another checkout. Neither side is compiled."""

import os
import subprocess
import sys
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path

from racer.catalog.catalog import defaults
from racer.compiled import SWITCH
from racer.vehicle.constants import TICK_HZ
from tools.benches.frames import FRAME_S
from tools.benches.tick_turns import ROUND_S

LEVELS = ("pine_hollow", "witchs_knot", "dockside", "frost_line", "turncoat_pass")
"""Day, dusk, night, snow by day, and snow at night."""
FRAMES_IN_TURN, TICK_TURNS = 20, 40
_HERE = Path(__file__).resolve()


def _turn_s(process: "subprocess.Popen[str]") -> float:
    for line in process.stdout or ():
        if line.startswith("turn "):
            return float(line.split()[1])
    raise SystemExit("a checkout's benchmark stopped early")


def _mean_turns_s(other: Path, script: str, subject: str, turns: int, *more: str) -> list[float]:
    """The mean CPU time of a script's turn, here and in the `other` checkout. Only one runs at a time."""
    checkouts = [_HERE.parents[2], other.resolve()]
    totals = [0.0] * len(checkouts)
    with ExitStack() as stack:
        processes = [
            stack.enter_context(
                subprocess.Popen(
                    [sys.executable, "-P", str(_HERE.with_name(script)), subject, str(turns), *more],
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    encoding="utf-8",
                    cwd=checkout,
                    env=os.environ
                    | {
                        "PYTHONPATH": os.pathsep.join([str(checkout), os.getenv("PYTHONPATH", "")]),
                        SWITCH: "0",
                    },
                )
            )
            for checkout in checkouts
        ]
        for process in processes:
            _turn_s(process)
        for _ in range(turns):
            for side, process in enumerate(processes):
                print(file=process.stdin, flush=True)
                totals[side] += _turn_s(process)
    return [total / turns for total in totals]


def bench_ticks_against(other: Path) -> None:
    """One car on baked ground."""
    car = defaults().car
    here, there = (
        1e6 * s / ROUND_S / TICK_HZ for s in _mean_turns_s(other, "tick_turns.py", car, TICK_TURNS)
    )
    print(f"tick, 1 x {car}: {here:.1f} us of CPU against {there:.1f}, ratio {here / there:.2f}")


def bench_frames_against(other: Path, levels: Sequence[str], seconds: float) -> None:
    """The usual scene of 12 cars."""
    turns = max(1, round(seconds / FRAME_S / FRAMES_IN_TURN))
    for level in levels:
        means = _mean_turns_s(other, "frame_turns.py", level, turns, str(FRAMES_IN_TURN))
        here, there = (1e3 * s / FRAMES_IN_TURN for s in means)
        print(f"frame, {level}: {here:.1f} ms of CPU against {there:.1f}, ratio {here / there:.2f}")
