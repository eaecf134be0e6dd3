"""One challenge as it is being played: the player's setup, the last attempt, and which screen is showing."""

from collections.abc import Callable
from pathlib import Path

from racer.challenges.attempt import Attempt
from racer.challenges.challenge import Challenge, SetupData
from racer.challenges.starter_plugin import starter_for, write_starter
from racer.files.errors import InputError
from racer.files.toml_document import TomlDocument
from racer.game.app import Screen
from racer.game.race.race_screen import RaceScreen
from racer.game.screens.challenges.activities import Practice
from racer.game.screens.challenges.brief_page import BriefCommands, BriefPage, ChallengeState
from racer.game.screens.challenges.run_screens import GarageScreen, WatchScreen
from racer.session.race_config import RaceConfig
from racer.vehicle.car_spec import CarSpec


class ChallengePlay:
    """Switches between one challenge's screens: description, garage, runs and result.

    The screens are opened on top of the screen `below`. The runs that the player watches are only for show.
    The medal comes from a separate `Attempt` with the same setup, which the player's input cannot affect.
    """

    def __init__(self, below: Screen, path: Path, open_next: Callable[[], object] | None) -> None:
        app = below.app
        self._app = app
        self._screens_below = app.screens.index(below) + 1
        app.catalog.reload()
        self._stamps = app.catalog.stamps()
        challenge = Challenge(app.catalog, path)
        challenge.validate()
        self.state = ChallengeState(challenge, app.career.challenges.setup(challenge))
        self._commands = BriefCommands(
            run=self.watch,
            garage=self._open_garage,
            drive=self._drive,
            write_starter=self._write_starter,
            reset=self._reset,
            next=open_next,
            leave=lambda: app.close(keep=self._screens_below),
            poll_files=self._poll_files,
        )

    def try_out(self, entry: SetupData) -> None:
        """Use the setup `entry` for this challenge without saving it.

        The player's saved setup is overwritten only if they then change the car.
        """
        self.state.entry = entry
        self.state.attempt = None

    def use(self, entry: SetupData) -> None:
        """Apply a setup to the car, and save it as the player's setup for this challenge."""
        state = self.state
        if entry != state.entry:
            state.entry = entry
            state.attempt = None
            self._app.career.challenges.keep(state.challenge, setup=entry)

    def _use_car(self, spec: CarSpec) -> None:
        entry = self.state.challenge.entry_of(spec)
        # A stored setup that cannot be built now is kept until the player makes another.
        if entry or not self.state.problem:
            self.use(entry)

    def _config(self, run: int) -> RaceConfig:
        """Return the race config for run number `run`, counted from 0, with the player's setup.

        If the setup cannot be used, set `state.problem` and use the challenge's starting car instead.
        """
        state = self.state
        try:
            setups = [TomlDocument(state.challenge.entry([TomlDocument(state.entry)]))]
            state.problem = ""
        except InputError as error:
            setups = []
            state.problem = f"Your setup cannot be used: {error}."
        return state.challenge.config(run, setups)

    def _show(self, *screens: Screen) -> None:
        self._app.close(keep=self._screens_below)
        self._app.open(*screens)

    def _watch_screen(self, run: int) -> WatchScreen:
        last = run + 1 == len(self.state.challenge.file.runs)
        return WatchScreen(
            self._app,
            self.state,
            self._config(run),
            run,
            on_pass=self._show_result if last else lambda: self.watch(run + 1),
            on_end=self._show_result,
            on_garage=self._open_garage,
            poll_files=self._poll_files,
        )

    def show_brief(self) -> None:
        """Show the challenge's page, with the car waiting at the start behind it."""
        self._show(self._watch_screen(0), BriefPage(self._app, self.state, self._commands))

    def watch(self, run: int = 0) -> None:
        """Show the test driver's runs, starting at index `run`, and then show the result."""
        screen = self._watch_screen(run)
        if self.state.problem:
            self.show_brief()
        else:
            self._show(screen)

    def _show_result(self) -> None:
        """Start the `Attempt` that decides the medal, and open the page that shows its result.

        The page appears over the last frame of the run that the player watched.
        """
        self.state.attempt = Attempt(self.state.challenge, self.state.entry)
        self._app.open(BriefPage(self._app, self.state, self._commands))

    def _open_garage(self) -> None:
        def done(run_it: bool) -> None:
            self._app.close(keep=self._screens_below)
            if run_it:
                self.watch()
            else:
                self.show_brief()

        self._show(GarageScreen(self._app, self.state, self._config(0), self._use_car, done))

    def _drive(self) -> None:
        self.show_brief()
        challenge = self.state.challenge
        config = challenge.practice(self._config(0).setups)
        config.assists = self._app.settings.assists
        self._app.open(RaceScreen(self._app, config, Practice(self._app, self.state, self._use_car)))

    def _reset(self) -> None:
        self.use({})
        self.show_brief()

    def _write_starter(self) -> None:
        state = self.state
        if starter := starter_for(state.challenge):
            write_starter(state.challenge, starter)
            self._reload()
            parts = state.entry.get("parts", {})
            if not isinstance(parts, dict):
                parts = {}
            if not state.has_fitted(starter):
                self.use(state.entry | {"parts": parts | {starter.position: {"part": starter.part}}})
            self.show_brief()

    def _reload(self) -> None:
        catalog = self._app.catalog
        self._stamps = catalog.stamps()
        catalog.reload()
        challenge = Challenge(catalog, self.state.challenge.path)
        challenge.validate()
        self.state.challenge = challenge
        self.state.hints_shown = min(self.state.hints_shown, len(challenge.file.hints))
        self.state.attempt = None

    def _poll_files(self) -> None:
        """Run the challenge again if any plugin has been saved."""

        def run_again() -> None:
            self._reload()
            self.watch()

        if self._stamps != self._app.catalog.stamps():
            self._app.attempt(run_again)
