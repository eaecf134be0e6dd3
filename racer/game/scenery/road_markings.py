"""Road markings: the start, the grid, jumps, and the entrance to a joker section."""

from math import cos, degrees, sin

from racer.game.art.props.lit_brush import PAPER
from racer.game.art.props.registry import PIECE_M
from racer.game.art.terrain.road import JOKER_COLOR
from racer.game.scenery.placement import Placement, SceneryItem
from racer.track.reversibility import ramp_crossings
from racer.track.road import Road
from racer.track.route import Branch
from racer.track.terrain.heights import HeightShape

MAX_JUMP_LENGTH_M = 25.0
"""Maximum length of a ramp that is marked as a jump, in metres. A longer ramp is only a slope."""
MARKED_SLOTS = 12
_CHEQUER_M = 1.2
_YELLOW = (250, 214, 84)


def mark_level(placement: Placement) -> None:
    """Add all of the level's road markings."""
    level = placement.level
    if level.route:
        _mark_ends(placement, level.route.road)
    forward = level.forward.route
    if forward and forward.branches:
        # The other direction's boards reserve ground too, so the remaining scenery is the same both ways.
        for route, is_reversed in ((forward, False), (forward.reversed(), True)):
            shown = is_reversed == level.is_reversed
            jokers = [branch for branch in route.branches if branch.compulsory]
            for joker in jokers:
                if shown:
                    _mark_joker(placement, joker)
                _add_joker_boards(placement, joker, shown)
        placement.random.seed(level.id)
    crossed = [crossing.ramp for crossing in ramp_crossings(level)] if level.is_reversed else []
    ramps = [shape for shape in level.height_shapes if shape.patch.shape == "ramp"]
    for ramp in ramps:
        driven = ramp.from_behind() if ramp in crossed else ramp
        if min(ramp.patch.length_m, driven.patch.length_m) < MAX_JUMP_LENGTH_M:
            _mark_jump(placement, driven)


def _mark_ends(placement: Placement, road: Road) -> None:
    ends = [(0.0, "START", 5.0)]
    if not road.closed:
        ends.append((road.length, "FINISH", -5.0))
    for s, word, word_m in ends:
        index = road.index_at(s)
        width = road.lefts[index] + road.rights[index]
        middle = (road.lefts[index] - road.rights[index]) / 2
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


def _mark_joker(placement: Placement, branch: Branch) -> None:
    """Paint arrows that lead from the main road onto a joker (a compulsory detour), and the word JOKER."""
    joker = branch.road
    fork = branch.parts_m
    side = branch.side
    half = joker.lefts[0] if side > 0 else joker.rights[0]
    for step in range(-6, 1):
        x, y, heading = joker.pose(fork + 4.5 * step, side * half * min(0.6, 0.12 * (1 - step)))
        placement.add_item(SceneryItem(x, y, "chevron", 1.8, JOKER_COLOR, round(degrees(heading))))
    x, y, heading = joker.pose(fork + 12)
    placement.write("JOKER", x, y, degrees(heading), 3.0, JOKER_COLOR)


def _add_joker_boards(placement: Placement, branch: Branch, shown: bool) -> None:
    """Add signs beside the entrance of a joker, which is a compulsory detour from the main road.

    If `shown` is false, only reserve the ground that the signs would stand on.
    """
    joker = branch.road
    fork = branch.parts_m
    side = branch.side
    half = joker.lefts[0] if side > 0 else joker.rights[0]
    verge = placement.level.file.route.verge_m if placement.level.file.route else 0.0
    for s in (fork - 22, fork - 10, fork + 2):
        for room in (3.0, 4.5, 6.0):
            x, y, heading = joker.pose(s, side * (half + verge + room))
            if placement.has_room("joker_board", x, y, degrees(heading)):
                if shown:
                    placement.add_structure("joker_board", x, y, degrees(heading))
                else:
                    placement.claim("joker_board", x, y, degrees(heading))
                break


def _mark_jump(placement: Placement, height_shape: HeightShape) -> None:
    """Add chevrons up a ramp, and stripes along its lip."""
    c, s = cos(height_shape.heading), sin(height_shape.heading)
    lip = height_shape.patch.length_m / 2
    width = min(height_shape.width, 40)
    route = placement.level.forward.route
    if route and height_shape.patch.at_m is not None:
        index = route.road.index_at(height_shape.patch.at_m)
        width = min(width, route.road.lefts[index] + route.road.rights[index])
    count = round(width / PIECE_M)
    angle = round(degrees(height_shape.heading))
    marks = [("lip", lip - 0.4, PIECE_M * (i - (count - 1) / 2), 1.2) for i in range(count)]
    lanes = (-3.2, 3.2) if width < 20 else (-7.5, -2.5, 2.5, 7.5)
    marks += [("chevron", lip * along, across, 1.5) for along in (-0.5, 0.0, 0.5) for across in lanes]
    for kind, along, across, radius in marks:
        x, y = height_shape.x + along * c - across * s, height_shape.y + along * s + across * c
        placement.add_item(SceneryItem(x, y, kind, radius, _YELLOW, angle))
