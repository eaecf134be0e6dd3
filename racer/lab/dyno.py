"""A dynamometer: holds an engine, or a car's motors, at one speed after another until it settles."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from racer.api import Controls
from racer.catalog.probe import make_signals, refuse
from racer.files.errors import InputError
from racer.lab.car_under_test import CarUnderTest
from racer.lab.manoeuvres.rig import open_ground
from racer.vehicle.constants import DT, TICK_HZ
from racer.vehicle.parts.part_runner import PartHost
from racer.vehicle.powertrain import RPM
from racer.vehicle.wheeled_car_physics import WheeledVehicle

POINTS = 41
SETTLE_S = 4.0
"""Time for a turbo to come up."""
MOTOR_SETTLE_S = 0.25
MOTOR_TOP_KMH = 250.0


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


def engine_runs(test_car: CarUnderTest, pedals: Sequence[float]) -> list[DynoRun]:
    """A run of the engine for each pedal position, from idle to the rev limit."""
    spec = test_car.resolve_spec("tarmac")
    if "engine" not in spec.parts:
        advice = "; add --motors" * spec.has_motor
        raise InputError(f"{spec.name} has no engine to put on the dyno{advice}")
    revs: list[float] = np.linspace(spec.body.idle_rpm, spec.rev_limit_rpm, POINTS).round().tolist()

    def torque(pedal: float, rpm: float) -> float:
        throttle, engine = (PartHost(p, spec.parts[p], spec.facts, refuse) for p in ("throttle", "engine"))
        signals = make_signals({"throttle": pedal, "rpm": rpm, "max_rpm": spec.rev_limit_rpm, "gear": 3})
        for _ in range(round(SETTLE_S * TICK_HZ)):
            signals.demand = throttle.run(signals, DT).demand
            made = engine.run(signals, DT)
        return float(made.closed_torque_nm + signals.demand * (made.full_torque_nm - made.closed_torque_nm))

    return [DynoRun(test_car.label, pedal, revs, [torque(pedal, rpm) for rpm in revs]) for pedal in pedals]


def motor_runs(test_car: CarUnderTest, pedals: Sequence[float]) -> list[DynoRun]:
    """A run of all the motors together, as torque and rpm at the wheels.

    The whole car is run, so its controllers and its battery's limit count.
    """
    spec = test_car.resolve_spec("tarmac")
    if not spec.has_motor:
        raise InputError(f"{spec.name} has no motor to put on the dyno")
    car, radius = WheeledVehicle(spec, open_ground("tarmac").ground, refuse), spec.body.wheel_radius_m
    revs: list[float] = np.linspace(0, MOTOR_TOP_KMH / 3.6 / radius * RPM, POINTS).round().tolist()

    def torque(pedal: float, rpm: float) -> float:
        car.place(0.0, 0.0, 0.0, rpm / RPM * radius)
        for _ in range(round(MOTOR_SETTLE_S * TICK_HZ)):
            for wheel in car.wheels:
                wheel.rest(rpm / RPM * radius)
            car.step(Controls(throttle=pedal), DT)
        return car.powertrain.motors.total_wheel_nm()

    return [DynoRun(test_car.label, pedal, revs, [torque(pedal, rpm) for rpm in revs]) for pedal in pedals]
