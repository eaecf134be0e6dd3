"""Rounds, the units of the soak test. Each depends on nothing but its seed, its number and its length."""

import os
import traceback
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import chdir, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from tools.soaking.write_guard import WriteOutsideFolder, guard_writes


class Finding(Exception):
    """The error for a failed check."""


@dataclass
class Tally:
    """The counts, coverage, peaks and finding of one round, or of many."""

    counts: Counter[str] = field(default_factory=Counter)
    seen: dict[str, set[str]] = field(default_factory=dict)
    peaks: dict[str, float] = field(default_factory=dict)
    finding: str = ""
    digest: int = 0
    """The state hashes with which its races ended, combined. Both builds give the same."""

    def see(self, kind: str, *names: str) -> None:
        """Note that some things of a kind have been covered."""
        self.seen.setdefault(kind, set()).update(names)

    def peak(self, name: str, value: float) -> None:
        """Record the maximum of a value."""
        self.peaks[name] = max(value, self.peaks.get(name, value))

    def add(self, other: "Tally") -> None:
        """Merge in another tally."""
        self.counts.update(other.counts)
        self.digest ^= other.digest
        for kind, names in other.seen.items():
            self.see(kind, *names)
        for name, value in other.peaks.items():
            self.peak(name, value)


@dataclass(frozen=True)
class Round:
    """One repeatable round of the soak test. `length` is in its phase's unit: seconds, actions or kills."""

    play: Callable[["Round", Tally], None]
    seed: int
    number: int
    length: int

    def rng(self) -> Random:
        """A random number generator seeded for this round."""
        return Random(f"{self.seed} {self.number}")

    def run(self) -> Tally:
        """Play it until it ends, or until its first finding."""
        tally = Tally()
        with _sandbox():
            try:
                self.play(self, tally)
            except Finding as finding:
                tally.finding = str(finding)
            except (Exception, WriteOutsideFolder):
                tally.finding = traceback.format_exc()
        return tally


@contextmanager
def _sandbox() -> Iterator[None]:
    """A context with a new working directory and user folder. The accents test every path's encoding."""
    before = os.environ.get("RACER_HOME")
    with TemporaryDirectory(prefix="difflock-soak-") as folder, chdir(folder), guard_writes(Path(folder)):
        os.environ["RACER_HOME"] = str(Path(folder, os.fsdecode("Zoë の home".encode())))
        try:
            yield
        finally:
            if before is None:
                del os.environ["RACER_HOME"]
            else:
                os.environ["RACER_HOME"] = before
