"""Spare instances of a vehicle's parts, which overlays can run without affecting the vehicle."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from time import perf_counter
from typing import Any

from racer.api import POSITIONS, CarFacts, EngineCommand, GearCommand, Signals
from racer.files.errors import InputError
from racer.files.faults import HUNG, Fault
from racer.vehicle.constants import DT
from racer.vehicle.parts.part_runner import PartHost

SLOW_UPDATE_S = 0.002
SLOW_UPDATES = 5
"""Number of slow updates in a row after which an overlay may not run what-if queries on a part.

An update is slow if it takes longer than `SLOW_UPDATE_S`. The query then raises `InputError`.
"""


class WhatIfParts:
    """Runs separate instances of a vehicle's parts, so that overlays can ask what a part would do.

    The vehicle's own parts are not affected. This implements `racer.api.Spares`.
    """

    def __init__(self, hosts: Mapping[str, PartHost], signals: Signals, car: CarFacts) -> None:
        self._hosts = hosts
        self._live = signals
        self._car = car
        self._spares: dict[str, PartHost] = {}
        self._latest: Mapping[str, float] | None = None
        """The car's channels, if they are newer than `_channels`."""
        self._channels: dict[str, float] = {}
        self._signals = replace(signals, channels=self._channels)
        self._slow_updates = 0
        self._faults: list[Fault] = []

    def refresh(self, channels: Mapping[str, float]) -> None:
        """Store the car's latest `channels`, so that the next what-if query of a part uses them."""
        self._latest = channels

    def _spare(self, position: str) -> PartHost:
        if position not in self._spares or self._spares[position].failed:
            fitted = self._hosts[position]
            self._spares[position] = PartHost(
                position, replace(fitted.configured, values=fitted.values), self._car, self._faults.append
            )
        return self._spares[position]

    def ask(self, position: str, seconds: float = 0.0, **signals: float) -> Any:
        """Return the command that the part at `position` would give if some `signals` were different.

        A separate instance of the part is reset, and then run for `seconds` or until its command stops
        changing. It always runs for at least one tick. See `Spares.ask`.
        """
        given = self._signals_for(position, signals)
        spare = self._spare(position)
        spare.reset()
        command = self._run(spare, given)
        for _ in range(round(seconds / DT) - 1):
            previous = command
            command = self._run(spare, given)
            if command == previous:
                break
        return command

    def _signals_for(self, position: str, changes: Mapping[str, float]) -> Signals:
        """Return the live signals of the part at `position`, with `changes`. The object is reused."""
        channels = self._channels
        if self._latest is not None:
            channels.clear()
            channels.update(self._latest)
            self._latest = None
        values = vars(self._signals)
        if not changes.keys() <= values.keys():
            raise AttributeError(f"there is no signal {min(changes.keys() - values.keys())!r}")
        values.update(vars(self._live), channels=channels)
        if POSITIONS[position] == "differential":
            values["input_torque"] = channels.get(f"{position}.input_nm", 0.0)
            values["speed_difference"] = channels.get(f"{position}.slip", 0.0)
        elif POSITIONS[position] == "motor":
            values["shaft_speed"] = channels.get(f"{position}.speed", 0.0)
        values.update(changes)
        return self._signals

    def next_gear(self, shift: int) -> GearCommand:
        """Return the command that the gearbox, in its present state, would give for a manual `shift`."""
        spare = self._spare("gearbox")
        spare.load_state(spare.as_own(self._hosts["gearbox"].save_state()))
        command: GearCommand = spare.run(replace(self._live, manual=True, shift=shift), DT)
        # If the gearbox fails on this shift, the fitted one reports that when it makes the shift.
        self._faults.clear()
        return command

    def _run(self, spare: PartHost, signals: Signals) -> Any:
        """Run `spare`, a separate instance of a fitted part, for one tick and return its command.

        If the part fails, the command comes from the default part that replaces it. Raises `InputError` if
        the part hangs or is too slow.
        """
        began = perf_counter()
        command = spare.run(signals, DT)
        seconds = perf_counter() - began
        spec = spare.wanted.spec
        while self._faults:
            fault = self._faults.pop()
            if fault.message.startswith(HUNG):
                raise InputError(
                    f"{spec.id} hangs on signals that this overlay tries", Path(fault.file), fault.line
                )
        self._slow_updates = self._slow_updates + 1 if seconds > SLOW_UPDATE_S else 0
        if self._slow_updates >= SLOW_UPDATES:
            problem = f"{spec.id} takes {1000 * seconds:.0f} ms to update, which is too slow for this overlay"
            raise InputError(problem, spec.source)
        return command

    def torque(self, rpm: float) -> EngineCommand:
        """Return the engine's torques at full and at closed throttle at `rpm`. See `Spares.torque`."""
        command: EngineCommand = self._spare("engine").part.curve(rpm, self._live.max_rpm)
        return command
