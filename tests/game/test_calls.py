import math

import pytest
from pytest import approx

from racer.api import Frame
from racer.game.hud.messages.pace_notes import PaceNotes, pace_note_panel
from racer.track.pace_notes import pace_notes

from support.builders import catalog, level, shipped_level


def bend(radius, degrees, side=1, **more):
    """200 m east, an arc, and 200 m more."""
    turns = [math.radians(degrees) * step / 12 for step in range(13)]
    arc = [[radius * math.sin(a), side * radius * (1 - math.cos(a))] for a in turns]
    out = [
        [arc[-1][0] + d * math.cos(turns[-1]), arc[-1][1] + side * d * math.sin(turns[-1])]
        for d in (8, 20, 50, 200)
    ]
    return level(
        route={"closed": False, "points": [[-200, 0], [-50, 0], [-20, 0], [-8, 0], *arc, *out]}, **more
    )


@pytest.mark.parametrize(
    ("radius", "degrees", "side", "words", "detail"),
    [
        (15, 180, 1, "Hairpin left", ""),
        (21, 90, -1, "Right 2", ""),
        (50, 90, 1, "Left 4", ""),
        (50, 150, -1, "Right 4", "long"),
        (140, 40, 1, "Left 6", ""),
    ],
)
def test_a_corner_is_called_by_its_radius_where_it_begins(radius, degrees, side, words, detail):
    (note,) = pace_notes(bend(radius, degrees, side))
    assert (note.words, note.detail, note.side) == (words, detail, side) and note.start_m == approx(
        200, abs=5
    )


def test_a_kink_is_not_called_but_a_jump_is():
    track = bend(400, 20, heights=[{"shape": "ramp", "at_m": 100, "length_m": 10, "height_m": 1}])
    assert [(note.words, note.start_m) for note in pace_notes(track)] == [("Jump", approx(105, abs=2))]


def frame(distance, speed, **more):
    quiet = dict.fromkeys(("finished", "off_route", "wrong_way", "jokers_due"), 0)
    return Frame(quiet | {"distance": distance, "ground_speed": speed} | more)


def test_a_call_comes_sooner_at_speed_and_goes_once_the_corner_is_reached():
    calls = PaceNotes(bend(30, 90))
    assert [len(calls.coming(frame(*at))) for at in ((100, 10), (100, 40), (190, 10), (225, 10))] == [
        0,
        1,
        1,
        0,
    ]


def test_the_joker_is_called_only_while_it_is_due():
    track = shipped_level("thunder_bowl")
    calls, at = PaceNotes(track), track.route.length + track.route.branches[0].leaves_m - 2
    kinds = [[note.kind for note in calls.coming(frame(at, 20, jokers_due=due))] for due in (1, 0)]
    assert "joker" in kinds[0] and "joker" not in kinds[1]


@pytest.mark.parametrize("name", catalog().levels)
def test_every_call_of_every_level_is_shown_on_the_way_round(name):
    track = shipped_level(name)
    calls = PaceNotes(track)
    shown = {
        note
        for at in range(0, round(track.route.length), 3)
        for note in calls.coming(frame(at, 25, jokers_due=1))
    }
    assert shown == set(pace_notes(track)) and len(shown) >= 3
    assert all(pace_note_panel(note, 1.0).width < 260 for note in shown)
