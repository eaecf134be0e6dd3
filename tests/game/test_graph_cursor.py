"""Pausing and scrubbing the graphs."""

import pygame
from pytest import approx

from racer.game.playback.replay_screen import ReplayScreen
from racer.testing import draw_overlay, drive

from support.game_harness import RaceHarness


def point(game, kind, seconds_ago):
    [axis] = getattr(game.screen, "running", game.screen).overlays.cursor.axes
    at = (axis.present_x - seconds_ago / axis.seconds_per_pixel, axis.box.top + 35)
    game.post(kind, pos=at, button=pygame.BUTTON_LEFT, buttons=(1, 0, 0))


def test_a_drag_freezes_the_race_and_shows_the_past_until_it_goes_on():
    game = RaceHarness()
    game.tap("3")
    game.hold(2, "UP")
    game.app.draw()
    cursor = game.screen.running.overlays.cursor
    point(game, pygame.MOUSEBUTTONDOWN, 0.5)
    point(game, pygame.MOUSEMOTION, 1.5)
    point(game, pygame.MOUSEBUTTONUP, 1.5)
    point(game, pygame.MOUSEMOTION, 0.2)
    game.wait(0.3)
    assert game.screen.race.time == approx(2, abs=0.01) and cursor.frame["time"] == approx(0.5, abs=0.05)
    before = cursor.frame["time"]
    game.tap("RIGHT", "RIGHT", "LEFT")
    assert cursor.frame["time"] - before == approx(2 / 30)
    game.app.draw()
    game.tap("P")
    game.wait(0.1)
    assert cursor.frame is None and game.screen.race.faults == []


def test_a_click_pauses_a_replay():
    game = RaceHarness()
    game.screen.run.session.record()
    game.hold(2, "UP")
    game.app.open(screen := ReplayScreen(game.app, game.screen.run.session.recorder.replay()))
    game.tap("3")
    game.wait(1.5)
    game.app.draw()
    point(game, pygame.MOUSEBUTTONDOWN, 1.0)
    game.wait(0.3)
    assert not screen.playing and screen.overlays.cursor.frame["time"] == approx(0.5, abs=0.1)


def test_the_graphs_forget_what_a_jump_back_has_undone():
    frames = drive(1, throttle=0.5)
    assert {"last 8 s", "yaw_moment.total_nm"} <= set(draw_overlay("Graphs", [*frames, frames[30]]).texts)
