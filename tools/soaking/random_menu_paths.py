"""Randomised paths to a race or to the editor, with any level and any car."""

from collections.abc import Callable
from random import Random

from racer.files.errors import InputError, normalize_filename
from racer.game.editor.open_page import NEW
from racer.game.editor.screen import IGNORE_INPUT_S
from racer.game.ui.dialog import Dialog
from racer.session.race_types import RACE_TYPES
from tools.soaking.fixture_files import ACCENTED
from tools.soaking.menu_paths import pick
from tools.soaking.monkey_user import MonkeyUser

import pygame  # isort: skip. racer.game sets SDL's environment first.

Navigate = Callable[[MonkeyUser, Random], None]


def _random_name(rng: Random, names: list[str]) -> str:
    """Return one of `names`, or a quarter of the time the id of the fixture with a non-ASCII name."""
    return normalize_filename(ACCENTED) if rng.random() < 0.25 else rng.choice(names)


def _any_level(user: MonkeyUser, rng: Random, any_ground: bool) -> str:
    catalog_cache = user.app.catalog_cache
    names = catalog_cache.level_names(any_ground)
    return _random_name(
        rng, [name for name in names if not isinstance(catalog_cache.level(name), InputError)]
    )


def _race(user: MonkeyUser, rng: Random) -> None:
    kind = rng.choice(list(RACE_TYPES))
    user.choose(RACE_TYPES[kind].title, "Level")
    pick(user, _any_level(user, rng, any_ground=kind == "free"))
    user.choose("Player 1" if kind == "split" else "Car")
    pick(user, _random_name(rng, user.app.catalog_cache.loadable_cars()))
    user.choose("Start")
    user.tap(*rng.sample("1234567890", 3))
    user.send(pygame.KEYDOWN, "w")
    user.wait(4)


def _garage(user: MonkeyUser, rng: Random) -> None:
    _race(user, rng)
    user.tap("tab", *["pagedown"] * rng.randrange(9), *["down"] * rng.randrange(12))


def _select_tool(user: MonkeyUser, rng: Random) -> None:
    user.tap(rng.choice("1234567"), *["equals"] * rng.randrange(4))
    user.wait(IGNORE_INPUT_S + 0.1)


def _edit(user: MonkeyUser, rng: Random) -> None:
    user.choose("Make a track", "Draw your own")
    pick(user, _any_level(user, rng, any_ground=True))
    _select_tool(user, rng)


def _edit_generated(user: MonkeyUser, rng: Random) -> None:
    user.choose("Make a track", "Edit it")
    if isinstance(user.screen, Dialog):
        user.tap("escape")
    _select_tool(user, rng)


def _scribble(user: MonkeyUser, rng: Random) -> None:
    """Draw a new road through a few random points, and then perhaps test-drive or save it."""
    user.choose("Make a track", "Draw your own")
    pick(user, NEW)
    _select_tool(user, rng)
    user.app.draw()
    width, height = user.app.display.begin().size
    for tool in ("2", rng.choice("34567")):
        user.tap(tool)
        for _ in range(rng.randint(2, 7)):
            user.move((rng.uniform(0.2, 0.7) * width, rng.uniform(0.2, 0.8) * height))
            user.button(1, down=True)
            user.button(1, down=False)
    user.tap(*rng.choice(([], ["t"], ["ctrl+s"])))


RANDOM_PATHS: tuple[Navigate, ...] = (
    *[_race, _garage, _edit, _scribble] * 5,
    _edit_generated,
    _edit_generated,
)
