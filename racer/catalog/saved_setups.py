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
"""Maximum length of a setup's name, in characters."""

MAX_FILE_STEM = 80


def differences(stock: CarSpec, spec: CarSpec) -> dict[str, Any]:
    """Return the data of the setup that turns the car `stock` into the car `spec`."""
    data: dict[str, Any] = {}
    for table in ("body", "tyres"):
        before = getattr(stock, table).model_dump()
        after = getattr(spec, table).model_dump()
        data[table] = {key: value for key, value in after.items() if value != before[key]}
    parts = {
        position: _part_differences(stock.parts.get(position), configured)
        for position, configured in spec.parts.items()
    }
    data["parts"] = {position: choice for position, choice in parts.items() if choice}
    # A setup may set the parameters of a race's driver or mode, but never chooses the driver or mode.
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
        choice["part"] = spec.id
        if configured.preset:
            choice["preset"] = configured.preset
        base = configure_part(spec, configured.preset).values
    params = {name: plain(value) for name, value in configured.values.items() if value != base.get(name)}
    if params:
        choice["params"] = params
    return choice


class SavedSetup(NamedTuple):
    """The file that a setup was saved in, and the name that it was saved under."""

    path: Path
    name: str


def save_setup(name: str, car: str, data: dict[str, Any], loaded: Collection[Path | None] = ()) -> SavedSetup:
    """Save a setup in the user's folder. If the car has another setup called `name`, a number is appended.

    `loaded` lists the setup files that are applied to the car. Only such a file is ever overwritten, and only
    if it has the same name and has not been edited by hand.
    """
    name = " ".join(name.split())[:MAX_NAME] or "My setup"
    folder = home_folder() / "setups"
    with locked(folder):
        path = next((path for path in loaded if path and _is_unedited(path, name, car)), None)
        if path is None:
            existing, _ = saved_setups(car)
            for path in existing:
                if read_text(path) == setup_text(name, car, data):
                    return SavedSetup(path, name)
            name = _unused_name(name, {name_key(setup.name) for setup in existing.values()})
            path = free_path(folder / f"{_file_stem(name, car)}.toml")
        with saving(path) as draft:
            draft.write_text(setup_text(name, car, data), encoding="utf-8")
    return SavedSetup(path, name)


def _unused_name(wanted: str, taken_keys: set[str]) -> str:
    """Return the setup name `wanted`, with a number appended if that name is already taken.

    `taken_keys` has the names in use, each normalised by `name_key`.
    """
    name = wanted
    number = 1
    while name_key(name) in taken_keys:
        number += 1
        suffix = f" {number}"
        name = wanted[: MAX_NAME - len(suffix)] + suffix
    return name


def _file_stem(name: str, car: str) -> str:
    """Return the file name, without a suffix, for the setup called `name` for `car`.

    It uses only ASCII, so that any system can store it. The setup's real name is kept inside the file.
    """
    decomposed = unicodedata.normalize("NFKD", f"{Path(car).stem} setup {name}")
    letters = decomposed.encode("ascii", "ignore").decode()
    return re.sub("[^a-z0-9]+", "-", letters.lower()).strip("-")[:MAX_FILE_STEM]


def setup_text(name: str, car: str, data: dict[str, Any]) -> str:
    """Return the contents of a setup's file."""
    return tomli_w.dumps({"format": FORMAT, "name": name, "car": car, **data})


def car_name(catalog: Catalog, car: str) -> str:
    """Return the text by which a setup names a car: the car's id if it has one, or else its absolute path."""
    path = catalog.find_car(car)
    return catalog.file_id(path).lower() if path else str(Path(car).resolve())


def _is_unedited(path: Path, name: str, car: str) -> bool:
    """Return whether a file is the setup `name` for `car`, exactly as the game wrote it."""
    with suppress(InputError, ValueError, RecursionError):
        text = read_text(path)
        data = tomllib.loads(text)
        is_same_setup = data.get("format") == FORMAT and data.get("name") == name and data.get("car") == car
        # A file that was edited by hand does not survive a round trip through tomli-w exactly.
        return is_same_setup and text == tomli_w.dumps(data)
    return False


def saved_setups(car: str | None = None) -> tuple[dict[Path, SetupFile], list[InputError]]:
    """Return the user's setups by path, and an error for each unreadable file.

    If `car` is given, setups for other cars are left out.
    """
    found = {}
    errors = []
    for path in toml_files(home_folder() / "setups"):
        try:
            setup = TomlDocument.read(path).parse(SetupFile)
        except InputError as error:
            errors.append(error)
        else:
            if car is None or not setup.car or setup.car.lower() == car.lower():
                found[path] = setup
    return found, errors


def setup_path(given: str, car: str | None) -> Path:
    """Return a setup's file. `given` is a path, or the name or file name of a setup saved for `car`."""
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
