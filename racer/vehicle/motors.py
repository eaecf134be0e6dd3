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
"""The charging that a full battery turns into heat, so that a car can still stop rolling back down a hill."""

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
        self.energy_kj = self.battery_w = 0.0
        self.torques: dict[str, float] = {}
        self.speeds: dict[str, float] = {}
        """Of each motor's shaft, by its position. After `commit` it is the mean over the tick."""

    def apply_spec(self, body: BodySpec, hosts: list[PartHost]) -> None:
        """Take the battery's figures, and the motors that are fitted."""
        self.hosts = hosts
        self._capacity_kj, self._limit_w = body.battery_kwh * KJ_IN_KWH, 1000.0 * body.battery_kw
        self._start_kj = body.battery_start * self._capacity_kj
        self.energy_kj = min(self.energy_kj, self._capacity_kj)
        self.torques = {host.position: self.torque_at(host.position) for host in hosts}

    def rest(self, recharge: bool) -> None:
        """Stop every motor, and perhaps go back to the starting charge."""
        self.torques, self.speeds, self.battery_w = {}, {}, 0.0
        if recharge:
            self.energy_kj = self._start_kj

    @property
    def charge(self) -> float:
        """0..1."""
        return clamp(self.energy_kj / self._capacity_kj)

    def _shares(self, position: str) -> _Shares:
        if position in _SHARES:
            return _SHARES[position]
        front = 0.5 * self._line.final_drive * self._line.split
        rear = 0.5 * self._line.final_drive - front
        return front, front, rear, rear

    def _shaft_speed(self, position: str) -> float:
        (a, b, c, d), (fl, fr, rl, rr) = self._shares(position), self._line.wheels
        return a * fl.spin + b * fr.spin + c * rl.spin + d * rr.spin

    def run(self, signals: Signals, dt: float, power: float, brake_kept: list[float]) -> None:
        """Put each motor's torque on the wheels. `power` scales driving, and `brake_kept` scales charging."""
        torques: dict[str, float] = {}
        speeds: dict[str, float] = {}
        drawn_w = returned_w = 0.0
        for host in self.hosts:
            position = host.position
            signals.shaft_speed = speeds[position] = speed = self._shaft_speed(position)
            command: MotorCommand = host.run(signals, dt)
            torque = float(command.torque_nm)
            if torque * speed >= 0.0:
                torque *= power if self.energy_kj > 0.0 else 0.0
                drawn_w += torque * speed / command.efficiency
            else:
                torque *= min(k for k, j in zip(brake_kept, self._shares(position), strict=True) if j)
                returned_w -= torque * speed * command.efficiency
            torques[position] = torque
        signals.shaft_speed = 0.0

        # What one motor returns, another may draw without its passing through the battery.
        most_drawn = returned_w + self._limit_w
        most_returned = drawn_w + (self._limit_w if self.energy_kj < self._capacity_kj else FULL_BATTERY_W)
        driving = most_drawn / drawn_w if drawn_w > most_drawn else 1.0
        charging = most_returned / returned_w if returned_w > most_returned else 1.0
        for position, torque in torques.items():
            torques[position] = torque = torque * (driving if torque * speeds[position] > 0.0 else charging)
            for wheel, share in zip(self._line.wheels, self._shares(position), strict=True):
                if share:
                    wheel.push(share * torque * dt)
        self.torques, self.speeds = torques, speeds

    def commit(self, dt: float) -> None:
        """Charge the battery for the work that was done. The wheels must have their new speeds."""
        self.battery_w = 0.0
        for host in self.hosts:
            position, efficiency = host.position, host.command.efficiency
            self.speeds[position] = speed = 0.5 * (self.speeds[position] + self._shaft_speed(position))
            work_w = self.torques[position] * speed
            self.battery_w += work_w / efficiency if work_w > 0.0 else work_w * efficiency
        # The last tick's draw may leave a small debt, which charging must repay.
        self.energy_kj = min(self._capacity_kj, self.energy_kj - self.battery_w * dt / 1000.0)

    def torque_at(self, position: str) -> float:
        """Nm from the motor in a position, or 0 with none."""
        return self.torques.get(position, 0.0)

    def wheel_torques(self) -> list[float]:
        """Nm from the motor of each wheel."""
        return [self.torque_at(f"motor_{wheel}") for wheel in WHEELS]

    def total_wheel_nm(self) -> float:
        """Nm from all the motors, at the four wheels together."""
        return sum([torque * sum(self._shares(position)) for position, torque in self.torques.items()])

    def add_channels(self, channels: dict[str, float]) -> None:
        """Add the battery's channels, and each motor's."""
        channels["battery.charge"] = self.charge
        channels["battery.energy_kj"] = self.energy_kj
        channels["battery.power_kw"] = self.battery_w / 1000.0
        for position in (host.position for host in self.hosts):
            torque, speed = self.torque_at(position), self.speeds.get(position, 0.0)
            channels[f"{position}.torque_nm"] = torque
            channels[f"{position}.speed"] = speed
            channels[f"{position}.power_kw"] = torque * speed / 1000.0
