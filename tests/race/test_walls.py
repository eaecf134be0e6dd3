"""Walls, verges and rivals cost speed, without pinning or spinning a car."""

import math

import pytest
from pytest import approx

from racer.api import Controls, clamp
from racer.race.ai import mistakes
from racer.race.ai.driver import AiDriver
from racer.race.ai.path_following import steer_to_follow
from racer.race.assists import Assists
from racer.race.driver_interface import ScriptedDriver
from racer.race.rules import FREE_DRIVE
from racer.session.race_session import RaceSession
from racer.sim import Simulation

from support.builders import VehicleRig, build, field, level, plain, run_out, shipped_level, solo, write_level

SPEED = 100 / 3.6


def past_a_wall(car, surface, degrees, top=SPEED, lean=False):
    """The time for 200 m, the least speed and the deepest slide. It steers away once it has touched."""
    track = plain(surface, barriers=[{"points": [[-50, 3], [900, 3]]}])
    session, assists = RaceSession.solo(track, build(car=car, surface=surface)), Assists("arcade")
    race, vehicle = session.race, session.race.player.vehicle
    vehicle.place(0, 0, math.radians(degrees), SPEED)
    touched, least, deepest = not degrees, SPEED, 0.0
    while vehicle.x < 200 and race.time < 30:
        touched, speed = touched or bool(race.world.scrapes), math.hypot(vehicle.vx, vehicle.vy)
        away = -3 * (math.atan2(vehicle.vy, vehicle.vx) + 0.04 * (vehicle.y + 0.5)) / max(speed, 5)
        steer = 0.4 if lean else steer_to_follow(vehicle, away) if touched else 0.0
        session.step({0: assists.apply(Controls(throttle=clamp(top - speed + 0.3), steer=steer), vehicle)})
        least, deepest = min(least, speed), max(deepest, abs(vehicle.slip_angle))
    return race.time - (vehicle.x - 200) / vehicle.vx, least, deepest


CARS = [("wrc", "tarmac"), ("wrc", "gravel"), ("hover", "tarmac")]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("car", "surface", "top"),
    [(*car, top) for car in [*CARS, ("rx", "gravel"), ("classic", "gravel")] for top in (SPEED, 99)]
    + [("rx", "tarmac", 99)],
)
def test_a_ten_degree_brush_at_100_kmh_costs_a_little_and_does_not_spin_the_car(car, surface, top):
    time, least, deepest = past_a_wall(car, surface, 10, top)
    assert 0.3 < time - past_a_wall(car, surface, 0, top)[0] < 1.5
    assert least > SPEED / 2 and deepest < math.radians(12)


@pytest.mark.parametrize(("car", "surface"), CARS)
def test_a_real_hit_costs_a_lot_and_leaning_is_slow(car, surface):
    clear = past_a_wall(car, surface, 0, 99)[0]
    assert past_a_wall(car, surface, 35, 99)[0] > clear + 2.5
    assert past_a_wall(car, surface, 3, 99, lean=True)[0] > 2 * clear


def test_a_hard_hit_cuts_forward_drive_for_a_while_but_not_reverse():
    session = RaceSession.solo(plain(barriers=[{"points": [[10, -20], [10, 20]]}]), build())
    race = session.race
    race.player.vehicle.place(0, 0, 0, 25)
    while not race.player.wall_hits:
        session.step()

    def throttle(**controls):
        session.step({0: Controls(throttle=1, **controls)})
        return race.frame(race.player)["throttle"], race.frame(race.player)["stalled"]

    assert (throttle(), throttle(reverse=True)) == ((0, 1), (1, 1))
    assert [throttle() for _ in range(180)][-1] == (1, 0)


@pytest.mark.parametrize("car", ["wrc", "hover"])
def test_a_verge_takes_its_share_of_speed_each_second(car):
    """v' = -k (v - 5), so speed above 5 m/s falls by exp(-k t) more than on the same ground with no drag."""

    def left(drag):
        route = {"closed": False, "points": [[0, 0], [300, 0]], "verge_m": 20, "verge_drag": drag}
        rig = VehicleRig(build(car=car), level(route=route, relief_m=0), speed=30, at=(0, 15))
        return rig.run(1, clutch=1)[-1]["speed"] - 5

    assert left(0.4) / left(0) == approx(math.exp(-0.4), rel=0.02)


def test_the_road_and_an_arena_have_no_drag():
    track = level(route={"closed": False, "points": [[0, 0], [300, 0]], "surface": "snow"}, landscape="snow")
    assert track.ground.at(50, 0)[3].drag == 0 < track.ground.at(50, 8)[3].drag
    assert plain("grass").ground.at(0, 0)[3].drag == 0


@pytest.mark.parametrize("closing", [5, 10, 20])
def test_a_rival_is_a_poor_brake(closing):
    coast = ScriptedDriver(lambda time, competitor: Controls(clutch=1))
    session = field(plain(), [(build(), coast), (build(), coast)], FREE_DRIVE)
    ahead, behind = (competitor.vehicle for competitor in session.race.competitors)
    ahead.place(5, 0, 0, 15)
    behind.place(0, 0, 0, 15 + closing)
    for _ in range(40):
        session.step()
    assert behind.speed < max(4.1, 15 - 0.4 * closing) and 15 < ahead.speed < 15 + 0.35 * closing


@pytest.mark.slow
def test_a_state_saved_in_the_middle_of_a_pile_up_repeats_within_a_micrometre(tmp_path):
    props = [{"kind": kind, "at": [x, y]} for kind, x in (("cone", 20), ("bale", 30)) for y in (-2, 0, 2)]
    route = {"closed": False, "points": [[0, 0], [120, 0]], "width_m": 7, "verge_m": 0.5}
    write_level(tmp_path, route=route, props=props)
    sim, touching = Simulation(level=tmp_path / "levels" / "sprint.toml", opponents=4, skill="easy"), 0
    cars, world = [c.vehicle for c in sim._race.competitors], sim._race.world

    def run(ticks):
        for _ in range(ticks):
            sim.step(Controls(throttle=1, steer=0.6 * math.sin(2 * sim._race.time)))
        return [value for car in cars for value in (car.x, car.y)]

    while sim._race.time < 8 and touching < 6:
        run(1)
        if world.scrapes:
            touching, state = touching + 1, sim.save_state()
            first = run(240)
            sim.load_state(state)
            assert run(240) == approx(first, abs=1e-6, rel=0)
            sim.load_state(state)
            run(25)
    assert touching == 6


def test_a_rival_that_runs_wide_where_there_is_no_barrier_comes_back_with_no_rescue(monkeypatch):
    for name, value in (("FIRST_MISTAKE_M", 0), ("MISTAKE_EVERY_M", 50), ("OVERSPEED", (1.22, 1.22))):
        monkeypatch.setattr(mistakes, name, value)
    session = solo(shipped_level("proving_ground"), AiDriver(0.8, rival=True), 1)
    assert run_out(session).player.rescues == 0
