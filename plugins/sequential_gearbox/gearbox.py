"""A sequential gearbox with an automatic clutch.

Automatic shifts depend on road speed more than on revs, so that wheelspin does not cause one upshift after
another.
"""

from math import hypot, tan, tau

from racer.api import Gearbox, GearCommand, Signals, clamp

DOWNSHIFT = 0.86
"""The threshold for an automatic downshift, as a share of the rpm at which the gearbox shifts up.

The gearbox shifts down once the engine would turn slower than this in the lower gear.
"""
SPIN_UPSHIFT = 0.72
"""The share of the usual road speed for an upshift that is enough when the wheels are spinning.

It applies when wheelspin has already taken the engine past the revs for an upshift.
"""
SETTLE_S = 0.3
"""Minimum time between automatic shifts, in seconds."""
CHANGE_DIRECTION_SPEED = 4.0
"""The gearbox stays in neutral while the car rolls against the wanted gear faster than this, in m/s."""
BITE = 1.08
"""The multiple of idle speed at which the automatic clutch starts to close."""
ANTI_STALL = 1.5
"""The multiple of idle speed at which the automatic clutch is fully closed."""


class Sequential(Gearbox):
    def reset(self) -> None:
        self.gear = 0
        self.fresh = True
        self.since_shift = SETTLE_S + self.params.shift_time_s
        self.ratios = [0.0, *(self.ratio_of(gear) for gear in range(1, self.params.gears + 1))]
        self.rpm_per_speed = self.car.final_drive / self.car.wheel_radius_m * 60 / tau

    def ratio_of(self, gear: int) -> float:
        p = self.params
        share = ((gear - 1) / (p.gears - 1)) ** p.progression
        return float(p.first_ratio * (p.top_ratio / p.first_ratio) ** share)

    def update(self, signals: Signals, dt: float) -> GearCommand:
        p = self.params
        if self.fresh:
            self.gear = self.starting_gear(signals)
            self.fresh = False
        self.since_shift += dt
        gear = self.manual_gear(signals) if signals.manual else self.automatic_gear(signals)
        if gear != self.gear:
            # Only a shift between two forward gears takes time.
            if min(gear, self.gear) > 0:
                self.since_shift = 0.0
            self.gear = gear
        ratio = -p.first_ratio if gear < 0 else self.ratios[gear]

        if self.since_shift < p.shift_time_s:
            self.mode = "shifting"
            return GearCommand(gear=gear, ratio=ratio, engagement=0.0, torque_cut=1.0)
        self.mode = "manual" if signals.manual else "auto"
        engagement = 1.0 - signals.clutch if signals.clutch > 0.0 else self.automatic_clutch(signals)
        return GearCommand(gear=gear, ratio=ratio, engagement=engagement)

    def starting_gear(self, signals: Signals) -> int:
        """Return the car's current gear, or a gear that suits the speed if the car is in neutral.

        The gearbox may be fitted while the car is moving.
        """
        top: int = self.params.gears
        if signals.gear:
            return min(signals.gear, top)
        road = signals.speed * self.rpm_per_speed / (self.params.upshift * signals.max_rpm)
        return next((gear for gear in range(1, top) if road * self.ratios[gear] < 1), top)

    def manual_gear(self, signals: Signals) -> int:
        gear = int(clamp(self.gear + signals.shift, -1, self.params.gears))
        wrong_way = gear * signals.speed < 0 and abs(signals.speed) > CHANGE_DIRECTION_SPEED
        return self.gear if wrong_way and self.gear == 0 else gear

    def automatic_gear(self, signals: Signals) -> int:
        gear = self.gear
        speed = signals.speed
        if signals.reverse:
            return -1 if speed < CHANGE_DIRECTION_SPEED or gear < 0 else 0
        if gear < 1:
            return 1
        if self.since_shift < SETTLE_S:
            return gear
        upshift_rpm = self.params.upshift * signals.max_rpm
        travel = hypot(speed, speed * tan(clamp(signals.slip_angle, -1.0, 1.0))) if speed > 0.0 else 0.0
        # Multiplied by a gear's ratio, this gives that gear's revs as a share of the upshift revs.
        road = travel * self.rpm_per_speed / upshift_rpm
        spinning = signals.rpm > upshift_rpm and road * self.ratios[gear] > SPIN_UPSHIFT
        if spinning and (signals.handbrake > 0.5 or not any(wheel.load for wheel in signals.wheels)):
            return gear  # On the handbrake, or in the air.
        if (spinning or road * self.ratios[gear] > 1.0) and gear < self.params.gears:
            return gear + 1
        if gear > 1:
            # After a change up in wheelspin the road speed is low for the gear, but the revs are not.
            revs = signals.rpm / upshift_rpm / self.ratios[gear]
            lower = (revs if revs > road else road) * self.ratios[gear - 1]
            if lower < DOWNSHIFT and (self.since_shift > 3 * SETTLE_S or signals.throttle < 0.5):
                return gear - 1
        return gear

    def automatic_clutch(self, signals: Signals) -> float:
        """Return how far the automatic clutch is engaged, 0..1. It closes as the engine speeds up.

        In first gear and reverse, more throttle raises the revs at which the clutch is fully closed.
        """
        idle = self.car.idle_rpm
        closed_at = ANTI_STALL * idle
        if self.gear in (1, -1):
            launch = min(self.params.launch_rpm, 0.85 * signals.max_rpm)
            closed_at += signals.throttle * max(0.0, launch - closed_at)
        if signals.rpm >= closed_at:
            return 1.0
        return clamp((signals.rpm - BITE * idle) / (closed_at - BITE * idle)) ** 2
