"""The base classes of a wheeled car's parts: one for each kind (slot) of part.

Each base class is also a working part, which the game runs in place of a part that has failed.
"""

from abc import ABC
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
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
from racer.api.hints import no_such_parameter
from racer.api.part_random import PartRandom
from racer.api.signals import Signals


class Params(ABC):  # noqa: B024 (it is an ABC so that `RunningParams` can be registered as one)
    """A part's parameters, read as attributes: `self.params.preload_nm`.

    Setting a parameter, or reading one that the manifest does not declare, raises `AttributeError`.
    """

    def __init__(self, values: Mapping[str, Any]) -> None:
        # CPython reads attributes more quickly from a dict of the instance's own, with interned names.
        object.__setattr__(self, "__dict__", {intern(name): value for name, value in values.items()})

    def __getattr__(self, name: str) -> Any:
        raise AttributeError(no_such_parameter(name, vars(self)))

    def __setattr__(self, name: str, value: Any) -> None:
        raise AttributeError(f"parameters are read-only; keep a changed '{name}' on the part itself")


@dataclass(frozen=True, slots=True, kw_only=True)
class CarFacts:
    """The fixed properties of the car that a part is fitted to."""

    mass_kg: float = 1350.0
    """The car's mass with driver and fuel, in kg."""
    wheelbase_m: float = 2.57
    """Distance between the front and rear axles, in metres."""
    track_m: float = 1.6
    """Distance between the left and right wheels, in metres."""
    wheel_radius_m: float = 0.32
    """Rolling radius of a wheel, in metres."""
    final_drive: float = 4.0
    """Turns of the centre differential's outputs for each turn of the wheels."""
    idle_rpm: float = 1200.0
    """The engine's idle speed, in rpm."""
    length_m: float = 4.1
    """Length of the body, in metres."""
    width_m: float = 1.85
    """Width of the body, in metres."""
    yaw_inertia_kg_m2: float = 1900.0
    """Moment of inertia about the vertical axis, in kg m²."""


class Part:
    """The base class of every part: a small piece of code that turns input signals into a command.

    Each car has its own instance of each of its parts.
    """

    params: Params
    """The values of the parameters that the part's manifest declares."""
    position: str
    """Where the part is fitted: one of `POSITIONS`, such as `center`, or else `driver` or `mode`."""
    car: CarFacts
    """The fixed properties of the car that the part is fitted to."""
    mode: str
    """A short label on the HUD for what the part is doing now. Set it in `update`."""
    published: dict[str, float]
    """The latest value of each channel given to `publish`."""

    _refusal: Callable[[str], str] | None = None
    _seed = ""
    _draws = 0

    def __init__(self, params: Params, position: str, car: CarFacts) -> None:
        self.params = params
        self.position = position
        self.car = car
        self.mode = ""
        self.published = {}

    @cached_property
    def random(self) -> Random:
        """The part's own random generator, seeded by the race, the car and the position.

        A rewind restores the generator's state.
        """
        return PartRandom(self)

    def reset(self) -> None:
        """Set the part's state to its initial values.

        Create state here, not in `__init__`. The game calls this method at the start, and after the part is
        reloaded.
        """

    def on_rescue(self) -> None:
        """Handle a rescue, which puts the car back on the road at rest. By default, this calls `reset`.

        Override it to keep state such as heat, wear or charge.
        """
        self.reset()

    def publish(self, **channels: float) -> None:
        """Set channels by name, as in `self.publish(boost=0.5)`. The HUD and telemetry show them.

        A channel needs no entry in the manifest, which only adds its label, unit and range. Raises
        `ValueError` for a name that the game uses, such as `lock`, and for over 32 undeclared names.
        """
        published = self.published
        count_before = len(published)
        published |= channels
        if len(published) == count_before or self._refusal is None:
            return
        problems = {name: problem for name in channels if (problem := self._refusal(name))}
        for name in problems:
            del published[name]
        if problems:
            raise ValueError(next(iter(problems.values())))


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
    """The base class for the `engine` slot. By itself it gives the same modest torque at all revs."""

    def curve(self, rpm: float, max_rpm: float) -> EngineCommand:
        """Return the steady-state torque at `rpm`, for an engine whose rev limit is `max_rpm`.

        Plots call this method, so it must not change any state.
        """
        return EngineCommand(full_torque_nm=250.0, closed_torque_nm=-50.0 * rpm / max_rpm)

    def update(self, signals: Signals, dt: float) -> EngineCommand:
        """Return the torque available for the next `dt` seconds, given this tick's `signals`.

        By default, this returns the value of `curve`. Override it to model state such as boost.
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
        """Return the torque on the motor's shaft for the next `dt` seconds, given this tick's `signals`."""
        torque = signals.demand * min(400.0, 30_000.0 / max(1.0, abs(signals.shaft_speed)))
        return MotorCommand(torque_nm=-torque if signals.reverse else torque)
