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
"""Seconds by which a spoken pace note should end before the car reaches its corner or brakes for it."""
BRAKING = 9.0
"""Deceleration that the co-driver assumes when estimating where braking will start, in m/s^2."""
CORNER_SPEEDS = (11.0, 15.0, 19.0, 23.0, 29.0, 38.0)
"""Typical speed through a corner of each pace note grade from 1 to 6, in m/s."""
MIN_SPEED = 12.0
"""Lowest car speed that the co-driver assumes when timing pace notes, in m/s.

A slower car is expected to speed up soon.
"""
ACCELERATION = 6.0
"""Car acceleration assumed when checking that a pace note can be spoken in time, in m/s^2."""
MARGIN_S = 0.25
"""Minimum seconds between the end of a spoken pace note and the car reaching what it describes."""
LINK_M = 30.0
"""Maximum gap between two pace notes whose calls are joined by the word "into", in metres."""
LINK_S = 5.5
"""Maximum seconds of travel to a pace note for "into" to join it to the note spoken just before."""
LOOK_AHEAD = 3
"""Number of upcoming pace notes that the co-driver considers when deciding when to speak.

If they are close together, the co-driver starts earlier, so that all of them are spoken in time.
"""
OFF_ROAD_M = 16.0
"""Distance from the main road beyond which the co-driver is silent, in metres.

It applies only on a level with branch roads, where the main road's pace notes would mislead.
"""
JUMP_M = 25.0
"""Distance moved between updates above which a car counts as rescued or rewound, in metres.

The co-driver then finds its place in the pace notes again.
"""


class Call(NamedTuple):
    """The phrases spoken for one pace note, and the note's distance from the race start in metres."""

    distance: float
    phrases: list[str]


class CoDriver:
    """Decides when to speak each pace note for one car, and which phrases to use.

    It reads only the car's telemetry `Frame`, so it also works in a replay. Notes are never queued. A note
    that is too long to finish in time is shortened, or else skipped. `seconds_of` returns the time that a
    phrase takes to say.
    """

    def __init__(self, level: Level, seconds_of: Callable[[str], float]) -> None:
        self._route = level.route
        self._notes = pace_notes(level)
        self._phrase_seconds = {p: seconds_of(p) for note in self._notes for p in (LINK, *phrases_of(note))}
        self._next = 0
        """Index of the next pace note to call. The index keeps counting up from lap to lap."""
        self._distance = inf
        self._call_ends_at = -inf
        self._time = -inf

    def _note(self, index: int) -> Note:
        """Return pace note number `index`, with its distances measured from the start of the race.

        `index` keeps counting up from lap to lap. On a point-to-point stage, an index past the last note
        gives infinite distances.
        """
        assert self._route
        laps, index_in_lap = divmod(index, len(self._notes))
        note = self._notes[index_in_lap]
        past_stage_end = laps and not self._route.closed
        offset_m = inf if past_stage_end else laps * self._route.length
        return note._replace(start_m=note.start_m + offset_m, end_m=note.end_m + offset_m)

    def _seconds(self, phrases: list[str]) -> float:
        return sum(self._phrase_seconds[phrase] for phrase in phrases)

    def update(self, frame: Frame, laps: int | None) -> Call | None:
        """Return the pace note phrases to start speaking now, or None.

        `laps` is the number of laps in the race, or None if there is no limit.
        """
        route = self._route
        here = frame["distance"]
        time = frame["time"]
        if route is None or not self._notes:
            return None
        if abs(here - self._distance) > JUMP_M or time < self._time:
            lap, along = divmod(here, route.length) if route.closed else (0, here)
            note_starts = [note.start_m for note in self._notes]
            self._next = int(lap) * len(self._notes) + bisect_right(note_starts, along)
            self._call_ends_at = -inf
        self._distance = here
        self._time = time
        if time < self._call_ends_at or frame["finished"] or frame["off_route"] or frame["wrong_way"]:
            return None
        # The notes describe the main road, and would mislead a driver on a branch.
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
            if not wanted:
                continue
            if phrases := self._phrases_that_fit(note, linked, frame):
                self._call_ends_at = time + self._seconds(phrases)
                return Call(note.start_m, phrases)
        return None

    def _is_linked(self, note: Note, frame: Frame) -> bool:
        """Return whether `note` should be joined with "into" to the pace note that was just spoken.

        It is not joined if that would put the co-driver more than two notes ahead of the car.
        """
        return (
            frame["time"] - self._call_ends_at < MARGIN_S
            and note.start_m - self._note(self._next - 1).end_m < LINK_M
            and note.start_m - self._distance < LINK_S * max(MIN_SPEED, frame["ground_speed"])
            and not self._distance < self._note(self._next - 2).start_m < note.start_m
        )

    def _is_due(self, frame: Frame) -> bool:
        """Return whether the co-driver must start speaking now to finish the next few notes in time."""
        speed = max(MIN_SPEED, frame["ground_speed"])
        talk_s = 0.0
        for note in map(self._note, range(self._next, self._next + LOOK_AHEAD)):
            talk_s += self._seconds(phrases_of(note))
            slower = min(speed, CORNER_SPEEDS[note.grade - 1]) if note.grade else speed
            braking_m = (speed**2 - slower**2) / (2 * BRAKING)
            if note.start_m - self._distance < speed * (talk_s + LEAD_S) + braking_m:
                return True
        return False

    def _phrases_that_fit(self, note: Note, linked: bool, frame: Frame) -> list[str]:
        """Return the longest wording of a pace note that can be spoken in time, or [] to skip the note.

        The wording must also leave time to announce the next corner, unless it is the shortest wording of a
        corner. If `linked` is true, it starts with "into" when there is time.
        """
        speed = frame["ground_speed"]

        def seconds_to(distance: float) -> float:
            gap = max(0.0, distance - self._distance)
            return (sqrt(speed**2 + 2 * ACCELERATION * gap) - speed) / ACCELERATION - MARGIN_S

        seconds_to_note = seconds_to(note.start_m)
        spare_s = seconds_to_note
        following = self._note(self._next)
        if following.grade:
            following_call_s = self._seconds(phrases_of(following)[:1])
            spare_s = min(seconds_to_note, seconds_to(following.start_m) - following_call_s - MARGIN_S)
        full = phrases_of(note)
        shortest = full[:1]
        longest = [LINK, *full] if linked else full
        for phrases in (longest, full, shortest):
            if self._seconds(phrases) < spare_s:
                return phrases
        # A corner is still called if that delays the next call.
        if note.grade and self._seconds(shortest) < seconds_to_note:
            return shortest
        return []
