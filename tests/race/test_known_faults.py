"""Faults that other racers are known for."""

import math

import pytest
import shapely

from racer.api import Controls
from racer.race.ai.driver import AiDriver
from racer.race.driver_interface import ScriptedDriver
from racer.race.rules import Rules
from racer.track.barriers import BARRIER_RADIUS_M

from support.builders import build, field, level, ring, run_out, solo

STRAIGHT = {"closed": False, "points": [[0, 0], [160, 0]]}


def walls(*lines):
    return {"barriers": [{"points": line} for line in lines]}


# The things on the straight, and the place and heading of a car that is caught in them.
TRAPS = {
    "crosswise in a gap": (walls([[50, 2.65], [70, 2.65]], [[50, -2.65], [70, -2.65]]), (60, 0, 90)),
    "askew in a gap": (walls([[50, 2.4], [70, 2.4]], [[50, -2.4], [70, -2.4]]), (60, 0, 130)),
    "nose first in a V": (walls([[52, 2.2], [62, 0], [52, -2.2]]), (53.5, 0, 0)),
    "in a V beside the road": (walls([[45, 6], [65, 11.6]]), (50, 9.8, 5)),
    "between two rocks": (
        {"props": [{"kind": "rock", "at": [60, y], "radius_m": 1.5} for y in (-1, 2.9)]},
        (57.5, 1, 0),
    ),
    "boxed in": (walls([[56, 2], [64, 2], [64, -2], [56, -2], [56, 2]]), (60, 0, 0)),
    "on a ramp's lip": (
        {"heights": [{"shape": "ramp", "at_m": 56, "length_m": 5, "height_m": 3}]},
        (61, 0, 0),
    ),
}


def trapped(name, driver, car="wrc", **route):
    things, (x, y, degrees) = TRAPS[name]
    session = solo(level(route=STRAIGHT | route, relief_m=0, **things), driver, car=build(car=car))
    competitor = session.race.competitors[0]
    competitor.vehicle.place(x, y, math.radians(degrees))
    competitor.progress.restart(x, x, y)
    return session, competitor


@pytest.mark.slow
@pytest.mark.parametrize("car", ["wrc", "hover"])
@pytest.mark.parametrize("trap", TRAPS)
def test_a_wedged_ai_car_gets_out_or_is_rescued_and_finishes(trap, car):
    session, competitor = trapped(trap, AiDriver(), car)
    run_out(session)
    assert competitor.finish_time < 35 and competitor.rescues <= 1


@pytest.mark.parametrize("trap", TRAPS)
def test_a_rescue_sets_a_player_down_clear_and_able_to_drive_off(trap):
    session, competitor = trapped(trap, ScriptedDriver(lambda time, competitor: Controls(throttle=0.6)))
    file, car = session.race.level.file, competitor.vehicle
    solids = [
        shapely.LineString(barrier.points).buffer(BARRIER_RADIUS_M) for barrier in session.race.level.barriers
    ]
    solids += [shapely.Point(prop.at).buffer(prop.radius_m) for prop in file.props]
    for _ in range(4):
        before = competitor.distance
        session.race.referee.rescue(competitor)
        body = shapely.box(car.x - 2.4, car.y - 1, car.x + 2, car.y + 1)
        assert competitor.distance < before and not any(body.intersects(solid) for solid in solids)
        assert abs(car.pitch) < 0.01
    session, competitor = trapped(trap, session.drivers[0])
    session.race.referee.rescue(competitor)
    start = competitor.vehicle.x
    while session.race.time < 4 and competitor.vehicle.x < start + 8:
        session.step()
    assert competitor.vehicle.x > start + 8 and competitor.wall_hits == 0


def test_a_rescue_on_an_icy_climb_goes_back_to_where_the_car_can_start():
    hill = {"shape": "ramp", "at_m": 40, "length_m": 30, "height_m": 9, "top_m": 100}
    track = level(route=STRAIGHT | {"surface": "ice"}, relief_m=0, heights=[hill])
    session = solo(track, ScriptedDriver(lambda time, competitor: Controls(throttle=0.3)))
    competitor = session.race.competitors[0]
    x = next(x for x in range(160) if track.ground.at(x, 0)[0] > 5)
    competitor.progress.restart(x, x, 0)
    session.race.referee.rescue(competitor)
    while session.race.time < 1.5:
        session.step()
    assert competitor.vehicle.speed > 1


@pytest.mark.slow
@pytest.mark.parametrize("cars", [1, 2])
@pytest.mark.parametrize("route", [ring(30), STRAIGHT], ids=["circuit", "stage"])
def test_a_race_of_one_or_two_runs_on_well_past_the_finish(route, cars):
    entries = [(build(), AiDriver(seed=slot)) for slot in range(cars)]
    session = field(level(route=route), entries, Rules(1, countdown_s=0))
    events = session.run_to_end()
    results = [
        (competitor, competitor.race_time, [*competitor.laps]) for competitor in session.race.standings
    ]
    end = session.race.time + 25
    while session.race.time < end:
        events += session.step()
    for competitor in session.race.competitors:
        events += session.step({competitor.index: Controls(rescue=True)})
        assert session.race.frame(competitor)["finished"] == 1 and competitor.rescues == 0
    assert [
        (competitor, competitor.race_time, competitor.laps) for competitor in session.race.standings
    ] == results
    assert [competitor.position for competitor in session.race.standings] == [1, 2][:cars]
    kinds = [event.kind for event in events]
    assert (kinds.count("finish"), kinds.count("end"), kinds.count("wall_hit")) == (cars, 1, 0)
