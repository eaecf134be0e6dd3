"""A car's electric motors, and the one battery that they share.

A motor's shaft turns at sum(j w) over the four wheels, so its torque T gives each wheel j T. On an axle, j is
a half for each of its wheels. On the propshaft it is that times the final drive and the axle's share.

Over a tick its work is T times the mean of the shaft's speeds before and after, which is exactly the energy
that the impulse gave the wheels. The battery pays work / efficiency, or is paid work * efficiency.
"""

from typing import Final

from racer.api import WHEELS, MotorCommand, Signals
from racer.track.scalar_math import clamp
from racer.vehicle.car_schema import BodySpec
from racer.vehicle.driveline_solver import Driveline
from racer.vehicle.parts.part_runner import PartHost
from racer.vehicle.state_saving import Stateful

KJ_IN_KWH: Final = 3600.0
FULL_BATTERY_W: Final = 5000.0
"""Charging power that a full battery still accepts and wastes as heat, in watts. This lets a motor stop a car
that is rolling back down a hill."""

_Shares = tuple[float, float, float, float]
_SHARES: dict[str, _Shares] = {
    "motor_front": (0.5, 0.5, 0.0, 0.0),
    "motor_rear": (0.0, 0.0, 0.5, 0.5),
    "motor_fl": (1.0, 0.0, 0.0, 0.0),
    "motor_fr": (0.0, 1.0, 0.0, 0.0),
    "motor_rl": (0.0, 0.0, 1.0, 0.0),
    "motor_rr": (0.0, 0.0, 0.0, 1.0),
}


class ElectricDrive(Stateful):
    """The motors and battery of one car. Call `run` before the driveline is solved, and `commit` after."""

    STATE = ("energy_kj", "battery_w", "torques", "speeds")

    def __init__(self, driveline: Driveline) -> None:
        self._line = driveline
        self.hosts: list[PartHost] = []
        self.energy_kj = 0.0
        self.battery_w = 0.0
        self.torques: dict[str, float] = {}
        self.speeds: dict[str, float] = {}
        """Each motor's shaft speed in rad/s, by position. After `commit` it is the mean over the tick."""

    def apply_spec(self, body: BodySpec, hosts: list[PartHost]) -> None:
        """Set the battery's capacity and power limit from `body`, and the fitted motors from `hosts`."""
        self.hosts = hosts
        self._capacity_kj = body.battery_kwh * KJ_IN_KWH
        self._limit_w = 1000.0 * body.battery_kw
        self._start_kj = body.battery_start * self._capacity_kj
        self.energy_kj = min(self.energy_kj, self._capacity_kj)
        self.torques = {host.position: self.torque_at(host.position) for host in hosts}

    def reset(self, recharge: bool) -> None:
        """Stop every motor. If `recharge` is true, also reset the battery to its starting charge."""
        self.torques = {}
        self.speeds = {}
        self.battery_w = 0.0
        if recharge:
            self.energy_kj = self._start_kj

    @property
    def charge(self) -> float:
        """The battery's state of charge, from 0 (empty) to 1 (full)."""
        return clamp(self.energy_kj / self._capacity_kj)

    def _shares(self, position: str) -> _Shares:
        """Return the torque that each of the four wheels gets per Nm from the motor in `position`."""
        if position in _SHARES:
            return _SHARES[position]
        front = 0.5 * self._line.final_drive * self._line.split
        rear = 0.5 * self._line.final_drive - front
        return front, front, rear, rear

    def _shaft_speed(self, position: str) -> float:
        a, b, c, d = self._shares(position)
        fl, fr, rl, rr = self._line.wheels
        return a * fl.spin + b * fr.spin + c * rl.spin + d * rr.spin

    def run(self, signals: Signals, dt: float, power: float, brake_kept: list[float]) -> None:
        """Run the plugin part of each motor, and apply its torque to the wheels within the battery's limits.

        `power` (0 to 1) scales driving torque. `brake_kept` is the fraction of each wheel's braking (0 to 1)
        that the controllers have not released, and it scales regenerative torque.
        """
        torques: dict[str, float] = {}
        speeds: dict[str, float] = {}
        drawn_w = 0.0
        returned_w = 0.0
        for host in self.hosts:
            position = host.position
            speed = self._shaft_speed(position)
            speeds[position] = speed
            signals.shaft_speed = speed
            command: MotorCommand = host.run(signals, dt)
            torque = float(command.torque_nm)
            if torque * speed >= 0.0:
                torque *= power if self.energy_kj > 0.0 else 0.0
                drawn_w += torque * speed / command.efficiency
            else:
                shares = self._shares(position)
                torque *= min(kept for kept, share in zip(brake_kept, shares, strict=True) if share)
                returned_w -= torque * speed * command.efficiency
            torques[position] = torque
        signals.shaft_speed = 0.0

        # Power that one motor regenerates can go straight to another, outside the battery's limit.
        most_drawn = returned_w + self._limit_w
        most_returned = drawn_w + (self._limit_w if self.energy_kj < self._capacity_kj else FULL_BATTERY_W)
        driving = most_drawn / drawn_w if drawn_w > most_drawn else 1.0
        charging = most_returned / returned_w if returned_w > most_returned else 1.0
        for position, torque in torques.items():
            torque *= driving if torque * speeds[position] > 0.0 else charging
            torques[position] = torque
            for wheel, share in zip(self._line.wheels, self._shares(position), strict=True):
                if share:
                    wheel.push(share * torque * dt)
        self.torques = torques
        self.speeds = speeds

    def commit(self, dt: float) -> None:
        """Update the battery's energy for this tick's motor work. Call this after the wheels' `commit`."""
        self.battery_w = 0.0
        for host in self.hosts:
            position = host.position
            efficiency = host.command.efficiency
            speed = 0.5 * (self.speeds[position] + self._shaft_speed(position))
            self.speeds[position] = speed
            work_w = self.torques[position] * speed
            self.battery_w += work_w / efficiency if work_w > 0.0 else work_w * efficiency
        # The last tick's draw may leave a small debt, which charging must repay.
        self.energy_kj = min(self._capacity_kj, self.energy_kj - self.battery_w * dt / 1000.0)

    def torque_at(self, position: str) -> float:
        """Return the torque of the motor in `position` in Nm, or 0 if there is no motor there."""
        return self.torques.get(position, 0.0)

    def wheel_torques(self) -> list[float]:
        """Return the torque of each wheel's own motor in Nm, with 0 for a wheel that has none."""
        return [self.torque_at(f"motor_{wheel}") for wheel in WHEELS]

    def total_wheel_nm(self) -> float:
        """Return the torque that all the motors deliver to the four wheels in total, in Nm."""
        return sum([torque * sum(self._shares(position)) for position, torque in self.torques.items()])

    def add_channels(self, channels: dict[str, float]) -> None:
        """Add the battery's and each motor's values to `channels`."""
        channels["battery.charge"] = self.charge
        channels["battery.energy_kj"] = self.energy_kj
        channels["battery.power_kw"] = self.battery_w / 1000.0
        for host in self.hosts:
            position = host.position
            torque = self.torque_at(position)
            speed = self.speeds.get(position, 0.0)
            channels[f"{position}.torque_nm"] = torque
            channels[f"{position}.speed"] = speed
            channels[f"{position}.power_kw"] = torque * speed / 1000.0
