"""The two laps on the comparison screen, in the form that its overlays read."""

from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple

import numpy as np

from racer.api import Point
from racer.game.hud.overlays.time_cursor import LAP_DISTANCE
from racer.game.hud.panels.speedometer import MPH
from racer.replay.lap_comparison import LapComparison
from racer.replay.lap_file import RecordedLap
from racer.replay.race_source import Pose
from racer.vehicle.constants import KMH

TIME_LOST = "time_lost"


class NamedLap(NamedTuple):
    """A lap, and the words that tell the player which one it is."""

    name: str
    lap: RecordedLap

    @classmethod
    def numbered(cls, lap: RecordedLap, source: str = "") -> "NamedLap":
        """Name a lap by its number, after the name of its `source` if there is one."""
        return cls(f"{source}, lap {lap.number}" if source else f"Lap {lap.number}", lap)


def autopilot_lap(par_laps: Sequence[RecordedLap], lap: RecordedLap) -> NamedLap:
    """Return the one of `par_laps` to set against `lap`: the standing start for lap 1, or else the last."""
    return NamedLap("The autopilot", par_laps[0 if lap.number == 1 else -1])


class LapPair:
    """Laps `a` and `b`, as a `ComparedLaps`. `go_to` moves the cursor to a distance in metres.

    Speeds are to be shown in mph if `miles` is true, or else in km/h.
    """

    def __init__(self, a: NamedLap, b: NamedLap, go_to: Callable[[float], None], miles: bool) -> None:
        self.a = a
        self.b = b
        self.go_to = go_to
        self.speed_unit = ("mph", MPH) if miles else ("km/h", KMH)
        self.comparison = LapComparison.of(a.lap, b.lap)
        self.length_m = self.comparison.a.length_m
        sections = (corner.section for corner in self.comparison.corners)
        self.corners = [(section.label, section.from_m, section.to_m) for section in sections]
        self.looped: Point | None = None
        reached = self.comparison.a.reached
        added = {LAP_DISTANCE: reached, TIME_LOST: self.comparison.lost_at(reached)}
        self.replay = a.lap.replay.lap(a.lap.car, a.lap.started, a.lap.ended, added)
        """Lap A alone, from time 0, with the channels `lap_distance` and `time_lost` added."""
        self._lines: dict[tuple[str, str], list[Point]] = {}

    def line(self, lap: Literal["a", "b"], channel: str) -> Sequence[Point]:
        """Return a channel's (distance, value) points. See `ComparedLaps.line`."""
        if (lap, channel) not in self._lines:
            self._lines[lap, channel] = self._read_line(lap, channel)
        return self._lines[lap, channel]

    def _read_line(self, lap: Literal["a", "b"], channel: str) -> list[Point]:
        if lap == "a":
            distances = self.comparison.a.reached
            values = self.replay.channel_logs[0].table([channel], np.nan)[:, 0]
        else:
            recorded = self.b.lap
            distances = self.comparison.b.reached
            whole = recorded.replay.channel_logs[recorded.car].table([channel], np.nan)
            values = whole[recorded.samples.start : recorded.samples.stop, 0]
            if channel == "time":
                values = self.comparison.b.times
        known = ~np.isnan(values)
        return list(zip(distances[known].tolist(), values[known].tolist(), strict=True))

    def _ghost_time(self, time: float) -> float:
        """Return how far into its lap B is when A is `time` seconds into its own.

        The cars enter a looped corner together, however far apart they were by then.
        """
        if self.looped is None:
            return time
        return time - float(self.comparison.lost_at(np.array(self.looped[0])))

    def ghost_distance(self, time: float) -> float:
        """Return how far the ghost has got when A is `time` seconds into its lap, in metres."""
        return float(np.interp(self._ghost_time(time), self.comparison.b.times, self.comparison.b.reached))

    def ghost_pose(self, time: float) -> Pose:
        """Return the pose of B's car when A is `time` seconds into its lap. It waits at the finish."""
        lap = self.b.lap
        return lap.replay.poses_at(lap.started + min(self._ghost_time(time), lap.time))[lap.car]
