"""The rule for which levels can be raced backwards."""

import math
from typing import NamedTuple

from racer.track.level_outline import LevelOutline
from racer.track.point_index import PointIndex
from racer.track.terrain.heights import HeightShape

MAX_BACK_SLOPE = 0.25
"""Maximum slope of a ramp's landing side on a level that can be reversed, as rise over run.

The landing side becomes the take-off when the level is raced backwards. At this slope, a 1.2 m ramp throws
a rally car at speed about 5.6 m high and 60 m far, much like the biggest shipped jump.
"""
MIN_JUMP_M = 0.3
"""Minimum height of a ramp at the road's centre line for it to count as a jump, in metres."""


class RampCrossing(NamedTuple):
    """A place where a car that races a level backwards drives up the landing side of a ramp."""

    ramp: HeightShape
    at_m: float
    """Distance of the ramp along the forward route, in metres."""
    slope: float
    """Slope of the ramp's landing side in the direction of the road, as rise over run."""


def ramp_crossings(level: LevelOutline) -> list[RampCrossing]:
    """Return each place where a car racing the level backwards would drive up a ramp's landing side."""
    route = level.forward.route
    ramps = [shape for shape in level.height_shapes if shape.patch.shape == "ramp"]
    if route is None or not ramps:
        return []

    crossings = []
    for road, branch in zip(route.roads, (None, *route.branches), strict=True):
        samples = PointIndex(road.x, road.y)
        for ramp in ramps:
            near = samples.within(
                ramp.x - ramp.reach, ramp.y - ramp.reach, ramp.x + ramp.reach, ramp.y + ramp.reach
            )
            height = ramp.height(road.x[near], road.y[near])
            if height.max(initial=0) < MIN_JUMP_M:
                continue
            top = int(near[height.argmax()])
            s = float(road.s[top])
            along = math.cos(road.heading[top] - ramp.heading)
            if along > 0:
                slope = along * ramp.patch.height_m / ramp.patch.back_m
                crossings.append(RampCrossing(ramp, branch.main_s(s) if branch else s, slope))
    return crossings


def why_not_reversible(level: LevelOutline) -> str:
    """Return the reason that a level cannot be raced backwards, or "" if it can be."""
    if level.route is None:
        return "it has no route"
    if level.written.reversible is not None:
        return "" if level.written.reversible else "its file says reversible = false"
    for ramp, at_m, slope in ramp_crossings(level):
        # A jump that is no steeper backwards than forwards is allowed: its author chose that steepness.
        if round(slope, 2) > MAX_BACK_SLOPE and ramp.patch.back_m < ramp.patch.length_m:
            return (
                f"the far side of the jump at {at_m:.0f} m is a {slope:.0%} slope, "
                f"and over {MAX_BACK_SLOPE:.0%} throws a car too far"
            )
    return ""
