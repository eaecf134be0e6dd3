"""Modes' panels, notices and the three-player overview show the same tick as the rest of the HUD."""

from unittest.mock import Mock

import pygame
import pytest

from racer.api import Frame
from racer.game.activities.single_race import FreeDrive
from racer.game.hud.figure_clock import FigureClock
from racer.game.playback.replay_screen import ReplayScreen
from racer.race.results import format_score
from racer.race.time_format import format_time
from racer.session.observer import Observer

from support.builders import catalog
from support.game_harness import RaceHarness
from support.workbench import drag_cursor


class ModeLog(Observer):
    """Keeps each tick's frame, and the text that the mode would draw then on its panel and the ground."""

    def __init__(self, session):
        self.ticks = {}
        self._runner = session.mode_runner
        session.observers.append(self)

    def after_step(self, race, events):
        drawn = [self._text(race.player.index, in_world) for in_world in (False, True)]
        self.ticks[race.time] = (race.frame(race.player), *drawn)

    def _text(self, car, in_world):
        canvas = Mock()
        self._runner.draw(canvas, car, in_world)
        return [call.args[1] for call in canvas.text.call_args_list]


def check_score(texts, hud, frame):
    """Check that the mode's score panel, and the speed beside it, are those of `frame`."""
    assert f"{frame['ground_speed'] * 3.6:.0f}" in texts(hud, "dash")
    wanted = [format_score(frame["score"])] if "score" in frame else []
    if "time_left" in frame:
        wanted.append(format_time(frame["time_left"])[:-1])
    assert [text for text in texts(hud, "score") if text[:1].isdigit()] == wanted


@pytest.mark.slow
@pytest.mark.parametrize(("mode", "opponents"), [("drift", 0), ("rally", 0), ("elimination", 2)])
def test_a_modes_panels_and_labels_show_the_huds_tick(texts, world_labels, mode, opponents):
    game = RaceHarness(catalog().level("millpond"), opponents=opponents, activity=FreeDrive(), mode=mode)
    session = game.screen.run.session
    hud = game.screen.run.hud
    game.tap("3")
    game.send(pygame.KEYDOWN, "UP")
    game.wait(1.5)
    log = ModeLog(session)
    game.send(pygame.KEYDOWN, "LEFT")
    for step in range(9):
        if step == 8:
            game.tap("P")
        game.app.update(1 / 15)
        game.app.draw()
        frame, panel, ground = log.ticks[hud.figures_time]
        assert texts(hud, "mode") == panel and world_labels == ground
        check_score(texts, hud, frame)
    assert hud.figures_time == max(log.ticks)

    drag_cursor(game, hud.overlays, 0.3)
    assert texts(hud, "mode") == ["Shown at the present only"] and world_labels == []
    check_score(texts, hud, log.ticks[hud.overlays.cursor.frame["time"]][0])

    game.app.open(replay := ReplayScreen(game.app, session.recorder.replay()))
    replay.seek(1.72)
    replay.settle()
    replay.playing = False
    game.app.update(1 / 60)
    game.app.draw()
    check_score(texts, replay.view.hud, replay.playback.frame(replay.view.car))


@pytest.mark.parametrize(
    "change", [{"last_lap": 41.2}, {"finished": 0.0}, {"position": 2.0}, {"score": 9.0}, {"start_in": 1.99}]
)
def test_the_figures_change_as_soon_as_a_notice_or_banner_does(change):
    channels = {"time": 50.0, "last_lap": 40.0, "finished": 1.0, "position": 1.0, "start_in": 2.01}
    before = Frame(channels)
    clock = FigureClock()
    clock.take(0.0, lambda: False)
    clock.observe(before, Frame(channels | {"time": 50.01}), 0.01)
    assert not clock.take(0.01, lambda: False)
    clock.observe(before, Frame(channels | change), 0.02)
    assert clock.take(0.02, lambda: False)


def test_the_three_player_order_changes_with_the_first_players_figures(texts):
    game = RaceHarness(catalog().level("millpond"), others=["wrc", "wrc"])
    run = game.screen.run
    shown = []
    for step in range(15):
        game.app.update(1 / 60)
        run.live.poses[0] = run.live.poses[0]._replace(position=10 + step)
        run.split_screen.draw()
        if run.hud.panels.renew_text:
            shown.append(str(10 + step))
        assert shown[-1] in [text for text, _ in run.split_screen._overview._panels[0].texts]
    assert len(shown) == 2
