"""A hover craft chassis that is lifted by an air cushion at each of its four corners.

It casts seven rays to find the ground: one for each cushion, one from the centre, and one from an outrigger
on each side. A stabilizer uses the outriggers' rays to right a tipped hull.
"""

from math import atan2, copysign, cos, degrees, radians, sin

from racer.api import ChassisCommand, Force, Signals

from .drive import DOWN, GROUND_REACH, HoverDrive

CORNER = 0.42
"""Each cushion's offset from the centre, as a share of the hull's length and width."""
MAST_M = 0.9
"""Height above the hull's centre at which the stabilizer's two rays start, in metres.

They start high so that they still hit the ground when the hull is tipped.
"""
SPLAY = radians(25)
"""The angle in radians by which each of the stabilizer's two rays leans outward from straight down."""
OUTRIGGER_RAY_M = 5.0
AIR_DAMPING = 4.0
"""Damping of pitch and roll, in 1/s. It stops the craft tumbling even in the air."""


class HoverCorner(HoverDrive):
    def reset(self) -> None:
        x, y = CORNER * self.car.length_m, CORNER * self.car.width_m
        self.corners = [(x, y, 0.0), (x, -y, 0.0), (-x, y, 0.0), (-x, -y, 0.0)]
        self.before: list[float | None] = [None] * 4
        """How far each air cushion was compressed in the previous tick, 0..1, or None at first."""

    def update(self, signals: Signals, dt: float) -> ChassisCommand:
        hull = signals.hull
        length = self.params.ray_length_m
        command = self.drive(signals, hull.ray((0.0, 0.0, 0.0), GROUND_REACH * length))
        forces = []
        for index, corner in enumerate(self.corners):
            hit = hull.ray(corner, length, DOWN)
            compression = 1.0 - hit.distance / length if hit else 0.0
            lift = self.lift(compression, self.before[index], dt)
            forces.append(Force(corner, (0.0, 0.0, lift)))
            self.before[index] = compression
        if righting := self.stabilize(signals, command):
            forces.append(righting)
        command.forces = forces

        # In the air, a spring levels the hull, as the cushions do on the ground.
        spring = AIR_DAMPING / 2 if command.airborne else 0.0
        pitch_inertia = self.car.mass_kg * self.car.length_m**2 / 12
        roll_inertia = self.car.mass_kg * self.car.width_m**2 / 8
        command.pitch_nm = -pitch_inertia * AIR_DAMPING * (hull.pitch_rate + spring * hull.pitch)
        command.roll_nm = -roll_inertia * AIR_DAMPING * (hull.roll_rate + spring * hull.roll)
        return command

    def stabilize(self, signals: Signals, command: ChassisCommand) -> Force | None:
        """Return the force that pushes a tipped hull upright, or None if no force is needed.

        A ray is cast down and outward on each side, and the force pushes back along the shorter ray. The rays
        cannot tell a wall from rising ground. The force's torque is stored in `command.stabilizer_nm`.
        """
        p = self.params
        out, down = sin(SPLAY), cos(SPLAY)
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
