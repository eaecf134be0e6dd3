"""Paints patches of mud on ground tiles."""

import numpy as np

from racer.api import Color
from racer.game.art.terrain.tile_buffer import Ramp, TileBuffer, color_array
from racer.track.spline import Floats, smoothstep
from racer.track.terrain.heights import waves

RUT_SPACING_M = 0.85
_DAMP_M = 0.8
"""Width of the damp border around a patch of mud, in metres."""
_WATER = Ramp(
    [
        (-1.5, (134, 152, 164, 0.92)),
        (-0.42, (110, 116, 114, 0.92)),
        (-0.14, (96, 84, 68, 0.92)),
        (0.0, (52, 36, 24, 0.8)),
        (0.12, (52, 36, 24, 0.0)),
    ],
    soft_m=0.06,
)
"""The red, green, blue and opacity of a puddle and its dark rim, by the mud's height above the water.

Deeper water mirrors more of the sky.
"""
_TONES = Ramp([(-3.0, (0.7,)), (-0.75, (0.86,)), (0.15, (1.02,)), (1.1, (1.2,))], soft_m=0.25)
"""The brightness of mud, by how much light it catches. A few flat tones keep its ridges crisp."""


def paint_mud(buffer: TileBuffer, color: Color, edge: Floats) -> None:
    """Paint mud on the current tile: lit clods and ruts, standing water, and a splashed, damp border.

    `edge` is each pixel's distance outside the patch, in metres.
    """
    grids = buffer.grids
    nodes = buffer.nodes
    window = buffer.window(edge < _DAMP_M)
    edge = edge[window]
    clods = buffer.clods[window]
    ragged = buffer.ragged[window]
    # Ruts follow the road, and fade out beside it.
    across = grids.offset[nodes] + 0.22 * waves(buffer.x, buffer.y, 0.1, 7.0)
    phase = buffer.upsample(across * (2 * np.pi / RUT_SPACING_M))[window] + 0.22 * ragged
    ruts = buffer.upsample(1 - smoothstep(0.0, 3.0, grids.edge[nodes]))[window] * np.cos(phase)
    brightness = _TONES.read(0.95 * ruts + 0.42 * clods)
    damp = 0.3 * (1 - edge / _DAMP_M).clip(0, 1)
    cover = np.maximum(damp, buffer.inside(edge + 0.09 * clods - 0.12 * ruts))
    buffer.blend(color_array(color) * brightness, cover, window)
    hollows = buffer.upsample(0.2 + 0.8 * waves(buffer.x, buffer.y, 0.07, 6.0))[window]
    height = hollows + 0.2 * ruts + 0.07 * ragged + (1.6 * edge + 1.1).clip(0)
    water = _WATER.read(height)
    buffer.blend(water[:3], water[3], window)
