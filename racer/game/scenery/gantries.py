"""Placement of the gantries and the bunting that cross the road."""

from collections import defaultdict
from math import atan2, degrees, dist, floor
from typing import NamedTuple

import numpy as np
import shapely

from racer.api import Color, Point
from racer.game.art.brush import SHADOW, SUN
from racer.game.art.props.lit_brush import DARK
from racer.game.art.props.registry import PIECE_M, STRUCTURE_PAINTERS, facing
from racer.game.art.terrain.ground import TILE_M
from racer.game.art.time_of_day import daylight_of
from racer.game.scenery.placement import VARIANTS, Placement, SceneryItem, upright
from racer.track.surfaces import rgb

HEIGHT_M = 6.5
BEAM_WIDTH_M = 1.0
GAP_M = 115.0
"""Distance along the road from one gantry to the next, in metres."""
MAX_SPAN_M = 42.0
MIN_RADIUS_M = 60.0
"""Minimum radius of a bend that may have a gantry, in metres. In a tighter bend it could hide the road."""
RAMP_ROOM_M = 70.0
"""Minimum distance from a gantry to a ramp, in metres, so that no car flies through the gantry."""
_BEYOND_BARRIER_M = 2.1


class Gantry(NamedTuple):
    """A structure that spans the road: two legs joined by a beam or by a line of flags.

    `left` and `right` are the legs' positions. `board` is the sponsor's sign on the beam, or None for flags.
    """

    left: Point
    right: Point
    color: Color
    board: SceneryItem | None

    @property
    def middle(self) -> Point:
        """The position on the ground halfway between the legs."""
        return (self.left[0] + self.right[0]) / 2, (self.left[1] + self.right[1]) / 2


def place_gantries(placement: Placement) -> dict[tuple[int, int], list[Gantry]]:
    """Return the gantries over the road's start, finish and straights, keyed by tile (column, row).

    The shadows of their beams are added to `placement` as scenery items.
    """
    level = placement.level.forward
    by_tile = defaultdict(list)
    if not (level.route and level.file.route):
        return {}
    road = level.route.road
    beyond = level.file.route.verge_m + _BEYOND_BARRIER_M
    lines = [0.0] if road.closed else [0.0, road.length]
    ramps = [(shape.x, shape.y) for shape in level.height_shapes if shape.patch.shape == "ramp"]
    distances = [*lines, *np.arange(GAP_M, road.length - GAP_M / 2, GAP_M).tolist()]
    for number, s in enumerate(distances):
        index = road.index_at(s)
        left = road.pose(s, road.lefts[index] + beyond)[:2]
        right = road.pose(s, -road.rights[index] - beyond)[:2]
        if dist(left, right) > MAX_SPAN_M:
            continue
        if any(shapely.contains_xy(placement.fenced, *leg) for leg in (left, right)):
            continue
        at_line = s in lines
        in_bend = abs(road.curvature[index]) * MIN_RADIUS_M > 1
        near_ramp = any(dist(ramp, left) < RAMP_ROOM_M for ramp in ramps)
        if not at_line and (in_bend or near_ramp):
            continue
        turn = round(upright(degrees(atan2(right[1] - left[1], right[0] - left[0])))) % 360
        color = DARK if at_line else rgb(level.landscape.accent_color)
        radius = STRUCTURE_PAINTERS["advert"].radius
        board = SceneryItem(0, 0, facing("advert", turn), radius, color, turn, number % VARIANTS)
        has_beam = at_line or number % 3 == 0 or level.landscape.venue == "skyway"
        gantry = Gantry(left, right, color, board if has_beam else None)
        by_tile[floor(gantry.middle[0] / TILE_M), floor(gantry.middle[1] / TILE_M)].append(gantry)
        if has_beam:
            _add_shadow(placement, gantry, turn)
    return dict(by_tile)


def _add_shadow(placement: Placement, gantry: Gantry, turn: int) -> None:
    fall = HEIGHT_M * daylight_of(placement.level.landscape).shadow_length
    span = dist(gantry.left, gantry.right)
    for along in np.arange(PIECE_M / 2, span, PIECE_M).tolist():
        x = gantry.left[0] + (gantry.right[0] - gantry.left[0]) * along / span - SUN[0] * fall
        y = gantry.left[1] + (gantry.right[1] - gantry.left[1]) * along / span - SUN[1] * fall
        placement.add_item(SceneryItem(x, y, "beam_shadow", 0.65 * PIECE_M, SHADOW, turn))
