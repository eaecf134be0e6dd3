"""Takes a picture of every level, and of every screen. The screens are reached by key presses."""

from collections.abc import Iterator
from math import pi

import numpy as np

from racer.catalog.catalog import defaults
from racer.game.race.race_screen import RaceScreen
from racer.race.ai.driver import AiDriver
from tools.shots.editing import editor_picture
from tools.shots.headless_game import FRAME_S, HeadlessGame

import pygame  # isort: skip. racer.game sets SDL's environment first.

Pictures = Iterator[tuple[str, pygame.Surface]]
FIRST_STRETCH_M = (90, 420)
"""The range of distances along a road, in metres, that is searched for a corner to picture."""
MAX_STUCK_S = 20
"""Maximum race time to wait for a car to count as stuck, in seconds."""


def level_pictures(game: HeadlessGame) -> Pictures:
    """Yield each level's id and a picture of the cars at the tightest of its first few corners."""
    for name in game.app.catalog_cache.level_names(any_ground=False):
        level = game.app.catalog_cache.usable_level(name)
        screen = game.start_race(name, level.file.made_for or defaults().car, 5)
        if level.route:
            road = level.route.road
            first, last = (road.index_at(s) for s in FIRST_STRETCH_M)
            apex = float(road.s[first + int(np.abs(road.curvature[first:last]).argmax())])
            while screen.player.distance < apex - 8:
                game.app.update(FRAME_S)
        yield name, game.picture()


def _let_ai_drive(game: HeadlessGame, skill: float = 1.0) -> RaceScreen:
    """Give each player's car in the open race to an AI driver, and return the race's screen."""
    screen = game.screen
    assert isinstance(screen, RaceScreen)
    screen.reloading = False
    for competitor in screen.run.players:
        screen.run.session.drivers[competitor.index] = AiDriver(skill, competitor.index)
    return screen


def _to_results(game: HeadlessGame, screen: RaceScreen) -> None:
    while screen.menu is None:
        game.app.update(0.1)
    game.run_until(screen, screen.race.time + 4)


def screen_pictures(game: HeadlessGame) -> Pictures:
    """Yield a name and a picture for each screen, in the order that a new player might reach them."""
    app = game.app
    game.wait(7.5, FRAME_S)
    yield "title", game.picture()
    game.choose("Time trial", "Start")
    screen = _let_ai_drive(game, 0.8)
    _to_results(game, screen)
    yield "trial_results", game.picture()
    game.choose("Race again")
    game.run_until(_let_ai_drive(game, 0.95), 19.5)
    yield "time_trial", game.picture()
    game.tap("ESCAPE")
    yield "pause", game.picture()
    game.choose("Main menu")
    yield from _records(game)

    game.choose("Quick race")
    yield "race_setup", game.picture()
    game.choose("Level")
    yield "level_picker", game.picture(draws=len(app.catalog.levels))
    game.tap("ESCAPE")
    game.choose("Car")
    yield "car_picker", game.picture()
    game.tap("ESCAPE")
    game.choose("Start")
    screen = _let_ai_drive(game)
    game.run_until(screen, -1.5)
    yield "grid", game.picture()
    game.tap("N")
    game.run_until(screen, 12)
    yield "heading_up", game.picture()
    game.tap("N", "F1")
    yield "help", game.picture()
    game.tap("F1")
    _to_results(game, screen)
    yield "results", game.picture()
    game.choose("Save the replay", "Watch the replay")
    game.tap(*["RIGHT"] * 20, "DOWN", "DOWN")
    game.wait(6)
    yield "replay", game.picture()
    app.close(keep=1)
    game.choose("Challenges")
    yield "challenges", game.picture()
    game.tap("ESCAPE")
    game.choose("Wins", "Replays")
    yield "replays", game.picture()
    app.close(keep=1)
    yield from _split_screen_and_championship(game)
    app.close(keep=1)
    yield from _rally_drift_and_lesson(game)
    yield "stuck", _stuck_picture(game)

    game.choose("Make a track")
    yield "track_maker", game.picture()
    yield "editor", editor_picture(game)
    app.close(keep=1)
    game.choose("Settings")
    game.tap("DOWN")
    yield "settings", game.picture()
    game.choose("Controls")
    yield "controls", game.picture()
    app.close()
    game.choose("Wheel and pedals")
    yield "wheel", game.picture()
    app.close(keep=1)


def _rally_drift_and_lesson(game: HeadlessGame) -> Pictures:
    game.choose("Championship", "World", "Service")
    game.wait(6)
    yield "service", game.picture()
    game.choose("Leave the service", "Start stage")
    screen = _let_ai_drive(game, 0.7)
    game.run_until(screen, screen.player.start_time + 36)
    yield "rally_stage", game.picture()
    game.app.close(keep=1)
    game.choose("Wins")
    yield "wins", game.picture()
    game.tap("DOWN", "DOWN", "DOWN", "RETURN")
    game.choose("Start")
    game.run_until(_let_ai_drive(game), 12.5)
    yield "drift", game.picture()
    game.app.close(keep=2)
    game.choose("Driving lesson")
    game.run_until(_let_ai_drive(game), 16)
    yield "lesson", game.picture()
    game.app.close(keep=1)


def _records(game: HeadlessGame) -> Pictures:
    """Yield pictures of the records page, with the newest record and two outdated copies of it."""
    records = game.app.career.records
    record = records.stored[-1]
    for change in ({"handling": 1}, {"spec": "edited"}):
        records.keep(record.model_copy(update=change), records.ghost(record))
    game.choose("Wins", "Records")
    game.tap("UP")
    game.wait(6)
    yield "records", game.picture()
    game.tap("RETURN")
    game.wait(6)
    yield "earlier_ghost", game.picture()
    game.app.close(keep=1)


def _stuck_picture(game: HeadlessGame) -> pygame.Surface:
    """Return a picture of a car that is stuck, after driving it straight into the barrier."""
    game.choose("Free drive", "Start")
    screen = game.screen
    assert isinstance(screen, RaceScreen)
    vehicle = screen.player.vehicle
    vehicle.place(vehicle.x, vehicle.y, vehicle.heading + pi / 2)
    game.send(pygame.KEYDOWN, "W")
    while not screen.player.stuck_detector.stuck and screen.race.time < MAX_STUCK_S:
        game.app.update(FRAME_S)
    picture = game.picture()
    game.send(pygame.KEYUP, "W")
    game.app.close(keep=1)
    return picture


def _split_screen_and_championship(game: HeadlessGame) -> Pictures:
    game.choose("Split screen")
    game.go_to("Players")
    game.tap("LEFT")
    game.go_to("Player 2")
    game.tap("RIGHT")
    game.go_to("Level")
    game.tap("RIGHT")
    game.choose("Start")
    game.run_until(_let_ai_drive(game), 11)
    yield "split_screen", game.picture()
    game.app.close(keep=1)

    game.choose("Championship", "Rallycross")
    for number in range(3):
        game.choose("Race round")
        _to_results(game, _let_ai_drive(game, 0.7))
        if number == 1:
            yield "cup_results", game.picture()
        game.choose("Standings")
        while isinstance(game.screen, RaceScreen):
            game.app.update(FRAME_S)
        if number > 0:
            game.wait(4)
            yield "trophy" if number == 2 else "standings", game.picture()
    game.tap("ESCAPE")
    yield "championships", game.picture()
    game.tap("ESCAPE")
