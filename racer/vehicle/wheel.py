"""One wheel: its spin, and the force between its tyre and the ground.

Within a tick the tyre is a damper: force = k * sliding velocity, where k is the secant stiffness (force
over sliding speed) at the start of the tick. There is one along the wheel and one across it. Taking the
sliding at the end of the tick keeps it stable:

    I (w' - w) = P - dt r (k (w' r - v) + held)      P is the driveline's impulse, v the hub's forward speed
    w' = free_spin + P * mobility                    mobility = 1 / (I + dt k r²)

`held` is the force in the deflected tread. It builds only near rest, where a damper alone would creep.
"""

from math import hypot
from typing import Final

from racer.api import WheelSignals
from racer.track.surfaces import Surface, surfaces
from racer.vehicle.state_saving import Stateful
from racer.vehicle.tyre_slip_curve import Grip, friction_per_slip, friction_per_slips, load_factor

CRAWL: Final = 0.5
"""Speed below which the tread deflects like a spring instead of sliding, in m/s."""
SLIP_FLOOR: Final = 2.0
"""Minimum speed to divide by when computing slip, in m/s, so that slip stays finite at rest."""
TREAD_RATE: Final = 14.0
"""Rate at which the spring force in a tyre's tread builds up near standstill, in 1/s.

That force keeps a stopped car from creeping. It fades at the same rate once the wheel moves.
"""
OVERSHOOT: Final = 1.03
"""The multiple of a tyre's friction limit above which its force makes the driveline be solved again."""


class Wheel(Stateful):
    """One wheel and its tyre. Forces and velocities are along the wheel (x) and to its left (y)."""

    STATE = (
        "spin", "hub_x", "hub_y", "load", "limit", "compression", "force_x", "force_y", "held_x", "held_y",
        "brake_impulse", "_surface_id", "_sensed_values",
    )  # fmt: skip

    __slots__ = (
        "_ellipse", "_surface_is_new", "brake_impulse", "brake_limit", "compression", "drag", "force_x",
        "force_y", "free_spin", "grip", "grips", "held_x", "held_y", "hub_x", "hub_y", "inertia", "limit",
        "load", "max_stiffness", "mobility", "radius", "rest_load", "rolling", "sensed", "slope_x", "slope_y",
        "solved_spin", "spin", "stiffness_x", "stiffness_y", "surface", "x", "y",
    )  # fmt: skip

    def __init__(self, sensed: WheelSignals, grips: list[Grip]) -> None:
        self.sensed = sensed
        self.grips = grips
        self.x = 0.0
        """Distance of the wheel ahead of the centre of mass, in metres."""
        self.y = 0.0
        """Distance of the wheel to the left of the centre of mass, in metres."""
        self.radius = 1.0
        self.inertia = 1.0
        self.rest_load = 1.0
        self.max_stiffness = 1.0
        self.set_surface(next(iter(surfaces().values())))
        self.reset(0.0)

    def set_surface(self, surface: Surface) -> None:
        """Set the surface that is under the wheel. Call this again after changing `grips`."""
        self.surface = surface
        self._surface_is_new = True
        self.rolling = surface.rolling
        self.drag = surface.drag
        self.grip = self.grips[surface.index]
        """The tyre's friction curve on the surface that is under the wheel."""
        self._ellipse = self.grip.peak / self.grip.peak_along
        """Peak friction across the wheel, divided by peak friction along the wheel."""

    def reset(self, speed: float) -> None:
        """Reset the wheel to roll freely at `speed` m/s, with its static load and no tyre force."""
        self.spin = speed / self.radius
        self.solved_spin = self.spin
        self.free_spin = self.spin
        self.hub_x, self.hub_y = speed, 0.0
        self.load = self.rest_load
        self.mobility = 1.0 / self.inertia
        self.compression = 0.0
        self.slope_x = 0.0
        self.slope_y = 0.0
        self.limit = 0.0
        self.stiffness_x = 0.0
        self.stiffness_y = 0.0
        self.force_x = 0.0
        self.force_y = 0.0
        self.held_x = 0.0
        self.held_y = 0.0
        self.brake_limit = 0.0
        self.brake_impulse = 0.0
        self.sensed.speed = speed
        self.sensed.slip = 0.0

    def begin_tick(self, hub_x: float, hub_y: float, dt: float) -> None:
        """Prepare the tyre for this tick's driveline solve, by computing its stiffness and friction limit.

        `hub_x` and `hub_y` are the hub's velocity over the ground, along the wheel and to its left, in m/s.
        """
        self.hub_x, self.hub_y = hub_x, hub_y
        grip = self.grip
        radius = self.radius
        load = self.load
        pace = abs(hub_x)
        if pace < SLIP_FLOOR:
            pace = SLIP_FLOOR
        slip_x = self.spin * radius - hub_x
        if grip.directional:
            load *= load_factor(grip, load / self.rest_load)
            per_x, per_y = friction_per_slips(grip, slip_x / pace, hub_y / pace)
            k = load * per_x / pace
            across = load * per_y / pace
        else:
            k = load * friction_per_slip(grip, hypot(slip_x, hub_y) / pace) / pace
            across = k
        k = k if k < self.max_stiffness else self.max_stiffness
        self.stiffness_x = k
        self.stiffness_y = across if across < self.max_stiffness else self.max_stiffness
        self.limit = load * grip.peak
        if self._surface_is_new:
            self.sensed.grip = grip.peak
        mobility = 1.0 / (self.inertia + dt * k * radius * radius)
        self.mobility = mobility
        self.free_spin = (self.inertia * self.spin + dt * radius * (k * hub_x - self.held_x)) * mobility

    def push(self, impulse: float) -> None:
        """Apply a motor's angular impulse, in N m s.

        Call this between `begin_tick` and the driveline solve.
        """
        self.spin += impulse / self.inertia
        self.free_spin += impulse * self.mobility

    def overshoots(self, dt: float) -> bool:
        """Set the tyre's force from `solved_spin`, and return whether the driveline must be solved again.

        The force is clamped to the friction limit. If it was well past the limit, the result is True, and the
        tyre's stiffness is reduced for the next solve.
        """
        radius = self.radius
        k = self.stiffness_x
        sliding = self.solved_spin * radius - self.hub_x
        fx = k * sliding + self.held_x
        fy = self.held_y - self.stiffness_y * self.hub_y
        self.force_x, self.force_y = fx, fy
        along = fx * self._ellipse
        limit = self.limit
        # The usual case is decided without a square root.
        if along * along + fy * fy < limit * limit:
            return False
        force = hypot(along, fy)
        if force <= limit:
            return False
        share = limit / force
        self.force_x, self.force_y = fx * share, fy * share
        if share * OVERSHOOT > 1.0:
            return False
        k *= share
        self.stiffness_x = k
        self.stiffness_y *= share
        self.held_x *= share
        self.held_y *= share
        mobility = 1.0 / (self.inertia + dt * k * radius * radius)
        self.mobility = mobility
        self.free_spin = (self.inertia * self.spin + dt * radius * (k * self.hub_x - self.held_x)) * mobility
        return True

    def commit(self, dt: float) -> None:
        """End the tick: make `solved_spin` the wheel's spin, and update the wheel signals that parts read.

        This also updates the spring force in the tread, which keeps a stopped car from creeping.
        """
        self.spin = self.solved_spin
        hub_x = self.hub_x
        sensed = self.sensed
        tread = self.spin * self.radius
        sensed.speed = tread
        pace = abs(hub_x)
        sensed.slip = (tread - hub_x) / (pace if pace > SLIP_FLOOR else SLIP_FLOOR)
        sensed.load = self.load
        if self._surface_is_new:
            sensed.surface = self.surface.id
            self._surface_is_new = False
        if pace < CRAWL and abs(self.hub_y) < CRAWL and abs(tread) < CRAWL:
            self.held_x += (self.force_x - self.held_x) * TREAD_RATE * dt
            self.held_y += (self.force_y - self.held_y) * TREAD_RATE * dt
        elif self.held_x or self.held_y:
            keep = 1.0 - TREAD_RATE * dt if abs(self.held_x) + abs(self.held_y) > 1.0 else 0.0
            self.held_x *= keep
            self.held_y *= keep

    @property
    def sliding(self) -> float:
        """The speed at which the tread slides over the ground, in m/s."""
        return hypot(self.spin * self.radius - self.hub_x, self.hub_y)

    @property
    def _surface_id(self) -> str:
        return self.surface.id

    @_surface_id.setter
    def _surface_id(self, name: str) -> None:
        self.set_surface(surfaces()[name])

    @property
    def _sensed_values(self) -> tuple[float, float, float, float, str]:
        sensed = self.sensed
        return sensed.speed, sensed.slip, sensed.load, sensed.grip, sensed.surface

    @_sensed_values.setter
    def _sensed_values(self, values: tuple[float, float, float, float, str]) -> None:
        sensed = self.sensed
        sensed.speed, sensed.slip, sensed.load, sensed.grip, sensed.surface = values
