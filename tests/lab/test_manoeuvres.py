import math

import pytest
from pytest import approx

from racer.files.errors import InputError
from racer.lab.experiment import MANOEUVRES
from racer.testing import manoeuvre
from racer.track.surfaces import surfaces
from racer.vehicle.constants import GRAVITY

from support.builders import catalog, cli_json, ring, write_level, write_plugin

PLAIN = [
    "car.tyres=road",
    "car.drag_area_m2=0",
    "car.rolling_resistance=0",
    "car.rear_grip=1",
    "car.cog_height_m=0.5",
]
OPEN = [f"{position}=open" for position in ("center", "front", "rear")]
PAD = [name for name in MANOEUVRES if name != "lap"]


@pytest.mark.parametrize("surface", ["tarmac", "snow"])
def test_locked_wheels_stop_in_the_distance_of_sliding_friction(surface):
    run = manoeuvre(
        "braking",
        set=[*PLAIN, "car.brake_nm=20000", "car.front_stiffness=1", "car.rear_stiffness=1"],
        fit=OPEN,
        surface=surface,
        pedal=-1,
        speed_kmh=72,
    )
    grip = surfaces()[surface]
    locked = grip.slide + (grip.peak - grip.slide) / (1 + 0.25 * (1 / grip.peak_slip - 1) ** 2)
    assert run.metrics["distance_m"] == approx(20**2 / (2 * locked * GRAVITY), rel=0.02)
    assert run.metrics["front_locked_s"] > 0.85 * run.metrics["time_s"]


def test_threshold_braking_locks_nothing_and_stops_sooner():
    locked, eased = (
        manoeuvre("braking", set=[*PLAIN, "car.brake_nm=9000"], pedal=pedal).metrics for pedal in (-1, None)
    )
    assert (
        eased["distance_m"] < 0.85 * locked["distance_m"]
        and eased["front_locked_s"] == eased["rear_locked_s"] == 0
    )


def test_the_skidpad_finds_the_tyres_peak():
    metrics = manoeuvre("skidpad", set=[*PLAIN, "car.cog_height_m=0.1"], fit=OPEN, radius_m=60).metrics
    assert 0.92 * 1.17 < metrics["lateral_g"] < 1.17
    assert metrics["speed_kmh"] / 3.6 == approx(math.sqrt(metrics["lateral_g"] * GRAVITY * 60), rel=0.03)


def test_a_small_step_settles_on_the_closed_form_yaw_rate():
    sets = [*PLAIN, "car.front_stiffness=1", "car.rear_stiffness=1.3"]
    metrics = manoeuvre("step-steer", set=sets, fit=OPEN, speed_kmh=72, steer_deg=0.3).metrics
    gradient = (1 - 1 / 1.3) / (2 * 1.17 / 0.13) / GRAVITY
    assert metrics["yaw_rate_deg_s"] == approx(20 * 0.3 / (2.57 + gradient * 20**2), rel=0.02)


def test_on_split_grip_open_diffs_share_equally_and_locked_ones_pull_harder():
    opened, locked = (
        manoeuvre("split-mu", fit=[f"{p}={part}" for p in ("center", "front", "rear")]).metrics
        for part in ("open", "spool")
    )
    assert opened["gripping_side_pct"] == approx(50, abs=0.1) and locked["gripping_side_pct"] > 60
    assert opened["mean_accel_g"] < 0.33 and locked["distance_m"] > 1.3 * opened["distance_m"]


def test_launch_times_are_where_the_frames_cross_the_marks():
    run = manoeuvre("launch", fit=["center=open"], set=["center.split=0.3"])
    frame = next(frame for frame in run.frames if frame["speed"] > 100 / 3.6)
    assert 0 < frame["time"] - run.metrics["time_100_kmh_s"] < 1 / 120
    assert run.metrics["front_torque_pct"] == approx(30, abs=0.1)


def test_an_exit_is_as_early_as_the_road_allows():
    metrics = manoeuvre("power-exit", surface="gravel").metrics
    assert metrics["wait_s"] > 0 and metrics["strayed_m"] == approx(3, abs=0.1)
    assert manoeuvre("power-exit", surface="gravel", pedal=0.15).metrics["wait_s"] == 0


def test_a_solid_centre_drags_the_front_wheels_on_the_handbrake_and_turns_slower():
    released, solid = (
        manoeuvre("handbrake-turn", fit=[f"center={part}"]) for part in ("split_shaft", "spool")
    )
    assert released.frames[40]["fr.slip"] > -0.02 and solid.frames[40]["fr.slip"] < -0.06
    assert released.metrics["time_s"] < solid.metrics["time_s"]


@pytest.fixture
def oval(tmp_path):
    write_level(tmp_path, "oval", route=ring(30, surface="gravel", width_m=14))
    return str(tmp_path / "levels" / "oval.toml")


def test_a_lab_lap_is_a_flying_lap_of_the_game(oval):
    raced = cli_json("race", "--headless", "--level", oval, "--opponents=0", "--laps=2")["results"][0]["laps"]
    gravel, tarmac = (manoeuvre("lap", level=oval, surface=s).metrics["lap_time_s"] for s in (None, "tarmac"))
    assert gravel == approx(raced[1], rel=0.02) and gravel < raced[0]
    assert tarmac == approx(gravel * math.sqrt(0.94 / 1.35), rel=0.06)


def test_the_sliding_driver_slides_and_the_tidy_one_does_not():
    tidy, sliding = (manoeuvre("lap", driver=driver).metrics for driver in ("tidy", "sliding"))
    assert tidy["sliding_pct"] < 1 and sliding["sliding_pct"] > 12 and sliding["rescues"] == 0
    assert sliding["lap_time_s"] < 1.15 * tidy["lap_time_s"]


@pytest.mark.long
@pytest.mark.parametrize(("index", "car"), list(enumerate(catalog().cars)))
def test_any_car_gives_finite_figures_on_any_surface(brief, index, car):
    """Between them, the cases cover every surface with every manoeuvre."""
    for number, name in enumerate(PAD):
        surface = list(surfaces())[(index + number) % len(surfaces())]
        values = [
            value for value in manoeuvre(name, car=car, surface=surface).metrics.values() if value is not None
        ]
        assert len(values) >= 2 and all(map(math.isfinite, values)), (name, surface)


def test_a_seed_repeats_exactly_and_another_differs_a_little():
    first, again, other = (manoeuvre("braking", seed=seed).metrics["distance_m"] for seed in (1, 1, 2))
    assert first == again != other and other == approx(first, rel=0.15)


def test_a_plugins_own_test_can_run_one_and_a_fault_fails_it(tmp_path):
    good, bad = write_plugin(tmp_path), write_plugin(tmp_path, "bad", body="return 1 / 0")
    assert manoeuvre("step-steer", plugin=good, fit=["center=mine"]).metrics["mean_lock_pct"] == 25
    with pytest.raises(AssertionError, match="ZeroDivisionError"):
        manoeuvre("launch", plugin=bad, fit=["center=bad"])
    with pytest.raises(InputError, match="did you mean 'speed_kmh'"):
        manoeuvre("braking", speed_kph=50)
