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

from racer.game.race.menus import IGNORE_INPUT_S
from racer.replay.replay_file import read_replay
from tools.xvfb import x_server

from support.builders import write_plugin
from support.waiting import PATIENCE_S, wait_until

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
WATCHER = """import json
from racer.api import Overlay, hookimpl

class Watcher(Overlay):
    def observe(self, frame):
        with open({path!r}, "a") as file:
            print(json.dumps({{**frame, **frame.labels}}), file=file)

@hookimpl
def racer_overlays():
    return [Watcher()]
"""


class Desktop:
    def __init__(self, number, frames):
        self._frames = frames
        self.env = os.environ | {
            "DISPLAY": f":{number}",
            "SDL_VIDEODRIVER": "x11",
            # Importing pygame sets this to the name of the test runner, which the game would inherit.
            "SDL_VIDEO_X11_WMCLASS": "racer",
            "SDL_AUDIODRIVER": "dummy",
        }

    def run(self, *words):
        return subprocess.run(
            words, env=self.env, check=True, timeout=PATIENCE_S, capture_output=True, text=True
        ).stdout

    def xdotool(self, *words):
        return self.run("xdotool", *words)

    def wait_for(self, title):
        """The window's title names the screen that is showing."""
        deadline = time.monotonic() + PATIENCE_S
        while (now := self.xdotool(*WINDOW, "getwindowname").strip()) != title:
            assert time.monotonic() < deadline, f"the window is still at {now}"
            time.sleep(0.1)

    def race_until(self, wanted):
        """Wait until the race's latest frame is `wanted`, and return that frame.

        On a busy machine the race runs slowly, so a sleep says nothing about how far it has come.
        """
        frames = []

        def has_come():
            *lines, _ = self._frames.read_text().rsplit("\n", 2)
            frames[:] = map(json.loads, lines[-1:])
            return any(map(wanted, frames))

        wait_until(has_come)
        return frames[0]

    def race_for(self, seconds):
        """Wait until the race's own clock has advanced by `seconds`."""
        began = self.race_until(lambda frame: True)["time"]
        self.race_until(lambda frame: frame["time"] > began + seconds)

    @contextmanager
    def racer(self, *arguments):
        with subprocess.Popen([sys.executable, "-m", "racer", *arguments], env=self.env) as game:
            try:
                self.xdotool(*WINDOW, "windowfocus")
                yield game
                assert game.wait(PATIENCE_S) == 0
            finally:
                game.kill()


@pytest.fixture
def desktop(home):
    (home / "levels").mkdir(parents=True)
    (home / "levels" / "sprint.toml").write_text(SPRINT)
    (home / "settings.toml").write_text('format = 1\n[last]\nlevel = "sprint"\nopponents = 0\n')
    frames = home / "frames.jsonl"
    frames.touch()
    watcher = home / "plugins" / "watcher"
    watcher.mkdir(parents=True)
    (watcher / "plugin.toml").write_text('format = 1\nname = "watcher"\nhooks = "hooks"\n')
    (watcher / "hooks.py").write_text(WATCHER.format(path=str(frames)), encoding="utf-8")
    with x_server() as number:
        desktop = Desktop(number, frames)
        # Out of the way of the menus, which follow the mouse.
        desktop.xdotool("mousemove", "1279", "0")
        yield desktop


def save_part(folder, body):
    """Replace the part in the plugin `folder` in one step, so that the game never reads half a file."""
    draft = write_plugin(folder.parent / "draft", body=body)
    (draft / "diff.py").replace(folder / "diff.py")


def test_real_keys_drive_the_car(desktop, tmp_path):
    path = tmp_path / "keys.csv"
    with desktop.racer("race", "--free", "--at=120", "--telemetry", path):
        desktop.race_for(0.1)
        desktop.xdotool("keydown", "w")
        desktop.race_until(lambda frame: frame["speed"] > 5 and frame["center.mode"] == "throttle")
        desktop.xdotool("keydown", "Left", "keydown", "space")
        desktop.race_until(lambda frame: frame["steer"] > 0.6 and frame["center.mode"] == "released")
        desktop.xdotool("keyup", "w", "keyup", "Left", "keyup", "space")
        desktop.xdotool(*WINDOW, "windowsize", "%1", "900", "600")
        desktop.race_for(0.3)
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
    hanging = tmp_path / "hanging"
    with desktop.racer("race", "--free", "--plugins", folder, "--fit=center=mine", "--telemetry", path):
        desktop.race_for(0.1)
        save_part(folder, f"open({str(hanging)!r}, 'w').close()\n        while True: pass")
        wait_until(hanging.exists)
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
        listener.settimeout(PATIENCE_S)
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
            save_part(folder, "return DiffCommand(lock=0.0, capacity_nm=0)")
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
        desktop.xdotool("keydown", "q")
        desktop.race_until(lambda frame: frame["steer"] > 0.7)
        desktop.xdotool("keyup", "q", "keydown", "d")
        desktop.race_until(lambda frame: frame["steer"] < -0.7)
        desktop.xdotool("keyup", "d")
        desktop.race_until(lambda frame: abs(frame["steer"]) < 0.05)
        desktop.xdotool("keydown", "z")
        desktop.wait_for("Difflock - Results")
        desktop.xdotool("keyup", "z")
        desktop.race_for(IGNORE_INPUT_S + 0.1)
        desktop.xdotool("key", "s", "s", "s", "s", "Return", "Down", "Return")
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
