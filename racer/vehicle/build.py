"""A car with every choice made: what a vehicle is built from."""

from collections.abc import Mapping
from dataclasses import dataclass

from racer.api import CarFacts, PartSpec, Value
from racer.vehicle.car_file import Body, Look, Tyres


@dataclass(frozen=True)
class ReadyPart:
    """A part and a checked value for each of its parameters."""

    spec: PartSpec
    values: Mapping[str, Value]
    preset: str | None = None


@dataclass(frozen=True)
class Build:
    """A car, its setup and the level's surface, resolved."""

    id: str
    name: str
    body: Body
    tyres: Tyres
    look: Look
    parts: Mapping[str, ReadyPart]
    description: str = ""

    @property
    def facts(self) -> CarFacts:
        """What its parts are told about it."""
        body = self.body
        return CarFacts(
            mass_kg=body.mass_kg,
            wheelbase_m=body.wheelbase_m,
            track_m=body.track_m,
            wheel_radius_m=body.wheel_radius_m,
            final_drive=body.final_drive,
            idle_rpm=body.idle_rpm,
            length_m=body.length_m,
            width_m=body.width_m,
            yaw_inertia_kg_m2=body.yaw_inertia,
        )
