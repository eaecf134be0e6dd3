import shlex
import subprocess
import sys

import pytest

from support.builders import cli_json, disk_full, refused, ring, write_level

SLOTS = ["differential", "throttle", "engine", "gearbox", "chassis", "overlay"]


@pytest.mark.slow
def test_every_new_plugin_passes_its_own_test(tmp_path):
    for slot in SLOTS:
        cli_json("new-plugin", f"my-{slot}", "--slot", slot, "--dir", tmp_path)
    tests = subprocess.run(
        [sys.executable, "-m", "pytest", "-v"], cwd=tmp_path, capture_output=True, text=True
    )
    assert tests.returncode == 0, tests.stdout
    assert [slot for slot in SLOTS if f"test_my_{slot}.py::" not in tests.stdout] == []


@pytest.mark.slow
@pytest.mark.parametrize("slot", SLOTS)
def test_a_new_plugin_passes_check_and_drives_by_the_printed_command(tmp_path, slot):
    made = cli_json("new-plugin", "my-thing", "--slot", slot, "--dir", tmp_path / "my plugins")
    assert cli_json("check", made["folder"])["ok"]
    command = [*shlex.split(made["command"])[1:], "--headless"]
    picture = ("--screenshot", tmp_path / "s.png", "--size=640x360")
    assert cli_json(*command, "--at=0.5", *picture)["faults"] == []

    write_level(tmp_path, "oval", route=ring(30, width_m=14))
    command.remove("--free")
    report = cli_json(*command, "--level", tmp_path / "levels" / "oval.toml", "--opponents=0", "--laps=1")
    assert report["faults"] == [] and report["results"][0]["finished"]


def test_a_full_disk_leaves_no_half_of_one(tmp_path):
    with disk_full():
        message = refused("new-plugin", "mine", "--dir", tmp_path)
    assert "cannot write it" in message and list(tmp_path.iterdir()) == []


def test_by_default_it_goes_in_the_users_folder_and_never_overwrites(home):
    assert "--plugins" not in cli_json("new-plugin", "mine")["command"]
    assert cli_json("probe", "mine", "--at", "throttle=1")[0]["capacity_nm"] == 200
    assert "already exists" in refused("new-plugin", "Mine")
    assert "already taken" in refused("new-plugin", "mine", "--dir", home / "elsewhere")
    for name in ("../up", "9lives", "con", "a b"):
        assert "is not a valid name" in refused("new-plugin", name)
    assert [path.name for path in (home / "plugins").iterdir()] == ["mine"]


@pytest.mark.parametrize("name", ["differential", "signals", "none"])
def test_a_name_that_python_or_the_api_uses_still_works(name):
    assert cli_json("check", cli_json("new-plugin", name)["folder"])["ok"]
