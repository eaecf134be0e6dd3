"""The guard that runs a plugin's driver or mode, and the base of the views that it is given."""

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
"""A driver or a mode is updated this often."""


class LiveView:
    """The base of a plugin's views of a running race. A part may keep one, and it is never copied."""

    __slots__ = ()

    is_live_view: ClassVar[bool] = True

    def __deepcopy__(self, memo: object) -> Self:
        return self


@dataclass(frozen=True)
class _ViewMark:
    """In a snapshot, a reference to one of the host's views."""

    number: int

    def __reduce__(self) -> tuple[object, ...]:
        # A mark is found by its identity, also in a state that has been pickled.
        return _mark, (self.number,)


@cache
def _mark(number: int) -> _ViewMark:
    return _ViewMark(number)


class RacePartHost(PartHost):
    """A `PartHost` whose snapshots name its `views` by number, so that they load into another race."""

    views: Sequence[LiveView] = ()

    def retune(self, configured: ConfiguredPart) -> None:
        """Run other values or another version. Unlike a car's part, it outlasts a change to the car."""
        self.swap(configured, self._car)

    def save_state(self) -> State:
        state = super().save_state()
        marks: dict[int, Any] = {id(view): _mark(n) for n, view in enumerate(self.views)}
        return state | {"attributes": deepcopy(state["attributes"], marks)}

    def load_state(self, state: State) -> None:
        views: dict[int, Any] = {id(_mark(n)): view for n, view in enumerate(self.views)}
        super().load_state(state | {"attributes": deepcopy(state["attributes"], views)})
