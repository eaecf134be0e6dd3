"""Challenges in the game, from the title."""

import pygame
import pytest

from racer.catalog.catalog import Catalog
from racer.game.screens.challenges.run_screens import WatchScreen

from support.game_harness import GameHarness


def opened(name="Thin Ice"):
    game = GameHarness(Catalog())
    game.choose("Challenges", name)
    return game


def result(game):
    """Skip the runs, and wait for the verdict."""
    game.tap("RETURN")
    while not game.screen.state.attempt.done:
        game.app.update(0.01)
    return game.screen.state.attempt


def stored(game):
    challenge = game.screen.state.challenge
    return game.app.career.challenges.medal(challenge), game.app.career.challenges.setup(challenge)


@pytest.mark.long
def test_a_change_in_the_garage_is_watched_through_every_run_and_kept_with_its_medal():
    game = opened("Split Decision")
    game.choose("Change the car")
    garage = game.screen.garage
    assert garage.tabs == ["control", "car", "setups", "overlays"]
    game.screen.running.tuning.set("controller", "slip", 0.09)
    game.screen.running.tuning.set("controller", "gain_per_s", 40.0)
    game.wait(0.7)
    assert game.screen.garage is garage and game.screen.running.run.race.time < 0.4
    game.app.draw()
    game.post(pygame.MOUSEBUTTONDOWN, pos=(600, 400), button=pygame.BUTTON_RIGHT)
    game.tap("UP", "UP")
    watched = {}
    while isinstance(game.screen, WatchScreen):
        screen = game.screen
        game.app.update(0.1)
        watched[screen] = screen.driver_run.result
    while not game.screen.state.attempt.done:
        game.app.update(0.01)
    assert list(watched.values()) == game.screen.state.attempt.runs
    assert game.screen.menu.item.label == "Next challenge"
    setup = {"parts": {"controller": {"params": {"slip": 0.09, "gain_per_s": 40.0}}}}
    assert stored(opened("Split Decision")) == ("gold", setup)
    game.choose("Back to the starting car", "Run the test")
    assert result(game).verdict.endswith("it spun.") and stored(game) == ("gold", {})


@pytest.mark.slow
def test_the_starter_plugin_is_never_overwritten_and_each_save_runs_the_test(home):
    game, code = opened(), home / "plugins" / "my_thin_ice" / "part.py"
    game.tap("P")
    assert stored(game) == ("", {"parts": {"rear": {"part": "my_thin_ice"}}})
    good = code.read_text().replace("capacity_nm=0.0", "capacity_nm=3000.0")
    code.write_text(good)
    game.wait(0.3)
    assert result(game).medal == "gold"
    code.write_text(good + "(")
    game.wait(0.3)
    assert "part.py" in game.screen.state.problem and game.screen.state.attempt is None
    game.choose("Fit your plugin")
    game.app.draw()
    assert code.read_text() == good + "("


@pytest.mark.slow
def test_driving_it_yourself_wins_nothing_with_or_without_a_rewind():
    game = opened("No Clutch")
    game.choose("Drive it yourself")
    game.hold(3, "UP")
    game.hold(0.3, "F")
    assert game.screen.run.rewind.used
    game.race_to_results()
    game.app.draw()
    assert game.screen.player.race_time
    game.choose("Back to the challenge")
    assert stored(game) == ("", {}) and game.screen.state.attempt is None


def docked(game):
    game.app.draw()
    return set(game.screen.running.run.hud.workbench.boxes)


@pytest.mark.slow
def test_a_first_challenge_shows_one_gauge_until_the_hud_key_opens_the_workbench():
    game = opened()
    game.choose("Run the test")
    assert docked(game) == {"goal", "lone gauge"}
    game.tap("U")
    workbench = docked(game)
    assert {"diagram", "overlay 0: Graphs"} <= workbench and "lone gauge" not in workbench
    game.tap("TAB")
    assert docked(game) == workbench | {"garage"}
    game.tap("U")
    game.screen.driver_run.restart()
    assert docked(game) == {"goal", "lone gauge", "garage"}


def test_a_challenge_with_no_gauge_opens_on_the_workbench():
    game = opened("Ramps")
    game.choose("Run the test")
    assert "diagram" in docked(game)
    game.tap("U")
    assert game.screen.view.hud_style == "race"


@pytest.mark.slow
def test_a_stored_setup_that_was_edited_by_hand_is_not_run_or_lost(home):
    home.mkdir()
    (home / "challenges.toml").write_text('format = 1\n[challenges.thin_ice.setup]\ntyres.kind = "studded"\n')
    game = opened()
    game.choose("Run the test", "Change the car")
    game.tap("TAB")
    assert "allows no change to car.tyres" in game.screen.state.problem
    assert stored(game) == ("", {"tyres": {"kind": "studded"}})
    game.tap("ESCAPE")
    game.app.draw()
    assert game.screen.title == "Challenges"
