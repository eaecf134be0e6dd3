"""The cursor moves through a race without any graphs, by mouse and by pad."""

import pygame
from pytest import approx

from racer.api import Overlay
from racer.game.activities.single_race import FreeDrive
from racer.game.input.presses import Press
from racer.game.playback.replay_screen import ReplayScreen
from racer.race.rules import Rules

from support.builders import level
from support.game_harness import RaceHarness


def driven(seconds=2):
    game = RaceHarness(activity=FreeDrive())
    recorder = game.screen.run.session.record()
    game.hold(seconds, "UP")
    game.app.draw()
    return game, recorder


def click_axis(game, cursor, seconds_ago):
    [axis] = cursor.axes
    at = (axis.present_x - seconds_ago / axis.seconds_per_pixel, axis.box.centery)
    for kind in (pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP):
        game.post(kind, pos=at, button=pygame.BUTTON_LEFT)
    game.wait(0.02, 0.02)


def test_the_time_bar_moves_the_cursor_and_gives_way_to_the_graphs():
    game, _ = driven()
    screen = game.screen
    cursor = screen.running.overlays.cursor
    click_axis(game, cursor, 1.2)
    assert screen.running.clock.frozen and cursor.ago_s == approx(1.2, abs=0.04)
    assert screen.run.live.poses[0].x == approx(cursor.frame["x"], abs=0.01)
    game.tap("3")
    game.app.draw()
    assert "time bar" not in screen.run.hud.workbench.boxes and cursor.ago_s == approx(1.2, abs=0.04)


def test_a_pad_looks_back_scrolls_and_returns_to_the_present():
    game, _ = driven()
    screen = game.screen
    game.tap("ESCAPE")
    game.choose("Look back")
    screen.running.overlays.load([type("Tall", (Overlay,), {"shown": True, "size": (300, 400)})()] * 2, False)
    game.app.draw()
    for control in ("dpad_left", "dpad_left", "right_stick_down"):
        screen.handle_press(Press(control, pad=0))
    assert screen.running.overlays.cursor.ago_s == approx(4 / 30, abs=0.04)
    assert screen.run.hud.workbench.right.scroll > 0
    screen.handle_press(Press("a", pad=0))
    game.wait(0.1)
    assert screen.race.time > 2 and screen.running.overlays.cursor.frame is None


def test_a_replay_skips_from_the_cursor():
    game, recorder = driven(4)
    game.app.open(screen := ReplayScreen(game.app, recorder.replay()))
    game.tap("3")
    game.wait(3.5)
    game.app.draw()
    click_axis(game, screen.overlays.cursor, 2)
    game.tap("LEFT")
    assert screen.playback.time == approx(0.5, abs=0.05)


def test_a_replays_timeline_never_hides_a_car_that_drives_up_the_screen():
    game = RaceHarness(level(route={"closed": False, "points": [[0, 0], [0, 400]]}), Rules(1, 0))
    recorder = game.screen.run.session.record()
    game.hold(4, "UP")
    game.app.open(screen := ReplayScreen(game.app, recorder.replay()))
    for _ in range(4):
        game.app.draw()
        game.wait(0.9)
    assert not screen.view.car_box.colliderect(screen.timeline.box)
