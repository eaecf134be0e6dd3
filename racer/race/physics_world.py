"""Moves the vehicles' bodies in the plane, and resolves their contacts."""

from math import hypot
from typing import Final, NamedTuple

from racer.race.collision_response import Contact, hit_car, hit_prop, hit_wall, speed_between, turn_off_wall
from racer.race.collision_space import CollisionSpace
from racer.track.level import Level
from racer.vehicle.rigid_body import Motion, RigidBody
from racer.vehicle.state_saving import Stateful
from racer.vehicle.vehicle import Vehicle

CLEARING_HEIGHT_M: Final = 1.3
"""The height of a car's roof, in metres. A car that flies this far above another car or a loose prop passes
over it."""
MAX_CLEARANCE_M: Final = 10.0
"""Maximum distance to search for walls and props around the only car in a race, in metres.

Collision checks are skipped while the car stays in the clear space that is found.
"""
CLEARANCE_MARGIN_M: Final = 0.01
LEAD_SHARE: Final = 0.8
"""How far ahead of a race's only car to centre the next circle that is checked for obstacles.

It is a fraction of the last circle's radius. Collision checks are skipped while the car stays inside a clear
circle, and it stays longer in one that is centred ahead of it.
"""
RETRY_TICKS: Final = 8
"""Ticks to wait before looking again for clear space around a race's only car, after finding none."""


class Hit(NamedTuple):
    """A car's contact with a wall or with another car, in one tick."""

    car: int
    wall: bool
    speed: float
    """The closing speed of the contact, in m/s."""


class PhysicsWorld(Stateful):
    """Moves the bodies of one race, and resolves their collisions.

    In a race with one car, the search for contacts is skipped while that car is clear of everything.
    """

    STATE = ("_passing_through", "loose_motions")

    def __init__(self, level: Level) -> None:
        self.collisions = CollisionSpace(level)
        self._vehicles: list[Vehicle] = []
        self.scrapes: dict[int, tuple[float, float, float]] = {}
        """Where and how fast each car scraped a wall or another car in the last step, by car number.

        Each value is (x, y, speed in m/s).
        """
        self._clear_x = 0.0
        self._clear_y = 0.0
        self._clear_m = 0.0
        """The radius of a circle in which the race's only car cannot touch anything, in metres.

        The circle is centred on (`_clear_x`, `_clear_y`). Collision checks are skipped while the car's centre
        of mass is inside it.
        """
        self._reach_m = 0.0
        self._retry_ticks = 0
        self._props_may_move = True

    def add(self, vehicle: Vehicle) -> None:
        """Add a vehicle to the world. Vehicles are numbered in the order that they are added."""
        self._vehicles.append(vehicle)
        self.collisions.add(vehicle)
        self._reach_m = self.collisions.reach(0)

    def reshape(self, car: int) -> None:
        """Update the collision shape of car number `car` after a change to its size or centre of mass."""
        self.collisions.reshape(car)
        self._reach_m = self.collisions.reach(0)
        self._clear_m = 0.0

    def move_prop(self, prop: int, motion: Motion) -> None:
        """Set the position and velocity of loose prop number `prop`."""
        self.collisions.move_prop(prop, motion)
        self._clear_m = 0.0
        self._props_may_move = True

    def step(self, dt: float) -> list[Hit]:
        """Move every body by `dt` seconds, resolve every contact, and return the cars' hits."""
        vehicles = self._vehicles
        for vehicle in vehicles:
            vehicle.body.integrate(dt)
        if self.scrapes:
            self.scrapes = {}
        hits: list[Hit] = []
        if len(vehicles) != 1 or not self._is_clear(vehicles[0].body):
            for contact in self.collisions.step(dt):
                hits += self._resolve(contact, dt)
        return hits

    def _is_clear(self, body: RigidBody) -> bool:
        """Return whether the race's only car certainly touches nothing, and no loose prop is moving."""
        east, north = body.x - self._clear_x, body.y - self._clear_y
        if east * east + north * north < self._clear_m * self._clear_m:
            return True
        if self._retry_ticks:
            self._retry_ticks -= 1
            return False
        self._props_may_move = self._props_may_move and not self.collisions.props_are_asleep
        # A circle ahead of the car lasts longer than one around it.
        lead_m = LEAD_SHARE * self._clear_m
        lead_s = lead_m / max(1.0, hypot(body.vx, body.vy))
        x, y = body.x + body.vx * lead_s, body.y + body.vy * lead_s
        self._clear_x, self._clear_y = x, y
        if self._props_may_move:
            self._clear_m = 0.0
        else:
            room = self.collisions.clearance(x, y, MAX_CLEARANCE_M) - self._reach_m
            self._clear_m = max(0.0, room - CLEARANCE_MARGIN_M)
        self._retry_ticks = 0 if self._clear_m else RETRY_TICKS
        return self._clear_m > lead_m

    def _resolve(self, contact: Contact, dt: float) -> list[Hit]:
        first = contact.first
        second = contact.second
        cars = len(self._vehicles)
        if second >= 0 and first < cars and self._one_is_above(first, second):
            return []
        if max(first, second) >= cars:
            bodies = {number: self._body(number) for number in (first, second) if number >= 0}
            hit_prop(bodies[first], bodies.get(second), contact)
            for number, body in bodies.items():
                # Setting a prop's motion wakes it, so one that was not pushed is left alone.
                if number >= cars and body.motion != self.collisions.prop_motion(number - cars):
                    self.move_prop(number - cars, body.motion)
            return []
        vehicle = self._vehicles[first]
        if second < 0:
            rubbing = first not in self.scrapes
            self.scrapes[first] = contact.x, contact.y, speed_between(vehicle.body, None)
            speed = hit_wall(vehicle.body, contact, dt, rubbing)
            turn_off_wall(vehicle, contact)
            return [Hit(first, True, speed)]
        other = self._vehicles[second].body
        scrape = contact.x, contact.y, speed_between(vehicle.body, other)
        self.scrapes[first] = scrape
        self.scrapes[second] = scrape
        speed = hit_car(vehicle.body, other, contact)
        return [Hit(first, False, speed), Hit(second, False, speed)]

    def _body(self, number: int) -> RigidBody:
        """Return the rigid body of the car or loose prop with this `number`. Cars are numbered first.

        For a prop, the result is a copy, so changing it does not move the prop.
        """
        prop = number - len(self._vehicles)
        if prop < 0:
            return self._vehicles[number].body
        own = self.collisions.loose[prop][1]
        body = RigidBody(own.mass, own.moment)
        body.motion = self.collisions.prop_motion(prop)
        return body

    def _one_is_above(self, car: int, other: int) -> bool:
        """Return whether one of `car` and `other`, a car or a loose prop, is flying over the other."""
        one = self._vehicles[car]
        if other >= len(self._vehicles):
            return one.airborne and one.height_above_ground > CLEARING_HEIGHT_M
        low, high = sorted((one, self._vehicles[other]), key=lambda vehicle: vehicle.z)
        # On a slope, a car can be that much higher than its neighbour and yet be barely off the ground.
        gap = min(high.z - low.z, high.height_above_ground - low.height_above_ground)
        return high.airborne and gap > CLEARING_HEIGHT_M

    @property
    def _passing_through(self) -> list[bool]:
        return [self.collisions.is_no_collide(car) for car in range(len(self._vehicles))]

    @_passing_through.setter
    def _passing_through(self, flags: list[bool]) -> None:
        for car, flag in enumerate(flags):
            self.collisions.set_no_collide(car, flag)

    @property
    def loose_motions(self) -> list[Motion]:
        """Each loose prop's position and velocity."""
        return self.collisions.prop_motions().copy()

    @loose_motions.setter
    def loose_motions(self, motions: list[Motion]) -> None:
        for prop, motion in enumerate(motions):
            if motion != self.collisions.prop_motion(prop):
                self.move_prop(prop, motion)


def distance_between(one: Vehicle, other: Vehicle) -> float:
    """Return the horizontal distance between two vehicles' centres of mass, in metres."""
    return hypot(one.x - other.x, one.y - other.y)
