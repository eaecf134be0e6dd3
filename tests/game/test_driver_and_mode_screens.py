"""A plugin's driver and mode in the game: the menus, the garage, hot reload, rewind and records."""

from unittest.mock import Mock

import pytest

from racer.catalog.catalog import Catalog
from racer.game.hud.drivetrain import part_gauges
from racer.game.screens import race_preview

from support.game_harness import GameHarness
from support.race_plugins import COUNTING_DRIVER, COUNTING_MODE, sprint, write_race_part


@pytest.fixture
def game(home):
    write_race_part(home, "driver", COUNTING_DRIVER)
    write_race_part(home, "mode", COUNTING_MODE)
    sprint(home)
    game = GameHarness(Catalog([]))
    game.app.change_settings(last={"level": "sprint", "opponents": 0})
    return game


def pick(game, label, value):
    game.go_to(label)
    while game.screen.menu.item.value != value:
        game.tap("RIGHT")
        assert game.screen.menu.item.label == label


def frame(game):
    return game.screen.race.frame(game.screen.player)


def test_they_are_chosen_tuned_reloaded_and_rewound(game, home):
    game.choose("Quick race")
    pick(game, "Mode", "My mode")
    pick(game, "Driver", "My driver")
    game.choose("Start")
    game.wait(0.5)
    screen = game.screen
    assert {"driver.count", "mode.count"} <= {
        n for own in part_gauges.listed(frame(game)).values() for n in own
    }

    screen.toggle_garage()
    assert screen.garage.tabs[:2] == ["driver", "mode"]
    game.tap("DOWN", "RIGHT")
    screen.running.tuning.set("car", "mass_kg", 1500)
    game.wait(0.1)
    game.app.draw()
    assert frame(game)["throttle"] == 0.51 and frame(game)["mode.count"] == 15
    screen.toggle_garage()

    law = home / "plugins" / "my_driver" / "law.py"
    law.write_text(law.read_text().replace("* 1", "* 1.5"))
    game.wait(0.6)
    assert frame(game)["throttle"] == pytest.approx(0.765)

    before = frame(game)
    game.hold(0.1, screen.app.settings.bindings.table["rewind"][0].upper())
    game.wait(0.3)
    after = frame(game)
    assert screen.run.rewind.used and after["time"] < before["time"] + 0.3
    assert after["score"] == pytest.approx(0.5 * after["time"], abs=0.02)

    game.race_to_results()
    game.app.draw()
    assert screen.race.faults == []
    game.choose("Change race")
    pick(game, "Driver", "You")
    game.choose("Start")
    assert game.screen.run.player_drivers and game.screen.race.scored


def test_the_setup_page_asks_a_mode_for_its_medals_once_for_each_choice(game, monkeypatch):
    monkeypatch.setattr(race_preview, "ScoredRun", asked := Mock(wraps=race_preview.ScoredRun))
    game.choose("Quick race")
    pick(game, "Mode", "My mode")
    game.app.draw()
    before = asked.call_count
    game.go_to("Driver")
    game.app.draw()
    assert asked.call_count == before > 0
    game.tap("RIGHT")
    game.app.draw()
    assert asked.call_count == before + 1


def test_a_fault_in_drawing_stops_only_the_drawing(game, home):
    game.choose("Quick race")
    pick(game, "Mode", "My mode")
    game.choose("Start")
    write_race_part(home, "mode", COUNTING_MODE.replace("(10, 10)", "1 / 0"))
    game.wait(0.4)
    game.app.draw()
    game.wait(0.2)
    assert [fault.part for fault in game.screen.race.faults] == ["my_mode"]
    assert frame(game)["score"] == pytest.approx(0.25, abs=0.02)


def test_a_plugins_lap_sets_no_record(game, home):
    game.choose("Time trial")
    pick(game, "Driver", "Pursuit")
    game.choose("Start")
    game.race_to_results()
    trial = game.screen.activity.trial
    assert trial.laps and trial.no_record_reason == "a plugin drove it" and trial.record is None
    assert not (home / "ghosts").exists()
