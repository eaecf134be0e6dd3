import csv
import json
import os
import signal
import subprocess
import sys
import time
import tomllib

import pygame
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from racer.lab.stats import SampleStats, student_t
from racer.lab.tuner import BATCH, SEARCH_SEEDS
from racer.testing import manoeuvre

from support.builders import cli, cli_json, refused, write_plugin
from support.signals import default_action

STOP = ("braking", "--speed=40")


def is_picture(path):
    return pygame.image.load(path).width >= 600


def test_run_prints_metrics_and_writes_a_plot_and_telemetry(tmp_path):
    files = ("--plot", tmp_path / "a.PNG", "--telemetry", tmp_path / "a.csv")
    report = cli_json("lab", "run", "Split_Mu", "--surface=GRAVEL", "--fit", "center=spool", *files)
    assert report["metrics"] == manoeuvre("split-mu", surface="gravel", fit=["center=spool"]).metrics
    assert report["units"]["distance_m"] == "m" and is_picture(tmp_path / "a.PNG")
    with (tmp_path / "a.csv").open(newline="") as file:
        assert float(list(csv.DictReader(file))[-1]["distance"]) == approx(
            report["metrics"]["distance_m"], abs=0.01
        )


def test_compare_takes_parts_settings_cars_and_setups(tmp_path):
    (setup := tmp_path / "$heavy$ + wet.toml").write_text("format = 1\nbody.mass_kg = 2000")
    variants = ("stock", "open", "center=open + center.split=0.9", "classic", setup)
    runs = cli_json("lab", "compare", "launch", *variants, "--plot", tmp_path / "a.png")["runs"]
    assert [run["label"] for run in runs] == list(map(str, variants)) and is_picture(tmp_path / "a.png")
    assert [round(run["metrics"]["front_torque_pct"]) for run in runs[1:4]] == [50, 90, 0]
    times = [run["metrics"]["time_100_m_s"] for run in runs]
    assert runs[4]["change"]["time_100_m_s"]["mean"] == approx(times[4] - times[0]) and times[4] > times[0]


@pytest.mark.slow
def test_many_processes_give_the_figures_of_one_and_keep_json_clean(tmp_path):
    draws = "DiffCommand(lock=self.random.random(), capacity_nm=abs(self.random.gauss(0, 50)))"
    plugin = write_plugin(tmp_path, body=f"signals.speed or print('noise'); return {draws}")
    flags = ["lab", "compare", "launch", "mine", "--seeds=2", "--plugins", str(plugin)]
    flags.append("--metric=center.lock:mean")
    apart = subprocess.run(
        [sys.executable, "-m", "racer", *flags, "--jobs=2", "--json"], capture_output=True, encoding="utf-8"
    )
    assert json.loads(apart.stdout) == cli_json(*flags, "--jobs=1") and "noise" in apart.stderr


@pytest.mark.slow
def test_a_sweep_over_one_and_over_two(tmp_path):
    flags = ("lab", "sweep", "launch", "--fit=center=open", "center.split=0.2:0.8", "--steps=3", "--jobs=1")
    one = cli_json(*flags, "--plot", tmp_path / "a.png", "--csv", tmp_path / "a.csv")
    assert [point["metrics"]["front_torque_pct"] for point in one["points"]] == approx([20, 50, 80], abs=0.1)
    assert one["best"] == min(one["points"], key=lambda point: point["metrics"]["time_100_m_s"])
    assert (tmp_path / "a.csv").read_text().startswith("center.split,time_100_m_s,")
    two = cli(*flags, "car.tyres=road,rally", "--plot", tmp_path / "b.png").stdout
    assert (
        "--set car.tyres=rally" in two and is_picture(tmp_path / "a.png") and is_picture(tmp_path / "b.png")
    )


@pytest.mark.long
def test_tune_mends_a_poor_setup_proves_it_on_fresh_seeds_and_the_game_loads_it(tmp_path, brief):
    poor = ("--fit=center=open", "--set=car.brake_bias=0.3")
    search = ("--vary=brakes", "--vary=car.handbrake_nm", "--trials=16", "--jobs=1", "--name=Stops")
    report = cli_json("lab", "tune", *STOP, *poor, *search, "--plot", tmp_path / "a.png")
    fresh = report["fresh"]
    assert report["values"]["car.brake_bias"] > 0.7 and not set(fresh["seeds"]) & set(report["search_seeds"])
    assert report["values"]["car.handbrake_nm"] == 2000
    assert fresh["gain"]["mean"] > fresh["gain"]["margin"] > 0 and fresh["wins"] == 10
    again = [
        cli_json("lab", "run", *STOP, "--setup=Stops", f"--seed={seed}")["metrics"]["distance_m"]
        for seed in fresh["seeds"]
    ]
    assert sum(again) / 10 == approx(fresh["after"]["mean"]) and is_picture(tmp_path / "a.png")
    assert cli_json("race", "--headless", "--at=0", "--setup", report["setup"])["faults"] == []


def test_tune_claims_and_saves_nothing_where_there_is_nothing_to_gain(home, brief):
    result = cli("lab", "tune", *STOP, "--vary=center.handbrake_release", "--trials=2", "--jobs=1")
    assert "nothing was saved" in result.stdout and not home.exists()


@pytest.mark.slow
def test_tune_turns_the_points_of_a_curve_and_drops_setups_that_fail(tmp_path, brief):
    more = "[parts.mine.params.map]\ndefault = [[0, 0], [1, 0]]\nmin = 0\nmax = 900"
    body = "m = self.params.map; assert m(0) < 600; return DiffCommand(lock=0, capacity_nm=m(signals.brake))"
    flags = (
        "--plugins",
        write_plugin(tmp_path, body=body, more=more),
        "--fit=center=mine",
        "--set=car.brake_bias=0.4",
    )
    report = cli_json(
        "lab", "tune", *STOP, *flags, "--vary=center", "--trials=8", "--jobs=1", "-o", tmp_path / "s.toml"
    )
    (x0, y0), (x1, y1) = tomllib.loads((tmp_path / "s.toml").read_text())["parts"]["center"]["params"]["map"]
    assert (x0, x1) == (0, 1) and y0 < 600 and y0 + y1 > 100 and report["faults"][0]["part"] == "mine"


@pytest.mark.long
@pytest.mark.skipif(os.name == "nt", reason="sends a signal to a process group")
@pytest.mark.parametrize(
    ("command", "runs"),
    [
        (("sweep", *STOP, "car.brake_bias", "--steps=200", "--seeds=2"), 8),
        (("tune", *STOP, "--vary=brakes", "--set=car.brake_bias=0.2"), BATCH * SEARCH_SEEDS + 1),
    ],
    ids=["sweep", "tune"],
)
@pytest.mark.parametrize(("name", "status"), [("SIGINT", 130), ("SIGTERM", 143), ("SIGHUP", 129)])
def test_a_signal_keeps_what_there_is(tmp_path, command, runs, name, status):
    """The part notes each run that it brakes in, so the test knows when there is something to keep."""
    (notes := tmp_path / "runs").touch()
    lines = [
        "if signals.brake and not self.mode:",
        f"    self.mode = str(open({str(notes)!r}, 'a').write('.'))",
        "return DiffCommand(lock=0, capacity_nm=0)",
    ]
    plugin = write_plugin(tmp_path, body="\n        ".join(lines))
    flags = ["--plugins", plugin, "--fit=center=mine", "--jobs=2", "--json"]
    words = [sys.executable, "-m", "racer", "lab", *command, *flags]
    with subprocess.Popen(
        words,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        encoding="utf-8",
        start_new_session=True,
        preexec_fn=default_action(signal.Signals[name]),
    ) as lab:
        while lab.poll() is None and notes.stat().st_size < runs:
            time.sleep(0.05)
        os.killpg(lab.pid, signal.Signals[name])
        out, err = lab.communicate(timeout=120)
    report = json.loads(out)
    assert lab.returncode == status and not report["complete"] and "Traceback" not in err
    assert (
        0 < len(report["points"]) < 200
        if command[0] == "sweep"
        else report["fresh"]["gain"]["mean"] > 0 and report["setup"]
    )


def test_the_dyno_follows_the_maps_formulas(tmp_path):
    flat = (
        "--set=engine.torque_nm=[[0, 400], [9000, 400]]",
        "--pedals=0,0.5,1",
        "--plot",
        tmp_path / "a.png",
    )
    pulls = {
        (p["label"], p["pedal"]): p for p in cli_json("lab", "dyno", "linear", "airflow", *flat)["pulls"]
    }
    revs, closed = pulls["linear", 0]["rpm"], pulls["linear", 0]["torque_nm"]
    demands = [min(1, 0.5 / (rpm / 7500) ** 1.1) for rpm in revs]
    assert pulls["linear", 0.5]["torque_nm"] == approx([(shut + 400) / 2 for shut in closed])
    assert pulls["airflow", 0.5]["torque_nm"] == approx(
        [shut + d * (400 - shut) for shut, d in zip(closed, demands, strict=True)]
    )
    assert pulls["airflow", 1]["power_kw"][-1] == approx(400 * 785.398 / 1000) and is_picture(
        tmp_path / "a.png"
    )


def test_the_map_gives_the_worked_values(tmp_path):
    report = cli_json(
        "lab", "map", "wrc_active", "spool", "--at=speed_kmh=60", "--steps=3", "--plot", tmp_path / "a.png"
    )
    assert report["maps"][0]["values"] == [
        approx(row) for row in ([0.615, 1, 0.615], [0, 0.3, 0], [0.615, 1, 0.615])
    ]
    ramp = cli_json(
        "lab",
        "map",
        "rx_lsd",
        "-x",
        "input_torque=-100:100",
        "-y",
        "speed",
        "--steps=2",
        "--output=capacity_nm",
    )
    assert ramp["maps"][0]["values"][0] == approx([25, 60]) and is_picture(tmp_path / "a.png")


@pytest.mark.parametrize(
    ("library", "command"), [("matplotlib", ("run", "launch", "--plot=a.png")), ("optuna", ("tune",))]
)
def test_without_the_extra_it_says_what_to_install(monkeypatch, library, command):
    monkeypatch.setitem(sys.modules, library, None)
    message = refused("lab", *command)
    assert f"needs {library}" in message and "pip install matplotlib optuna" in message
    assert cli_json("lab", "compare", "braking", "open")["runs"][1]["metrics"]["distance_m"] > 20


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("run lanch", "did you mean 'launch'"),
        ("run launch --radius 20", "--radius-m: launch does not take it"),
        ("run skidpad --radius nan", "finite"),
        ("run braking --speed 900", "10 to 250"),
        ("run launch --surface gravle", "gravel"),
        ("run launch --plot a.txt", ".png"),
        ("compare launch opne", "did you mean 'open'"),
        ("compare launch", "name what to compare"),
        ("compare a.csv b.csv", "cannot read it"),
        ("sweep launch center", "one or two"),
        ("sweep launch center.min_lock=0:2", "within 0:1"),
        ("sweep launch center.min_lock=0.5,7", "outside the range"),
        ("sweep launch center.min_lock car.mass_kg --steps 200", "over the limit"),
        ("tune launch --metric front_torque_pct", "give --goal"),
        ("tune --car hover --vary gearing", "nothing to tune"),
        ("dyno --car hover", "no engine"),
        ("dyno --pedals 50", "from 0 to 1"),
        ("map open -x pedal -y brake", "the same signal"),
        ("map open -x gear", "gear=0:10"),
    ],
)
def test_bad_input_names_its_cause(command, cause):
    assert cause in refused("lab", *command.split())


def test_students_t_against_the_printed_table():
    assert [student_t(freedom) for freedom in (4, 5, 9, 29, 199)] == approx(
        [2.776, 2.571, 2.262, 2.045, 1.972], rel=0.003
    )


@given(st.lists(st.floats(-100, 100), min_size=2, max_size=12), st.floats(0.01, 5))
def test_a_steady_gain_shows_through_any_shared_luck(luck, gain):
    change = SampleStats.between(luck, [value + gain for value in luck])
    assert (
        change.mean == approx(gain)
        and change.significant
        and SampleStats.between(luck, [None, *luck[1:]]) is None
    )


@pytest.mark.slow
def test_a_car_given_as_a_variant_is_that_car_and_an_engine_swap_is_still_a_setup(tmp_path):
    parts = 'format = 1\n[parts]\ngearbox = "sequential"\nengine = "table_engine"\n'
    (swap := tmp_path / "swap.toml").write_text(parts)
    (car := tmp_path / "car.toml").write_text(parts + 'throttle = "airflow"\nrear = "clutch_lsd"')
    as_car, as_setup = (run["metrics"] for run in cli_json("lab", "compare", "launch", car, swap)["runs"])
    assert as_car == pytest.approx(cli_json("lab", "run", "launch", "--car", car)["metrics"])
    assert as_car["front_torque_pct"] == 0 < as_setup["front_torque_pct"]


def test_the_map_has_left_steering_on_the_left_as_in_the_game(tmp_path, monkeypatch):
    figures = []
    monkeypatch.setattr("matplotlib.figure.Figure.savefig", lambda figure, *_, **__: figures.append(figure))
    cli_json("lab", "map", "wrc_active", "--steps=3", "--plot", tmp_path / "a.png")
    chart = figures[0].axes[0]
    assert (chart.get_xlim(), chart.get_ylim()) == ((1, -1), (-1, 1))
