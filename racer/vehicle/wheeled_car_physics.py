"""A car on four sprung wheels.

Pitch and roll are small, so a corner's height is z + x * pitch + y * roll, and its spring and damper give
the wheel's load. Tyre forces act at the ground, below the centre of mass, so they tip the body onto its
springs: that is weight transfer. The ground pushes square to itself, so a slope turns load into a pull.
"""

from collections.abc import Callable, Sequence
from math import atan, atan2, cos, hypot, radians, sin, tau
from typing import Final

from racer.api import WHEELS, Controls
from racer.files.faults import Fault
from racer.track.scalar_math import clamp
from racer.track.surfaces import Surface
from racer.track.terrain.ground import GroundQuery
from racer.vehicle.car_spec import CarSpec
from racer.vehicle.constants import DT, GRAVITY
from racer.vehicle.driveline_solver import Driveline
from racer.vehicle.drivetrain_channels import add_drivetrain_channels
from racer.vehicle.powertrain import RPM, Powertrain
from racer.vehicle.state_saving import Stateful
from racer.vehicle.vehicle import Vehicle
from racer.vehicle.wheel import CRAWL, Wheel

AIR_DENSITY: Final = 1.2
DAMPING_RATIO: Final = 0.65
TRAVEL_M: Final = 0.2
BUMP_STOP: Final = 6.0
"""The factor by which a spring stiffens when it is compressed past `TRAVEL_M`."""
MAX_LOAD_G: Final = 12.0
FLOOR_M: Final = 0.5
"""Maximum depth that the body can sink below its resting height, in metres. It is reached after a long fall,
or when a wall stops a car on a steep descent."""
MAX_TILT: Final = 0.9
AIR_LEVELLING: Final = 3.0
"""Rate at which an airborne car swings towards the ground's tilt, in rad/s, so it lands on its wheels."""
STEER_PAST_PEAK: Final = 0.55
"""Extra steering angle that full input allows, beyond the tightest turn that the tyres can hold.

It is a fraction of the slip angle at which the tyres grip best.
"""
MAX_YAW_STEP: Final = 1.6
"""A stability limit on tyre stiffness: the most that the tyres may change the yaw rate in one tick.

It is a multiple of the current yaw rate, so 1 would just stop the rotation. Near 2, the body would oscillate.
"""
MAX_SOLVES: Final = 3
"""Maximum number of times that the driveline is solved in one tick."""
_SOLVES: Final = tuple(range(MAX_SOLVES))
_SURFACE_LABELS: Final = [f"{name}.surface" for name in WHEELS]


class WheeledVehicle(Vehicle):
    """A vehicle with wheels, tyres and a powertrain."""

    STATE = (*Vehicle.STATE, "driveline", "powertrain", "rear_steer_angle")

    def __init__(
        self, spec: CarSpec, ground: GroundQuery, report: Callable[[Fault], None], seed: str = ""
    ) -> None:
        super().__init__(spec, ground, report, seed)
        grips = spec.tyre_kind.grips()
        self.wheels: tuple[Wheel, ...] = tuple(Wheel(sensed, grips) for sensed in self.signals.wheels)
        fl, fr, rl, rr = self.wheels
        self.driveline = Driveline((fl, fr, rl, rr))
        self.powertrain = Powertrain(self.driveline, self.hosts)
        self._apply_spec(spec)

    def _apply_spec(self, spec: CarSpec) -> None:
        body = spec.body
        tyres = spec.tyres
        self.powertrain.apply_spec(spec, self.signals)
        self.rear_steer_angle = 0.0
        to_rear = body.wheelbase_m * body.front_weight
        to_front = body.wheelbase_m - to_rear
        self.center_x = (to_front - to_rear) / 2
        for index, wheel in enumerate(self.wheels):
            front = index < 2
            left = index % 2 == 0
            wheel.x = to_front if front else -to_rear
            wheel.y = body.track_m / 2 if left else -body.track_m / 2
            wheel.radius = body.wheel_radius_m
            wheel.inertia = body.wheel_inertia_kg_m2
            wheel.rest_load = body.mass_kg * GRAVITY * (to_rear if front else to_front) / body.wheelbase_m / 2
            # Any stiffer, and four tyres together would overshoot the body's own velocity within a tick.
            turning = (wheel.x**2 + wheel.y**2) / body.yaw_inertia
            mobility = max(1 / body.mass_kg + turning, 2 * turning / MAX_YAW_STEP)
            wheel.max_stiffness = 1 / mobility / (2 * DT)
            if front:
                wheel.grips = spec.tyre_kind.grips(tyres.front_grip, tyres.front_stiffness)
            else:
                wheel.grips = spec.tyre_kind.grips(tyres.rear_grip, tyres.rear_stiffness)
            wheel.set_surface(wheel.surface)
        self._pitch_inertia = body.mass_kg * to_front * to_rear
        self._roll_inertia = body.mass_kg * body.track_m**2 / 5
        bounce = tau * body.spring_hz
        self._spring = bounce**2 / GRAVITY
        self._damper = 2 * DAMPING_RATIO * bounce / GRAVITY
        self._lock = radians(body.steering_lock_deg)
        # A schema's fields are slow to read, so the tick reads these copies.
        self._mass = body.mass_kg
        self._wheelbase = body.wheelbase_m
        self._track = body.track_m
        self._cog_height = body.cog_height_m
        self._resistance = body.rolling_resistance
        self._drag = 0.5 * AIR_DENSITY * body.drag_area_m2

    def place(self, x: float, y: float, heading: float, speed: float = 0.0, rescue: bool = False) -> None:
        super().place(x, y, heading, speed, rescue)
        self.powertrain.reset()
        self.powertrain.motors.reset(recharge=not rescue)
        self.driveline.reset(self.spec.body.idle_rpm / RPM if self.powertrain.has_engine else 0.0)
        self.rear_steer_angle = 0.0
        for wheel in self.wheels:
            wheel.reset(speed)
            height, _, _, surface = self.ground.at(*self.wheel_position(wheel))
            wheel.set_surface(surface)
            wheel.compression = height - self.z - wheel.x * self.pitch - wheel.y * self.roll
        if speed:
            self.powertrain.start_rolling(self.signals, speed)

    def wheel_position(self, wheel: Wheel) -> tuple[float, float]:
        """Return the world coordinates (x, y) of `wheel`, in metres."""
        c, s = self.cos, self.sin
        return self.x + wheel.x * c - wheel.y * s, self.y + wheel.x * s + wheel.y * c

    def grip_on(self, surface: Surface) -> float:
        return min(self.wheels[0].grips[surface.index].peak, self.wheels[2].grips[surface.index].peak)

    def steering_range(self) -> tuple[float, float]:
        """Return the front wheels' angles at full right and at full left steering, in radians.

        The range narrows with speed to what the tyres can use. It also shifts with the direction of travel,
        so that there is always steering left to catch a slide.
        """
        grip = self.wheels[0].grip
        speed = self.speed
        lock = self._lock
        if speed < 3.0:
            return -lock, lock
        reach = self._wheelbase * grip.peak * GRAVITY / (speed * speed) + STEER_PAST_PEAK * grip.peak_slip
        least = 0.7 * reach
        right = reach - self.slip_angle
        left = reach + self.slip_angle
        # Conditional expressions are quicker than `min` and `max`.
        right = right if right > least else least
        left = left if left > least else least
        right = right if right < lock else lock
        left = left if left < lock else lock
        return -right, left

    def angle_for(self, steer: float) -> float:
        """Return the front wheels' angle in radians for a `steer` input from -1 (right) to 1 (left)."""
        right, left = self.steering_range()
        if steer > 0.0:
            return steer * left
        return -steer * right if steer else 0.0

    def steer_for(self, angle: float) -> float:
        """Return the steering input (-1 to 1) that turns the front wheels nearest to `angle` radians."""
        right, left = self.steering_range()
        return clamp(angle / left if angle > 0 else -angle / right, -1.0, 1.0)

    @property
    def braking_g(self) -> float:
        body = self.spec.body
        return 0.9 * body.brake_nm / body.wheel_radius_m / (body.mass_kg * GRAVITY)

    def traction_loss(self) -> tuple[float, float, float]:
        fl, fr, rl, rr = self.wheels
        along = rl.grip.peak_slip_along
        across = rl.grip.peak_slip
        front = fl.sensed.slip + fr.sensed.slip
        rear = rl.sensed.slip + rr.sensed.slip
        scale = 2.0 * along * (1.0 + 8.0 / max(abs(self.speed), 1.0))
        slide = abs(atan2(rl.hub_y, max(abs(rl.hub_x), 4.0))) - atan(across)
        return max(front, rear) / scale, -min(front, rear) / (1.6 * along), max(0.0, slide)

    def step(self, controls: Controls, dt: float) -> None:
        signals = self._read_inputs(controls)
        power = self.powertrain
        line = self.driveline
        signals.steer_angle = self.steer_angle
        power.measure(signals)
        if power.controllers.hosts:
            power.controllers.run(signals, dt, self.held, self.stalled)
            self.rear_steer_angle = power.controllers.rear_steer
        angle = self.angle_for(signals.steer)
        self.steer_angle = angle
        steer_cos, steer_sin = cos(angle), sin(angle)
        self._touch_ground(steer_cos, steer_sin, dt)
        power.run_parts(signals, dt, self.held or self.stalled)
        fl, fr, rl, rr = self.wheels
        for _ in _SOLVES:
            line.solve(power.engine_nm, dt)
            # `|` does not short-circuit, and every wheel must compute its force.
            if not (fl.overshoots(dt) | fr.overshoots(dt) | rl.overshoots(dt) | rr.overshoots(dt)):
                break
        self._push_body(steer_cos, steer_sin, dt)
        motors = power.motors
        if motors.hosts:
            front_nm = motors.torque_at("motor_front")
            rear_nm = motors.torque_at("motor_rear")
            line.commit(dt, motors.torque_at("motor"), front_nm, rear_nm)
            motors.commit(dt)
        else:
            line.commit(dt)

    def _touch_ground(self, steer_cos: float, steer_sin: float, dt: float) -> None:
        """Find the surface, load and hub velocity of each wheel, and begin the wheel's tick."""
        x, y, z = self.x, self.y, self.z
        c, s = self.cos, self.sin
        pitch = self.pitch
        roll = self.roll
        speed = self.speed
        side_speed = self.side_speed
        yaw_rate = self.yaw_rate
        ground = self.ground
        spring = self._spring
        damper = self._damper / dt
        for wheel in self.wheels:
            wx, wy = wheel.x, wheel.y
            east, north = x + wx * c - wy * s, y + wx * s + wy * c
            height, wheel.slope_x, wheel.slope_y, surface = ground.at(east, north)
            if surface is not wheel.surface:
                wheel.set_surface(surface)
            compression = height - z - wx * pitch - wy * roll
            load_g = 1.0 + spring * compression
            if load_g > 0.0:
                damping = damper * (compression - wheel.compression)
                load_g += damping
                if compression > TRAVEL_M:
                    # A bump stop takes a landing's energy, and gives little of it back.
                    load_g += (BUMP_STOP if damping > 0.0 else 1.0) * spring * (compression - TRAVEL_M)
            wheel.compression = compression
            if load_g < 0.0:
                wheel.load = 0.0
            else:
                wheel.load = wheel.rest_load * (load_g if load_g < MAX_LOAD_G else MAX_LOAD_G)
            hub_x, hub_y = speed - yaw_rate * wy, side_speed + yaw_rate * wx
            if wx > 0.0:
                wheel.begin_tick(
                    hub_x * steer_cos + hub_y * steer_sin, hub_y * steer_cos - hub_x * steer_sin, dt
                )
            elif self.rear_steer_angle:
                along, across = _rotated(hub_x, hub_y, -self.rear_steer_angle)
                wheel.begin_tick(along, across, dt)
            else:
                wheel.begin_tick(hub_x, hub_y, dt)

    def _push_body(self, steer_cos: float, steer_sin: float, dt: float) -> None:
        """Apply the wheels' horizontal forces to `body`, and advance the car's height, pitch and roll.

        `steer_cos` and `steer_sin` are the cosine and sine of the front wheels' steering angle.
        """
        c, s = self.cos, self.sin
        resistance = self._resistance
        mass = self._mass
        fx = 0.0
        fy = 0.0
        yaw = 0.0
        lift = 0.0
        pitching = 0.0
        rolling = 0.0
        east = 0.0
        north = 0.0
        verge = 0.0
        for wheel in self.wheels:
            wheel.commit(dt)
            load = wheel.load
            hub = wheel.hub_x
            # Rolling resistance opposes the motion, and fades to nothing at rest.
            if hub > CRAWL:
                fade = 1.0
            elif hub < -CRAWL:
                fade = -1.0
            else:
                fade = hub / CRAWL
            along = wheel.force_x - resistance * wheel.rolling * load * fade
            across = wheel.force_y
            wx, wy = wheel.x, wheel.y
            if wx > 0.0:
                along, across = along * steer_cos - across * steer_sin, along * steer_sin + across * steer_cos
            elif self.rear_steer_angle:
                along, across = _rotated(along, across, self.rear_steer_angle)
            fx += along
            fy += across
            yaw += wx * across - wy * along
            lift += load
            if load:
                verge += wheel.drag
            pitching += wx * load
            rolling += wy * load
            east += wheel.slope_x * load
            north += wheel.slope_y * load

        tyres_east, tyres_north = fx * c - fy * s, fx * s + fy * c
        drag = self._drag * hypot(self.vx, self.vy)
        if verge:
            drag += self._verge_damping(verge / 4)
        force_east = tyres_east - east - drag * self.vx
        force_north = tyres_north - north - drag * self.vy
        body = self.body
        body.force_x, body.force_y = force_east, force_north
        body.torque = yaw
        self.accel_x = (force_east * c + force_north * s) / mass
        self.accel_y = (force_north * c - force_east * s) / mass

        self.airborne = lift == 0.0
        if self.airborne:
            self._level_in_flight(dt)
        else:
            # Cars here do not roll over: the tipping moment stops just short of lifting both inner wheels.
            most = 0.45 * lift * self._track
            self.roll_rate += (rolling + clamp(fy * self._cog_height, -most, most)) / self._roll_inertia * dt
            self.pitch_rate += (pitching + fx * self._cog_height) / self._pitch_inertia * dt
            lift += (tyres_east * east + tyres_north * north) / lift
        self.climb += (lift / mass - GRAVITY) * dt
        self.z += self.climb * dt
        if lift > 2.0 * mass * GRAVITY:
            self._keep_above_ground()
        self.pitch += self.pitch_rate * dt
        self.roll += self.roll_rate * dt
        if abs(self.pitch) > MAX_TILT or abs(self.roll) > MAX_TILT:
            self.pitch = clamp(self.pitch, -MAX_TILT, MAX_TILT)
            self.roll = clamp(self.roll, -MAX_TILT, MAX_TILT)
            self.pitch_rate = 0.0
            self.roll_rate = 0.0

    def _keep_above_ground(self) -> None:
        """Stop the body from sinking more than `FLOOR_M` below its resting height, without a bounce.

        This acts only when the springs have failed to hold the body up.
        """
        height, east, north, _ = self.ground.at(self.x, self.y)
        if self.z < height - FLOOR_M:
            self.z = height - FLOOR_M
            self.climb = max(self.climb, east * self.vx + north * self.vy)

    def _level_in_flight(self, dt: float) -> None:
        wheel = self.wheels[0]
        rate = AIR_LEVELLING
        pitch = clamp(wheel.slope_x * self.cos + wheel.slope_y * self.sin, -0.2, 0.2)
        roll = clamp(wheel.slope_y * self.cos - wheel.slope_x * self.sin, -0.2, 0.2)
        self.pitch_rate += (rate * (pitch - self.pitch) - 2 * self.pitch_rate) * rate * dt
        self.roll_rate += (rate * (roll - self.roll) - 2 * self.roll_rate) * rate * dt

    def state_children(self) -> Sequence[Stateful]:
        return self.wheels

    def labels(self) -> dict[str, str]:
        labels = super().labels()
        for name, wheel in zip(_SURFACE_LABELS, self.wheels, strict=True):
            labels[name] = wheel.surface.id
        return labels

    def _add_channels(self, channels: dict[str, float]) -> None:
        add_drivetrain_channels(
            channels, self.driveline, self.powertrain, self.hosts, self.steer_angle, self.rear_steer_angle
        )


def _rotated(x: float, y: float, angle: float) -> tuple[float, float]:
    c, s = cos(angle), sin(angle)
    return x * c - y * s, x * s + y * c
