"""The controls of the people in a race, and how they are shared with the garage."""

from collections.abc import Collection

from racer.game.app import App
from racer.game.garage import garage
from racer.game.garage.garage import Garage
from racer.game.input.player_driver import PEDALS_AND_STEERING, PlayerDriver
from racer.game.input.presses import Press
from racer.game.preferences.control_names import KEYS
from racer.game.race.garage_sharing import controls_note, must_pause
from racer.session.race_config import RaceConfig

_EVERY_KEY = frozenset(KEYS.values())


class RaceControls:
    """The input of every person in a race, as one `PlayerDriver` each.

    If `autopilot` is true, there are no people.
    """

    def __init__(self, app: App, config: RaceConfig, autopilot: bool) -> None:
        self._app = app
        numbers = [*range(1 + len(config.other_players))] if config.other_players else [None]
        self.people = [] if autopilot else [PlayerDriver(app.input, lambda: app.settings, n) for n in numbers]
        """A `PlayerDriver` for each person in the race.

        This includes a person who only watches while a plugin drives, since that person can still rewind.
        """
        self.drivers = [] if config.driver else self.people
        """The people who drive a car. Empty if a plugin drives."""

    def is_holding(self, action: str) -> bool:
        """Whether any person is holding down the control for `action`."""
        return any(person.is_holding(action) for person in self.people)

    def tap(self, press: Press, garage_pauses: bool) -> None:
        """Pass a press to each player's driver.

        `garage_pauses` says that the race is paused because the garage is using the player's driving
        controls. Pressing a pedal or steering control that the garage does not use then resumes the race.
        """
        for driver in self.drivers:
            if garage_pauses and driver.action_of(press) in PEDALS_AND_STEERING:
                driver.forget_driving_with()
            driver.tap(press)

    def share(self, shown: Garage | None, on_grid: bool, is_typing: bool) -> None:
        """Update which keys, buttons and gamepads each player may drive with.

        `shown` is the open garage, or None. The controls that it uses do not drive. If `on_grid` is true in
        split screen, each player is also assigned a gamepad. No key drives while the player `is_typing`.
        """
        keys: Collection[str] = ()
        if is_typing:
            keys = _EVERY_KEY
        elif shown:
            keys = garage.KEYS
        for person, slot in zip(self.people, self._app.input.pads.assign(len(self.people)), strict=True):
            person.busy_keys = keys
            person.busy_buttons = garage.BUTTONS if shown else ()
            if len(self.people) > 1 and on_grid:
                person.own_slot = slot

    def taken_by(self, shown: Garage) -> bool:
        """Whether the garage uses controls that a player was driving with."""
        return any(must_pause(shown, driver) for driver in self.drivers)

    def garage_note(self, shown: Garage) -> str:
        """Return a status line that says which controls still drive while the garage is open."""
        return controls_note(self._app, shown, self.drivers[0]) if self.drivers else ""
