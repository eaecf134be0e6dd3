"""A stuck car's HUD names its own driver's rescue control."""

import pygame
import pytest

from racer.game.hud.messages import notices
from racer.game.playback.replay_screen import ReplayScreen
from racer.replay.replay_file import read_replay
from tools.releases.folder import RELEASES

from support.builders import level
from support.game_harness import GameHarness, RaceHarness

YARD = [[-40, -40], [40, -40], [40, 40], [-40, 40]]


@pytest.fixture
def shown(monkeypatch):
    """A function that draws a game, and returns the headline and small print of each notice."""
    drawn, real = [], notices.notice_panel
    monkeypatch.setattr(notices, "notice_panel", lambda *words: drawn.append(words[:2]) or real(*words))

    def draw(game):
        drawn.clear()
        game.app.draw()
        return list(drawn)

    return draw


def at_wall(**more):
    game = RaceHarness(level(ground="tarmac", arena=YARD), **more)
    for number, player in enumerate(game.screen.run.players):
        player.vehicle.place(37.5, 10.0 * number, 0.0)
    return game


@pytest.mark.parametrize(
    ("keys", "key", "advice"),
    [
        ({}, "R", "Press R to get back on the road"),
        ({"rescue": ["u", "i"]}, "U", "Press U to get back on the road"),
    ],
)
def test_the_notice_names_the_key_that_rescues(shown, keys, key, advice):
    game = at_wall()
    game.app.change_settings(keys=keys)
    game.hold(1.5, "W")
    assert shown(game) == []
    game.hold(1.5, "W")
    assert shown(game) == [("STUCK", advice)]
    game.tap(key)
    game.wait(0.1)
    assert shown(game) == [] and game.screen.player.rescues == 1


def test_with_no_rescue_key_it_says_where_to_set_one(shown):
    game = at_wall()
    game.app.change_settings(keys={"rescue": ["", ""]})
    game.hold(3, "W")
    assert shown(game) == [("STUCK", "Set a key for Back on the road in Settings")]


def test_in_split_screen_each_player_is_told_their_own_key(shown):
    game = at_wall(second_car="wrc")
    game.app.change_settings(keys={"rescue": ["u", "i"]})
    game.send(pygame.KEYDOWN, "UP")
    game.wait(3)
    assert shown(game) == [("STUCK", "Press I to get back on the road")]
    game.hold(3, "W")
    assert shown(game) == [
        ("STUCK", "Press U to get back on the road"),
        ("STUCK", "Press I to get back on the road"),
    ]


def test_a_replay_without_the_channel_plays(shown):
    game = GameHarness()
    replay = read_replay(next((RELEASES / "2f01f18/home/ghosts").glob("proving_ground*")))
    game.app.open(ReplayScreen(game.app, replay))
    game.wait(2)
    frame = game.screen.view.hud.readings.frame
    assert "stuck" not in frame and frame["time"] > 1.5 and shown(game) == []
