"""The running parts of one vehicle, by position."""

from collections.abc import Callable, Iterator, Mapping

from racer.api import POSITIONS, CarFacts, Signals
from racer.files.faults import Fault
from racer.vehicle.car_spec import CarSpec
from racer.vehicle.parts.part_runner import PartHost, fallback_part
from racer.vehicle.parts.slots import positions_of, slot_at
from racer.vehicle.state_saving import State, Stateful


class FittedParts(Stateful, Mapping[str, PartHost]):
    """A host for each fitted part, and for each empty position whose slot has a stand-in."""

    def __init__(self, report: Callable[[Fault], None], signals: Signals, seed: str) -> None:
        self._report, self._signals, self._seed = report, signals, seed
        self._running: dict[str, PartHost] = {}
        self._ever: dict[str, PartHost] = {}
        """A host outlasts its part's removal, so that it can tell a state from before that."""

    def fit(self, spec: CarSpec, car: CarFacts) -> None:
        """Run the parts of `spec`. One that has not changed keeps its state."""
        self._running = {}
        for position in positions_of(spec.is_hover):
            configured, host = spec.parts.get(position), self._ever.get(position)
            if host:
                host.swap(configured or fallback_part(position), car)
            if configured or slot_at(position).stand_in:
                self._running[position] = self._ever[position] = host or PartHost(
                    position,
                    configured or fallback_part(position),
                    car,
                    self._report,
                    self._signals,
                    self._seed,
                )

    def of_slot(self, slot: str) -> list[PartHost]:
        """The hosts of one slot, in the order of their positions."""
        return [host for position, host in self._running.items() if POSITIONS[position] == slot]

    def __getitem__(self, position: str) -> PartHost:
        return self._running[position]

    def __iter__(self) -> Iterator[str]:
        return iter(self._running)

    def __len__(self) -> int:
        return len(self._running)

    def save_state(self) -> State:
        return {position: host.save_state() for position, host in self._running.items()}

    def load_state(self, state: State) -> None:
        """Go back to a snapshot. A part that has been added since starts afresh."""
        for position, host in self._running.items():
            if position in state:
                host.load_state(state[position])
            else:
                host.reset()

    def adapted(self, state: State, other: "FittedParts") -> State:
        """Another vehicle's snapshot, for this one to load. It resets each part that is not the same."""
        return {p: host.adapted(state[p], other[p]) for p, host in self._running.items() if p in state}
