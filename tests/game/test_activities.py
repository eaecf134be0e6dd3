"""A new kind of activity needs one module, and no edit to the session, the race screen or the HUD."""

from pathlib import Path

import pygame
import pytest

import racer
from racer.game.hud.hud_panel import HudPanel
from racer.game.race.activity import Activity
from racer.race.rules import Rules
from racer.session.observer import Observer

from support.builders import level
from support.game_harness import RaceHarness

SPRINT = level(route={"closed": False, "points": [[0, 0], [40, 0]]})
PINK = (255, 0, 255)
TEAL = (0, 255, 200)


class TickCounter(Observer):
    ticks = 0

    def after_step(self, race, events):
        self.ticks += 1


class Counting(Activity):
    def __init__(self, place):
        super().__init__()
        self.place = place

    def begin(self, app, run):
        self.counter = TickCounter()
        run.session.observers.append(self.counter)

    def panels(self, run):
        return [HudPanel("count", self.place, (100, 40), lambda panel: panel.rect((0, 0, 100, 40), PINK))]

    def draw_results(self, panel, run):
        panel.rect((10, 10, 100, 40), TEAL)


def pixels_of(game, color):
    game.app.draw()
    return pygame.mask.from_threshold(game.app.display.snapshot(), color, (2, 2, 2)).count()


@pytest.mark.slow
@pytest.mark.parametrize("place", ["standing", "goal", "prompt"])
def test_an_activity_follows_the_ticks_and_draws_in_both_huds_and_the_results(place):
    activity = Counting(place)
    game = RaceHarness(SPRINT, Rules(1, 0), activity=activity, autopilot=True)
    game.wait(1)
    assert activity.counter.ticks == game.screen.race.ticks > 100
    for style in ("race", "engineer"):
        game.screen.view.hud_style = style
        assert pixels_of(game, PINK) > 400
    while game.screen.menu is None:
        game.wait(1)
    assert pixels_of(game, TEAL) > 400


def test_only_the_menus_import_the_lesson():
    game = Path(racer.__file__).parent / "game"
    sources = {path: path.read_text(encoding="utf-8") for path in game.parent.rglob("*.py")}
    importers = [
        path
        for path, text in sources.items()
        if "activities import lesson" in text or "activities.lesson" in text
    ]
    assert importers and all(path.is_relative_to(game / "screens") for path in importers)
