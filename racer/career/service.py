"""The service stop of a rally, at which a driver sets up the car for the next leg.

The driver chooses the tyres, the torque split and the differentials' parameter values.
"""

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
GAMBLE_MARGIN = 0.03
"""How much slower the second-best tyres may be for an AI rival to consider them, as a fraction.

At 0.03, a rival may choose them if their predicted time is less than 3% longer than on the best tyres.
"""
GAMBLE_PROBABILITY = 0.35
"""Probability that a rival takes the second-best tyres, when those are nearly as quick as the best."""
PAVED_GRIP_EXPONENT = 0.3
"""On a paved surface, average speed is roughly proportional to grip raised to this power."""
LOOSE_GRIP_EXPONENT = 0.7
"""On a loose surface, average speed is roughly proportional to grip raised to this power.

The exponent is higher than on a paved surface because grip also limits speed on the straights.
"""


class Service(Schema):
    """A driver's choice of tyres, torque split and differential tuning for one leg of a rally.

    `split` chooses the torque split by naming a surface, "gravel" or "tarmac". The car gets the drivetrain
    settings that it normally uses on that surface.
    """

    tyres: Tyres = "gravel"
    split: Split = "gravel"
    differentials: dict[Name, dict[Name, Any]] = Field({})
    """The differential parameters that have been changed, by position and then by parameter name."""

    @property
    def tuning(self) -> TomlDocument:
        """The changed differential parameters, as a setup document."""
        parts = {position: {"params": values} for position, values in self.differentials.items()}
        return TomlDocument({"parts": parts})

    def untuned_spec(self, catalog: Catalog, car: str) -> CarSpec:
        """Return the car with this service's tyres and torque split, but without its differential tuning."""
        tyres = TomlDocument({"tyres": {"kind": SHIPPED_PREFIX + self.tyres}})
        return resolve_car(catalog, car, self.split, [tyres])

    def spec(self, catalog: Catalog, car: str) -> CarSpec:
        """Return the car with all of this service's choices applied.

        Raises `InputError` if the service changes a parameter that may not be tuned.
        """
        untuned = self.untuned_spec(catalog, car)
        tuned = replace(untuned, parts=resolve_car(catalog, car, self.split, [self.tuning]).parts)
        service_regulations(untuned).enforce(untuned, tuned)
        return tuned

    def tuned_as(self, untuned: CarSpec, spec: CarSpec) -> "Service":
        """Return a copy of this service with its differential tuning taken from the car `spec`.

        The tuning is the parameter values in which `spec` differs from `untuned`, the same car before tuning.
        """
        parts = {
            position: replace(part, preset=untuned.parts[position].preset)
            for position, part in spec.parts.items()
        }
        changed = differences(untuned, replace(spec, parts=parts)).get("parts", {})
        differentials = {position: changes["params"] for position, changes in changed.items()}
        return self.model_copy(update={"differentials": differentials})


def service_regulations(spec: CarSpec) -> Regulations:
    """Return the rules for what a driver may tune on the car `spec` at a rally's service stop.

    Every parameter of each fitted differential may be changed, except the one named `split`.
    """
    free: list[str] = []
    for position in SLOTS["differential"].positions:
        if position in spec.parts:
            free += [f"{position}.{name}" for name in spec.parts[position].values if name != "split"]
    return Regulations("the service", tuple(free))


def setup_on(level: Level, catalog: Catalog, car: str, spec: CarSpec) -> TomlDocument:
    """Return the setup that makes the car with the id `car` match `spec` when it races on `level`.

    The setup overrides any tyres and presets that the car would choose for the level's main surface.
    """
    return TomlDocument(differences(resolve_car(catalog, car, level.main_surface), spec))


def front_share(spec: CarSpec) -> float | None:
    """Return the fraction of torque that the centre differential sends to the front, or None if not set."""
    split = spec.parts["center"].values.get("split") if "center" in spec.parts else None
    return split if isinstance(split, float) else None


def surface_metres(levels: Sequence[Level]) -> dict[str, float]:
    """Return the total length in metres of each surface on the routes of `levels`, longest first."""
    metres = np.zeros(len(surfaces()))
    for road in (level.route.road for level in levels if level.route):
        metres += np.bincount(road.surface, minlength=len(metres)) * road.length / road.count
    ranked = sorted(zip(metres.tolist(), surfaces(), strict=True), reverse=True)
    return {name: length for length, name in ranked if length}


def tyre_grips(catalog: Catalog, car: str) -> dict[Tyres, dict[str, float]]:
    """Return the car's grip in g, by kind of tyre and then by surface."""
    vehicles = {tyres: make_parked(Service(tyres=tyres).untuned_spec(catalog, car)) for tyres in TYRES}
    return {
        tyres: {name: vehicle.grip_on(surface) for name, surface in surfaces().items()}
        for tyres, vehicle in vehicles.items()
    }


def sensible_services(
    catalog: Catalog, car: str, levels: Sequence[Level], count: int, seed: str
) -> list[Service]:
    """Return the tyres and torque split that each of `count` AI drivers chooses for a rally leg.

    The leg consists of `levels`. The first driver takes the tyres that are predicted to be quickest. Each of
    the others may take the second quickest at random, if those are nearly as quick.
    """
    metres = surface_metres(levels)
    exponents = {
        name: PAVED_GRIP_EXPONENT if surfaces()[name].paved else LOOSE_GRIP_EXPONENT for name in metres
    }
    times = {
        tyres: sum(length / grips[name] ** exponents[name] for name, length in metres.items())
        for tyres, grips in tyre_grips(catalog, car).items()
    }
    best, second = sorted(times, key=lambda tyres: times[tyres])[:2]
    is_close = times[second] < (1 + GAMBLE_MARGIN) * times[best]
    gamble_probability = GAMBLE_PROBABILITY if is_close else 0.0
    paved_metres = sum(length for name, length in metres.items() if surfaces()[name].paved)
    split: Split = "tarmac" if 2 * paved_metres > sum(metres.values()) else "gravel"
    random = Random(seed)
    services = []
    for driver in range(count):
        gambles = driver > 0 and random.random() < gamble_probability
        services.append(Service(tyres=second if gambles else best, split=split))
    return services
