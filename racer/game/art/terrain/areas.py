"""Paints a level's areas on ground tiles: water, ice, snow, paving, painted ground and fields."""

from functools import lru_cache

import numpy as np

from racer.api import Color
from racer.game.art.brush import WHITE, lit, mix
from racer.game.art.terrain.tile_buffer import INNER, Ramp, TileBuffer, color_array, toward_sun
from racer.track.level_schema import Area
from racer.track.spline import Floats
from racer.track.surfaces import rgb
from racer.track.terrain.heights import waves

FLAT_AREAS = ("water", "harbour", "ice")
"""The kinds of area that have a flat surface, and so get no hill shading.

They are painted after the road, so that water covers the road at a ford.
"""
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
_BANK = (190, 176, 122)
_COPING = (206, 202, 192)
_WARNING = (244, 200, 56)
_FORD_DEPTH_M = 1.9
"""Limits how deep water looks where it covers a road, as a distance from the shore in metres.

Water is coloured by its distance from the shore. Over a road, that distance is capped at this value.
"""
_QUAY_SHADOW_M = 2.2


def joints(buffer: TileBuffer) -> Floats:
    """Return each pixel's change in brightness that draws the dark lines between concrete slabs."""
    east, north = (
        buffer.inside(np.abs(at % _SLAB_M - _SLAB_M / 2) - 0.05) for at in (buffer.east, buffer.north)
    )
    return np.asarray(-0.09 * np.maximum(east, north))


@lru_cache(maxsize=32)
def _shore(kind: str, color: Color) -> Ramp:
    """Return the lookup table that colours water or ice by the distance in from its shore.

    Each entry is red, green, blue and opacity.
    """
    if kind == "harbour":
        quay = [
            (-2.0, (*_COPING, 0)),
            (-1.1, (*_WARNING, 1)),
            (-0.85, (*_COPING, 1)),
            (-0.12, (60, 64, 72, 1)),
        ]
        water = [(at, (*lit(color, -dark), 1)) for at, dark in ((0.1, 0), (6, 0.07), (11, 0.14))]
        return Ramp([*quay, *water])
    if kind == "ice":
        ice = [(at, (*color, cover)) for at, cover in ((0, 0.35), (1.2, 0.65), (3.5, 1))]
        return Ramp([(-1, (*WHITE, 0)), *ice])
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


def _paint_water_or_ice(buffer: TileBuffer, kind: str, color: Color, wide: Floats) -> None:
    x, y = buffer.x, buffer.y
    depth = wide[INNER]
    road_edge = buffer.grids.edge[buffer.nodes]
    if kind == "water":
        depth = np.minimum(depth, _FORD_DEPTH_M + 0.4 * np.maximum(road_edge, 0))
    wander = 0.22 * depth.clip(0, 9) + (0 if kind == "harbour" else 0.5)
    shore = _shore(kind, color).read(buffer.upsample(depth + wander * waves(x, y, 0.13, 3.0)))
    if kind == "ice":
        # The wind blows loose snow into streaks.
        streaks = 4 * buffer.upsample(waves(0.3 * x + 0.15 * y, y - 0.5 * x, 0.12, 5.0)) + 0.1 * buffer.ragged
        shore[3] *= 1 - 0.22 * buffer.inside(0.6 - streaks) - 0.4 * buffer.inside(2.2 - streaks)
    elif kind == "water" and road_edge.min() < 1:
        shore[3] *= 1 - 0.2 * buffer.inside(0.2 * buffer.upsample(road_edge))
    elif kind == "harbour" and depth.min() < _QUAY_SHADOW_M:
        shaded = buffer.inside(0.3 * buffer.upsample(depth + _QUAY_SHADOW_M * toward_sun(wide)))
        shore[:3] *= 1 - 0.3 * shaded * buffer.inside(-buffer.upsample(depth))
    buffer.blend(shore[:3], shore[3])


def _paint_snow(buffer: TileBuffer, color: Color, depth: Floats) -> None:
    """Paint an area of snow, which thins out into drifts toward its outline.

    `depth` is each grid node's distance inside the outline, in metres.
    """
    x, y = buffer.x, buffer.y
    thaw = buffer.upsample(6 - depth + 5 * waves(x, y, 0.1, 4.0)) + 0.25 * buffer.ragged
    hollows = buffer.inside(3 * buffer.upsample(waves(x, y, 0.25, 1.0)) + 0.04 * buffer.ragged + 0.5)
    buffer.snow = buffer.inside(thaw)
    buffer.blend(color_array(color) - color_array((16, 12, 6)) * hollows, buffer.snow)


def _paint_man_made(buffer: TileBuffer, kind: str, color: Color, depth: Floats) -> None:
    """Paint a man-made area on the tile. `kind` is "paint" (painted ground), "field" or "paving".

    `depth` is each grid node's distance inside the area's outline, in metres.
    """
    x, y = buffer.x, buffer.y
    inward = buffer.upsample(depth)
    rim = buffer.inside(inward - 0.3)
    if kind == "paint":
        paint = color_array(color) * (1 + 0.22 * buffer.stripes(x + y, 4.0))
        paint += (color_array((236, 236, 228)) - paint) * rim
    elif kind == "field":
        furrows = buffer.stripes(0.94 * x + 0.34 * y, 1.6)
        paint = color_array(color) * (1 - 0.13 * np.maximum(rim, furrows))
    else:
        brightness = buffer.upsample(1 + 0.04 * waves(x, y, 0.15, 2.0)) + joints(buffer) + 0.14 * rim
        paint = color_array(color) * brightness
    buffer.blend(paint, buffer.inside(-inward))


def paint_area(buffer: TileBuffer, area: Area, wide: Floats) -> None:
    """Paint one of a level's areas, such as a lake or a field, on the current ground tile.

    `wide` is each grid node's distance inside the area, in metres. That grid includes a one-node margin
    around the tile.
    """
    color = rgb(area.color) if area.color else COLORS[area.kind]
    if area.kind in FLAT_AREAS:
        _paint_water_or_ice(buffer, area.kind, color, wide)
    elif area.kind == "snow":
        _paint_snow(buffer, color, wide[INNER])
    else:
        _paint_man_made(buffer, area.kind, color, wide[INNER])
