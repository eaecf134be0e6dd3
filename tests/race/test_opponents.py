"""Opponents race each other and the player, and keep out of trouble. tools/fields.py does it at length."""

import math
import runpy
from itertools import pairwise
from pathlib import Path

import pytest

from racer.api import Controls
from racer.race.ai.difficulty_levels import SKILLS
from racer.race.ai.driver import AiDriver
from racer.race.ai.path_following import steer_to_follow
from racer.race.ai.speed_profile import plan_lanes
from racer.race.driver_interface import ScriptedDriver
from racer.race.rules import Rules

from support.builders import build, field, level, run_out, shipped_level, solo

FIELDS = runpy.run_path(str(Path(__file__).parents[2] / "tools" / "fields.py"))
PARKED = ScriptedDriver(lambda time, competitor: Controls(brake=1))
BEND = [[0, 0], [130, 0], [160, 12], [172, 42], [172, 120]]


def staged(track, *cars):
    """A race with each of (driver, distance, offset, speed, degrees off the road's heading) under way."""
    session = field(track, [(build(), driver) for driver, *_ in cars], Rules(1, countdown_s=0))
    for competitor, (_, s, offset, speed, degrees) in zip(session.race.competitors, cars, strict=True):
        x, y, heading = track.route.road.pose(s, offset)
        competitor.vehicle.place(x, y, heading + math.radians(degrees), speed)
        competitor.progress.restart(s, x, y)
    # Past the start, where drivers hold their grid lanes.
    session.race.ticks = 600
    return session


def hits_until(session, done, seconds=25):
    hits, end = [], session.race.time + 5 + seconds
    while not done():
        hits += [event for event in session.step() if event.kind.endswith("_hit")]
        assert session.race.time < end
    return hits


@pytest.mark.long
def test_a_full_grid_races_cleanly():
    outcome = FIELDS["run"](FIELDS["RaceJob"]("dockside", ["rx"], "medium", 1, 12, 1))
    assert (outcome.finished, outcome.clean, outcome.jokers_missed, outcome.wall_hits) == (12, 12, 0, 0)
    assert outcome.passes >= 5 and outcome.crashes <= 1


@pytest.mark.long
@pytest.mark.parametrize(("name", "car"), [("proving_ground", "wrc"), ("skyhook", "hover")])
def test_skill_levels_are_clearly_ordered(name, car):
    laps = [FIELDS["lap_time"](FIELDS["RaceJob"](name, [car], skill, 0, 1, 1)) for skill in SKILLS]
    assert all(slower > 1.04 * quicker for slower, quicker in pairwise(laps))


@pytest.mark.long
def test_the_quickest_car_comes_through_from_the_back_of_a_narrow_circuit():
    entries = [(build(), AiDriver(skill, seed)) for seed, skill in enumerate([0.7, 0.72, 0.74, 0.9])]
    session = field(shipped_level("col_des_aigles"), entries, Rules(1, countdown_s=0))
    assert hits_until(session, lambda: session.race.competitors[-1].position == 1, 50) == []


@pytest.mark.long
@pytest.mark.parametrize("surface", ["tarmac", "snow"])
@pytest.mark.parametrize(
    ("s", "offset", "degrees"), [(100, 0, 90), (150, 3, 180), (170, 1, 60), (195, -3, 0)]
)
def test_a_stopped_car_is_driven_round(surface, s, offset, degrees):
    track = level(route={"closed": False, "points": BEND, "surface": surface})
    session = staged(
        track, (PARKED, s, offset, 0, degrees), (AiDriver(), 20, 0, 18, 0), (AiDriver(), 8, 0, 18, 0)
    )
    assert (
        hits_until(
            session, lambda: min(competitor.distance for competitor in session.race.competitors[1:]) > s + 10
        )
        == []
    )


def test_it_waits_behind_a_player_who_brakes_hard_on_a_narrow_road():
    lane = level(route={"closed": False, "points": [[0, 0], [400, 0]], "width_m": 4}, relief_m=0)
    player = ScriptedDriver(
        lambda time, competitor: Controls(brake=0.6) if 8 < time < 12 else Controls(throttle=0.35)
    )
    session = staged(lane, (player, 20, 0, 20, 0), (AiDriver(), 8, 0, 20, 0))
    assert hits_until(session, lambda: session.race.time > 15) == []
    assert session.race.competitors[1].vehicle.speed > 5


@pytest.mark.long
def test_a_car_parked_across_a_narrow_road_does_not_stop_the_race():
    lane = level(route={"closed": False, "points": [[0, 0], [150, 0]], "width_m": 4, "verge_m": 0.5})
    session = staged(lane, (PARKED, 70, 0, 0, 90), (AiDriver(), 20, 0, 15, 0), (AiDriver(), 8, 0, 15, 0))
    hits = hits_until(
        session, lambda: all(competitor.finish_time for competitor in session.race.competitors[1:]), 70
    )
    assert all(hit.value < 5 for hit in hits)


def test_it_leaves_room_for_a_car_alongside():
    """The other car holds the inside, where the racing line would go."""
    track = level(route={"closed": False, "points": BEND}, relief_m=0)
    road, overlaps = track.route.road, []

    def shadow(time, competitor):
        car, rival = competitor.vehicle, session.race.competitors[0]
        x, y, _ = road.pose(competitor.distance + 10, 3.5)
        error = math.atan2(y - car.y, x - car.x) - car.heading - car.slip_angle
        lag = rival.distance - competitor.distance + rival.vehicle.speed - car.speed
        overlaps.append(abs(rival.distance - competitor.distance) < 4)
        pedal = max(-0.6, min(1.0, lag))
        return Controls(throttle=max(0, pedal), brake=max(0, -pedal), steer=steer_to_follow(car, error / 5))

    session = staged(track, (AiDriver(0.55), 90, -2, 18, 0), (ScriptedDriver(shadow), 90, 3.5, 18, 0))
    assert hits_until(session, lambda: session.race.competitors[0].distance > 210) == []
    assert sum(overlaps) > 0.9 * len(overlaps)


@pytest.mark.parametrize("late_m", [-6, -3, 0, 3, 6])
def test_cars_that_meet_at_a_crossing_miss_each_other(late_m):
    turns = [math.tau * i / 20 for i in range(20)]
    eight = level(route={"points": [[130 * math.cos(a), 60 * math.sin(2 * a)] for a in turns]}, relief_m=0)
    first, second = eight.route.length / 4, eight.route.length * 3 / 4
    session = staged(eight, (AiDriver(), first - 70, 0, 18, 0), (AiDriver(), second - 70 - late_m, 0, 18, 0))
    one, other = session.race.competitors
    assert hits_until(session, lambda: one.distance > first + 15 and other.distance > second + 15, 6) == []


@pytest.mark.parametrize("late_m", [-8, -4, 0, 4, 8, 12])
def test_a_car_leaving_the_joker_merges_without_a_touch(late_m):
    track = shipped_level("thunder_bowl")
    [joker], s = track.route.branches, track.route.branches[0].meets_m - 60
    exit_m = joker.leaves_m + joker.replaces_m
    start = exit_m - (joker.road.length - s) - late_m
    session = staged(track, (AiDriver(), 0, 0, 0, 0), (AiDriver(), start, 0, 18, 0))
    inside = session.race.competitors[0]
    inside.vehicle.place(*joker.road.pose(s), 18)
    inside.progress.restart(joker.main_s(s), inside.vehicle.x, inside.vehicle.y, joker)
    assert (
        hits_until(
            session,
            lambda: min(competitor.distance for competitor in session.race.competitors) > exit_m + 40,
            10,
        )
        == []
    )


@pytest.mark.parametrize("offset", [-2, 0, 3])
def test_a_rock_on_the_road_is_planned_for(offset):
    track = level(route={"closed": False, "points": BEND}, props=[{"kind": "rock", "at": [90, offset]}])
    competitor = run_out(solo(track, AiDriver())).competitors[0]
    assert competitor.finish_time < 16 and competitor.wall_hits == 0


@pytest.mark.parametrize(("surface", "slides"), [("gravel", True), ("tarmac", False)])
def test_it_slides_through_a_tight_turn_only_on_loose_ground(surface, slides):
    track = level(route={"closed": False, "points": BEND, "surface": surface}, relief_m=0)
    session, deepest = solo(track, AiDriver(0.9), car=build(surface=surface)), 0.0
    while not session.race.over:
        session.step()
        deepest = max(deepest, abs(session.race.competitors[0].vehicle.slip_angle))
    assert (deepest > math.radians(12)) == slides and session.race.competitors[0].wall_hits == 0


def test_equal_cars_share_one_plan():
    track = shipped_level("pine_hollow")
    session = field(track, [(build(car=car), PARKED) for car in ("wrc", "wrc", "hover")], Rules(1))
    one, same, other = (
        plan_lanes(track, track.route.road, competitor.vehicle) for competitor in session.race.competitors
    )
    assert one is same and one.line.speed != other.line.speed


@pytest.mark.parametrize("rival", [True, False])
def test_a_rival_covers_the_inside_of_a_turn_from_a_person_on_its_tail(rival):
    track = level(route={"closed": False, "points": BEND}, relief_m=0)

    def follow(time, competitor):
        car, leader = competitor.vehicle, session.race.competitors[0].vehicle
        gap, bearing = (
            math.dist((car.x, car.y), (leader.x, leader.y)),
            math.atan2(leader.y - car.y, leader.x - car.x),
        )
        pedal = 0.5 * (gap - 8) + leader.speed - car.speed
        return Controls(
            throttle=max(0, pedal),
            brake=max(0, -pedal),
            steer=steer_to_follow(car, (bearing - car.heading) / 8),
        )

    session = staged(
        track, (AiDriver(0.6, rival=rival), 60, -3, 20, 0), (ScriptedDriver(follow), 52, -3, 20, 0)
    )
    hits_until(session, lambda: session.race.competitors[0].distance > 128)
    assert session.drivers[0]._traffic.defending == rival and session.drivers[0]._traffic.side == rival
