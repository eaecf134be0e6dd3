"""Scripted paths from the title to the screens that random input would seldom reach.

A path yields at each stop that is worth testing. The monkey starts its random input from one of them.
"""

from collections.abc import Callable, Iterator

from racer.game.race.menus import IGNORE_INPUT_S
from racer.game.race.race_screen import RaceScreen
from racer.game.ui.dialog import Dialog
from racer.game.ui.page import Page
from racer.game.ui.pickers import Picker
from racer.race.ai.driver import AiDriver
from tools.soaking.fake_devices import FakeDevices
from tools.soaking.fixture_files import SPRINT, enter_cup, enter_rally, keep_outdated_records
from tools.soaking.rounds import Finding

MAX_SPRINT_S = 200

Stops = Iterator[None]


def choose(devices: FakeDevices, *labels: str) -> None:
    """Pick the items whose labels start so, one menu after another."""
    for label in labels:
        screen = devices.app.screens[-1]
        menu = screen.menu if isinstance(screen, Page | RaceScreen) else None
        if menu is None or not any(item.label.startswith(label) for item in menu.items):
            raise Finding(f"there is no '{label}' to choose on {type(screen).__name__}")
        for _ in menu.items:
            if not menu.item.label.startswith(label):
                devices.tap("down")
        devices.tap("return")


def _finish(devices: FakeDevices) -> None:
    """Let the AI drive each player's car, until the results accept input."""
    app, screen = devices.app, devices.app.screens[-1]
    assert isinstance(screen, RaceScreen)
    for competitor in screen.run.players:
        screen.run.session.drivers[competitor.index] = AiDriver()
    while screen.menu is None and screen.race.time < MAX_SPRINT_S:
        app.update(0.1)
    for _ in range(round(IGNORE_INPUT_S / 0.1) + 1):
        app.update(0.1)


def _pickers(devices: FakeDevices) -> Stops:
    choose(devices, "Quick race")
    yield
    for label in ("Car", "Level"):
        choose(devices, label)
        yield
        devices.tap("escape")


def _race(devices: FakeDevices) -> Stops:
    choose(devices, "Race now")
    yield
    _finish(devices)
    yield
    choose(devices, "Save the replay", "Main menu", "Wins", "Replays")
    yield
    devices.tap("return")
    yield


def _challenge(devices: FakeDevices) -> Stops:
    for label in ("Challenges", "Thin Ice", "Change the car"):
        choose(devices, label)
        yield
    for key in ("tab", "return"):
        devices.tap(key)
        yield
    choose(devices, "Drive it yourself")
    yield


def _garage(devices: FakeDevices) -> Stops:
    choose(devices, "Free drive")
    yield
    choose(devices, "Start")
    devices.tap("f1")
    yield
    devices.tap("f1", "escape")
    yield
    devices.tap("escape", *"1234567890", "tab")
    yield
    devices.tap("pagedown", "down")
    yield
    devices.tap("pageup", "pageup", "pageup", "down", "return")
    yield


def _rewind(devices: FakeDevices) -> Stops:
    choose(devices, "Free drive", "Start")
    for key, tenths in (("up", 40), ("f", 5)):
        devices.key(key, True)
        for _ in range(tenths):
            devices.app.update(0.1)
    yield
    devices.release_all()
    for _ in range(5):
        devices.app.update(0.1)
    devices.tap("k")
    yield


def _trial(devices: FakeDevices) -> Stops:
    choose(devices, "Time trial")
    yield
    choose(devices, "Start")
    _finish(devices)
    yield
    choose(devices, "Race again")
    yield


def _records(devices: FakeDevices) -> Stops:
    keep_outdated_records(devices.app.career.records)
    choose(devices, "Time trial", "Start")
    _finish(devices)
    choose(devices, "Main menu", "Wins", "Records")
    yield
    choose(devices, "Sprint")
    yield


def _split(devices: FakeDevices) -> Stops:
    choose(devices, "Split screen")
    yield
    choose(devices, "Start")
    yield


def _cup(devices: FakeDevices) -> Stops:
    enter_cup(devices.app.career.championships)
    choose(devices, "Championship")
    yield
    devices.tap("return")
    yield
    choose(devices, "Race round")
    _finish(devices)
    yield


def _rally(devices: FakeDevices) -> Stops:
    enter_rally(devices.app.career.rallies)
    choose(devices, "Championship", "World")
    yield
    choose(devices, "Service")
    yield
    choose(devices, "Tune diffs")
    yield
    devices.app.close()
    choose(devices, "Leave the service", "Start stage")
    yield
    _finish(devices)
    yield


def _wins(devices: FakeDevices) -> Stops:
    choose(devices, "Wins")
    yield
    choose(devices, "Driving lesson")
    yield
    devices.app.close()
    devices.tap("down", "down", "down", "down", "return")
    yield
    choose(devices, "Start")
    yield


def _settings(devices: FakeDevices) -> Stops:
    choose(devices, "Settings")
    yield
    choose(devices, "Controls")
    yield
    devices.tap("escape")
    choose(devices, "Wheel and pedals")
    yield
    choose(devices, "Set up a wheel")
    yield


def pick(devices: FakeDevices, name: str) -> None:
    """Take one of a picker's choices, after dismissing any dialog."""
    if isinstance(devices.app.screens[-1], Dialog):
        devices.tap("escape")
    picker = devices.app.screens[-1]
    assert isinstance(picker, Picker)
    devices.tap(*["right"] * ((picker.names.index(name) - picker.chosen) % len(picker.names)), "return")


def _editor(devices: FakeDevices) -> Stops:
    choose(devices, "Make a track")
    yield
    choose(devices, "Draw your own")
    yield
    pick(devices, SPRINT)
    yield
    devices.tap("f1")
    yield
    devices.tap("f1", "down", "return")
    yield
    devices.tap("escape", "tab", "shift+up")
    yield
    for chords in (["t"], ["t", "ctrl+s"], ["escape"] * 3):
        devices.tap(*chords)
        yield
    devices.tap("escape")
    # As Ctrl+C does: the work is left behind without a question.
    devices.app.close()
    choose(devices, "Draw your own")
    yield


MENU_PATHS: tuple[Callable[[FakeDevices], Stops], ...] = (
    _race,
    _garage,
    _challenge,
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
