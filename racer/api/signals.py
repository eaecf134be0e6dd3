"""The inputs and measurements that a part reads in each tick."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from racer.api.hull import Hull

WHEELS = ("fl", "fr", "rl", "rr")
"""The wheels' names, as used in channel names, in the order of `Signals.wheels`."""


@dataclass(kw_only=True)
class WheelSignals:
    """One wheel's measurements, from the end of the last tick."""

    speed: float = 0.0
    """Speed of the tyre's tread in m/s, forward positive."""
    slip: float = 0.0
    """Slip ratio, (tread speed - ground speed) / ground speed: above 0 in wheelspin, -1 when locked."""
    load: float = 0.0
    """Vertical load on the tyre in newtons, or 0 in the air."""
    grip: float = 0.0
    """The tyre's peak friction coefficient on this surface."""
    surface: str = ""
    """The id of the surface under the wheel."""


@dataclass(kw_only=True)
class Signals:
    """A part's inputs: the driver's controls in this tick, and the car's state from the previous tick.

    A car reuses one instance for every part and every tick, so store numbers or a `copy()`, not the instance.
    Setting a signal raises `AttributeError`. To change the controls, return a `ControllerCommand` from a
    controller.
    """

    throttle: float = 0.0
    """Throttle pedal, 0..1."""
    brake: float = 0.0
    """Brake pedal, 0..1."""
    handbrake: float = 0.0
    """Handbrake lever, 0..1."""
    clutch: float = 0.0
    """Clutch pedal, 0..1, where 1 is fully pressed. An automatic clutch does not change it."""
    steer: float = 0.0
    """The driver's steering input before the steering limit is applied, -1..1, left positive."""
    steer_angle: float = 0.0
    """Steering angle of the front wheels in radians, left positive."""
    speed: float = 0.0
    """The car's speed in m/s, forward positive."""
    yaw_rate: float = 0.0
    """The car's rate of turn in rad/s, left positive."""
    slip_angle: float = 0.0
    """Angle in radians from the car's heading to its direction of travel, left positive.

    The angle is negative while the car slides through a left turn.
    """
    accel_x: float = 0.0
    """Forward acceleration, in m/s²."""
    accel_y: float = 0.0
    """Sideways acceleration in m/s², left positive."""
    rpm: float = 0.0
    """Engine speed in rpm. It can exceed `max_rpm` if the wheels force it, but reads at most 2x that."""
    max_rpm: float = 8000.0
    """The engine's rev limit, in rpm."""
    gear: int = 0
    """The current gear: -1 is reverse and 0 is neutral."""
    demand: float = 0.0
    """The throttle map's latest demand on the engine, 0..1."""
    reverse: bool = False
    """Whether the driver asks to go backwards."""
    manual: bool = False
    """Whether the driver changes gear manually."""
    shift: int = 0
    """+1 (up) or -1 (down) in the tick in which the driver pulls the gear lever, and otherwise 0."""
    input_torque: float = 0.0
    """For a differential: the torque on its input shaft in Nm, negative under engine braking."""
    speed_difference: float = 0.0
    """For a differential: first output speed minus second (front - rear, or left - right), in rad/s."""
    shaft_speed: float = 0.0
    """For a motor: the speed of the shaft that it drives in rad/s, forward positive."""
    charge: float = 0.0
    """The battery's state of charge, 0..1. Always 0 in a car with no motor."""
    wheels: tuple[WheelSignals, ...] = field(default_factory=lambda: tuple(WheelSignals() for _ in WHEELS))
    """Each wheel's measurements: front left, front right, rear left, rear right."""
    hull: Hull = field(default_factory=Hull)
    """For a chassis: the state of the hover craft's body, and its ray casts."""
    channels: Mapping[str, float] = field(default_factory=dict)
    """The car's channels from the last tick, such as `channels.get("center.lock", 0.0)`.

    A controller's channels are from this tick, and can also be read under its id, as in `"abs.active"`.
    """

    def copy(self, channels: Mapping[str, float] | None = None) -> "Signals":
        """Return an independent copy to store or modify. If given, `channels` replaces the channels."""
        wheels = tuple(replace(wheel) for wheel in self.wheels)
        kept = dict(self.channels if channels is None else channels)
        return replace(self, wheels=wheels, hull=replace(self.hull), channels=kept)
