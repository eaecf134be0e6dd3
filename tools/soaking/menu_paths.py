"""The ways from the title to the screens that chance alone would seldom reach.

An errand yields at each place that is worth a look. The monkey is let loose at one of them.
"""

from collections.abc import Callable, Iterator

from racer.game.screens.race_menus import IGNORE_INPUT_S
from racer.game.screens.race_screen import RaceScreen
from racer.game.ui.dialog import Dialog
from racer.game.ui.page import Page
from racer.game.ui.pickers import Picker
from racer.race.ai.driver import AiDriver
from tools.soaking.fake_devices import FakeDevices
from tools.soaking.fixture_files import SPRINT, enter_cup
from tools.soaking.rounds import Finding

MAX_SPRINT_S = 200

Stops = Iterator[None]


def choose(hands: FakeDevices, *labels: str) -> None:
    """Pick the items whose labels start so, one menu after another."""
    for label in labels:
        screen = hands.app.screens[-1]
        menu = screen.menu if isinstance(screen, Page | RaceScreen) else None
        if menu is None or not any(item.label.startswith(label) for item in menu.items):
            raise Finding(f"there is no '{label}' to choose on {type(screen).__name__}")
        for _ in menu.items:
            if not menu.item.label.startswith(label):
                hands.tap("down")
        hands.tap("return")


def _finish(hands: FakeDevices) -> None:
    """The AI takes each player's seat, until the results take presses."""
    app, screen = hands.app, hands.app.screens[-1]
    assert isinstance(screen, RaceScreen)
    for competitor in screen.run.players:
        screen.run.session.drivers[competitor.index] = AiDriver()
    while screen.menu is None and screen.race.time < MAX_SPRINT_S:
        app.update(0.1)
    for _ in range(round(IGNORE_INPUT_S / 0.1) + 1):
        app.update(0.1)


def _pickers(hands: FakeDevices) -> Stops:
    choose(hands, "Quick race")
    yield
    for label in ("Car", "Level"):
        choose(hands, label)
        yield
        hands.tap("escape")


def _race(hands: FakeDevices) -> Stops:
    choose(hands, "Race now")
    yield
    _finish(hands)
    yield
    choose(hands, "Save the replay", "Main menu", "Replays")
    yield
    hands.tap("return")
    yield


def _garage(hands: FakeDevices) -> Stops:
    choose(hands, "Free drive")
    yield
    choose(hands, "Start")
    hands.tap("f1")
    yield
    hands.tap("f1", "escape")
    yield
    hands.tap("escape", *"1234567890", "tab")
    yield
    hands.tap("pagedown", "down")
    yield
    hands.tap("pageup", "pageup", "pageup", "down", "return")
    yield


def _trial(hands: FakeDevices) -> Stops:
    choose(hands, "Time trial")
    yield
    choose(hands, "Start")
    _finish(hands)
    yield
    choose(hands, "Race again")
    yield


def _split(hands: FakeDevices) -> Stops:
    choose(hands, "Two players")
    yield
    choose(hands, "Start")
    yield


def _cup(hands: FakeDevices) -> Stops:
    enter_cup(hands.app.championships)
    choose(hands, "Championship")
    yield
    hands.tap("return")
    yield
    choose(hands, "Race round")
    _finish(hands)
    yield


def _settings(hands: FakeDevices) -> Stops:
    choose(hands, "Settings")
    yield
    choose(hands, "Controls")
    yield


def pick(hands: FakeDevices, name: str) -> None:
    """Take one of a picker's choices, after putting off any question."""
    if isinstance(hands.app.screens[-1], Dialog):
        hands.tap("escape")
    picker = hands.app.screens[-1]
    assert isinstance(picker, Picker)
    hands.tap(*["right"] * ((picker.names.index(name) - picker.chosen) % len(picker.names)), "return")


def _editor(hands: FakeDevices) -> Stops:
    choose(hands, "Make a track")
    yield
    choose(hands, "Draw your own")
    yield
    pick(hands, SPRINT)
    yield
    hands.tap("f1")
    yield
    hands.tap("f1", "down", "return")
    yield
    hands.tap("escape", "tab", "shift+up")
    yield
    for chords in (["t"], ["t", "ctrl+s"], ["escape"] * 3):
        hands.tap(*chords)
        yield
    hands.tap("escape")
    # As Ctrl+C does: the work is left behind without a question.
    hands.app.close()
    choose(hands, "Draw your own")
    yield


ERRANDS: tuple[Callable[[FakeDevices], Stops], ...] = (
    _race,
    _garage,
    _trial,
    _split,
    _cup,
    _pickers,
    _settings,
    _editor,
)
