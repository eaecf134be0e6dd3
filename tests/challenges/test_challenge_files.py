"""A plugin's own challenge, from its file to the commands."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from racer.catalog.catalog import Catalog
from racer.challenges.attempt import Attempt
from racer.challenges.challenge import find_challenge
from racer.track.mirror import mirrored

from support.builders import cli, cli_json, level, refused

GAUGE = 'gauge = {{ caption = "Spin", bars = [{{ label = "Left", channel = "{}" }}], max = {} }}\n'


def test_the_manuals_example_is_checked_packed_installed_and_won(mud_bath, tmp_path):
    report = cli_json("check", mud_bath)
    assert (report["kind"], report["ok"], report["warnings"]) == ("challenge", True, [])
    cli_json("pack", mud_bath.parents[1], "-o", tmp_path / "mine.zip")
    cli_json("install", tmp_path / "mine.zip")
    result = cli_json("challenge", "MUD_BATH", "--headless", "--fit", "front=spool")
    assert (result["medal"], result["positions"]) == ("gold", ["front"])
    assert result["metrics"]["time"] == max(run["metrics"]["time"] for run in result["runs"])
    worse = cli("challenge", "mud_bath", "--headless").stdout
    assert "No medal. Bronze needs the wheelspin down from" in worse
    assert [cli_json("list", "challenges")[-1][key] for key in ("id", "medal")] == ["mud_bath", "gold"]


def test_check_warns_of_a_challenge_that_is_already_won(mud_bath):
    mud_bath.write_text(mud_bath.read_text().replace("wheelspin = 50", "wheelspin = 900"))
    assert "already takes bronze" in cli("check", mud_bath.parents[1]).stdout


@pytest.mark.slow
@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('lesson = "part"', 'lesson = "parts"', "expected 'part'"),
        ('"front_drive"', '"front_driv"', "front_drive"),
        ('free = ["front"]', 'free = ["frnt"]', "unknown position"),
        ('free = ["front"]', 'free = ["front.preload"]', "unknown open parameter"),
        ('free = ["front"]', 'commands = ["fly"]\nfree = ["front"]', "unknown command"),
        ("wheelspin = 35", "spin = 35", "unknown metric"),
        ("seed = 2,", "seed = 2, setup.body.mass_kg = 1,", "outside the range"),
        ('parts.front = "open"', 'parts.front = "opn"', "unknown part"),
        ("[40, 60]]", "[40, 600]]", "600"),
        ('surface = "mud"', 'surface = "mudd"', "level.patches[1].surface"),
        ("seed = 2,", "seed = 2, run_up_m = 500,", "run_up_m"),
        ("graphs =", GAUGE.format("fl.sped", 20) + "graphs =", "unknown channel"),
        ("graphs =", GAUGE.format("fl.speed", 0) + "graphs =", "gauge.max"),
        ('"fl.speed"', '"fl.sped"', "unknown channel"),
    ],
)
def test_a_mistake_is_named_with_its_line(mud_bath, old, new, message):
    text = mud_bath.read_text()
    mud_bath.write_text(text.replace(old, new))
    result = cli("check", mud_bath)
    assert result.exit_code == 1 and message in result.stdout
    assert f"line {text[: text.index(old)].count(chr(10)) + 1}" in result.stdout


def test_a_broken_challenge_does_not_hide_the_others(mud_bath):
    mud_bath.write_text("format = 1\nname = 3\n")
    result = cli("list", "challenges", "--plugins", mud_bath.parents[1])
    assert "thin_ice" in result.stdout and "mud_bath.toml" in result.stderr
    assert "thin_ice" in refused("challenge", "thin_ise", "--headless")


def test_a_run_up_starts_the_car_further_back_on_the_same_course(mud_bath):
    runs = "{ seed = 1, speed_kmh = 60 }, { seed = 1, speed_kmh = 60, run_up_m = 75 }"
    mud_bath.write_text(re.sub(r"runs = .*", f"runs = [{runs}]", mud_bath.read_text()))
    near, far = Attempt(find_challenge(Catalog([mud_bath.parents[1]]), "mud_bath"), {}).finish().runs
    assert (near.failure, far.failure) == ("", "")
    assert far.distance_m == pytest.approx(near.distance_m, abs=1)
    assert far.metrics["time"] - near.metrics["time"] == pytest.approx(75 / (60 / 3.6), rel=0.05)


def test_a_medal_needs_the_limits_of_the_easier_ones(mud_bath):
    challenge = find_challenge(Catalog([mud_bath.parents[1]]), "mud_bath")
    figures = [(29, 4), (29, 4.01), (35.1, 1), (50.1, 1)]
    medals = [challenge.medal_for({"wheelspin": spin, "time": time}) for spin, time in figures]
    assert medals == ["gold", "silver", "bronze", None]


@given(st.integers(-30, 30), st.integers(-4, 4))
def test_a_mirrored_level_is_the_reflection_of_the_level(y, offset):
    data = {
        "route": {"closed": False, "points": [[0, 0], {"X": 40, "Y": y, "left_m": 3}, [80, 0]]},
        "props": [{"kind": "cone", "at_m": 20, "offset_m": offset}],
    }
    one, other = level(**data), level(**mirrored(data))
    assert other.route.road.y == pytest.approx(-one.route.road.y)
    assert list(other.route.road.rights) == pytest.approx(list(one.route.road.lefts))
    assert other.file.props[0].at == pytest.approx([one.file.props[0].at[0], -one.file.props[0].at[1]])
