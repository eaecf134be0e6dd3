"""What-if shadows: copies of the player's car with other parts, which are given the player's inputs."""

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

MIN_AGE_S, MAX_AGE_S = 1.5, 3.5
"""The shadows set off afresh from the car as it turns in to a new corner, within these times of the last."""
TURN_IN_STEER = 0.25
TRAIL_TICKS = 12


class ShadowCar:
    """One shadow. It feels the ground, but no wall and no other car."""

    def __init__(self, name: str, spec: CarSpec, player: Vehicle) -> None:
        self.name = name
        # The race reports the faults of the parts that are really fitted.
        self.vehicle = make_vehicle(spec, player.ground, lambda fault: None)
        self.vehicle.place(player.x, player.y, player.heading)
        self.trail: list[tuple[float, float]] = []

    def step(self, player: Vehicle) -> None:
        """Run the tick that the player's car has just run."""
        self.vehicle.held, self.vehicle.stalled = player.held, player.stalled
        self.vehicle.step(player.controls, DT)
        self.vehicle.body.integrate(DT)
        self.vehicle.sync()


def shadow_specs(tuning: LiveTuning) -> Iterator[tuple[str, CarSpec]]:
    """The name and spec of each shadow that would differ from the player's car."""
    setups, own = tuning.slot.setups, tuning.spec
    position = next((name for name in SLOTS["differential"].positions if name in own.parts), None)
    variants = {
        name: [*setups, flags_setup([f"{position}={part}"])]
        for name, part in defaults().shadow_parts.items()
        if position
    }
    variants |= {f"setup {slot.letter}": slot.setups for slot in tuning.slots if slot is not tuning.slot}
    for name, layers in variants.items():
        with suppress(InputError):
            spec = tuning.resolve(layers)
            if spec != own and spec.is_hover == tuning.session.race.player.vehicle.spec.is_hover:
                yield name, spec


class ShadowCars:
    """The shadows of one session's player. Call `after_step` after each tick in which they are wanted."""

    def __init__(self, tuning: LiveTuning) -> None:
        self._tuning, self._race = tuning, tuning.session.race
        self.cars: list[ShadowCar] = []
        self._made_for: CarSpec | None = None
        self._last = (-1, 0)
        """The race's tick, and the player's rescues, at the last step."""
        self._age = 0
        self._turning = 0.0

    def after_step(self) -> None:
        """Move each shadow on by a tick, or set them all off afresh from the car."""
        player, car = self._race.player, self._race.player.vehicle
        jumped, self._last = (
            self._last != (self._race.ticks - 1, player.rescues),
            (self._race.ticks, player.rescues),
        )
        if self._made_for is not car.spec:
            self.cars = [ShadowCar(name, spec, car) for name, spec in shadow_specs(self._tuning)]
            self._made_for, jumped = car.spec, True
        steer = car.controls.steer
        turning = copysign(1.0, steer) if abs(steer) > TURN_IN_STEER else 0.0
        turns_in = turning and turning != self._turning and self._age > MIN_AGE_S * TICK_HZ
        # Steering against the car's rotation is catching a slide, and begins no corner.
        turns_in, self._turning = turns_in and steer * car.yaw_rate > -0.1, turning
        self._age = 0 if jumped or turns_in or self._age > MAX_AGE_S * TICK_HZ else self._age + 1
        for shadow in self.cars:
            if self._age == 0:
                with large_attributes_skipped():
                    shadow.vehicle.copy_state_from(car)
                shadow.trail.clear()
            else:
                shadow.step(car)
            if self._age % TRAIL_TICKS == 0:
                shadow.trail.append((shadow.vehicle.x, shadow.vehicle.y))
