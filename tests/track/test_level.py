import math

import numpy as np
import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from racer.files.errors import InputError
from racer.track.level import Level

from support.builders import catalog, level, plain, ring, shipped_level

RING = level(route=ring(60, width_m=10, surface="gravel"))


def straight(first=None, last=None, **route):
    points = [{"x": 0, "y": 0, **(first or {})}, {"x": 200, "y": 0, **(last or {})}]
    return level(route={"closed": False, "points": points, **route})


def test_a_ring_of_points_makes_a_circle():
    road = RING.route.road
    assert road.length == approx(math.tau * 60, rel=0.001)
    assert road.curvature == approx(1 / 60, rel=0.02)


@given(st.floats(0, 376), st.floats(-12, 12), st.integers(-20, 20))
def test_locate_undoes_pose(s, offset, stale):
    road = RING.route.road
    _, found_s, found_offset = road.locate(*road.pose(s, offset)[:2], road.wrap(road.index_at(s) + stale))
    assert (road.gap(s, found_s), found_offset) == approx((0, offset), abs=0.03)


@given(st.floats(0, math.tau))
def test_the_surface_changes_at_the_edge_of_the_road(angle):
    found = [RING.ground.at(r * math.cos(angle), r * math.sin(angle))[3].id for r in (54.7, 55.3, 64.7, 65.3)]
    assert found == ["grass", "gravel", "gravel", "grass"]


def test_left_and_right_widths_differ():
    widths = {"left_m": 8, "right_m": 2}
    ground = straight(widths, widths).ground
    assert [ground.at(100, y)[3].id for y in (8.5, 7.5, -1.5, -2.5)] == ["grass", "tarmac", "tarmac", "grass"]


def test_height_and_banking_are_as_written():
    track = straight({"height_m": 500, "bank_deg": 10}, {"height_m": 520, "bank_deg": 10})
    tilt = math.tan(math.radians(10))
    assert track.ground.at(100.3, 2.2)[:3] == approx((510.03 - 2.2 * tilt, 0.1, -tilt), abs=0.005)


@given(st.integers(-3, 3), st.floats(-90, 90))
def test_the_ground_has_no_step_between_squares(chunk, along):
    ground, edge = shipped_level("col_des_aigles").ground, 32 * chunk
    assert ground.at(edge - 1e-6, along)[0] == approx(ground.at(edge + 1e-6, along)[0], abs=1e-3)
    assert ground.at(along, edge - 1e-6)[0] == approx(ground.at(along, edge + 1e-6)[0], abs=1e-3)


def test_later_patches_lie_on_top():
    patches = [
        {"surface": "ice", "center": [0, 0], "radius_m": 10},
        {"surface": "mud", "points": [[0, -20], [0, 20]], "width_m": 4},
        {"surface": "wet", "center": [0, 0], "radius_m": 30, "width_m": 4},
    ]
    ground = plain(patches=patches).ground
    assert [ground.at(x, 0)[3].id for x in (1, 5, 15, 30)] == ["mud", "ice", "tarmac", "wet"]


def test_a_long_straight_stays_straight_up_to_a_tight_corner():
    road = level(route={"closed": False, "points": [[0, 0], [400, 0], [410, 10], [410, 300]]}).route.road
    assert np.abs(road.y[road.x < 395]).max() < 3


@pytest.mark.parametrize("name", catalog().levels)
def test_no_barrier_stands_on_a_shipped_road(name):
    track = shipped_level(name)
    fences = shapely.union_all([shapely.LineString(barrier.points) for barrier in track.barriers])
    for road in track.route.roads if track.route else ():
        room = shapely.distance(fences, shapely.points(road.x, road.y))
        assert (room > np.minimum(road.left, road.right)).all()
        assert (road.line < road.left).all() and (road.line > -road.right).all()


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("[route]\npoints = [[0, 0], [90, 0]]", "line 3: route.points: a circuit needs 3"),
        (
            "[route]\npoints = [\n[0, 0],\n[90, nan],\n[0, 90]]",
            "line 5: route.points[2].y: expected a finite number",
        ),
        ("[route]\npoints = [[0, 0], [1e9, 0], [0, 90]]", "outside the range -200000 to 200000"),
        ("[route]\npoints = [[0, 0], [1, 0], [0, 1]]", "points are in metres"),
        ("[route]\npoints = [[0, 0, 5], [90, 0], [0, 90]]", "this has 3 numbers"),
        (
            "[route]\nwidht_m = 3\npoints = []",
            "line 3: route.widht_m: unknown key 'widht_m'; did you mean 'width_m'?",
        ),
        ('ground = "gravle"', "line 2: ground: unknown surface 'gravle'; did you mean 'gravel'?"),
        ('[[patches]]\nsurface = "ice"', "line 2: patches[1]: a patch needs either"),
        (
            '[[heights]]\nshape = "hill"\nheight_m = 1\nlength_m = 9\nat_m = 5',
            "line 6: heights[1].at_m: there is no route",
        ),
        ("arena = [[0, 0], [9, 9], [9, 0], [0, 9]]", "crosses itself"),
        ("arena = [[10, 10], [90, 10], [90, 90]]", "the start is outside the arena"),
    ],
)
def test_a_bad_level_is_refused_with_its_line(tmp_path, text, words):
    path = tmp_path / "bad.toml"
    path.write_text(f"format = 1\n{text}\n")
    with pytest.raises(InputError) as error:
        Level.read(path)
    assert words in str(error.value) and "bad.toml" in str(error.value)
