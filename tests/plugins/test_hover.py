import math

import pytest
from pytest import approx

from racer.api import Controls, Hull
from racer.catalog.catalog import Catalog
from racer.catalog.setup_file import flags_setup
from racer.race.driver_interface import ScriptedDriver
from racer.race.rules import FREE_DRIVE
from racer.session.race_config import RaceConfig

from support.builders import VehicleRig, build, cli_json, field, plain, write_plugin

BOTH = pytest.mark.parametrize("car", ["hover", "hover_mk1"])
RIDE_HEIGHT = 1.2 * (1 - 900 * 9.81 / 26400)
"""Where the lift, 26400 N at full compression of 1.2 m, carries 900 kg."""


def ramp(degrees, length=400):
    height = length * math.tan(math.radians(degrees))
    return plain(heights=[{"shape": "ramp", "center": [0, 0], "length_m": length, "height_m": height}])


@BOTH
@pytest.mark.parametrize("height", [0.15, 0.6, 2.5])
def test_it_settles_at_ride_height_within_two_seconds(car, height):
    rig = VehicleRig(build(car=car))
    rig.car.z = height
    rig.run(2)
    assert all(frame["z"] == approx(RIDE_HEIGHT, abs=0.01) for frame in rig.run(1))


@pytest.mark.slow
@BOTH
@pytest.mark.parametrize(("thrust", "damping"), [(10500, 190), (6000, 300)])
def test_top_speed_is_thrust_over_damping_and_damping_stops_it(car, thrust, damping):
    rig = VehicleRig(build(f"chassis.thrust_n={thrust}", f"chassis.linear_damping_n_s_m={damping}", car=car))
    top = rig.run(26, throttle=1)[-1]["speed"]
    assert top == approx(thrust / damping, rel=0.01)
    assert rig.run(3)[-1]["speed"] == approx(top * math.exp(-3 * damping / 900), rel=0.01)


@BOTH
def test_it_backs_steers_and_brakes(car):
    rig = VehicleRig(build(car=car))
    assert rig.run(1, throttle=1, reverse=True)[-1]["speed"] < -4
    assert rig.run(2, brake=1)[-1]["speed"] == approx(0, abs=0.001)
    assert rig.run(2, steer=1)[-1]["yaw_rate"] == approx(13000 / 8000, rel=0.01)


def slide(car, surface="tarmac", seconds=2.0, height=RIDE_HEIGHT, **controls):
    rig = VehicleRig(build(car=car), plain(surface))
    rig.car.z, rig.car.body.vx, rig.car.body.vy = height, 0.0, 10.0
    rig.car.sync()
    return rig.run(seconds, **controls)[-1]


@BOTH
def test_it_slides_further_on_ice_than_on_gravel_than_on_tarmac(car):
    tarmac, gravel, ice = (slide(car, surface)["y"] for surface in ("tarmac", "gravel", "ice"))
    assert tarmac < gravel < ice and ice > 2.5 * tarmac


@BOTH
def test_there_is_no_traction_in_the_air_or_on_the_handbrake(car):
    damping_alone = 10 * 900 / 190 * (1 - math.exp(-190 / 900))
    flying, drifting = slide(car, seconds=1, height=30), slide(car, seconds=1, handbrake=1)
    assert (flying["airborne"], drifting["airborne"]) == (1, 0)
    for frame in (flying, drifting):
        assert frame["chassis.lock"] == 0 and frame["y"] == approx(damping_alone, rel=0.01)


@BOTH
def test_thrust_and_steering_are_weaker_in_the_air(car):
    frame = slide(car, seconds=1.5, height=30, throttle=1, steer=1)
    assert (frame["chassis.thrust_n"], frame["yaw_rate"]) == approx(
        (0.4 * 10500, 0.45 * 13000 / 8000), rel=0.01
    )


@BOTH
@pytest.mark.parametrize(("pitch", "roll"), [(60, 0), (-60, 0), (0, 60), (0, -60), (45, 45)])
def test_it_recovers_from_a_60_degree_tip(car, pitch, roll):
    rig = VehicleRig(build(car=car))
    rig.car.pitch, rig.car.roll = math.radians(pitch), math.radians(roll)
    frame = rig.run(3)[-1]
    assert (frame["pitch"], frame["roll"], frame["z"]) == approx((0, 0, RIDE_HEIGHT), abs=0.02)


@pytest.mark.slow
@BOTH
@pytest.mark.parametrize("heading", range(0, 360, 45))
def test_it_aligns_with_a_20_degree_slope(car, heading):
    rig = VehicleRig(build(car=car), ramp(20), heading=math.radians(heading))
    rig.car.pitch = rig.car.roll = 0.0
    frame = rig.run(3)[-1]
    up = Hull(heading=frame["heading"], pitch=frame["pitch"], roll=frame["roll"]).to_world((0, 0, 1))
    square = -up[0] * math.sin(math.radians(20)) + up[2] * math.cos(math.radians(20))
    assert math.degrees(math.acos(min(1, square))) < 2
    assert frame["heading"] == approx(math.radians(heading), abs=0.01) and frame["x"] < -1


@BOTH
def test_it_climbs_a_slope_at_speed_without_bottoming_out(car):
    frames = VehicleRig(build(car=car), ramp(15), speed=35, at=(-150, 0)).run(4, throttle=1)
    assert frames[-1]["z"] > frames[0]["z"] + 25
    assert min(frame["chassis.ride_height"] for frame in frames) > 0.5


@pytest.mark.parametrize("gap", [0.1, 0.3])
def test_a_wall_pushes_hover_corner_off_and_not_hover_cross(gap):
    wall = plain(barriers=[{"points": [[10, 1.65 + gap], [90, 1.65 + gap]]}])
    corner, cross = (
        VehicleRig(build(car=car), wall, speed=20).run(3, throttle=0.4) for car in ("hover_mk1", "hover")
    )
    assert corner[-1]["y"] < -0.3 and max(frame["chassis.stabilizer_nm"] for frame in corner) > 500
    assert max(abs(frame["y"]) + abs(frame["roll"]) for frame in cross) < 1e-9
    assert any(ray.barrier for frame in corner for ray in frame.rays)
    assert any(ray.barrier for frame in cross for ray in frame.rays)


@pytest.mark.parametrize("speed", [8, 15, 25])
def test_hover_cross_pitches_less_over_a_bump(speed):
    bump = plain(
        heights=[{"shape": "bumps", "center": [25, 0], "length_m": 8, "width_m": 20, "height_m": 0.4}]
    )
    corner, cross = (
        max(
            abs(frame["pitch"])
            for frame in VehicleRig(build(car=car), bump, speed).run(5, throttle=speed / 55)
        )
        for car in ("hover_mk1", "hover")
    )
    assert 0 < cross < 0.7 * corner


def test_ray_counts():
    assert [len(VehicleRig(build(car=car)).run(0.1)[-1].rays) for car in ("hover_mk1", "hover")] == [7, 5]


@BOTH
def test_a_craft_and_a_car_collide(car):
    idle = ScriptedDriver(lambda time, competitor: Controls(clutch=1))
    session = field(plain(), [(build(), idle), (build(car=car), idle)], FREE_DRIVE)
    parked, craft = (competitor.vehicle for competitor in session.race.competitors)
    parked.place(6, 0, 0)
    craft.place(0, 0, 0, 15)
    for _ in range(30):
        session.step()
    # The car that is hit counts as 1 / 0.35 times as heavy, and the bounce is 0.15.
    impulse = 1.15 * 15 / (1 / 900 + 0.35 / 1350)
    assert parked.speed == approx(0.35 * impulse / 1350, rel=0.08) and craft.speed < parked.speed


@pytest.mark.slow
@pytest.mark.parametrize(
    "body",
    [
        "return ChassisCommand(forces=[Force((0, 0, 0), (0, 0, float('nan')))])",
        "return ChassisCommand(forces=[(1, 2, 3)])",
        "return ChassisCommand(attitude=(1,))",
        "return ChassisCommand(yaw_nm=float('inf'))",
        "signals.hull.ray((0, 0, float('nan')), 1)",
    ],
)
def test_a_faulty_chassis_finishes_on_the_stand_in(tmp_path, body):
    plugin = write_plugin(tmp_path, body=body, slot="chassis")
    flags = ("--headless", "--opponents=0", "--laps=1", "--car=hover", "--fit=chassis=mine")
    report = cli_json("race", *flags, "--plugins", plugin)
    assert len(report["faults"]) == 1 and report["results"][0]["finished"]


def test_pitch_and_roll_torques_are_channels_and_count_as_the_stabilizer(tmp_path):
    (tmp_path / "plugin.toml").write_text(
        'format = 1\nname = "mine"\n[parts.mine]\nslot = "chassis"\nclass = "mine:Mine"\n'
    )
    (tmp_path / "mine.py").write_text(
        "from racer.api import Chassis, ChassisCommand\n"
        "class Mine(Chassis):\n"
        "    def update(self, signals, dt):\n"
        "        return ChassisCommand(pitch_nm=300, roll_nm=-400)\n"
    )
    setups = [flags_setup(["chassis=mine"])]
    session = RaceConfig(
        catalog=Catalog([tmp_path]), level=plain(), car="hover", rules=FREE_DRIVE, setups=setups
    ).start()
    session.step()
    frame = session.race.player.vehicle.frame()
    assert [frame[f"chassis.{name}_nm"] for name in ("pitch", "roll", "stabilizer")] == [300, -400, 500]
