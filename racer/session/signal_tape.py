"""Records the signals that a car's parts read, so that a newly fitted part can be warmed up on them.

A part that smooths or integrates its signals would otherwise begin a comparison from its reset state.
"""

from collections.abc import Collection
from dataclasses import replace
from typing import Any

from racer.api import Part, Signals
from racer.vehicle.car_spec import CarSpec
from racer.vehicle.constants import DT
from racer.vehicle.parts.part_runner import PartHost, fallback_part
from racer.vehicle.parts.slots import slot_at


class SignalTape:
    """The signals that the parts at `positions` read, tick by tick, while a spare car is driven.

    A chassis is left out, since it casts rays from wherever the car is now.
    """

    def __init__(self, positions: Collection[str]) -> None:
        self.rows: dict[str, list[Signals | None]] = {each: [] for each in positions if each != "chassis"}
        """The signals of each tick by position, with None for a rescue."""
        self._classes: dict[tuple[str, type[Part]], type[Part]] = {}

    def fitted_to(self, car: CarSpec) -> CarSpec:
        """Return a car that drives as `car` does, and whose parts add their signals to this tape."""
        parts = dict(car.parts)
        for position in self.rows:
            if position in parts or slot_at(position).stand_in:
                part = parts.get(position) or fallback_part(position)
                key = position, part.spec.cls
                if key not in self._classes:
                    self._classes[key] = _recording(part.spec.cls, self.rows[position])
                parts[position] = replace(part, spec=replace(part.spec, cls=self._classes[key]))
        return replace(car, parts=parts)

    def warm_up(self, host: PartHost) -> float:
        """Reset the part in `host`, and run it through the tape. Return the seconds for which it ran."""
        rows = self.rows.get(host.position)
        if not rows:
            return 0.0
        # The car's channels show the last command that acted on the car.
        command = host.command
        host.reset()
        for signals in rows:
            if signals is None:
                host.reset(rescue=True)
            else:
                host.run(signals, DT)
        host.command = command
        return len(rows) * DT


def _recording(base: Any, rows: list[Signals | None]) -> type[Part]:
    """Return a subclass of the part class `base` that appends its signals and rescues to `rows`."""

    def update(self: Part, signals: Signals, dt: float) -> Any:
        rows.append(signals.copy())
        return base.update(self, signals, dt)

    def on_rescue(self: Part) -> None:
        rows.append(None)
        base.on_rescue(self)

    return type(base.__name__, (base,), {"update": update, "on_rescue": on_rescue})
