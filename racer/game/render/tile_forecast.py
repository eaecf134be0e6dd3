"""Finds the ground tiles that a camera sees now, and those that it may see soon."""

from itertools import product
from math import floor, hypot, sqrt

import numpy as np

from racer.game.art.terrain.ground import TILE_M
from racer.game.render.camera import Camera
from racer.game.render.tile_baker import Key

HORIZON_S = 1.0
"""Tiles that could come into view within this many seconds are baked in advance."""
SPREAD = 22.0
"""The speed at which each edge of a view is assumed to move outwards as the camera zooms or leads, in m/s."""
ZOOM_SPREAD = 120.0
"""A speed that the edge of a view does not exceed while it zooms out to its target scale, in m/s."""
_TIMES = np.linspace(0, HORIZON_S, 5)[:, None, None]


def columns_and_rows(bounds: tuple[float, float, float, float]) -> tuple[range, range]:
    """Return the columns and the rows of the `tiles_within` a rectangle."""
    west, south, east, north = bounds
    columns = range(floor(west / TILE_M), floor(east / TILE_M) + 1)
    rows = range(floor(south / TILE_M), floor(north / TILE_M) + 1)
    return columns, rows


def tiles_within(bounds: tuple[float, float, float, float]) -> list[Key]:
    """Return the tiles that touch a rectangle, given as its west, south, east and north limits in metres."""
    return [*product(*columns_and_rows(bounds))]


def tiles_in_view(camera: Camera, margin_m: float = 0.0) -> list[Key]:
    """Return the tiles that are in a camera's view, or within `margin_m` of the view."""
    keys = tiles_within(camera.bounds(margin_m))
    if not camera.turn:
        return keys
    reach = margin_m + TILE_M / sqrt(2)
    return [key for key in keys if camera.sees((key[0] + 0.5) * TILE_M, (key[1] + 0.5) * TILE_M, reach)]


def most_tiles_near(camera: Camera, margin_m: float) -> int:
    """Return about how many tiles are within `margin_m` of a camera's view, when it is fully zoomed out."""
    width, height = (side / camera.farthest_scale + 2 * margin_m for side in (camera.width, camera.height))
    return round((width / TILE_M + 1) * (height / TILE_M + 1))


def forecast(camera: Camera) -> dict[Key, float]:
    """Return each tile that could be in view within `HORIZON_S`, with the seconds until it could be."""
    half_width = camera.width / 2 / camera.target_scale
    half_height = camera.height / 2 / camera.target_scale
    radius = hypot(half_width, half_height)
    vx, vy = camera.velocity
    count = int((radius + (SPREAD + hypot(vx, vy)) * HORIZON_S) / TILE_M) + 2
    steps = np.arange(-count, count + 1)
    columns = floor(camera.x / TILE_M) + steps
    rows = floor(camera.y / TILE_M) + steps
    # These are the distances from the moving view's centre to each tile, indexed [time, row, column].
    east = np.abs((columns + 0.5) * TILE_M - camera.x - vx * _TIMES) - TILE_M / 2
    north = np.abs((rows[:, None] + 0.5) * TILE_M - camera.y - vy * _TIMES) - TILE_M / 2
    if camera.turn:
        # A turning view can sweep the whole circle round its corners.
        outside = np.hypot(east, north) - radius
    else:
        outside = np.maximum(east - half_width, north - half_height)
    seconds = np.maximum(_TIMES, outside / SPREAD).min(axis=0)
    down, across = np.nonzero(seconds <= HORIZON_S)
    # Of the tiles that a zoom will reveal, the nearest are needed first.
    still_to_zoom_m = radius * max(0.0, 1 - camera.target_scale / camera.scale)
    seconds = np.maximum(seconds, (outside[0] + still_to_zoom_m) / ZOOM_SPREAD)
    keys = zip(columns[across].tolist(), rows[down].tolist(), strict=True)
    return dict(zip(keys, seconds[down, across].tolist(), strict=True))
