"""The host that runs a plugin's driver or mode, and the base class of the views that the plugin receives."""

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
    """The base class of a plugin's views of a running race.

    A part may store a view. Deep-copying the part does not copy the view.
    """

    __slots__ = ()

    is_live_view: ClassVar[bool] = True

    def __deepcopy__(self, memo: object) -> Self:
        return self


@dataclass(frozen=True)
class _ViewMark:
    """A placeholder in a snapshot for one of the host's views, identified by its index in `views`."""

    number: int

    def __reduce__(self) -> tuple[object, ...]:
        # Marks are looked up by identity, so unpickling must return the cached instance.
        return _mark, (self.number,)


@cache
def _mark(number: int) -> _ViewMark:
    return _ViewMark(number)


class RacePartHost(PartHost):
    """A `PartHost` whose snapshots refer to its `views` by index, so that they can load into another race."""

    views: Sequence[LiveView] = ()

    def retune(self, configured: ConfiguredPart) -> None:
        """Switch to new parameter values or a new version of the part, keeping the same car facts.

        Unlike a car's own parts, a driver or a mode is not refitted when the car changes.
        """
        self.swap(configured, self._car)

    def save_state(self) -> State:
        state = super().save_state()
        marks: dict[int, Any] = {id(view): _mark(n) for n, view in enumerate(self.views)}
        return state | {"attributes": deepcopy(state["attributes"], marks)}

    def load_state(self, state: State) -> None:
        views: dict[int, Any] = {id(_mark(n)): view for n, view in enumerate(self.views)}
        super().load_state(state | {"attributes": deepcopy(state["attributes"], views)})
