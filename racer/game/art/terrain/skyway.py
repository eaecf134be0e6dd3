"""Turns a road into a skyway: chevron panels, lit edges, and glass to leap over."""

import numpy as np

from racer.game.art.brush import WHITE, mix
from racer.game.art.terrain.tile_buffer import Ramp, TileBuffer, ink
from racer.track.level import Level
from racer.track.spline import Floats
from racer.track.surfaces import rgb

_PANEL = (136, 150, 216)
_RIM_M = 2.2
"""The deck reaches this far beyond the barriers."""
_PANE_M = 4.0


class SkywayPainter:
    """Paints over a road that has been laid."""

    def __init__(self, level: Level, sheet: TileBuffer) -> None:
        self._sheet, self._glow = sheet, rgb(level.landscape.accent_color)
        deck, glow = rgb(level.landscape.shoulder_color), self._glow
        rim = (level.file.route.verge_m if level.file.route else 0.0) + _RIM_M
        self.reach_m = rim + 2
        """From the road's edge."""
        self._edges = Ramp(
            [
                *((at, (*glow, cover)) for at, cover in ((-4, 0), (-2.4, 0.07), (-1.5, 0.16), (-0.8, 0.32))),
                (-0.35, (*mix(glow, WHITE, 0.55), 1)),
                (0, (*deck, 1)),
                (rim - 0.5, (*mix(deck, WHITE, 0.3), 1)),
                *((rim + at, (*glow, cover)) for at, cover in ((0, 0.2), (0.7, 0.08), (1.6, 0))),
            ]
        )
        ramps = [patch for patch in level.file.heights if patch.shape == "ramp"]
        self._glass = [
            (ramp.at_m + (ramp.length_m + ramp.back_m) / 2 + ramp.top_m, ramp.back_m / 2)
            for ramp in ramps
            if ramp.at_m is not None
        ]
        """The middle and half the length of each ramp's far side."""

    def paint(self, edge: Floats, own: Floats, phase: Floats, below: Floats) -> None:
        """`phase` is the distance that sets the pattern, and `below` the sky under the road."""
        sheet, survey, nodes = self._sheet, self._sheet.survey, self._sheet.nodes
        if survey.edge[nodes].min() < 0:
            aside, along = np.abs(survey.offset[nodes]), survey.along[nodes]
            swept = (phase + 0.45 * aside) * (np.pi / 8)
            panels = sheet.inside(2.5 * sheet.fine(np.sin(swept)))
            on_road = sheet.inside(edge)
            sheet.lay(ink(_PANEL), on_road * (0.36 + panels * sheet.fine(0.2 * own)))
            leading = sheet.inside(2.5 * sheet.fine(np.sin(swept + 0.3))) * (1 - panels)
            sheet.lay(
                ink(self._glow), leading * sheet.inside(sheet.fine(aside) - 2.4) * sheet.fine(0.8 * own)
            )
            for middle, half in self._glass:
                if np.abs(along - middle).min() < half + 1:
                    ahead = sheet.fine(along - middle)
                    bars = (np.abs(at % _PANE_M - _PANE_M / 2) for at in (ahead, sheet.fine(aside)))
                    frame = sheet.inside(np.minimum(np.minimum(*bars), half - np.abs(ahead) - 0.3) - 0.09)
                    glass = 0.8 * below + 0.2 * ink(_PANEL)
                    sheet.lay(
                        glass + (ink(_PANEL) - glass) * frame, on_road * sheet.inside(np.abs(ahead) - half)
                    )
        edges = self._edges.read(edge)
        sheet.lay(edges[:3], edges[3])
