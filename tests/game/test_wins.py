"""The page of wins, its suggestions, and liveries."""

import pytest

from racer.career.championship import Season
from racer.career.records import Record
from racer.career.wins import Win, earned_liveries, liveries
from racer.vehicle.car_schema import CarAppearance

from support.game_harness import GameHarness

RELEASED_TITLE_ITEMS = 11


def lap(level, share, handling=2, car_class="stock"):
    return Record(
        level=level,
        layout="",
        car="wrc",
        spec="a",
        handling=handling,
        car_class=car_class,
        time=share * 30,
        par=30,
    )


def test_the_title_has_not_grown_and_one_press_starts_a_race():
    game = GameHarness()
    assert len(game.screen.menu.items) <= RELEASED_TITLE_ITEMS
    game.tap("RETURN")
    assert len(game.screen.race.competitors) == 6


@pytest.mark.parametrize(
    ("row", "title"), [(0, "Clubman Cup"), (1, ""), (2, "Time trial"), (3, "Quick race")]
)
def test_each_suggestion_opens_its_event(row, title):
    game = GameHarness()
    game.choose("Wins")
    label = game.screen.menu.items[row].label
    game.tap(*["DOWN"] * row, "RETURN")
    game.app.draw()
    assert game.screen.title == title and (title or game.screen.state.challenge.name == label)
    assert row < 2 or (game.screen.config.level.name, game.screen.config.mode) == (
        label,
        [None, "drift"][row - 2],
    )


def test_suggestions_move_on_as_things_are_won():
    game = GameHarness()
    game.app.career.records.keep(lap("millpond", 1.2))
    won = Season(car="wrc", seed=0, skill="easy", opponents=1, levels=["millpond"], rounds=[["You", "Comet"]])
    game.app.career.championships.keep("clubman", won)
    game.choose("Wins")
    game.app.draw()
    cup, _, trial, drift = game.screen.menu.items[:4]
    assert (cup.label, drift.label) == ("Rallycross Series", "Millpond") and trial.label != "Millpond"
    assert earned_liveries(game.screen.wins) == ["rookie", "champion"]


def test_each_kind_of_lap_is_its_own_win_and_the_earliest_handling_is_none():
    game = GameHarness()
    for record in (
        lap("a", 1.1),
        lap("a/reversed", 1.0),
        lap("a", 1.2, car_class="open"),
        lap("b", 1.0, handling=1),
        lap("c", 2),
    ):
        game.app.career.records.keep(record)
    assert game.app.career.wins() == [
        Win("trial", "a", "silver"),
        Win("backwards", "a", "gold"),
        Win("open", "a", "bronze"),
    ]


def test_one_level_won_in_many_cars_counts_once():
    assert earned_liveries([Win("drift", "millpond", "gold")] * 3) == []
    assert earned_liveries([Win("drift", level, "gold") for level in "abc"]) == ["sideways"]


@pytest.mark.slow
def test_only_an_earned_livery_goes_on_the_car_and_it_does_not_cost_the_record():
    game = GameHarness()
    game.choose("Wins")
    game.go_to("Livery")
    game.tap("RIGHT")
    game.app.draw()
    assert game.screen.menu.item.help == liveries()["rookie"].needs and game.app.paint == {}
    game.app.career.records.keep(lap("millpond", 1.2))
    game.tap("LEFT", "RIGHT")
    screen = game.start("Time trial", level="millpond")
    assert screen.run.live.entrants[0].look.accent == liveries()["rookie"].paint["accent"]
    assert (screen.activity.trial.no_record_reason, screen.activity.trial.car_class) == ("", "stock")


def test_every_livery_is_a_valid_look():
    assert len({CarAppearance(**livery.paint) for livery in liveries().values()}) == 10
