"""One sitting at the game: each errand is run to its end, and then to each stop for a spell of antics."""

import io
import os
from collections.abc import Callable
from contextlib import redirect_stderr
from functools import cache, partial
from itertools import cycle, islice
from math import inf
from random import Random
from unittest.mock import patch

from racer.catalog.catalog import Catalog
from racer.catalog.saved_setups import saved_setups
from racer.files.folders import home_folder
from racer.game.app import App
from racer.game.editor.saving.autosave import find_recovered_drafts
from racer.game.gfx.display import MIN_WINDOW_SIZE, Display
from racer.game.screens import race_screen
from racer.game.screens.race_screen import RaceScreen
from racer.game.screens.title import Title
from tools.soaking.fake_devices import FakeDevices
from tools.soaking.fixture_files import SPRINT, furnish
from tools.soaking.invariants import inspect
from tools.soaking.menu_paths import ERRANDS, Stops
from tools.soaking.random_input import RandomInput
from tools.soaking.random_menu_paths import OUTINGS, Way
from tools.soaking.rounds import Finding, Round, Tally
from tools.soaking.screen_names import showing

SPELL = 50
"""Antics in a row, before it is taken back to the title."""
FRAMES_S = (0.0, 1 / 60, 1 / 60, 1 / 30, 0.1, 3.0)
DRAWN = 0.6
"""The share of antics that a frame follows. The rest come as several events within one frame."""


@cache
def _display() -> Display:
    os.environ["SDL_AUDIODRIVER"] = "dummy"
    return Display(MIN_WINDOW_SIZE, visible=False)


def _as_far_as(errand: Callable[[FakeDevices], Stops], stop: int, hands: FakeDevices, dice: Random) -> None:
    next(islice(errand(hands), stop, None))


class Monkey:
    """If it quits the game, it starts it again, from what was saved."""

    def __init__(self, sitting: Round, tally: Tally) -> None:
        self._dice, self._tally = sitting.dice(), tally
        furnish()
        self._launch()

    def _launch(self) -> None:
        self.app = app = App(_display(), Catalog())
        app.random.seed(self._dice.random())
        app.load_settings()
        app.audio.open()
        app.open(Title(app))
        self._hands = FakeDevices(app)

    def _frame(self, seconds: float) -> None:
        app = self.app
        if not app.done:
            app.update(seconds)
        if not app.done:
            app.draw()
            self._tally.counts["frames"] += 1
            self._tally.see("screens", *showing(app))
            if isinstance(screen := app.screens[-1], RaceScreen):
                inspect(screen.race, Tally())

    def _to_the_title(self) -> None:
        """An errand counts on the usual keys and car, and on the short level."""
        if self.app.done:
            self._launch()
        app = self.app
        app.close(keep=1)
        furnish()
        app.catalog.reload()
        app.change_settings(keys={}, pad={}, last={"level": SPRINT, "opponents": 1})
        self._hands = FakeDevices(app)
        self._hands.let_go()
        self._hands.resize(MIN_WINDOW_SIZE)

    def tour(self) -> list[Way]:
        """Run each errand to its end. Returns the way to each stop."""
        stops: list[Way] = []
        for errand in ERRANDS:
            self._to_the_title()
            for number, _ in enumerate(errand(self._hands)):
                self._frame(0.02)
                stops.append(partial(_as_far_as, errand, number))
        self._to_the_title()
        self._frame(0.02)
        return stops

    def spell(self, way: Way, antics: int) -> None:
        """Go somewhere, and run wild."""
        self._to_the_title()
        way(self._hands, self._dice)
        self._frame(0.02)
        dice = self._dice
        act = RandomInput(dice, self._hands, self._frame)
        for _ in range(antics):
            if self.app.done:
                break
            act.any_one()
            self._tally.counts["antics"] += 1
            if dice.random() < DRAWN:
                self._frame(dice.choice(FRAMES_S))

    def read_back(self) -> None:
        """All that the game has saved, it must be able to open."""
        self.app.close(keep=0)
        self._launch()
        app, problems = self.app, [str(error) for error in saved_setups()[1]]
        assert app.records and app.championships
        find_recovered_drafts(problems.append)
        problems += [f"{path.name} was set aside" for path in home_folder().rglob("*.unreadable*")]
        if problems:
            raise Finding(problems[0])


def sit(sitting: Round, tally: Tally) -> None:
    """The round's length is its number of antics."""
    # The game hurries a race to its end for a share of real time in each frame, which would not repeat.
    with redirect_stderr(io.StringIO()), patch.object(race_screen, "HURRY_S", inf):
        monkey = Monkey(sitting, tally)
        try:
            ways = [*monkey.tour(), *OUTINGS]
            sitting.dice().shuffle(ways)
            turns = cycle(ways)
            while left := sitting.length - tally.counts["antics"]:
                monkey.spell(next(turns), min(SPELL, left))
            monkey.read_back()
        finally:
            monkey.app.close(keep=0)
