"""Ways to a race or to the editor with any level and any car, which differ each time."""

from collections.abc import Callable
from random import Random

from racer.files.errors import InputError, normalize_filename
from racer.game.editor.open_page import NEW
from racer.game.editor.screen import IGNORE_INPUT_S
from racer.game.ui.dialog import Dialog
from racer.modes.registry import MODES
from tools.soaking.fake_devices import FakeDevices
from tools.soaking.fixture_files import ACCENTED
from tools.soaking.menu_paths import choose, pick

Way = Callable[[FakeDevices, Random], None]


def _any(dice: Random, names: list[str]) -> str:
    return normalize_filename(ACCENTED) if dice.random() < 0.25 else dice.choice(names)


def _any_level(hands: FakeDevices, dice: Random, any_ground: bool) -> str:
    catalog_cache = hands.app.catalog_cache
    names = catalog_cache.level_names(any_ground)
    return _any(dice, [name for name in names if not isinstance(catalog_cache.level(name), InputError)])


def _race(hands: FakeDevices, dice: Random) -> None:
    kind = dice.choice(list(MODES))
    choose(hands, MODES[kind].title, "Level")
    pick(hands, _any_level(hands, dice, any_ground=kind == "free"))
    choose(hands, "Player 1" if kind == "split" else "Car")
    pick(hands, _any(dice, hands.app.catalog_cache.loadable_cars()))
    choose(hands, "Start")
    hands.tap(*dice.sample("1234567890", 3))
    hands.key("w", down=True)
    for _ in range(40):
        hands.app.update(0.1)


def _garage(hands: FakeDevices, dice: Random) -> None:
    _race(hands, dice)
    hands.tap("tab", *["pagedown"] * dice.randrange(9), *["down"] * dice.randrange(12))


def _take_a_tool(hands: FakeDevices, dice: Random) -> None:
    hands.tap(dice.choice("1234567"), *["equals"] * dice.randrange(4))
    for _ in range(round(IGNORE_INPUT_S / 0.1) + 1):
        hands.app.update(0.1)


def _edit(hands: FakeDevices, dice: Random) -> None:
    choose(hands, "Make a track", "Draw your own")
    pick(hands, _any_level(hands, dice, any_ground=True))
    _take_a_tool(hands, dice)


def _edit_made(hands: FakeDevices, dice: Random) -> None:
    choose(hands, "Make a track", "Edit it")
    if isinstance(hands.app.screens[-1], Dialog):
        hands.tap("escape")
    _take_a_tool(hands, dice)


def _scribble(hands: FakeDevices, dice: Random) -> None:
    """A new road through a few places anywhere, which is then tried."""
    choose(hands, "Make a track", "Draw your own")
    pick(hands, NEW)
    _take_a_tool(hands, dice)
    hands.app.draw()
    width, height = hands.app.display.begin().size
    for tool in ("2", dice.choice("34567")):
        hands.tap(tool)
        for _ in range(dice.randint(2, 7)):
            hands.move((dice.uniform(0.2, 0.7) * width, dice.uniform(0.2, 0.8) * height))
            hands.button(1, down=True)
            hands.button(1, down=False)
    hands.tap(*dice.choice(([], ["t"], ["ctrl+s"])))


OUTINGS: tuple[Way, ...] = (*[_race, _garage, _edit, _scribble] * 5, _edit_made, _edit_made)
