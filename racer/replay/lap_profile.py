"""One lap as time and speed against distance, with what went wrong in it."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from racer.race.referee import HIT_SPEED
from racer.race.route_progress import RouteProgress
from racer.replay.lap_file import RecordedLap
from racer.replay.race_source import SAMPLE_S, Pose
from racer.track.route import Route
from racer.track.spline import Floats

MIN_OFF_ROAD_S = 0.2
"""The shortest time off the road in one section that is worth a mention, in seconds."""


class Mishaps(NamedTuple):
    """What went wrong in one stretch of a lap."""

    wall_hit: bool
    off_road_s: float
    """The time for which the middle of the car was beyond the road's edge, in seconds."""
    rescued: bool

    @property
    def words(self) -> list[str]:
        """A word for each thing that went wrong, with the worst first."""
        happened = {"rescue": self.rescued, "wall": self.wall_hit, "off": self.off_road_s >= MIN_OFF_ROAD_S}
        return [word for word, did in happened.items() if did]


class MishapTimes(NamedTuple):
    """The times in a lap at which things went wrong, in seconds from its start."""

    wall_hits: Floats
    off_road: Floats
    """The time of each sample at which the car was off the road."""
    rescues: Floats

    def between(self, start: float, end: float) -> Mishaps:
        """Return what went wrong after the time `start`, up to and including `end`."""
        hits, off_road, rescues = (int(((start < times) & (times <= end)).sum()) for times in self)
        return Mishaps(hits > 0, off_road * SAMPLE_S, rescues > 0)


@dataclass(frozen=True)
class LapProfile:
    """A complete lap's samples, and its lap `time` in seconds over a route of `length_m`."""

    time: float
    length_m: float
    times: Floats
    """Each sample's time since the start of the lap, in seconds."""
    distances: Floats
    """Each sample's distance along the route from the start line, in metres. The grid is before 0."""
    speeds: Floats
    """Each sample's speed over the ground, in m/s."""
    mishaps: MishapTimes | None = None
    """None if the lap's source does not record them."""

    @classmethod
    def of(cls, lap: RecordedLap) -> "LapProfile":
        """Return the profile of a lap in a replay. It has a sample for each of `lap.samples`."""
        replay = lap.replay
        route = replay.level.route
        assert route
        rows = replay.poses[lap.samples.start : lap.samples.stop, lap.car].astype(float)
        poses = dict(zip(Pose._fields, rows.T, strict=True))
        times = replay.begins + np.array(lap.samples) * SAMPLE_S - lap.started
        if replay.results:
            hits = [event for event in replay.events if event.kind == "wall_hit" and event.car == lap.car]
            wall_hits = np.array([event.time - lap.started for event in hits])
        else:
            # A ghost has no events, but it drove alone, so whatever it scraped was a wall.
            wall_hits = times[poses["scrape"] >= HIT_SPEED]
        is_rescued = np.append(False, np.diff(poses["faded"]) > 0)
        is_off_road = _off_road(route, poses, is_rescued)
        mishaps = MishapTimes(wall_hits, times[is_off_road], times[is_rescued])
        distances = poses["distance"] - (lap.number - 1) * route.length
        return cls(lap.time, route.length, times, distances, np.hypot(poses["vx"], poses["vy"]), mishaps)

    @cached_property
    def reached(self) -> Floats:
        """The furthest that the car had got at each sample, in metres from 0 to `length_m`."""
        furthest: Floats = np.clip(np.maximum.accumulate(self.distances), 0.0, self.length_m)
        return furthest

    @cached_property
    def _arrivals(self) -> tuple[Floats, Floats]:
        """Rising distances from line to line, and the time at which the car first reached each."""
        is_further = np.diff(self.reached, prepend=0.0) > 0
        kept = is_further & (self.reached < self.length_m)
        distances = np.concatenate([[0.0], self.reached[kept], [self.length_m]])
        return distances, np.concatenate([[0.0], np.clip(self.times[kept], 0.0, self.time), [self.time]])

    def times_at(self, distances: Floats) -> Floats:
        """Return the time at which the car first reached each distance, in seconds.

        Time spent on the grid, going backwards or driving a stretch again after a rescue is therefore lost
        at the furthest point that the car had reached.
        """
        times: Floats = np.interp(distances, *self._arrivals)
        return times

    def time_at(self, distance: float) -> float:
        """Return the time at which the car first reached one distance. See `times_at`."""
        return float(self.times_at(np.array(distance)))


def _off_road(route: Route, poses: dict[str, Floats], is_rescued: Floats) -> Floats:
    """Return whether the car was off the road at each sample. `poses` has an array for each field."""
    places = np.column_stack([poses["distance"], poses["x"], poses["y"]]).tolist()
    progress = RouteProgress(route, *places[0])
    flags = []
    for (distance, x, y), was_moved in zip(places, is_rescued, strict=True):
        if was_moved:
            progress.restart(distance, x, y)
        progress.update(x, y)
        flags.append(progress.outside > 0)
    return np.array(flags)
