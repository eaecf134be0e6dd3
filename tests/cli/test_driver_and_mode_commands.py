"""A plugin's driver and mode on the command line: scaffolds, races, replays, checks and the lab."""

import runpy

import pytest

from support.builders import cli, cli_json, refused
from support.race_plugins import COUNTING_DRIVER, COUNTING_MODE, oval, sprint, write_race_part

BOTH = ("--driver=my_driver", "--mode=my_mode")


@pytest.fixture
def installed(home):
    write_race_part(home, "driver", COUNTING_DRIVER)
    write_race_part(home, "mode", COUNTING_MODE)


@pytest.mark.parametrize("slot", ["driver", "mode"])
def test_a_scaffold_passes_its_own_tests(tmp_path, slot):
    made = cli_json("new-plugin", "mine", "--slot", slot, "--dir", tmp_path)
    tests = [f for name, f in runpy.run_path(made["files"][-1]).items() if name.startswith("test_")]
    assert tests and f"--{slot} mine" in made["command"]
    for test in tests:
        test()


def test_a_scored_race_replays_and_reruns_without_its_plugins(tmp_path):
    write_race_part(tmp_path, "driver", COUNTING_DRIVER)
    body = COUNTING_MODE.replace("limit_s=3", "limit_s=1, start_interval_s=0.5, collisions=False")
    plugins, replay = write_race_part(tmp_path, "mode", body).parent, tmp_path / "a.replay"
    flags = ("--level", oval(tmp_path), "--opponents=1", "--plugins", plugins, "--record", replay)
    rows = cli_json("race", "--headless", *BOTH, *flags)["results"]
    assert [row["score"] for row in rows] == [0.75, 0]
    picture = ("--screenshot", tmp_path / "s.png", "--size=640x360")
    assert cli_json("replay", replay, "--headless", *picture)["results"] == rows
    assert "Points" in cli("replay", replay, "--headless").stdout
    assert cli_json("rerun", replay, "--headless")["diverges"] is None
    assert cli_json("rerun", replay, "--headless", "--from=1.2")["diverges"] is None


def test_modes_are_listed_built_in_first(installed):
    ids = [row["id"] for row in cli_json("list", "modes")]
    assert ids[:4] == ["race", "trial", "split", "free"] and {"elimination", "my_mode"} <= set(ids)


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        (["--mode=eliminaton"], "did you mean 'elimination'"),
        (["--mode=pursuit"], "not a mode"),
        (["--mode=trial:x"], "no presets"),
        (["--fit=driver=pursuit"], "--driver"),
        (["--set=mode.first_s=9"], "--mode"),
        (["--driver=pursuit", "--set=driver.cornering=9"], "outside the range"),
        (["--driver=pursuit", "--autopilot"], "choose one"),
    ],
)
def test_bad_flags_are_refused(flags, words):
    assert words in refused("race", "--headless", *flags)


@pytest.mark.parametrize(
    ("slot", "body", "words"),
    [
        (
            "driver",
            "def update(self, frame, road, dt): return Controls(throttle=0.5 / self.params.gain)",
            "gain=0",
        ),
        ("mode", COUNTING_MODE.replace("(10, 10)", "(10, 10 / (len(race.cars) - 1))"), "alone on a stage"),
    ],
)
def test_check_races_them_and_names_the_case(tmp_path, monkeypatch, slot, body, words):
    monkeypatch.setattr("racer.check.race_part_trials.WHOLE_RACE_S", 1.0)
    result = cli("check", write_race_part(tmp_path, slot, body))
    assert result.exit_code == 1 and "ZeroDivisionError" in result.stdout and words in result.stdout


def test_the_lab_sweeps_a_drivers_parameter(installed, tmp_path):
    flags = ("--driver=my_driver", "--level", sprint(tmp_path), "--jobs=1")
    swept = cli_json("lab", "sweep", "lap", "driver.gain=0.4,1", *flags)
    assert (swept["metric"], swept["best"]["values"]) == ("lap_time_s", {"driver.gain": 1})


def test_a_modes_score_is_the_labs_first_metric(installed, tmp_path):
    flags = (*BOTH, "--level", oval(tmp_path), "--set=mode.gain=1", "--metric=driver.count:max")
    metrics = cli_json("lab", "run", "lap", *flags)["metrics"]
    assert (next(iter(metrics.items())), metrics["driver.count:max"]) == (("score", pytest.approx(3)), 90)


@pytest.mark.long
def test_a_tuned_driver_is_saved_in_a_setup_that_other_races_pass_over(installed, home, tmp_path):
    body = "def rules(self, race): return ModeRules(laps=None, time_limit_s=0.3, ranking='high')\n"
    write_race_part(home, "mode", body + "def update(self, race, dt): race.player.score = race.player.speed")
    level = ("--level", sprint(tmp_path))
    search = ("--set=driver.gain=0", "--vary=driver.gain=0.8:1", "--trials=2", "--jobs=1")
    tuned = cli_json("lab", "tune", *BOTH, *level, *search)
    race = ("race", "--headless", "--opponents=0", "--setup", tuned["setup"], *level)
    usual, quick = (
        cli_json(*race, *BOTH, *more)["results"][0]["score"] for more in (["--set=driver.gain=0"], [])
    )
    assert tuned["values"]["driver.gain"] >= 0.8 and quick > usual
    assert cli_json(*race, "--at=-2.9")["faults"] == []
