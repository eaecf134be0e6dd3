"""The commands that parts return. Only the solver moves torque, so no command can break physics."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from racer.api.ranges import CLUTCH_TORQUE, ENGINE_TORQUE, REAR_STEER, SHARE, STEERING, for_each_wheel, within

LOCKED_NM = 100_000.0
"""The largest clutch capacity: solid, yet finite."""


@dataclass(slots=True, kw_only=True)
class DiffCommand:
    """A differential's setting for one tick. Torques are at the differential's own shafts."""

    lock: float = field(metadata=SHARE)
    """0..1, for display: how hard the part asks to clamp, on its own scale. Only `capacity_nm` acts."""
    capacity_nm: float = field(metadata=CLUTCH_TORQUE)
    """The most torque that its clutch may move from the faster output to the slower."""
    split: float = field(default=0.5, metadata=within(0.0, 1.0))
    """The first output's share of the input torque. Centre only."""
    damping_nm_s: float | None = field(default=None, metadata=CLUTCH_TORQUE)
    """Makes the clutch viscous: Nm for each rad/s of slip, up to its capacity."""
    speed_ratio: float = field(default=1.0, metadata=within(0.2, 5.0))
    """First output's speed over the second's that the clutch pulls toward, for torque vectoring."""
    disconnect: bool = False
    """The rear runs free and the front gets all the drive. Centre only."""
    declutch: bool = False
    """Opens the engine clutch. Centre only."""
    brake_first_nm: float = field(default=0.0, metadata=CLUTCH_TORQUE)
    """Brakes the first output's wheels."""
    brake_second_nm: float = field(default=0.0, metadata=CLUTCH_TORQUE)
    """Brakes the second output's wheels."""
    torque_cut: float = field(default=0.0, metadata=SHARE)
    """0..1, the share of engine torque to cut."""


@dataclass(slots=True, kw_only=True)
class ThrottleCommand:
    """A throttle map's answer. Engine torque is `closed + demand * (full - closed)`."""

    demand: float = field(metadata=SHARE)
    """0..1."""


@dataclass(slots=True, kw_only=True)
class EngineCommand:
    """The range of torque that an engine can give now."""

    full_torque_nm: float = field(metadata=ENGINE_TORQUE)
    """At full demand."""
    closed_torque_nm: float = field(metadata=ENGINE_TORQUE)
    """At no demand. It is negative for engine braking."""


@dataclass(slots=True, kw_only=True)
class GearCommand:
    """A gearbox's setting for one tick."""

    gear: int = field(metadata=within(-9, 99))
    """For display and for `Signals.gear`: -1 is reverse and 0 is neutral."""
    ratio: float = field(metadata=within(-30.0, 30.0))
    """Engine turns for each turn of the output: negative in reverse, 0 in neutral."""
    engagement: float = field(default=1.0, metadata=SHARE)
    """0..1, the share of the engine clutch's capacity that is applied."""
    torque_cut: float = field(default=0.0, metadata=SHARE)
    """0..1, the share of engine torque to cut, as during a shift."""


@dataclass(slots=True, kw_only=True)
class ControllerCommand:
    """A controller's changes for one tick. A field that is left out changes nothing."""

    throttle: float | None = field(default=None, metadata=SHARE)
    """0..1, in place of the driver's. Every part after it sees this in its signals, as with the next five."""
    brake: float | None = field(default=None, metadata=SHARE)
    """0..1."""
    steer: float | None = field(default=None, metadata=STEERING)
    """-1..1, left positive."""
    handbrake: float | None = field(default=None, metadata=SHARE)
    """0..1."""
    clutch: float | None = field(default=None, metadata=SHARE)
    """0..1, where 1 is the pedal down."""
    shift: int | None = field(default=None, metadata=within(-1, 1))
    """+1 or -1 pulls the gear lever, and 0 leaves it. Any of them takes the gearbox out of automatic."""
    brake_nm: Sequence[float] | None = field(default=None, metadata=for_each_wheel(CLUTCH_TORQUE))
    """Brake torque to add at each of the four `WHEELS`."""
    brake_release: Sequence[float] | None = field(default=None, metadata=for_each_wheel(SHARE))
    """0..1 for each wheel: the share of its braking to let go, a motor's included, but not the handbrake."""
    torque_cut: float = field(default=0.0, metadata=SHARE)
    """0..1, the share of the engine's and the motors' drive to cut."""
    rear_steer: float = field(default=0.0, metadata=REAR_STEER)
    """rad that the rear wheels turn, left positive, up to 0.25 either way."""


@dataclass(slots=True, kw_only=True)
class MotorCommand:
    """An electric motor's setting for one tick. The battery may allow less."""

    torque_nm: float = field(metadata=ENGINE_TORQUE)
    """At the shaft that it is fitted to, forward positive. Against the shaft's turning, it charges."""
    efficiency: float = field(default=0.9, metadata=within(0.1, 1.0))
    """The share of energy that gets through, in either direction."""
