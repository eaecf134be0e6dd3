"""Levels whose every value is in range, but which no one could mean."""

import math
from random import Random

import pytest
import shapely

from racer.check.content import trial_race
from racer.files.errors import InputError
from racer.game.art.level_poster import paint_poster
from racer.track.barriers import BARRIER_RADIUS_M

from support.builders import catalog, level


def stage(*points, **more):
    return {"route": {"closed": False, "points": list(points), **more}}


def scribble(count, side):
    random = Random(1)
    return [[random.uniform(0, side), random.uniform(0, side)] for _ in range(count)]


ROAD = stage([0, 0], [4000, 0])
ICE = {"surface": "ice", "center": [0, 0]}
DETOUR = {"points": [[0, 0], [50, 30_000], [100, 0]]}


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (stage([0, 0], [1e9, 0]), "outside the range"),
        (stage([0, 0], [math.nan, 0]), "a finite number"),
        (stage(*([2e5 * (-1) ** i, i] for i in range(2501))), "must be from 30 m to 500 km"),
        (stage(*scribble(200, 100)), "too often"),
        (stage([0, 0], [400, 0], branches={"far": DETOUR}), "limit of 50 km"),
        ({"arena": [[-2e5, -2e5], [2e5, -2e5], [0, 2e5]]}, "limit of 200 km"),
        ({"barriers": [{"points": scribble(2500, 0.01)}]}, "2500 points lie near"),
        ({"barriers": [{"points": scribble(500, 40)}]}, "too many edges"),
        ({"props": [{"kind": "cone", "at": [9, 9]}] * 501}, "501 stand near"),
        ({"patches": [{**ICE, "radius_m": 9 + i} for i in range(51)]}, "51 overlap"),
        ({"patches": [{**ICE, "radius_m": 5000}] * 40}, "limit of 1000 km"),
        ({"areas": [{"kind": "water", "points": scribble(100, 900)}]}, "crosses itself"),
        (
            ROAD | {"patches": [{"surface": "ice", "at_m": 0, "to_m": 4000, "width_m": 2}] * 101},
            "101000 points",
        ),
        (ROAD | {"heights": [{"shape": "hill", "at_m": 9, "height_m": 1, "length_m": 9}] * 51}, "51 overlap"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_too_much_is_refused(data, words):
    with pytest.raises(InputError, match=words):
        level(**data)


@pytest.mark.parametrize(
    "data",
    [
        stage([0, 0], [200, 0], [0, 0]),
        {"route": {"points": [[0, 0], [100, 0], [200, 0]]}},
        stage({"x": 0, "y": 0, "height_m": -1000}, {"x": 30, "y": 0, "height_m": 9000}),
        {"arena": [[-2e4, -2e4], [2e4, -2e4], [0, 2e4]]},
        {
            "patches": [{"surface": "ice", "points": [[0, 0]] * 3}],
            "areas": [{"kind": "water", "points": [[0, 0]] * 3}],
        },
    ],
)
def test_an_odd_level_is_raced_and_has_a_poster(data):
    session = trial_race(catalog(), level=level(**data))
    for _ in range(60):
        session.step()
    assert math.isfinite(session.race.competitors[0].vehicle.z) and not session.race.faults
    assert paint_poster(session.race.level, 80, 60).size == (80, 60)


def test_a_long_roads_barriers_keep_their_distance_where_its_stretches_join():
    track = level(**stage(*([100 * i, 30 * math.sin(i)] for i in range(70)), width_m=8, verge_m=3))
    road = track.route.road
    (barrier,) = track.barriers
    room = shapely.distance(shapely.LineString(barrier.points), shapely.points(road.x, road.y))
    assert room == pytest.approx(4 + 3 + BARRIER_RADIUS_M, abs=0.15)
