"""What both hover models share: thrust, steering and traction."""

from math import exp

from racer.api import Chassis, ChassisCommand, Handling, RayHit, Signals, clamp

G = 9.81
TARMAC_GRIP = 1.17
DOWN = (0.0, 0.0, -1.0)
GROUND_REACH = 1.5
"""The centre ray's length, as a multiple of a lifting ray's. If that ray misses, the craft is airborne."""
LOCK_S = 0.25
"""The displayed lock is the share of sideways speed that traction removes in this many seconds."""
STOP_RATE = 20.0
"""Damping rate of the brake near rest, in 1/s. A constant force would shake the craft back and forth."""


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
        """Return a command with every force except lift. `ground` is the centre ray's hit, if any."""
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
        """Return a cushion's lift in newtons, given its compression now and in the tick `before`.

        The damping acts on the compression, not the height, or the craft would bottom out on a climb.
        """
        if not compression:
            return 0.0
        rate = 0.0 if before is None else (compression - before) / dt
        lift: float = compression * self.params.strength_n + rate * self.params.damping_n_s
        return max(0.0, lift)
