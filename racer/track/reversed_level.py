"""The reversed version of a level, and the rule for which levels can be raced backwards."""

import math
from functools import cached_property
from typing import NamedTuple
from weakref import WeakValueDictionary

from shapely.geometry.base import BaseGeometry

from racer.files.errors import InputError
from racer.track.barriers import Barrier
from racer.track.level import Level
from racer.track.point_index import PointIndex
from racer.track.terrain.decor_areas import DecorAreas
from racer.track.terrain.ground import Ground
from racer.track.terrain.heights import HeightShape

MAX_BACK_SLOPE = 0.25
"""Maximum slope of a ramp's landing side on a level that can be reversed, as rise over run.

The landing side becomes the take-off when the level is raced backwards. At this slope, a 1.2 m ramp throws
a rally car at speed about 5.6 m high and 60 m far, much like the biggest shipped jump.
"""
MIN_JUMP_M = 0.3
"""Minimum height of a ramp at the road's centre line for it to count as a jump, in metres."""


class ReversedLevel(Level):
    """A level whose route runs backwards. It shares the forward level's file, ground and barriers."""

    is_reversed = True

    def __init__(self, forward: Level) -> None:
        self._forward = forward
        self.written = forward.written
        self.file = forward.file
        self.landscape = forward.landscape
        self.id = forward.id
        self.name = f"{forward.name} reversed"
        self.main_surface = forward.main_surface
        self.route = forward.route.reversed() if forward.route else None

    @property
    def forward(self) -> Level:
        return self._forward

    @cached_property
    def arena(self) -> BaseGeometry:
        return self._forward.arena

    @cached_property
    def barriers(self) -> list[Barrier]:
        return self._forward.barriers

    @cached_property
    def height_shapes(self) -> list[HeightShape]:
        return self._forward.height_shapes

    @cached_property
    def ground(self) -> Ground:
        return self._forward.ground

    @cached_property
    def decor(self) -> DecorAreas:
        return self._forward.decor


class RampCrossing(NamedTuple):
    """A place where a car that races a level backwards drives up the landing side of a ramp."""

    ramp: HeightShape
    at_m: float
    """Distance of the ramp along the forward route, in metres."""
    slope: float
    """Slope of the ramp's landing side in the direction of the road, as rise over run."""


def ramp_crossings(level: Level) -> list[RampCrossing]:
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


def why_not_reversible(level: Level) -> str:
    """Return the reason that a level cannot be raced backwards, or "" if it can be."""
    if level.route is None:
        return "it has no route"
    if level.file.reversible is not None:
        return "" if level.file.reversible else "its file says reversible = false"
    for ramp, at_m, slope in ramp_crossings(level):
        # A jump that is no steeper backwards than forwards is allowed: its author chose that steepness.
        if round(slope, 2) > MAX_BACK_SLOPE and ramp.patch.back_m < ramp.patch.length_m:
            return (
                f"the far side of the jump at {at_m:.0f} m is a {slope:.0%} slope, "
                f"and over {MAX_BACK_SLOPE:.0%} throws a car too far"
            )
    return ""


_reversed: WeakValueDictionary[Level, Level] = WeakValueDictionary()


def in_direction(level: Level, reverse: bool, key: str = "") -> Level:
    """Return the reversed version of `level` if `reverse` is true, or else the forward version.

    Raises `InputError` if a reversed level is asked for and this one cannot be reversed. `key` is the name of
    the setting that the error points to.
    """
    level = level.forward
    if not reverse:
        return level
    reason = why_not_reversible(level)
    if reason:
        raise InputError(f"{level.name} cannot be raced backwards: {reason}", key=key)
    cached = _reversed.get(level)
    if cached is not None:
        return cached
    return _reversed.setdefault(level, ReversedLevel(level))
