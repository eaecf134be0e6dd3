"""Laps are earned. Each test carries a car along a path, and asks the marshals what they saw."""

import math
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from racer.race.ai.driver import AiDriver

from support.builders import level, ring, run_out, solo

OPEN_RING = level(route=ring(60, verge_m=80))
HAIRPIN = level(
    route={
        "verge_m": 20,
        "points": [
            [0, 0],
            [100, 0],
            [200, 0],
            [213, 13],
            [200, 26],
            [100, 26],
            [0, 26],
            [-100, 26],
            [-113, 13],
            [-100, 0],
        ],
    }
)


def carry(session, path):
    competitor = session.race.competitors[0]
    for start, end in pairwise([(competitor.vehicle.x, competitor.vehicle.y), *path]):
        steps = max(1, math.ceil(math.dist(start, end) / 0.5))
        for step in range(1, steps + 1):
            competitor.vehicle.place(
                *(a + (b - a) * step / steps for a, b in zip(start, end, strict=True)), 0
            )
            session.step()
    for _ in range(4):
        session.step()
    return competitor


def arc(start, end, radius=60):
    step = 5 if end > start else -5
    return [
        (radius * math.cos(math.radians(a)), radius * math.sin(math.radians(a)))
        for a in range(start, end + step, step)
    ]


@pytest.mark.parametrize(
    ("path", "laps"),
    [
        pytest.param(arc(0, 365), 1, id="honest"),
        pytest.param(arc(0, 90) + arc(95, 200, 74) + arc(205, 365), 1, id="running wide"),
        pytest.param(arc(0, 90) + arc(95, 150, 50) + arc(155, 365), 1, id="two wheels inside"),
        pytest.param(arc(0, 320) + arc(325, 365, 75), 1, id="finishing outside the road"),
        pytest.param(arc(0, 335) + arc(340, 365, 48), 1, id="finishing inside the road"),
        pytest.param((arc(0, 20) + arc(15, -20)) * 3 + arc(-15, 20), 0, id="shuffling over the line"),
        pytest.param(arc(-5, -370) + arc(-365, -340), 0, id="a lap backwards"),
        pytest.param(arc(0, 370) + arc(365, 340) + arc(345, 370), 1, id="crossing twice"),
        pytest.param(arc(0, 90) + arc(270, 365), 0, id="straight across the infield"),
        pytest.param(arc(0, 60) + arc(200, 365), 0, id="a chord"),
        pytest.param(arc(0, 10) + arc(15, 350, 30) + arc(355, 365), 0, id="a small circle"),
        pytest.param(arc(0, 60) + arc(200, 200) + arc(55, 365), 1, id="going back after a cut"),
    ],
)
def test_laps(path, laps):
    assert len(carry(solo(OPEN_RING, laps=None), path).laps) == laps


def test_a_hairpin_cannot_be_skipped():
    session = solo(HAIRPIN, laps=None)
    competitor = carry(session, [(150, 0), (150, 26), (-100, 26), (-113, 13), (-100, 0), (10, 0)])
    assert competitor.laps == []


def test_a_cut_ends_in_a_rescue_behind_where_it_began():
    session = solo(OPEN_RING)
    competitor = carry(session, arc(0, 90) + arc(270, 270))
    assert competitor.progress.cut
    for _ in range(600):
        session.step()
    assert competitor.rescues == 1 and not competitor.progress.cut
    assert 80 < math.degrees(math.atan2(competitor.vehicle.y, competitor.vehicle.x)) < 90


@given(st.lists(st.tuples(st.floats(-75, 75), st.floats(-75, 75)), min_size=1, max_size=2), st.integers(1, 3))
def test_a_rescue_never_gains_ground(path, presses):
    session = solo(OPEN_RING, laps=None)
    competitor = carry(session, path)
    for _ in range(presses):
        before = competitor.distance
        session.race.referee.rescue(competitor)
        carry(session, [])
        assert competitor.distance < before
        assert math.hypot(competitor.vehicle.x, competitor.vehicle.y) == approx(60, abs=0.2)


def test_progress_never_jumps_at_a_crossing():
    turns = [math.tau * i / 20 for i in range(20)]
    eight = level(route={"points": [[110 * math.cos(a), 50 * math.sin(2 * a)] for a in turns]})
    session, distances = solo(eight, AiDriver()), []
    while not session.race.over:
        session.step()
        distances.append(session.race.competitors[0].distance)
    assert all(-0.01 < after - before < 2 for before, after in pairwise(distances))
    assert session.race.competitors[0].finish_time and session.race.competitors[0].wall_hits == 0


def test_a_branch_is_an_honest_way_round():
    detour = [[0, 60], [-35, 75], [-70, 70], [-78, 35], [-60, 0]]
    track = level(route=ring(60, branches={"joker": {"points": detour}}))
    joker = track.route.branches[0].road
    competitor = carry(solo(track), arc(0, 90) + list(zip(joker.x, joker.y, strict=True)) + arc(185, 365))
    assert len(competitor.laps) == 1 and competitor.progress.branches_taken == ["joker"]
    assert run_out(solo(track, AiDriver())).competitors[0].progress.branches_taken == []


def test_in_free_driving_a_car_that_wandered_off_is_timed_afresh_from_the_line():
    session = solo(OPEN_RING, laps=None)
    competitor = carry(session, arc(0, 90) + arc(270, 355))
    crossing = session.race.time
    carry(session, arc(0, 365))
    assert competitor.laps == [approx(session.race.time - crossing, abs=0.3)]
