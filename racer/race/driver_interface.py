"""The interface that people, AI and scripts drive through."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from typing import ClassVar

from mypy_extensions import mypyc_attr

from racer.api import Controls
from racer.race.competitor import Competitor
from racer.race.race import Race
from racer.vehicle.plain_controls import plain_controls
from racer.vehicle.state_saving import Stateful


@mypyc_attr(allow_interpreted_subclasses=True)
class Driver(Stateful, ABC):
    """A source of controls for one car in one race."""

    is_person: ClassVar[bool] = False

    @abstractmethod
    def drive(self, competitor: Competitor, race: Race) -> Controls:
        """The controls for this tick."""

    def drive_validated(self, competitor: Competitor, race: Race) -> Controls:
        """The same, as `plain_controls`."""
        return plain_controls(self.drive(competitor, race))


class ScriptedDriver(Driver):
    """A driver whose controls are a function of the race's time and the car. By default it gives none."""

    def __init__(self, controls: Callable[[float, Competitor], Controls] | None = None) -> None:
        self._controls = controls

    def drive(self, competitor: Competitor, race: Race) -> Controls:
        return self._controls(race.time, competitor) if self._controls else Controls()


def is_waiting(driver: Driver, car: Competitor, race: Race) -> bool:
    """Whether a driver is left idle until its car's own start. An AI would think that it was stuck."""
    return 0.0 <= race.time < car.start_time and not driver.is_person


def next_controls(race: Race, drivers: list[Driver], given: Mapping[int, Controls] | None) -> list[Controls]:
    """Each car's controls for the next tick: those that are `given` for its index, or else its driver's."""
    found = []
    for car in race.competitors:
        if given is not None and (controls := given.get(car.index)) is not None:
            found.append(plain_controls(controls))
        elif race.start_interval_s and is_waiting(drivers[car.index], car, race):
            found.append(Controls())
        else:
            found.append(drivers[car.index].drive_validated(car, race))
    return found
