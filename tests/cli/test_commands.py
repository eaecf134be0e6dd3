import csv
import os
import subprocess
import sys

import pygame
import pytest
from pytest import approx

from support.builders import cli, cli_json, refused, ring, write_level, write_plugin

ALONE = ("race", "--headless", "--opponents", 0)


def test_race_json_has_its_fixed_keys(tmp_path):
    write_level(tmp_path, "oval", route=ring(30, width_m=14))
    report = cli_json(*ALONE, "--laps", 1, "--car", "rally2", "--level", tmp_path / "levels" / "oval.toml")
    assert {"sim_seconds", "wall_seconds", "state_hash", "faults", "results"} <= set(report)
    [result] = report["results"]
    expected = {
        "position": 1,
        "player": True,
        "car": "rally2",
        "finished": True,
        "rescues": 0,
        "wall_hits": 0,
    }
    assert expected.items() <= result.items()
    assert result["laps"] == [result["time"]] and result["time"] == approx(
        report["sim_seconds"] - 3, abs=0.05
    )


def test_an_unfinished_car_has_no_time():
    [result] = cli_json(*ALONE, "--at", 1)["results"]
    assert (result["finished"], result["time"], result["laps"]) == (False, None, [])


def test_telemetry_has_a_row_a_tick_and_a_plugins_own_channels(tmp_path):
    body = "self.mode = '=cmd()'; self.publish(heat=7); return super().update(signals, dt)"
    plugin, path = (
        write_plugin(tmp_path, body=body, more="[parts.mine.channels.heat]"),
        tmp_path / "new" / "t.csv",
    )
    cli_json(*ALONE, "--at", 2, "--telemetry", path, "--plugins", plugin, "--fit", "rear=mine")
    with path.open(newline="") as file:
        rows = list(csv.DictReader(file))
    assert len(rows) == 5 * 120 and float(rows[-1]["time"]) == approx(2)
    diffs = [
        f"{d}.{n}"
        for d in ("center", "front", "rear")
        for n in ("lock", "capacity_nm", "input_nm", "first_nm", "second_nm")
    ]
    wanted = [
        "x",
        "y",
        "speed",
        "throttle",
        "brake",
        "steer",
        "handbrake",
        "rpm",
        "fl.torque_nm",
        "rr.slip",
        "center.y",
    ]
    assert set(wanted + diffs) <= set(rows[0])
    assert (rows[-1]["rear.heat"], rows[-1]["rear.mode"]) == ("7.0", "'=cmd()")


def test_a_screenshot_has_its_size_and_leaves_the_race_alone(tmp_path):
    drawn = cli_json(*ALONE, "--at", 2, "--screenshot", tmp_path / "s.png", "--size", "800x600")
    assert pygame.image.load(tmp_path / "s.png").size == (800, 600)
    assert drawn["state_hash"] == cli_json(*ALONE, "--at", 2)["state_hash"]


def test_flags_and_setups_change_the_car(tmp_path):
    (tmp_path / "s.toml").write_text(
        'format = 1\ncar = "rally2"\n[parts]\ncenter = "open"\n[body]\nmass_kg = 1000'
    )
    by_file = cli_json(*ALONE, "--at", 2, "--setup", tmp_path / "s.toml")
    by_flags = cli_json(*ALONE, "--at", 2, "--car=rally2", "--fit=center=open", "--set=car.mass_kg=1000")
    assert (
        by_file["state_hash"]
        == by_flags["state_hash"]
        != cli_json(*ALONE, "--at", 2, "--car=rally2")["state_hash"]
    )


def test_lists(home):
    (home / "levels").mkdir(parents=True)
    (home / "levels" / "yard.toml").write_text('format = 1\nname = "[bold]x\\u001b[2J"')
    (home / "levels" / "broken.toml").write_text("format = ")
    levels = {row["id"]: row for row in cli_json("list", "levels")}
    assert (levels["yard"]["closed"], levels["yard"]["length_m"]) == (False, 0)
    assert levels["pine_hollow"]["closed"] and levels["pine_hollow"]["length_m"] > 900
    table = cli("list", "levels")
    assert "[bold]x\\x1b[2J" in table.stdout and "broken.toml, line 1" in table.stderr
    assert {row["id"]: row["slot"] for row in cli_json("list", "parts")}["airflow"] == "throttle"
    assert {"wrc", "rally2"} <= {row["id"] for row in cli_json("list", "cars")}


def test_show():
    part = cli_json("show", "wrc_active")
    assert part["params"]["split"]["live"] is False and part["presets"]["tarmac"]["split"] == 0.37
    assert all(
        word in cli("show", "wrc_active").stdout for word in ("min_lock", "0.05 to 1", "gravel", "fade")
    )


def test_probe_gives_a_row_for_each_input(tmp_path):
    (tmp_path / "in.csv").write_text("Throttle;Steer\n0,5;0\n1;1\n")
    rows = cli_json("probe", "wrc_active", "--inputs", tmp_path / "in.csv", "--at", "speed_kmh=60")
    assert [row["lock"] for row in rows] == approx([0.65, 0.615])
    assert (
        "0.615" in cli("probe", "wrc_active", "--inputs", tmp_path / "in.csv", "--at", "speed_kmh=60").stdout
    )


def test_probe_takes_no_channel_for_a_column_of_notes(tmp_path):
    (tmp_path / "in.csv").write_text("throttle,front,center.lock\n1,wet,50%\n1,dry,90%\n")
    assert "center.lock: this column holds no numbers" in refused(
        "probe", "open", "--inputs", tmp_path / "in.csv"
    )


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ("rase", "did you mean 'race'"),
        ("race --headless --car wrcc", "did you mean 'wrc'"),
        ("race --headless --level nowhere.toml", "nowhere.toml: cannot read it"),
        ("race --headless --fit center", "expected POSITION=PART[:PRESET]"),
        ("race --headless --fit center=linear", "'linear' fits only throttle"),
        ("race --headless --fit center=wrc_active:tarmak", "did you mean 'tarmac'"),
        ("race --headless --set center.min_lock=2", "outside the range 0 to 1"),
        ("race --headless --set center.min_lock=nan", "expected a number"),
        ("race --headless --set car.mass_kg=1,350", "could mean 1350 or 1.350"),
        ("race --headless --set car.mass=1000", "did you mean 'mass_kg'"),
        ("race --headless --at nan", "outside the range"),
        ("race --headless --size 99999x9", "expected WIDTHxHEIGHT"),
        ("race --headless --telemetry .", "it is a folder"),
        ("race --headless --plugins nowhere", "no such folder"),
        ("race --headless --opponents 1000", "0<=x<=63"),
        ("probe open --at trottle=1", "did you mean 'throttle'"),
        ("probe open --at throttle=50", "outside the range 0 to 1"),
        ("show nothing_like_it", "choose from"),
    ],
)
def test_bad_input_gets_one_clear_message(command, words):
    assert words in refused(*command.split())


def python(*arguments):
    hidden = ("DISPLAY", "WAYLAND_DISPLAY", "SDL_VIDEODRIVER")
    environment = {key: value for key, value in os.environ.items() if key not in hidden}
    environment["SDL_VIDEODRIVER"] = "offscreen"
    return subprocess.run(
        [sys.executable, *arguments], env=environment, capture_output=True, encoding="utf-8", timeout=200
    )


@pytest.mark.long
def test_with_no_display_it_says_so_and_races_headless():
    result = python("-m", "racer")
    assert result.returncode == 0 and "no display" in result.stderr
    assert "Best lap" in result.stdout and "You" in result.stdout


def test_a_headless_race_never_imports_pygame():
    result = python("-X", "importtime", "-m", "racer", "race", "--headless", "--at", "0")
    assert result.returncode == 0 and "pymunk" in result.stderr and "pygame" not in result.stderr
