"""Asks each part of a wheeled car for its command, and sets the driveline by the answers."""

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
"""rpm in one rad/s."""
LIMITER_BAND: Final = 0.02
"""The share of the rev range over which the limiter fades demand out."""
MAX_REVS: Final = 2.0
"""Times the rev limit. Wheels can drag an engine far past it, and no part's formula is asked to follow."""
BITE_S: Final = 0.25
"""How long the engine clutch takes to close again after a differential has opened it."""
GEAR_CHOICE_S: Final = 3.0
"""How long a gearbox is run before a rolling start. One that begins in first needs time to change up."""
IDLE_BAND: Final = 0.25
"""The share of idle speed over which the governor opens fully."""


class Powertrain(Stateful):
    """The controllers, engine, gearbox, motors, differentials and brakes of one car."""

    STATE = ("_bite", "gear", "demand", "engine_nm", "full_nm", "closed_nm", "engagement", "motors")

    def __init__(self, driveline: Driveline, hosts: FittedParts) -> None:
        self._driveline, self._hosts = driveline, hosts
        self.controllers, self.motors = ControllerChain(), ElectricDrive(driveline)
        self._engine, self._throttle, self._gearbox = (hosts[p] for p in ("engine", "throttle", "gearbox"))
        self._center, self._front, self._rear = (hosts[p] for p in ("center", "front", "rear"))
        self.rest()

    def rest(self) -> None:
        """Go to neutral."""
        self._bite = 1.0
        self.gear = 0
        self.demand = self.engine_nm = self.full_nm = self.closed_nm = self.engagement = 0.0

    def start_rolling(self, signals: Signals, speed: float) -> None:
        """Let the gearbox choose a gear for `speed`, with the engine turning to match and the clutch in."""
        if not self.has_engine:
            self.gear = -1 if speed < 0 else 1
            return
        line = self._driveline
        shaft_rpm = line.final_drive * line.wheels[0].spin * RPM
        given = replace(signals, speed=speed, reverse=speed < 0, rpm=self._idle_rpm, max_rpm=self.max_rpm)
        given.throttle = given.brake = given.handbrake = given.clutch = given.slip_angle = 0.0
        given.gear, given.shift, given.manual = 0, 0, False
        for _ in range(round(GEAR_CHOICE_S / DT)):
            gears: GearCommand = self._gearbox.run(given, DT)
            given.gear, given.rpm = gears.gear, clamp(gears.ratio * shaft_rpm, self._idle_rpm, self.max_rpm)
        self.gear, line.ratio, self.engagement = gears.gear, gears.ratio, gears.engagement
        line.engine_speed = given.rpm / RPM

    def apply_spec(self, spec: CarSpec, signals: Signals) -> None:
        """Take the values of a spec, and set the signals that follow from it alone."""
        body = spec.body
        # A schema's fields are slow to read, so the tick has its own.
        self._idle_rpm, self.max_rpm = body.idle_rpm, spec.rev_limit_rpm
        signals.max_rpm, signals.charge = self.max_rpm, 0.0
        self._clutch_nm = body.clutch_nm
        self._driveline.engine_inertia, self._driveline.final_drive = (
            body.engine_inertia_kg_m2,
            body.final_drive,
        )
        # With no centre, a shaft goes straight to one axle.
        self._fixed_split = None if "center" in spec.parts else float("front" in driven_axles(spec.parts))
        self.has_engine = "engine" in spec.parts
        self.controllers.hosts = self._hosts.of_slot("controller")
        self.controllers.clear()
        self.motors.apply_spec(body, self._hosts.of_slot("motor"))
        self._brakes = Brakes(body)

    def measure(self, signals: Signals) -> None:
        """Fill in the signals that come from the powertrain."""
        speed = self._driveline.engine_speed
        self._rpm = rpm = speed * RPM if speed > 0.0 else 0.0
        signals.rpm = rpm if rpm < MAX_REVS * self.max_rpm else MAX_REVS * self.max_rpm
        signals.gear = self.gear
        signals.demand = self.demand
        if self.motors.hosts:
            signals.charge = self.motors.charge

    def run_parts(self, signals: Signals, dt: float, restrained: bool) -> None:
        """Run every part after the controllers. Afterwards the driveline is ready to solve with `engine_nm`.

        No motor drives a car that is `restrained`.
        """
        line, controllers = self._driveline, self.controllers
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
        signals.input_torque = signals.speed_difference = 0.0
        line.center.set(center, dt)
        line.front.set(front, dt)
        line.rear.set(rear, dt)
        line.split = center.split if self._fixed_split is None else self._fixed_split
        if center.disconnect:
            line.split, line.center.limit = 1.0, 0.0
        self._brakes.apply(line.wheels, signals, center, front, rear, dt)
        if controllers.hosts:
            self._brakes.adjust(line.wheels, signals, controllers, dt)

        if self.has_engine:
            self._run_engine(signals, dt, center, front, rear)
        else:
            self.demand = signals.demand = self._throttle.run(signals, dt).demand
            self.gear = -1 if signals.reverse else 1
            self.engine_nm = self.full_nm = self.closed_nm = self.engagement = 0.0
            line.ratio = line.clutch_limit = line.engine_speed = 0.0
        if self.motors.hosts:
            power = 0.0 if restrained else controllers.power * power_allowed(signals.brake)
            self.motors.run(signals, dt, power, controllers.brake_kept)

    def _run_engine(
        self, signals: Signals, dt: float, center: DiffCommand, front: DiffCommand, rear: DiffCommand
    ) -> None:
        """Run the gearbox, the throttle map and the engine."""
        line = self._driveline
        gears: GearCommand = self._gearbox.run(signals, dt)
        self.demand = signals.demand = self._throttle.run(signals, dt).demand
        engine: EngineCommand = self._engine.run(signals, dt)
        self.gear, line.ratio = gears.gear, gears.ratio
        if center.declutch or self._bite < 1.0:
            self._bite = 0.0 if center.declutch else min(1.0, self._bite + dt / BITE_S)
        self.engagement = self._bite * gears.engagement if gears.ratio else 0.0
        line.clutch_limit = self.engagement * self._clutch_nm * dt

        kept = (1.0 - gears.torque_cut) * (1.0 - center.torque_cut)
        kept *= (1.0 - front.torque_cut) * (1.0 - rear.torque_cut) * self.controllers.power
        if signals.brake > OVERRIDE_FROM:
            kept *= power_allowed(signals.brake, signals.clutch)
        self._make_torque(engine, self.demand * kept, self._rpm, dt)

    def _make_torque(self, engine: EngineCommand, demand: float, rpm: float, dt: float) -> None:
        """Engine torque at `demand`, within the idle governor and the rev limiter."""
        idle, top = self._idle_rpm, self.max_rpm
        self.full_nm, self.closed_nm = full, closed = engine.full_torque_nm, engine.closed_torque_nm
        if rpm < idle * (1.0 + IDLE_BAND) or rpm > 0.8 * top:
            # A band narrower than one tick of free revving would make the engine hunt.
            tick_rpm = abs(full - closed) * dt / self._driveline.engine_inertia * RPM
            holds_idle = -closed / (full - closed) if full > closed else 0.0
            least = holds_idle + (idle - rpm) / max(IDLE_BAND * idle, tick_rpm)
            most = (top - rpm) / max(LIMITER_BAND * top, tick_rpm)
            demand = clamp(min(most, max(demand, least)))
        torque = closed + demand * (full - closed)
        if (rpm >= top and torque > 0.0) or (rpm <= 0.0 and torque < 0.0):
            torque = 0.0
        self.engine_nm = torque
