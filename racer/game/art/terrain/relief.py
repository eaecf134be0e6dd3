"""Shading that shows the height of the land: terraces along the contours, and a tint by altitude."""

import numpy as np

from racer.game.art.terrain.tile_buffer import INNER, TileBuffer, toward_sun
from racer.track.level import Level
from racer.track.spline import Floats, smoothstep

CONTOUR_M = 1.25
"""Height between the contour lines at which land is shaded to look like steps, in metres.

On steeper land these steps, or terraces, are closer together.
"""
SHADOW_M = 1.5
"""Horizontal width of the shadow below each terrace step, in metres."""
LIP_M = 0.3
"""Horizontal width of the bright edge of each terrace step, in metres."""
SHADOW_DEPTH = 0.24
LIP_LIGHT = 0.13
TREAD_LIGHT = 0.09
VERGE_M = (1.5, 5.0)
"""The distances from a road's edge between which contour-line shading fades in, in metres.

A line across the road would look like a seam or a step. Hill shading alone shows a road's slopes.
"""
LEVEL_SLOPES = (0.02, 0.055)
"""The slopes, as rise over run, between which contour-line shading fades in. Flatter land has none."""
CLIFF_SLOPES = (0.5, 1.0)
"""The slopes, as rise over run, between which contour-line shading fades out.

On steeper land the lines would be too crowded.
"""
TINT_RANGE_M = 60.0
"""The smallest span of heights over which the ground's tint by altitude is spread, in metres.

If a level's road varies in height by less than this, the level uses only part of the range of tints.
"""
_HIGH_TINT = np.array((0.17, 0.07, 0.12), np.float32)[:, None, None]
"""The fractions of red, green and blue added on the highest ground, and removed on the lowest.

High ground then looks paler and drier, and low ground looks lusher.
"""


class ReliefPainter:
    """Calculates the shading that shows a tile's heights."""

    def __init__(self, level: Level, buffer: TileBuffer) -> None:
        self._buffer = buffer
        heights = level.route.road.height if level.route else np.zeros(1)
        self._middle = float(heights.max() + heights.min()) / 2
        self._half_range = max(TINT_RANGE_M, float(np.ptp(heights))) / 2
        self._snowy = level.landscape.flora == "snowy"
        self._terraced = level.landscape.venue == "road"

    def tint(self) -> Floats:
        """Return the tint that shows altitude, at each node of the tile's grid.

        The tint is the fractions by which red, green and blue are increased.
        """
        grids = self._buffer.grids
        nodes = self._buffer.nodes
        altitude = ((grids.height[nodes] - self._middle) / self._half_range).clip(-1, 1)
        if self._snowy:
            # Snow cannot be paler, so there the low ground is darker instead.
            altitude = (altitude - 1) / 4
        return np.asarray(_HIGH_TINT * altitude * smoothstep(-1, 1, grids.edge[nodes]))

    def terraces(self) -> Floats | float:
        """Return each pixel's change in brightness that makes slopes look like steps along the contours.

        Each step has a lit edge, and a shadow on its downhill side. Returns 0.0 if the tile has no steps.
        """
        buffer = self._buffer
        wide = buffer.grids.height[buffer.wide_nodes]
        slope = np.hypot(wide[1:-1, 2:] - wide[1:-1, :-2], wide[2:, 1:-1] - wide[:-2, 1:-1]) / 2 + 1e-4
        strength = smoothstep(*LEVEL_SLOPES, slope) * (1 - smoothstep(*CLIFF_SLOPES, slope))
        strength *= smoothstep(*VERGE_M, buffer.grids.edge[buffer.nodes])
        if not (self._terraced and strength.any()):
            return 0.0
        steps = buffer.upsample(wide[INNER] / CONTOUR_M - np.floor(wide[1, 1] / CONTOUR_M))
        up = steps - np.floor(steps)
        tread_m = buffer.upsample(CONTOUR_M / slope.clip(LEVEL_SLOPES[0]))
        past_m = up * tread_m
        below_m = tread_m - past_m
        # A step that faces away from the sun casts the longer shadow.
        reach_m = buffer.upsample(SHADOW_M * (1 + 0.45 * toward_sun(wide) / slope))
        shadow = (1 - below_m / reach_m).clip(0, 1) * buffer.inside(0.04 - below_m)
        light = LIP_LIGHT * buffer.inside(past_m - LIP_M) + TREAD_LIGHT * (0.6 - up) - SHADOW_DEPTH * shadow
        return np.asarray(light * buffer.upsample(strength))
