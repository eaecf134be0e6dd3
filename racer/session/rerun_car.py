"""Builds the car with which a replay's inputs are driven again.

It is the recorded car, built with the current code of its parts, plus any changes that the user asks for.
"""

import json
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from racer.api.specs import RACE_SLOTS
from racer.catalog.catalog import Catalog
from racer.catalog.resolve_car import resolve_car, resolve_car_document
from racer.catalog.setup_file import SetupFile, position_named
from racer.files.errors import InputError, quote
from racer.files.schema import validate
from racer.files.toml_document import TomlDocument
from racer.replay.raced_car import RacedCar, RacedPart, raced_car_text
from racer.replay.replay import Replay
from racer.vehicle.car_schema import TyreSpec
from racer.vehicle.car_spec import CarSpec


class ReplayError(InputError):
    """Raised for a replay that cannot be rerun. The message does not include the file's name."""


def read_raced_car(text: str) -> RacedCar:
    """Parse the JSON of a car in a replay. Raises `ReplayError` if the JSON is damaged."""
    try:
        return validate(RacedCar, json.loads(text))
    except (InputError, ValueError, RecursionError) as error:
        raise ReplayError(f"the replay is damaged: its car: {error}") from None


class RerunCars:
    """Builds the `CarSpec` objects with which car `index` of a replay is driven again.

    `car` names a different car to use instead, or is None. `setups` are the user's changes to the car.
    """

    def __init__(
        self, catalog: Catalog, replay: Replay, index: int, car: str | None, setups: Sequence[TomlDocument]
    ) -> None:
        self._catalog = catalog
        self._replay = replay
        self._index = index
        self._car = car
        self._setups = setups
        self._entrant = replay.entrants[index]
        self._surface = replay.level.main_surface
        for slot in RACE_SLOTS:
            if any(slot in setup.parse(SetupFile).parts for setup in setups):
                raise InputError(
                    f"a rerun drives the recorded inputs, and has no {slot} to change", key="--set"
                )
        self._choices = [
            (position_named(key), choice)
            for setup in setups
            for key, choice in setup.parse(SetupFile).parts.items()
        ]
        self.notes: list[str] = []

    def changed(self, raced: RacedCar) -> CarSpec:
        """Return the spec of a recorded car with the user's changes applied."""
        if self._car:
            spec = resolve_car(self._catalog, self._car, self._surface, self._setups)
        else:
            spec = self._build(raced, with_changes=True)
        if spec.is_hover != self._entrant.hovers:
            raise InputError("a rerun cannot replace a car with a hover craft, or a hover craft with a car")
        return spec

    def as_raced(self, raced: RacedCar) -> CarSpec:
        """Return the spec of a recorded car as it was raced, without the user's changes.

        If that car cannot be built, for example because a part is not installed, return the spec with the
        user's changes instead.
        """
        try:
            spec = self._build(raced, with_changes=False)
        except InputError:
            return self.changed(raced)
        return spec if spec.is_hover == self._entrant.hovers else self.changed(raced)

    def _build(self, raced: RacedCar, with_changes: bool) -> CarSpec:
        tyres = raced.tyres
        raced_parts = raced.parts
        if tyres is None:
            tyres, raced_parts = self._stock_setup(raced.parts)
        choices = self._choices if with_changes else []
        refitted = {position: choice.part for position, choice in choices if choice.part}
        overridden = {(position, name) for position, choice in choices for name in choice.params}
        parts: dict[str, Any] = {}
        for position, part in raced_parts.items():
            kept = {name: v for name, v in part.params.items() if (position, name) not in overridden}
            parts[position] = refitted.get(position) or self._choice(position, part, kept)
        setups = self._setups if with_changes else ()
        entrant = self._entrant
        if not any("kind" in setup.parse(SetupFile).tyres for setup in setups):
            self._check_tyre(tyres.kind)
        data = {"body": raced.body.model_dump(), "tyres": tyres.model_dump(), "parts": parts}
        spec = resolve_car_document(self._catalog, TomlDocument(data), entrant.car, self._surface, setups)
        return replace(spec, name=entrant.car_name, look=entrant.look, sound=entrant.sound)

    def _check_tyre(self, kind: str) -> None:
        try:
            self._catalog.tyre(kind)
        except InputError:
            raise ReplayError(
                f"it was raced on the tyre {quote(kind)}, which is not loaded;"
                " load its plugin with --plugins, or use --set car.tyres=KIND"
            ) from None

    def _choice(self, position: str, part: RacedPart, params: dict[str, Any]) -> dict[str, Any]:
        try:
            spec = self._catalog.part(part.part)
        except InputError as error:
            if self._catalog.faults:
                raise ReplayError(f"the recorded {position} cannot be fitted: {error}") from None
            raise ReplayError(
                f"it was raced with the part {quote(part.part)}, which is not installed;"
                f" load its plugin with --plugins, or use --fit {position}=PART"
            ) from None
        for name in sorted(params.keys() - spec.params.keys()):
            note = f"{spec.id} has no parameter {quote(name)} now, so its recorded value is left out."
            if note not in self.notes:
                self.notes.append(note)
        known = {name: value for name, value in params.items() if name in spec.params}
        # A string value for a curve or a file would be read as a path, and a replay must read no other file.
        for name, value in known.items():
            kind = spec.params[name].kind
            if isinstance(value, str) and kind in ("curve", "file"):
                raise ReplayError(f"the replay is damaged: a {kind} of its {position} has no points or data")
        return {"part": spec.id, "preset": part.preset, "params": known}

    def _stock_setup(self, raced_parts: dict[str, RacedPart]) -> tuple[TyreSpec, dict[str, RacedPart]]:
        """Return the tyres and parts for a car whose replay did not record its setup.

        The tyres come from the car's file. Each of `raced_parts` takes its parameter values from that file
        too, if the file has the same part at the same position.
        """
        path = self._catalog.cars.get(self._entrant.car)
        if path is None:
            raise ReplayError(
                f"this replay does not include its car, and {quote(self._entrant.car)} is not installed;"
                " give its file with --car"
            )
        stock = resolve_car(self._catalog, path, self._surface)
        parts = dict(raced_parts)
        for position, stock_part in read_raced_car(raced_car_text(stock, [])).parts.items():
            if position in parts and parts[position].part == stock_part.part:
                parts[position] = stock_part
        return stock.tyres, parts
