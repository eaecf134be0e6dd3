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
    """The XOR of the final state hashes of the races. The compiled and interpreted ticks give the same."""

    def see(self, kind: str, *names: str) -> None:
        """Record that `names` have been covered. `kind` says what they are, such as "levels"."""
        self.seen.setdefault(kind, set()).update(names)

    def peak(self, name: str, value: float) -> None:
        """Record `value` as the peak called `name`, unless a larger value is already recorded."""
        self.peaks[name] = max(value, self.peaks.get(name, value))

    def add(self, other: "Tally") -> None:
        """Add another tally's counts, coverage, peaks and digest to this one."""
        self.counts.update(other.counts)
        self.digest ^= other.digest
        for kind, names in other.seen.items():
            self.see(kind, *names)
        for name, value in other.peaks.items():
            self.peak(name, value)

    def summary(self) -> str:
        """Return one line that lists the counts, the peaks and any digest."""
        totals = [f"{count:,} {what}" for what, count in sorted(self.counts.items())]
        totals += [f"at most {value:.2f} {what}" for what, value in sorted(self.peaks.items())]
        if self.digest:
            totals.append(f"state digest {self.digest:016x}")
        return ", ".join(totals)


@dataclass(frozen=True)
class Round:
    """One repeatable round of the soak test. `length` is in its phase's unit: seconds, actions or kills."""

    play: Callable[["Round", Tally], None]
    seed: int
    number: int
    length: int

    def rng(self) -> Random:
        """Return a new random number generator, seeded for this round."""
        return Random(f"{self.seed} {self.number}")

    def run(self) -> Tally:
        """Play the round in a temporary folder until it ends or has a finding, and return its tally."""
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
    """Use a temporary working directory and user's folder. The folder's non-ASCII name tests encodings."""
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
