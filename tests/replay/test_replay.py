import json
import math
import zipfile
from dataclasses import replace
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import pygame
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from racer.api import Controls
from racer.catalog.fingerprint import level_fingerprint
from racer.files.errors import InputError
from racer.game.playback.replay_screen import ReplayScreen
from racer.race.driver_interface import ScriptedDriver
from racer.race.rules import Rules
from racer.replay.frame_at_time import ReplaySource
from racer.replay.race_source import SAMPLE_S
from racer.replay.replay import INPUTS
from racer.replay.replay_file import read_replay, save_replay
from racer.session.race_config import RaceConfig

from support.builders import (
    catalog,
    cli,
    cli_json,
    level,
    refused,
    ring,
    shipped_level,
    write_car,
    write_plugin,
)
from support.game_harness import GameHarness, RaceHarness

CONES = [{"kind": "cone", "at": [60 + across, 12]} for across in (-3, -1.5, 0, 1.5, 3)]


@cache
def recorded(car="wrc"):
    """A rough race by keys, with what really happened at each sample."""
    player = RaceHarness(level(route=ring(), props=CONES), Rules(1, 1.0), opponents=2, car=car)
    run, truth = player.screen.run, []

    def watch(race):
        if race.ticks % 4 == 0:
            places = [
                (competitor.vehicle.x, competitor.vehicle.y, competitor.vehicle.heading)
                for competitor in race.competitors
            ]
            truth.append(
                (race.time, places, race.frame(run.player), run.live.loose(), run.session.state_hash())
            )
        return False

    player.screen.quit_when = watch
    player.hold(5, "UP")
    player.hold(1.5, "UP", "LEFT", "SPACE")
    return run.session.recorder.replay(), truth, player.screen.running.tuning.config


@pytest.mark.slow
@pytest.mark.parametrize("car", ["wrc", "hover"])
def test_a_replay_does_not_drift_from_the_race_that_it_recorded(tmp_path, car):
    replay, truth, _ = recorded(car)
    save_replay(replay, tmp_path / "race.replay")
    playback = ReplaySource(read_replay(tmp_path / "race.replay"))
    for time, places, frame, loose, _ in reversed(truth):
        playback.seek(time)
        shown = playback.frame(2)
        assert [pose[:3] for pose in playback.poses] == [approx(place, abs=1e-4) for place in places]
        assert dict(shown) == approx(dict(frame), rel=1e-6, abs=1e-4) and shown.labels == frame.labels
        assert set(shown.published) == frame.published and len(shown.forces) == len(frame.forces)
        assert [ray.end for ray in shown.rays] == [approx(ray.end, abs=1e-4) for ray in frame.rays]
        assert [prop[1:] for prop in playback.loose()] == [approx(prop[1:], abs=1e-4) for prop in loose]
    assert truth[0][3] != truth[-1][3] and any(event.kind == "wall_hit" for event in playback.replay.events)


def test_its_inputs_drive_the_same_race_again(tmp_path):
    replay, truth, config = recorded()
    save_replay(replay, tmp_path / "race.replay")
    kinds = [type(getattr(Controls(), name)) for name in INPUTS]
    rows = iter(read_replay(tmp_path / "race.replay").inputs[2].tolist())

    def controls(time, competitor):
        return Controls(
            **{name: kind(value) for name, kind, value in zip(INPUTS, kinds, next(rows), strict=True)}
        )

    session = config.start(ScriptedDriver(controls))
    while session.race.time < truth[-1][0]:
        session.step()
    assert session.state_hash() == truth[-1][-1]


def test_between_samples_cars_glide_but_a_rescue_is_a_jump():
    player = RaceHarness(level(route=ring()), Rules(1, 0))
    player.hold(2, "UP")
    player.screen.race.referee.rescue(player.screen.player)
    player.hold(0.2)
    playback = ReplaySource(player.screen.run.session.recorder.replay())

    def place(time):
        playback.seek(time)
        return playback.poses[0][:2]

    assert math.dist(place(1.5), place(1.5 + SAMPLE_S / 2)) == approx(
        math.dist(place(1.5), place(1.5 + SAMPLE_S)) / 2, rel=1e-3
    )
    assert place(2 + 0.3 * SAMPLE_S) == approx(place(2)) != place(2 + 0.7 * SAMPLE_S)


def test_a_part_that_is_swapped_in_the_race_is_swapped_in_the_replay():
    player = RaceHarness(level(route=ring()), Rules(1, 0))
    player.hold(0.2, "UP")
    player.screen.running.tuning.fit("center", "viscous")
    player.hold(0.2, "UP")
    log = player.screen.run.session.recorder.replay().channel_logs[0]
    assert [log.frame(index).parts["center"].id for index in (3, 10)] == ["wrc_active", "viscous"]


@pytest.mark.parametrize(
    ("car", "titles"), [("wrc", {"Tyres", "Graphs"}), ("hover", {"Hover rays", "Graphs"})]
)
def test_scrubbing_slow_motion_and_overlays(car, titles):
    game = GameHarness()
    game.app.open(screen := ReplayScreen(game.app, recorded(car)[0]))
    playback = screen.playback
    game.tap(*"123456", "RIGHT", "RIGHT", "RIGHT", "LEFT")
    assert playback.time == approx(1)
    game.wait(0.3)
    game.tap("DOWN", "DOWN")
    game.wait(1)
    assert playback.time == approx(1.25)
    game.tap("SPACE", "PERIOD")
    game.wait(1)
    game.app.draw()
    assert playback.time == approx(1.25 + SAMPLE_S) and screen.view.hud.readings.frame["speed"] > 3
    assert titles <= {slot.title for slot in screen.overlays.slots if slot.seconds}
    left, top = screen.timeline.origin
    game.post(pygame.MOUSEBUTTONDOWN, pos=(left + 100, top + 47), button=pygame.BUTTON_LEFT)
    game.post(pygame.MOUSEMOTION, pos=(5000, 0))
    assert playback.time == playback.replay.ends
    game.tap("PAGEDOWN")
    game.app.draw()
    assert screen.view.car != 2 and game.app.toasts.messages == []


def test_it_plays_with_its_plugin_car_and_level_gone(tmp_path):
    more = '[parts.mine.channels.heat]\nunit = "K"\nmax = 10'
    plugin = write_plugin(
        tmp_path, body="self.publish(heat=7); return DiffCommand(lock=0.25, capacity_nm=10)", more=more
    )
    car, file = write_car(tmp_path), tmp_path / "räce.bin"
    flags = ("--car", car, "--plugins", plugin, "--fit", "center=mine", "--opponents=1")
    raced = cli_json("race", "--headless", "--at=2", "--record", file, *flags)
    car.unlink()
    (plugin / "diff.py").unlink()
    assert cli_json("replay", file, "--headless")["results"] == raced["results"]
    outputs = ("--screenshot", tmp_path / "a.png", "--telemetry", tmp_path / "a.csv")
    assert cli("replay", file, "--headless", "--at=1", "--overlays=all", *outputs).stderr == ""
    assert (tmp_path / "a.png").exists() and "center.heat" in (tmp_path / "a.csv").read_text()
    assert "runs from -3.00 to 2.00" in refused("replay", file, "--at=9")


@cache
def members():
    session = RaceConfig(
        catalog=catalog(), level=level(route=ring(), props=CONES), car="wrc", rules=Rules(1)
    ).start()
    with TemporaryDirectory() as folder:
        save_replay(session.record().replay(), Path(folder) / "a")
        with zipfile.ZipFile(Path(folder) / "a") as file:
            return {name: file.read(name) for name in file.namelist()}


def rewritten(path, changes):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as file:
        for name, data in (members() | changes).items():
            if data is not None:
                file.writestr(name, data)
    return path


def header(**changes):
    return {"replay.json": json.dumps(json.loads(members()["replay.json"]) | changes)}


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        (lambda: header(format=3), "newer Difflock"),
        (lambda: header(samples=10**12), "damaged"),
        (lambda: header(loose=["piano"] * 5), "impossible"),
        (lambda: {"poses": b"\xff" * len(members()["poses"])}, "not a number"),
        (lambda: {"frames-0": members()["frames-0"][:-8]}, "cut short"),
        (lambda: {"level.toml": None}, "level.toml"),
        (lambda: {"level.toml": "format = 1\nlaps = 0"}, "laps"),
        (lambda: {"replay.json": "[" * 100_000}, "damaged"),
        (lambda: {"poses": bytes(130_000_000)}, "limit of 128 MB"),
    ],
)
def test_a_bad_replay_is_refused_by_its_cause(tmp_path, changes, cause):
    assert cause in refused("replay", rewritten(tmp_path / "a.replay", changes()), "--headless")


@given(st.data())
def test_a_damaged_replay_loads_or_is_refused(tmp_path, data):
    path = rewritten(tmp_path / "a.replay", {})
    whole = path.read_bytes()
    at = data.draw(st.integers(0, len(whole) - 1))
    path.write_bytes(
        whole[:at] + data.draw(st.binary(max_size=3)) + whole[at + 1 :] * data.draw(st.booleans())
    )
    try:
        assert ReplaySource(read_replay(path)).frame(0)["time"] == -3
    except InputError as error:
        assert error.file == path


def test_ctrl_c_keeps_the_recording_so_far(tmp_path):
    body = "return exec('raise KeyboardInterrupt') if 5 < signals.speed < 6 else super().update(signals, dt)"
    plugin = write_plugin(tmp_path, body=body)
    result = cli(
        "race", "--headless", "--plugins", plugin, "--fit", "center=mine", "--record", tmp_path / "a"
    )
    assert result.exit_code == 130 and 0.3 < read_replay(tmp_path / "a").ends < 3


@pytest.mark.parametrize("name", catalog().levels)
def test_every_level_comes_back_from_a_replay_whole(tmp_path, name):
    track = shipped_level(name)
    save_replay(replace(recorded()[0], level=track), tmp_path / "a")
    again = read_replay(tmp_path / "a").level
    assert (again.id, again.file, level_fingerprint(again)) == (
        track.id,
        track.file,
        level_fingerprint(track),
    )
