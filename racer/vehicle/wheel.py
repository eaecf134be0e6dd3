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
"""m/s under which the tread deflects instead of sliding."""
SLIP_FLOOR: Final = 2.0
"""m/s. Slip is measured against at least this speed, so it stays finite at rest."""
TREAD_RATE: Final = 14.0
"""1/s, how fast the tread takes up a steady force, and lets it go."""
OVERSHOOT: Final = 1.03
"""A force this far past the friction limit is worth solving again."""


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
        self.sensed, self.grips = sensed, grips
        self.x = self.y = 0.0
        """Its position from the centre of mass."""
        self.radius = self.inertia = self.rest_load = self.max_stiffness = 1.0
        self.set_surface(next(iter(surfaces().values())))
        self.rest(0.0)

    def set_surface(self, surface: Surface) -> None:
        """Take the surface under it. Call it again after a change to `grips`."""
        self.surface, self._surface_is_new = surface, True
        self.rolling, self.drag = surface.rolling, surface.drag
        self.grip = grip = self.grips[surface.index]
        """Its tyre's grip on that surface."""
        self._ellipse = grip.peak / grip.peak_along
        """Peak friction across the wheel, over that along it."""

    def rest(self, speed: float) -> None:
        """Roll freely at `speed`."""
        self.spin = self.solved_spin = self.free_spin = speed / self.radius
        self.hub_x, self.hub_y = speed, 0.0
        self.load = self.rest_load
        self.mobility = 1.0 / self.inertia
        self.compression = self.slope_x = self.slope_y = 0.0
        self.limit = self.stiffness_x = self.stiffness_y = 0.0
        self.force_x = self.force_y = self.held_x = self.held_y = 0.0
        self.brake_limit = self.brake_impulse = 0.0
        self.sensed.speed, self.sensed.slip = speed, 0.0

    def touch(self, hub_x: float, hub_y: float, dt: float) -> None:
        """Begin a tick, given the hub's velocity over the ground."""
        self.hub_x, self.hub_y = hub_x, hub_y
        grip, radius, load = self.grip, self.radius, self.load
        pace = abs(hub_x)
        if pace < SLIP_FLOOR:
            pace = SLIP_FLOOR
        slip_x = self.spin * radius - hub_x
        if grip.directional:
            load *= load_factor(grip, load / self.rest_load)
            per_x, per_y = friction_per_slips(grip, slip_x / pace, hub_y / pace)
            k, across = load * per_x / pace, load * per_y / pace
        else:
            k = across = load * friction_per_slip(grip, hypot(slip_x, hub_y) / pace) / pace
        self.stiffness_x = k = k if k < self.max_stiffness else self.max_stiffness
        self.stiffness_y = across if across < self.max_stiffness else self.max_stiffness
        self.limit = load * grip.peak
        if self._surface_is_new:
            self.sensed.grip = grip.peak
        self.mobility = mobility = 1.0 / (self.inertia + dt * k * radius * radius)
        self.free_spin = (self.inertia * self.spin + dt * radius * (k * hub_x - self.held_x)) * mobility

    def push(self, impulse: float) -> None:
        """Add a motor's impulse, in N m s, after `touch` and before the solve."""
        self.spin += impulse / self.inertia
        self.free_spin += impulse * self.mobility

    def overshoots(self, dt: float) -> bool:
        """Find the force from the solved spin. If it is too much, soften the tyre for another solve."""
        radius, k = self.radius, self.stiffness_x
        sliding = self.solved_spin * radius - self.hub_x
        self.force_x = fx = k * sliding + self.held_x
        self.force_y = fy = self.held_y - self.stiffness_y * self.hub_y
        along, limit = fx * self._ellipse, self.limit
        if along * along + fy * fy < limit * limit or (force := hypot(along, fy)) <= limit:
            return False
        share = limit / force
        self.force_x, self.force_y = fx * share, fy * share
        if share * OVERSHOOT > 1.0:
            return False
        self.stiffness_x = k = k * share
        self.stiffness_y *= share
        self.held_x *= share
        self.held_y *= share
        self.mobility = mobility = 1.0 / (self.inertia + dt * k * radius * radius)
        self.free_spin = (self.inertia * self.spin + dt * radius * (k * self.hub_x - self.held_x)) * mobility
        return True

    def commit(self, dt: float) -> None:
        """End the tick."""
        self.spin = self.solved_spin
        hub_x, sensed = self.hub_x, self.sensed
        sensed.speed = tread = self.spin * self.radius
        pace = abs(hub_x)
        sensed.slip = (tread - hub_x) / (pace if pace > SLIP_FLOOR else SLIP_FLOOR)
        sensed.load = self.load
        if self._surface_is_new:
            sensed.surface, self._surface_is_new = self.surface.id, False
        if pace < CRAWL and abs(self.hub_y) < CRAWL and abs(tread) < CRAWL:
            self.held_x += (self.force_x - self.held_x) * TREAD_RATE * dt
            self.held_y += (self.force_y - self.held_y) * TREAD_RATE * dt
        elif self.held_x or self.held_y:
            keep = 1.0 - TREAD_RATE * dt if abs(self.held_x) + abs(self.held_y) > 1.0 else 0.0
            self.held_x *= keep
            self.held_y *= keep

    @property
    def sliding(self) -> float:
        """m/s of the tread over the ground."""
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
