"""The vehicle base class: a body in the plane, a height and an attitude, parts, and a frame."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from math import atan2, cos, hypot, sin
from typing import ClassVar, Final, NamedTuple

import pymunk

from racer.api import Controls, Force, Frame, Ray, Signals
from racer.files.faults import Fault
from racer.track.scalar_math import clamp
from racer.track.surfaces import Surface
from racer.track.terrain.ground import GroundQuery
from racer.vehicle.car_spec import CarSpec
from racer.vehicle.constants import TOP_SPEED
from racer.vehicle.parts.channel_view import LastTickChannels
from racer.vehicle.parts.dials import dials, reading, turn_dial
from racer.vehicle.parts.fitted_parts import FittedParts
from racer.vehicle.parts.spare_instances import WhatIfParts
from racer.vehicle.rigid_body import RigidBody
from racer.vehicle.state_saving import State, Stateful

TOP_YAW_RATE: Final = 12.0
VERGE_FREE_SPEED: Final = 5.0
"""m/s that a verge's drag does not act on, so that a car can always drive back to the road."""
SLIP_ANGLE_FLOOR: Final = 2.0
"""m/s. The slip angle fades out below this speed, where the direction of travel means little."""


class TractionLoss(NamedTuple):
    """The amounts by which a vehicle's tyres are past their grip."""

    wheelspin: float = 0.0
    """Over 1 when a driven axle is past its best slip."""
    lockup: float = 0.0
    """Over 1 when a braked axle is."""
    slide: float = 0.0
    """rad by which the rear tyres are past their best slip angle."""


class Vehicle(Stateful, ABC):
    """The base of cars and hover craft.

    Its `body` moves in the plane. Height, pitch (nose up) and roll (left side up) are kept here.
    Each tick: `step`, then the body's `integrate` and any collisions, then `sync`.
    """

    STATE: ClassVar[tuple[str, ...]] = (
        "x", "y", "heading", "vx", "vy", "yaw_rate", "z", "pitch", "roll", "climb", "pitch_rate",
        "roll_rate", "accel_x", "accel_y", "steer_angle", "airborne", "controls", "_last_tick",
        "hosts",
    )  # fmt: skip

    __slots__ = (
        "_facts",
        "_last_tick",
        "_spares",
        "accel_x",
        "accel_y",
        "airborne",
        "body",
        "center_x",
        "climb",
        "controls",
        "cos",
        "ground",
        "heading",
        "held",
        "hosts",
        "pitch",
        "pitch_rate",
        "roll",
        "roll_rate",
        "side_speed",
        "signals",
        "sin",
        "slip_angle",
        "space",
        "spec",
        "speed",
        "stalled",
        "steer_angle",
        "vx",
        "vy",
        "x",
        "y",
        "yaw_rate",
        "z",
    )  # fmt: skip

    def __init__(
        self, spec: CarSpec, ground: GroundQuery, report: Callable[[Fault], None], seed: str
    ) -> None:
        self.spec = spec
        self.ground = ground
        self.body = RigidBody(spec.body.mass_kg, spec.body.yaw_inertia)
        self.space: pymunk.Space | None = None
        """The barriers that it is among, if it is in a race."""
        self.controls = Controls()
        self._facts = spec.facts
        self._last_tick = LastTickChannels(self.channels)
        self.signals = Signals(channels=self._last_tick)
        self.hosts = FittedParts(report, self.signals, seed)
        self._fit_parts()
        self.x = self.y = self.heading = self.vx = self.vy = self.yaw_rate = 0.0
        self.cos, self.sin = 1.0, 0.0
        self.speed = self.side_speed = self.slip_angle = 0.0
        self.z = self.pitch = self.roll = self.climb = self.pitch_rate = self.roll_rate = 0.0
        self.accel_x = self.accel_y = self.steer_angle = 0.0
        self.airborne = False
        self.held = self.stalled = False
        """It is waiting on the grid, or has just hit a wall hard. No part can override either."""
        self.center_x = 0.0
        """How far the middle of the body's shape is ahead of the centre of mass."""

    @abstractmethod
    def _apply_spec(self, spec: CarSpec) -> None:
        """Work out all that follows from the spec."""

    def refit(self, spec: CarSpec) -> list[str]:
        """Take on `spec` without touching the motion. Returns what of it must wait for a restart."""
        if spec.is_hover != self.spec.is_hover:
            return ["the change between wheels and a chassis"]
        self.spec, waiting = spec.live_after(self.spec)
        self._facts = spec.facts
        self.body.mass, self.body.moment = spec.body.mass_kg, spec.body.yaw_inertia
        self._fit_parts()
        self._apply_spec(self.spec)
        return waiting

    def _fit_parts(self) -> None:
        self.hosts.fit(self.spec, self._facts)
        self._last_tick.follow(self.hosts.of_slot("controller"))
        self._spares = WhatIfParts(self.hosts, self.signals, self._facts)

    def place(self, x: float, y: float, heading: float, speed: float = 0.0, rescue: bool = False) -> None:
        """Put it on the ground, rolling in gear at `speed`. Its parts are reset, or told of a `rescue`."""
        self.body.motion = x, y, heading, speed * cos(heading), speed * sin(heading), 0.0
        self.sync()
        self.z, (self.pitch, self.roll) = self.ground.at(x, y)[0], self._slopes()
        self.climb = speed * self.pitch
        self.pitch_rate = self.roll_rate = self.accel_x = self.accel_y = self.steer_angle = 0.0
        self.airborne = False
        for host in self.hosts.values():
            host.reset(rescue)

    def sync(self) -> None:
        """Read the body after it has moved."""
        body = self.body
        vx, vy, yaw_rate, heading = body.vx, body.vy, body.spin, body.angle
        if vx * vx + vy * vy > TOP_SPEED * TOP_SPEED or abs(yaw_rate) > TOP_YAW_RATE:
            share = TOP_SPEED / max(TOP_SPEED, hypot(vx, vy))
            body.vx = vx = vx * share
            body.vy = vy = vy * share
            body.spin = yaw_rate = clamp(yaw_rate, -TOP_YAW_RATE, TOP_YAW_RATE)
        self.x, self.y, self.heading = body.x, body.y, heading
        self.vx, self.vy, self.yaw_rate = vx, vy, yaw_rate
        self.cos = c = cos(heading)
        self.sin = s = sin(heading)
        self.speed = speed = vx * c + vy * s
        self.side_speed = side = vy * c - vx * s
        pace = abs(speed)
        self.slip_angle = atan2(side, pace if pace > SLIP_ANGLE_FLOOR else SLIP_ANGLE_FLOOR)

    @property
    def height_above_ground(self) -> float:
        """m. For a car it is 0 until the wheels are about to leave the ground."""
        return max(0.0, self.z - self.ground.at(self.x, self.y)[0])

    @property
    def tilt_over_ground(self) -> tuple[float, float]:
        """Pitch and roll, less the slope's own."""
        ahead, left = self._slopes()
        return self.pitch - ahead, self.roll - left

    def _slopes(self) -> tuple[float, float]:
        """The ground's rise for each metre ahead, and for each metre to the left."""
        _, east, north, _ = self.ground.at(self.x, self.y)
        return east * self.cos + north * self.sin, north * self.cos - east * self.sin

    def _verge_damping(self, drag: float) -> float:
        """N for each m/s of speed over the ground, on a surface with this `drag`."""
        speed = hypot(self.vx, self.vy)
        return self.body.mass * drag * (1.0 - VERGE_FREE_SPEED / speed) if speed > VERGE_FREE_SPEED else 0.0

    def _read_inputs(self, controls: Controls) -> Signals:
        """Fill in the signals that every vehicle has."""
        if self._last_tick.watched:
            self._last_tick.refresh()
        if controls.dial:
            turn_dial(self.hosts, controls.dial_index, controls.dial)
            self._spares = WhatIfParts(self.hosts, self.signals, self._facts)
        self.controls = controls
        signals = self.signals
        signals.throttle = controls.throttle
        signals.brake = controls.brake
        signals.handbrake = controls.handbrake
        signals.clutch = controls.clutch
        signals.steer = controls.steer
        signals.reverse = controls.reverse
        signals.manual = controls.manual
        signals.shift = controls.shift
        signals.speed = self.speed
        signals.yaw_rate = self.yaw_rate
        signals.slip_angle = self.slip_angle
        signals.accel_x = self.accel_x
        signals.accel_y = self.accel_y
        return signals

    @abstractmethod
    def step(self, controls: Controls, dt: float) -> None:
        """Run the parts on `plain_controls`, and put this tick's force on the body."""

    @abstractmethod
    def grip_on(self, surface: Surface) -> float:
        """The cornering that it can hold on a surface, in g."""

    @property
    @abstractmethod
    def braking_g(self) -> float:
        """The most that its brakes could slow it, given the grip."""

    @abstractmethod
    def traction_loss(self) -> TractionLoss:
        """How far the tyres are past their grip."""

    def channels(self) -> dict[str, float]:
        """Every numeric channel."""
        controls = self.controls
        channels = {
            "x": self.x,
            "y": self.y,
            "z": self.z,
            "heading": self.heading,
            "pitch": self.pitch,
            "roll": self.roll,
            "speed": self.speed,
            "ground_speed": hypot(self.vx, self.vy),
            "yaw_rate": self.yaw_rate,
            "slip_angle": self.slip_angle,
            "accel_x": self.accel_x,
            "accel_y": self.accel_y,
            "airborne": float(self.airborne),
            "throttle": controls.throttle,
            "brake": controls.brake,
            "steer": controls.steer,
            "handbrake": controls.handbrake,
            "clutch": controls.clutch,
            "reverse": float(controls.reverse),
        }
        self._add_channels(channels)
        turnable = list(dials(self.hosts))
        for host, name, param in turnable:
            channels[f"{host.position}.dial.{name}"] = reading(param, host.values[name])
            channels["dial_index"] = float(controls.dial_index % len(turnable))
        for position, host in self.hosts.items():
            for name in (*host.wanted.spec.channels, *host.configured.spec.channels):
                channels[f"{position}.{name}"] = float(host.part.published.get(name, 0.0))
        return channels

    @abstractmethod
    def _add_channels(self, channels: dict[str, float]) -> None:
        """Add the channels of this kind of vehicle."""

    def labels(self) -> dict[str, str]:
        """Every text channel."""
        return {f"{position}.mode": host.mode for position, host in self.hosts.items()}

    def frame(self, extra: Mapping[str, float] | None = None) -> Frame:
        """A snapshot of the last tick, after the `extra` channels."""
        parts = {position: self.hosts[position].configured.spec for position in self.spec.parts}
        hosts, channels = self.hosts.items(), {**(extra or {}), **self.channels()}
        self._spares.refresh(channels)
        rays, forces = self._rays_and_forces()
        return Frame(
            channels,
            labels=self.labels(),
            parts=parts,
            published={f"{position}.{name}" for position, host in hosts for name in host.part.published},
            car=self._facts,
            rays=rays,
            forces=forces,
            spares=self._spares,
        )

    def _rays_and_forces(self) -> tuple[Sequence[Ray], Sequence[Force]]:
        """The last tick's rays and forces."""
        return (), ()

    def copy_state_from(self, other: "Vehicle") -> None:
        """Take on the motion of a vehicle of the same kind, and the state of each part that is the same."""
        state = other.save_state()
        state["hosts"] = self.hosts.adapted(state["hosts"], other.hosts)
        self.load_state(state)

    def load_state(self, state: State) -> None:
        super().load_state(state)
        self.body.motion = self.x, self.y, self.heading, self.vx, self.vy, self.yaw_rate
        self.sync()
