"""The interface that people, AI and scripts drive through."""

from abc import ABC, abstractmethod
from collections.abc import Callable

from racer.api import Controls
from racer.race.competitor import Competitor
from racer.race.race import Race
from racer.vehicle.state_saving import Stateful


class Driver(Stateful, ABC):
    """A source of controls for one car in one race."""

    is_person = False

    @abstractmethod
    def drive(self, competitor: Competitor, race: Race) -> Controls:
        """The controls for this tick."""


class ScriptedDriver(Driver):
    """A driver whose controls are a function of the race's time and the car. By default it gives none."""

    def __init__(self, controls: Callable[[float, Competitor], Controls] = lambda *_: Controls()) -> None:
        self._controls = controls

    def drive(self, competitor: Competitor, race: Race) -> Controls:
        return self._controls(race.time, competitor)
