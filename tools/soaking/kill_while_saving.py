"""Repeatedly kills a process that is saving files in one folder, and checks that the files still open."""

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
"""Maximum time that the child process is left to save, in seconds. It allows several saves of each kind."""


def kill(soak_round: Round, tally: Tally) -> None:
    """Run a round of `soak_round.length` kills. The seed fixes the waits, but not the child's progress."""
    rng = soak_round.rng()
    saved = dict.fromkeys(SAVED_FILE_KINDS, 0)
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
    """Start the saving process, kill it after `life_s` seconds, and return the whole lines it printed."""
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
    """Backdate the half-written files, and check that one more save of each kind removes them all."""
    long_ago = time.time() - 2 * STALE_DRAFT_S
    for path in home_folder().rglob(".*.draft*"):
        os.utime(path, (long_ago, long_ago))
        tally.counts["kills in mid-file"] += 1
    for file_kind in SAVED_FILE_KINDS.values():
        file_kind.save(version)
    left = list(home_folder().rglob(".*.draft*"))
    ghosts = list((home_folder() / "ghosts").iterdir())
    if left or len(ghosts) > 1:
        raise Finding(f"never cleared away: {', '.join(path.name for path in left or ghosts)}")


def coverage_goals() -> dict[str, set[str]]:
    """Return the kinds of saved file that a run should cover."""
    return {"kinds": set(SAVED_FILE_KINDS)}
