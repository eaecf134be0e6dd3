"""Road markings: the start, the grid, jumps, and the way into a joker."""

from math import cos, degrees, sin

from racer.game.art.props.lit_brush import PAPER
from racer.game.art.props.registry import PIECE_M
from racer.game.art.terrain.road import JOKER_COLOR
from racer.game.scenery.placement import Placement, SceneryItem
from racer.track.road import Road
from racer.track.terrain.heights import HeightShape

MAX_JUMP_LENGTH_M = 25.0
"""A longer ramp is a slope, and is not marked as a jump."""
MARKED_SLOTS = 12
_CHEQUER_M = 1.2
_YELLOW = (250, 214, 84)


def mark_level(placement: Placement) -> None:
    """Add all of the level's road markings."""
    level = placement.level
    if level.route:
        _mark_ends(placement, level.route.road)
        for branch in level.route.branches:
            if branch.compulsory:
                _mark_joker(placement, level.route.road, branch.road)
    for height_shape in level.height_shapes:
        if height_shape.patch.shape == "ramp" and height_shape.patch.length_m < MAX_JUMP_LENGTH_M:
            _mark_jump(placement, height_shape)


def _mark_ends(placement: Placement, road: Road) -> None:
    ends = [(0.0, "START", 5.0)] + ([] if road.closed else [(road.length, "FINISH", -5.0)])
    for s, word, word_m in ends:
        index = road.index_at(s)
        width, middle = road.lefts[index] + road.rights[index], (road.lefts[index] - road.rights[index]) / 2
        count = round(width / _CHEQUER_M)
        for tile in range(count):
            x, y, heading = road.pose(s, middle + _CHEQUER_M * (tile - (count - 1) / 2))
            placement.add_item(SceneryItem(x, y, "chequer", 1.02, PAPER, round(degrees(heading))))
        x, y, heading = road.pose(s + 0.8 * word_m, middle)
        placement.write(word, x, y, degrees(heading) - 90.1, min(2.4, 0.75 * width / len(word)), PAPER)
    for slot in range(MARKED_SLOTS):
        x, y, heading = placement.level.grid_pose(slot, MARKED_SLOTS)
        x, y = x + 1.6 * cos(heading), y + 1.6 * sin(heading)
        placement.add_item(SceneryItem(x, y, "slot", 1.6, PAPER, round(degrees(heading))))


def _mark_joker(placement: Placement, main: Road, joker: Road) -> None:
    """Arrows lead off the side of the main road to the word, and a board stands beside them."""
    hint, fork, side = main.nearest(*joker.pose(0)[:2]), 0.0, 1.0
    while fork < joker.length / 2:
        hint, _, offset = main.locate(*joker.pose(fork)[:2], hint)
        side = 1.0 if offset > 0 else -1.0
        if main.outside(hint, offset) > 0:
            break
        fork += joker.step
    half = joker.lefts[0] if side > 0 else joker.rights[0]
    for step in range(-6, 1):
        x, y, heading = joker.pose(fork + 4.5 * step, side * half * min(0.6, 0.12 * (1 - step)))
        placement.add_item(SceneryItem(x, y, "chevron", 1.8, JOKER_COLOR, round(degrees(heading))))
    x, y, heading = joker.pose(fork + 12)
    placement.write("JOKER", x, y, degrees(heading), 3.0, JOKER_COLOR)
    verge = placement.level.file.route.verge_m if placement.level.file.route else 0.0
    for s in (fork - 22, fork - 10, fork + 2):
        for room in (3.0, 4.5, 6.0):
            x, y, heading = joker.pose(s, side * (half + verge + room))
            if placement.try_add_structure("joker_board", x, y, degrees(heading)):
                break


def _mark_jump(placement: Placement, height_shape: HeightShape) -> None:
    """Chevrons up the ramp, and a striped lip."""
    c, s, lip = cos(height_shape.heading), sin(height_shape.heading), height_shape.patch.length_m / 2
    width, route = min(height_shape.width, 40), placement.level.route
    if route and height_shape.patch.at_m is not None:
        index = route.road.index_at(height_shape.patch.at_m)
        width = min(width, route.road.lefts[index] + route.road.rights[index])
    count, angle = round(width / PIECE_M), round(degrees(height_shape.heading))
    marks = [("lip", lip - 0.4, PIECE_M * (i - (count - 1) / 2), 1.2) for i in range(count)]
    lanes = (-3.2, 3.2) if width < 20 else (-7.5, -2.5, 2.5, 7.5)
    marks += [("chevron", lip * along, across, 1.5) for along in (-0.5, 0.0, 0.5) for across in lanes]
    for kind, along, across, radius in marks:
        x, y = height_shape.x + along * c - across * s, height_shape.y + along * s + across * c
        placement.add_item(SceneryItem(x, y, kind, radius, _YELLOW, angle))
