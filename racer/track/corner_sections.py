"""Divides a lap into sections, one for each corner, which together cover it from line to line."""

from itertools import pairwise
from typing import NamedTuple

from racer.track.level import Level
from racer.track.pace_notes import pace_notes

BRAKING_M = {1: 85.0, 2: 70.0, 3: 55.0, 4: 45.0, 5: 35.0, 6: 25.0}
"""The most road before a corner that belongs to it, in metres, by the corner's grade."""
BRAKING_SHARE = 0.65
"""The most that a corner takes of the straight before it. The rest goes to the previous corner."""
MIN_START_M = 30.0
"""The shortest run from the line to the first corner's braking that is a section of its own, in metres."""


class CornerSection(NamedTuple):
    """A corner with its braking and the straight after it. Distances are in metres from the start line."""

    label: str
    """The corner's number, such as `T3`, or "" for a section with no corner."""
    words: str
    """What the co-driver calls the corner, such as `Hairpin left`."""
    from_m: float
    to_m: float
    entry_m: float
    """Where the road begins to turn. With no corner, it is `from_m`."""
    exit_m: float
    """Where the road straightens. With no corner, it is `to_m`."""

    @property
    def name(self) -> str:
        """The corner's number and words, such as `T3 Hairpin left`."""
        return f"{self.label} {self.words}".strip()


def corner_sections(level: Level) -> list[CornerSection]:
    """Return the sections of a level that has a route, in driving order."""
    assert level.route
    length = level.route.length
    corners = [note for note in pace_notes(level) if note.kind in ("corner", "hairpin")]
    if not corners:
        return [CornerSection("", "Whole lap", 0.0, length, 0.0, length)]
    first_m = corners[0].start_m - BRAKING_M[corners[0].grade]
    sections = []
    if first_m < MIN_START_M:
        first_m = 0.0
    else:
        sections.append(CornerSection("", "Start", 0.0, first_m, 0.0, first_m))
    edges = [first_m]
    for before, corner in pairwise(corners):
        straight_m = max(0.0, corner.start_m - before.end_m)
        edges.append(corner.start_m - min(BRAKING_M[corner.grade], BRAKING_SHARE * straight_m))
    edges.append(length)
    for number, (corner, (from_m, to_m)) in enumerate(zip(corners, pairwise(edges), strict=True), 1):
        exit_m = min(corner.end_m, to_m)
        sections.append(CornerSection(f"T{number}", corner.words, from_m, to_m, corner.start_m, exit_m))
    return sections
