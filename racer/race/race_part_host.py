"""Runs a plugin's driver or game mode inside a race.

This module also has the base class of the views: the objects through which the plugin looks at the running
race.
"""

from collections.abc import Sequence
from copy import deepcopy
from dataclasses import dataclass
from functools import cache
from typing import Any, ClassVar, Self

from racer.race.rules import REFEREE_TICKS
from racer.vehicle.car_spec import ConfiguredPart
from racer.vehicle.constants import DT
from racer.vehicle.parts.part_runner import PartHost
from racer.vehicle.state_saving import State

UPDATE_S = REFEREE_TICKS * DT
"""Time between updates of a plugin's driver or mode, in seconds."""


class LiveView:
    """The base class of the objects through which a plugin's driver or mode sees a running race.

    The plugin may keep such a view in an attribute. A deep copy of the plugin's object then shares the same
    view.
    """

    __slots__ = ()

    is_live_view: ClassVar[bool] = True

    def __deepcopy__(self, memo: object) -> Self:
        return self


@dataclass(frozen=True)
class _ViewMark:
    """A placeholder that replaces a `LiveView` in the saved state of a plugin's driver or mode.

    `number` is the view's index in `RacePartHost.views`.
    """

    number: int

    def __reduce__(self) -> tuple[object, ...]:
        # Marks are looked up by identity, so unpickling must return the cached instance.
        return _mark, (self.number,)


@cache
def _mark(number: int) -> _ViewMark:
    return _ViewMark(number)


class RacePartHost(PartHost):
    """The `PartHost` that runs a plugin's driver or game mode.

    The plugin may hold on to the `LiveView` objects in `views`. A saved state refers to each by its index in
    `views`, so that the state can be loaded into another race.
    """

    views: Sequence[LiveView] = ()

    def retune(self, configured: ConfiguredPart) -> None:
        """Switch the running driver or mode to new parameter values, or to a new version of its code.

        It keeps the `CarFacts` that it already has. Unlike a car's own parts, a driver or a mode is not
        refitted when the car changes.
        """
        self.swap(configured, self._car)

    def save_state(self) -> State:
        state = super().save_state()
        marks: dict[int, Any] = {id(view): _mark(n) for n, view in enumerate(self.views)}
        return state | {"attributes": deepcopy(state["attributes"], marks)}

    def load_state(self, state: State) -> None:
        views: dict[int, Any] = {id(_mark(n)): view for n, view in enumerate(self.views)}
        super().load_state(state | {"attributes": deepcopy(state["attributes"], views)})
