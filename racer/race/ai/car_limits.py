"""The cornering and braking that a car really has with its setup, measured by driving a copy of it."""

from collections import deque
from dataclasses import dataclass
from math import hypot

from racer.race.ai.pedals import PedalController
from racer.track.surfaces import Surface, surfaces
from racer.track.terrain.ground import FlatGround
from racer.vehicle.car_spec import CarSpec
from racer.vehicle.constants import DT, GRAVITY, TICK_HZ
from racer.vehicle.factory import make_vehicle
from racer.vehicle.vehicle import Vehicle

THINK_TICKS = 4
"""An AI driver moves its controls once in this many ticks."""
CORNER_SPEED, BRAKE_SPEED = 16.0, 28.0
"""m/s of the two tests."""
SETTLE_S, MEASURE_S = 1.2, 0.8
BRAKE_SETTLE_S = 0.4
MIN_SHARE = 0.3
"""Of the tyres' friction. Even a car that cannot be driven gets a plan."""
WHEELED_LOAD_EFFECT, HOVER_LOAD_EFFECT = (0.5, 1.0), (0.0, 0.5)
"""`bank_gain` and `crest_loss`. A hover craft keeps its traction for as long as the ground is in reach."""
MAX_CACHED = 64


@dataclass(frozen=True)
class CarLimits:
    """A car's greatest steady cornering and braking, in g, by `Surface.index`."""

    cornering: tuple[float, ...]
    braking: tuple[float, ...]
    bank_gain: float
    """The share of the extra load on banking that it can count on for more grip."""
    crest_loss: float
    """The share of the load that a crest takes away, that it loses in grip."""


_measured: deque[tuple[CarSpec, float, CarLimits]] = deque(maxlen=MAX_CACHED)


def limits_of(vehicle: Vehicle, max_slide: float) -> CarLimits:
    """A vehicle's limits when it may slide up to `max_slide`. Equal cars are measured once.

    It is driven on tarmac and on gravel. Every other surface gives the same share of its tyres' friction as
    the one of those that it is like. A hover craft's chassis states its own limits.
    """
    spec, every = vehicle.spec, surfaces().values()
    if spec.is_hover:
        grips = tuple(map(vehicle.grip_on, every))
        return CarLimits(grips, (vehicle.braking_g,) * len(grips), *HOVER_LOAD_EFFECT)
    for known, slide, limits in _measured:
        if slide == max_slide and known == spec:
            return limits
    shares = {
        paved: _shares(spec, surfaces()["tarmac" if paved else "gravel"], max_slide)
        for paved in (True, False)
    }
    limits = CarLimits(
        tuple(vehicle.grip_on(surface) * shares[surface.paved][0] for surface in every),
        tuple(vehicle.grip_on(surface) * shares[surface.paved][1] for surface in every),
        *WHEELED_LOAD_EFFECT,
    )
    _measured.append((spec, max_slide, limits))
    return limits


def _shares(spec: CarSpec, surface: Surface, max_slide: float) -> tuple[float, float]:
    """The shares of its tyres' friction that a car turns with, and brakes with."""
    # The race reports a part that fails. Here its fallback is measured.
    car = make_vehicle(spec, FlatGround(surface), lambda fault: None)
    friction = car.grip_on(surface) * GRAVITY

    def drive(pedals: PedalController, seconds: float, speed: float, turn: float) -> tuple[float, float]:
        """The mean acceleration across the path and along it."""
        across, before, ticks = 0.0, hypot(car.vx, car.vy), round(seconds * TICK_HZ)
        for tick in range(ticks):
            vx, vy = car.vx, car.vy
            now = max(hypot(vx, vy), 1.0)
            if tick % THINK_TICKS == 0:
                controls = pedals.controls(car, speed - now, 1.0, turn / now**2, THINK_TICKS * DT)
            car.step(controls, DT)
            car.body.integrate(DT)
            car.sync()
            across += (vx * car.vy - vy * car.vx) / now
        return across / seconds, (hypot(car.vx, car.vy) - before) / seconds

    car.place(0.0, 0.0, 0.0, CORNER_SPEED)
    drive(pedals := PedalController(max_slide), SETTLE_S, CORNER_SPEED, friction)
    cornering, _ = drive(pedals, MEASURE_S, CORNER_SPEED, friction)
    car.place(0.0, 0.0, 0.0, BRAKE_SPEED)
    drive(pedals := PedalController(max_slide), BRAKE_SETTLE_S, 0.0, 0.0)
    _, gain = drive(pedals, MEASURE_S, 0.0, 0.0)
    return max(MIN_SHARE, cornering / friction), max(MIN_SHARE / 3, -gain / friction)
