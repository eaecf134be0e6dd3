"""Measures the game's speed and memory. docs/performance.md gives the method and the figures."""

import os

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import argparse
import platform
from collections.abc import Callable

from racer.compiled import is_compiled
from tools.benches.frames import bench_frames, bench_levels, bench_what_ifs
from tools.benches.memory import bench_memory
from tools.benches.peer import bench_peer
from tools.benches.stages import bench_stages
from tools.benches.startup import bench_waits
from tools.benches.ticks import bench_state, bench_ticks
from tools.benches.tuning import bench_tune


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
        "frames": lambda: bench_frames(options.seconds),
        "what-ifs": lambda: bench_what_ifs(options.seconds),
        "levels": lambda: bench_levels(options.seconds),
        "waits": bench_waits,
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("only", nargs="*", help=f"any of {', '.join(benches)}; by default, all")
    parser.add_argument("--seconds", type=float, default=45.0, help="simulated seconds in each round")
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
