"""The shading that shows the height of the land: terraces along its contours, and a tint of altitude."""

import numpy as np

from racer.game.art.terrain.tile_buffer import INNER, TileBuffer, toward_sun
from racer.track.level import Level
from racer.track.spline import Floats, smoothstep

CONTOUR_M = 1.25
"""The height of one terrace. The steeper the land, the closer they are."""
SHADOW_M, LIP_M = 1.5, 0.3
"""Across the ground: the shade under each step, and its bright edge."""
SHADOW_DEPTH, LIP_LIGHT, TREAD_LIGHT = 0.24, 0.13, 0.09
ON_ROAD = 0.34
"""The share of that which shows on a road."""
LEVEL_SLOPES, CLIFF_SLOPES = (0.02, 0.055), (0.5, 1.0)
"""Terraces fade in between the first, and out between the second, where they would crowd together."""
TINT_RANGE_M = 60.0
"""A road that rises and falls this much has the whole range of the tint."""
_HIGH_TINT = np.array((0.17, 0.07, 0.12), np.float32)[:, None, None]
"""High ground is paler and drier by this share of its red, green and blue, and low ground is lusher."""


class ReliefPainter:
    """Shades a tile's image by its heights."""

    def __init__(self, level: Level, buffer: TileBuffer) -> None:
        self._buffer, heights = buffer, level.route.road.height if level.route else np.zeros(1)
        self._middle = float(heights.max() + heights.min()) / 2
        self._half_range = max(TINT_RANGE_M, float(np.ptp(heights))) / 2
        self._snowy = level.landscape.flora == "snowy"
        self._terraced = level.landscape.venue == "road"

    def tint(self) -> Floats:
        """How much more red, green and blue each node has for its altitude."""
        grids, nodes = self._buffer.grids, self._buffer.nodes
        altitude = ((grids.height[nodes] - self._middle) / self._half_range).clip(-1, 1)
        if self._snowy:
            # Snow cannot be paler, so there the low ground is darker instead.
            altitude = (altitude - 1) / 4
        return np.asarray(_HIGH_TINT * altitude * smoothstep(-1, 1, grids.edge[nodes]))

    def terraces(self) -> Floats | float:
        """How much brighter each pixel is. Each step has a lit lip, and casts a shadow downhill."""
        buffer = self._buffer
        wide = buffer.grids.height[buffer.wide_nodes]
        slope = np.hypot(wide[1:-1, 2:] - wide[1:-1, :-2], wide[2:, 1:-1] - wide[:-2, 1:-1]) / 2 + 1e-4
        strength = smoothstep(*LEVEL_SLOPES, slope) * (1 - smoothstep(*CLIFF_SLOPES, slope))
        if not (self._terraced and strength.any()):
            return 0.0
        off_road = smoothstep(-0.5, 1.5, buffer.grids.edge[buffer.nodes])
        strength *= ON_ROAD + (1 - ON_ROAD) * off_road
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
