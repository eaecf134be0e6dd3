"""A hover craft on four cushions, with a stabilizer on two outriggers. Seven rays in all."""

from math import atan2, copysign, cos, degrees, radians, sin

from racer.api import ChassisCommand, Force, Signals

from .drive import DOWN, GROUND_REACH, HoverDrive

CORNER = 0.42
"""Where the corners are, as a share of the hull's length and width."""
MAST_M = 0.9
"""The outriggers' rays start this high, so that they still see the ground when it is tipped."""
SPLAY = radians(25)
OUTRIGGER_RAY_M = 5.0
AIR_DAMPING = 4.0
"""1/s. With nothing to push on, tumbling still dies away."""


class HoverCorner(HoverDrive):
    def reset(self) -> None:
        x, y = CORNER * self.car.length_m, CORNER * self.car.width_m
        self.corners = [(x, y, 0.0), (x, -y, 0.0), (-x, y, 0.0), (-x, -y, 0.0)]
        self.before: list[float | None] = [None] * 4

    def update(self, signals: Signals, dt: float) -> ChassisCommand:
        hull, length = signals.hull, self.params.ray_length_m
        command = self.drive(signals, hull.ray((0.0, 0.0, 0.0), GROUND_REACH * length))
        command.forces = forces = []
        for index, corner in enumerate(self.corners):
            hit = hull.ray(corner, length, DOWN)
            compression = 1.0 - hit.distance / length if hit else 0.0
            forces.append(Force(corner, (0.0, 0.0, self.lift(compression, self.before[index], dt))))
            self.before[index] = compression
        if righting := self.stabilize(signals, command):
            forces.append(righting)
        # Air holds its nose and wings level, as the cushions do on the ground.
        level, car = AIR_DAMPING / 2 * command.airborne, self.car
        command.pitch_nm = (
            -car.mass_kg * car.length_m**2 / 12 * AIR_DAMPING * (hull.pitch_rate + level * hull.pitch)
        )
        command.roll_nm = (
            -car.mass_kg * car.width_m**2 / 8 * AIR_DAMPING * (hull.roll_rate + level * hull.roll)
        )
        return command

    def stabilize(self, signals: Signals, command: ChassisCommand) -> Force | None:
        """Push back along the shorter outrigger ray. It cannot tell a wall from the ground rising."""
        p, out, down = self.params, sin(SPLAY), cos(SPLAY)
        hits = [
            signals.hull.ray((0.0, side * p.outrigger_m, MAST_M), OUTRIGGER_RAY_M, (0.0, side * out, -down))
            for side in (1.0, -1.0)
        ]
        left, right = (hit.distance if hit else OUTRIGGER_RAY_M for hit in hits)
        tip = atan2((left - right) * down, 2 * p.outrigger_m + (left + right) * out)
        push = p.stabilizer_n * max(0.0, abs(tip) - radians(p.tip_limit_deg))
        self.publish(tip=degrees(tip), stabilizing=push > 0)
        if not push:
            return None
        low_side = -copysign(1.0, tip)
        command.stabilizer_nm = push * (p.outrigger_m * down + MAST_M * out)
        return Force((0.0, low_side * p.outrigger_m, MAST_M), (0.0, -low_side * out * push, down * push))
