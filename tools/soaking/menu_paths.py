"""Scripted paths from the title to the screens that random input would seldom reach.

A path is a generator that yields at each stop: a screen or state from which the monkey starts random input.
"""

from collections.abc import Callable, Iterator

from racer.game.race.hold_guard import HOLD_S
from racer.game.race.menus import IGNORE_INPUT_S
from racer.game.race.race_screen import RaceScreen
from racer.game.ui.dialog import Dialog
from racer.game.ui.pickers import Picker
from racer.race.ai.driver import AiDriver
from racer.race.rules import COUNTDOWN_S
from tools.soaking.fixture_files import SPRINT, enter_cup, enter_rally, keep_outdated_records
from tools.soaking.monkey_user import MonkeyUser

import pygame  # isort: skip. racer.game sets SDL's environment first.

MAX_SPRINT_S = 200
"""Maximum race time to wait for the results, in seconds."""

Stops = Iterator[None]


def _finish(user: MonkeyUser) -> None:
    """Let the AI drive each player's car, until the results accept input."""
    screen = user.screen
    assert isinstance(screen, RaceScreen)
    for competitor in screen.run.players:
        screen.run.session.drivers[competitor.index] = AiDriver()
    while screen.menu is None and screen.race.time < MAX_SPRINT_S:
        user.wait(0.1)
    user.wait(IGNORE_INPUT_S + 0.1)


def _leaving(user: MonkeyUser, *labels: str) -> Stops:
    """In a race that costs something to leave, begin to hold Restart, and open each pause item's dialog.

    Every dialog is cancelled, so the race is running again at the end.
    """
    screen = user.screen
    assert isinstance(screen, RaceScreen)
    while screen.race.time <= screen.player.start_time + 0.5:
        user.wait(0.1)
    user.send(pygame.KEYDOWN, "backspace")
    user.wait(HOLD_S / 2)
    yield
    user.send(pygame.KEYUP, "backspace")
    user.tap("escape")
    for label in labels:
        user.choose(label)
        yield
        user.tap("escape")
    user.choose("Drive")


def _pickers(user: MonkeyUser) -> Stops:
    user.choose("Quick race")
    yield
    for label in ("Car", "Level"):
        user.choose(label)
        yield
        user.tap("escape")


def _race(user: MonkeyUser) -> Stops:
    user.choose("Race now")
    yield
    _finish(user)
    yield
    user.choose("Save the replay", "Main menu", "Wins", "Replays")
    yield
    user.tap("return")
    yield


def _comparison(user: MonkeyUser) -> Stops:
    user.choose("Race now")
    _finish(user)
    user.choose("Save the replay", "Race again")
    # A late start makes the second lap differ from the first.
    user.wait(COUNTDOWN_S + 0.5)
    _finish(user)
    user.choose("Compare laps")
    yield
    for key in ("return", "k", "delete"):
        user.tap(key)
        yield


def _challenge(user: MonkeyUser) -> Stops:
    for label in ("Challenges", "Thin Ice", "Change the car"):
        user.choose(label)
        yield
    for key in ("tab", "return"):
        user.tap(key)
        yield
    user.choose("Drive it yourself")
    yield


def _garage(user: MonkeyUser) -> Stops:
    user.choose("Free drive")
    yield
    user.choose("Start")
    user.tap("f1")
    yield
    user.tap("f1", "escape")
    yield
    user.tap("escape", *"1234567890", "tab")
    yield
    user.tap("pagedown", "down")
    yield
    user.tap("pageup", "pageup", "pageup", "down", "return")
    yield


def _code_view(user: MonkeyUser) -> Stops:
    user.choose("Free drive", "Start")
    user.tap("i", "3")
    user.send(pygame.KEYDOWN, "up")
    user.wait(2)
    yield
    user.tap("p", "left", "left")
    yield


def _rewind(user: MonkeyUser) -> Stops:
    user.choose("Free drive", "Start")
    user.send(pygame.KEYDOWN, "up")
    user.wait(4)
    user.send(pygame.KEYDOWN, "f")
    user.wait(0.5)
    yield
    user.release_all()
    user.wait(0.5)
    user.tap("k")
    yield


def _trial(user: MonkeyUser) -> Stops:
    user.choose("Time trial")
    yield
    user.choose("Start")
    _finish(user)
    yield
    user.choose("Race again")
    yield


def _records(user: MonkeyUser) -> Stops:
    keep_outdated_records(user.app.career.records)
    user.choose("Time trial", "Start")
    _finish(user)
    user.choose("Main menu", "Wins", "Records")
    yield
    user.choose("Sprint")
    yield


def _split(user: MonkeyUser) -> Stops:
    user.choose("Split screen")
    yield
    user.choose("Start")
    yield


def _cup(user: MonkeyUser) -> Stops:
    enter_cup(user.app.career.championships)
    user.choose("Championship")
    yield
    user.tap("return")
    yield
    user.choose("Race round")
    yield from _leaving(user, "Restart", "Leave this round")
    _finish(user)
    yield


def _rally(user: MonkeyUser) -> Stops:
    enter_rally(user.app.career.rallies)
    user.choose("Championship", "World")
    yield
    user.choose("Service")
    yield
    user.choose("Tune diffs")
    yield
    user.app.close()
    user.choose("Leave the service", "Start stage")
    yield
    yield from _leaving(user, "Retire", "Leave this stage")
    _finish(user)
    yield


def _wins(user: MonkeyUser) -> Stops:
    user.choose("Wins")
    yield
    user.choose("Driving lesson")
    yield
    user.app.close()
    user.tap("down", "down", "down", "down", "return")
    yield
    user.choose("Start")
    yield


def _settings(user: MonkeyUser) -> Stops:
    user.choose("Settings")
    yield
    user.choose("Controls")
    yield
    user.tap("escape")
    user.choose("Wheel and pedals")
    yield
    user.choose("Set up a wheel")
    yield


def pick(user: MonkeyUser, name: str) -> None:
    """Choose the entry `name` in the open picker, first dismissing any dialog above it."""
    if isinstance(user.screen, Dialog):
        user.tap("escape")
    picker = user.screen
    assert isinstance(picker, Picker)
    steps = (picker.names.index(name) - picker.chosen) % len(picker.names)
    user.tap(*["right"] * steps, "return")


def _editor(user: MonkeyUser) -> Stops:
    user.choose("Make a track")
    yield
    user.choose("Draw your own")
    yield
    pick(user, SPRINT)
    yield
    user.tap("f1")
    yield
    user.tap("f1", "down", "return")
    yield
    user.tap("escape", "tab", "shift+up")
    yield
    for chords in (["t"], ["t", "ctrl+s"], ["escape"] * 3):
        user.tap(*chords)
        yield
    user.tap("escape")
    # This closes the editor without asking about unsaved work, as Ctrl+C does, and so leaves a draft.
    user.app.close()
    user.choose("Draw your own")
    yield


MENU_PATHS: tuple[Callable[[MonkeyUser], Stops], ...] = (
    _race,
    _comparison,
    _garage,
    _challenge,
    _code_view,
    _rewind,
    _trial,
    _records,
    _split,
    _cup,
    _rally,
    _wins,
    _pickers,
    _settings,
    _editor,
)
