"""Decides what the garage offers: only changes that do something, and that the race's regulations allow."""

from dataclasses import replace
from pathlib import Path

from racer.api import POSITIONS, PartSpec
from racer.catalog.resolve_car import configure_part
from racer.catalog.setup_file import NO_PART
from racer.files.errors import InputError
from racer.files.toml_document import TomlDocument
from racer.session.live_tuning import LiveTuning
from racer.vehicle.car_spec import CarSpec, ConfiguredPart
from racer.vehicle.layout import check_layout, has_propshaft
from racer.vehicle.parts.slots import SLOTS, slot_at

_HULL_KEYS = ("mass_kg", "yaw_inertia_kg_m2", "length_m", "width_m")
_ENGINE_KEYS = ("clutch_nm", "engine_inertia_kg_m2", "idle_rpm", "max_rpm")
_BATTERY_KEYS = ("battery_kwh", "battery_kw", "battery_start")


def allows(tuning: LiveTuning, change: str) -> bool:
    """Return whether the race allows a change, which is named as for `Regulations.allows`."""
    rules = tuning.config.regulations
    return rules is None or rules.allows(change)


def offers_car_key(tuning: LiveTuning, key: str) -> bool:
    """Return whether the garage offers `key`, a setting of the car itself from `CAR_KEYS`."""
    return _uses_key(tuning.spec, key) and allows(tuning, f"car.{key}")


def _uses_key(spec: CarSpec, key: str) -> bool:
    if spec.is_hover:
        return key in _HULL_KEYS
    if key in _ENGINE_KEYS:
        return "engine" in spec.parts
    if key in _BATTERY_KEYS:
        return spec.has_motor
    if key == "final_drive":
        return has_propshaft(spec.parts)
    return True


def offers_param(tuning: LiveTuning, position: str, name: str) -> bool:
    """Return whether the garage offers the parameter `name` of the part at `position`."""
    part = tuning.tuned.parts[position]
    param = part.spec.params[name]
    if param.needs and not part.values.get(param.needs):
        return False
    return param.applies_in(position) and allows(tuning, f"{position}.{name}")


def part_choices(tuning: LiveTuning, position: str) -> list[str]:
    """Return the ids of the parts that the garage offers at `position`, with `NO_PART` if it can be empty.

    What is there now is always one of them.
    """
    fitted = tuning.spec.parts.get(position)
    now = fitted.spec.id if fitted else NO_PART
    if not allows(tuning, position):
        return [now]
    choices = {now}
    for part in tuning.config.catalog.parts.values():
        if (
            position in part.fits
            and _is_usable(tuning, part)
            and _can_fit(tuning, position, configure_part(part))
        ):
            choices.add(part.id)
    if not slot_at(position).stand_in and _can_fit(tuning, position, None):
        choices.add(NO_PART)
    return sorted(choices, key=lambda name: (name != NO_PART, name))


def _is_usable(tuning: LiveTuning, part: PartSpec) -> bool:
    """Return whether the car has the slot that `part` needs, and the race allows the part's commands."""
    if part.needs and all(POSITIONS[position] != part.needs for position in tuning.spec.parts):
        return False
    rules = tuning.config.regulations
    return rules is None or rules.commands is None or set(part.commands) <= set(rules.commands)


def _can_fit(tuning: LiveTuning, position: str, part: ConfiguredPart | None) -> bool:
    """Return whether the car is drivable and allowed with `part` at `position`. None leaves it empty."""
    parts = dict(tuning.spec.parts)
    if part:
        parts[position] = part
    else:
        parts.pop(position, None)
    try:
        check_layout(parts)
    except InputError:
        return False
    return _is_legal(tuning, replace(tuning.spec, parts=parts))


def _is_legal(tuning: LiveTuning, spec: CarSpec) -> bool:
    rules = tuning.config.regulations
    return rules is None or not rules.breach(tuning.stock, spec)


def open_positions(tuning: LiveTuning, slot: str) -> list[str]:
    """Return the positions of `slot`, such as "motor", at which the garage offers any change."""
    return [position for position in SLOTS[slot].positions if offers_position(tuning, position)]


def offers_position(tuning: LiveTuning, position: str) -> bool:
    """Return whether the garage offers another part or any parameter at `position`."""
    part = tuning.tuned.parts.get(position)
    if part and any(offers_param(tuning, position, name) for name in part.spec.params):
        return True
    return position not in tuning.race_parts and len(part_choices(tuning, position)) > 1


def offers_setup(tuning: LiveTuning, path: Path) -> bool:
    """Return whether the race's regulations allow the saved setup at `path`."""
    if tuning.config.regulations is None:
        return True
    try:
        return _is_legal(tuning, tuning.resolve([TomlDocument.read(path)]))
    except InputError:
        return False
