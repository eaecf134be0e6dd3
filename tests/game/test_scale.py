"""The menus with a great many files."""

import shutil

from racer.catalog.catalog import Catalog
from racer.game.screens.wins import replay_list
from racer.track.level import Level

from support.builders import cli, write_level
from support.game_harness import GameHarness


def test_the_level_picker_loads_only_the_levels_that_it_shows(home, monkeypatch):
    for number in range(500):
        write_level(home, f"stage{number:03}")
    loaded, read = [], Level.read
    monkeypatch.setattr(Level, "read", lambda path: loaded.append(path) or read(path))
    game = GameHarness(Catalog())
    game.choose("Quick race", "Level")
    game.tap(*["PAGEDOWN"] * 30)
    game.app.draw()
    game.tap("RETURN", "LEFT")
    assert game.screen.config.level.id == "stage498" and len(loaded) < 40


def test_the_replay_list_holds_every_replay_and_opens_only_those_in_view(home, monkeypatch):
    write_level(home)
    first = home / "replays" / "0.replay"
    cli("race", "--headless", "--level=sprint", "--opponents=0", "--at=-2.9", "--record", first)
    for number in range(1, 250):
        shutil.copy(first, first.with_stem(str(number)))
    opened, read = [], replay_list.read_header
    monkeypatch.setattr(replay_list, "read_header", lambda path: opened.append(path) or read(path))
    game = GameHarness()
    game.app.open(replay_list.ReplayList(game.app))
    game.tap("UP")
    game.app.draw()
    assert (game.screen.menu.chosen, game.screen.menu.item.label) == (249, "sprint") and len(opened) < 40
