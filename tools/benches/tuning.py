"""Measures the rate at which `racer lab tune` tries setups."""

import json
import os
import subprocess
import sys
from tempfile import TemporaryDirectory
from time import perf_counter

TRIALS = 40
COMMAND = f"lab tune --level pine_hollow --vary diffs --trials {TRIALS} --jobs 1 --json"


def bench_tune() -> None:
    """Print the trials per minute of `racer lab tune`, including its start-up and its final test."""
    with TemporaryDirectory() as home:
        began = perf_counter()
        printed = subprocess.check_output(
            [sys.executable, "-m", "racer", *COMMAND.split()],
            env=os.environ | {"RACER_HOME": home},
            stderr=subprocess.DEVNULL,
        )
    tried = json.loads(printed)["tried"]
    seconds = perf_counter() - began
    print(f"tune: {tried} trials in {seconds:.0f} s, {60 * tried / seconds:.0f} a minute")
