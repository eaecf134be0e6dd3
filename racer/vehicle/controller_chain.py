"""Runs a car's controllers in order, and combines their braking, power and rear steering requests."""

from typing import Final

from racer.api import ControllerCommand, Signals
from racer.api.ranges import REAR_STEER
from racer.track.scalar_math import clamp
from racer.vehicle.parts.part_runner import PartHost

MAX_REAR_STEER: Final = REAR_STEER["range"].high
_CONTROLS: Final = ("throttle", "brake", "steer", "handbrake", "clutch")


class ControllerChain:
    """Runs one car's controller parts in order, and holds their combined requests for this tick."""

    def __init__(self) -> None:
        self.hosts: list[PartHost] = []
        self.clear()

    def clear(self) -> None:
        """Reset the combined command to no extra braking, no power cut and no rear steering."""
        self.power = 1.0
        """The fraction of drive power (0 to 1) that remains after the controllers' torque cuts."""
        self.rear_steer = 0.0
        self.brake_nm = [0.0] * 4
        self.brake_kept = [1.0] * 4
        """For each wheel, the fraction of braking (0 to 1) that the controllers have not released."""

    def run(self, signals: Signals, dt: float, held: bool, stalled: bool) -> None:
        """Run each controller in order, letting it change the driver's controls in `signals`.

        Whatever the controllers request, a car that is `held` on the grid keeps its brakes on and its clutch
        open, and a `stalled` car gets no throttle.
        """
        self.clear()
        for host in self.hosts:
            command: ControllerCommand = host.run(signals, dt)
            for name in _CONTROLS:
                value = getattr(command, name)
                if value is not None:
                    setattr(signals, name, value)
            if command.shift is not None:
                signals.shift = command.shift
                signals.manual = True
            if command.brake_nm:
                self.brake_nm = [a + b for a, b in zip(self.brake_nm, command.brake_nm, strict=True)]
            if command.brake_release and not held:
                pairs = zip(self.brake_kept, command.brake_release, strict=True)
                self.brake_kept = [kept * (1.0 - release) for kept, release in pairs]
            self.power *= 1.0 - command.torque_cut
            self.rear_steer += command.rear_steer
        self.rear_steer = clamp(self.rear_steer, -MAX_REAR_STEER, MAX_REAR_STEER)
        if held:
            signals.brake = 1.0
            signals.clutch = 1.0
        if stalled:
            signals.throttle = 0.0

    def add_channels(self, channels: dict[str, float]) -> None:
        """Add each controller's telemetry to `channels`, under names that start with its position.

        The values are its torque cut, and the throttle, brake and steering as they stand after it has run.
        """
        passed = {name: channels[name] for name in ("throttle", "brake", "steer")}
        for host in self.hosts:
            command = host.command or ControllerCommand()
            for name in passed:
                value = getattr(command, name)
                if value is not None:
                    passed[name] = float(value)
                channels[f"{host.position}.{name}"] = passed[name]
            channels[f"{host.position}.torque_cut"] = float(command.torque_cut)
