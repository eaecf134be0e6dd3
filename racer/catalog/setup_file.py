"""The schema of a setup, which holds only what differs from a car's file, and `--fit` and `--set` parsing."""

import tomllib
from collections.abc import Iterable
from typing import Any

from pydantic import Field

from racer.api import POSITIONS
from racer.api.specs import RACE_SLOTS
from racer.files.csv_table import parse_typed_number
from racer.files.errors import InputError, match_name, quote
from racer.files.schema import Name, Schema, Text
from racer.files.toml_document import TomlDocument
from racer.vehicle.car_schema import BodySpec, PartChoice, TyreSpec
from racer.vehicle.parts.slots import SLOTS

CAR_KEYS = {name: ("body", name) for name in BodySpec.model_fields} | {
    ("tyres" if name == "kind" else name): ("tyres", name) for name in TyreSpec.model_fields
}
"""What may follow `car.` in `--set`, and where it lives in a car's file."""

NO_PART = "none"
"""In place of a part's id, it empties the position."""

_OTHER_SPELLINGS = {"centre": "center", "controller1": "controller"}


class SetupFile(Schema):
    """The schema of a setup. `body` and `tyres` are checked once they are laid over the car's."""

    name: Text = ""
    car: Text | None = None
    body: dict[Name, Any] = Field({})
    tyres: dict[Name, Any] = Field({})
    parts: dict[Name, PartChoice] = Field({})


def position_named(name: str, *others: str) -> str:
    """The position that `name` spells."""
    return match_name("position", _OTHER_SPELLINGS.get(name.strip().lower(), name), [*POSITIONS, *others])


def split_flag(flag: str, text: str, shape: str) -> tuple[str, str]:
    """The two sides of a flag's `NAME=VALUE`."""
    name, _, value = (piece.strip() for piece in text.partition("="))
    if not name or not value:
        raise InputError(f"expected {shape}, not {quote(text)}", key=flag)
    return name, value


def typed_value(text: str) -> Any:
    """A value from the command line: a number, a switch, TOML for a curve or table, or else a word."""
    if text.lower() in ("true", "false"):
        return text.lower() == "true"
    if text[0] in "[{\"'":
        try:
            return tomllib.loads(f"value = {text}")["value"]
        except (ValueError, RecursionError):
            raise InputError(f"{quote(text)} is not a valid TOML value") from None
    return parse_typed_number(text) if text[-1].isdigit() and text[0] in "+-.0123456789" else text


def flags_setup(fits: Iterable[str] = (), sets: Iterable[str] = ()) -> TomlDocument:
    """The setup that `--fit` and `--set` describe. Each further `controller=` takes the next position."""
    data: dict[str, Any] = {"parts": {}, "body": {}, "tyres": {}}
    for text in fits:
        position, choice = split_flag("--fit", text, "POSITION=PART[:PRESET]")
        part, _, preset = choice.partition(":")
        position = position_named(position, *RACE_SLOTS)
        if position in RACE_SLOTS:
            raise InputError(f"a {position} is no part of a car; choose it with --{position}", key="--fit")
        if position == "controller":
            free = (name for name in SLOTS[position].positions if name not in data["parts"])
            if not (position := next(free, "")):
                raise InputError(
                    f"a car takes up to {len(SLOTS['controller'].positions)} controllers", key="--fit"
                )
        data["parts"][position] = {"part": part, "preset": preset or None}
    for text in sets:
        shape = "POSITION.PARAM=VALUE or car.KEY=VALUE"
        name, value = split_flag("--set", text, shape)
        owner, _, key = name.partition(".")
        if not key:
            raise InputError(f"expected {shape}, not {quote(text)}", key="--set")
        owner = position_named(owner, "car", *RACE_SLOTS)
        if owner == "car":
            spelt_out = {f"{table}.{field}": short for short, (table, field) in CAR_KEYS.items()}
            table, field = CAR_KEYS[match_name("key", spelt_out.get(key.lower(), key), CAR_KEYS)]
            data[table][field] = typed_value(value)
        else:
            data["parts"].setdefault(owner, {}).setdefault("params", {})[key] = typed_value(value)
    return TomlDocument(data)
