import math

import pygame
import pytest
from pytest import approx

from racer.catalog.catalog import Catalog
from racer.testing import draw_overlay, drive

from support.builders import cli_json, refused, shipped_level, write_plugin
from support.game_harness import RaceHarness, display

HOOK = """from racer.api import *

class Mine(Overlay):
    title, key, shown, space, size = "Mine", "2", True, "{space}", {size}
    def draw(self, canvas, frame):
        {body}

@hookimpl
def racer_overlays():
    return [Mine()]
"""


def with_overlay(tmp_path, body, space="panel", size=(100, 50)):
    folder = write_plugin(tmp_path, top='hooks = "hooks"')
    (folder / "hooks.py").write_text(HOOK.format(body=body, space=space, size=size))
    return folder


def picture(player):
    player.screen.draw()
    player.screen.draw()
    return pygame.surfarray.array3d(display().snapshot())


def slot(player, title):
    return next(slot for slot in player.screen.running.overlays.slots if slot.title == title)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("car", "key"), [*(("wrc", key) for key in "123467"), *(("hover_mk1", key) for key in "3567")]
)
def test_each_key_changes_the_picture_even_when_frozen(car, key):
    player = RaceHarness(shipped_level("proving_ground"), car=car)
    player.hold(1, "UP", "LEFT")
    player.tap("P")
    player.hold(0.05)
    # Only a few tiles of ground are rescaled in each frame.
    before = [picture(player) for _ in range(4)][-1]
    player.tap(key)
    assert (picture(player) != before).any(axis=2).sum() > 1000
    player.tap(key)
    assert (picture(player) == before).all() and player.screen.race.faults == []


def test_freeze_step_and_slow_motion():
    player = RaceHarness()
    race = player.screen.race
    player.tap("P")
    player.hold(0.5)
    assert race.ticks == 0
    for _ in range(3):
        player.tap("PERIOD")
        frame = player.hold(0.1)[-1]
    assert race.ticks == 3 and frame["time"] == race.time
    player.tap("COMMA")
    player.hold(2)
    assert race.ticks == approx(3 + 60, abs=1)


def test_help_stops_the_race_and_escape_closes_it():
    player = RaceHarness()
    before = picture(player)
    player.tap("F1")
    player.hold(0.2)
    assert player.screen.race.ticks == 0 and (picture(player) != before).any()
    player.tap("ESCAPE")
    assert player.hold(0.2)[-1]["time"] > 0


def test_the_lock_map_shows_the_formula_and_leaves_the_cars_part_alone():
    player = RaceHarness()
    player.tap("4")
    player.hold(0.2)
    player.screen.draw()
    locks = slot(player, "Lock map").overlay.locks
    # Rows run from full brake to full throttle, and 17 columns from left to right.
    assert [locks[17 * row + 8] for row in (0, 6, 9, 12)] == approx([1, 0.3, 0.65, 1])
    assert [locks[17 * 12], locks[17 * 6 + 16]] == approx([0.3, 0], abs=1e-3)
    assert player.screen.player.vehicle.hosts["center"].part.mode == "coast"


def test_the_lock_map_waits_for_a_slow_actuator():
    player = RaceHarness(car="prototype")
    player.tap("4")
    player.screen.draw()
    assert slot(player, "Lock map").overlay.locks[17 * 12 + 8] == approx(1)


def test_the_torque_panel_and_the_graphs_name_what_they_show():
    frames = drive(1, throttle=0.5)
    assert {"airflow map", "450", "linear", "pedal 50%"} <= set(draw_overlay("Torque curves", frames).texts)
    assert {"center.y  (pedals add)", "center.lock", "0.65"} <= set(draw_overlay("Graphs", frames).texts)


def test_timings_measure_parts_only_while_shown():
    player = RaceHarness()
    host = player.screen.player.vehicle.hosts["center"]
    player.hold(1)
    assert host.spent_s is None
    player.tap("7")
    player.hold(0.8)
    assert host.spent_s > 0


@pytest.mark.parametrize(
    ("space", "body"),
    [
        ("panel", "canvas.bar((5, 5, 90, 20), 1, (255, 0, 255))"),
        (
            "world",
            "canvas.circle((0, 5), 2, (255, 0, 255)); canvas.line((0, 0), (1e30, 5), (0, 0, 0), 3)",
        ),
    ],
)
def test_a_plugins_overlay_is_drawn_and_given_a_free_key(tmp_path, space, body):
    player = RaceHarness(catalog=Catalog([with_overlay(tmp_path, body, space)]))
    assert (picture(player) == (255, 0, 255)).all(axis=2).sum() > 1000
    assert (slot(player, "Tyres").key, slot(player, "Mine").key) == ("2", "9")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("body", "space", "size", "words"),
    [
        ("frame['nope']", "panel", (100, 50), "KeyError"),
        ("raise SystemExit", "world", (100, 50), "SystemExit"),
        ("canvas.line((0, float('nan')), (1, 1), Palette.TEXT)", "world", (100, 50), "cannot draw"),
        ("canvas.circle((5, 5), 3, 'mauvish')", "panel", (100, 50), "ValueError"),
        ("pass", "panel", (1e6, 1e6), "size must be"),
    ],
)
def test_a_faulty_overlay_is_turned_off_and_the_race_goes_on(tmp_path, body, space, size, words):
    folder = with_overlay(tmp_path, body, space, size)
    flags = ("--headless", "--opponents=0", "--at=1", "--plugins", folder, "--screenshot", tmp_path / "s.png")
    [fault] = cli_json("race", *flags)["faults"]
    assert words in fault["message"] and (fault["part"], fault["file"]) == ("Mine", str(folder / "hooks.py"))


def test_overlays_are_chosen_on_the_command_line(tmp_path):
    flags = ("race", "--headless", "--opponents=0", "--at=0", "--screenshot", tmp_path / "s.png")
    assert cli_json(*flags, "--overlays", "all", "--option", "lock-map.across=speed")["faults"] == []
    assert "did you mean 'tyres'" in refused(*flags, "--overlays", "tires")
    assert "did you mean 'center.lock'" in refused(*flags, "--option", "graphs.1=center.lokc")


def test_a_broken_save_of_an_overlay_keeps_the_last_and_the_graphs_keep_their_past(tmp_path):
    folder = with_overlay(tmp_path, "canvas.bar((5, 5, 90, 20), 1 + frame['speed'], (255, 0, 255))")
    player = RaceHarness(catalog=Catalog([folder]))
    player.hold(3, "UP")
    picture(player)
    (folder / "hooks.py").write_text((folder / "hooks.py").read_text().replace("speed", "sped"))
    player.hold(0.3)
    picture(player)
    assert (picture(player) == (255, 0, 255)).all(axis=2).sum() > 1000
    assert (
        player.screen.race.open_faults[0].message
        == "KeyError: this car has no channel 'sped'; did you mean 'speed'?"
    )
    assert slot(player, "Graphs").overlay.history[0]["time"] < 0.1


@pytest.mark.long
@pytest.mark.parametrize("heading", range(0, 360, 45))
def test_no_panel_covers_the_car_with_everything_open(heading):
    player = RaceHarness()
    player.tap(*"23467", "B", "TAB")
    player.screen.player.vehicle.place(0, 0, math.radians(heading), 40)
    for _ in range(8):
        player.screen.draw()
        player.hold(0.3, "W")
    view = player.screen.run.split_screen.views[0]
    assert view.race_box.contains(view.car_box)


@pytest.mark.parametrize("control", ["handbrake", "clutch"])
def test_a_control_that_releases_the_centre_leaves_the_lock_map_as_it_was(control):
    frames = drive(0.2, **{control: 1.0})
    assert frames[-1]["center.lock"] == 0
    texts = draw_overlay("Lock map", frames).texts
    assert f"Shown with the {control} off" in texts


def test_a_tap_of_the_handbrake_never_blanks_the_lock_map():
    player = RaceHarness()
    player.tap("4")
    for keys in (["UP"], ["UP", "SPACE"], ["UP"], ["UP"]):
        player.hold(0.1, *keys)
        for _ in range(5):
            player.app.update(1 / 60)
            player.app.draw()
            locks = slot(player, "Lock map").overlay.locks
            assert max(locks) - min(locks) > 0.5


def test_the_lock_map_of_a_newly_fitted_spool_is_flat_at_once_and_says_why():
    player = RaceHarness()
    player.tap("4")
    player.screen.draw()
    player.screen.running.tuning.fit("center", "spool")
    frame = player.hold(0.1)[-1]
    for _ in range(3):
        player.screen.draw()
    assert (
        slot(player, "Lock map").overlay.caption(frame, "center", "steer", "pedal")
        == "Neither axis changes the lock"
    )


def test_a_loop_shows_its_trails_and_result_whichever_overlays_were_asked_for():
    player = RaceHarness()
    overlays = player.screen.running.overlays
    overlays.request(["graphs"], [], player.hold(3, "UP")[-1])
    player.tap("K")
    frame = player.hold(0.1)[-1]
    shown = [each.title for each in overlays.slots if overlays.is_on(each) and overlays.applies(each, frame)]
    assert shown == ["Graphs", "Loop paths", "Loop"]
