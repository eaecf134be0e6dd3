"""Saves, lists and finds the named setups in the user's folder."""

import os
import re
import tomllib
import unicodedata
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import tomli_w

from racer.api.specs import RACE_SLOTS
from racer.catalog.catalog import Catalog
from racer.catalog.param_validation import plain
from racer.catalog.resolve_car import configure_part
from racer.catalog.setup_file import NO_PART, SetupFile
from racer.files.errors import InputError, UnknownNameError, name_key, quote, unknown_name_message
from racer.files.folders import home_folder, toml_files
from racer.files.locks import locked
from racer.files.text import free_path, read_text, saving
from racer.files.toml_document import FORMAT, TomlDocument
from racer.vehicle.car_spec import CarSpec, ConfiguredPart

MAX_NAME = 40


def differences(stock: CarSpec, spec: CarSpec) -> dict[str, Any]:
    """The setup that makes `spec` out of `stock`."""
    data: dict[str, Any] = {}
    for table in ("body", "tyres"):
        before, after = (getattr(car, table).model_dump() for car in (stock, spec))
        data[table] = {key: value for key, value in after.items() if value != before[key]}
    parts = {
        position: _part_differences(stock.parts.get(position), configured)
        for position, configured in spec.parts.items()
    }
    data["parts"] = {position: choice for position, choice in parts.items() if choice}
    # A setup holds values for a race's driver and mode, and never chooses them.
    for slot in RACE_SLOTS:
        if data["parts"].get(slot, {}).keys() == {"part"}:
            del data["parts"][slot]
    data["parts"] |= {position: NO_PART for position in stock.parts if position not in spec.parts}
    return {table: values for table, values in data.items() if values}


def _part_differences(stock: ConfiguredPart | None, configured: ConfiguredPart) -> dict[str, Any]:
    spec = configured.spec
    choice: dict[str, Any] = {}
    if stock and (stock.spec.id, stock.preset) == (spec.id, configured.preset):
        base = stock.values
    else:
        choice = {"part": spec.id} | ({"preset": configured.preset} if configured.preset else {})
        base = configure_part(spec, configured.preset).values
    if params := {name: plain(value) for name, value in configured.values.items() if value != base.get(name)}:
        choice["params"] = params
    return choice


class SavedSetup(NamedTuple):
    """Where a setup was saved, and under which name."""

    path: Path
    name: str


def save_setup(name: str, car: str, data: dict[str, Any], loaded: Collection[Path | None] = ()) -> SavedSetup:
    """Save a setup in the user's folder. If the car already has one of that name, a number is added to it.

    Only a setup that is `loaded` on the car is ever replaced, and only if nobody has edited its file.
    """
    wanted = " ".join(name.split())[:MAX_NAME] or "My setup"
    folder = home_folder() / "setups"
    with locked(folder):
        path = next((path for path in loaded if path and _is_ours(path, wanted, car)), None)
        name = wanted
        if path is None:
            existing = saved_setups(car)[0]
            for path in existing:
                if read_text(path) == setup_text(name, car, data):
                    return SavedSetup(path, name)
            taken = {name_key(setup.name) for setup in existing.values()}
            number = 1
            while name_key(name) in taken:
                number += 1
                name = f"{wanted[: MAX_NAME - len(str(number)) - 1]} {number}"
            path = free_path(folder / f"{_file_stem(name, car)}.toml")
        with saving(path) as draft:
            draft.write_text(setup_text(name, car, data), encoding="utf-8")
    return SavedSetup(path, name)


def _file_stem(name: str, car: str) -> str:
    """Return a file name in ASCII, which any system can store. The real name is kept inside the file."""
    letters = (
        unicodedata.normalize("NFKD", f"{Path(car).stem} setup {name}").encode("ascii", "ignore").decode()
    )
    return re.sub("[^a-z0-9]+", "-", letters.lower()).strip("-")[:80]


def setup_text(name: str, car: str, data: dict[str, Any]) -> str:
    """Return the contents of a setup's file."""
    return tomli_w.dumps({"format": FORMAT, "name": name, "car": car, **data})


def car_name(catalog: Catalog, car: str) -> str:
    """How a setup refers to a car: by its id, or else by its absolute path."""
    path = catalog.find_car(car)
    return catalog.file_id(path).lower() if path else str(Path(car).resolve())


def _is_ours(path: Path, name: str, car: str) -> bool:
    """Whether the game wrote this file. A hand-edited one does not round-trip through tomli-w exactly."""
    with suppress(InputError, ValueError, RecursionError):
        text = read_text(path)
        data = tomllib.loads(text)
        return [data.get(key) for key in ("format", "name", "car")] == [
            FORMAT,
            name,
            car,
        ] and text == tomli_w.dumps(data)
    return False


def saved_setups(car: str | None = None) -> tuple[dict[Path, SetupFile], list[InputError]]:
    """Each saved setup, or each for `car`, and what is wrong with any that cannot be read."""
    found, errors = {}, []
    for path in toml_files(home_folder() / "setups"):
        try:
            setup = TomlDocument.read(path).parse(SetupFile)
        except InputError as error:
            errors.append(error)
        else:
            if car is None or (setup.car or car).lower() == car.lower():
                found[path] = setup
    return found, errors


def setup_path(given: str, car: str | None) -> Path:
    """The file of a setup given by path, or by the name or the file's name of a saved one."""
    path = Path(given).expanduser()
    if os.path.lexists(path):
        return path
    found, _ = saved_setups(car)
    named = [
        file
        for file, setup in found.items()
        if given.lower() in (setup.name.lower(), file.stem.lower(), file.name.lower())
    ]
    if not named and (path.suffix or len(path.parts) > 1):
        return path
    if not named:
        known = {setup.name or file.stem for file, setup in found.items()}
        raise UnknownNameError(unknown_name_message("setup", given, known))
    if len(named) > 1:
        raise InputError(
            f"several setups are called {quote(given)}; choose from {', '.join(f.stem for f in named)}"
        )
    return named[0]
