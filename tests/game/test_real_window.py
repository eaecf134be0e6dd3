"""The installed command, in a real X window, with key presses from outside."""

import csv
import os
import shutil
import subprocess
import sys
import time

import pytest

pytestmark = pytest.mark.skipif(
    not (shutil.which("Xvfb") and shutil.which("xdotool")), reason="needs Xvfb and xdotool"
)


@pytest.fixture
def x_display():
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1280x720x24", "-nolisten", "tcp"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        yield os.environ | {
            "DISPLAY": f":{server.stdout.readline().strip()}",
            "SDL_VIDEODRIVER": "x11",
            "SDL_AUDIODRIVER": "dummy",
        }
        server.terminate()


def test_real_keys_drive_the_car(x_display, tmp_path):
    def xdotool(*words):
        subprocess.run(["xdotool", *words], env=x_display, check=True, timeout=60, stdout=subprocess.DEVNULL)

    path = tmp_path / "keys.csv"
    command = [sys.executable, "-m", "racer", "race", "--free", "--at=120", "--telemetry", path]
    with subprocess.Popen(command, env=x_display) as game:
        try:
            window = ("search", "--sync", "--onlyvisible", "--class", "racer|python|pygame|__main__")
            xdotool(*window, "windowfocus")
            # Telemetry is drafted beside its file, and its first rows show that the race is running.
            while game.poll() is None and not any(f.stat().st_size for f in tmp_path.glob(".keys*")):
                time.sleep(0.1)
            xdotool("keydown", "w", "sleep", "1.5", "keydown", "Left", "keydown", "space", "sleep", "0.8")
            xdotool("keyup", "w", "keyup", "Left", "keyup", "space")
            xdotool(*window, "windowsize", "%1", "900", "600", "sleep", "0.5")
            xdotool("key", "Escape", "Up", "Return")
            assert game.wait(60) == 0
        finally:
            game.kill()
    with path.open(newline="") as file:
        rows = list(csv.DictReader(file))
    assert max(float(row["speed"]) for row in rows) > 4
    assert max(float(row["steer"]) for row in rows) > 0.5
    assert {"throttle", "released"} <= {row["center.mode"] for row in rows}
