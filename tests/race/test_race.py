import math

import pytest
from pytest import approx

from racer.api import Controls
from racer.race.ai.driver import AiDriver
from racer.race.driver_interface import ScriptedDriver
from racer.race.rules import Rules
from racer.session.race_config import RaceConfig
from racer.session.race_session import RaceSession

from support.builders import (
    VehicleRig,
    build,
    catalog,
    field,
    level,
    plain,
    ring,
    run_out,
    shipped_level,
    solo,
)

STAGE = {"closed": False, "points": [[0, 0], [100, 0], [160, 40], [260, 40]]}


@pytest.mark.long
def test_four_ai_cars_finish_two_laps():
    race = run_out(
        RaceConfig(
            catalog=catalog(), level=shipped_level("millpond"), car="wrc", rules=Rules(2), opponents=3, seed=1
        ).start()
    )
    assert [competitor.position for competitor in race.standings] == list(range(1, 5))
    times = [competitor.finish_time for competitor in race.standings]
    assert times == sorted(times)
    for competitor in race.competitors:
        assert len(competitor.laps) == 2 and sum(competitor.laps) == approx(competitor.finish_time)
        assert competitor.rescues == 0
    assert race.standings != race.competitors, "nobody overtook"


def test_the_seed_decides_the_race():
    def state(seed):
        session = RaceConfig(
            catalog=catalog(),
            level=catalog().level("pine_hollow"),
            car="wrc",
            rules=Rules(1),
            opponents=3,
            seed=seed,
        ).start()
        for _ in range(900):
            session.step()
        return session.state_hash()

    assert state(4) == state(4) != state(5)


def test_nobody_moves_before_the_start():
    eager = ScriptedDriver(lambda time, competitor: Controls(throttle=1, steer=1))
    session = field(level(route=ring(), relief_m=0), [(build(), eager)], Rules(1))
    car = session.race.competitors[0].vehicle
    grid = (car.x, car.y)
    while session.race.time < 0:
        session.step()
    assert (car.x, car.y) == approx(grid, abs=0.01)
    assert session.race.frame(session.race.competitors[0])["rpm"] > 7000


@pytest.mark.long
@pytest.mark.parametrize("cars", [1, 2, 24])
def test_a_stage_is_run_once_and_cars_stop_after_it(cars):
    session = RaceConfig(
        catalog=catalog(), level=level(route=STAGE), car="wrc", rules=Rules(3), opponents=cars - 1
    ).start()
    race = run_out(session)
    assert all(len(competitor.laps) == 1 and competitor.finish_time for competitor in race.competitors)
    for _ in range(1200 if cars < 3 else 360):
        session.step()
    assert abs(race.standings[0].vehicle.speed) < 0.5 and race.standings[0].last_wall_hit < 0


def test_a_parked_car_is_given_no_time():
    race = run_out(solo(level(route={"closed": False, "points": [[0, 0], [40, 0]]})))
    assert race.competitors[0].finish_time is None and race.competitors[0].laps == []


def test_events_tell_the_story():
    events = solo(level(route=ring(30)), AiDriver(), laps=2).run_to_end()
    assert [event.kind for event in events] == ["start", "lap", "lap", "finish", "end"]
    assert events[1].value + events[2].value == approx(events[3].value)


def test_driving_the_wrong_way_is_noticed():
    session = solo(level(route=ring(200)), ScriptedDriver(lambda time, competitor: Controls(throttle=0.2)))
    competitor = session.race.competitors[0]
    competitor.vehicle.place(
        competitor.vehicle.x, competitor.vehicle.y, competitor.vehicle.heading + math.pi, 8
    )
    notices = []
    for _ in range(240):
        session.step()
        notices.append(session.race.frame(competitor)["wrong_way"])
    assert (notices[30], notices[-1]) == (0, 1)
    session.race.referee.rescue(competitor)
    assert session.race.frame(competitor)["wrong_way"] == 0


def test_the_ai_passes_a_parked_car():
    parked = (build(), ScriptedDriver(lambda time, competitor: Controls(brake=1)))
    session = field(level(route=STAGE), [parked, (build(), AiDriver())], Rules(1, countdown_s=0))
    for competitor, s in zip(session.race.competitors, (60, 0), strict=True):
        competitor.vehicle.place(*session.race.level.route.road.pose(s))
        competitor.progress.restart(s, competitor.vehicle.x, competitor.vehicle.y)
    kinds = []
    while session.race.time < 16:
        kinds += [event.kind for event in session.step()]
    assert "finish" in kinds and "car_hit" not in kinds


@pytest.mark.parametrize("degrees", [-90, -130, 180, -40])
def test_the_ai_frees_itself_from_a_barrier(degrees):
    session = solo(level(route=STAGE), AiDriver())
    competitor = session.race.competitors[0]
    competitor.vehicle.place(10, -9.2, math.radians(degrees))
    run_out(session)
    assert competitor.finish_time < 30 and competitor.rescues == 0


@pytest.mark.parametrize("degrees", [90, 60, 30, 8])
@pytest.mark.parametrize("spin", [0, 90])
def test_nothing_passes_through_a_barrier_at_300_kmh(degrees, spin):
    track = plain(barriers=[{"points": [[x, 0] for x in range(-100, 300, 3)]}])
    speed, travel = 300 / 3.6, math.radians(degrees)
    for phase in range(7):
        rig = VehicleRig(build(), track, at=(0, -4 - 0.1 * phase), heading=travel + math.radians(spin))
        rig.car.body.vx, rig.car.body.vy = speed * math.cos(travel), speed * math.sin(travel)
        rig.car.sync()
        assert -3 < max(frame["y"] for frame in rig.run(0.6, throttle=1)) < 0


def test_a_cone_is_knocked_away_and_a_rock_is_not():
    def after_hitting(kind):
        rig = VehicleRig(build(), plain(props=[{"kind": kind, "at": [10, 0.5]}]), speed=15)
        return rig.run(1, clutch=1)[-1]["speed"], [x for x, *_ in rig.world.loose_motions]

    (speed, [cone]), (stopped, _) = after_hitting("cone"), after_hitting("rock")
    assert speed > 14 and cone > 15 and stopped < 8


def test_the_remembered_motions_of_props_are_the_true_ones_as_they_knock_each_other_about():
    props = [{"kind": "cone", "at": [x, y]} for x in (20, 22, 24) for y in (-0.5, 0.5, 30)]
    session = RaceSession.solo(plain(props=props), build())
    session.race.player.vehicle.place(10, 0, 0, 15)
    collisions = session.race.world.collisions
    start = collisions.prop_motions()
    for tick in range(700):
        session.step({0: Controls(brake=1.0)})
        if tick % 7 == 0:
            assert collisions.prop_motions() == [*map(collisions.prop_motion, range(len(props)))]
    end = collisions.prop_motions()
    moved = [after for before, after in zip(start, end, strict=True) if before != after]
    assert end is collisions.prop_motions() and 2 <= len(moved) <= 6
