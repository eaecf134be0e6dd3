"""The interface that human, AI and scripted drivers implement."""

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
        """Return the controls for `competitor` in this tick."""

    def drive_validated(self, competitor: Competitor, race: Race) -> Controls:
        """Return the result of `drive`, converted to valid built-in values by `plain_controls`."""
        return plain_controls(self.drive(competitor, race))


class ScriptedDriver(Driver):
    """A driver that calls a function of the race time and the competitor to get its controls.

    With no function, the driver leaves every control at rest.
    """

    def __init__(self, controls: Callable[[float, Competitor], Controls] | None = None) -> None:
        self._controls = controls

    def drive(self, competitor: Competitor, race: Race) -> Controls:
        return self._controls(race.time, competitor) if self._controls else Controls()


def is_waiting(driver: Driver, car: Competitor, race: Race) -> bool:
    """Return whether `driver` should not be asked for controls yet, because its car starts later.

    This applies from the start of the race until the car's own start time. An AI driver that ran while it
    waited would conclude that it was stuck. For a human, the result is always False.
    """
    return 0.0 <= race.time < car.start_time and not driver.is_person


def next_controls(race: Race, drivers: list[Driver], given: Mapping[int, Controls] | None) -> list[Controls]:
    """Return each car's controls for the next tick, in grid order.

    A car uses the controls in `given` under its index if there are any, and otherwise asks its driver.
    """
    found = []
    for car in race.competitors:
        controls = None if given is None else given.get(car.index)
        if controls is not None:
            found.append(plain_controls(controls))
        elif race.start_interval_s and is_waiting(drivers[car.index], car, race):
            found.append(Controls())
        else:
            found.append(drivers[car.index].drive_validated(car, race))
    return found
