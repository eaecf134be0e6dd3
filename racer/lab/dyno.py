"""A dynamometer: holds an engine and its throttle map at one speed after another until they settle."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from racer.catalog.probe import make_signals, refuse
from racer.files.errors import InputError
from racer.lab.car_under_test import CarUnderTest
from racer.vehicle.constants import DT, TICK_HZ
from racer.vehicle.parts.part_runner import PartHost
from racer.vehicle.powertrain import RPM

POINTS = 41
SETTLE_S = 4.0
"""Time for a turbo to come up."""


@dataclass(frozen=True)
class DynoRun:
    """A torque curve at one pedal position, before the idle governor and the limiter."""

    label: str
    pedal: float
    rpm: list[float]
    torque_nm: list[float]

    @property
    def power_kw(self) -> list[float]:
        """The power at each of `rpm`."""
        return [nm * rpm / RPM / 1000 for nm, rpm in zip(self.torque_nm, self.rpm, strict=True)]


def dyno_runs(test_car: CarUnderTest, surface: str, pedals: Sequence[float]) -> list[DynoRun]:
    """A run for each pedal position, from idle to the rev limit."""
    spec = test_car.resolve_spec(surface)
    if "engine" not in spec.parts:
        raise InputError(f"{spec.name} has no engine to put on the dyno")
    revs: list[float] = np.linspace(spec.body.idle_rpm, spec.body.max_rpm, POINTS).round().tolist()

    def torque(pedal: float, rpm: float) -> float:
        throttle, engine = (PartHost(p, spec.parts[p], spec.facts, refuse) for p in ("throttle", "engine"))
        signals = make_signals({"throttle": pedal, "rpm": rpm, "max_rpm": spec.body.max_rpm, "gear": 3})
        for _ in range(round(SETTLE_S * TICK_HZ)):
            signals.demand = throttle.run(signals, DT).demand
            made = engine.run(signals, DT)
        return float(made.closed_torque_nm + signals.demand * (made.full_torque_nm - made.closed_torque_nm))

    return [DynoRun(test_car.label, pedal, revs, [torque(pedal, rpm) for rpm in revs]) for pedal in pedals]
