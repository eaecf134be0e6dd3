from pathlib import Path

import numpy as np
import pytest
import shapely
from hypothesis import example, given, settings
from hypothesis import strategies as st
from pytest import approx

from racer.files.toml_document import TomlDocument
from racer.race.ai.driver import AiDriver
from racer.track.generation.generator import generate, themes
from racer.track.landscapes import landscapes
from racer.track.level import Level

from support.builders import cli_json, refused, run_out, solo, write_plugin


def test_a_seed_gives_the_same_file_and_another_seed_another(tmp_path):
    reports = [
        cli_json("generate-track", "--seed", seed, "-o", tmp_path / f"{n}.toml")
        for n, seed in enumerate((7, 7, 8))
    ]
    first, again, other = ((tmp_path / f"{n}.toml").read_bytes() for n in range(3))
    assert (
        first == again != other and reports[0]["closed"] and reports[0]["length_m"] == approx(1200, rel=0.03)
    )


def test_it_takes_no_id_that_a_plugins_level_has(home):
    first = Path(cli_json("generate-track", "--seed=7", "--length=500")["file"])
    (write_plugin(home / "plugins") / "levels").mkdir()
    first.rename(home / "plugins" / "mine" / "levels" / first.name)
    assert Path(cli_json("generate-track", "--seed=7", "--length=500")["file"]).stem == f"{first.stem}_2"


@pytest.mark.long
@pytest.mark.parametrize(("number", "landscape"), list(enumerate(landscapes())))
def test_each_landscape_passes_check_and_is_driven(tmp_path, number, landscape):
    path, kind = tmp_path / "a.toml", ["--stage"] * (number % 2)
    cli_json(
        "generate-track",
        "--seed",
        number,
        "--landscape",
        landscape.upper(),
        "--length=0,9 km",
        *kind,
        "-o",
        path,
    )
    level = Level.read(path)
    competitor = run_out(solo(level, AiDriver())).competitors[0]
    assert cli_json("check", path)["ok"] and (level.file.landscape, level.route.closed) == (
        landscape,
        not kind,
    )
    assert competitor.finish_time and competitor.rescues == 0


@pytest.mark.slow
@settings(max_examples=20)
@given(st.integers(-(10**6), 10**12), st.sampled_from(list(themes())), st.booleans(), st.floats(500, 2500))
@example(1, "alpine", True, 4000.0)
@example(1, "alpine", False, 4000.0)
def test_any_is_as_long_as_was_asked_and_never_meets_itself(seed, landscape, closed, length):
    road = Level(TomlDocument(generate(seed, landscape, closed, length))).route.road
    on_route = (road.s >= 0) & (road.s <= road.length)
    assert road.length == approx(length, rel=0.03) and 1 / np.abs(road.curvature).max() > 11
    assert (
        shapely.LineString(np.column_stack([road.x, road.y])[on_route]).is_simple
        and np.abs(road.grade).max() < 0.17
    )


@pytest.mark.parametrize(
    ("flag", "cause"),
    [
        ("--length=1e9", "500 to 10000 m"),
        ("--length=nan", "plain number"),
        ("--landscape=forrest", "'forest'"),
    ],
)
def test_bad_flags_are_refused(flag, cause):
    assert cause in refused("generate-track", flag)
