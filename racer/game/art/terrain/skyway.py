"""Paints a skyway, which is a road in the sky: chevron panels, lit edges, and glass after jumps."""

import numpy as np

from racer.game.art.brush import WHITE, mix
from racer.game.art.terrain.tile_buffer import Ramp, TileBuffer, color_array
from racer.track.level import Level
from racer.track.spline import Floats
from racer.track.surfaces import rgb

_PANEL = (136, 150, 216)
_RIM_M = 2.2
"""Distance that the skyway's deck extends beyond the barriers, in metres."""
_PANE_M = 4.0


class SkywayPainter:
    """Paints the deck of a skyway, which is a road in the sky, over the plain road on a ground tile."""

    def __init__(self, level: Level, buffer: TileBuffer) -> None:
        self._buffer = buffer
        self._glow = rgb(level.landscape.accent_color)
        deck = rgb(level.landscape.shoulder_color)
        glow = self._glow
        rim = (level.file.route.verge_m if level.file.route else 0.0) + _RIM_M
        self.reach_m = rim + 2
        """Distance that the deck and its glow extend from the road's edge, in metres."""
        self._edges = Ramp(
            [
                *((at, (*glow, cover)) for at, cover in ((-4, 0), (-2.4, 0.07), (-1.5, 0.16), (-0.8, 0.32))),
                (-0.35, (*mix(glow, WHITE, 0.55), 1)),
                (0, (*deck, 1)),
                (rim - 0.5, (*mix(deck, WHITE, 0.3), 1)),
                *((rim + at, (*glow, cover)) for at, cover in ((0, 0.2), (0.7, 0.08), (1.6, 0))),
            ]
        )
        self._direction = -1 if level.is_reversed else 1
        ramps = [patch for patch in level.file.heights if patch.shape == "ramp"]
        self._glass = [
            (ramp.at_m + (ramp.length_m + ramp.back_m) / 2 + ramp.top_m, ramp.back_m / 2)
            for ramp in ramps
            if ramp.at_m is not None
        ]
        """The position of the glass panel on the far slope of each jump ramp, in metres.

        Each entry is the distance along the road to the panel's centre, and half the panel's length.
        """

    def paint(self, edge: Floats, mask: Floats, phase: Floats, below: Floats) -> None:
        """Paint the skyway's deck on the current ground tile.

        `edge` is each pixel's distance outside the road. `mask` is 0 at grid nodes where roads meet, to hide
        the chevrons there. `phase` is each grid node's distance along the road, which places the chevrons.
        `below` is the image of the sky under the road.
        """
        buffer = self._buffer
        grids = self._buffer.grids
        nodes = self._buffer.nodes
        if grids.edge[nodes].min() < 0:
            aside = np.abs(grids.offset[nodes])
            along = grids.along[nodes]
            swept = (self._direction * phase + 0.45 * aside) * (np.pi / 8)
            panels = buffer.inside(2.5 * buffer.upsample(np.sin(swept)))
            on_road = buffer.inside(edge)
            buffer.blend(color_array(_PANEL), on_road * (0.36 + panels * buffer.upsample(0.2 * mask)))
            leading = buffer.inside(2.5 * buffer.upsample(np.sin(swept + 0.3))) * (1 - panels)
            buffer.blend(
                color_array(self._glow),
                leading * buffer.inside(buffer.upsample(aside) - 2.4) * buffer.upsample(0.8 * mask),
            )
            for middle, half in self._glass:
                if np.abs(along - middle).min() < half + 1:
                    ahead = buffer.upsample(along - middle)
                    bars = (np.abs(at % _PANE_M - _PANE_M / 2) for at in (ahead, buffer.upsample(aside)))
                    frame = buffer.inside(np.minimum(np.minimum(*bars), half - np.abs(ahead) - 0.3) - 0.09)
                    glass = 0.8 * below + 0.2 * color_array(_PANEL)
                    buffer.blend(
                        glass + (color_array(_PANEL) - glass) * frame,
                        on_road * buffer.inside(np.abs(ahead) - half),
                    )
        edges = self._edges.read(edge)
        buffer.blend(edges[:3], edges[3])
