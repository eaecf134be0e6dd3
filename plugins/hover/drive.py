"""What both hover models share: thrust, steering and traction."""

from math import exp

from racer.api import Chassis, ChassisCommand, Handling, RayHit, Signals, clamp

G = 9.81
TARMAC_GRIP = 1.17
DOWN = (0.0, 0.0, -1.0)
GROUND_REACH = 1.5
"""The centre ray is this many times the length of a lifting ray. Beyond it, the craft is airborne."""
LOCK_S = 0.25
"""Lock is the share of sideways speed that traction removes in this time."""
STOP_RATE = 20.0
"""1/s. Near rest the brake holds like a stiff damper, instead of shaking back and forth."""


class HoverDrive(Chassis):
    def surface_scale(self, grip: float) -> float:
        return float((grip / TARMAC_GRIP) ** self.params.surface_exponent)

    def handling(self, grip: float) -> Handling:
        p, scale = self.params, self.surface_scale(grip)
        return Handling(
            cornering_g=min(p.max_traction_g, p.traction_per_s / 2) * scale,
            braking_g=p.brake_n / (self.car.mass_kg * G),
            yaw_rate=p.steering_nm / p.yaw_damping_nm_s,
            traction=p.traction_per_s * scale,
        )

    def drive(self, signals: Signals, ground: RayHit | None) -> ChassisCommand:
        """Everything but lift. `ground` is what the centre ray found."""
        p, mass, slide = self.params, self.car.mass_kg, signals.hull.side_speed
        thrust = signals.throttle * p.thrust_n * (-p.reverse_share if signals.reverse else 1.0)
        thrust -= signals.brake * clamp(mass * STOP_RATE * signals.speed, -p.brake_n, p.brake_n)
        steering = signals.steer * p.steering_nm
        if ground is None:
            self.mode, traction = "no traction", 0.0
            thrust, steering = thrust * p.air_thrust, steering * p.air_steering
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
        """A cushion's push. It damps the compression, not the height, or it would bottom out on a climb."""
        rate = 0.0 if before is None else (compression - before) / dt
        return (
            max(0.0, compression * self.params.strength_n + rate * self.params.damping_n_s)
            if compression
            else 0.0
        )
