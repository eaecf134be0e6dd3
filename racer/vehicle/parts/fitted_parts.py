"""The running parts of one vehicle, by position."""

from collections.abc import Callable, ItemsView, Iterator, KeysView, Mapping, ValuesView

from racer.api import POSITIONS, CarFacts, Signals
from racer.files.faults import Fault
from racer.vehicle.car_spec import CarSpec
from racer.vehicle.parts.part_runner import PartHost, fallback_part
from racer.vehicle.parts.slots import positions_of, slot_at
from racer.vehicle.state_saving import State, Stateful


class FittedParts(Stateful, Mapping[str, PartHost]):
    """A mapping from each position on a vehicle to the `PartHost` that runs the part there.

    Some empty positions have a host too, which runs a default part called the stand-in.
    """

    def __init__(self, report: Callable[[Fault], None], signals: Signals, seed: str) -> None:
        self._report = report
        self._signals = signals
        self._seed = seed
        self._running: dict[str, PartHost] = {}
        self._all_hosts: dict[str, PartHost] = {}
        """Every `PartHost` created so far, by position, including those whose part has been removed.

        A host is kept so that it can still tell whether a snapshot was taken before its part changed.
        """

    def fit(self, spec: CarSpec, car: CarFacts) -> None:
        """Fit and start the parts of `spec`. A part that has not changed keeps its state."""
        self._running = {}
        for position in positions_of(spec.is_hover):
            is_running = position in spec.parts or slot_at(position).stand_in
            configured = spec.parts.get(position) or fallback_part(position)
            if position in self._all_hosts:
                self._all_hosts[position].swap(configured, car)
            elif is_running:
                self._all_hosts[position] = PartHost(
                    position, configured, car, self._report, self._signals, self._seed
                )
            if is_running:
                self._running[position] = self._all_hosts[position]

    def of_slot(self, slot: str) -> list[PartHost]:
        """Return the `PartHost` of each part of the kind `slot`, such as "motor", in position order."""
        return [host for position, host in self._running.items() if POSITIONS[position] == slot]

    def __getitem__(self, position: str) -> PartHost:
        return self._running[position]

    def __iter__(self) -> Iterator[str]:
        return iter(self._running)

    def __len__(self) -> int:
        return len(self._running)

    # The views that `Mapping` supplies would make a call for each part, and every frame reads them.
    def keys(self) -> KeysView[str]:
        return self._running.keys()

    def values(self) -> ValuesView[PartHost]:
        return self._running.values()

    def items(self) -> ItemsView[str, PartHost]:
        return self._running.items()

    def save_state(self) -> State:
        return {position: host.save_state() for position, host in self._running.items()}

    def load_state(self, state: State) -> None:
        """Restore a snapshot. A part that was added after the snapshot is reset."""
        for position, host in self._running.items():
            if position in state:
                host.load_state(state[position])
            else:
                host.reset()

    def adapted(self, state: State, other: "FittedParts") -> State:
        """Convert `state`, a snapshot of another vehicle's parts, so that this vehicle can load it.

        `other` is the object that the snapshot came from. Loading resets each part that differs between the
        two.
        """
        return {
            position: host.adapted(state[position], other[position])
            for position, host in self._running.items()
            if position in state
        }
