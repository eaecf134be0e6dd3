"""Chooses the stretch of road that the camera keeps in view."""

from bisect import bisect_right
from math import cos, dist, hypot, sin, sqrt
from typing import NamedTuple

from racer.api import Point, clamp
from racer.replay.race_source import Pose
from racer.track.level import Level
from racer.track.pace_notes import Note, pace_notes
from racer.track.road import Road
from racer.track.surfaces import surfaces
from racer.vehicle.constants import GRAVITY

AHEAD_S = 1.55
"""Length of road that is kept in view when there is no corner to brake for, in seconds of travel."""
EXTRA_M = 11.0
"""Length of road that is added to that, in metres, so that the view keeps up as a car gains speed."""
EXTRA_BY_SPEED = 15.0
"""Speed by which all of `EXTRA_M` is added, in m/s."""
WARNING_S = 0.6
"""A corner's entry is wanted in view this many seconds before a typical car must brake for it."""
FADE_S = 1.0
"""Time over which the view stretches toward a corner, before `WARNING_S`, in seconds."""
INTO_CORNER_M = 4.0
"""Length of a corner that is shown with its entry, in metres."""
BRAKING = 0.82
"""A typical car's deceleration into a corner, as a fraction of the surface's peak friction."""
MIN_FRICTION = 0.6
"""The least friction that is expected of a road, since cars wear studded tyres on snow and ice."""
MIN_BRAKING_G = 0.1
CORNERS_AHEAD = 3
"""Number of coming corners that are considered."""
ON_ROUTE_M = 30.0
"""Distance of the car from the route beyond which the camera ignores the road, in metres.

Within half of this distance, the camera looks ahead along the road's bends. Further out, it gradually changes
to looking along the car's direction of travel.
"""
STEPS = 4
"""Number of points that describe the path ahead."""


class _Corner(NamedTuple):
    entry_m: float
    speed: float
    """A typical car's speed through the corner, in m/s."""
    braking: float
    """A typical car's deceleration before the corner, in m/s²."""


def seconds_ahead(speed: float) -> float:
    """Return how many seconds of travel at `speed` m/s are in view when there is no corner to brake for."""
    return AHEAD_S + EXTRA_M / max(speed, EXTRA_BY_SPEED)


def _corner(road: Road, note: Note) -> _Corner:
    entry = road.index_at(note.start_m)
    samples = range(entry, entry + 1 + round((note.end_m - note.start_m) / road.step))
    bend = max(abs(float(road.curvature[road.wrap(index)])) for index in samples)
    friction = max(MIN_FRICTION, list(surfaces().values())[road.surface[entry]].peak)
    braking_g = max(MIN_BRAKING_G, BRAKING * friction + float(road.grade[entry]))
    return _Corner(note.start_m, sqrt(GRAVITY * friction / bend), GRAVITY * braking_g)


class LookAhead:
    """Finds the path ahead of a car that a driver needs to see.

    It needs only the level and the car's pose, so a replay has the same view as the race had.
    """

    def __init__(self, level: Level) -> None:
        self._road = level.route.road if level.route else None
        notes = [note for note in pace_notes(level) if note.grade]
        self._corners = [_corner(self._road, note) for note in notes] if self._road else []

    def path(self, pose: Pose) -> list[Point]:
        """Return points along the car's likely path, nearest first, in metres east and north of the car.

        The more closely the car is following the road, the more the path follows the road's bends.
        """
        shares = [step / STEPS for step in range(1, STEPS + 1)]
        seconds = seconds_ahead(hypot(pose.vx, pose.vy))
        straight = [(share * seconds * pose.vx, share * seconds * pose.vy) for share in shares]
        road = self._road
        if road is None:
            return straight
        x, y, heading = road.pose(pose.distance)
        along = pose.vx * cos(heading) + pose.vy * sin(heading)
        following = clamp(1.5 * along / max(1.0, hypot(pose.vx, pose.vy)))
        following *= clamp(2 - 2 * dist((x, y), pose[:2]) / ON_ROUTE_M)
        if not following:
            return straight
        reach = self._reach(road, pose.distance, along)
        path = []
        for share, (east, north) in zip(shares, straight, strict=True):
            to_x, to_y, _ = road.pose(pose.distance + share * reach)
            path.append((east + following * (to_x - x - east), north + following * (to_y - y - north)))
        return path

    def _reach(self, road: Road, distance: float, speed: float) -> float:
        """Return how many metres of road must be seen from `distance` along it, at `speed` m/s."""
        here = distance % road.length if road.closed else distance
        first = bisect_right(self._corners, here, key=lambda corner: corner.entry_m)
        usual = seconds_ahead(speed) * speed
        reach = usual
        for index in range(first, first + CORNERS_AHEAD if self._corners else first):
            laps, number = divmod(index, len(self._corners))
            if laps and not road.closed:
                break
            corner = self._corners[number]
            away = corner.entry_m + laps * road.length - here
            needed = (speed**2 - corner.speed**2) / (2 * corner.braking) + WARNING_S * speed
            urgency = clamp(1 - (away - needed) / (FADE_S * speed))
            reach = max(reach, usual + urgency * (min(away, needed) + INTO_CORNER_M - usual))
        return reach
