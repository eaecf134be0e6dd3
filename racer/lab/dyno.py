"""A dynamometer, which measures the steady torque of an engine or motors at a series of speeds."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from racer.api import Controls
from racer.catalog.probe import make_signals, raise_fault
from racer.files.errors import InputError
from racer.lab.car_under_test import CarUnderTest
from racer.lab.manoeuvres.rig import open_ground
from racer.vehicle.constants import DT, KMH, TICK_HZ
from racer.vehicle.parts.part_runner import PartHost
from racer.vehicle.powertrain import RPM
from racer.vehicle.wheeled_car_physics import WheeledVehicle

POINTS = 41
SETTLE_S = 4.0
"""Time for which an engine is held at each speed, in seconds. It is long enough for a turbo to spool up."""
MOTOR_SETTLE_S = 0.25
MOTOR_TOP_KMH = 250.0


@dataclass(frozen=True)
class DynoRun:
    """A torque curve at one pedal position, without the effect of the idle governor or the rev limiter."""

    label: str
    pedal: float
    rpm: list[float]
    torque_nm: list[float]

    @property
    def power_kw(self) -> list[float]:
        """The power at each speed in `rpm`, in kilowatts."""
        return [nm * rpm / RPM / 1000 for nm, rpm in zip(self.torque_nm, self.rpm, strict=True)]


def engine_runs(test_car: CarUnderTest, pedals: Sequence[float]) -> list[DynoRun]:
    """Return the engine's torque curve, from idle to the rev limit, at each pedal position from 0 to 1."""
    spec = test_car.resolve_spec("tarmac")
    if "engine" not in spec.parts:
        advice = "; add --motors" if spec.has_motor else ""
        raise InputError(f"{spec.name} has no engine to put on the dyno{advice}")
    revs: list[float] = np.linspace(spec.body.idle_rpm, spec.rev_limit_rpm, POINTS).round().tolist()

    def torque(pedal: float, rpm: float) -> float:
        throttle = PartHost("throttle", spec.parts["throttle"], spec.facts, raise_fault)
        engine = PartHost("engine", spec.parts["engine"], spec.facts, raise_fault)
        signals = make_signals({"throttle": pedal, "rpm": rpm, "max_rpm": spec.rev_limit_rpm, "gear": 3})
        for _ in range(round(SETTLE_S * TICK_HZ)):
            signals.demand = throttle.run(signals, DT).demand
            output = engine.run(signals, DT)
        return float(
            output.closed_torque_nm + signals.demand * (output.full_torque_nm - output.closed_torque_nm)
        )

    return [DynoRun(test_car.label, pedal, revs, [torque(pedal, rpm) for rpm in revs]) for pedal in pedals]


def motor_runs(test_car: CarUnderTest, pedals: Sequence[float]) -> list[DynoRun]:
    """Return the torque curve of all a car's motors together, at the wheels, for each pedal position.

    The whole car is simulated, so its controllers and its battery's power limit take effect.
    """
    spec = test_car.resolve_spec("tarmac")
    if not spec.has_motor:
        raise InputError(f"{spec.name} has no motor to put on the dyno")
    car = WheeledVehicle(spec, open_ground("tarmac").ground, raise_fault)
    radius = spec.body.wheel_radius_m
    revs: list[float] = np.linspace(0, MOTOR_TOP_KMH / KMH / radius * RPM, POINTS).round().tolist()

    def torque(pedal: float, rpm: float) -> float:
        car.place(0.0, 0.0, 0.0, rpm / RPM * radius)
        for _ in range(round(MOTOR_SETTLE_S * TICK_HZ)):
            for wheel in car.wheels:
                wheel.reset(rpm / RPM * radius)
            car.step(Controls(throttle=pedal), DT)
        return car.powertrain.motors.total_wheel_nm()

    return [DynoRun(test_car.label, pedal, revs, [torque(pedal, rpm) for rpm in revs]) for pedal in pedals]
