"""`racer.sim`, as its page in the manual describes it."""

import math
import pickle
import subprocess
import sys

import numpy as np
import pytest
from pytest import approx

from racer.api import Controls, Differential
from racer.sim import InputError, Simulation
from racer.testing import drive

from support.builders import catalog, cli_json, ring, write_level, write_plugin


@pytest.fixture
def on_ring(tmp_path):
    write_level(tmp_path, "ring", route=ring(40, width_m=10, surface="gravel"))
    return lambda **more: Simulation(level=tmp_path / "levels" / "ring.toml", **more)


def test_the_autopilot_finishes_with_a_row_like_the_command_lines(on_ring, tmp_path):
    sim, kinds = on_ring(laps=2), []
    assert sim.frame["time"] == 0 and not sim.result["finished"]
    while not sim.finished:
        sim.step(ticks=4)
        kinds += [event.kind for event in sim.events]
    flags = ("--level", tmp_path / "levels" / "ring.toml", "--laps", 2, "--opponents", 0)
    [row] = cli_json("race", "--headless", *flags)["results"]
    assert kinds == ["start", "lap", "lap", "finish", "end"]
    assert sim.result.keys() == row.keys() and sim.result["time"] == approx(row["time"], abs=1)


def test_asking_the_autopilot_changes_nothing():
    quiet, asked = Simulation(opponents=2), Simulation(opponents=2)
    for tick in range(400):
        controls = None if tick % 100 < 70 else Controls(throttle=0.4)
        assert asked.autopilot() == asked.autopilot()
        quiet.step(controls), asked.step(controls)
    assert quiet.state_hash() == asked.state_hash()


@pytest.mark.slow
def test_the_autopilots_controls_drive_as_the_autopilot_does(on_ring):
    own, given = on_ring(), on_ring()
    while not own.finished:
        own.step(ticks=4), given.step(given.autopilot(), ticks=4)
    assert given.result == own.result


def test_a_shift_and_a_rescue_act_once_however_long_they_are_held():
    sim = Simulation(speed=10)
    gear = sim.frame["gear"]
    assert sim.step(Controls(manual=True, shift=1), 60)["gear"] == gear + 1
    sim.step(Controls(rescue=True), 60)
    assert [event.kind for event in sim.events] == ["rescue"]


def test_assists_act_on_the_controls():
    brakes = [
        Simulation(speed=30, assists=name).step(Controls(brake=1), 60)["brake"] for name in (None, "Arcade")
    ]
    assert brakes[0] == 1 > brakes[1]


def test_the_road_ahead_of_a_ring_is_the_ring(on_ring):
    sim = on_ring()
    start = math.atan2(sim.frame["y"], sim.frame["x"])
    for metres in (0, 30, 300, -20):
        point, angle = sim.road_ahead(metres), start + metres / 40
        assert (point.x, point.y) == approx((40 * math.cos(angle), 40 * math.sin(angle)), abs=0.5)
        assert math.remainder(point.heading - angle, math.tau) == approx(math.pi / 2, abs=0.03)
        assert point.curvature == approx(1 / 40, rel=0.1)
        assert (point.left_m, point.right_m, point.surface) == (approx(5), approx(5), "gravel")


@pytest.mark.slow
@pytest.mark.parametrize(
    "car", [car for car in catalog().cars if car not in ("hover", "hover_mk1", "electric")]
)
@pytest.mark.parametrize("speed", [10, 35])
def test_a_rolling_start_is_in_gear_with_the_clutch_in(car, speed):
    frames = drive(1, speed=speed, car=car)
    first, facts = frames[0], frames[0].car
    geared = speed / facts.wheel_radius_m * facts.final_drive * first["gearbox.ratio"] * 60 / math.tau
    assert first["rpm"] == approx(geared, rel=0.02) and first["gear"] >= 1
    assert first["gearbox.engagement"] == 1 and max(f["center.input_nm"] for f in frames[3:20]) < 0
    assert Simulation(car=car, speed=speed).frame["gear"] >= 1


def test_a_frame_unpickles_in_a_process_that_has_no_plugins(tmp_path):
    sim = Simulation(plugins=[write_plugin(tmp_path)], fit=["center=mine"])
    frames = [sim.step(ticks=30), Simulation(car="hover").step(ticks=30)]
    for frame in frames:
        copy = pickle.loads(pickle.dumps(frame))
        assert (dict(copy), copy.labels, copy.rays, copy.car) == (
            dict(frame),
            frame.labels,
            frame.rays,
            frame.car,
        )
        assert copy.spares is None
    assert pickle.loads(pickle.dumps(frames[0])).parts["center"].cls is Differential
    code = (
        "import pickle, sys, racer.sim; frame = pickle.load(sys.stdin.buffer)[0];"
        "racer.sim.Simulation().step();"
        "print(frame.parts['center'].id, frame['center.lock'], 'pygame' in sys.modules)"
    )
    other = subprocess.run([sys.executable, "-c", code], input=pickle.dumps(frames), capture_output=True)
    assert other.stdout.split() == [b"mine", b"0.25", b"False"], other.stderr


def test_numpy_numbers_are_taken():
    sim = Simulation(seed=np.int64(3), speed=np.float32(5))
    frame = sim.step(Controls(throttle=np.float32(1), steer=np.float64(0.1)), np.int64(20))
    assert frame["speed"] > 5 and {type(value) for value in frame.values()} == {float}


@pytest.mark.parametrize(
    ("arguments", "told"),
    [
        ({"level": "pine_holow"}, "did you mean 'pine_hollow'"),
        ({"fit": "center=open"}, "fit: expected a list"),
        ({"skill": "great"}, "unknown skill"),
        ({"assists": "all"}, "unknown assists"),
        ({"laps": 0}, "laps"),
        ({"opponents": 64}, "opponents"),
        ({"speed": math.nan}, "speed"),
    ],
)
def test_a_bad_argument_is_named(arguments, told):
    with pytest.raises(InputError, match=told):
        Simulation(**arguments)


def test_a_state_of_another_race_is_refused():
    with pytest.raises(InputError, match="same arguments"):
        Simulation().load_state(Simulation(opponents=1).save_state())


def test_a_state_is_refused_by_a_simulation_whose_files_or_arguments_differ(tmp_path):
    for name, length in (("a", 40), ("b", 80)):
        write_level(tmp_path / name, length=length)
        write_plugin(tmp_path / name, body=f"return DiffCommand(lock=0.5, capacity_nm={length})")
    usual = {"level": tmp_path / "a/levels/sprint.toml", "plugins": [tmp_path / "a"], "fit": ["center=mine"]}
    usual["assists"] = "sport"
    state = Simulation(**usual).save_state()
    for cause, change in (
        ("level", {"level": tmp_path / "b/levels/sprint.toml"}),
        ("car or parts", {"plugins": [tmp_path / "b"]}),
        ("assists", {"assists": "arcade"}),
        ("opponents", {"opponents": 1}),
    ):
        with pytest.raises(InputError, match=f"it differs in: .*{cause}"):
            Simulation(**usual | change).load_state(state)
    Simulation(**usual | {"level": str(usual["level"])}).load_state(state)
