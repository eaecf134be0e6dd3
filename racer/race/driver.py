"""The one interface that people, AI and scripts drive through."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Protocol

from racer.api import Controls

if TYPE_CHECKING:
    from racer.race.competitor import Competitor
    from racer.race.race import Race


class Driver(Protocol):
    """Anything that can work a car's controls."""

    def drive(self, competitor: "Competitor", race: "Race") -> Controls:
        """The controls for this tick."""


class Script:
    """A driver whose controls are a function of the race's time and the car."""

    def __init__(self, controls: Callable[[float, "Competitor"], Controls]) -> None:
        self._controls = controls

    def drive(self, competitor: "Competitor", race: "Race") -> Controls:
        """Call the function."""
        return self._controls(race.time, competitor)
