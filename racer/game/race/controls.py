"""The controls of the people in a race, and how they are shared with the garage."""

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
    """A `PlayerDriver` for each person. On `autopilot` there are none."""

    def __init__(self, app: App, config: RaceConfig, autopilot: bool) -> None:
        self._app = app
        numbers = [*range(1 + len(config.other_players))] if config.other_players else [None]
        self.people = [] if autopilot else [PlayerDriver(app.input, lambda: app.settings, n) for n in numbers]
        """Those at the controls. One who watches a plugin's driver can still rewind."""
        self.drivers = [] if config.driver else self.people
        """Those who drive a car."""

    def holds(self, action: str) -> bool:
        """Whether anyone holds down an action's control."""
        return any(person.holds(action) for person in self.people)

    def tap(self, press: Press, garage_pauses: bool) -> None:
        """Give the drivers a press. One who drives on with other controls ends the garage's pause."""
        for driver in self.drivers:
            if garage_pauses and driver.action_of(press) in PEDALS_AND_STEERING:
                driver.forget_driving_with()
            driver.tap(press)

    def share(self, shown: Garage | None, on_grid: bool) -> None:
        """Keep an open garage's controls from the drivers, and on the grid give each player a pad."""
        keys = () if shown is None else garage.KEYS if shown.typed is None else _EVERY_KEY
        for person, slot in zip(self.people, self._app.input.pads.deal(len(self.people)), strict=True):
            person.busy_keys, person.busy_buttons = keys, garage.BUTTONS if shown else ()
            if len(self.people) > 1 and on_grid:
                person.own_slot = slot

    def taken_by(self, shown: Garage) -> bool:
        """Whether the garage has controls that a player was driving with."""
        return any(must_pause(shown, driver) for driver in self.drivers)

    def garage_note(self, shown: Garage) -> str:
        """A line about the first driver's controls that do not drive while the garage is open."""
        return controls_note(self._app, shown, self.drivers[0]) if self.drivers else ""
