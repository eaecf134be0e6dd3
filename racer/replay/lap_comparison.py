"""Compares two laps of one level by distance, corner by corner. The laps are called A and B."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from racer.replay.lap_file import RecordedLap, check_level
from racer.replay.lap_profile import LapProfile, Mishaps
from racer.track.corner_sections import CornerSection, corner_sections
from racer.track.level import Level
from racer.track.spline import Floats


class CornerPass(NamedTuple):
    """How one lap went through one section. The speeds are in the corner itself, in m/s."""

    time: float
    """The time from the start of the section to its end, in seconds."""
    entry_speed: float
    slowest_speed: float
    exit_speed: float
    mishaps: Mishaps | None
    """None if the lap's source does not record them."""

    @classmethod
    def of(cls, lap: LapProfile, section: CornerSection) -> "CornerPass":
        """Measure `lap` over `section`."""
        start = lap.time_at(section.from_m)
        end = lap.time_at(section.to_m)
        entered = lap.time_at(section.entry_m)
        left = lap.time_at(section.exit_m)
        entry_speed, exit_speed = np.interp([entered, left], lap.times, lap.speeds).tolist()
        inside = lap.speeds[(entered <= lap.times) & (lap.times <= left)]
        slowest = float(inside.min(initial=min(entry_speed, exit_speed)))
        mishaps = lap.mishaps.between(start, end) if lap.mishaps else None
        return cls(end - start, entry_speed, slowest, exit_speed, mishaps)

    @property
    def speeds(self) -> tuple[float, float, float]:
        """The entry, slowest and exit speeds, in m/s."""
        return self.entry_speed, self.slowest_speed, self.exit_speed

    @property
    def mishap_words(self) -> list[str]:
        """A word for each thing that is known to have gone wrong, with the worst first."""
        return self.mishaps.words if self.mishaps else []


class ComparedCorner(NamedTuple):
    """One section of the lap, and how each lap went through it."""

    section: CornerSection
    a: CornerPass
    b: CornerPass

    @property
    def delta_s(self) -> float:
        """A's time in this section less B's, in seconds. It is positive where A lost time."""
        return self.a.time - self.b.time


@dataclass(frozen=True)
class LapComparison:
    """Lap `a` measured against lap `b`, both driven on `level`."""

    level: Level
    a: LapProfile
    b: LapProfile

    @classmethod
    def of(cls, a: RecordedLap, b: RecordedLap) -> "LapComparison":
        """Compare two laps from replays. Raises `InputError` if they are of different levels."""
        check_level(b, a.replay.level)
        return cls(a.replay.level, LapProfile.of(a), LapProfile.of(b))

    @property
    def delta_s(self) -> float:
        """A's lap time less B's, in seconds."""
        return self.a.time - self.b.time

    @cached_property
    def corners(self) -> list[ComparedCorner]:
        """Every section of the lap, in driving order."""
        return [
            ComparedCorner(section, CornerPass.of(self.a, section), CornerPass.of(self.b, section))
            for section in corner_sections(self.level)
        ]

    def corner_index(self, distance: float) -> int:
        """Return the index in `corners` of the section at a distance in metres from the start line."""
        return sum(1 for corner in self.corners[1:] if corner.section.from_m <= distance)

    def lost_at(self, distances: Floats) -> Floats:
        """Return the seconds that A had lost to B by each distance. A gain is negative."""
        return self.a.times_at(distances) - self.b.times_at(distances)
