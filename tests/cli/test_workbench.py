"""new-plugin, check, sinks and installed plugins."""

import json
import os
import shlex
import signal
import socket
import subprocess
import sys
import zipfile

import pytest

from racer.files.folders import shipped_folder

from scenes import catalog, cli, cli_json, refused, write_plugin

SHORT = ("--headless", "--opponents=0", "--at=2")


@pytest.mark.parametrize("slot", ["differential", "throttle", "engine", "gearbox", "chassis", "overlay"])
def test_a_new_plugin_passes_its_test_and_check_and_drives(tmp_path, slot):
    made = cli_json("new-plugin", "my-thing", "--slot", slot, "--dir", tmp_path / "my plugins")
    tests = subprocess.run(
        [sys.executable, "-m", "pytest", "-q"], cwd=made["folder"], capture_output=True, text=True
    )
    assert tests.returncode == 0, tests.stdout
    assert cli_json("check", made["folder"])["ok"]
    command = [word for word in shlex.split(made["command"])[1:] if word != "--free"]
    report = cli_json(*command, *SHORT[:2], "--laps=1", "--screenshot", tmp_path / "s.png")
    assert report["faults"] == [] and report["results"][0]["finished"]


def test_by_default_it_goes_in_the_users_folder_and_never_overwrites(home):
    assert "--plugins" not in cli_json("new-plugin", "mine")["command"]
    assert cli_json("probe", "mine", "--at", "throttle=1")[0]["capacity_nm"] == 200
    assert "already exists" in refused("new-plugin", "Mine")
    assert "already taken" in refused("new-plugin", "spool")
    for name in ("../up", "9lives", "con", "a b"):
        assert "will not do" in refused("new-plugin", name)
    assert [path.name for path in (home / "plugins").iterdir()] == ["mine"]


@pytest.mark.parametrize("name", ["differential", "signals", "none"])
def test_a_name_that_python_or_the_api_uses_still_works(name):
    assert cli_json("check", cli_json("new-plugin", name)["folder"])["ok"]


def test_all_that_ships_passes_check():
    assert cli_json("check", shipped_folder("plugins"))["ok"]
    for kind, paths in (("level", catalog().levels), ("car", catalog().cars)):
        assert {cli_json("check", path)["kind"] for path in paths.values()} == {kind}


@pytest.mark.parametrize(
    ("body", "more", "words"),
    [
        ("return DiffCommand(lock=0, capacity_nm=abs(1 / signals.speed))", "", "at rest"),
        ("return DiffCommand(lock=0, capacity_nm=signals.input_torque)", "", "input_torque=-5000"),
        ("return DiffCommand(lock=0, capacity_nm=signals.speed ** 0.5)", "", "speed=-25"),
        (
            "return DiffCommand(lock=0, capacity_nm=1 / self.params.k)",
            "[parts.mine.params.k]\ndefault=1\nmin=0\nmax=2",
            "k=0",
        ),
        ("return (", "", "diff.py, line 6"),
        ("pass", "descripton = ''", "did you mean 'description'? (%s, line 7)"),
    ],
)
def test_check_finds_the_case_that_breaks_a_part(tmp_path, body, more, words):
    folder = write_plugin(tmp_path, body=body, more=more)
    result = cli("check", folder)
    assert result.exit_code == 1 and words.replace("%s", str(folder / "plugin.toml")) in result.stdout


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("format = 1\n[route\n", "not valid TOML"),
        ("format = 1\nlandscape = 'forrest'", "did you mean 'forest'"),
        ("format = 1\n[parts]\ncenter = 'wrc_activ'", "did you mean 'wrc_active'"),
        ("format = 1\ncar = 'rx'\n\n[body]\nbrake_bias = 3", "outside the range 0.2 to 0.95 (%s, line 5)"),
        ("format = 1\n[look]\n[parts]\ncenter = 'open'", "a car needs a part in engine"),
    ],
)
def test_check_exits_1_for_a_faulty_file(tmp_path, text, words):
    path = tmp_path / "thing.toml"
    path.write_text(text)
    result = cli("check", path)
    assert result.exit_code == 1 and words.replace("%s", str(path)) in result.stdout


def test_check_of_a_duplicate_is_a_fault_and_of_nothing_is_bad_usage(tmp_path):
    result = cli("check", write_plugin(tmp_path, "open"))
    assert result.exit_code == 1 and "mechanical_diffs" in result.stdout
    assert "no such file" in refused("check", tmp_path / "nowhere")


def test_udp_sends_one_json_object_a_tick_and_only_when_asked():
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as listener:
        listener.bind(("127.0.0.1", 0))
        listener.settimeout(5)
        port = listener.getsockname()[1]
        cli_json("race", *SHORT[:2], "--at=-2.9", f"--sink=udp={port}")
        messages = [json.loads(listener.recv(65536)) for _ in range(12)]
    assert [m["timestamp"] for m in messages] == pytest.approx([n / 120 for n in range(1, 13)], abs=1e-5)
    assert {"speed", "center.lock", "center.y"} <= set(messages[0])
    assert "port from 1 to 65535" in refused("race", *SHORT, "--sink=udp=99999")
    assert "did you mean 'udp'" in refused("race", *SHORT, "--sink=udpp")


def test_a_faulty_sink_is_dropped(tmp_path):
    folder = write_plugin(tmp_path, top='hooks = "hooks"')
    lines = [
        "from racer.api import *",
        "class Bad(TelemetrySink):",
        "    name = 'bad'",
        "    def write(self, frame): 1 / 0",
    ]
    (folder / "hooks.py").write_text(
        "\n".join([*lines, "@hookimpl", "def racer_telemetry_sinks(): return [Bad()]"])
    )
    [fault] = cli_json("race", *SHORT, "--plugins", folder, "--sink=bad")["faults"]
    assert (fault["part"], fault["line"]) == ("bad", 4)


@pytest.mark.skipif(os.name == "nt", reason="sends a POSIX signal")
def test_ctrl_c_in_a_part_that_hangs_names_its_line(tmp_path):
    folder = write_plugin(
        tmp_path, body="import time\n        while True: print('stuck', flush=True); time.sleep(0.05)"
    )
    command = [sys.executable, "-m", "racer", "race", *SHORT, "--plugins", folder, "--fit=rear=mine"]
    # A job that a shell runs in the background inherits an ignored SIGINT.
    listen = {"preexec_fn": lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)}
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, **listen) as game:
        assert game.stderr.readline() == "stuck\n"
        game.send_signal(signal.SIGINT)
        last = game.stderr.read().splitlines()[-1]
    assert (game.returncode, last) == (130, f"racer: interrupted in {folder / 'diff.py'}, line 7")


def test_a_plugin_installed_with_pip_is_found_and_a_broken_entry_point_spoils_nothing(tmp_path):
    source, wheel = write_plugin(tmp_path, "from_pip"), tmp_path / "from_pip-1.0-py3-none-any.whl"
    info = {
        "METADATA": "Metadata-Version: 2.1\nName: from-pip\nVersion: 1.0\n",
        "WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
        "entry_points.txt": "[racer]\nbroken = not_there\nfrom_pip = from_pip\n",
        "RECORD": "",
    }
    with zipfile.ZipFile(wheel, "w") as archive:
        for file in source.iterdir():
            archive.write(file, f"from_pip/{file.name}")
        archive.writestr("from_pip/__init__.py", "")
        for name, text in info.items():
            archive.writestr(f"from_pip-1.0.dist-info/{name}", text)
    site = tmp_path / "site"
    subprocess.run(
        [sys.executable, "-m", "pip", "install", "-q", "--no-index", "--target", site, wheel], check=True
    )
    command = [sys.executable, "-m", "racer", "probe", "from_pip", "--json"]
    result = subprocess.run(
        command, env=os.environ | {"PYTHONPATH": str(site)}, capture_output=True, text=True
    )
    assert json.loads(result.stdout)[0]["lock"] == 0.25 and "broken" in result.stderr
