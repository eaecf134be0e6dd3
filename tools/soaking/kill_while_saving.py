"""Kills a process that is saving, again and again in one folder, and opens what it leaves."""

import os
import subprocess
import sys
import time
from pathlib import Path

from racer.files.folders import home_folder
from racer.files.text import STALE_DRAFT_S
from tools.soaking.rounds import Finding, Round, Tally
from tools.soaking.saved_files import SAVED_FILE_KINDS

ROOT = Path(__file__).resolve().parents[2]
MAX_LIFE_S = 0.15
"""The longest that the child lives after its first save. That is several saves of each kind."""


def kill(soak_round: Round, tally: Tally) -> None:
    """Run a round of `length` kills. The seed fixes the waits, but not the child's progress."""
    rng, saved = soak_round.rng(), dict.fromkeys(SAVED_FILE_KINDS, 0)
    for _ in range(soak_round.length):
        for line in _run_until_killed(max(saved.values()) + 2, rng.uniform(0, MAX_LIFE_S)):
            kind, version = line.split()
            saved[kind] = int(version)
            tally.counts["saves"] += 1
            tally.see("kinds", kind)
        tally.counts["kills"] += 1
        for kind, file_kind in SAVED_FILE_KINDS.items():
            versions = file_kind.read()
            if len(versions) > 1 or max(versions, default=0) < saved[kind]:
                raise Finding(f"{kind} {saved[kind]} was saved, but the game now lists {versions}")
    _check_clearing(max(saved.values()) + 2, tally)


def _run_until_killed(first_version: int, life_s: float) -> list[str]:
    command = [sys.executable, "-m", "tools.soaking.saved_files", str(first_version)]
    with subprocess.Popen(command, cwd=ROOT, stdout=subprocess.PIPE, encoding="ascii") as child:
        assert child.stdout
        try:
            ready = child.stdout.readline()
            time.sleep(life_s)
            if not ready or child.poll() is not None:
                raise Finding("the process that saves stopped by itself; its message is above")
        finally:
            child.kill()
        return child.stdout.read().split("\n")[:-1]


def _check_clearing(version: int, tally: Tally) -> None:
    """Once the half-written files are old, one more save of each kind must leave none."""
    then = time.time() - 2 * STALE_DRAFT_S
    for path in home_folder().rglob(".*.draft*"):
        os.utime(path, (then, then))
        tally.counts["kills in mid-file"] += 1
    for file_kind in SAVED_FILE_KINDS.values():
        file_kind.save(version)
    left, ghosts = list(home_folder().rglob(".*.draft*")), list((home_folder() / "ghosts").iterdir())
    if left or len(ghosts) > 1:
        raise Finding(f"never cleared away: {', '.join(path.name for path in left or ghosts)}")


def everything() -> dict[str, set[str]]:
    """What a run should cover."""
    return {"kinds": set(SAVED_FILE_KINDS)}
