"""The base class of cars and hover craft, which holds a vehicle's motion and its parts."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from math import atan2, cos, hypot, sin, tau
from typing import Any, ClassVar, Final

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
"""Speed below which a verge causes no drag, in m/s, so that a car can always drive back to the road."""
SLIP_ANGLE_FLOOR: Final = 2.0
"""Speed below which the slip angle fades out, in m/s. The direction of travel means little at a crawl."""


class Vehicle(Stateful, ABC):
    """The base of cars and hover craft.

    `body` moves in the plane. Height, pitch (nose up) and roll (left side up) are attributes of the vehicle.
    In each tick, call `step`, then integrate the body and resolve any collisions, then call `sync`.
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
        """The collision space that contains the level's barriers, or None outside a race."""
        self.controls = Controls()
        self._facts = spec.facts
        self._last_tick = LastTickChannels(self.channels)
        self.signals = Signals(channels=self._last_tick)
        self.hosts = FittedParts(report, self.signals, seed)
        self._fit_parts()
        self.x = 0.0
        self.y = 0.0
        self.heading = 0.0
        self.vx = 0.0
        self.vy = 0.0
        self.yaw_rate = 0.0
        self.cos, self.sin = 1.0, 0.0
        self.speed = 0.0
        self.side_speed = 0.0
        self.slip_angle = 0.0
        self.z = 0.0
        self.pitch = 0.0
        self.roll = 0.0
        self.climb = 0.0
        self.pitch_rate = 0.0
        self.roll_rate = 0.0
        self.accel_x = 0.0
        self.accel_y = 0.0
        self.steer_angle = 0.0
        self.airborne = False
        self.held = False
        """Whether the vehicle is held on the grid, waiting for its start. No part can override this."""
        self.stalled = False
        """Whether the vehicle's drive is cut after a hard hit on a wall. No part can override this."""
        self.center_x = 0.0
        """Distance by which the middle of the body's outline is ahead of the centre of mass, in metres."""

    @abstractmethod
    def _apply_spec(self, spec: CarSpec) -> None:
        """Compute and store every value that is derived from `spec`."""

    def refit(self, spec: CarSpec) -> list[str]:
        """Switch the vehicle to `spec` without changing its motion.

        Return the names of the changes that cannot take effect until the race is restarted.
        """
        if spec.is_hover != self.spec.is_hover:
            return ["the change between wheels and a chassis"]
        self.spec, waiting = spec.live_version(self.spec)
        self._facts = spec.facts
        self.body.mass = spec.body.mass_kg
        self.body.moment = spec.body.yaw_inertia
        self._fit_parts()
        self._apply_spec(self.spec)
        return waiting

    def _fit_parts(self) -> None:
        self.hosts.fit(self.spec, self._facts)
        self._last_tick.follow(self.hosts.of_slot("controller"))
        self._spares = WhatIfParts(self.hosts, self.signals, self._facts)

    def place(self, x: float, y: float, heading: float, speed: float = 0.0, rescue: bool = False) -> None:
        """Put the vehicle on the ground at (x, y), rolling in gear at `speed` m/s.

        The parts are reset. If `rescue` is true, they are notified of a rescue instead.
        """
        self.body.motion = x, y, heading, speed * cos(heading), speed * sin(heading), 0.0
        self.sync()
        self.z = self.ground.at(x, y)[0]
        self.pitch, self.roll = self._slopes()
        self.climb = speed * self.pitch
        self.pitch_rate = 0.0
        self.roll_rate = 0.0
        self.accel_x = 0.0
        self.accel_y = 0.0
        self.steer_angle = 0.0
        self.airborne = False
        for host in self.hosts.values():
            host.reset(rescue)

    def sync(self) -> None:
        """Update the vehicle's position, speeds and slip angle from `body`, after the body has moved.

        The body is first limited to `TOP_SPEED` and `TOP_YAW_RATE`.
        """
        body = self.body
        vx, vy = body.vx, body.vy
        yaw_rate = body.spin
        heading = body.angle
        if vx * vx + vy * vy > TOP_SPEED * TOP_SPEED or abs(yaw_rate) > TOP_YAW_RATE:
            share = TOP_SPEED / max(TOP_SPEED, hypot(vx, vy))
            vx *= share
            vy *= share
            yaw_rate = clamp(yaw_rate, -TOP_YAW_RATE, TOP_YAW_RATE)
            body.vx, body.vy = vx, vy
            body.spin = yaw_rate
        self.x, self.y = body.x, body.y
        self.heading = heading
        self.vx, self.vy = vx, vy
        self.yaw_rate = yaw_rate
        c, s = cos(heading), sin(heading)
        self.cos, self.sin = c, s
        speed = vx * c + vy * s
        side_speed = vy * c - vx * s
        self.speed = speed
        self.side_speed = side_speed
        pace = abs(speed)
        self.slip_angle = atan2(side_speed, pace if pace > SLIP_ANGLE_FLOOR else SLIP_ANGLE_FLOOR)

    @property
    def height_above_ground(self) -> float:
        """Height above the ground in metres. For a car it is 0 until the wheels are about to lift off."""
        return max(0.0, self.z - self.ground.at(self.x, self.y)[0])

    @property
    def tilt_over_ground(self) -> tuple[float, float]:
        """The vehicle's pitch and roll relative to the slope of the ground under it, in radians."""
        ahead, left = self._slopes()
        return self.pitch - ahead, self.roll - left

    def _slopes(self) -> tuple[float, float]:
        """Return the ground's slope under the vehicle: the rise per metre (forwards, to the left)."""
        _, east, north, _ = self.ground.at(self.x, self.y)
        return east * self.cos + north * self.sin, north * self.cos - east * self.sin

    def _verge_damping(self, drag: float) -> float:
        """Return the drag force on the vehicle per m/s of its speed, in N s/m, on a roadside verge.

        `drag` is the surface's `Surface.drag`. The result is 0 below `VERGE_FREE_SPEED`.
        """
        speed = hypot(self.vx, self.vy)
        return self.body.mass * drag * (1.0 - VERGE_FREE_SPEED / speed) if speed > VERGE_FREE_SPEED else 0.0

    def _read_inputs(self, controls: Controls) -> Signals:
        """Copy `controls` and the vehicle's motion into `self.signals` for the parts, and return that.

        If `controls` turn a dial, which is a part parameter that the driver can adjust, that is applied too.
        """
        if self._last_tick.watched:
            self._last_tick.refresh()
        if controls.dial:
            turn_dial(self.hosts, controls.dial_index, controls.dial)
            self._spares = WhatIfParts(self.hosts, self.signals, self._facts)
        self.controls = controls
        # Between typed objects, compiled code would make a new number for each value that it copies.
        given: Any = controls
        signals: Any = self.signals
        signals.throttle = given.throttle
        signals.brake = given.brake
        signals.handbrake = given.handbrake
        signals.clutch = given.clutch
        signals.steer = given.steer
        signals.reverse = given.reverse
        signals.manual = given.manual
        signals.shift = given.shift
        signals.speed = self.speed
        signals.yaw_rate = self.yaw_rate
        signals.slip_angle = self.slip_angle
        signals.accel_x = self.accel_x
        signals.accel_y = self.accel_y
        return self.signals

    @abstractmethod
    def step(self, controls: Controls, dt: float) -> None:
        """Run the parts for one tick, and set the force and torque on `body`.

        `controls` must have been through `plain_controls`.
        """

    @abstractmethod
    def grip_on(self, surface: Surface) -> float:
        """Return the greatest sideways acceleration that the vehicle can sustain on `surface`, in g."""

    @property
    @abstractmethod
    def braking_g(self) -> float:
        """The greatest deceleration that the brakes could give if grip were no limit, in g."""

    @abstractmethod
    def traction_loss(self) -> tuple[float, float, float]:
        """Return how far the tyres are past their grip, as (wheelspin, lock-up, slide).

        Wheelspin and lock-up are the slip of the worst axle, as a multiple of the slip that gives the most
        grip, so above 1 the wheels are spinning or locking. Wheelspin is scaled down at low speed. The slide
        is how far the rear tyres' slip angle is past the angle of most grip, in radians, or 0 if it is not.
        """

    def channels(self) -> dict[str, float]:
        """Return the current value of every numeric channel, by name."""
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
        turnable = dials(self.hosts)
        for host, name, param in turnable:
            channels[f"{host.position}.dial.{name}"] = reading(param, host.values[name])
            channels["dial_index"] = float(controls.dial_index % len(turnable))
        for host in self.hosts.values():
            host.add_channels(channels)
        return channels

    @abstractmethod
    def _add_channels(self, channels: dict[str, float]) -> None:
        """Add to `channels` the values that are specific to this kind of vehicle."""

    def labels(self) -> dict[str, str]:
        """Return the current value of every text channel, by name."""
        return {host.mode_label: host.mode for host in self.hosts.values()}

    def frame(self, extra: Mapping[str, float] | None = None) -> Frame:
        """Return a read-only `Frame` with the vehicle's telemetry from the last tick.

        `extra` holds more channels to include. They are listed first, and the vehicle's own value wins if a
        name is in both.
        """
        parts = {position: self.hosts[position].configured.spec for position in self.spec.parts}
        hosts = self.hosts.items()
        channels = {**(extra or {}), **self.channels()}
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

    def rpm_after_shift(self, shift: int) -> float | None:
        """Return the engine speed that the road speed would give after a manual `shift` of +1 or -1.

        Return None if the vehicle has no gearbox, or if the shift would not change the gear.
        """
        if "gearbox" not in self.spec.parts:
            return None
        command = self._spares.next_gear(shift)
        if command.gear == self.signals.gear:
            return None
        shaft_speed = self._facts.final_drive * self.speed / self._facts.wheel_radius_m
        return abs(command.ratio * shaft_speed) * 60.0 / tau

    def _rays_and_forces(self) -> tuple[Sequence[Ray], Sequence[Force]]:
        """Return the rays that were cast and the forces that were applied in the last tick, for drawing."""
        return (), ()

    def copy_state_from(self, other: "Vehicle") -> None:
        """Copy the motion of another vehicle of the same kind, and the state of each matching part."""
        state = other.save_state()
        state["hosts"] = self.hosts.adapted(state["hosts"], other.hosts)
        self.load_state(state)

    def load_state(self, state: State) -> None:
        super().load_state(state)
        self.body.motion = self.x, self.y, self.heading, self.vx, self.vy, self.yaw_rate
        self.sync()
