"""Randomised paths to a race or to the editor, with any level and any car."""

from collections.abc import Callable
from random import Random

from racer.files.errors import InputError, normalize_filename
from racer.game.editor.open_page import NEW
from racer.game.editor.screen import IGNORE_INPUT_S
from racer.game.ui.dialog import Dialog
from racer.session.race_types import RACE_TYPES
from tools.soaking.fake_devices import FakeDevices
from tools.soaking.fixture_files import ACCENTED
from tools.soaking.menu_paths import choose, pick

Navigate = Callable[[FakeDevices, Random], None]


def _any(rng: Random, names: list[str]) -> str:
    return normalize_filename(ACCENTED) if rng.random() < 0.25 else rng.choice(names)


def _any_level(devices: FakeDevices, rng: Random, any_ground: bool) -> str:
    catalog_cache = devices.app.catalog_cache
    names = catalog_cache.level_names(any_ground)
    return _any(rng, [name for name in names if not isinstance(catalog_cache.level(name), InputError)])


def _race(devices: FakeDevices, rng: Random) -> None:
    kind = rng.choice(list(RACE_TYPES))
    choose(devices, RACE_TYPES[kind].title, "Level")
    pick(devices, _any_level(devices, rng, any_ground=kind == "free"))
    choose(devices, "Player 1" if kind == "split" else "Car")
    pick(devices, _any(rng, devices.app.catalog_cache.loadable_cars()))
    choose(devices, "Start")
    devices.tap(*rng.sample("1234567890", 3))
    devices.key("w", down=True)
    for _ in range(40):
        devices.app.update(0.1)


def _garage(devices: FakeDevices, rng: Random) -> None:
    _race(devices, rng)
    devices.tap("tab", *["pagedown"] * rng.randrange(9), *["down"] * rng.randrange(12))


def _take_a_tool(devices: FakeDevices, rng: Random) -> None:
    devices.tap(rng.choice("1234567"), *["equals"] * rng.randrange(4))
    for _ in range(round(IGNORE_INPUT_S / 0.1) + 1):
        devices.app.update(0.1)


def _edit(devices: FakeDevices, rng: Random) -> None:
    choose(devices, "Make a track", "Draw your own")
    pick(devices, _any_level(devices, rng, any_ground=True))
    _take_a_tool(devices, rng)


def _edit_made(devices: FakeDevices, rng: Random) -> None:
    choose(devices, "Make a track", "Edit it")
    if isinstance(devices.app.screens[-1], Dialog):
        devices.tap("escape")
    _take_a_tool(devices, rng)


def _scribble(devices: FakeDevices, rng: Random) -> None:
    """Draw a new road through a few random points, and then try it."""
    choose(devices, "Make a track", "Draw your own")
    pick(devices, NEW)
    _take_a_tool(devices, rng)
    devices.app.draw()
    width, height = devices.app.display.begin().size
    for tool in ("2", rng.choice("34567")):
        devices.tap(tool)
        for _ in range(rng.randint(2, 7)):
            devices.move((rng.uniform(0.2, 0.7) * width, rng.uniform(0.2, 0.8) * height))
            devices.button(1, down=True)
            devices.button(1, down=False)
    devices.tap(*rng.choice(([], ["t"], ["ctrl+s"])))


RANDOM_PATHS: tuple[Navigate, ...] = (*[_race, _garage, _edit, _scribble] * 5, _edit_made, _edit_made)
