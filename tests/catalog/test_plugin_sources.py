"""Requirements, overriding, hints about misplaced plugins, and ids that a later release ships."""

import json
import re
import shutil
from pathlib import Path

import pytest

from racer.catalog import reserved_ids
from racer.catalog.catalog import Catalog
from racer.catalog.resolve_car import resolve_car
from racer.catalog.setup_file import flags_setup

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
    assert f"{table}\n{line.replace(chr(34), '', 2)}" in (ROOT / "docs" / "sharing.md").read_text("utf-8")


def test_a_zip_or_a_folder_too_many_gets_a_hint(home):
    write_plugin(home / "plugins" / "repo-main")
    (home / "plugins" / "Mine.ZIP").write_bytes(b"")
    zipped, deep = Catalog().faults
    assert "racer install" in zipped.message and "one folder too deep" in deep.message
    assert "racer install" in refused("list", "parts", "--plugins", home / "plugins" / "Mine.ZIP")


def test_the_reserved_ids_are_those_of_the_first_release():
    released = json.loads((ROOT / "tests/release/2f01f18/surface.json").read_text("utf-8"))["ids"]
    assert reserved_ids._reserved() == {k: released[f"{k}s"]["$includes"] for k in ("part", "car", "level")}


@pytest.mark.parametrize("by_flag", [False, True])
def test_a_users_id_wins_over_one_that_was_shipped_later(tmp_path, home, monkeypatch, by_flag):
    monkeypatch.setattr(reserved_ids, "_reserved", lambda: {"part": [], "car": [], "level": []})
    folder = write_plugin(tmp_path if by_flag else home / "plugins", "wrc_active")
    car = write_car(folder if by_flag else home, "rx")
    write_level(folder, "halo")
    paths = [folder] * by_flag
    catalog = Catalog(paths)
    assert (
        catalog.faults == [] and catalog.cars["rx"] == car and catalog.levels["halo"].is_relative_to(folder)
    )

    def center(*fits):
        return resolve_car(catalog, "wrc", "", [flags_setup(fits)]).parts["center"].spec

    assert center("center=wrc_active").source.parent == folder
    assert center() is center("center=shipped-wrc_active") and reserved_ids.is_shipped(center().source)
    assert catalog.part("shipped-open").id == "open"
    shutil.copytree(folder, second := tmp_path / "second")
    (second / "plugin.toml").write_text(
        (folder / "plugin.toml").read_text().replace('"wrc_active"', '"second"')
    )
    assert f"already taken by {folder}" in refused(
        "list", "parts", *(f"--plugins={p}" for p in (*paths, second))
    )
