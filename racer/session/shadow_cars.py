"""Shadow cars, which show what the player's car would do with different parts.

Each is a copy of the player's car with other parts, and is driven with the player's inputs.
"""

from collections.abc import Iterator
from contextlib import suppress
from math import copysign

from racer.catalog.catalog import defaults
from racer.catalog.setup_file import flags_setup
from racer.files.errors import InputError
from racer.session.live_tuning import LiveTuning
from racer.vehicle.car_spec import CarSpec
from racer.vehicle.constants import DT, TICK_HZ
from racer.vehicle.factory import make_vehicle
from racer.vehicle.parts.part_state import large_attributes_skipped
from racer.vehicle.parts.slots import SLOTS
from racer.vehicle.vehicle import Vehicle

MIN_AGE_S = 1.5
"""Minimum time that the shadow cars run before they are reset to the player's car, in seconds.

After this time, they are reset when the player turns into a corner.
"""
MAX_AGE_S = 3.5
"""Maximum time that the shadow cars run before they are reset to the player's car, in seconds."""
TURN_IN_STEER = 0.25
"""Steering input above which the player counts as turning."""
COUNTERSTEER = -0.1
"""Threshold for telling a player who is catching a slide from one who is turning into a corner.

The player is catching a slide if steering input times yaw rate (rad/s) is at or below this value. The product
is negative when steering against the car's rotation.
"""
TRAIL_TICKS = 12
"""Number of ticks between the points that record the path of a shadow car."""


class ShadowCar:
    """A copy of the player's car with different parts, which is driven with the player's inputs.

    It drives on the ground, but passes through walls and other cars.
    """

    def __init__(self, name: str, spec: CarSpec, player: Vehicle) -> None:
        self.name = name
        # The race reports the faults of the parts that are really fitted.
        self.vehicle = make_vehicle(spec, player.ground, lambda fault: None)
        self.vehicle.place(player.x, player.y, player.heading)
        self.trail: list[tuple[float, float]] = []

    def step(self, player: Vehicle) -> None:
        """Advance the shadow by one tick, with the controls that the player's car has just used."""
        self.vehicle.held = player.held
        self.vehicle.stalled = player.stalled
        self.vehicle.step(player.controls, DT)
        self.vehicle.body.integrate(DT)
        self.vehicle.sync()


def shadow_specs(tuning: LiveTuning) -> Iterator[tuple[str, CarSpec]]:
    """Yield the name and spec of each variant of the player's car to run as a shadow car.

    The variants are the car with other differentials, and the car with the setup (A or B) that is not in use.
    A variant that is the same as the player's car is skipped.
    """
    setups = tuning.slot.setups
    own = tuning.spec
    position = next((name for name in SLOTS["differential"].positions if name in own.parts), None)
    variants = {}
    if position:
        for name, part in defaults().shadow_parts.items():
            variants[name] = [*setups, flags_setup([f"{position}={part}"])]
    variants |= {f"setup {slot.letter}": slot.setups for slot in tuning.slots if slot is not tuning.slot}
    for name, layers in variants.items():
        with suppress(InputError):
            spec = tuning.resolve(layers)
            if spec != own and spec.is_hover == tuning.session.race.player.vehicle.spec.is_hover:
                yield name, spec


class ShadowCars:
    """Runs the shadow cars: copies of the player's car with other parts, given the same inputs.

    Call `after_step` after each tick while they are shown.
    """

    def __init__(self, tuning: LiveTuning) -> None:
        self._tuning = tuning
        self._race = tuning.session.race
        self.cars: list[ShadowCar] = []
        self._made_for: CarSpec | None = None
        self._last = (-1, 0)
        """The race's tick and the player's rescue count at the last call of `after_step`."""
        self._age = 0
        self._turning = 0.0

    def after_step(self) -> None:
        """Advance each shadow car by one tick, or reset them all to the state of the player's car.

        They are reset every few seconds or on entering a corner, and after a rewind, a rescue or a change to
        the car.
        """
        player = self._race.player
        car = self._race.player.vehicle
        # A rewind, a rescue or a gap in the calls leaves the shadows far from the car.
        jumped = self._last != (self._race.ticks - 1, player.rescues)
        self._last = (self._race.ticks, player.rescues)
        if self._made_for is not car.spec:
            self.cars = [ShadowCar(name, spec, car) for name, spec in shadow_specs(self._tuning)]
            self._made_for = car.spec
            jumped = True
        steer = car.controls.steer
        turning = copysign(1.0, steer) if abs(steer) > TURN_IN_STEER else 0.0
        starts_turning = turning != 0 and turning != self._turning
        self._turning = turning
        # Steering against the car's rotation is catching a slide, not the start of a corner.
        enters_corner = starts_turning and steer * car.yaw_rate > COUNTERSTEER
        max_age_s = MIN_AGE_S if enters_corner else MAX_AGE_S
        if jumped or self._age > max_age_s * TICK_HZ:
            self._age = 0
        else:
            self._age += 1
        for shadow in self.cars:
            if self._age == 0:
                with large_attributes_skipped():
                    shadow.vehicle.copy_state_from(car)
                shadow.trail.clear()
            else:
                shadow.step(car)
            if self._age % TRAIL_TICKS == 0:
                shadow.trail.append((shadow.vehicle.x, shadow.vehicle.y))
