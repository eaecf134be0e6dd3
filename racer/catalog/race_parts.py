"""Resolves a race's driver and mode: the parts that belong to a race, and not to its car."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from racer.api import PartSpec
from racer.api.specs import RACE_SLOTS
from racer.catalog.catalog import Catalog
from racer.catalog.resolve_car import configure_part, with_values
from racer.catalog.setup_file import SetupFile
from racer.files.errors import InputError, UnknownNameError, quote, unknown_name_message
from racer.files.toml_document import TomlDocument
from racer.vehicle.car_spec import CarSpec, ConfiguredPart


def parts_of_slot(catalog: Catalog, slot: str) -> dict[str, PartSpec]:
    """Return the parts of one kind (`slot`, such as "mode") that menus offer, in a dict sorted by id."""
    specs = sorted(catalog.parts.items())
    return {name: spec for name, spec in specs if spec.slot == slot and getattr(spec.cls, "in_menus", True)}


def race_part(catalog: Catalog, slot: str, choice: str, built_in: Sequence[str] = ()) -> ConfiguredPart:
    """Return the driver or mode that `choice`, written `ID[:PRESET]`, names. `slot` is "driver" or "mode".

    The error for an unknown id also suggests the ids in `built_in`.
    """
    name, _, preset = map(str.strip, choice.partition(":"))
    try:
        spec = catalog.part(name)
    except UnknownNameError:
        known = [*built_in, *parts_of_slot(catalog, slot)]
        raise UnknownNameError(unknown_name_message(slot, name, known)) from None
    if spec.slot != slot:
        raise InputError(f"'{spec.id}' is a part for the {spec.slot} slot, and not a {slot}")
    return configure_part(spec, preset or None)


def resolve_race_parts(
    catalog: Catalog, chosen: Mapping[str, str | None], setups: Sequence[TomlDocument]
) -> dict[str, ConfiguredPart]:
    """Return a race's driver and mode parts, by slot, with the parameter values from `setups` applied.

    `chosen` maps "driver" and "mode" to an `ID[:PRESET]`, or to None. A setup can only set parameters, and
    never chooses the driver or mode. If a setup file has values for a driver or mode that was not chosen,
    they are ignored.
    """
    parts = {slot: race_part(catalog, slot, choice) for slot, choice in chosen.items() if choice}
    for setup in setups:
        for slot, choice in setup.parse(SetupFile).parts.items():
            if slot not in RACE_SLOTS:
                continue
            part = parts.get(slot)
            if part is None or choice.part not in (None, part.spec.id):
                if setup.path:
                    continue
                missing = quote(choice.part) if choice.part else "from a plugin"
                raise InputError(f"this race has no {slot} {missing}; choose one with --{slot}")
            if choice.preset or (choice.part and not setup.path):
                with setup.at("parts", slot, "preset"):
                    part = configure_part(part.spec, choice.preset)
            parts[slot] = with_values(part, choice.params, setup, ("parts", slot, "params"))
    return parts


def without_values_for(slot: str, setups: Sequence[TomlDocument]) -> list[TomlDocument]:
    """Return `setups` without their values for the race's driver or mode, whichever `slot` names.

    Use this when another driver or mode is chosen. It affects only the setups made by flags or in the garage.
    Setups that were read from files are unchanged.
    """

    def without_slot(setup: TomlDocument) -> TomlDocument:
        parts = {key: choice for key, choice in setup.data.get("parts", {}).items() if key != slot}
        return TomlDocument({**setup.data, "parts": parts})

    return [setup if setup.path else without_slot(setup) for setup in setups]


def with_race_parts(spec: CarSpec, parts: Mapping[str, ConfiguredPart]) -> CarSpec:
    """Return a copy of a car that also lists a race's driver and mode among its parts.

    The copy lets tuning code treat all parts alike. It cannot be raced until `split_race_parts` undoes this.
    """
    return replace(spec, parts={**spec.parts, **parts})


def split_race_parts(spec: CarSpec) -> tuple[CarSpec, dict[str, ConfiguredPart]]:
    """Undo `with_race_parts`: separate a race's driver and mode from the car that lists them as parts.

    Return the car without them, and a dict of the removed parts under the keys "driver" and "mode".
    """
    own = dict(spec.parts)
    parts = {slot: own.pop(slot) for slot in RACE_SLOTS if slot in own}
    return replace(spec, parts=own), parts
