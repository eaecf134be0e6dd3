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
So does a motor's torque: see motors_and_battery.py.
"""

from typing import Final

from racer.api import DiffCommand
from racer.track.scalar_math import clamp
from racer.vehicle.state_saving import Stateful
from racer.vehicle.wheel import Wheel

TOLERANCE: Final = 0.001
"""rad/s of slip that the last pass may still have corrected."""
MAX_PASSES: Final = 20
_PASSES: Final = tuple(range(MAX_PASSES))
HOLDING_SLIP: Final = 0.05
"""rad/s under which a clutch counts as holding."""


class Clutch(Stateful):
    """A differential's friction clutch: its setting for this tick, and what it carried."""

    STATE = ("limit", "softness", "impulse", "slip", "input_nm", "first_nm", "second_nm", "clutch_nm")

    def __init__(self) -> None:
        self.limit = 0.0
        """The most impulse, N m s."""
        self.softness = 0.0
        self.first = self.second = 1.0
        """a and b above."""
        self.impulse = 0.0
        self.slip = 0.0
        self.input_nm = self.first_nm = self.second_nm = self.clutch_nm = 0.0

    def set(self, command: DiffCommand, dt: float) -> None:
        """Take a part's command."""
        damping = command.damping_nm_s
        self.limit = command.capacity_nm * dt
        if damping is None:
            self.softness = 0.0
        elif damping > 1e-6:
            self.softness = 1.0 / (damping * dt)
        else:
            self.limit = self.softness = 0.0
        self.first = 2.0 / (1.0 + command.speed_ratio)
        self.second = 2.0 - self.first

    def account(self, input_nm: float, split: float, dt: float) -> None:
        """Work out what each output really received."""
        self.clutch_nm = moved = self.impulse / dt
        self.input_nm = input_nm
        self.first_nm = split * input_nm - self.first * moved
        self.second_nm = (1.0 - split) * input_nm + self.second * moved

    @property
    def holding(self) -> bool:
        """It is clamped, and its outputs turn together."""
        return self.limit > 0.0 and not self.softness and abs(self.slip) < HOLDING_SLIP


class Driveline(Stateful):
    """One car's shafts and clutches. Set the public fields, call `solve` once or more, then `commit`."""

    STATE = ("center", "front", "rear", "ratio", "split", "clutch_impulse", "engine_speed", "per_second")

    def __init__(self, wheels: tuple[Wheel, Wheel, Wheel, Wheel]) -> None:
        self.wheels = wheels
        self.center, self.front, self.rear = Clutch(), Clutch(), Clutch()
        self.engine_inertia = 1.0
        self.final_drive = 1.0
        self.ratio = 0.0
        self.split = 0.5
        self.clutch_limit = 0.0
        """The most impulse that the engine clutch carries."""
        self.clutch_impulse = 0.0
        self.engine_speed = 0.0
        """rad/s."""
        self.per_second = 0.0
        """Turns the last tick's impulses into torques."""
        self._solved_engine_speed = 0.0

    def rest(self, engine_speed: float) -> None:
        """Forget all that the clutches were carrying."""
        self.center, self.front, self.rear = Clutch(), Clutch(), Clutch()
        self.clutch_impulse = 0.0
        self.engine_speed = engine_speed

    def solve(self, engine_nm: float, dt: float) -> None:
        """Find each wheel's `solved_spin` at the end of the tick.

        It is the hottest code in the game, so it is written out in local variables. Its usual path assigns
        at most three to a line, since CPython would make a tuple.
        """
        fl, fr, rl, rr = self.wheels
        center, front, rear = self.center, self.front, self.rear
        me, m0, m1 = 1.0 / self.engine_inertia, fl.mobility, fr.mobility
        m2, m3 = rl.mobility, rr.mobility
        half = 0.5 * self.final_drive
        ef = self.ratio * half * self.split
        er = self.ratio * half - ef
        cf, cr = half * center.first, half * center.second
        fa, fb = front.first, front.second
        ra, rb = rear.first, rear.second
        limit_e, limit_c = self.clutch_limit, center.limit
        limit_f, limit_r = front.limit, rear.limit
        soft_c, soft_f, soft_r = center.softness, front.softness, rear.softness
        ke = me + ef * ef * (m0 + m1) + er * er * (m2 + m3)
        kc = cf * cf * (m0 + m1) + cr * cr * (m2 + m3) + soft_c
        kf = fa * fa * m0 + fb * fb * m1 + soft_f
        kr = ra * ra * m2 + rb * rb * m3 + soft_r
        l0, l1 = fl.brake_limit, fr.brake_limit
        l2, l3 = rl.brake_limit, rr.brake_limit
        braking = l0 or l1 or l2 or l3

        pe = self.clutch_impulse if limit_e else 0.0
        pc = center.impulse if limit_c else 0.0
        pf = front.impulse if limit_f else 0.0
        pr = rear.impulse if limit_r else 0.0
        b0 = b1 = b2 = b3 = 0.0
        if braking:
            b0, b1 = fl.brake_impulse, fr.brake_impulse
            b2, b3 = rl.brake_impulse, rr.brake_impulse
        to_front, to_rear = ef * pe - cf * pc, er * pe + cr * pc
        we = self.engine_speed + (engine_nm * dt - pe) * me
        w0 = fl.free_spin + (to_front - fa * pf - b0) * m0
        w1 = fr.free_spin + (to_front + fb * pf - b1) * m1
        w2 = rl.free_spin + (to_rear - ra * pr - b2) * m2
        w3 = rr.free_spin + (to_rear + rb * pr - b3) * m3

        for _ in _PASSES:
            moved = 0.0
            if limit_e:
                p = pe + (we - ef * (w0 + w1) - er * (w2 + w3)) / ke
                p = limit_e if p > limit_e else -limit_e if p < -limit_e else p
                step, pe = p - pe, p
                we -= step * me
                to_front, to_rear = step * ef, step * er
                w0 += to_front * m0
                w1 += to_front * m1
                w2 += to_rear * m2
                w3 += to_rear * m3
                moved = abs(step) * ke
            if limit_c:
                p = pc + (cf * (w0 + w1) - cr * (w2 + w3) - soft_c * pc) / kc
                p = limit_c if p > limit_c else -limit_c if p < -limit_c else p
                step, pc = p - pc, p
                to_front, to_rear = step * cf, step * cr
                w0 -= to_front * m0
                w1 -= to_front * m1
                w2 += to_rear * m2
                w3 += to_rear * m3
                moved += abs(step) * kc
            if limit_f:
                p = pf + (fa * w0 - fb * w1 - soft_f * pf) / kf
                p = limit_f if p > limit_f else -limit_f if p < -limit_f else p
                step, pf = p - pf, p
                w0 -= step * fa * m0
                w1 += step * fb * m1
                moved += abs(step) * kf
            if limit_r:
                p = pr + (ra * w2 - rb * w3 - soft_r * pr) / kr
                p = limit_r if p > limit_r else -limit_r if p < -limit_r else p
                step, pr = p - pr, p
                w2 -= step * ra * m2
                w3 += step * rb * m3
                moved += abs(step) * kr
            if braking:
                p0, p1 = b0 + w0 / m0, b1 + w1 / m1
                p2, p3 = b2 + w2 / m2, b3 + w3 / m3
                p0 = l0 if p0 > l0 else -l0 if p0 < -l0 else p0
                p1 = l1 if p1 > l1 else -l1 if p1 < -l1 else p1
                p2 = l2 if p2 > l2 else -l2 if p2 < -l2 else p2
                p3 = l3 if p3 > l3 else -l3 if p3 < -l3 else p3
                d0, d1 = (p0 - b0) * m0, (p1 - b1) * m1
                d2, d3 = (p2 - b2) * m2, (p3 - b3) * m3
                w0, b0 = w0 - d0, p0
                w1, b1 = w1 - d1, p1
                w2, b2 = w2 - d2, p2
                w3, b3 = w3 - d3, p3
                moved += abs(d0) + abs(d1) + abs(d2) + abs(d3)
            if moved < TOLERANCE:
                break
        else:
            # Out of passes, the last tick's impulses may still be too large. That must not add energy.
            free = (self.engine_speed + engine_nm * dt * me, *(wheel.free_spin for wheel in self.wheels))
            share = _harmless_share(free, (we, w0, w1, w2, w3), (me, m0, m1, m2, m3))
            we, w0, w1, w2, w3 = (
                a + share * (b - a) for a, b in zip(free, (we, w0, w1, w2, w3), strict=True)
            )
            pe, pc, pf, pr, b0, b1, b2, b3 = (share * p for p in (pe, pc, pf, pr, b0, b1, b2, b3))

        self._solved_engine_speed = we
        self.clutch_impulse, center.impulse = pe, pc
        front.impulse, rear.impulse = pf, pr
        fl.solved_spin, fl.brake_impulse = w0, b0
        fr.solved_spin, fr.brake_impulse = w1, b1
        rl.solved_spin, rl.brake_impulse = w2, b2
        rr.solved_spin, rr.brake_impulse = w3, b3
        center.slip = cf * (w0 + w1) - cr * (w2 + w3)
        front.slip, rear.slip = fa * w0 - fb * w1, ra * w2 - rb * w3

    def commit(self, dt: float, shaft_nm: float = 0.0, front_nm: float = 0.0, rear_nm: float = 0.0) -> None:
        """Keep the last solution, and follow the torque to each wheel from the clutch and from any motors."""
        self.engine_speed, self.per_second = self._solved_engine_speed, 1.0 / dt
        center = self.center
        center.account(self.clutch_impulse * self.ratio / dt + shaft_nm, self.split, dt)
        self.front.account(center.first_nm * self.final_drive + front_nm, 0.5, dt)
        self.rear.account(center.second_nm * self.final_drive + rear_nm, 0.5, dt)


def _harmless_share(free: tuple[float, ...], solved: tuple[float, ...], mobility: tuple[float, ...]) -> float:
    """The largest share x of a change in speeds that adds no energy: x linear + x² square / 2 <= 0."""
    linear = square = 0.0
    for before, after, ease in zip(free, solved, mobility, strict=True):
        linear += before * (after - before) / ease
        square += (after - before) ** 2 / ease
    return clamp(-2.0 * linear / square) if square else 1.0
