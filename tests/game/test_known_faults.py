"""Faults that other racers have shipped with. Those of the race itself are in tests/race."""

import math

import pygame
import pytest

from racer.career.championship import Championships, Season
from racer.catalog.catalog import Catalog
from racer.game.race.race_screen import RaceScreen
from racer.race.rules import Rules

from support.builders import disk_full, level, plain, ring, write_car, write_level
from support.game_harness import GameHarness, RaceHarness


@pytest.mark.parametrize("first", ["UP", "DOWN"])
@pytest.mark.parametrize("let_go", ["UP", "DOWN"])
def test_overlapping_pedals_leave_the_right_one_held(first, let_go):
    player = RaceHarness()
    player.screen.player.vehicle.place(0, 0, 0, 30)
    for key in (first, *{"UP", "DOWN"} - {first}):
        player.send(pygame.KEYDOWN, key)
        player.hold(0.2)
    player.send(pygame.KEYUP, let_go)
    frame = player.hold(0.3)[-1]
    assert (frame["throttle"] > 0, frame["brake"] > 0) == (let_go == "DOWN", let_go == "UP")


@pytest.mark.slow
@pytest.mark.parametrize("car", ["wrc", "rx", "hover"])
@pytest.mark.parametrize("rolling", [0.3, 2, 6])
def test_reverse_works_while_already_rolling_back(car, rolling):
    player = RaceHarness(car=car)
    player.screen.player.vehicle.place(0, 0, 0, -rolling)
    player.hold(0.05)
    frame = player.hold(1.5, "DOWN")[-1]
    assert frame["reverse"] and frame["speed"] < -rolling - 1.5


@pytest.mark.long
def test_handling_and_speed_are_the_same_after_twenty_restarts():
    player, runs = RaceHarness(level(route=ring()), Rules(1, 0), opponents=1, assists="arcade"), []
    for _ in range(21):
        player.hold(0.6, "UP")
        frame = player.hold(0.4, "UP", "LEFT", "SPACE")[-1]
        race = player.screen.race
        runs.append(
            (player.screen.run.session.state_hash(), frame["speed"], race.ticks, len(player.app.screens))
        )
        player.tap("ESCAPE")
        player.choose("Restart")
    assert len(set(runs)) == 1 and runs[0][1] > 2


def test_skid_marks_do_not_stretch_at_low_frame_rates(monkeypatch):
    def marks(rate):
        player, left = RaceHarness(plain("gravel")), []
        monkeypatch.setattr(player.app.ground.tiles, "mark", lambda mark, can_wait: left.append(mark))
        player.screen.player.vehicle.place(0, 0, 0, 30)
        player.screen.quit_when = lambda race: race.ticks == 240
        player.send(pygame.KEYDOWN, "LEFT", "SPACE")
        while not player.app.done:
            player.app.update(1 / rate)
        return left

    smooth = marks(144)
    assert marks(4) == marks(12) == smooth and len(smooth) > 50
    assert max(math.dist(start, end) for start, end, _, _ in smooth) < 1.8


@pytest.mark.long
@pytest.mark.parametrize(("mode", "opponents"), [("Quick race", 0), ("Quick race", 1), ("Split screen", 0)])
def test_a_race_of_one_or_two_cars_shows_its_results(home, mode, opponents):
    write_level(home)
    game = GameHarness(Catalog())
    screen = game.start(mode, opponents=opponents)
    game.send(pygame.KEYDOWN, "W")
    game.race_to_results()
    game.wait(8)
    game.app.draw()
    assert screen.race.over and all(competitor.finish_time for competitor in screen.race.competitors)
    game.choose("Watch the replay")
    game.wait(1)
    game.app.draw()


@pytest.mark.slow
def test_a_saved_championship_outlives_its_car_and_its_level(home):
    write_level(home)
    season = Season(
        car="gone",
        skill="easy",
        seed=1,
        opponents=1,
        levels=["x", "lost", "sprint"],
        rounds=[["You", "Comet"]],
    )
    Championships(pytest.fail).keep("clubman", season)
    game = GameHarness(Catalog())
    game.choose("Championship", "Clubman")
    game.app.draw()
    assert game.screen.menu.item.value == "gone is gone"
    game.tap("RIGHT")
    game.app.draw()
    game.choose("Skip round 2", "Race round 3")
    game.race_to_results()
    game.choose("Main menu")
    season = Championships(pytest.fail).season("clubman")
    assert season.car == "wrc" and season.over and season.rounds[:2] == [["You", "Comet"], []]


def test_a_ghost_outlives_its_car(home):
    write_level(home)
    car = write_car(home)
    game = GameHarness(Catalog())
    game.start("Time trial", car="mine")
    game.race_to_results()
    car.unlink()
    game = GameHarness(Catalog())
    game.choose("Time trial", "Start")
    game.wait(4.5)
    game.app.draw()
    entrant, pose = game.screen.run.split_screen.renderer.ghost
    assert (game.screen.player.entry.spec.id, entrant.car) == ("wrc", "mine") and pose.x > 3
    assert game.app.toasts.messages == []


@pytest.mark.slow
def test_a_full_disk_wipes_no_progress(home):
    write_level(home)
    game = GameHarness(Catalog())
    season = Season(
        car="wrc", skill="easy", seed=1, opponents=1, levels=["sprint"] * 3, rounds=[["You", "Comet"]]
    )
    game.app.career.championships.keep("clubman", season)
    game.start("Time trial")
    game.wait(4)
    game.race_to_results()
    slow = game.screen.activity.trial.record.time

    def files():
        return {
            path: path.read_bytes() for path in home.rglob("*") if path.is_file() and path.suffix != ".lock"
        }

    before = files()
    with disk_full():
        game.choose("Race again")
        game.race_to_results()
        quick = game.screen.activity.trial.record.time
        game.choose("Save the replay", "Main menu", "Championship", "Clubman", "Race round 2")
        assert isinstance(game.screen, RaceScreen)
        game.race_to_results()
        game.choose("Main menu")
        game.app.change_settings(units="mph")
    assert quick < slow and files() == before and len(before) == 5
    assert "cannot write it" in game.app.toasts.messages[-1]

    # Once there is room again, what could not be saved goes out with the next save.
    game.app.career.championships.keep("winter", season)
    assert len(Championships(pytest.fail).season("clubman").rounds) == 2
