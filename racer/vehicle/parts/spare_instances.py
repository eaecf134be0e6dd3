"""Second instances of a vehicle's parts, for overlays to question."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from racer.api import POSITIONS, CarFacts, EngineCommand, Signals
from racer.files.faults import Fault
from racer.vehicle.constants import DT
from racer.vehicle.parts.part_runner import PartHost


def _ignore(fault: Fault) -> None:
    """A spare may be asked what the car never meets. If it fails, it answers as the fallback part would."""


class WhatIfParts:
    """Implements `racer.api.Spares`."""

    def __init__(self, hosts: Mapping[str, PartHost], signals: Signals, car: CarFacts) -> None:
        self._hosts, self._live, self._car = hosts, signals, car
        self._spares: dict[str, PartHost] = {}
        self._signals = Signals()
        self._shafts: Mapping[str, float] = {}
        self._stale = True

    def refresh(self, channels: Mapping[str, float]) -> None:
        """The car has moved on."""
        self._shafts, self._stale = channels, True

    def _spare(self, position: str) -> PartHost:
        if position not in self._spares or self._spares[position].failed:
            fitted = self._hosts[position]
            self._spares[position] = PartHost(
                position, replace(fitted.configured, values=fitted.values), self._car, _ignore
            )
        return self._spares[position]

    def ask(self, position: str, seconds: float = 0.0, **signals: float) -> Any:
        """See `Spares.ask`."""
        if self._stale:
            self._signals, self._stale = self._live.copy(self._shafts), False
        given, spare = self._signals, self._spare(position)
        if POSITIONS[position] == "differential":
            signals.setdefault("input_torque", self._shafts.get(f"{position}.input_nm", 0.0))
            signals.setdefault("speed_difference", self._shafts.get(f"{position}.slip", 0.0))
        elif POSITIONS[position] == "motor":
            signals.setdefault("shaft_speed", self._shafts.get(f"{position}.speed", 0.0))
        before = {name: getattr(given, name) for name in signals}
        for name, value in signals.items():
            setattr(given, name, value)
        spare.reset()
        command = spare.run(given, DT)
        for _ in range(round(seconds / DT) - 1):
            last, command = command, spare.run(given, DT)
            if command == last:
                break
        for name, value in before.items():
            setattr(given, name, value)
        return command

    def torque(self, rpm: float) -> EngineCommand:
        """See `Spares.torque`."""
        command: EngineCommand = self._spare("engine").part.curve(rpm, self._live.max_rpm)
        return command
