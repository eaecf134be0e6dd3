"""What both hover models share: thrust, steering and traction."""

from math import exp

from racer.api import Chassis, ChassisCommand, Handling, RayHit, Signals, clamp

G = 9.81
TARMAC_GRIP = 1.17
DOWN = (0.0, 0.0, -1.0)
GROUND_REACH = 1.5
"""The length of the ray cast down from the hull's centre, as a multiple of `ray_length_m`.

If that ray hits nothing, the craft is airborne.
"""
LOCK_S = 0.25
"""The time span in seconds that is used to express a hover craft's traction as a 0..1 `lock`.

The `lock`, which is only for display, is the share of sideways speed that traction removes in this time.
"""
STOP_RATE = 20.0
"""The brake's deceleration for each m/s of speed when the craft has almost stopped, in 1/s.

The brake fades with speed because a constant force would shake the craft back and forth.
"""


class HoverDrive(Chassis):
    def surface_scale(self, grip: float) -> float:
        """Return the traction on ground with this `grip`, relative to tarmac."""
        return float((grip / TARMAC_GRIP) ** self.params.surface_exponent)

    def handling(self, grip: float) -> Handling:
        p = self.params
        scale = self.surface_scale(grip)
        return Handling(
            cornering_g=min(p.max_traction_g, p.traction_per_s / 2) * scale,
            braking_g=p.brake_n / (self.car.mass_kg * G),
            yaw_rate=p.steering_nm / p.yaw_damping_nm_s,
            traction=p.traction_per_s * scale,
        )

    def drive(self, signals: Signals, ground: RayHit | None) -> ChassisCommand:
        """Return a command with the craft's thrust, drag, steering and traction, but no lift.

        `ground` is where the ray from the hull's centre hit the ground, or None if the craft is airborne.
        """
        p = self.params
        mass = self.car.mass_kg
        slide = signals.hull.side_speed
        thrust = signals.throttle * p.thrust_n * (-p.reverse_share if signals.reverse else 1.0)
        thrust -= signals.brake * clamp(mass * STOP_RATE * signals.speed, -p.brake_n, p.brake_n)
        steering = signals.steer * p.steering_nm
        if ground is None:
            self.mode = "no traction"
            traction = 0.0
            thrust *= p.air_thrust
            steering *= p.air_steering
        else:
            self.mode = "drifting" if signals.handbrake > 0.5 else f"over {ground.surface}"
            traction = min(p.traction_per_s, p.max_traction_g * G / max(abs(slide), 0.01))
            traction *= self.surface_scale(ground.grip) * (1.0 - signals.handbrake)
        return ChassisCommand(
            thrust_n=thrust,
            drag_n=p.linear_damping_n_s_m * signals.speed,
            side_n=-(mass * traction + p.linear_damping_n_s_m) * slide,
            yaw_nm=steering,
            yaw_drag_nm=p.yaw_damping_nm_s * signals.yaw_rate,
            lock=1.0 - exp(-traction * LOCK_S),
            airborne=ground is None,
        )

    def lift(self, compression: float, before: float | None, dt: float) -> float:
        """Return the lift of one air cushion in newtons, modelled as a spring with a damper.

        `compression` is 0..1, and `before` is its value in the previous tick, if any. The damper acts on the
        change in compression, not in the craft's height, or the craft would hit the ground on a climb.
        """
        if not compression:
            return 0.0
        rate = 0.0 if before is None else (compression - before) / dt
        lift: float = compression * self.params.strength_n + rate * self.params.damping_n_s
        return max(0.0, lift)
