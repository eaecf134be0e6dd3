"""Paints a level's areas: water, ice, snow, paving, paint and fields."""

from functools import lru_cache

import numpy as np

from racer.api import Color
from racer.game.art.brush import WHITE, lit, mix
from racer.game.art.terrain.tile_buffer import INNER, Ramp, TileBuffer, ink, toward_sun
from racer.track.level_file import Area
from racer.track.spline import Floats
from racer.track.surfaces import rgb
from racer.track.terrain.heights import waves

FLAT_AREAS = ("water", "harbour", "ice")
"""These lie level whatever the land does, and over the road at a ford."""
COLORS = {
    "water": (52, 140, 168),
    "harbour": (34, 108, 138),
    "ice": (112, 184, 214),
    "snow": (232, 239, 248),
    "paving": (168, 166, 160),
    "paint": (44, 112, 200),
    "field": (218, 184, 88),
}
_SLAB_M = 4
_BANK, _COPING, _WARNING = (190, 176, 122), (206, 202, 192), (244, 200, 56)
_FORD_DEPTH_M = 1.9
"""Over a road, water looks no deeper than it does this far from its shore."""
_QUAY_SHADOW_M = 2.2


def joints(sheet: TileBuffer) -> Floats:
    """The change in brightness that divides concrete into slabs."""
    east, north = (
        sheet.inside(np.abs(at % _SLAB_M - _SLAB_M / 2) - 0.05) for at in (sheet.east, sheet.north)
    )
    return np.asarray(-0.09 * np.maximum(east, north))


@lru_cache(maxsize=32)
def _shore(kind: str, color: Color) -> Ramp:
    """Red, green, blue and opacity, from the bank out into the deep."""
    if kind == "harbour":
        quay = [
            (-2.0, (*_COPING, 0)),
            (-1.1, (*_WARNING, 1)),
            (-0.85, (*_COPING, 1)),
            (-0.12, (60, 64, 72, 1)),
        ]
        return Ramp(
            [*quay, *((at, (*lit(color, -dark), 1)) for at, dark in ((0.1, 0), (6, 0.07), (11, 0.14)))]
        )
    if kind == "ice":
        return Ramp(
            [(-1, (*WHITE, 0)), *((at, (*color, cover)) for at, cover in ((0, 0.35), (1.2, 0.65), (3.5, 1)))]
        )
    shallow = mix(color, (170, 226, 206), 0.5)
    bank = [
        (-2.0, (*_BANK, 0)),
        (-1.0, (*_BANK, 0.8)),
        (-0.3, (*lit(_BANK, -0.2), 0.9)),
        (0.0, (236, 248, 244, 0.9)),
    ]
    depths = [(0.2, shallow, 0.85), (1.3, mix(shallow, color, 0.55), 0.9), (3.2, color, 1.0)]
    depths += [(6.5, lit(color, -0.1), 1.0), (11.0, lit(color, -0.19), 1.0)]
    return Ramp([*bank, *((at, (*tint, cover)) for at, tint, cover in depths)])


def paint_area(sheet: TileBuffer, area: Area, wide: Floats) -> None:
    """`wide` is how far inside the area each node is, with a margin."""
    x, y, kind, depth = sheet.x, sheet.y, area.kind, wide[INNER]
    color = rgb(area.color) if area.color else COLORS[kind]
    if kind in FLAT_AREAS:
        if kind == "water":
            depth = np.minimum(depth, _FORD_DEPTH_M + 0.4 * np.maximum(sheet.survey.edge[sheet.nodes], 0))
        wander = 0.22 * depth.clip(0, 9) + (0 if kind == "harbour" else 0.5)
        shore = _shore(kind, color).read(sheet.fine(depth + wander * waves(x, y, 0.13, 3.0)))
        if kind == "ice":
            # The wind draws loose snow out into streaks.
            streaks = 4 * sheet.fine(waves(0.3 * x + 0.15 * y, y - 0.5 * x, 0.12, 5.0)) + 0.1 * sheet.ragged
            shore[3] *= 1 - 0.22 * sheet.inside(0.6 - streaks) - 0.4 * sheet.inside(2.2 - streaks)
        elif kind == "water" and sheet.survey.edge[sheet.nodes].min() < 1:
            shore[3] *= 1 - 0.2 * sheet.inside(0.2 * sheet.fine(sheet.survey.edge[sheet.nodes]))
        elif kind == "harbour" and depth.min() < _QUAY_SHADOW_M:
            shaded = sheet.inside(0.3 * sheet.fine(depth + _QUAY_SHADOW_M * toward_sun(wide)))
            shore[:3] *= 1 - 0.3 * shaded * sheet.inside(-sheet.fine(depth))
        sheet.lay(shore[:3], shore[3])
    elif kind == "snow":
        # It thins out into drifts toward its outline.
        thaw = sheet.fine(6 - depth + 5 * waves(x, y, 0.1, 4.0)) + 0.25 * sheet.ragged
        hollows = sheet.inside(3 * sheet.fine(waves(x, y, 0.25, 1.0)) + 0.04 * sheet.ragged + 0.5)
        sheet.snow = sheet.inside(thaw)
        sheet.lay(ink(color) - ink((16, 12, 6)) * hollows, sheet.snow)
    else:
        inward = sheet.fine(depth)
        rim = sheet.inside(inward - 0.3)
        if kind == "paint":
            paint = ink(color) * (1 + 0.22 * sheet.stripes(x + y, 4.0))
            paint += (ink((236, 236, 228)) - paint) * rim
        elif kind == "field":
            paint = ink(color) * (1 - 0.13 * np.maximum(rim, sheet.stripes(0.94 * x + 0.34 * y, 1.6)))
        else:
            paint = ink(color) * (sheet.fine(1 + 0.04 * waves(x, y, 0.15, 2.0)) + joints(sheet) + 0.14 * rim)
        sheet.lay(paint, sheet.inside(-inward))
