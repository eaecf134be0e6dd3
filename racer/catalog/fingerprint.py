"""Fingerprints of parts, cars and levels: hashes that change with any edit that can affect lap times.

Records, scores and stored searches are keyed by fingerprint, so changing how one is computed needs a
migration.
"""

import hashlib
import json
from typing import Any

from racer.catalog.param_validation import plain
from racer.catalog.plugins.part_code import code_of
from racer.catalog.shipped_ids import SHIPPED_PREFIX, is_shipped
from racer.track.level import Level
from racer.track.level_schema import FIXED_PROPS, LOOSE_PROPS
from racer.vehicle.car_spec import CarSpec, ConfiguredPart

HANDLING_VERSION = 2
"""The version number of the physics, the AI and the code of the game's own parts.

Lap records and scores are kept separately for each version, so increasing this starts them all afresh.
"""
_COSMETIC_KEYS = {
    *("name", "description", "laps", "made_for", "reversible"),
    *("look", "barrier", "areas", "props"),
}


def digest_of(*data: object) -> str:
    """Return a short hash of plain data."""
    return hashlib.sha256(json.dumps(data, sort_keys=True).encode()).hexdigest()[:12]


def level_fingerprint(level: Level) -> str:
    """Return a digest of a level's road, ground and solid props. Scenery and colours are left out."""
    solid = (prop for prop in level.written.props if prop.kind in (*FIXED_PROPS, *LOOSE_PROPS))
    props = [prop.model_dump(exclude={"color"}, exclude_defaults=True) for prop in solid]
    return digest_of(level.written.model_dump(exclude=_COSMETIC_KEYS, exclude_defaults=True), props)


def part_settings(part: ConfiguredPart) -> tuple[str, dict[str, Any]]:
    """Return a part's id and its values, as plain data."""
    values = {name: plain(value) for name, value in part.values.items()}
    return part.spec.id.removeprefix(SHIPPED_PREFIX), values


def part_fingerprint(part: ConfiguredPart) -> str:
    """Return a hash of a part's id, its parameter values and, for a user's part, its code.

    The code of the game's own parts is left out, because `HANDLING_VERSION` tracks changes to it.
    """
    if is_shipped(part.spec.source):
        return digest_of(*part_settings(part))
    texts = [value for value in part.values.values() if isinstance(value, str)]
    return digest_of(*part_settings(part), code_of(part.spec).fingerprint(texts))


def car_figures(spec: CarSpec) -> tuple[dict[str, Any], dict[str, Any]]:
    """Return two dicts of a car's settings that differ from the defaults: for its body and its tyres."""
    kind = spec.tyre_kind.table
    tyres = spec.tyres.model_copy(update={"kind": kind.base}).model_dump(exclude_defaults=True)
    tyres |= kind.model_dump(exclude={"base", "description"}, exclude_defaults=True)
    return spec.body.model_dump(exclude_defaults=True), tyres


def car_fingerprint(spec: CarSpec) -> str:
    """Return a digest of a car's body, tyres and parts."""
    parts = {position: part_fingerprint(part) for position, part in spec.parts.items()}
    return digest_of(*car_figures(spec), parts)
