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
"""Wavelength in m, direction in rad, and share of the height."""
_ANCHORS = 200
_ANCHOR_REACH_M = 40.0
_SHOULDER_M = 3.0
_ROADSIDE_M = 4.0


@lru_cache(maxsize=64)
def _wave_columns(scale: float, phase: float, dtype: np.dtype[Any], dimensions: int) -> Floats:
    """Each term's values for all the waves, along an axis of their own."""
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
    return np.array(rows, dtype).T.reshape(6, -1, *[1] * dimensions)


def waves(x: Floats, y: Floats, scale: float = 1.0, phase: float = 0.0) -> Floats:
    """Rolling noise, mostly within -1..1. A larger `scale` makes it broader."""
    dtype = np.result_type(x, y, 1.0)
    cos, sin, turn, angle, shift, share = _wave_columns(scale, phase, dtype, max(x.ndim, y.ndim))
    along, across = (x * cos + y * sin) * turn, (y * cos - x * sin) * turn
    each = share * np.sin(along + 1.3 * np.sin(0.7 * across + angle) + shift)
    return np.asarray(each.sum(axis=0, dtype=np.float64))


class BaseHeight:
    """The terrain's height away from the road. It follows the road's broadly, and has hills of its own."""

    def __init__(self, road: Road | None, relief_m: float) -> None:
        self._relief_m = relief_m
        self._anchors: Floats = np.zeros((3, 1))
        if road is not None and road.height.any():
            self._anchors = np.array([road.x, road.y, road.height])[:, :: max(10, road.count // _ANCHORS)]

    def height(self, x: Floats, y: Floats) -> Floats:
        """The height on a square grid. The broad part changes slowly, so every other node will do."""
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
        """A patch at its `center`, or across `road` at its `at_m`."""
        if road is None or patch.at_m is None:
            x, y = patch.center or (0.0, 0.0)
            return cls(patch, x, y, math.radians(patch.heading_deg), patch.width_m or patch.length_m)
        index = road.index_at(patch.at_m)
        across = 2 * (max(road.lefts[index], road.rights[index]) + _ROADSIDE_M)
        natural = max(across, patch.length_m) if patch.shape == "hill" else across
        return cls(patch, *road.pose(patch.at_m, patch.offset_m), patch.width_m or natural)

    @property
    def shoulder(self) -> float:
        """How far its sides spread."""
        return max(_SHOULDER_M, 3 * abs(self.patch.height_m))

    @property
    def reach(self) -> float:
        """A radius that holds all of it."""
        patch = self.patch
        return patch.length_m / 2 + patch.top_m + patch.back_m + self.width / 2 + self.shoulder

    def from_behind(self) -> "HeightShape":
        """The same ramp, described from its far side."""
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
        """The height that it adds at each point."""
        patch, half = self.patch, self.patch.length_m / 2
        cos, sin = math.cos(self.heading), math.sin(self.heading)
        along, across = (x - self.x) * cos + (y - self.y) * sin, (y - self.y) * cos - (x - self.x) * sin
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
