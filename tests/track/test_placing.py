"""Places along the route, rows of props, areas and a level's look."""

import numpy as np
import pytest
from pytest import approx

from racer.files.errors import InputError
from racer.track.landscapes import landscapes
from racer.track.level import Level

from support.builders import level, ring

STRAIGHT = {"closed": False, "surface": "gravel", "points": [[0, 0], [200, 0]]}
ROUTE = "route = { closed = false, points = [[0, 0], [200, 0]] }\n"


def test_a_row_is_spelt_out_along_the_road_or_across_the_map():
    props = [
        {"kind": "cone", "at_m": -10, "to_m": 10, "offset_m": 8, "to_offset_m": 4, "count": 3},
        {"kind": "bale", "at": [0, 20], "to": [6, 28], "count": 2},
    ]
    placed = [prop.at for prop in level(route=STRAIGHT, props=props).file.props]
    assert np.array(placed) == approx(np.array([[-10, 8], [0, 6], [10, 4], [0, 20], [6, 28]]))


def test_structures_face_the_road_from_either_side():
    props = [{"kind": "chalet", "at_m": 50, "offset_m": offset} for offset in (-20, 20)]
    assert [prop.heading_deg for prop in level(route=STRAIGHT, props=props).file.props] == approx([0, 180])


def test_a_stripe_follows_a_bend():
    patch = {"surface": "ice", "at_m": 20, "to_m": 120, "offset_m": -3, "width_m": 3}
    track = level(route=ring(60), patches=[patch])
    spots = ((70, -3), (70, 0), (130, -3))
    assert [track.ground.at(*track.route.road.pose(*at)[:2])[3].id for at in spots] == [
        "ice",
        "tarmac",
        "tarmac",
    ]


def test_a_tapered_stripe_is_widest_in_the_middle():
    patch = {"surface": "ice", "at_m": 20, "to_m": 120, "width_m": 8, "taper": True}
    ground = level(route=STRAIGHT, patches=[patch]).ground
    assert [ground.at(*at)[3].id for at in ((70, 3.5), (26, 3.5), (26, 0))] == ["ice", "gravel", "ice"]


@pytest.mark.parametrize("ford", [False, True])
def test_water_crosses_the_road_only_where_the_road_is_wet(ford):
    stream = {"points": [[100, -40], [100, 40]], "width_m": 12}
    patches = [{"surface": "wet", **stream}] * ford
    track = level(route=STRAIGHT, areas=[{"kind": "water", **stream}], patches=patches)
    ((_, inside),) = track.decor.areas(np.array([100.0, 100.0]), np.array([0.0, 30.0]))
    assert (inside > 0).tolist() == [ford, True]


def test_a_look_changes_only_what_it_names():
    changed = level(route=STRAIGHT, look={"woods": 0}).landscape
    assert changed == landscapes()["forest"].model_copy(update={"woods": 0})


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (
            'props = [{ kind = "chalett", at = [0, 0] }]',
            "line 2: props[1].kind: unknown prop 'chalett'; did you",
        ),
        ('props = [{ kind = "cone" }]', "line 2: props[1]: give either at or at_m"),
        ('props = [{ kind = "cone", at = [0, 0], at_m = 4 }]', "give either at or at_m"),
        ('props = [{ kind = "cone", at = [0, 0], offset_m = 4 }]', "need at_m"),
        (
            'props = [{ kind = "cone", at = [0, 0], count = 3 }]',
            "a row needs a count of 2 or more, and an end",
        ),
        ('props = [{ kind = "cone", at_m = 0, to = [0, 0], count = 3 }]', "a row runs from"),
        ('props = [{ kind = "cone", at_m = 5 }]', "line 2: props[1].at_m: there is no route"),
        (
            ROUTE + 'props = [{ kind = "cone", at_m = 500 }]',
            "line 3: props[1].at_m: the route runs from -90 to 290",
        ),
        (ROUTE + 'areas = [{ kind = "water", at_m = 9, to_m = 5, width_m = 9 }]', "to_m must not be less"),
        (ROUTE + 'patches = [{ surface = "ice", at_m = 5, to_m = 9 }]', "needs width_m"),
        ('areas = [{ kind = "lava", center = [0, 0], radius_m = 9 }]', "areas[1].kind: expected 'water'"),
        ("props = [" + '{ kind = "cone", at = [0, 0], to = [9, 9], count = 200 },' * 26 + "]", "5200 props"),
        ('areas = [{ kind = "ice", center = [0, 0], radius_m = 9, taper = true }]', "only a stripe"),
        ("[look]\nwoods = 2", "line 3: look.woods: 2 is outside the range 0 to 1"),
        ('[look]\nrock_color = "red"', "line 3: look.rock_color: expected a colour"),
        ('[look]\nroadside = ["cone"]', "unknown structure 'cone'"),
    ],
)
def test_a_mistake_is_refused_with_its_line(tmp_path, text, words):
    path = tmp_path / "bad.toml"
    path.write_text(f"format = 1\n{text}\n")
    with pytest.raises(InputError) as error:
        Level.read(path)
    assert words in str(error.value)
