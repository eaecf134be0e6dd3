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
    """The parts of one slot that are offered to players, in the order of their ids."""
    specs = sorted(catalog.parts.items())
    return {name: spec for name, spec in specs if spec.slot == slot and getattr(spec.cls, "in_menus", True)}


def race_part(catalog: Catalog, slot: str, choice: str, built_in: Sequence[str] = ()) -> ConfiguredPart:
    """The driver or mode that `ID[:PRESET]` names. An error offers the `built_in` ids too."""
    name, _, preset = (piece.strip() for piece in choice.partition(":"))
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
    """The `chosen` driver and mode by slot, with the values that the setups give them.

    A setup never chooses one. A saved setup's values for one that is not in this race are passed over.
    """
    parts = {slot: race_part(catalog, slot, choice) for slot, choice in chosen.items() if choice}
    for setup in setups:
        for slot, choice in setup.parse(SetupFile).parts.items():
            if slot not in RACE_SLOTS:
                continue
            now = parts.get(slot)
            if now is None or choice.part not in (None, now.spec.id):
                if setup.path:
                    continue
                missing = quote(choice.part) if choice.part else "from a plugin"
                raise InputError(f"this race has no {slot} {missing}; choose one with --{slot}")
            if choice.preset or (choice.part and not setup.path):
                with setup.at("parts", slot, "preset"):
                    now = configure_part(now.spec, choice.preset)
            parts[slot] = with_values(now, choice.params, setup, ("parts", slot, "params"))
    return parts


def without_values_for(slot: str, setups: Sequence[TomlDocument]) -> list[TomlDocument]:
    """The setups without what flags and the garage gave a driver or a mode, for when another is chosen."""

    def others(setup: TomlDocument) -> TomlDocument:
        parts = {key: choice for key, choice in setup.data.get("parts", {}).items() if key != slot}
        return TomlDocument({**setup.data, "parts": parts})

    return [setup if setup.path else others(setup) for setup in setups]


def with_race_parts(spec: CarSpec, parts: Mapping[str, ConfiguredPart]) -> CarSpec:
    """A car with a race's parts listed after its own, for code that tunes them alike. It cannot be raced."""
    return replace(spec, parts={**spec.parts, **parts})


def split_race_parts(spec: CarSpec) -> tuple[CarSpec, dict[str, ConfiguredPart]]:
    """The car and the race's parts that `with_race_parts` joined."""
    own = dict(spec.parts)
    parts = {slot: own.pop(slot) for slot in RACE_SLOTS if slot in own}
    return replace(spec, parts=own), parts
