"""The monkey test: each menu path is run to its end, and then to each stop for a burst of random input."""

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
from racer.game.gfx.chores import Chores
from racer.game.gfx.display import MIN_WINDOW_SIZE, Display
from racer.game.race import running_race
from racer.game.race.race_screen import RaceScreen
from racer.game.screens.title_menu import Title
from racer.game.sound import audio_output
from tools.soaking.direct_sound import DirectSoundLink
from tools.soaking.fixture_files import SPRINT, write_fixtures
from tools.soaking.invariants import check_race
from tools.soaking.menu_paths import MENU_PATHS, Stops
from tools.soaking.monkey_user import MonkeyUser
from tools.soaking.random_input import RandomInput
from tools.soaking.random_menu_paths import RANDOM_PATHS, Navigate
from tools.soaking.rounds import Finding, Round, Tally
from tools.soaking.screen_names import showing

BURST_ACTIONS = 50
"""Number of random actions that the monkey performs before it goes back to the title."""
FRAMES_S = (0.0, 1 / 60, 1 / 60, 1 / 30, 0.1, 3.0)
"""The frame lengths to choose from, in seconds."""
DRAWN_SHARE = 0.6
"""Share of the actions that are followed by a frame. The others arrive together within one frame."""
CHORES_PER_FRAME = 2
"""Number of chores that are done after a frame. It is small, so that some outlive their screen."""


@cache
def _display() -> Display:
    os.environ["SDL_AUDIODRIVER"] = "dummy"
    return Display(MIN_WINDOW_SIZE, visible=False)


def _go_to_stop(menu_path: Callable[[MonkeyUser], Stops], stop: int, user: MonkeyUser, rng: Random) -> None:
    next(islice(menu_path(user), stop, None))


class Monkey:
    """A random user of the game. If the game quits, the monkey restarts it from the saved files."""

    def __init__(self, soak_round: Round, tally: Tally) -> None:
        self._rng = soak_round.rng()
        self._tally = tally
        write_fixtures()
        self._launch()

    def _launch(self) -> None:
        app = App(_display(), Catalog())
        app.display.chores = Chores()
        app.display.chores.deferred = True
        self.app = app
        app.random.seed(self._rng.random())
        app.load_settings()
        with patch.object(audio_output, "SoundLink", DirectSoundLink):
            app.audio.open()
        app.open(Title(app))
        self._user = MonkeyUser(app)

    def _frame(self, seconds: float) -> None:
        app = self.app
        if not app.done:
            app.update(seconds)
        if not app.done:
            app.draw()
            self._tally.counts["frames"] += 1
            self._tally.see("screens", *showing(app))
            screen = app.screens[-1]
            if isinstance(screen, RaceScreen):
                check_race(screen.race, Tally())
        for _ in range(CHORES_PER_FRAME):
            app.display.chores.run_next()

    def _to_the_title(self) -> None:
        """Go back to the title, and restore the default keys, car and short level that menu paths rely on."""
        if self.app.done:
            self._launch()
        app = self.app
        app.close(keep=1)
        write_fixtures()
        app.catalog.reload()
        app.change_settings(keys={}, pad={}, last={"level": SPRINT, "opponents": 1})
        self._user = MonkeyUser(app)
        self._user.release_all()
        self._user.resize(MIN_WINDOW_SIZE)

    def tour(self) -> list[Navigate]:
        """Run each menu path to its end. Return, for each stop on the way, a function that goes there."""
        stops: list[Navigate] = []
        for menu_path in MENU_PATHS:
            self._to_the_title()
            for number, _ in enumerate(menu_path(self._user)):
                self._frame(0.02)
                stops.append(partial(_go_to_stop, menu_path, number))
        self._to_the_title()
        self._frame(0.02)
        return stops

    def burst(self, navigate: Navigate, actions: int) -> None:
        """Go to a screen by calling `navigate`, and then perform `actions` random actions."""
        self._to_the_title()
        navigate(self._user, self._rng)
        self._frame(0.02)
        rng = self._rng
        random_input = RandomInput(rng, self._user, self._frame)
        for _ in range(actions):
            if self.app.done:
                break
            random_input.random_action()
            self._tally.counts["antics"] += 1
            if rng.random() < DRAWN_SHARE:
                self._frame(rng.choice(FRAMES_S))

    def read_back(self) -> None:
        """Check that the game can open everything that it has saved."""
        self.app.close(keep=0)
        self._launch()
        app = self.app
        problems = [str(error) for error in saved_setups()[1]]
        assert app.career.records and app.career.championships
        find_recovered_drafts(problems.append)
        problems += [f"{path.name} was set aside" for path in home_folder().rglob("*.unreadable*")]
        if problems:
            raise Finding(problems[0])


def run_round(soak_round: Round, tally: Tally) -> None:
    """Run one round of the monkey test. The round's length is its number of random actions."""
    # The game limits fast-forwarding by real time per frame, which would make a round unrepeatable.
    with redirect_stderr(io.StringIO()), patch.object(running_race, "FAST_FORWARD_S", inf):
        monkey = Monkey(soak_round, tally)
        try:
            destinations = [*monkey.tour(), *RANDOM_PATHS]
            soak_round.rng().shuffle(destinations)
            turns = cycle(destinations)
            while left := soak_round.length - tally.counts["antics"]:
                monkey.burst(next(turns), min(BURST_ACTIONS, left))
            monkey.read_back()
        finally:
            monkey.app.close(keep=0)
