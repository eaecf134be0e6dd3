"""A key that is brushed costs nothing. Whatever costs points, a record or a penalty says so first."""

import pygame
import pytest

from racer.career.championship import Season
from racer.career.rally import Rally
from racer.catalog.catalog import Catalog
from racer.game.preferences.bindings import GAME
from racer.game.race.hold_guard import HOLD_S
from racer.game.ui.dialog import Dialog

from support.builders import write_level
from support.game_harness import GameHarness, RaceHarness

KEYS = ["R", *(action.keys[0].upper() for name, action in GAME.items() if name != "fullscreen")]


@pytest.fixture
def game(home):
    write_level(home, length=150)
    return GameHarness(Catalog())


def under_way(game):
    game.send(pygame.KEYDOWN, "UP")
    while game.screen.race.time < game.screen.player.start_time + 2:
        game.app.update(0.1)
    return game.screen


def cup(game):
    season = Season(car="wrc", seed=1, skill="easy", opponents=1, levels=["sprint"] * 2)
    game.app.career.championships.keep("clubman", season)
    game.choose("Championship", "Clubman", "Race round 1")
    return under_way(game)


def rally(game):
    game.app.career.rallies.keep("world", Rally(car="wrc", seed=1, opponents=1, legs=[["sprint"]]))
    game.choose("Championship", "World", "Service", "Leave", "Start stage 1")
    return under_way(game)


def trial(game):
    game.start("Time trial").running.tuning.other_slot.edits["body"] = {"mass_kg": 900}
    return under_way(game)


def drift(game):
    game.app.change_settings(last={"level": "sprint", "opponents": 0})
    game.choose("Quick race")
    game.screen.config.mode = "drift"
    game.choose("Start")
    return under_way(game)


def brush_every_key(game, screen):
    for key in KEYS:
        for _ in range(2):
            game.hold(0.1, key)
            game.wait(0.05, 0.05)
        if screen.running.clock.frozen:
            game.tap("P")


@pytest.mark.slow
@pytest.mark.parametrize("start", [cup, rally, trial, drift])
def test_brushing_every_key_costs_nothing(game, start):
    screen = start(game)
    race = screen.race
    brush_every_key(game, screen)
    assert screen.race is race and game.screen is screen and not screen.run.rewind.used
    assert (race.player.penalty_s, race.player.rescues) == (0, 0)
    game.race_to_results()
    game.app.close()
    career = game.app.career
    kept = {
        cup: lambda: "You" in career.championships.season("clubman").rounds[0],
        rally: lambda: not any(time.retired for time in career.rallies.rally("world").stages[0]),
        trial: lambda: career.records.stored,
        drift: lambda: not screen.activity.scored.no_record_reason,
    }
    assert kept[start]()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("start", "key", "hint"),
    [
        (cup, "F", "Hold F to rewind: no points for this round"),
        (rally, "F", "Hold F to rewind: +10 s"),
        (rally, "BACKSPACE", "Hold Backspace to restart: the stage starts again with +10 s"),
        (rally, "R", "Hold R to be rescued: +5 s"),
        (trial, "B", "Hold B to change setup: this run will set no record"),
    ],
)
def test_a_brush_says_what_a_hold_would_cost(game, start, key, hint):
    screen = start(game)
    game.hold(HOLD_S / 2, key)
    game.wait(1)
    game.app.draw()
    assert screen.run.hud.state.status == hint


def test_one_slow_frame_does_not_turn_a_tap_into_a_hold(game):
    screen = cup(game)
    game.send(pygame.KEYDOWN, "F")
    game.app.update(2.0)
    game.send(pygame.KEYUP, "F")
    game.wait(1)
    assert not screen.run.rewind.used


def test_free_driving_needs_no_hold():
    game = RaceHarness()
    game.hold(1, "UP")
    game.hold(0.05, "F")
    assert game.screen.run.rewind.used


@pytest.mark.slow
@pytest.mark.parametrize("start", [cup, rally])
@pytest.mark.parametrize("way", ["Restart", "Leave this", "Main menu", "Quit", "close the window"])
def test_every_way_out_of_a_round_or_a_stage_asks_first(game, start, way):
    screen = start(game)
    race = screen.race
    if way == "close the window":
        game.post(pygame.QUIT)
    else:
        game.tap("ESCAPE")
        game.choose(way)
    assert isinstance(game.screen, Dialog) and "starts again" in game.screen.message
    game.tap("RETURN")
    assert game.screen is screen and screen.race is race and screen.menus.paused
    game.confirm("Quit" if way == "close the window" else way)
    assert screen not in game.app.screens or screen.race is not race


@pytest.mark.slow
def test_a_rewound_round_has_no_podium(game):
    screen = cup(game)
    game.hold_to_confirm("F")
    game.race_to_results()
    game.app.draw()
    assert screen.player.position <= 2 and screen.activity.podium(screen.run) == []


@pytest.mark.slow
def test_a_press_that_spans_the_green_light_does_not_rewind(game):
    screen = cup(game)
    game.hold_to_confirm("BACKSPACE")
    while screen.race.time < -0.25:
        game.app.update(0.02)
    game.hold(0.5, "F")
    assert screen.race.time > 0 and not screen.run.rewind.used


def test_a_stage_that_is_rewound_to_before_its_start_still_guards_its_penalties(game):
    screen = rally(game)
    game.send(pygame.KEYDOWN, "F")
    while screen.race.time > screen.player.start_time - 1:
        game.app.update(0.05)
    game.send(pygame.KEYUP, "F")
    game.wait(0.3, 0.05)
    game.hold(0.1, "F")
    game.wait(0.3, 0.05)
    assert screen.race.time < screen.player.start_time and screen.player.penalty_s == 10
    assert screen.has_unsaved_work()
