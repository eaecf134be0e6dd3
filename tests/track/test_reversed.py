"""Levels raced backwards."""

import math
from random import Random

import numpy as np
import pytest
from pytest import approx

from racer.game.scenery import Scenery
from racer.race.ai.driver import AiDriver
from racer.replay.replay_file import read_replay
from racer.sim import InputError, Simulation
from racer.track.pace_notes import pace_notes
from racer.track.reversed_level import in_direction
from racer.track.reversibility import why_not_reversible

from support.builders import catalog, cli_json, level, refused, run_out, shipped_level, solo, write_level

STRAIGHT = {"closed": False, "points": [[0, 0], [200, 0]]}


def ramp(**changes):
    return {"shape": "ramp", "at_m": 100, "length_m": 12, "height_m": 1.2, **changes}


def scenery(track):
    west, south, east, north = (math.floor(edge / 16) for edge in track.arena.buffer(20).bounds)
    items = Scenery(track)._placement.items
    return {item for x in range(west, east + 1) for y in range(south, north + 1) for item in items[x, y]}


@pytest.mark.parametrize("name", ["thunder_bowl", "frost_line"])
def test_each_place_on_the_road_is_the_same_place_facing_the_other_way(name):
    forward = shipped_level(name)
    back = in_direction(forward, True)
    there, here, random = forward.route.road, back.route.road, Random(1)
    assert back.ground is forward.ground and in_direction(back, False) is forward
    for _ in range(50):
        s, offset = random.uniform(0, there.length), random.uniform(-4, 4)
        (*at, heading), (*same, turned) = there.pose(s, offset), here.pose(there.length - s, -offset)
        assert same == approx(at, abs=1e-6) and math.cos(heading - turned) == approx(-1)
        i, j = there.index_at(s), here.index_at(there.length - s)
        assert (here.lefts[j], here.surface[j]) == (there.rights[i], there.surface[i])
        for column in ("curvature", "grade", "cross_slope"):
            assert getattr(here, column)[j] == -getattr(there, column)[i]


def test_a_joker_leaves_where_it_rejoined_and_the_calls_change_sides():
    forward = shipped_level("dockside")
    back = in_direction(forward, True)
    (old,), (new,) = forward.route.branches, back.route.branches
    assert back.route.road.pose(new.leaves_m)[:2] == approx(old.road.pose(old.road.length)[:2], abs=4)
    assert new.side == -old.side
    calls = [[note.side for note in pace_notes(each) if note.grade] for each in (forward, back)]
    assert np.sign(sum(calls[1])) == -np.sign(sum(calls[0])) != 0


def test_scenery_stays_and_what_points_the_way_turns_round():
    forward = shipped_level("dockside")
    before, after = scenery(forward), scenery(in_direction(forward, True))
    changed = {item.kind.split()[0] for item in before ^ after}
    assert changed <= {"arrows", "chequer", "chevron", "joker_board", "letter", "lip", "slot"}
    boards = [{item[:2]: item.degrees for item in each if "arrows" in item.kind} for each in (before, after)]
    assert boards[0] and boards[1] == {at: (turn + 180) % 360 for at, turn in boards[0].items()}


def test_signs_and_jump_markings_are_for_the_direction_that_is_raced():
    signs = [
        {"kind": "sign", "at_m": 50, "text": "AHEAD"},
        {"kind": "sign", "at_m": 150, "text": "BACK", "direction": "Reverse"},
        {"kind": "sign", "at": [20, 9], "text": "NAME"},
    ]
    forward = level(route=STRAIGHT, props=signs, heights=[ramp(back_m=8, top_m=4)])
    for reverse, text, lip_x, degrees in ((False, "AHEAD", 105.6, 0), (True, "BACK", 110.4, 180)):
        items = scenery(in_direction(forward, reverse))
        assert {item.text for item in items if item.kind == "sign"} == {text, "NAME"}
        assert {(round(i.x, 1), i.degrees) for i in items if i.kind == "lip"} == {(lip_x, degrees)}


@pytest.mark.parametrize(
    ("keys", "reason"),
    [
        ({"heights": [ramp()]}, "jump at 106 m is a 30% slope"),
        ({"heights": [ramp(back_m=4.8)]}, ""),
        ({"heights": [ramp(length_m=4)]}, ""),
        ({"heights": [ramp(offset_m=40)]}, ""),
        ({"heights": [ramp(at_m=None, center=[100, 0], heading_deg=180)]}, ""),
        ({"heights": [ramp()], "reversible": True}, ""),
        ({"reversible": False}, "reversible = false"),
        ({"route": None}, "no route"),
    ],
)
def test_a_steep_far_side_or_the_file_forbids_it(keys, reason):
    found = why_not_reversible(level(**{"route": STRAIGHT} | keys))
    assert reason in found and bool(found) == bool(reason)


def test_every_shipped_level_allows_it():
    assert not any(why_not_reversible(shipped_level(name)) for name in catalog().levels)


def test_the_ai_gets_round_with_a_jump_and_a_joker():
    (car,) = run_out(solo(in_direction(shipped_level("dockside"), True), AiDriver())).competitors
    assert car.finish_time and not (car.rescues or car.penalty_s)


def test_the_commands_and_the_simulation_take_it_and_its_replay_reruns(home):
    write_level(home)
    write_level(home, "one_way", reversible=False)
    race, file = ("race", "--headless", "--opponents", 0, "--reverse", "--level"), home / "back.replay"
    assert cli_json(*race, "sprint", "--record", file)["level"] == "sprint"
    replay = read_replay(file)
    assert replay.level.is_reversed and replay.poses[0, 0, 0] > 40 > replay.poses[-1, 0, 0]
    assert cli_json("rerun", file, "--headless")["diverges"] is None
    assert "cannot be raced backwards" in refused(*race, "one_way")
    assert "cannot be raced backwards" in refused("lab", "run", "lap", "--reverse", "--level", "one_way")
    back = Simulation(level="sprint", reverse=True)
    assert back.road_ahead(25).x == approx(20, abs=0.1)
    with pytest.raises(InputError, match="same arguments"):
        back.load_state(Simulation(level="sprint").save_state())
