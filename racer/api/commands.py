"""The commands that a car's parts return in each tick.

A command only asks for a setting. The drivetrain solver is what transfers torque, so no command can break the
laws of physics.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field

from racer.api.ranges import CLUTCH_TORQUE, ENGINE_TORQUE, REAR_STEER, SHARE, STEERING, for_each_wheel, within

LOCKED_NM = 100_000.0
"""The most torque that a clutch can be set to hold, in Nm. It is finite, but acts as a solid shaft."""


@dataclass(slots=True, kw_only=True)
class DiffCommand:
    """What a differential asks the drivetrain to do for one tick.

    Torques are measured at the differential's own shafts. The first output is the front axle or the left
    wheel, and the second is the rear axle or the right wheel.
    """

    lock: float = field(metadata=SHARE)
    """How hard the differential is locking, 0..1 on the part's own scale.

    For display only: the physics uses `capacity_nm`.
    """
    capacity_nm: float = field(metadata=CLUTCH_TORQUE)
    """Maximum torque that the clutch may transfer from the faster output to the slower, in Nm."""
    split: float = field(default=0.5, metadata=within(0.0, 1.0))
    """The front axle's share of the input torque, 0..1. Centre differential only."""
    damping_nm_s: float | None = field(default=None, metadata=CLUTCH_TORQUE)
    """If set, the clutch is viscous: it transfers this many Nm per rad/s of slip, up to `capacity_nm`."""
    speed_ratio: float = field(default=1.0, metadata=within(0.2, 5.0))
    """The clutch's target for first output speed / second output speed. Used for torque vectoring."""
    disconnect: bool = False
    """Whether the rear axle runs free and the front gets all the drive. Centre differential only."""
    declutch: bool = False
    """Whether to open the engine's clutch. Centre differential only."""
    brake_first_nm: float = field(default=0.0, metadata=CLUTCH_TORQUE)
    """Brake torque in Nm for the first output: the front wheels, or an axle's left wheel."""
    brake_second_nm: float = field(default=0.0, metadata=CLUTCH_TORQUE)
    """Brake torque in Nm for the second output: the rear wheels, or an axle's right wheel."""
    torque_cut: float = field(default=0.0, metadata=SHARE)
    """The share of engine torque to cut, 0..1."""


@dataclass(slots=True, kw_only=True)
class ThrottleCommand:
    """A throttle map's output for one tick. Engine torque is `closed + demand * (full - closed)`."""

    demand: float = field(metadata=SHARE)
    """The demand on the engine, from 0 (closed throttle) to 1 (full torque)."""


@dataclass(slots=True, kw_only=True)
class EngineCommand:
    """The range of torque that an engine can give in this tick."""

    full_torque_nm: float = field(metadata=ENGINE_TORQUE)
    """Engine torque at full demand, in Nm."""
    closed_torque_nm: float = field(metadata=ENGINE_TORQUE)
    """Engine torque at zero demand, in Nm. Negative for engine braking."""


@dataclass(slots=True, kw_only=True)
class GearCommand:
    """A gearbox's setting for one tick."""

    gear: int = field(metadata=within(-9, 99))
    """The gear number, for display and for `Signals.gear`: -1 is reverse and 0 is neutral."""
    ratio: float = field(metadata=within(-30.0, 30.0))
    """Engine turns for each turn of the output: negative in reverse, 0 in neutral."""
    engagement: float = field(default=1.0, metadata=SHARE)
    """The share of the engine clutch's capacity to apply, 0..1."""
    torque_cut: float = field(default=0.0, metadata=SHARE)
    """The share of engine torque to cut, 0..1, for example during a shift."""


@dataclass(slots=True, kw_only=True)
class ControllerCommand:
    """The changes that a controller, such as ABS, makes to the car's controls for one tick.

    A field that is left at its default changes nothing. Every part that runs after the controller sees the
    replaced controls in its signals.
    """

    throttle: float | None = field(default=None, metadata=SHARE)
    """Throttle to use in place of the driver's, 0..1."""
    brake: float | None = field(default=None, metadata=SHARE)
    """Brake to use in place of the driver's, 0..1."""
    steer: float | None = field(default=None, metadata=STEERING)
    """Steering to use in place of the driver's, -1..1, left positive."""
    handbrake: float | None = field(default=None, metadata=SHARE)
    """Handbrake to use in place of the driver's, 0..1."""
    clutch: float | None = field(default=None, metadata=SHARE)
    """Clutch pedal to use in place of the driver's, 0..1, where 1 is fully pressed."""
    shift: int | None = field(default=None, metadata=within(-1, 1))
    """+1 shifts up, -1 shifts down and 0 keeps the gear. Any value but None makes the gearbox manual."""
    brake_nm: Sequence[float] | None = field(default=None, metadata=for_each_wheel(CLUTCH_TORQUE))
    """Brake torque to add at each of the four `WHEELS`, in Nm."""
    brake_release: Sequence[float] | None = field(default=None, metadata=for_each_wheel(SHARE))
    """The share of braking to release at each of the four `WHEELS`, 0..1.

    This includes a motor's braking, but not the handbrake.
    """
    torque_cut: float = field(default=0.0, metadata=SHARE)
    """The share of the engine's and the motors' drive torque to cut, 0..1."""
    rear_steer: float = field(default=0.0, metadata=REAR_STEER)
    """Steering angle of the rear wheels in radians, left positive, up to 0.25 either way."""


@dataclass(slots=True, kw_only=True)
class MotorCommand:
    """An electric motor's setting for one tick. The battery may limit the torque."""

    torque_nm: float = field(metadata=ENGINE_TORQUE)
    """Torque on the motor's shaft in Nm, forward positive.

    Torque against the shaft's rotation charges the battery.
    """
    efficiency: float = field(default=0.9, metadata=within(0.1, 1.0))
    """The share of energy that is not lost, both when driving and when charging."""
