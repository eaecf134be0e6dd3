"""The height of the land, and of the shapes that a level adds to it."""

import math
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

import numpy as np

from racer.track.level_schema import HeightPatch
from racer.track.road import Road
from racer.track.spline import Floats, smoothstep, stretch

_WAVES = ((171.0, 0.4, 0.5), (113.0, 2.1, 0.36), (71.0, 4.4, 0.2), (47.0, 1.2, 0.1), (29.0, 5.6, 0.045))
"""The sine waves that are summed to make rolling terrain.

Each is (wavelength in metres, direction in radians, relative amplitude).
"""
_ANCHORS = 200
_ANCHOR_REACH_M = 40.0
_SHOULDER_M = 3.0
_ROADSIDE_M = 4.0


@lru_cache(maxsize=64)
def _wave_columns(scale: float, phase: float, dtype: np.dtype[Any], dimensions: int) -> Floats:
    """Return the coefficients of the terrain's sine waves, `_WAVES`, as arrays for `waves` to use.

    The result unpacks into six arrays: the cosine and sine of the direction, radians per metre, two phase
    offsets and the amplitude. Each has one entry per wave, and `dimensions` extra axes so that it broadcasts
    against the points.
    """
    rows = [
        (
            math.cos(angle + phase),
            math.sin(angle + phase),
            math.tau / (length * scale),
            angle,
            phase * length,
            share,
        )
        for length, angle, share in _WAVES
    ]
    extra_axes = [1] * dimensions
    return np.array(rows, dtype).T.reshape(6, -1, *extra_axes)


def waves(x: Floats, y: Floats, scale: float = 1.0, phase: float = 0.0) -> Floats:
    """Return a smooth, irregular value at each map point, mostly from -1 to 1, for shaping terrain.

    It is a sum of sine waves. A larger `scale` gives longer waves, and another `phase` gives another pattern.
    """
    dtype = np.result_type(x, y, 1.0)
    cos, sin, turn, angle, shift, share = _wave_columns(scale, phase, dtype, max(x.ndim, y.ndim))
    along = (x * cos + y * sin) * turn
    across = (y * cos - x * sin) * turn
    each = share * np.sin(along + 1.3 * np.sin(0.7 * across + angle) + shift)
    return np.asarray(each.sum(axis=0, dtype=np.float64))


class BaseHeight:
    """The terrain's height away from the road: roughly the road's height, plus rolling hills."""

    def __init__(self, road: Road | None, relief_m: float) -> None:
        self._relief_m = relief_m
        self._anchors: Floats = np.zeros((3, 1))
        if road is not None and road.height.any():
            self._anchors = np.array([road.x, road.y, road.height])[:, :: max(10, road.count // _ANCHORS)]

    def height(self, x: Floats, y: Floats) -> Floats:
        """Return the terrain's height at each node of a square grid, in metres."""
        # The part that follows the road changes slowly, so it is computed at every other node only.
        anchor_x, anchor_y, anchor_height = self._anchors
        dx, dy = x[::2, ::2, None] - anchor_x, y[::2, ::2, None] - anchor_y
        weight = (dx * dx + dy * dy + _ANCHOR_REACH_M**2) ** -2
        between = np.arange(len(x)) / 2
        base = stretch(weight @ anchor_height / weight.sum(axis=-1), between, between)
        return base + self._relief_m * waves(x, y) if self._relief_m else base


@dataclass(frozen=True)
class HeightShape:
    """A hill, a ramp or bumps, positioned on the map."""

    patch: HeightPatch
    x: float
    y: float
    heading: float
    width: float

    @classmethod
    def place(cls, patch: HeightPatch, road: Road | None) -> "HeightShape":
        """Position `patch` on the map: at its `center`, or across `road` at the distance `at_m`."""
        if road is None or patch.at_m is None:
            x, y = patch.center or (0.0, 0.0)
            return cls(patch, x, y, math.radians(patch.heading_deg), patch.width_m or patch.length_m)
        index = road.index_at(patch.at_m)
        across = 2 * (max(road.lefts[index], road.rights[index]) + _ROADSIDE_M)
        default_width = max(across, patch.length_m) if patch.shape == "hill" else across
        return cls(patch, *road.pose(patch.at_m, patch.offset_m), patch.width_m or default_width)

    @property
    def shoulder(self) -> float:
        """Width of the slope on each side of the shape, in metres."""
        return max(_SHOULDER_M, 3 * abs(self.patch.height_m))

    @property
    def reach(self) -> float:
        """Radius of a circle around `(x, y)` that contains the whole shape, in metres."""
        patch = self.patch
        return patch.length_m / 2 + patch.top_m + patch.back_m + self.width / 2 + self.shoulder

    def from_behind(self) -> "HeightShape":
        """Return the same ramp described from the opposite direction, with its two slopes swapped."""
        patch = self.patch
        apart = (patch.length_m + patch.back_m) / 2 + patch.top_m
        return replace(
            self,
            patch=patch.model_copy(update={"length_m": patch.back_m, "back_m": patch.length_m}),
            x=self.x + apart * math.cos(self.heading),
            y=self.y + apart * math.sin(self.heading),
            heading=self.heading + math.pi,
        )

    def height(self, x: Floats, y: Floats) -> Floats:
        """Return the height that this shape adds to the ground at each point, in metres."""
        patch = self.patch
        half = self.patch.length_m / 2
        cos, sin = math.cos(self.heading), math.sin(self.heading)
        along = (x - self.x) * cos + (y - self.y) * sin
        across = (y - self.y) * cos - (x - self.x) * sin
        if patch.shape == "hill":
            radius = np.minimum(np.hypot(along / half, across / (self.width / 2)), 1)
            return np.asarray(patch.height_m * (1 + np.cos(math.pi * radius)) / 2)
        if patch.shape == "ramp":
            top = half + patch.top_m
            profile = np.interp(along, [-half, half, top, top + patch.back_m], [0, 1, 1, 0])
        else:
            count = max(1, round(patch.length_m / patch.spacing_m))
            profile = (1 - np.cos(math.tau * count * np.clip((along + half) / patch.length_m, 0, 1))) / 2
        sides = 1 - smoothstep(self.width / 2, self.width / 2 + self.shoulder, np.abs(across))
        return np.asarray(patch.height_m * profile * sides)
