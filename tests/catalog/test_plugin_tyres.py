"""Kinds of tyre that a plugin declares."""

import math
import re
import shlex
from dataclasses import astuple, replace
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from racer.catalog.catalog import Catalog
from racer.catalog.fingerprint import car_fingerprint
from racer.catalog.resolve_car import resolve_car
from racer.catalog.setup_file import flags_setup
from racer.files.schema import field_range
from racer.game.garage.pages import car_rows
from racer.session.hot_reload import HotReload
from racer.track.surfaces import surfaces
from racer.vehicle.shipped_tyres import grips
from racer.vehicle.tyre_kind import SurfaceGrip, TyreKind, TyreTable

from support.builders import VehicleRig, catalog, cli, cli_json, plain, refused
from support.game_harness import RaceHarness

ROOT = Path(__file__).parents[2]
EXAMPLE = ROOT / "examples" / "slick_tyres"
TARMAC = surfaces()["tarmac"].index


def write_tyre(parent, text, name="soft"):
    """A plugin whose tyre's table holds `text`, from line 4."""
    (folder := parent / "rubber").mkdir(parents=True, exist_ok=True)
    manifest = f'format = 1\nname = "rubber"\n[tyres.{name}]\n{text}\n'
    (folder / "plugin.toml").write_text(manifest, encoding="utf-8")
    return folder


def test_the_manuals_example_works_as_written(monkeypatch):
    monkeypatch.chdir(ROOT)
    section = Path("docs/cars.md").read_text("utf-8").partition("### Your own tyres")[2]
    manifest, commands = re.findall(r"```\w+\n(.*?)```", section, re.S)
    assert manifest == (EXAMPLE / "plugin.toml").read_text("utf-8")
    more = {"race": ["--headless", "--at=0.1"], "lab": ["--jobs=1"]}
    check, listed, _, race = (
        cli_json(*words[1:], *more.get(words[1], [])) for words in map(shlex.split, commands.splitlines())
    )
    assert "tyre slick" in check["checked"] and race["faults"] == []
    assert (listed[-1]["id"], listed[-1]["plugin"], listed[-1]["peak"]["wet"]) == (
        "slick",
        "slick_tyres",
        0.7,
    )


def test_values_are_laid_over_the_base_and_scaled_by_the_car(tmp_path):
    text = 'Base = "Tarmac"\nload_sensitivity = 0\nsurfaces = { TARMAC = { peak = 2, peak_slip = 0.1 } }'
    found = Catalog([write_tyre(tmp_path, text)]).tyre("Soft").grips(1.2, 2.0)
    assert astuple(found[TARMAC]) == approx((2.4, 2.4 * 0.88, 0.06, 2.4, 0.06, 2.2, 0.0, True))
    assert found[-1] == replace(grips("tarmac", 1.2, 2.0)[-1], load_sensitivity=0.0)


def test_locked_wheels_slow_the_car_by_the_sliding_friction(tmp_path):
    folder = write_tyre(
        tmp_path, 'base = "road"\nsurfaces.tarmac = { peak = 0.5, slide = 0.6, peak_slip = 0.03 }'
    )
    flags = flags_setup(
        [],
        [
            "car.tyres=soft",
            "car.front_grip=1",
            "car.rear_grip=1",
            "car.drag_area_m2=0",
            "car.rolling_resistance=0",
        ],
    )
    rig = VehicleRig(resolve_car(Catalog([folder]), "wrc", "tarmac", [flags]), plain(), speed=20)
    before, after = (rig.run(0.5, brake=1)[-1]["speed"] for _ in range(2))
    assert (before - after) / 0.5 == approx(0.5 * 0.6 * 9.81, rel=0.02)


ENDS = {key: st.sampled_from(field_range(SurfaceGrip, key)) for key in SurfaceGrip.model_fields}


@pytest.mark.slow
@settings(max_examples=8, derandomize=True, deadline=None)
@given(st.fixed_dictionaries(ENDS), st.sampled_from([0.0, 0.4]))
def test_no_tyre_within_the_ranges_speeds_up_a_coasting_car(values, load_sensitivity):
    table = TyreTable(base="tarmac", load_sensitivity=load_sensitivity, surfaces={"tarmac": values})
    spec = replace(resolve_car(catalog(), "wrc", "tarmac"), tyre_kind=TyreKind("odd", table, EXAMPLE))
    frames = VehicleRig(spec, plain(), speed=20).run(0.6, steer=1, clutch=1, handbrake=1)
    assert all(math.isfinite(frame["yaw_rate"]) and abs(frame["speed"]) < 20.1 for frame in frames)


@pytest.mark.parametrize(
    ("name", "text", "line", "words"),
    [
        ("soft", 'description = "x"', 3, "tyres.soft.base: this key is required"),
        ("soft", 'base = "tarmak"', 4, "did you mean 'tarmac'"),
        ("soft", 'base = "snow"\nsurfaces.ise = 1', 5, "did you mean 'ice'"),
        ("soft", 'base = "snow"\nsurfaces.ice = 0', 5, "outside the range 0.05 to 2.5"),
        ("soft", 'base = "snow"\nsurfaces.ice = "1"', 5, "expected a number"),
        ("soft", 'base = "snow"\nsurfaces.ice = { peek = 1 }', 5, "did you mean 'peak'"),
        ("soft", 'base = "road"\nsurfaces.ice = { along = 1 }', 5, "only a directional tyre"),
        ("soft", 'base = "road"\nload_sensitivity = 0', 5, "only a directional tyre"),
        ("auto", 'base = "road"', 3, "is not auto"),
        ("205", 'base = "road"', 3, "starts with a letter"),
    ],
)
def test_a_wrong_tyre_is_refused_at_its_line(tmp_path, name, text, line, words):
    message = refused("install", write_tyre(tmp_path, text, name))
    assert words in message and f"plugin.toml, line {line}:" in message


def test_a_shipped_kinds_id_can_be_taken(tmp_path):
    folder = write_tyre(tmp_path, 'base = "road"', "rally")
    assert "shipped-rally" in cli_json("install", folder)["notes"][0]
    assert {"rally", "shipped-rally"} <= Catalog().tyres.keys()


def test_the_garage_offers_it_and_a_save_changes_its_grip_and_its_record(tmp_path):
    folder = write_tyre(tmp_path, 'base = "tarmac"\nsurfaces.tarmac = 1.5')
    screen = RaceHarness(catalog=Catalog([folder])).screen
    tuning, car = screen.running.tuning, screen.player.vehicle
    [row] = [row for row in car_rows(tuning, tuning.stock) if row.label == "Tyres"]
    assert "soft" in row._options
    tuning.set("car", "tyres", "soft")
    reload, record = HotReload(tuning), car_fingerprint(car.spec)
    for peak, faults in (("1.75", 0), ("99", 1)):
        write_tyre(tmp_path, f'base = "tarmac"\nsurfaces.tarmac = {peak}')
        assert reload.poll() and len(tuning.session.race.faults) == faults
        assert car.grip_on(surfaces()["tarmac"]) == approx(
            1.75 * min(car.spec.tyres.front_grip, car.spec.tyres.rear_grip)
        )
    assert car_fingerprint(car.spec) != record


@pytest.mark.slow
def test_without_its_plugin_a_replay_plays_and_a_rerun_or_setup_says_what_is_missing(tmp_path):
    (setup := tmp_path / "dry.toml").write_text('format = 1\n[tyres]\nkind = "slick"')
    race, replay = (
        ("race", "--headless", "--opponents=0", "--at=0.2", "--setup", setup),
        tmp_path / "a.replay",
    )
    cli_json(*race, "--plugins", EXAMPLE, "--record", replay)
    assert re.search(
        r"dry.toml, line 3: tyres.kind: unknown tyre 'slick'.*install the plugin", refused(*race)
    )
    assert cli("replay", replay, "--headless").exit_code == 0
    rerun = ("rerun", replay, "--headless")
    assert "raced on the tyre 'slick'" in refused(*rerun)
    assert cli_json(*rerun, "--plugins", EXAMPLE)["diverges"] is None
    assert cli_json(*rerun, "--set", "car.tyres=road")["diverges"] is not None
