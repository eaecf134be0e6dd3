"""Finds the complete laps in a replay or a ghost, which is a replay of one lap."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from racer.api import clamp
from racer.catalog.fingerprint import level_fingerprint
from racer.files.errors import InputError
from racer.replay.race_source import SAMPLE_S, TELEPORT_M, Entrant, Pose
from racer.replay.replay import Replay
from racer.replay.replay_file import read_replay
from racer.track.level import Level

SAME_LAP_S = 5e-4
"""Two stored times of one lap differ by less than this, in seconds."""
_DISTANCE = Pose._fields.index("distance")
_ROUNDING_S = 1e-3


@dataclass(frozen=True)
class RecordedLap:
    """One complete lap by a player's car in a replay."""

    replay: Replay
    car: int
    """The car's index in the replay."""
    number: int
    """Which lap of its race this was, from 1."""
    started: float
    """The replay's time at the start of the lap, in seconds."""
    time: float
    """The lap time, in seconds."""

    @property
    def ended(self) -> float:
        """The replay's time at the end of the lap, in seconds."""
        return self.started + self.time

    @property
    def samples(self) -> range:
        """The numbers of the replay's samples that cover the lap."""
        return self.replay.samples_over(self.started, self.ended)

    @property
    def entrant(self) -> Entrant:
        """The driver and the car."""
        return self.replay.entrants[self.car]

    def is_copy_of(self, other: "RecordedLap") -> bool:
        """Return whether both are recordings of one lap, such as a lap in a replay and its ghost."""
        own, others = (
            lap.replay.poses[lap.samples.start : lap.samples.stop, lap.car] for lap in (self, other)
        )
        # Rounding can add a sample before a standing start.
        count = min(len(own), len(others))
        return abs(self.time - other.time) < SAME_LAP_S and np.array_equal(own[-count:], others[-count:])

    def ghost(self) -> Replay:
        """Return this lap alone, as a replay of one car whose time 0 is the start of the lap."""
        return self.replay.lap(self.car, self.started, self.ended)


def complete_laps(replay: Replay) -> list[RecordedLap]:
    """Return the laps that players drove from start to finish in `replay`: player 1's first, in order."""
    route = replay.level.route
    if route is None or len(replay.poses) < 2:
        return []
    laps = []
    # Player 1 starts last, and so has the highest index.
    for car in sorted(replay.channel_logs, reverse=True):
        if not replay.results:
            # A ghost has no results and no events. Its last sample is the first one past the line.
            number, ended = _crossing(replay, car, len(replay.poses) - 1, route.length)
            laps.append(RecordedLap(replay, car, number, 0.0, ended))
        for event in replay.events:
            if event.kind == "lap" and event.car == car:
                sample = max(1, round(replay.sample_index(event.time)))
                number, ended = _crossing(replay, car, sample, route.length)
                laps.append(RecordedLap(replay, car, number, ended - event.value, event.value))
    return [lap for lap in laps if lap.number and lap.time > 0 and lap.started > replay.begins - _ROUNDING_S]


def shown_end(replay: Replay) -> float:
    """Return the time to show as the end of `replay`, in seconds.

    For a ghost this is its lap time, although its last sample comes just after the line.
    """
    laps = [] if replay.results else complete_laps(replay)
    return laps[0].ended if laps else replay.ends


def _crossing(replay: Replay, car: int, sample: int, length: float) -> tuple[int, float]:
    """Return the number of the lap that `car` finished just before `sample`, and the time when it did.

    The number is 0 if the car was not at the finish line. `length` is the route's, in metres.
    """
    before, after = replay.poses[sample - 1 : sample + 1, car, _DISTANCE].tolist()
    number = round(after / length)
    past_m = after - number * length
    if number < 1 or after <= before or abs(past_m) > max(TELEPORT_M, after - before):
        return 0, 0.0
    return number, replay.begins + (sample - clamp(past_m / (after - before))) * SAMPLE_S


def choose_lap(replay: Replay, number: int | None = None, file: Path | None = None) -> RecordedLap:
    """Return the complete lap with this number, or the quickest if `number` is None.

    Raises `InputError` if there is none. The error names `file`, which `replay` was read from.
    """
    if replay.level.route is None:
        raise InputError(f"{replay.level.name} has no route, so this replay has no laps", file)
    laps = complete_laps(replay)
    if not laps:
        raise InputError("this replay has no complete lap: it ends before the player finishes one", file)
    if number is None:
        return min(laps, key=lambda lap: lap.time)
    for lap in laps:
        if lap.number == number:
            return lap
    numbers = ", ".join(map(str, sorted({lap.number for lap in laps})))
    raise InputError(f"this replay has no complete lap {number}; it has {numbers}", file)


def read_lap(path: Path, number: int | None = None) -> RecordedLap:
    """Read a replay or a ghost, and return its lap with this number, or its quickest if `number` is None."""
    return choose_lap(read_replay(path), number, path)


def check_level(lap: RecordedLap, level: Level, file: Path | None = None) -> None:
    """Raise `InputError`, naming `file`, unless `lap` was driven on the road of `level`, the same way round.

    Names, scenery and colours may differ.
    """
    driven = lap.replay.level
    if level_fingerprint(driven) != level_fingerprint(level):
        if driven.id == level.id:
            problem = f"this lap is of another version of {level.forward.name}: its road or ground was edited"
        else:
            problem = f"this lap is of {driven.name}, which is a different level from {level.name}"
        raise InputError(problem, file)
    if driven.is_reversed != level.is_reversed:
        raise InputError(f"this lap is of {driven.name}, which runs the other way from {level.name}", file)
