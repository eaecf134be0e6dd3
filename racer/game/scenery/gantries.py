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
from racer.game.art.time_of_day import DAYLIGHT
from racer.game.scenery.placement import VARIANTS, Placement, SceneryItem, upright
from racer.track.surfaces import rgb

HEIGHT_M, BEAM_WIDTH_M = 6.5, 1.0
GAP_M = 115.0
"""Along the road, from one to the next."""
MAX_SPAN_M = 42.0
MIN_RADIUS_M = 60.0
"""None stands in a tighter bend, where it could hide the way."""
RAMP_ROOM_M = 70.0
"""Nor this near a ramp, where a car could fly through it."""
_BEYOND_BARRIER_M = 2.1


class Gantry(NamedTuple):
    """A beam with a sponsor's `board`, or with none a line of flags, between two legs."""

    left: Point
    right: Point
    color: Color
    board: SceneryItem | None

    @property
    def middle(self) -> Point:
        """The point of the ground under its middle."""
        return (self.left[0] + self.right[0]) / 2, (self.left[1] + self.right[1]) / 2


def place_gantries(placement: Placement) -> dict[tuple[int, int], list[Gantry]]:
    """Span the start, the finish and the straights, add the shadows, and return the gantries by tile."""
    level, by_tile = placement.level.forward, defaultdict(list)
    if not (level.route and level.file.route):
        return {}
    road, beyond = level.route.road, level.file.route.verge_m + _BEYOND_BARRIER_M
    lines = [0.0] if road.closed else [0.0, road.length]
    ramps = [(shape.x, shape.y) for shape in level.height_shapes if shape.patch.shape == "ramp"]
    for number, s in enumerate([*lines, *np.arange(GAP_M, road.length - GAP_M / 2, GAP_M).tolist()]):
        index = road.index_at(s)
        left, right = (
            road.pose(s, m)[:2] for m in (road.lefts[index] + beyond, -road.rights[index] - beyond)
        )
        if (
            dist(left, right) > MAX_SPAN_M
            or any(shapely.contains_xy(placement.fenced, *leg) for leg in (left, right))
            or (s not in lines and abs(road.curvature[index]) * MIN_RADIUS_M > 1)
            or (s not in lines and any(dist(ramp, left) < RAMP_ROOM_M for ramp in ramps))
        ):
            continue
        turn = round(upright(degrees(atan2(right[1] - left[1], right[0] - left[0])))) % 360
        color, radius = (
            DARK if s in lines else rgb(level.landscape.accent_color),
            STRUCTURE_PAINTERS["advert"].radius,
        )
        board = SceneryItem(0, 0, facing("advert", turn), radius, color, turn, number % VARIANTS)
        has_beam = s in lines or number % 3 == 0 or level.landscape.venue == "skyway"
        gantry = Gantry(left, right, color, board if has_beam else None)
        by_tile[floor(gantry.middle[0] / TILE_M), floor(gantry.middle[1] / TILE_M)].append(gantry)
        if has_beam:
            _add_shadow(placement, gantry, turn)
    return dict(by_tile)


def _add_shadow(placement: Placement, gantry: Gantry, turn: int) -> None:
    fall, span = (
        HEIGHT_M * DAYLIGHT[placement.level.landscape.time_of_day].shadow_length,
        dist(gantry.left, gantry.right),
    )
    for along in np.arange(PIECE_M / 2, span, PIECE_M).tolist():
        x, y = (
            a + (b - a) * along / span - sun * fall
            for a, b, sun in zip(gantry.left, gantry.right, SUN, strict=True)
        )
        placement.add_item(SceneryItem(x, y, "beam_shadow", 0.65 * PIECE_M, SHADOW, turn))
