"""Best scores in a plugin's scored mode: what is kept, and what may not stand."""

import pytest

from racer.career.score_records import ScoreRecords, score_medal
from racer.catalog.catalog import Catalog

from support.builders import write_level
from support.game_harness import GameHarness
from support.race_plugins import write_race_part

QUICKEST = """
def rules(self, race):
    return ModeRules(laps=None, time_limit_s=1.2, countdown_s=0.1, ranking="low")

def medals(self, race, road_at):
    return 1, 20, 30

def update(self, race, dt):
    race.player.score = 30 - race.player.speed
"""


@pytest.fixture
def game(home):
    write_race_part(home, "mode", QUICKEST)
    write_level(home, length=32)
    game = GameHarness(Catalog([]))
    game.app.change_settings(last={"level": "sprint", "opponents": 0})
    game.choose("Quick race")
    game.screen.config.mode = "my_mode"
    game.choose("Start")
    return game


def stored():
    return ScoreRecords(pytest.fail).stored


@pytest.mark.slow
def test_the_best_score_of_each_class_is_kept_with_its_medal(game):
    assert game.screen.activity.scored.targets == [1, 20, 30]
    game.race_to_results()
    game.app.draw()
    (first,) = stored()
    assert (first.score, first.medal) == (pytest.approx(game.screen.player.score, abs=1e-4), "silver")
    game.choose("Race again")
    game.wait(0.5)
    game.race_to_results()
    assert stored() == [first]
    game.choose("Race again")
    game.screen.running.tuning.fit("center", "open")
    game.wait(0.5)
    game.screen.running.tuning.load(None)
    game.race_to_results()
    assert [record.key.car_class for record in stored()] == ["stock", "open"]
    game.choose("Change race")
    game.app.draw()
    assert game.screen._preview._scored_run.record == first


@pytest.mark.slow
@pytest.mark.parametrize(
    ("cheat", "why"),
    [
        (lambda game: game.hold_to_confirm("F"), "rewound"),
        (
            lambda game: (
                game.screen.running.clock.slow_down(),
                game.wait(0.2),
                game.screen.running.clock.__init__(),
            ),
            "slow motion",
        ),
        (lambda game: game.screen.running.tuning.set("car", "mass_kg", 900), "changed car"),
        (lambda game: game.screen.running.tuning.set("mode", "gain", 0.9), "changed mode"),
        (lambda game: game.screen.race.referee.retire(game.screen.player, "out"), "not finished"),
    ],
)
def test_a_helped_run_sets_no_record_even_if_the_change_is_taken_back(game, cheat, why):
    game.wait(0.6)
    cheat(game)
    game.wait(0.2)
    game.screen.running.tuning.load(None)
    game.race_to_results()
    game.app.draw()
    assert (game.screen.activity.scored.no_record_reason, stored()) == (why, [])


def test_a_plugins_driver_sets_no_record(game):
    game.app.close()
    game.screen.config.driver = "pursuit"
    game.choose("Start")
    assert game.screen.activity.scored.no_record_reason == "a plugin drove it"


def test_medals_out_of_order_are_a_fault(game, home):
    write_race_part(home, "mode", QUICKEST.replace("1, 20, 30", "30, 20, 1"))
    game.wait(0.3)
    game.hold_to_confirm("BACKSPACE")
    assert "from gold to bronze" in game.screen.race.faults[0].message


def test_a_target_is_won_by_equalling_it():
    medals = [score_medal(score, [30, 20, 10], lowest_wins=False) for score in (9, 10, 29, 30)]
    assert medals == ["", "bronze", "silver", "gold"]
