"""Measures the game's speed and memory. docs/performance.md gives the method and the figures."""

import os

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import argparse
import platform
from collections.abc import Callable
from pathlib import Path

from racer.compiled import is_compiled
from tools.benches.frames import DRAWING, SCENES, FrameOptions, bench_frames
from tools.benches.memory import bench_memory
from tools.benches.peer import bench_peer
from tools.benches.stages import bench_stages
from tools.benches.startup import bench_commands, bench_waits
from tools.benches.ticks import bench_state, bench_ticks
from tools.benches.tuning import bench_tune


def _frame_options(options: argparse.Namespace) -> FrameOptions:
    scenes = options.scene or list(SCENES)
    beside = options.beside.resolve() if options.beside else None
    return FrameOptions(scenes, options.drawing, options.rate, options.rounds, options.level, beside)


def main() -> None:
    """Run the benchmarks that were asked for."""
    # A child process inherits its parent's peak memory, so the benchmarks that report a peak run first.
    benches: dict[str, Callable[[], None]] = {
        "memory": bench_memory,
        "stages": bench_stages,
        "peer": bench_peer,
        "ticks": lambda: bench_ticks(options.seconds),
        "tune": bench_tune,
        "state": bench_state,
        "frames": lambda: bench_frames(_frame_options(options)),
        "waits": bench_waits,
        "commands": lambda: bench_commands(options.beside),
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("only", nargs="*", help=f"any of {', '.join(benches)}; by default, all")
    parser.add_argument("--seconds", type=float, default=45.0, help="simulated seconds in each round")
    frames = parser.add_argument_group("frames")
    frames.add_argument("--scene", choices=SCENES, action="append", help="by default, all")
    frames.add_argument(
        "--drawing", choices=DRAWING, default="gpu", help="mesa stands in for a GPU under Xvfb"
    )
    frames.add_argument("--rate", type=int, default=60, help="the refresh rate to pace at, in Hz")
    frames.add_argument("--rounds", type=int, default=3)
    frames.add_argument("--level", default="", help="race every scene on this level")
    parser.add_argument("--beside", type=Path, help="another checkout to take turns with, where supported")
    options = parser.parse_args()
    if unknown := set(options.only) - set(benches):
        parser.error(f"there is no benchmark '{min(unknown)}'; choose from {', '.join(benches)}")
    build = "compiled" if is_compiled() else "interpreted"
    print(f"Python {platform.python_version()}, {platform.machine()}, {os.cpu_count()} cores, {build}")
    for name, bench in benches.items():
        if name in (options.only or benches):
            bench()


if __name__ == "__main__":
    main()
