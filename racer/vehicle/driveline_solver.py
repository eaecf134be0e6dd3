"""The solver: five spinning shafts, tied by friction clutches.

The shafts are the engine and four wheels. With final drive f, the centre's outputs turn at
F = f (fl + fr) / 2 and R = f (rl + rr) / 2. Each clutch or brake wants one slip speed C to be zero:

    engine clutch    C = engine - ratio (s F + (1 - s) R)      s is the centre's split
    centre           C = a F - b R                             a = b = 1, unless it vectors
    front, rear      C = a left - b right
    each brake       C = wheel

C is linear in the speeds, C = sum(j w). An impulse P on that clutch changes each speed by -j P / I, so the
impulse that stops the slip is C / sum(j² / I). Its total over the tick is clamped to capacity * dt: a
clutch holds exactly if it can, slips at exactly its capacity if it cannot, and only ever removes energy.
Pushing through the engine clutch's j is what splits torque s to (1 - s), so a differential needs no more.

A viscous clutch has P = damping * C * dt at the end of the tick. That adds softness = 1 / (damping * dt):
the step in P is (C - softness * P) / (sum(j² / I) + softness).

The clutches share shafts, so they are solved in turn, starting from the last tick's impulses, until none
moves (Gauss-Seidel). A tyre enters as a larger inertia and a shifted starting speed: see wheel.py.
So does a motor's torque: see motors.py.
"""

from typing import Final

from racer.api import DiffCommand
from racer.track.scalar_math import clamp
from racer.vehicle.state_saving import Stateful
from racer.vehicle.wheel import Wheel

TOLERANCE: Final = 0.001
"""The driveline solver's convergence threshold, in rad/s.

It stops iterating when one pass over all the clutches corrects less than this much slip in total.
"""
MAX_PASSES: Final = 20
_PASSES: Final = tuple(range(MAX_PASSES))
HOLDING_SLIP: Final = 0.05
"""Slip speed below which a clutch counts as holding rather than slipping, in rad/s."""


class Clutch(Stateful):
    """A differential's friction clutch: its settings for this tick, and the torque that it carried."""

    STATE = ("limit", "softness", "impulse", "slip", "input_nm", "first_nm", "second_nm", "clutch_nm")

    def __init__(self) -> None:
        self.limit = 0.0
        """Maximum impulse that the clutch can carry in this tick, in N m s."""
        self.softness = 0.0
        self.first = 1.0
        """The factor `a` in the clutch's slip, `a * first output's speed - b * second output's speed`.

        The first output is the left wheel, or the front axle for a centre differential. The factor is 1
        unless the differential asks for a speed ratio other than 1.
        """
        self.second = 1.0
        """The factor `b` in the clutch's slip, `a * first output's speed - b * second output's speed`.

        The second output is the right wheel, or the rear axle for a centre differential. The factor is 1
        unless the differential asks for a speed ratio other than 1.
        """
        self.impulse = 0.0
        self.slip = 0.0
        self.input_nm = 0.0
        self.first_nm = 0.0
        self.second_nm = 0.0
        self.clutch_nm = 0.0

    def set(self, command: DiffCommand, dt: float) -> None:
        """Set the clutch's limit, softness and speed ratio for this tick from a differential's command."""
        damping = command.damping_nm_s
        self.limit = command.capacity_nm * dt
        if damping is None:
            self.softness = 0.0
        elif damping > 1e-6:
            self.softness = 1.0 / (damping * dt)
        else:
            self.limit = 0.0
            self.softness = 0.0
        self.first = 2.0 / (1.0 + command.speed_ratio)
        self.second = 2.0 - self.first

    def record_torques(self, input_nm: float, split: float, dt: float) -> None:
        """Record the torque that each of the differential's two outputs received in this tick.

        `split` is the first output's share of the input torque, `input_nm`. The torque that the clutch moved
        between the outputs comes from its solved `impulse`.
        """
        transfer_nm = self.impulse / dt
        self.clutch_nm = transfer_nm
        self.input_nm = input_nm
        self.first_nm = split * input_nm - self.first * transfer_nm
        self.second_nm = (1.0 - split) * input_nm + self.second * transfer_nm

    @property
    def holding(self) -> bool:
        """Whether the clutch is engaged and not slipping. A viscous clutch never counts as holding."""
        return self.limit > 0.0 and not self.softness and abs(self.slip) < HOLDING_SLIP


class Driveline(Stateful):
    """One car's shafts and clutches. Set the public fields, call `solve` once or more, then `commit`."""

    STATE = ("center", "front", "rear", "ratio", "split", "clutch_impulse", "engine_speed", "per_second")

    def __init__(self, wheels: tuple[Wheel, Wheel, Wheel, Wheel]) -> None:
        self.wheels = wheels
        self.center = Clutch()
        self.front = Clutch()
        self.rear = Clutch()
        self.engine_inertia = 1.0
        self.final_drive = 1.0
        self.ratio = 0.0
        self.split = 0.5
        self.clutch_limit = 0.0
        """Maximum impulse that the engine clutch can carry in this tick, in N m s."""
        self.clutch_impulse = 0.0
        self.engine_speed = 0.0
        """The engine's speed in rad/s."""
        self.per_second = 0.0
        """1 / dt of the last tick. Multiply one of that tick's impulses by this to get a torque."""
        self._solved_engine_speed = 0.0

    def reset(self, engine_speed: float) -> None:
        """Reset every clutch to carry no torque, and set the engine's speed in rad/s."""
        self.center = Clutch()
        self.front = Clutch()
        self.rear = Clutch()
        self.clutch_impulse = 0.0
        self.engine_speed = engine_speed

    def solve(self, engine_nm: float, dt: float) -> None:
        """Find each wheel's `solved_spin` at the end of the tick.

        This is the hottest code in the game, so it is written out in local variables, with no helper calls.
        Their names follow the module docstring:

            w is a shaft's speed, and m its mobility (1 / I). e is the engine, and 0 to 3 are the wheels.
            p is a clutch's impulse, and k its sum(j² / I) + softness. e is the engine clutch, and c, f and r
            are the centre, front and rear differentials.
            ef, er, cf, cr, fa, fb, ra and rb are the factors j of those four clutches.
            b is a brake's impulse, and l its limit.
        """
        fl, fr, rl, rr = self.wheels
        center = self.center
        front = self.front
        rear = self.rear
        me = 1.0 / self.engine_inertia
        m0 = fl.mobility
        m1 = fr.mobility
        m2 = rl.mobility
        m3 = rr.mobility
        half = 0.5 * self.final_drive
        ef = self.ratio * half * self.split
        er = self.ratio * half - ef
        cf = half * center.first
        cr = half * center.second
        fa = front.first
        fb = front.second
        ra = rear.first
        rb = rear.second
        limit_e = self.clutch_limit
        limit_c = center.limit
        limit_f = front.limit
        limit_r = rear.limit
        soft_c = center.softness
        soft_f = front.softness
        soft_r = rear.softness
        ke = me + ef * ef * (m0 + m1) + er * er * (m2 + m3)
        kc = cf * cf * (m0 + m1) + cr * cr * (m2 + m3) + soft_c
        kf = fa * fa * m0 + fb * fb * m1 + soft_f
        kr = ra * ra * m2 + rb * rb * m3 + soft_r
        l0 = fl.brake_limit
        l1 = fr.brake_limit
        l2 = rl.brake_limit
        l3 = rr.brake_limit
        braking = l0 or l1 or l2 or l3

        pe = self.clutch_impulse if limit_e else 0.0
        pc = center.impulse if limit_c else 0.0
        pf = front.impulse if limit_f else 0.0
        pr = rear.impulse if limit_r else 0.0
        b0 = 0.0
        b1 = 0.0
        b2 = 0.0
        b3 = 0.0
        if braking:
            b0 = fl.brake_impulse
            b1 = fr.brake_impulse
            b2 = rl.brake_impulse
            b3 = rr.brake_impulse
        to_front = ef * pe - cf * pc
        to_rear = er * pe + cr * pc
        we = self.engine_speed + (engine_nm * dt - pe) * me
        w0 = fl.free_spin + (to_front - fa * pf - b0) * m0
        w1 = fr.free_spin + (to_front + fb * pf - b1) * m1
        w2 = rl.free_spin + (to_rear - ra * pr - b2) * m2
        w3 = rr.free_spin + (to_rear + rb * pr - b3) * m3

        for _ in _PASSES:
            moved = 0.0
            if limit_e:
                p = pe + (we - ef * (w0 + w1) - er * (w2 + w3)) / ke
                if p > limit_e:
                    p = limit_e
                elif p < -limit_e:
                    p = -limit_e
                step = p - pe
                pe = p
                we -= step * me
                to_front = step * ef
                to_rear = step * er
                w0 += to_front * m0
                w1 += to_front * m1
                w2 += to_rear * m2
                w3 += to_rear * m3
                moved = abs(step) * ke
            if limit_c:
                p = pc + (cf * (w0 + w1) - cr * (w2 + w3) - soft_c * pc) / kc
                if p > limit_c:
                    p = limit_c
                elif p < -limit_c:
                    p = -limit_c
                step = p - pc
                pc = p
                to_front = step * cf
                to_rear = step * cr
                w0 -= to_front * m0
                w1 -= to_front * m1
                w2 += to_rear * m2
                w3 += to_rear * m3
                moved += abs(step) * kc
            if limit_f:
                p = pf + (fa * w0 - fb * w1 - soft_f * pf) / kf
                if p > limit_f:
                    p = limit_f
                elif p < -limit_f:
                    p = -limit_f
                step = p - pf
                pf = p
                w0 -= step * fa * m0
                w1 += step * fb * m1
                moved += abs(step) * kf
            if limit_r:
                p = pr + (ra * w2 - rb * w3 - soft_r * pr) / kr
                if p > limit_r:
                    p = limit_r
                elif p < -limit_r:
                    p = -limit_r
                step = p - pr
                pr = p
                w2 -= step * ra * m2
                w3 += step * rb * m3
                moved += abs(step) * kr
            if braking:
                p = b0 + w0 / m0
                if p > l0:
                    p = l0
                elif p < -l0:
                    p = -l0
                d0 = (p - b0) * m0
                w0 -= d0
                b0 = p

                p = b1 + w1 / m1
                if p > l1:
                    p = l1
                elif p < -l1:
                    p = -l1
                d1 = (p - b1) * m1
                w1 -= d1
                b1 = p

                p = b2 + w2 / m2
                if p > l2:
                    p = l2
                elif p < -l2:
                    p = -l2
                d2 = (p - b2) * m2
                w2 -= d2
                b2 = p

                p = b3 + w3 / m3
                if p > l3:
                    p = l3
                elif p < -l3:
                    p = -l3
                d3 = (p - b3) * m3
                w3 -= d3
                b3 = p

                moved += abs(d0) + abs(d1) + abs(d2) + abs(d3)
            if moved < TOLERANCE:
                break
        else:
            # The passes did not converge, so the last tick's impulses may still be too large. Scale the
            # solution back until it adds no energy.
            free = (self.engine_speed + engine_nm * dt * me, *(wheel.free_spin for wheel in self.wheels))
            share = _energy_safe_share(free, (we, w0, w1, w2, w3), (me, m0, m1, m2, m3))
            we = free[0] + share * (we - free[0])
            w0 = free[1] + share * (w0 - free[1])
            w1 = free[2] + share * (w1 - free[2])
            w2 = free[3] + share * (w2 - free[3])
            w3 = free[4] + share * (w3 - free[4])
            pe *= share
            pc *= share
            pf *= share
            pr *= share
            b0 *= share
            b1 *= share
            b2 *= share
            b3 *= share

        self._solved_engine_speed = we
        self.clutch_impulse = pe
        center.impulse = pc
        front.impulse = pf
        rear.impulse = pr
        fl.solved_spin = w0
        fl.brake_impulse = b0
        fr.solved_spin = w1
        fr.brake_impulse = b1
        rl.solved_spin = w2
        rl.brake_impulse = b2
        rr.solved_spin = w3
        rr.brake_impulse = b3
        center.slip = cf * (w0 + w1) - cr * (w2 + w3)
        front.slip = fa * w0 - fb * w1
        rear.slip = ra * w2 - rb * w3

    def commit(self, dt: float, shaft_nm: float = 0.0, front_nm: float = 0.0, rear_nm: float = 0.0) -> None:
        """Accept the last solution, and record the torque that passed through each differential.

        `shaft_nm`, `front_nm` and `rear_nm` are the torques of any motors on the propshaft and on each axle.
        """
        self.engine_speed = self._solved_engine_speed
        self.per_second = 1.0 / dt
        center = self.center
        center.record_torques(self.clutch_impulse * self.ratio / dt + shaft_nm, self.split, dt)
        self.front.record_torques(center.first_nm * self.final_drive + front_nm, 0.5, dt)
        self.rear.record_torques(center.second_nm * self.final_drive + rear_nm, 0.5, dt)


def _energy_safe_share(
    free: tuple[float, ...], solved: tuple[float, ...], mobilities: tuple[float, ...]
) -> float:
    """Return how much of the solver's change in shaft speeds can be applied without adding energy.

    `free` and `solved` are the speeds before and after the clutches act, and `mobilities` is 1 / inertia for
    each shaft. The result is a fraction from 0 to 1.

    A fraction x changes the kinetic energy by x * linear + x² * square / 2, which must not be positive.
    """
    linear = 0.0
    square = 0.0
    for before, after, mobility in zip(free, solved, mobilities, strict=True):
        linear += before * (after - before) / mobility
        square += (after - before) ** 2 / mobility
    return clamp(-2.0 * linear / square) if square else 1.0
