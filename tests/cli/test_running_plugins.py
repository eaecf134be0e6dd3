"""Sinks, a part that hangs, and a plugin that pip has installed."""

import json
import os
import signal
import socket
import subprocess
import sys
import zipfile

import pytest

from support.builders import cli_json, refused, write_plugin
from support.signals import default_action

SHORT = ("--headless", "--opponents=0", "--at=2")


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
    # One write, since the signal could come between the two that `print` makes.
    loop = "while True: os.write(2, b'stuck\\n'); time.sleep(0.05)"
    folder = write_plugin(tmp_path, body=f"import os, time\n        {loop}")
    command = [sys.executable, "-m", "racer", "race", *SHORT, "--plugins", folder, "--fit=rear=mine"]
    with subprocess.Popen(
        command, stderr=subprocess.PIPE, encoding="utf-8", preexec_fn=default_action(signal.SIGINT)
    ) as game:
        assert game.stderr.readline() == "stuck\n"
        game.send_signal(signal.SIGINT)
        last = game.stderr.read().splitlines()[-1]
    assert (game.returncode, last) == (130, f"racer: interrupted in {folder / 'diff.py'}, line 7")


@pytest.mark.slow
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
        command, env=os.environ | {"PYTHONPATH": str(site)}, capture_output=True, encoding="utf-8"
    )
    assert json.loads(result.stdout)[0]["lock"] == 0.25 and "broken" in result.stderr
