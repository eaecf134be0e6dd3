"""Measures how hard a car can corner and brake with its setup, by driving a copy of it."""

from collections import deque
from contextvars import ContextVar
from dataclasses import dataclass, replace
from math import hypot, inf

from racer.files.input_warnings import warn_once
from racer.race.ai.pedals import PedalController
from racer.track.surfaces import Surface, surfaces
from racer.track.terrain.ground import FlatGround
from racer.vehicle.car_spec import CarSpec
from racer.vehicle.constants import DT, GRAVITY, TICK_HZ
from racer.vehicle.factory import make_vehicle
from racer.vehicle.parts.part_runner import STAND_IN, fallback_part
from racer.vehicle.vehicle import Vehicle

THINK_TICKS = 4
"""Number of ticks between an AI driver's updates of its controls."""
CORNER_SPEED = 16.0
"""Speed at which a copy of a car is driven to measure its cornering limit, in m/s."""
BRAKE_SPEED = 28.0
"""Speed from which a copy of a car brakes to measure its braking limit, in m/s."""
SETTLE_S = 1.2
MEASURE_S = 0.8
BRAKE_SETTLE_S = 0.4
MIN_SHARE = 0.3
"""The lowest cornering limit that a car is given, as a fraction of its tyres' friction.

It lets the AI plan speeds even for an undrivable car.
"""
WHEELED_LOAD_EFFECT = (0.5, 1.0)
"""How banking and crests change a wheeled car's grip: the (`bank_gain`, `crest_loss`) of `CarLimits`."""
HOVER_LOAD_EFFECT = (0.0, 0.5)
"""How banking and crests change a hover craft's grip: the (`bank_gain`, `crest_loss`) of `CarLimits`.

A hover craft keeps its traction for as long as the ground is in reach.
"""
MAX_CACHED = 64

part_time_limit_s = ContextVar("part_time_limit_s", default=inf)
"""Maximum real time that one part may use while a car's limits are measured, in seconds. The game window sets
this so that it does not freeze."""


class _SlowPartError(Exception):
    """Raised when the part at `position` has used up `part_time_limit_s`."""

    def __init__(self, position: str) -> None:
        self.position = position


@dataclass(frozen=True)
class CarLimits:
    """A car's greatest steady cornering and braking on each surface, in g.

    `cornering` and `braking` are indexed by `Surface.index`.
    """

    cornering: tuple[float, ...]
    braking: tuple[float, ...]
    bank_gain: float
    """The fraction of a banked turn's extra load on the tyres that becomes extra grip."""
    crest_loss: float
    """How much grip the car loses when a crest takes weight off it, from 0 (none) to 1.

    At 1, grip falls in proportion to the weight on the tyres.
    """


_measured: deque[tuple[CarSpec, float, CarLimits]] = deque(maxlen=MAX_CACHED)


def limits_of(vehicle: Vehicle, max_slide: float) -> CarLimits:
    """Return a vehicle's cornering and braking limits when it may slide by up to `max_slide` radians.

    A copy of the car is driven on tarmac and on gravel, and the result is cached for equal cars. Every other
    paved surface gets the same fraction of the tyres' friction as tarmac, and every loose surface the same as
    gravel. A hover craft is not driven, because its chassis states its own limits.
    """
    spec = vehicle.spec
    every = surfaces().values()
    if spec.is_hover:
        grips = tuple(map(vehicle.grip_on, every))
        return CarLimits(grips, (vehicle.braking_g,) * len(grips), *HOVER_LOAD_EFFECT)
    for known, slide, limits in _measured:
        if slide == max_slide and known == spec:
            return limits
    shares = _shares_by_paving(spec, max_slide)
    limits = CarLimits(
        tuple(vehicle.grip_on(surface) * shares[surface.paved][0] for surface in every),
        tuple(vehicle.grip_on(surface) * shares[surface.paved][1] for surface in every),
        *WHEELED_LOAD_EFFECT,
    )
    _measured.append((spec, max_slide, limits))
    return limits


def _shares_by_paving(spec: CarSpec, max_slide: float) -> dict[bool, tuple[float, float]]:
    """Measure the fractions of its tyres' friction that a car achieves on paved and on loose ground.

    The result maps True (paved) and False (loose) to (cornering, braking). A part whose code runs too slowly
    to measure is replaced by the fallback part for its position.
    """
    try:
        tarmac = _shares(spec, surfaces()["tarmac"], max_slide)
        gravel = _shares(spec, surfaces()["gravel"], max_slide)
    except _SlowPartError as error:
        slow_id = spec.parts[error.position].spec.id
        warn_once(
            (slow_id, "slow"), f"{slow_id} is too slow to measure, so the AI plans for a car without it"
        )
        parts = {**spec.parts, error.position: fallback_part(error.position)}
        return _shares_by_paving(replace(spec, parts=parts), max_slide)
    return {True: tarmac, False: gravel}


def _shares(spec: CarSpec, surface: Surface, max_slide: float) -> tuple[float, float]:
    """Measure the fractions of its tyres' friction that a car achieves on `surface`: (cornering, braking)."""
    # The race reports a part that fails. Here its fallback is measured.
    car = make_vehicle(spec, FlatGround(surface), lambda fault: None)
    friction = car.grip_on(surface) * GRAVITY
    time_limit_s = part_time_limit_s.get()
    timed = [host for host in car.hosts.values() if time_limit_s < inf and host.wanted.spec.id != STAND_IN]
    for host in timed:
        host.spent_s = 0.0

    def drive(pedals: PedalController, seconds: float, speed: float, turn: float) -> tuple[float, float]:
        """Drive for `seconds`, and return the mean acceleration (across the path, along it) in m/s².

        The car aims for `speed` m/s and a sideways acceleration of `turn` m/s².
        """
        across = 0.0
        before = hypot(car.vx, car.vy)
        ticks = round(seconds * TICK_HZ)
        for tick in range(ticks):
            vx, vy = car.vx, car.vy
            now = max(hypot(vx, vy), 1.0)
            if tick % THINK_TICKS == 0:
                controls = pedals.controls(car, speed - now, 1.0, turn / now**2, THINK_TICKS * DT)
            car.step(controls, DT)
            for host in timed:
                if (host.spent_s or 0.0) > time_limit_s:
                    raise _SlowPartError(host.position)
            car.body.integrate(DT)
            car.sync()
            across += (vx * car.vy - vy * car.vx) / now
        return across / seconds, (hypot(car.vx, car.vy) - before) / seconds

    car.place(0.0, 0.0, 0.0, CORNER_SPEED)
    pedals = PedalController(max_slide)
    drive(pedals, SETTLE_S, CORNER_SPEED, friction)
    cornering, _ = drive(pedals, MEASURE_S, CORNER_SPEED, friction)
    car.place(0.0, 0.0, 0.0, BRAKE_SPEED)
    pedals = PedalController(max_slide)
    drive(pedals, BRAKE_SETTLE_S, 0.0, 0.0)
    _, gain = drive(pedals, MEASURE_S, 0.0, 0.0)
    return max(MIN_SHARE, cornering / friction), max(MIN_SHARE / 3, -gain / friction)
