import pygame
import pytest

from racer.career.championship import Championships, Season, cups
from racer.catalog.catalog import Catalog
from racer.files.errors import InputError

from support.builders import catalog, write_level
from support.game_harness import GameHarness


def season(*rounds, levels=3):
    return Season(
        car="wrc", skill="easy", seed=1, opponents=2, levels=["sprint"] * levels, rounds=list(rounds)
    )


def test_every_cup_names_a_car_and_levels_that_exist():
    for cup in cups().values():
        assert cup.car in catalog().cars and set(cup.levels) <= set(catalog().levels)


@pytest.mark.parametrize(
    ("rounds", "table"),
    [
        ([["You", "Comet", "Badger"], ["Badger", "You"]], [("You", 27), ("Badger", 25), ("Comet", 12)]),
        (
            [["You", "Comet", "Badger"], ["Comet", "You", "Badger"]],
            [("Comet", 27), ("You", 27), ("Badger", 20)],
        ),
    ],
)
def test_points_add_up_and_a_car_that_did_not_finish_scores_none(rounds, table):
    assert [row[:2] for row in season(*rounds).standings()] == table


@pytest.fixture
def game(home):
    write_level(home)
    Championships(pytest.fail).keep("clubman", season(["You", "Comet", "Badger"], levels=2))
    game = GameHarness(Catalog())
    game.choose("Championship", "Clubman", "Race round 2")
    return game


def saved():
    return Championships(pytest.fail).season("clubman")


@pytest.mark.slow
def test_the_last_round_brings_the_trophy_and_starting_again_keeps_it(game):
    race = game.screen.race
    game.race_to_results()
    game.tap("BACKSPACE")
    assert game.screen.race is race
    game.choose("Standings")
    game.wait(2)
    game.app.draw()
    assert saved().rounds[1] == [competitor.entry.name for competitor in race.standings] and saved().over
    place = saved().place
    game.choose("Start again")
    assert saved().rounds == [] and Championships(pytest.fail).best("clubman") == {"easy": place}


@pytest.mark.slow
def test_closing_the_window_after_the_finish_runs_the_others_in_and_scores(game):
    screen = game.screen
    game.wait(3.1)
    screen.player.vehicle.place(10, 6, 0, 30)
    screen.player.progress.restart(10, 10, 6)
    while screen.player.finish_time is None:
        game.app.update(0.02)
    assert not screen.race.over
    game.post(pygame.QUIT)
    assert saved().rounds[1][0] == "You" and all(
        competitor.finish_time for competitor in screen.race.competitors
    )


@pytest.mark.slow
def test_leaving_before_the_finish_leaves_the_round_to_be_run_and_a_double_click_does_not_give_up(game):
    game.wait(4)
    game.tap("ESCAPE")
    game.confirm("Leave this round")
    game.app.draw()
    for _ in range(2):
        game.click(game.screen.menu.boxes[1])
    assert len(saved().rounds) == 1
    game.choose("Start again", "Give up")
    assert saved().rounds == []


def test_the_stock_class_refuses_any_change(game):
    tuning = game.screen.running.tuning
    for change in (lambda: tuning.set("car", "mass_kg", 600), lambda: tuning.fit("center", "open")):
        with pytest.raises(InputError, match="the stock class allows no change"):
            change()
    game.tap("TAB")
    game.app.draw()
    assert game.screen.garage.tabs == ["overlays"] and game.screen.player.vehicle.spec == tuning.stock


@pytest.mark.slow
def test_the_open_class_carries_its_differentials_to_the_next_round_and_keeps_its_own_trophies(home):
    write_level(home)
    season = Season(car="wrc", seed=1, opponents=1, levels=["sprint"] * 2, skill="easy", car_class="open")
    Championships(pytest.fail).keep("clubman", season)
    for number in (1, 2):
        game = GameHarness(Catalog())
        game.choose("Championship", "Clubman", "Race round")
        tuning = game.screen.running.tuning
        assert tuning.spec.parts["center"].spec.id == ("wrc_active" if number == 1 else "spool")
        tuning.fit("center", "spool")
        with pytest.raises(InputError, match=r"car\.mass_kg"):
            tuning.set("car", "mass_kg", 600)
        game.race_to_results()
        game.post(pygame.QUIT)
    stored = Championships(pytest.fail)
    assert list(stored.best("clubman", "open")) == ["easy"] and stored.best("clubman") == {}
