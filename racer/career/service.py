"""A rally's service: the tyres, the torque split and the differentials' values for one leg."""

from collections.abc import Sequence
from dataclasses import replace
from random import Random
from typing import Any, Literal, TypeAlias

import numpy as np
from pydantic import Field

from racer.catalog.catalog import Catalog
from racer.catalog.resolve_car import resolve_car
from racer.catalog.saved_setups import differences
from racer.catalog.shipped_ids import SHIPPED_PREFIX
from racer.files.schema import Name, Schema
from racer.files.toml_document import TomlDocument
from racer.session.regulations import Regulations
from racer.track.level import Level
from racer.track.surfaces import surfaces
from racer.vehicle.car_spec import CarSpec
from racer.vehicle.factory import make_parked
from racer.vehicle.parts.slots import SLOTS

Tyres: TypeAlias = Literal["gravel", "tarmac", "snow"]
Split: TypeAlias = Literal["gravel", "tarmac"]
TYRES: tuple[Tyres, ...] = ("gravel", "tarmac", "snow")
SPLITS: tuple[Split, ...] = ("gravel", "tarmac")
CLOSE_CALL = 0.03
"""A rival may gamble on tyres that are reckoned to be slower by less than this share."""
GAMBLE_ODDS = 0.35
PAVED_POWER, LOOSE_POWER = 0.3, 0.7
"""Speed goes about as the grip to this power. On loose ground it limits the straights too."""


class Service(Schema):
    """The choices for one leg. `split` names the surface whose homologated drivetrain is fitted."""

    tyres: Tyres = "gravel"
    split: Split = "gravel"
    differentials: dict[Name, dict[Name, Any]] = Field({})
    """The values that have been tuned, by position."""

    @property
    def tuning(self) -> TomlDocument:
        """The differentials' values, as a setup."""
        return TomlDocument({"parts": {at: {"params": values} for at, values in self.differentials.items()}})

    def untuned_spec(self, catalog: Catalog, car: str) -> CarSpec:
        """The car on these tyres and this split."""
        return resolve_car(
            catalog, car, self.split, [TomlDocument({"tyres": {"kind": SHIPPED_PREFIX + self.tyres}})]
        )

    def spec(self, catalog: Catalog, car: str) -> CarSpec:
        """The car as it leaves the service. Raises `InputError` for a value that may not be tuned."""
        untuned = self.untuned_spec(catalog, car)
        tuned = replace(untuned, parts=resolve_car(catalog, car, self.split, [self.tuning]).parts)
        service_regulations(untuned).enforce(untuned, tuned)
        return tuned

    def tuned_as(self, untuned: CarSpec, spec: CarSpec) -> "Service":
        """A copy with the differentials' values of `spec`."""
        parts = {at: replace(part, preset=untuned.parts[at].preset) for at, part in spec.parts.items()}
        changed = differences(untuned, replace(spec, parts=parts)).get("parts", {})
        return self.model_copy(update={"differentials": {at: own["params"] for at, own in changed.items()}})


def service_regulations(spec: CarSpec) -> Regulations:
    """What may be tuned in a service: each value of the car's own differentials, but for the split."""
    fitted = (at for at in SLOTS["differential"].positions if at in spec.parts)
    free = (f"{at}.{name}" for at in fitted for name in spec.parts[at].values if name != "split")
    return Regulations("the service", tuple(free))


def setup_on(level: Level, catalog: Catalog, car: str, spec: CarSpec) -> TomlDocument:
    """The setup that gives `spec` on a level, whatever the car would choose for its surface."""
    return TomlDocument(differences(resolve_car(catalog, car, level.main_surface), spec))


def front_share(spec: CarSpec) -> float | None:
    """The centre differential's torque split, if it has one."""
    split = spec.parts["center"].values.get("split") if "center" in spec.parts else None
    return split if isinstance(split, float) else None


def surface_metres(levels: Sequence[Level]) -> dict[str, float]:
    """How much of each surface these routes have, from the most."""
    metres = np.zeros(len(surfaces()))
    for road in (level.route.road for level in levels if level.route):
        metres += np.bincount(road.surface, minlength=len(metres)) * road.length / road.count
    ranked = sorted(zip(metres.tolist(), surfaces(), strict=True), reverse=True)
    return {name: length for length, name in ranked if length}


def tyre_grips(catalog: Catalog, car: str) -> dict[Tyres, dict[str, float]]:
    """The car's grip in g on each kind of tyre, on each surface."""
    vehicles = {tyres: make_parked(Service(tyres=tyres).untuned_spec(catalog, car)) for tyres in TYRES}
    return {
        tyres: {name: vehicle.grip_on(surface) for name, surface in surfaces().items()}
        for tyres, vehicle in vehicles.items()
    }


def sensible_services(
    catalog: Catalog, car: str, levels: Sequence[Level], count: int, seed: str
) -> list[Service]:
    """The choices of `count` crews for a leg. The first takes the quickest tyres, and others may gamble."""
    metres, random = surface_metres(levels), Random(seed)
    powers = {name: PAVED_POWER if surfaces()[name].paved else LOOSE_POWER for name in metres}
    times = {
        tyres: sum(length / grips[name] ** powers[name] for name, length in metres.items())
        for tyres, grips in tyre_grips(catalog, car).items()
    }
    best, second = sorted(times, key=times.__getitem__)[:2]
    odds = GAMBLE_ODDS * (times[second] < (1 + CLOSE_CALL) * times[best])
    paved = sum(length for name, length in metres.items() if surfaces()[name].paved)
    split: Split = "tarmac" if 2 * paved > sum(metres.values()) else "gravel"
    return [
        Service(tyres=second if n and random.random() < odds else best, split=split) for n in range(count)
    ]
