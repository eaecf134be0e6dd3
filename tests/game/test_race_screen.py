import math

import numpy as np
import pygame
import pytest

from racer.api import Palette
from racer.game.app import App
from racer.game.gfx.display import Display
from racer.game.gfx.panel import Panel
from racer.game.race.race_screen import RaceScreen
from racer.race.rules import Rules
from racer.session.race_config import RaceConfig
from racer.track.surfaces import rgb

from support.builders import catalog, level, shipped_level
from support.game_harness import RaceHarness, display

SPRINT = level(route={"closed": False, "points": [[0, 0], [40, 0]]})


@pytest.mark.slow
def test_the_race_is_the_same_at_any_frame_rate():
    config = RaceConfig(
        catalog=catalog(), level=shipped_level("pine_hollow"), car="wrc", rules=Rules(1), opponents=7, seed=3
    )
    bare = config.start()
    while bare.race.ticks < 800:
        bare.step()
    for rate in (30, 144):
        app = App(display(), catalog())
        app.open(screen := RaceScreen(app, config, autopilot=True))
        screen.quit_when = lambda race: race.ticks == 800
        while not app.done:
            screen.update(1 / rate)
            if screen.race.ticks % 100 == 0:
                screen.draw()
        assert screen.run.session.state_hash() == bare.state_hash()


@pytest.mark.slow
def test_pause_stops_the_clock_and_restart_repeats_the_race():
    player = RaceHarness(SPRINT, Rules(1), opponents=2)
    player.hold(4, "UP")
    first = player.screen.run.session.state_hash()
    player.tap("ESCAPE")
    player.hold(1)
    assert player.screen.run.session.state_hash() == first
    player.tap("DOWN", "RETURN")
    assert player.screen.race.ticks == 0
    player.hold(4, "UP")
    assert player.screen.run.session.state_hash() == first


def test_losing_focus_pauses_and_lets_go_of_the_keys():
    player = RaceHarness()
    player.send(pygame.KEYDOWN, "UP")
    player.hold(0.5)
    player.app.handle(pygame.event.Event(pygame.WINDOWFOCUSLOST))
    assert player.screen.menus.paused
    player.tap("ESCAPE")
    assert player.hold(0.3)[-1]["throttle"] == 0


@pytest.mark.slow
def test_the_finish_brings_results_and_another_race():
    player = RaceHarness(SPRINT, Rules(1))
    player.hold(9.3, "UP")
    player.screen.draw()
    assert player.screen.player.finish_time < 4 and player.screen.menu.items[0].label == "Race again"
    player.tap("RETURN")
    assert player.screen.menu is None and player.screen.race.time == -3


def test_steering_as_the_results_appear_does_not_work_their_menu():
    player = RaceHarness(SPRINT, Rules(1))
    player.send(pygame.KEYDOWN, "UP")
    while player.screen.menu is None:
        player.hold(0.1)
    race = player.screen.race
    player.tap("DOWN", "LEFT")
    assert player.screen.race is race and player.screen.menu.chosen == 0


def test_r_rescues():
    player = RaceHarness(SPRINT, Rules(1, countdown_s=0))
    player.hold(1.5, "UP", "LEFT")
    player.hold_to_confirm("R")
    assert player.screen.player.rescues == 1 and abs(player.screen.player.vehicle.y) < 1e-3


def test_the_hud_shows_more_lock_on_the_throttle():
    def lock_pixels(*keys):
        player = RaceHarness()
        player.hold(1, *keys)
        player.screen.draw()
        return (pygame.surfarray.array3d(display().snapshot()) == Palette.LOCK).all(axis=2).sum()

    assert lock_pixels("UP") > lock_pixels() + 100


@pytest.mark.slow
@pytest.mark.parametrize("size", [(640, 360), (700, 1000), (1920, 1080)])
@pytest.mark.parametrize("camera", ["north", "heading"])
def test_the_ground_covers_any_window_without_seams(size, camera):
    window = Display(size, visible=False)
    app = App(window, catalog())
    app.change_settings(camera=camera)
    screen = RaceScreen(
        app,
        RaceConfig(
            catalog=catalog(),
            level=shipped_level("col_des_aigles"),
            car="wrc",
            rules=Rules(1, 0),
            opponents=1,
        ),
        autopilot=True,
    )
    for _ in range(20):
        screen.update(0.1)
    window.fill((0, 0, *size), (255, 0, 255))
    screen.draw()
    assert not np.all(pygame.surfarray.array3d(window.snapshot()) == (255, 0, 255), axis=2).any()


@pytest.mark.long
@pytest.mark.parametrize("car", catalog().cars)
def test_every_car_is_driven_by_keys_and_draws_its_hud(car):
    player = RaceHarness(car=car)
    player.screen.draw()
    frame = player.hold(1.5, "UP", "LEFT")[-1]
    player.screen.draw()
    assert frame["ground_speed"] > 4 and frame["heading"] > 0.3 and player.screen.race.faults == []
    assert player.hold(4, "DOWN")[-1]["speed"] < -2


@pytest.mark.slow
@pytest.mark.parametrize("car", catalog().cars)
def test_no_other_car_looks_like_the_players(car):
    *others, own = RaceHarness(SPRINT, Rules(1), 11, car=car, second_car=car).screen.run.live.entrants
    assert min(math.dist(rgb(other.look.color), rgb(own.look.color)) for other in others) > 85


def test_the_replay_ends_soon_after_the_finish_however_long_the_results_are_up():
    player = RaceHarness(SPRINT, Rules(1))
    player.race_to_results()
    player.wait(10)
    assert player.screen.run.session.recorder.replay().ends < player.screen.player.finish_time + 1.5


def test_a_window_of_one_pixel_draws():
    app = App(Display((1, 1), visible=False), catalog())
    app.open(
        screen := RaceScreen(app, RaceConfig(catalog=catalog(), level=SPRINT, car="wrc", rules=Rules(1)))
    )
    app.update(0.1)
    app.draw()
    assert screen.race.ticks == 12


@pytest.mark.parametrize("text", ["W" * 40 + "i" * 200, "i" * 60 + "W" * 200])
def test_words_that_are_cut_short_fit_their_room(text):
    panel = Panel(10, 10, 1.0)
    assert 280 < panel.measure(panel.fit(text, 14, 300), 14) <= 300
