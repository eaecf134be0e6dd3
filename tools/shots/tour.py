"""A picture of every level, and of every screen. The screens are reached by key presses."""

from collections.abc import Iterator

import numpy as np

from racer.catalog.catalog import defaults
from racer.game.screens.race_screen import RaceScreen
from racer.game.ui.page import Page
from racer.race.ai.driver import AiDriver
from tools.shots.editing import editor_picture
from tools.shots.headless_game import FRAME_S, HeadlessGame

import pygame  # isort: skip. racer.game sets SDL's environment first.

Pictures = Iterator[tuple[str, pygame.Surface]]
FIRST_STRETCH_M = (90, 420)


def level_pictures(studio: HeadlessGame) -> Pictures:
    """The pack, leaving the tightest of the first few corners."""
    for name in studio.app.catalog_cache.level_names(any_ground=False):
        level = studio.app.catalog_cache.usable_level(name)
        screen = studio.stage(name, level.file.made_for or defaults().car, 5)
        if level.route:
            road = level.route.road
            first, last = (road.index_at(s) for s in FIRST_STRETCH_M)
            apex = float(road.s[first + int(np.abs(road.curvature[first:last]).argmax())])
            while screen.player.distance < apex - 8:
                studio.app.update(FRAME_S)
        yield name, studio.picture()


def _choose(studio: HeadlessGame, label: str, key: str = "RETURN") -> None:
    screen = studio.app.screens[-1]
    assert isinstance(screen, Page | RaceScreen) and screen.menu
    while not screen.menu.item.label.startswith(label):
        studio.tap("DOWN")
    studio.tap(key)


def _racing(studio: HeadlessGame, skill: float = 1.0) -> RaceScreen:
    """The race that has just been opened, with the AI in each player's seat."""
    screen = studio.app.screens[-1]
    assert isinstance(screen, RaceScreen)
    screen.reloading = False
    for competitor in screen.run.players:
        screen.run.session.drivers[competitor.index] = AiDriver(skill, competitor.index)
    return screen


def _to_results(studio: HeadlessGame, screen: RaceScreen) -> None:
    while screen.menu is None:
        studio.app.update(0.1)
    studio.run(screen, screen.race.time + 4)


def screen_pictures(studio: HeadlessGame) -> Pictures:
    """A first evening with the game."""
    app = studio.app
    for _ in range(round(7.5 / FRAME_S)):
        app.update(FRAME_S)
    yield "title", studio.picture()
    _choose(studio, "Time trial")
    _choose(studio, "Start")
    screen = _racing(studio, 0.8)
    _to_results(studio, screen)
    yield "trial_results", studio.picture()
    _choose(studio, "Race again")
    studio.run(_racing(studio, 0.95), 19.5)
    yield "time_trial", studio.picture()
    studio.tap("ESCAPE")
    yield "pause", studio.picture()
    _choose(studio, "Main menu")

    _choose(studio, "Quick race")
    yield "race_setup", studio.picture()
    _choose(studio, "Level")
    yield "level_picker", studio.picture(draws=len(app.catalog.levels))
    studio.tap("ESCAPE")
    _choose(studio, "Car")
    yield "car_picker", studio.picture()
    studio.tap("ESCAPE")
    _choose(studio, "Start")
    studio.run(screen := _racing(studio), -1.5)
    yield "grid", studio.picture()
    studio.tap("N")
    studio.run(screen, 12)
    yield "heading_up", studio.picture()
    studio.tap("N", "F1")
    yield "help", studio.picture()
    studio.tap("F1")
    _to_results(studio, screen)
    yield "results", studio.picture()
    _choose(studio, "Save the replay")
    _choose(studio, "Watch the replay")
    studio.tap(*["RIGHT"] * 20, "DOWN", "DOWN")
    for _ in range(60):
        app.update(0.1)
    yield "replay", studio.picture()
    app.close(keep=1)
    _choose(studio, "Replays")
    yield "replays", studio.picture()
    studio.tap("ESCAPE")
    yield from _together_and_for_points(studio)

    _choose(studio, "Make a track")
    yield "track_maker", studio.picture()
    yield "editor", editor_picture(studio)
    app.close(keep=1)
    _choose(studio, "Settings")
    studio.tap("DOWN")
    yield "settings", studio.picture()
    _choose(studio, "Controls")
    yield "controls", studio.picture()
    app.close(keep=1)


def _together_and_for_points(studio: HeadlessGame) -> Pictures:
    _choose(studio, "Two players")
    _choose(studio, "Player 2", "RIGHT")
    _choose(studio, "Level", "RIGHT")
    _choose(studio, "Start")
    studio.run(_racing(studio), 11)
    yield "split_screen", studio.picture()
    studio.app.close(keep=1)

    _choose(studio, "Championship")
    _choose(studio, "Rallycross")
    for number in range(3):
        _choose(studio, "Race round")
        _to_results(studio, _racing(studio, 0.7))
        if number == 1:
            yield "cup_results", studio.picture()
        _choose(studio, "Standings")
        while isinstance(studio.app.screens[-1], RaceScreen):
            studio.app.update(FRAME_S)
        if number:
            yield "trophy" if number == 2 else "standings", studio.picture()
    studio.tap("ESCAPE")
    yield "championships", studio.picture()
    studio.tap("ESCAPE")
