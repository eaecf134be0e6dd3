"""The installed command, in a real X window, with key presses from outside."""

import csv
import json
import math
import os
import shutil
import socket
import subprocess
import sys
import time
import tomllib
from contextlib import contextmanager
from pathlib import Path

import pytest

from racer.replay.replay_file import read_replay
from tools.xvfb import x_server

from support.builders import write_plugin

pytestmark = pytest.mark.skipif(
    not all(map(shutil.which, ("Xvfb", "xdotool", "setxkbmap"))), reason="needs Xvfb and xdotool"
)

WINDOW = ("search", "--sync", "--onlyvisible", "--class", "racer|python|pygame|__main__")
SPRINT = """format = 1
[route]
closed = false
width_m = 40
points = [[0, 0], [70, 0]]
"""


class Desktop:
    def __init__(self, number):
        self.env = os.environ | {
            "DISPLAY": f":{number}",
            "SDL_VIDEODRIVER": "x11",
            "SDL_AUDIODRIVER": "dummy",
        }

    def run(self, *words):
        return subprocess.run(
            words, env=self.env, check=True, timeout=120, capture_output=True, text=True
        ).stdout

    def xdotool(self, *words):
        return self.run("xdotool", *words)

    def wait_for(self, title):
        """The window's title names the screen that is showing."""
        deadline = time.monotonic() + 90
        while (now := self.xdotool(*WINDOW, "getwindowname").strip()) != title:
            assert time.monotonic() < deadline, f"the window is still at {now}"
            time.sleep(0.1)

    @contextmanager
    def racer(self, *arguments):
        with subprocess.Popen([sys.executable, "-m", "racer", *arguments], env=self.env) as game:
            try:
                self.xdotool(*WINDOW, "windowfocus")
                yield game
                assert game.wait(60) == 0
            finally:
                game.kill()


@pytest.fixture
def desktop(home):
    (home / "levels").mkdir(parents=True)
    (home / "levels" / "sprint.toml").write_text(SPRINT)
    (home / "settings.toml").write_text('format = 1\n[last]\nlevel = "sprint"\nopponents = 0\n')
    with x_server() as number:
        desktop = Desktop(number)
        # Out of the way of the menus, which follow the mouse.
        desktop.xdotool("mousemove", "1279", "0")
        yield desktop


def test_real_keys_drive_the_car(desktop, tmp_path):
    path = tmp_path / "keys.csv"
    with desktop.racer("race", "--free", "--at=120", "--telemetry", path) as game:
        # The telemetry's first rows show that the race is running.
        while game.poll() is None and not any(f.stat().st_size for f in tmp_path.glob("keys.csv")):
            time.sleep(0.1)
        desktop.xdotool("keydown", "w", "sleep", "1.5", "keydown", "Left", "keydown", "space", "sleep", "0.8")
        desktop.xdotool("keyup", "w", "keyup", "Left", "keyup", "space")
        desktop.xdotool(*WINDOW, "windowsize", "%1", "900", "600", "sleep", "0.5")
        desktop.xdotool("key", "Escape", "Up", "Return")
    with path.open(newline="") as file:
        rows = list(csv.DictReader(file))
    assert max(float(row["speed"]) for row in rows) > 4
    assert max(float(row["steer"]) for row in rows) > 0.5
    assert {"throttle", "released"} <= {row["center.mode"] for row in rows}


@pytest.mark.slow
def test_the_window_outlives_a_part_that_never_returns(desktop, tmp_path):
    folder = write_plugin(tmp_path)
    path = tmp_path / "t.csv"
    with desktop.racer(
        "race", "--free", "--plugins", folder, "--fit=center=mine", "--telemetry", path
    ) as game:
        while game.poll() is None and not path.exists():
            time.sleep(0.1)
        write_plugin(tmp_path, body="while True: pass")
        time.sleep(1.5)
        desktop.xdotool("key", "Escape")
        desktop.wait_for("Difflock - Paused")
        desktop.xdotool("key", "Up", "Return")
    with path.open(newline="") as file:
        assert {row["center.lock"] for row in csv.DictReader(file)} == {"0.25"}


@pytest.mark.slow
def test_a_looped_corner_takes_a_new_path_within_two_seconds_of_saving_the_plugin(desktop, tmp_path):
    """The seconds are the game's own, by its telemetry, so a busy machine does not fail it."""
    folder = write_plugin(tmp_path, body="return DiffCommand(lock=1.0, capacity_nm=2000)")
    flags = ("race", "--free", "--level=pine_hollow", "--plugins", folder, "--fit=center=mine")
    with socket.socket(type=socket.SOCK_DGRAM) as listener:
        listener.bind(("127.0.0.1", 0))
        listener.settimeout(60)
        driven = {}

        def frames():
            while True:
                frame = json.loads(listener.recv(65536))
                at, first = (frame["x"], frame["y"]), frame["time"] not in driven
                yield frame | {"again": not first, "off": math.dist(driven.setdefault(frame["time"], at), at)}

        def until(wanted):
            return next(frame for frame in frames() if wanted(frame) or frame["timestamp"] > 40)

        with desktop.racer(*flags, f"--sink=udp={listener.getsockname()[1]}"):
            until(lambda frame: True)
            desktop.xdotool("keydown", "w")
            until(lambda frame: frame["speed"] > 10)
            desktop.xdotool("keydown", "a")
            until(lambda frame: frame["yaw_rate"] > 0.5)
            desktop.xdotool("keyup", "w", "keyup", "a", "key", "k")
            same = until(lambda frame: frame["again"] and frame["yaw_rate"] > 0.5)
            write_plugin(tmp_path, body="return DiffCommand(lock=0.0, capacity_nm=0)")
            changed = until(lambda frame: frame["off"] > 0.05)
            desktop.xdotool("key", "Escape", "Up", "Return")
    assert same["again"] and same["off"] == 0 and changed["center.lock"] == 0
    assert 0 < changed["timestamp"] - same["timestamp"] < 2


@pytest.mark.long
def test_from_title_to_results_and_back_on_an_azerty_keyboard(desktop, home):
    desktop.xdotool("key", "shift")
    desktop.run("setxkbmap", "fr")
    with desktop.racer():
        desktop.wait_for("Difflock")
        desktop.xdotool("key", "Return")
        desktop.wait_for("Difflock - Race")
        # The first frame paints the ground, and a key that came and went meanwhile would not steer.
        for title in ("Paused", "Race"):
            desktop.xdotool("key", "Escape")
            desktop.wait_for(f"Difflock - {title}")
        # The keys in the places of W, A, S and D. They are tried on the grid, where the car cannot stray.
        desktop.xdotool(
            "keydown", "q", "sleep", "0.5", "keyup", "q", "keydown", "d", "sleep", "0.5", "keyup", "d"
        )
        desktop.xdotool("keydown", "z")
        desktop.wait_for("Difflock - Results")
        desktop.xdotool("keyup", "z", "sleep", "3", "key", "s", "s", "s", "s", "Return", "Down", "Return")
        desktop.wait_for("Difflock")
        desktop.xdotool("key", "Escape", "Return")
    replay = read_replay(next((home / "replays").iterdir()))
    steering = [replay.channel_logs[0].frame(index)["steer"] for index in range(len(replay.poses))]
    assert replay.results[0].finished and max(steering) > 0.5 and min(steering) < -0.5
    assert steering.index(max(steering)) < steering.index(min(steering))


@pytest.mark.slow
def test_a_challenge_is_failed_and_then_won_with_another_part(desktop, home):
    with desktop.racer("challenge", "thin_ice"):
        desktop.wait_for("Difflock - Thin Ice")
        desktop.xdotool("key", "Return")
        desktop.wait_for("Difflock - Run 1 of 3")
        desktop.xdotool("key", "Return")
        desktop.wait_for("Difflock - Thin Ice: no medal")
        desktop.xdotool("key", "Return")
        desktop.wait_for("Difflock - Garage")
        desktop.xdotool("key", "Down", "Right", "Right", "Tab")
        desktop.wait_for("Difflock - Run 1 of 3")
        desktop.xdotool("key", "Return")
        desktop.wait_for("Difflock - Thin Ice: gold")
        desktop.xdotool("key", "Escape", "Escape", "Escape", "Return")
    saved = tomllib.loads((home / "challenges.toml").read_text())["challenges"]["thin_ice"]
    assert saved == {"medal": "gold", "setup": {"parts": {"rear": {"part": "spool"}}}}


@pytest.mark.long
def test_from_title_to_results_and_back_with_a_pad_that_is_unplugged_on_the_way(desktop):
    said = desktop.run(sys.executable, str(Path(__file__).with_name("pad_session.py")))
    assert said.splitlines() == ["throttle 0.5", "paused True None", "finished 1 0", "Title"]
