"""Requirements, overriding, hints about misplaced plugins, and users' ids that are also shipped."""

import re
from pathlib import Path

import pytest

from racer.catalog.catalog import Catalog
from racer.catalog.fingerprint import car_fingerprint
from racer.catalog.resolve_car import resolve_car
from racer.catalog.setup_file import flags_setup
from racer.catalog.shipped_ids import is_shipped
from racer.challenges.challenge import find_challenge
from racer.files import input_warnings
from racer.lab.car_under_test import CarUnderTest

from support.builders import cli_json, refused, write_car, write_level, write_plugin

ROOT = Path(__file__).parents[2]


def pip_install(site, monkeypatch, name):
    """A plugin in `site` with the metadata that pip would leave."""
    (info := site / f"{name}-1.dist-info").mkdir(parents=True)
    (info / "METADATA").write_text(f"Name: {name}\nVersion: 1\n")
    (info / "entry_points.txt").write_text(f"[racer]\n{name} = {name}\n")
    monkeypatch.syspath_prepend(site)
    return write_plugin(site, name)


def test_each_requirement_is_met_or_says_what_to_do(tmp_path):
    cases = {
        '["difflock>=0.1", "Z-Base>=1.2,<2", "hover", "numpy>=1", "absent; python_version<\'3\'"]': None,
        '">=99"': "update the game",
        '["z_base>=2"]': "has version 1.10",
        '["hover>=1"]': "has no version",
        '["numpy<1"]': 'pip install "numpy<1"',
        '["absent_thing"]': "which is not installed",
        '["z_broken"]': "z_broken, which did not load",
        '["numpy 1.0"]': "expected a name and any versions",
        '["a @ file:///a.zip"]': "not an address",
    }
    for number, requires in enumerate(cases):
        write_plugin(tmp_path, f"p{number}", top=f"requires = {requires}")
    write_plugin(tmp_path, "z_base", top='version = "1.10"')
    write_plugin(tmp_path, "z_broken", body="(")
    catalog = Catalog([tmp_path])
    faults = {fault.part: fault for fault in catalog.faults}
    for number, words in enumerate(cases.values()):
        assert (f"p{number}" in catalog.parts) == (words is None)
        assert words is None or (words in faults[f"p{number}"].message and faults[f"p{number}"].line == 3)


def test_a_plugin_loads_once_what_it_requires_arrives(home):
    write_plugin(home / "plugins", "a", top='requires = ["b"]')
    catalog = Catalog()
    write_plugin(home / "plugins", "b", top='requires = ["a"]')
    assert "a" not in catalog.parts
    catalog.reload()
    assert {"a", "b"} <= catalog.parts.keys() and catalog.faults == []


def test_the_flag_overrides_the_users_copy_which_overrides_pips(tmp_path, home, monkeypatch):
    from_pip = pip_install(tmp_path / "site", monkeypatch, "twice")
    assert Catalog().parts["twice"].source.parent == from_pip
    assert "pip uninstall" in refused("uninstall", "twice")
    own, work = (
        write_plugin(home / "plugins", "twice"),
        write_plugin(tmp_path, "twice").rename(tmp_path / "work"),
    )
    for folder in (from_pip, own, work):
        write_car(folder)
    for paths, winner in (([], own), ([work], work)):
        catalog = Catalog(paths)
        assert catalog.faults == [] and catalog.parts["twice"].source.parent == winner
        assert catalog.cars["mine"].is_relative_to(winner)
    assert cli_json("list", "plugins", "--plugins", work)[-1]["overrides"] == [str(own), str(from_pip)]
    (work / "plugin.toml").write_text("half = [")
    catalog.reload()
    assert len(catalog.faults) == 1 and catalog.parts["twice"].source.parent == work


def test_a_package_with_no_manifest_is_told_the_manuals_cure(tmp_path, monkeypatch):
    (pip_install(tmp_path, monkeypatch, "my_diff") / "plugin.toml").unlink()
    [fault] = Catalog().faults
    table, line = re.search(r"under (\S+), add (.*\]),", fault.message).groups()
    assert f"{table}\n{line.replace(chr(34), '', 2)}" in (ROOT / "docs" / "plugins.md").read_text("utf-8")


def test_a_zip_or_a_folder_too_many_gets_a_hint(home):
    write_plugin(home / "plugins" / "repo-main")
    (home / "plugins" / "Mine.ZIP").write_bytes(b"")
    zipped, deep = Catalog().faults
    assert "racer install" in zipped.message and "one folder too deep" in deep.message
    assert "racer install" in refused("list", "parts", "--plugins", home / "plugins" / "Mine.ZIP")


@pytest.mark.slow
@pytest.mark.parametrize("by_flag", [False, True])
def test_a_users_id_wins_over_a_shipped_one_with_a_warning(tmp_path, home, by_flag):
    shipped = Catalog(shipped_only=True)
    more = [f'[parts.{name}]\nslot = "differential"\nclass = "diff:Mine"' for name in shipped.parts]
    more += [f'[tyres.{name}]\nbase = "road"' for name in shipped.tyres]
    folder = write_plugin(tmp_path if by_flag else home / "plugins", "driver_aids", more="\n".join(more))
    cars = {name: write_car(folder if by_flag else home, name) for name in shipped.cars}
    for name in shipped.levels:
        write_level(folder, name)
    catalog = Catalog([folder] if by_flag else [])
    assert catalog.faults == [] and cars.items() <= catalog.cars.items()
    assert all(catalog.levels[name].is_relative_to(folder) for name in shipped.levels)
    assert len(input_warnings.unshown) == len(more) + len(cars) + len(shipped.levels)
    assert catalog.car_path(catalog.default_car) == shipped.car_path(shipped.default_car)
    assert catalog.level_path(catalog.default_level) == shipped.level_path(shipped.default_level)
    for name in shipped.challenges:
        specs = [find_challenge(each, name).config().own_spec() for each in (catalog, shipped)]
        assert car_fingerprint(specs[0]) == car_fingerprint(specs[1])
    for path in shipped.cars.values():
        assert car_fingerprint(resolve_car(catalog, path, "gravel")) == car_fingerprint(
            resolve_car(shipped, path, "gravel")
        )

    def fitted(prefix):
        flags = flags_setup(
            [f"{'controller' if prefix else 'center'}={prefix}abs"], [f"car.tyres={prefix}snow"]
        )
        spec = resolve_car(catalog, "shipped-wrc", "", [flags])
        return {spec.parts["controller" if prefix else "center"].spec.source, spec.tyre_kind.source}

    assert fitted("") == {folder / "plugin.toml"}
    assert fitted("shipped-") == {shipped.parts["abs"].source, shipped.tyres["snow"].source}
    second = write_plugin(tmp_path, "abs")
    assert f"already taken by {folder}" in refused(
        "list", "parts", f"--plugins={folder}", f"--plugins={second}"
    )


def test_commands_let_a_user_take_a_shipped_id(tmp_path, home, monkeypatch):
    folder = cli_json("new-plugin", "traction_control", "--dir", tmp_path)["folder"]
    assert "shipped-traction_control" in cli_json("install", folder)["notes"][0]
    write_car(home, "abs")
    monkeypatch.setattr(CarUnderTest, "catalog", Catalog())
    assert CarUnderTest("wrc").variant("abs").car == "abs"
    assert CarUnderTest("wrc").variant("shipped-abs").car == "wrc"


def test_the_prefix_names_the_shipped_car_and_level_whether_or_not_the_id_is_taken(home):
    catalog = Catalog()
    assert resolve_car(catalog, "shipped-wrc", "").id == "wrc"
    assert catalog.level("shipped-millpond").id == "millpond"
    write_car(home, "wrc")
    write_level(home, "millpond")
    catalog.reload()
    assert resolve_car(catalog, "shipped-wrc", "").id == "shipped-wrc"
    assert catalog.level("shipped-millpond").id == "shipped-millpond"
    assert is_shipped(catalog.level_path("shipped-millpond"))
    assert not is_shipped(catalog.level_path("millpond"))
