"""The inputs and measurements that a part reads in each tick."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from racer.api.hull import Hull

WHEELS = ("fl", "fr", "rl", "rr")
"""The order of `Signals.wheels`, and each wheel's position in a channel's name."""


@dataclass(kw_only=True)
class WheelSignals:
    """One wheel's measurements, from the end of the last tick."""

    speed: float = 0.0
    """m/s at the tread, forward positive."""
    slip: float = 0.0
    """Tread speed less ground speed, over ground speed: above 0 in wheelspin, -1 when locked."""
    load: float = 0.0
    """N. It is 0 in the air."""
    grip: float = 0.0
    """The tyre's peak friction coefficient on this surface."""
    surface: str = ""
    """The id of the surface under it."""


@dataclass(kw_only=True)
class Signals:
    """The driver's input in this tick, and measurements from the last.

    A car reuses one instance for every part and every tick, so keep numbers or a `copy()` instead of the
    instance. Setting a signal raises `AttributeError`: a controller changes the controls by its command.
    """

    throttle: float = 0.0
    """0..1."""
    brake: float = 0.0
    """0..1."""
    handbrake: float = 0.0
    """0..1."""
    clutch: float = 0.0
    """0..1, the pedal alone. 1 is down."""
    steer: float = 0.0
    """-1..1, left positive: the driver's input before the steering limit."""
    steer_angle: float = 0.0
    """rad at the road wheels."""
    speed: float = 0.0
    """m/s, forward positive."""
    yaw_rate: float = 0.0
    """rad/s, left positive."""
    slip_angle: float = 0.0
    """rad from the body's long axis to its travel, left positive. A slide in a left turn is negative."""
    accel_x: float = 0.0
    """m/s², forward positive."""
    accel_y: float = 0.0
    """m/s², left positive."""
    rpm: float = 0.0
    """Engine speed. Wheels can drag it past the limit, and it reads at most twice that."""
    max_rpm: float = 8000.0
    """The rev limit."""
    gear: int = 0
    """-1 is reverse and 0 is neutral."""
    demand: float = 0.0
    """0..1, what the throttle map last asked of the engine."""
    reverse: bool = False
    """The driver asks to go backwards."""
    manual: bool = False
    """The driver changes gear."""
    shift: int = 0
    """+1 or -1 in the tick in which the driver pulls the lever."""
    input_torque: float = 0.0
    """For a differential: Nm into its own input shaft, negative on the overrun."""
    speed_difference: float = 0.0
    """For a differential: rad/s, first output less second (front less rear, left less right)."""
    shaft_speed: float = 0.0
    """For a motor: rad/s of the shaft that it is fitted to, forward positive."""
    charge: float = 0.0
    """0..1, the battery's state of charge. It is 0 in a car with no motor."""
    wheels: tuple[WheelSignals, ...] = field(default_factory=lambda: tuple(WheelSignals() for _ in WHEELS))
    """Front left, front right, rear left, rear right."""
    hull: Hull = field(default_factory=Hull)
    """For a chassis: the body's state, and its ray probe."""
    channels: Mapping[str, float] = field(default_factory=dict)
    """The car's channels from the last tick, such as `channels.get("center.lock", 0.0)`.

    What a controller has published is from this tick, and is also under its id: `"abs.active"`.
    """

    def copy(self, channels: Mapping[str, float] | None = None) -> "Signals":
        """Return an independent copy, to keep or to change. `channels`, if given, replaces its channels."""
        wheels = tuple(replace(wheel) for wheel in self.wheels)
        kept = dict(self.channels if channels is None else channels)
        return replace(self, wheels=wheels, hull=replace(self.hull), channels=kept)
