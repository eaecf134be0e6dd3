"""The co-driver, who decides when to call each pace note."""

from bisect import bisect_right
from collections.abc import Callable
from math import hypot, inf, sqrt
from typing import NamedTuple

from racer.api import Frame
from racer.game.sound.voice_clips import LINK, phrases_of
from racer.track.level import Level
from racer.track.pace_notes import Note, pace_notes

LEAD_S = 1.3
"""A call is meant to end this long before its corner, or before braking for it begins."""
BRAKING = 9.0
CORNER_SPEEDS = (11.0, 15.0, 19.0, 23.0, 29.0, 38.0)
"""m/s, for each grade."""
MIN_SPEED = 12.0
"""A slower car is taken to be about to speed up."""
ACCELERATION, MARGIN_S = 6.0, 0.25
"""A call is begun only if it would end this long before its place, even with the car accelerating so."""
LINK_M, LINK_S = 30.0, 5.5
"""A note that follows as closely as this is joined to the call before, if it is no further off than this."""
LOOK_AHEAD = 3
"""Notes that come close together must be begun early enough for this many to be in time."""
OFF_ROAD_M = 16.0
JUMP_M = 25.0
"""A car that has moved further than this between two updates was rescued or rewound."""


class Call(NamedTuple):
    """What is said for one note, which is at `distance` in the race."""

    distance: float
    phrases: list[str]


class CoDriver:
    """Chooses the calls for one car from its frame, so it works in a replay.

    Nothing is queued. A call that cannot be said in time loses its details, and failing that is left out.
    """

    def __init__(self, level: Level, seconds_of: Callable[[str], float]) -> None:
        self._route, self._notes = level.route, pace_notes(level)
        self._lengths = {p: seconds_of(p) for note in self._notes for p in (LINK, *phrases_of(note))}
        self._next = 0
        """Notes are counted on from lap to lap."""
        self._here = inf
        self._silent_at = self._time = -inf

    def _note(self, index: int) -> Note:
        """A note with its distances from the start of the race. Past a stage's end they are infinite."""
        assert self._route
        laps, note = index // len(self._notes), self._notes[index % len(self._notes)]
        before = laps * self._route.length if self._route.closed or not laps else inf
        return note._replace(start_m=note.start_m + before, end_m=note.end_m + before)

    def _seconds(self, phrases: list[str]) -> float:
        return sum(self._lengths[phrase] for phrase in phrases)

    def update(self, frame: Frame, laps: int | None) -> Call | None:
        """The call to begin now, if any."""
        route, here, time = self._route, frame["distance"], frame["time"]
        if route is None or not self._notes:
            return None
        if abs(here - self._here) > JUMP_M or time < self._time:
            lap, along = divmod(here, route.length) if route.closed else (0, here)
            self._next = int(lap) * len(self._notes) + bisect_right([n.start_m for n in self._notes], along)
            self._silent_at = -inf
        self._here, self._time = here, time
        if time < self._silent_at or frame["finished"] or frame["off_route"] or frame["wrong_way"]:
            return None
        # The notes are of the main road, and would mislead on a branch.
        x, y, _ = route.road.pose(here % route.length if route.closed else here)
        if route.branches and hypot(x - frame["x"], y - frame["y"]) > OFF_ROAD_M:
            return None
        finish = inf if laps is None or not route.closed else laps * route.length
        while (note := self._note(self._next)).start_m < finish:
            wanted = note.start_m > here and (note.kind != "joker" or frame["jokers_due"])
            linked = self._is_linked(note, frame)
            if wanted and not linked and not self._is_due(frame):
                break
            self._next += 1
            if wanted and (phrases := self._fit(note, linked, frame)):
                self._silent_at = time + self._seconds(phrases)
                return Call(note.start_m, phrases)
        return None

    def _is_linked(self, note: Note, frame: Frame) -> bool:
        """Whether it follows straight on from the call that has just ended. Two calls ahead are enough."""
        return (
            frame["time"] - self._silent_at < MARGIN_S
            and note.start_m - self._note(self._next - 1).end_m < LINK_M
            and note.start_m - self._here < LINK_S * max(MIN_SPEED, frame["ground_speed"])
            and not self._here < self._note(self._next - 2).start_m < note.start_m
        )

    def _is_due(self, frame: Frame) -> bool:
        speed, talk_s = max(MIN_SPEED, frame["ground_speed"]), 0.0
        for note in map(self._note, range(self._next, self._next + LOOK_AHEAD)):
            talk_s += self._seconds(phrases_of(note))
            slower = min(speed, CORNER_SPEEDS[note.grade - 1]) if note.grade else speed
            braking_m = (speed**2 - slower**2) / (2 * BRAKING)
            if note.start_m - self._here < speed * (talk_s + LEAD_S) + braking_m:
                return True
        return False

    def _fit(self, note: Note, linked: bool, frame: Frame) -> list[str]:
        """The most of a note that can be said in time, without making the next corner's call late."""
        speed = frame["ground_speed"]

        def seconds_to(distance: float) -> float:
            gap = max(0.0, distance - self._here)
            return (sqrt(speed**2 + 2 * ACCELERATION * gap) - speed) / ACCELERATION - MARGIN_S

        own = spare = seconds_to(note.start_m)
        if (after := self._note(self._next)).grade:
            spare = min(own, seconds_to(after.start_m) - self._seconds(phrases_of(after)[:1]) - MARGIN_S)
        full = phrases_of(note)
        for phrases in ([LINK] * linked + full, full, full[:1]):
            if self._seconds(phrases) < spare:
                return phrases
        return full[:1] if note.grade and self._seconds(full[:1]) < own else []
