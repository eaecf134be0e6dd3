"""The physics of a hover craft: a rigid hull, moved by the forces that a plugin's chassis part returns."""

from collections.abc import Callable, Sequence
from math import atan, cos, exp, hypot, radians, sin
from typing import Any, Final

from racer.api import ChassisCommand, Controls, Force, Handling, Ray, Vector
from racer.files.faults import Fault
from racer.track.scalar_math import clamp
from racer.track.surfaces import Surface, surfaces
from racer.track.terrain.ground import GroundQuery
from racer.vehicle.brakes import power_allowed
from racer.vehicle.car_spec import CarSpec
from racer.vehicle.constants import GRAVITY, TOP_SPEED
from racer.vehicle.hover_rays import RayCaster, plain_vector
from racer.vehicle.vehicle import Vehicle

SET_DOWN_M: Final = 0.6
"""Height above the ground at which a hover craft is placed, in metres."""
KEEL_M: Final = 0.15
"""Distance from the hull's centre of mass down to its underside, in metres."""
MAX_TILT: Final = radians(80)
MAX_TILT_RATE: Final = 20.0
SCRAPE_RATE: Final = 8.0
"""Rate at which a hull that touches the ground is levelled to match the slope, in 1/s."""


class HoverVehicle(Vehicle):
    """A vehicle with a chassis in place of wheels."""

    STATE = (*Vehicle.STATE, "_caster", "_stabilizer_nm", "_lift_n", "_surface_id")

    def __init__(
        self, spec: CarSpec, ground: GroundQuery, report: Callable[[Fault], None], seed: str = ""
    ) -> None:
        super().__init__(spec, ground, report, seed)
        self._caster = RayCaster(ground)
        self._hull = self.signals.hull
        self._hull._cast = self._caster.cast
        self._stabilizer_nm = 0.0
        self._lift_n = 0.0
        self._apply_spec(spec)

    def _apply_spec(self, spec: CarSpec) -> None:
        body = spec.body
        self._pitch_inertia = body.mass_kg * body.length_m**2 / 12
        self._roll_inertia = body.mass_kg * body.width_m**2 / 8
        self._chassis = self.hosts["chassis"]
        self._handling: list[Handling] = [
            self._chassis.handling(surface.peak) for surface in surfaces().values()
        ]

    def place(self, x: float, y: float, heading: float, speed: float = 0.0, rescue: bool = False) -> None:
        super().place(x, y, heading, speed, rescue)
        self.z += SET_DOWN_M
        self.pitch = atan(self.pitch)
        self.roll = atan(self.roll)
        self._surface = self.ground.at(x, y)[3]

    def step(self, controls: Controls, dt: float) -> None:
        signals = self._read_inputs(controls)
        hull = self._hull
        hull.x = self.x
        hull.y = self.y
        hull.z = self.z
        hull.heading = self.heading
        hull.pitch = self.pitch
        hull.roll = self.roll
        hull.pitch_rate = self.pitch_rate
        hull.roll_rate = self.roll_rate
        hull.side_speed = self.side_speed
        hull.climb = self.climb
        signals.throttle *= power_allowed(signals.brake)
        self._caster.begin(self.space, self.x, self.y)
        command: ChassisCommand = self._chassis.run(signals, dt)
        self.airborne = command.airborne

        fx = 0.0
        fy = 0.0
        fz = 0.0
        about_x = 0.0
        about_y = 0.0
        about_z = 0.0
        forces: Any = command.forces
        for at, force in forces:
            point: Vector = plain_vector(at)
            push: Vector = plain_vector(force)
            x, y, z = point
            px, py, pz = push
            fx += px
            fy += py
            fz += pz
            about_x = about_x + y * pz - z * py
            about_y = about_y + z * px - x * pz
            about_z = about_z + x * py - y * px
        east, north, self._lift_n = hull.to_world((fx, fy, fz))
        # A left-pointing axis turns the nose down. Only a torque about the hull's own up turns its heading.
        pitching = command.pitch_nm - about_y * cos(self.roll) + about_z * sin(self.roll)
        c, s = self.cos, self.sin
        mass = self.body.mass
        along = command.thrust_n - command.drag_n
        east = east + along * c - command.side_n * s
        north = north + along * s + command.side_n * c

        self.climb = clamp(self.climb + (self._lift_n / mass - GRAVITY) * dt, -TOP_SPEED, TOP_SPEED)
        self.z += self.climb * dt
        self._update_tilt(command, pitching, command.roll_nm + about_x, dt)
        push_east, push_north = self._keep_above_ground(dt)
        east, north = east + mass * push_east, north + mass * push_north
        if self._surface.drag and not self.airborne:
            damping = self._verge_damping(self._surface.drag)
            east, north = east - damping * self.vx, north - damping * self.vy
        self.body.force_x, self.body.force_y = east, north
        self.body.torque = command.yaw_nm - command.yaw_drag_nm + about_z
        self.accel_x = (east * c + north * s) / mass
        self.accel_y = (north * c - east * s) / mass

    def _update_tilt(self, command: ChassisCommand, pitching: float, rolling: float, dt: float) -> None:
        """Advance the hull's pitch and roll by one tick.

        If `command` gives a target `attitude`, the hull eases towards it. Otherwise the torques `pitching`
        and `rolling` turn the hull.
        """
        given: Any = command
        attitude = given.attitude
        if attitude is None:
            self._stabilizer_nm = command.stabilizer_nm
            pitch_rate = self.pitch_rate + pitching / self._pitch_inertia * dt
            roll_rate = self.roll_rate + rolling / self._roll_inertia * dt
        else:
            rate = (1 - exp(-command.attitude_rate * dt)) / dt
            pitch_rate = rate * (float(attitude[0]) - self.pitch)
            roll_rate = rate * (float(attitude[1]) - self.roll)
            # The pull of a spring that would close the same gap at the same rate.
            self._stabilizer_nm = rate * hypot(
                self._pitch_inertia * pitch_rate, self._roll_inertia * roll_rate
            )
        pitch = clamp(self.pitch + clamp(pitch_rate, -MAX_TILT_RATE, MAX_TILT_RATE) * dt, -MAX_TILT, MAX_TILT)
        roll = clamp(self.roll + clamp(roll_rate, -MAX_TILT_RATE, MAX_TILT_RATE) * dt, -MAX_TILT, MAX_TILT)
        self.pitch_rate = (pitch - self.pitch) / dt
        self.roll_rate = (roll - self.roll) / dt
        self.pitch = pitch
        self.roll = roll

    def _keep_above_ground(self, dt: float) -> tuple[float, float]:
        """Stop the hull from sinking into the ground, without a bounce.

        Return the horizontal acceleration that the slope gives the hull, as (east, north) in m/s².
        """
        height, east, north, self._surface = self.ground.at(self.x, self.y)
        if self.z >= height + KEEL_M:
            return 0.0, 0.0
        self.z = height + KEEL_M
        sinking = max(0.0, east * self.vx + north * self.vy - self.climb) / (1 + east * east + north * north)
        self.climb += sinking
        pitch, roll = self.tilt_over_ground
        self.pitch = self.pitch - pitch * SCRAPE_RATE * dt
        self.roll = self.roll - roll * SCRAPE_RATE * dt
        self.pitch_rate *= 1 - SCRAPE_RATE * dt
        self.roll_rate *= 1 - SCRAPE_RATE * dt
        return -east * sinking / dt, -north * sinking / dt

    @property
    def tilt_over_ground(self) -> tuple[float, float]:
        ahead, left = self._slopes()
        return self.pitch - atan(ahead), self.roll - atan(left / hypot(1.0, ahead))

    def grip_on(self, surface: Surface) -> float:
        return self._handling[surface.index].cornering_g

    @property
    def braking_g(self) -> float:
        return self._handling[0].braking_g

    @property
    def handling(self) -> Handling:
        """The chassis's handling limits on the surface that is under the craft."""
        return self._handling[self._surface.index]

    def traction_loss(self) -> tuple[float, float, float]:
        return 0.0, 0.0, 0.0

    @property
    def _command(self) -> ChassisCommand:
        return self._chassis.command or ChassisCommand()

    @property
    def _surface_id(self) -> str:
        return self._surface.id

    @_surface_id.setter
    def _surface_id(self, name: str) -> None:
        self._surface = surfaces()[name]

    def _rays_and_forces(self) -> tuple[Sequence[Ray], Sequence[Force]]:
        forces: Any = self._command.forces
        return self._caster.record(), [Force(plain_vector(at), plain_vector(force)) for at, force in forces]

    def labels(self) -> dict[str, str]:
        return super().labels() | {"chassis.surface": self._surface.id}

    def _add_channels(self, channels: dict[str, float]) -> None:
        command = self._command
        for name in ("lock", "thrust_n", "drag_n", "side_n", "yaw_nm", "yaw_drag_nm", "pitch_nm", "roll_nm"):
            channels[f"chassis.{name}"] = float(getattr(command, name))
        stabilizer_nm = float(self._stabilizer_nm)
        given: Any = command
        if not stabilizer_nm and given.attitude is None:
            stabilizer_nm = hypot(channels["chassis.pitch_nm"], channels["chassis.roll_nm"])
        channels["chassis.stabilizer_nm"] = stabilizer_nm
        channels["chassis.lift_n"] = self._lift_n
        channels["chassis.ride_height"] = self.height_above_ground
        for number, ray in enumerate(self._caster.record(), 1):
            channels[f"ray{number}.compression"] = ray.compression
