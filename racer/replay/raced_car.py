"""The JSON description of a car as it was raced, which needs no car file or setup file."""

import json
from typing import Any

from pydantic import Field

from racer.catalog.param_validation import plain
from racer.files.schema import Name, Schema
from racer.vehicle.car_schema import BodySpec, TyreSpec
from racer.vehicle.car_spec import CarSpec, ConfiguredPart


class RacedPart(Schema):
    """One of a car's parts, as recorded in a replay.

    `part` is its id. `params` has only the values that differ from the preset or the defaults.
    """

    part: Name
    preset: Name | None
    params: dict[Name, Any]


class RacedCar(Schema):
    """A car's body, tyres and parts, as they were from one tick of a replay onwards."""

    body: BodySpec
    tyres: TyreSpec | None
    """The car's tyres, or None if the replay did not record the car's setup.

    If this is None, the tyres and the parts' parameter values are taken from the car's file.
    """
    parts: dict[Name, RacedPart]
    restarted: list[Name]
    """The positions, such as `center`, whose parts were reset when the car changed to this setup."""
    warmed: dict[Name, dict[str, Any]] = Field({})
    """The state, as in a keyframe, of each of those parts that a corner loop then warmed up, by position."""


def _part(configured: ConfiguredPart) -> dict[str, Any]:
    spec = configured.spec
    base = {name: param.default for name, param in spec.params.items()}
    base.update(spec.presets.get(configured.preset or "", {}))
    params = {name: plain(value) for name, value in configured.values.items() if value != base.get(name)}
    return {"part": spec.id, "preset": configured.preset, "params": params}


def raced_car_text(spec: CarSpec, restarted: list[str], warmed: dict[str, Any] | None = None) -> str:
    """Return a car spec as one line of `RacedCar` JSON.

    `restarted` lists the positions whose parts were reset when the car changed to this spec. `warmed` has
    the states of those that were then warmed up.
    """
    parts = {position: _part(configured) for position, configured in spec.parts.items()}
    body = spec.body.model_dump()
    tyres = spec.tyres.model_dump()
    car: dict[str, Any] = {"body": body, "tyres": tyres, "parts": parts, "restarted": restarted}
    if warmed:
        car["warmed"] = warmed
    return json.dumps(car)
