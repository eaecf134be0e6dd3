"""The base class for each slot of a wheeled car.

Each base also works as it is: it is the fallback for a part that has failed.
"""

from abc import ABCMeta
from collections.abc import Mapping, Set
from dataclasses import dataclass
from random import Random
from sys import intern
from typing import Any

from racer.api.commands import (
    ControllerCommand,
    DiffCommand,
    EngineCommand,
    GearCommand,
    MotorCommand,
    ThrottleCommand,
)
from racer.api.curves import clamp
from racer.api.hints import did_you_mean
from racer.api.part_random import PartRandom
from racer.api.signals import Signals


class Params(metaclass=ABCMeta):  # noqa: B024
    """A part's parameters, read as attributes: `self.params.preload_nm`.

    Setting one, or reading one that the manifest does not declare, raises `AttributeError`.
    """

    def __init__(self, values: Mapping[str, Any]) -> None:
        # CPython reads attributes more quickly from a dict of the instance's own, with interned names.
        object.__setattr__(self, "__dict__", {intern(name): value for name, value in values.items()})

    def __getattr__(self, name: str) -> Any:
        raise AttributeError(undeclared_param_message(self, name))

    def __setattr__(self, name: str, value: Any) -> None:
        raise AttributeError(f"parameters are read-only; keep a changed '{name}' on the part itself")


@Params.register
class QuickParams:
    """The `Params` that a running part is given. A `__getattr__` would slow every read, so it has none.

    The fault that reports a missing parameter words the message instead.
    """

    __init__ = Params.__init__
    __setattr__ = Params.__setattr__


def undeclared_param_message(params: object, name: str) -> str:
    """The error's text for a parameter that a part reads and its manifest lacks."""
    return f"plugin.toml declares no parameter '{name}'{did_you_mean(name, vars(params))}"


@dataclass(frozen=True, slots=True, kw_only=True)
class CarFacts:
    """The fixed properties of the car that a part is fitted to."""

    mass_kg: float = 1350.0
    """With driver and fuel."""
    wheelbase_m: float = 2.57
    """Between the axles."""
    track_m: float = 1.6
    """Between left and right wheels."""
    wheel_radius_m: float = 0.32
    """Rolling radius."""
    final_drive: float = 4.0
    """Turns of the centre's outputs for each turn of the wheels."""
    idle_rpm: float = 1200.0
    """The engine speed that the idle governor holds."""
    length_m: float = 4.1
    """Of the body."""
    width_m: float = 1.85
    """Of the body."""
    yaw_inertia_kg_m2: float = 1900.0
    """Resistance to turning."""


class Part:
    """The base of every part: a small control law that turns signals into a command.

    Each car gets its own instances.
    """

    params: Params
    """The values of the parameters that its manifest declares."""
    position: str
    """Where it is fitted: one of `POSITIONS`, such as `center`, or else `driver` or `mode`."""
    car: CarFacts
    """The car that it is fitted to."""
    mode: str
    """A short label for what it is doing now, shown on the HUD. Set it in `update`."""
    published: dict[str, float]
    """The latest value of each channel given to `publish`."""

    _declared: Set[str] = frozenset()
    _seed = ""
    _draws = 0

    def __init__(self, params: Params, position: str, car: CarFacts) -> None:
        self.params = params
        self.position = position
        self.car = car
        self.mode = ""
        self.published = {}

    @property
    def random(self) -> Random:
        """A generator of its own, seeded by the race, the car and the position. A rewind takes it back."""
        generator: Random = vars(self).get("random", PartRandom(self))
        return generator

    # A part may keep something else under this name.
    @random.setter
    def random(self, value: Any) -> None:
        vars(self)["random"] = value

    @random.deleter
    def random(self) -> None:
        del vars(self)["random"]

    def reset(self) -> None:
        """Set up running state here, not in `__init__`. It is called at the start and after a reload."""

    def on_rescue(self) -> None:
        """Follow a rescue, which sets the car down at rest. By default it calls `reset`.

        Override it to keep heat, wear or charge.
        """
        self.reset()

    def publish(self, **channels: float) -> None:
        """Set channels by name, as in `self.publish(boost=0.5)`. They reach the HUD and telemetry.

        Raises `ValueError` for a channel that the manifest does not declare.
        """
        published = self.published
        known = len(published)
        published |= channels
        if len(published) > known and (strays := published.keys() - self._declared):
            for name in strays:
                del published[name]
            name = min(strays)
            raise ValueError(f"plugin.toml declares no channel '{name}'{did_you_mean(name, self._declared)}")


class Differential(Part):
    """The base class for the `differential` slot. By itself it is an open differential."""

    def update(self, signals: Signals, dt: float) -> DiffCommand:
        """Return the clutch lock and torque split for the next `dt` seconds, given this tick's `signals`."""
        return DiffCommand(lock=0.0, capacity_nm=0.0)


class ThrottleMap(Part):
    """The base class for the `throttle` slot. By itself it passes the pedal straight through."""

    def update(self, signals: Signals, dt: float) -> ThrottleCommand:
        """Return the demand on the engine for the next `dt` seconds, given the pedal in `signals`."""
        return ThrottleCommand(demand=signals.throttle)


class Engine(Part):
    """The base class for the `engine` slot. By itself it gives a flat, modest torque."""

    def curve(self, rpm: float, max_rpm: float) -> EngineCommand:
        """Return the steady-state torque at `rpm`, for an engine whose rev limit is `max_rpm`.

        It is used for plots, so it must not change any state.
        """
        return EngineCommand(full_torque_nm=250.0, closed_torque_nm=-50.0 * rpm / max_rpm)

    def update(self, signals: Signals, dt: float) -> EngineCommand:
        """Return the torque available for the next `dt` seconds, given this tick's `signals`.

        Override it for state such as boost; by default it reads `curve`.
        """
        return self.curve(signals.rpm, signals.max_rpm)


class Gearbox(Part):
    """The base class for the `gearbox` slot. By itself it has one gear each way and a centrifugal clutch."""

    def update(self, signals: Signals, dt: float) -> GearCommand:
        """Return the gear, ratio and clutch engagement for the next `dt` seconds, given `signals`."""
        gear = -1 if signals.reverse else 1
        bite = clamp(signals.rpm / self.car.idle_rpm - 1.2)
        return GearCommand(gear=gear, ratio=1.8 * gear, engagement=bite * (1 - signals.clutch))


class Controller(Part):
    """The base class for the `controller` slot. By itself it changes nothing.

    A car's controllers run in the order of their positions, before every other part.
    """

    def update(self, signals: Signals, dt: float) -> ControllerCommand:
        """Return the changes to the controls, brakes, torque and rear steering for the next `dt` seconds."""
        return ControllerCommand()


class Motor(Part):
    """The base class for the `motor` slot. By itself it gives up to 400 Nm and 30 kW, and never charges."""

    def update(self, signals: Signals, dt: float) -> MotorCommand:
        """Return the torque on its shaft for the next `dt` seconds, given this tick's `signals`."""
        torque = signals.demand * min(400.0, 30_000.0 / max(1.0, abs(signals.shaft_speed)))
        return MotorCommand(torque_nm=-torque if signals.reverse else torque)
