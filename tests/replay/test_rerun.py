"""Driving a replay's inputs again."""

import json
import shutil
import zipfile
from collections import deque
from functools import cache
from math import inf
from pathlib import Path

import pytest
from pytest import approx

from racer.api import Controls
from racer.catalog.catalog import Catalog
from racer.catalog.setup_file import flags_setup
from racer.game.playback.rerun_screen import RerunScreen
from racer.race.rules import FREE_DRIVE, Rules
from racer.replay.plain_data import NotPlainError, from_plain, to_plain
from racer.replay.replay_file import read_replay, save_replay
from racer.replay.tick_channels import read_tick_channels, tick_channel_names
from racer.session.debugger import Debugger
from racer.session.live_tuning import LiveTuning
from racer.session.race_config import RaceConfig
from racer.session.rerun import RerunRequest, rerun_replay
from racer.testing import DT, rerun

from support.builders import catalog, cli, cli_json, level, plain, refused, ring, write_car, write_plugin
from support.game_harness import GameHarness

RING = level(route=ring(25.0))
FORMAT_1 = Path(__file__).parent.parent / "release" / "2f01f18" / "home"
COUNTER = """from racer.api import *


class Mine(Differential):
    def reset(self):
        self.ticks, self.gain, self.law = 0, 0.25, lambda x: x

    def update(self, signals, dt):
        self.ticks += 1
        {more}
        return DiffCommand(lock=self.law(self.gain), capacity_nm=self.ticks)
"""


def drive_to(session, time, controls=None):
    while session.race.time < time - DT / 2:
        session.step(controls and {session.race.player.index: controls})


def again(replay, start=None, end=None, fit=(), set=(), parts=None, **more):
    request = RerunRequest(start, end, setups=[flags_setup(fit, set)], **more)
    return rerun_replay(parts or catalog(), replay, request)[0]


def saved(replay, folder):
    save_replay(replay, folder / "a.replay")
    return folder / "a.replay"


@cache
def lap(car="wrc"):
    session = RaceConfig(catalog=catalog(), level=RING, car=car, rules=Rules(1, 1.0)).start()
    session.record()
    session.run_to_end()
    return session.recorder.replay()


def counter(folder, more="pass", old="", new=""):
    plugin = write_plugin(folder)
    (plugin / "diff.py").write_text(COUNTER.format(more=more).replace(old, new), encoding="utf-8")
    return plugin


def record_counter(folder, more="pass"):
    parts = Catalog([counter(folder / "old", more)])
    session = RaceConfig(
        catalog=parts, level=RING, car="wrc", rules=FREE_DRIVE, setups=[flags_setup(["center=mine"])]
    ).start()
    session.record()
    drive_to(session, 3)
    return saved(session.recorder.replay(), folder)


@pytest.mark.parametrize("car", ["wrc", "hover"])
def test_an_unchanged_lap_is_the_same_from_its_start_and_from_the_middle(tmp_path, car):
    file = saved(lap(car), tmp_path)
    whole, part = rerun(file), rerun(file, start=4.5, end=6)
    assert (whole.diverges, whole.apart_m, whole.start, whole.end) == (
        None,
        0,
        -1,
        approx(lap(car).ends, abs=1e-3),
    )
    assert (part.diverges, part.apart_m, part.start, part.end, part.notes) == (None, 0, 4.5, 6, [])
    assert len(part.frames) == 46 and part.frames[-1]["speed"] == part.recorded_frames[-1]["speed"] > 5


@pytest.mark.parametrize("car", ["wrc", "classic", "hover", "rally1", "electric"])
def test_the_exact_channels_are_those_of_the_frame(car):
    session = RaceConfig(catalog=catalog(), level=RING, car=car, rules=FREE_DRIVE).start()
    drive_to(session, 1)
    vehicle = session.race.player.vehicle
    assert read_tick_channels(vehicle) == [vehicle.frame()[n] for n in tick_channel_names(car == "hover")]


def test_one_changed_line_is_named_by_its_tick(tmp_path):
    file = record_counter(tmp_path)
    assert rerun(file, start=2, plugin=tmp_path / "old" / "mine").diverges is None
    changed = counter(tmp_path / "new", "self.gain += 1e-6 * (self.ticks == 301)")
    for start in (None, 2.25):
        found = rerun(file, start=start, plugin=changed).diverges
        assert (found.time, found.channel) == (approx(301 * DT, abs=1e-4), "center.lock")
        assert (found.recorded, found.rerun) == (0.25, 0.250001)
    late = rerun(file, start=2.8, plugin=changed)
    assert (late.start, late.diverges) == (2, found) and "compared from 2.00 s" in late.notes[0]


def test_a_keyframe_does_not_hide_a_constant_that_was_changed_in_reset(tmp_path):
    found = rerun(record_counter(tmp_path), start=2, plugin=counter(tmp_path, old="0.25", new="0.5")).diverges
    assert (found.time, found.rerun) == (2.0083, 0.5)


def test_a_part_whose_state_is_not_plain_data_is_driven_from_an_earlier_keyframe(tmp_path):
    file = record_counter(tmp_path, "if self.ticks == 150: self.thing = object()")
    plugin = tmp_path / "old" / "mine"
    same = rerun(file, start=2.5, plugin=plugin)
    assert (same.diverges, same.start) == (None, 2.5) and "driving began at 1.00 s" in same.notes[0]
    assert rerun(file, start=2.5, plugin=plugin, fit=["center=open"]).diverges.time == 2.5083


def test_a_part_that_is_not_installed_is_named_and_can_be_replaced(tmp_path):
    file = record_counter(tmp_path)
    assert "'mine', which is not installed" in refused("rerun", file, "--headless")
    assert rerun(file, start=2.5, fit=["center=open"]).diverges.recorded == 0.25


def test_a_change_begins_at_the_start_of_the_stretch():
    changed = again(lap(), 3.5, 6, fit=["center=spool"])
    assert (changed.diverges.time, changed.diverges.channel, changed.diverges.rerun) == (
        3.5083,
        "center.lock",
        1,
    )
    assert 3.6 < changed.separates < 6 and changed.apart_m > 0.05
    assert again(lap(), 3, 4, set=["car.drag_area_m2=2"]).diverges.channel == "speed"


def test_the_car_as_raced_needs_no_file_and_keeps_its_edits_dials_stalls_and_rescues(tmp_path):
    car = write_car(tmp_path)
    knob = "[parts.mine.params.nm]\ndefault = 50\nmin = 0\nmax = 100\ndial = true"
    body = "return DiffCommand(lock=1, capacity_nm=self.params.nm)"
    parts = Catalog([write_plugin(tmp_path, body=body, more=knob)])
    track = level(route=ring(), props=[{"kind": "cone", "at": [60 + x, 6]} for x in (-1, 0, 1)])
    setups = [flags_setup(["center=mine"], ["car.mass_kg=1100", "center.nm=80"])]
    tuning = LiveTuning(RaceConfig(catalog=parts, level=track, car=str(car), rules=FREE_DRIVE, setups=setups))
    session, flat_out = tuning.start(), Controls(throttle=1)
    session.record()
    drive_to(session, 0.5, flat_out)
    session.step({0: Controls(throttle=1, dial=-2)})
    drive_to(session, 2, flat_out)
    tuning.fit("rear", "viscous")
    drive_to(session, 2.3, flat_out)
    tuning.set("car", "brake_bias", 0.5)
    drive_to(session, 6, flat_out)
    session.step({0: Controls(rescue=True)})
    drive_to(session, 7)
    car.unlink()
    replay = read_replay(saved(session.recorder.replay(), tmp_path))
    frames = again(replay, 6, parts=parts).frames
    assert (frames[-1]["center.dial.nm"], frames[-1].car.mass_kg) == (60, 1100)
    assert any(replay.channel_logs[0].frame(sample)["stalled"] for sample in range(0, 180, 3))
    assert "rescue" in {event.kind for event in replay.events} and len(replay.loose_moves) > 3
    for start in (0, 2, 5.5):
        outcome = again(replay, start, parts=parts)
        assert (outcome.diverges, outcome.apart_m) == (None, approx(0, abs=1e-6))


def test_a_recording_that_was_rewound_over_an_edit_reruns_the_same():
    tuning = LiveTuning(RaceConfig(catalog=catalog(), level=RING, car="wrc", rules=FREE_DRIVE))
    session = tuning.start()
    session.record()
    history = session.keep_history()
    drive_to(session, 1.5)
    tuning.fit("center", "viscous")
    drive_to(session, 2.5)
    session.rewind_to(history.snapshot_before(100))
    drive_to(session, 3, Controls(throttle=1, steer=0.2))
    replay = session.recorder.replay()
    log = replay.rerun_logs[0]
    assert [[entry.tick for entry in entries] for entries in (log.cars, log.keyframes)] == [
        [0, 96],
        [0, 120, 240, 360],
    ]
    assert len(log.values) == 360 and again(replay).diverges is None and again(replay, 2).diverges is None


@pytest.mark.parametrize("ticks_later", range(8))
def test_a_keyframe_that_is_not_written_yet_outlives_a_save_a_refit_and_a_rewind(ticks_later):
    def keyframes(is_disturbed):
        tuning = LiveTuning(RaceConfig(catalog=catalog(), level=RING, car="wrc", rules=FREE_DRIVE))
        session = tuning.start()
        recorder = session.record()
        for _ in range(120 + ticks_later):
            session.step({0: Controls(throttle=1)})
        if is_disturbed:
            state, mark = session.save_state(), recorder.mark()
            saved = recorder.replay().rerun_logs[0].keyframes
            assert [entry.tick for entry in saved] == [0, 120]
            session.load_state(state)
            recorder.truncate(mark)
            tuning.fit("center", "viscous")
        for _ in range(20):
            session.step({0: Controls(throttle=1)})
        return recorder.replay().rerun_logs[0].keyframes

    assert keyframes(is_disturbed=True) == keyframes(is_disturbed=False)


def test_a_ghost_reruns_on_its_own_clock(tmp_path):
    ghost = read_replay(saved(lap().lap(0, 2.51, 5.0), tmp_path))
    same = again(ghost)
    assert (same.diverges, same.apart_m, same.start, len(ghost.rerun_logs[0].lead_in)) == (None, 0, -0.01, 60)
    assert again(ghost, 1, fit=["center=spool"]).diverges.time == approx(0.99 + DT, abs=1e-4)


def test_each_player_reruns_alone_until_they_touch():
    session = RaceConfig(
        catalog=catalog(), level=plain(), car="wrc", rules=FREE_DRIVE, other_players=["classic"]
    ).start()
    ahead, behind = (competitor.vehicle for competitor in session.race.competitors)
    behind.place(ahead.x - 8, ahead.y, ahead.heading)
    session.record()
    for tick in range(560):
        session.step({0: Controls(), 1: Controls(throttle=float(tick < 380), rescue=tick in (400, 520))})
    replay = session.recorder.replay()
    hit = next(event.time for event in replay.events if event.kind == "car_hit")
    for player, other in ((1, 0), (2, 1)):
        outcome, name = again(replay, player=player), replay.entrants[other].name
        assert (outcome.diverges.time, outcome.diverges.contact) == (approx(hit, abs=1e-4), name)
        assert f"a contact with {name}" in outcome.notes[0]
    assert again(replay, 4).diverges is None


def test_players_get_their_keyframes_in_different_ticks_and_each_reruns_exactly():
    session = RaceConfig(
        catalog=catalog(), level=plain(), car="wrc", rules=FREE_DRIVE, other_players=["classic"]
    ).start()
    session.record()
    for _ in range(400):
        session.step({0: Controls(throttle=0.5), 1: Controls(throttle=0.4)})
    replay = session.recorder.replay()
    ticks = {car: [entry.tick for entry in log.keyframes] for car, log in replay.rerun_logs.items()}
    assert ticks == {1: [0, 120, 240, 360], 0: [0, 28, 148, 268, 388]}
    for player in (1, 2):
        outcome = again(replay, 2, player=player)
        assert (outcome.diverges, outcome.apart_m) == (None, 0)


def rewritten(file, change):
    with zipfile.ZipFile(file) as old:
        members = {name: old.read(name) for name in old.namelist()}
    change(members)
    with zipfile.ZipFile(file, "w") as new:
        for name, data in members.items():
            new.writestr(name, data)
    return file


def test_format_1_reruns_from_its_start(tmp_path):
    def to_format_1(members):
        header = json.loads(members["replay.json"]) | {"format": 1}
        del header["players"][0]["rerun"]
        members["replay.json"] = json.dumps(header)

    file = rewritten(saved(lap(), tmp_path), to_format_1)
    same = rerun(file, start=2, end=3)
    assert (same.diverges, same.start) == (None, -1) and same.apart_m < 1e-4 and "format 1" in same.notes[0]
    assert rerun(file, end=1, set=["car.drag_area_m2=4"]).diverges.time < 0.5


@pytest.mark.slow
def test_the_replays_and_ghosts_of_an_earlier_handling_rerun_and_say_so(home):
    shutil.copytree(FORMAT_1, home, dirs_exist_ok=True)
    for file in sorted(home.rglob("*.replay")):
        report = cli_json("rerun", file, "--headless", "--to", 0.3)
        assert "earlier version of the handling" in report["notes"][0] and report["apart_m"] < 1


@pytest.mark.slow
@pytest.mark.parametrize(
    ("member", "old", "new"),
    [
        ("keyframes-0", b'{"ticks"', b'["ticks"'),
        ("keyframes-0", b'"vx":', b'"vx":NaN,"was":'),
        ("keyframes-0", b'"heading":', b'"heading":"north","was":'),
        ("keyframes-0", b'"_surface_id":"', b'"_surface_id":"lava'),
        ("keyframes-0", b'["controls"', b'["os.system"'),
        ("keyframes-0", b'"attributes":{"', b'"attributes":{"__class__":1,"'),
        ("keyframes-0", b'"gear":', b'"gear":1e300,"was":'),
        ("keyframes-0", b"\n", b""),
        ("cars-0", b'"mass_kg": ', b'"mass_kg": -'),
        ("replay.json", b'"keyframe_ticks": [0', b'"keyframe_ticks": [-5'),
    ],
)
def test_damaged_rerun_data_is_refused(tmp_path, member, old, new):
    file = rewritten(saved(lap(), tmp_path), lambda m: m.update({member: m[member].replace(old, new)}))
    assert "a.replay: the replay is damaged" in refused("rerun", file, "--headless", "--from=3", "--to=3.2")


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--from=-9"], "--from: -9 is outside this replay, which runs from -1.00"),
        (["--to=nan"], "--to: nan is outside"),
        (["--from=3", "--to=2"], "nothing to drive from 3.00 to 2.00"),
        (["--player=2"], "no player 2"),
        (["--car=hover"], "hover craft"),
        (["--set=center.nothing=1"], "unknown wrc_active parameter"),
        (["--plot=a.replay"], "overwrite an input"),
        (["--screenshot=a.replay"], "overwrite an input"),
        (["--plot=a.txt"], "must end in"),
    ],
)
def test_bad_flags_are_refused(tmp_path, monkeypatch, flags, cause):
    monkeypatch.chdir(tmp_path)
    assert cause in refused("rerun", saved(lap(), tmp_path), "--headless", *flags)


@pytest.mark.slow
def test_the_command_prints_and_plots_the_difference(tmp_path):
    flags = ["rerun", saved(lap(), tmp_path), "--headless", "--from=3", "--to=4", "--fit=center=spool"]
    report = cli_json(*flags)
    assert (report["diverges"]["time"], report["diverges"]["channel"]) == (3.0083, "center.lock")
    assert 0 < report["apart_m"] < 1
    assert "It diverges at 3.008 s: center.lock is 1," in cli(*flags, "--plot", tmp_path / "a.png").stdout
    assert (tmp_path / "a.png").read_bytes().startswith(b"\x89PNG")


def test_in_a_window_the_recording_is_the_ghost():
    game, (_, new) = GameHarness(), rerun_replay(catalog(), lap(), RerunRequest(3, 4))
    game.app.open(screen := RerunScreen(game.app, new, lap(), 0, "", Debugger()))
    game.wait(0.5)
    game.app.draw()
    assert screen.playback.time == approx(3.5)
    assert screen.split_screen.renderer.ghost[1][:3] == approx(screen.playback.poses[0][:3], abs=1e-4)


def test_plain_data_comes_back_with_its_types():
    value = {"a": (1, 2.0, [None, "list"]), "b": deque([inf], 3), "c": Controls(shift=1)}
    assert repr(from_plain(json.loads(json.dumps(to_plain(value), allow_nan=False)))) == repr(value)
    with pytest.raises(NotPlainError):
        to_plain([shared := [], shared])
