"""The cost of a frame, against that of another checkout."""

import os
import subprocess
import sys
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path

from tools.benches.frames import FRAME_S

LEVELS = ("pine_hollow", "witchs_knot", "dockside", "frost_line", "turncoat_pass")
"""Day, dusk, night, snow by day, and snow at night."""
FRAMES_IN_TURN = 20
_HERE = Path(__file__).resolve()


def _turn_s(process: "subprocess.Popen[str]") -> float:
    for line in process.stdout or ():
        if line.startswith("turn "):
            return float(line.split()[1])
    raise SystemExit("a checkout's frame benchmark stopped early")


def frame_ms(checkouts: Sequence[Path], level: str, seconds: float) -> list[float]:
    """Each checkout's mean CPU time for a frame of one race. They take turns, so only one runs at a time."""
    turns = max(1, round(seconds / FRAME_S / FRAMES_IN_TURN))
    script = str(_HERE.with_name("frame_turns.py"))
    totals = [0.0] * len(checkouts)
    with ExitStack() as stack:
        processes = [
            stack.enter_context(
                subprocess.Popen(
                    [sys.executable, "-P", script, level, str(turns), str(FRAMES_IN_TURN)],
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    encoding="utf-8",
                    cwd=checkout,
                    env=os.environ
                    | {"PYTHONPATH": os.pathsep.join([str(checkout), os.getenv("PYTHONPATH", "")])},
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
    return [1e3 * total / (turns * FRAMES_IN_TURN) for total in totals]


def bench_against(other: Path, levels: Sequence[str], seconds: float) -> None:
    """The usual scene of 12 cars, here and in the `other` checkout."""
    for level in levels:
        here, there = frame_ms([_HERE.parents[2], other.resolve()], level, seconds)
        print(f"frame, {level}: {here:.1f} ms of CPU against {there:.1f}, ratio {here / there:.2f}")
