"""What follows the graphs' cursor, and what is hidden while it is in the past."""

import pytest
from pytest import approx

from racer.game.activities.single_race import FreeDrive
from racer.game.playback.replay_screen import ReplayScreen

from support.builders import catalog
from support.game_harness import RaceHarness
from support.workbench import drag_cursor


@pytest.mark.parametrize("key", ["F", "K"])
def test_the_race_is_driven_or_looped_from_the_cursor(key):
    game = RaceHarness(activity=FreeDrive())
    screen = game.screen
    game.tap("3")
    game.hold(2, "UP", "LEFT")
    game.app.draw()
    drag_cursor(game, screen.running.overlays, 1.0)
    past = screen.running.overlays.cursor.frame
    game.tap(key)
    assert not screen.running.clock.frozen and screen.running.overlays.cursor.frame is None
    graphs = next(each.overlay for each in screen.running.overlays.slots if each.title == "Graphs")
    assert (
        graphs.history[0]["time"] < 0.1 and past["time"] - 0.35 < graphs.history[-1]["time"] <= past["time"]
    )
    if key == "F":
        assert dict(screen.race.frame(screen.player)) == dict(past)
    else:
        assert screen.run.rewind.loop and past["time"] - 0.27 < screen.race.time <= past["time"]


def test_a_replay_plays_on_from_the_cursor_and_always_shows_its_drivetrain():
    game = RaceHarness(activity=FreeDrive())
    recorder = game.screen.run.session.record()
    game.hold(3, "UP", "LEFT")
    game.app.open(screen := ReplayScreen(game.app, recorder.replay()))
    game.tap("3")
    for _ in range(5):
        game.wait(0.5)
        game.app.draw()
        assert not screen.view.hud.workbench.boxes["diagram"].colliderect(screen.view.race_box)
    drag_cursor(game, screen.overlays, 1.5)
    game.tap("SPACE")
    assert screen.playing and screen.playback.time == approx(1.0, abs=0.1)


def test_what_knows_only_the_present_is_not_shown_beside_the_past(texts):
    game = RaceHarness(catalog().level("millpond"), activity=FreeDrive(), mode="drift")
    hud = game.screen.run.hud
    game.tap("3", "B")
    game.hold(1, "UP")
    game.app.draw()
    assert any("A/B" in name for name in hud.workbench.boxes)
    drag_cursor(game, hud.overlays, 0.5)
    assert texts(hud, "mode") == ["Shown at the present only"]
    assert not any("A/B" in name for name in hud.workbench.boxes)
