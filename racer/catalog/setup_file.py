"""The schema of a setup, which lists changes to a car's file, and the parsing of `--fit` and `--set`."""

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

CAR_KEYS = {
    **{name: ("body", name) for name in BodySpec.model_fields},
    **{"tyres" if name == "kind" else name: ("tyres", name) for name in TyreSpec.model_fields},
}
"""The table and field in a car's file for each KEY that `--set car.KEY=VALUE` accepts."""

NO_PART = "none"
"""The word that is written in place of a part's id to leave a position empty."""

_OTHER_SPELLINGS = {"controller1": "controller"}


class SetupFile(Schema):
    """The schema of a setup file. `body` and `tyres` are validated later, when applied to a car."""

    name: Text = ""
    car: Text | None = None
    body: dict[Name, Any] = Field({})
    tyres: dict[Name, Any] = Field({})
    parts: dict[Name, PartChoice] = Field({})


def position_named(name: str, *others: str) -> str:
    """Return the position on a car, such as "center", that the user typed as `name`.

    `others` are extra words to accept, such as "car". Raise `InputError` if nothing matches.
    """
    return match_name("position", _OTHER_SPELLINGS.get(name.strip().lower(), name), [*POSITIONS, *others])


def split_flag(flag: str, text: str, shape: str) -> tuple[str, str]:
    """Split the `NAME=VALUE` argument `text` of a command-line flag into its name and its value.

    If either is missing, raise an `InputError` that names `flag` and shows `shape`, the expected form, such
    as "SIGNAL=VALUE".
    """
    name, _, value = map(str.strip, text.partition("="))
    if not name or not value:
        raise InputError(f"expected {shape}, not {quote(text)}", key=flag)
    return name, value


def typed_value(text: str) -> Any:
    """Parse a command-line value as a boolean, a TOML value or a number. Other text is returned as is."""
    if text.lower() in ("true", "false"):
        return text.lower() == "true"
    if text[0] in "[{\"'":
        try:
            return tomllib.loads(f"value = {text}")["value"]
        except (ValueError, RecursionError):
            raise InputError(f"{quote(text)} is not a valid TOML value") from None
    is_number = text[0] in "+-.0123456789" and text[-1].isdigit()
    return parse_typed_number(text) if is_number else text


def flags_setup(fits: Iterable[str] = (), sets: Iterable[str] = ()) -> TomlDocument:
    """Return the setup that the values of the `--fit` and `--set` flags describe.

    Each `controller=PART` in `fits` takes the next free controller position.
    """
    data: dict[str, Any] = {"parts": {}, "body": {}, "tyres": {}}
    for text in fits:
        _add_fit(data["parts"], text)
    for text in sets:
        _add_set(data, text)
    return TomlDocument(data)


def _add_fit(parts: dict[str, Any], text: str) -> None:
    """Add the value of one `--fit` flag to a setup's `parts` table."""
    position, choice = split_flag("--fit", text, "POSITION=PART[:PRESET]")
    part, _, preset = choice.partition(":")
    position = position_named(position, *RACE_SLOTS)
    if position in RACE_SLOTS:
        raise InputError(f"a {position} is no part of a car; choose it with --{position}", key="--fit")
    if position == "controller":
        positions = SLOTS["controller"].positions
        free = [name for name in positions if name not in parts]
        if not free:
            raise InputError(f"a car takes up to {len(positions)} controllers", key="--fit")
        position = free[0]
    parts[position] = {"part": part, "preset": preset or None}


def _add_set(data: dict[str, Any], text: str) -> None:
    """Add the value of one `--set` flag to a setup's `data`."""
    shape = "POSITION.PARAM=VALUE or car.KEY=VALUE"
    name, value = split_flag("--set", text, shape)
    owner, _, key = name.partition(".")
    if not key:
        raise InputError(f"expected {shape}, not {quote(text)}", key="--set")
    owner = position_named(owner, "car", *RACE_SLOTS)
    if owner == "car":
        short_keys = {f"{table}.{field}": short for short, (table, field) in CAR_KEYS.items()}
        key = match_name("key", short_keys.get(key.lower(), key), CAR_KEYS)
        table, field = CAR_KEYS[key]
        data[table][field] = typed_value(value)
    else:
        choice = data["parts"].setdefault(owner, {})
        choice.setdefault("params", {})[key] = typed_value(value)
