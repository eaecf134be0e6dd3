"""Runs each part of a wheeled car, and sets up the driveline from the parts' commands."""

from dataclasses import replace
from math import tau
from typing import Final

from racer.api import DiffCommand, EngineCommand, GearCommand, Signals
from racer.track.scalar_math import clamp
from racer.vehicle.brakes import OVERRIDE_FROM, Brakes, power_allowed
from racer.vehicle.car_spec import CarSpec
from racer.vehicle.constants import DT
from racer.vehicle.controller_chain import ControllerChain
from racer.vehicle.driveline_solver import Driveline
from racer.vehicle.layout import driven_axles
from racer.vehicle.motors import ElectricDrive
from racer.vehicle.parts.fitted_parts import FittedParts
from racer.vehicle.state_saving import Stateful

RPM: Final = 60.0 / tau
"""Multiply a speed in rad/s by this factor to get rpm."""
LIMITER_BAND: Final = 0.02
"""Width of the rpm band in which the rev limiter fades the throttle out.

It is a fraction of the rev limit, and the band ends at that limit.
"""
MAX_REVS: Final = 2.0
"""Maximum engine speed that is reported to parts, as a multiple of the rev limit. Wheels can drag an engine
far past the limit, and a part's formula need not be valid there."""
BITE_S: Final = 0.25
"""Time that the engine clutch takes to close again after a differential has opened it, in seconds."""
GEAR_CHOICE_S: Final = 3.0
"""Time for which the gearbox is run before a rolling start, in seconds. A gearbox that begins in first gear
needs time to change up."""
IDLE_BAND: Final = 0.25
"""How far the engine must fall below idle speed for the idle governor to give full throttle.

It is a fraction of idle speed.
"""


class Powertrain(Stateful):
    """The controllers, engine, gearbox, motors, differentials and brakes of one car."""

    STATE = ("_bite", "gear", "demand", "engine_nm", "full_nm", "closed_nm", "engagement", "motors")

    def __init__(self, driveline: Driveline, hosts: FittedParts) -> None:
        self._driveline = driveline
        self._hosts = hosts
        self.controllers = ControllerChain()
        self.motors = ElectricDrive(driveline)
        self._engine = hosts["engine"]
        self._throttle = hosts["throttle"]
        self._gearbox = hosts["gearbox"]
        self._center = hosts["center"]
        self._front = hosts["front"]
        self._rear = hosts["rear"]
        self.reset()

    def reset(self) -> None:
        """Reset the powertrain to neutral, with no throttle demand and no engine torque."""
        self._bite = 1.0
        self.gear = 0
        self.demand = 0.0
        self.engine_nm = 0.0
        self.full_nm = 0.0
        self.closed_nm = 0.0
        self.engagement = 0.0

    def start_rolling(self, signals: Signals, speed: float) -> None:
        """Prepare for a rolling start at `speed` m/s.

        The gearbox chooses a gear, the engine's speed is set to match, and the clutch is engaged.
        """
        if not self.has_engine:
            self.gear = -1 if speed < 0 else 1
            return
        line = self._driveline
        shaft_rpm = line.final_drive * line.wheels[0].spin * RPM
        given = replace(signals, speed=speed, reverse=speed < 0, rpm=self._idle_rpm, max_rpm=self.max_rpm)
        given.throttle = 0.0
        given.brake = 0.0
        given.handbrake = 0.0
        given.clutch = 0.0
        given.slip_angle = 0.0
        given.gear = 0
        given.shift = 0
        given.manual = False
        for _ in range(round(GEAR_CHOICE_S / DT)):
            gears: GearCommand = self._gearbox.run(given, DT)
            given.gear = gears.gear
            given.rpm = clamp(gears.ratio * shaft_rpm, self._idle_rpm, self.max_rpm)
        self.gear = gears.gear
        line.ratio = gears.ratio
        self.engagement = gears.engagement
        line.engine_speed = given.rpm / RPM

    def apply_spec(self, spec: CarSpec, signals: Signals) -> None:
        """Apply the settings in `spec`, and set the `signals` that depend only on the spec."""
        body = spec.body
        # A schema's fields are slow to read, so the tick reads these copies.
        self._idle_rpm = body.idle_rpm
        self.max_rpm = spec.rev_limit_rpm
        signals.max_rpm = self.max_rpm
        signals.charge = 0.0
        self._clutch_nm = body.clutch_nm
        self._driveline.engine_inertia = body.engine_inertia_kg_m2
        self._driveline.final_drive = body.final_drive
        # With no centre differential, the propshaft goes straight to one axle.
        self._fixed_split: float | None = None
        if "center" not in spec.parts:
            self._fixed_split = 1.0 if "front" in driven_axles(spec.parts) else 0.0
        self.has_engine = "engine" in spec.parts
        self.controllers.hosts = self._hosts.of_slot("controller")
        self.controllers.clear()
        self.motors.apply_spec(body, self._hosts.of_slot("motor"))
        self._brakes = Brakes(body)

    def measure(self, signals: Signals) -> None:
        """Fill in the signals that come from the powertrain."""
        speed = self._driveline.engine_speed
        rpm = speed * RPM if speed > 0.0 else 0.0
        self._rpm = rpm
        signals.rpm = rpm if rpm < MAX_REVS * self.max_rpm else MAX_REVS * self.max_rpm
        signals.gear = self.gear
        signals.demand = self.demand
        if self.motors.hosts:
            signals.charge = self.motors.charge

    def run_parts(self, signals: Signals, dt: float, restrained: bool) -> None:
        """Run every part except the controllers for one tick, and set up the driveline from their commands.

        The caller then passes `self.engine_nm` to `Driveline.solve`. If `restrained` is true, because the car
        is held on the grid or stalled, the electric motors give no drive.
        """
        line = self._driveline
        controllers = self.controllers
        fl, fr, rl, rr = line.wheels
        signals.input_torque = line.center.input_nm
        signals.speed_difference = 0.5 * line.final_drive * (fl.spin + fr.spin - rl.spin - rr.spin)
        center: DiffCommand = self._center.run(signals, dt)
        signals.input_torque = line.front.input_nm
        signals.speed_difference = fl.spin - fr.spin
        front: DiffCommand = self._front.run(signals, dt)
        signals.input_torque = line.rear.input_nm
        signals.speed_difference = rl.spin - rr.spin
        rear: DiffCommand = self._rear.run(signals, dt)
        signals.input_torque = 0.0
        signals.speed_difference = 0.0
        line.center.set(center, dt)
        line.front.set(front, dt)
        line.rear.set(rear, dt)
        line.split = center.split if self._fixed_split is None else self._fixed_split
        if center.disconnect:
            line.split = 1.0
            line.center.limit = 0.0
        self._brakes.apply(line.wheels, signals, center, front, rear, dt)
        if controllers.hosts:
            self._brakes.adjust(line.wheels, signals, controllers, dt)

        if self.has_engine:
            self._run_engine(signals, dt, center, front, rear)
        else:
            self.demand = self._throttle.run(signals, dt).demand
            signals.demand = self.demand
            self.gear = -1 if signals.reverse else 1
            self.engine_nm = 0.0
            self.full_nm = 0.0
            self.closed_nm = 0.0
            self.engagement = 0.0
            line.ratio = 0.0
            line.clutch_limit = 0.0
            line.engine_speed = 0.0
        if self.motors.hosts:
            power = 0.0 if restrained else controllers.power * power_allowed(signals.brake)
            self.motors.run(signals, dt, power, controllers.brake_kept)

    def _run_engine(
        self, signals: Signals, dt: float, center: DiffCommand, front: DiffCommand, rear: DiffCommand
    ) -> None:
        """Run the gearbox, the throttle map and the engine."""
        line = self._driveline
        gears: GearCommand = self._gearbox.run(signals, dt)
        self.demand = self._throttle.run(signals, dt).demand
        signals.demand = self.demand
        engine: EngineCommand = self._engine.run(signals, dt)
        self.gear = gears.gear
        line.ratio = gears.ratio
        if center.declutch:
            self._bite = 0.0
        elif self._bite < 1.0:
            self._bite = min(1.0, self._bite + dt / BITE_S)
        self.engagement = self._bite * gears.engagement if gears.ratio else 0.0
        line.clutch_limit = self.engagement * self._clutch_nm * dt

        kept = (1.0 - gears.torque_cut) * (1.0 - center.torque_cut)
        kept *= (1.0 - front.torque_cut) * (1.0 - rear.torque_cut) * self.controllers.power
        if signals.brake > OVERRIDE_FROM:
            kept *= power_allowed(signals.brake, signals.clutch)
        self._make_torque(engine, self.demand * kept, self._rpm, dt)

    def _make_torque(self, engine: EngineCommand, demand: float, rpm: float, dt: float) -> None:
        """Set `engine_nm` for a throttle `demand` (0 to 1), after the idle governor and the rev limiter."""
        idle = self._idle_rpm
        top = self.max_rpm
        full = engine.full_torque_nm
        closed = engine.closed_torque_nm
        self.full_nm = full
        self.closed_nm = closed
        if rpm < idle * (1.0 + IDLE_BAND) or rpm > 0.8 * top:
            # A band narrower than one tick of free revving would make the engine hunt.
            tick_rpm = abs(full - closed) * dt / self._driveline.engine_inertia * RPM
            idle_demand = -closed / (full - closed) if full > closed else 0.0
            least = idle_demand + (idle - rpm) / max(IDLE_BAND * idle, tick_rpm)
            most = (top - rpm) / max(LIMITER_BAND * top, tick_rpm)
            demand = clamp(min(most, max(demand, least)))
        torque = closed + demand * (full - closed)
        if (rpm >= top and torque > 0.0) or (rpm <= 0.0 and torque < 0.0):
            torque = 0.0
        self.engine_nm = torque
