"""Applies setups to a car's file, and resolves the result into a `CarSpec`."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from racer.api import POSITIONS, PartSpec
from racer.api.specs import RACE_SLOTS
from racer.catalog.catalog import Catalog
from racer.catalog.param_validation import check_value
from racer.catalog.setup_file import NO_PART, SetupFile, position_named
from racer.catalog.shipped_ids import SHIPPED_PREFIX
from racer.files.errors import InputError, match_name
from racer.files.input_warnings import warn_once
from racer.files.schema import validate
from racer.files.toml_document import TomlDocument
from racer.vehicle.car_schema import BodySpec, CarFile, PartChoice, TyreSpec
from racer.vehicle.car_spec import CarSpec, ConfiguredPart
from racer.vehicle.layout import check_layout
from racer.vehicle.rev_limit import curve_end_rpm
from racer.vehicle.shipped_tyres import AUTO, kind_for


def configure_part(
    spec: PartSpec, preset: str | None = None, raw: Mapping[str, Any] | None = None
) -> ConfiguredPart:
    """Return a part with its default values, overridden by `preset` and then by the `raw` values."""
    values = {name: param.default for name, param in spec.params.items()}
    if preset is not None:
        preset = match_name(f"{spec.id} preset", preset, spec.presets)
        values.update(spec.presets[preset])
    return with_values(ConfiguredPart(spec, values, preset), raw or {}, TomlDocument({}), ())


def check_fits(spec: PartSpec, position: str) -> None:
    """Raise `InputError` if a part cannot be fitted at `position`."""
    if spec.slot in RACE_SLOTS:
        raise InputError(f"'{spec.id}' is a {spec.slot}, and no part of a car; choose it with --{spec.slot}")
    if position not in spec.fits:
        raise InputError(f"'{spec.id}' fits only {', '.join(spec.fits)}, not {position}")


def resolve_car(
    catalog: Catalog, car: str | Path, surface: str, setups: Sequence[TomlDocument] = ()
) -> CarSpec:
    """Return the spec of a car, given by id or path, with `setups` applied in order.

    `surface` is the level's main surface, which chooses automatic tyres and presets.
    """
    path = car if isinstance(car, Path) else catalog.car_path(car)
    document = TomlDocument.read(path)
    return resolve_car_document(catalog, document, catalog.file_id(path), surface, setups)


def resolve_car_document(
    catalog: Catalog, document: TomlDocument, stem: str, surface: str, setups: Sequence[TomlDocument]
) -> CarSpec:
    """Return the spec of the car in `document`, with `setups` applied in order.

    `stem` is the car's id, normally its file name without the suffix. `surface` is the level's main surface,
    which chooses automatic tyres and presets.
    """
    file = document.parse(CarFile)
    body = file.body
    tyres = file.tyres
    tyre_kind_document = document
    parts = _fit(catalog, {}, file.parts, document, surface)
    for setup in setups:
        changes = setup.parse(SetupFile)
        with setup.at("body"):
            body = validate(BodySpec, body.model_dump() | changes.body)
        with setup.at("tyres"):
            tyres = validate(TyreSpec, tyres.model_dump() | changes.tyres)
        if "kind" in changes.tyres:
            tyre_kind_document = setup
        car_parts = {key: choice for key, choice in changes.parts.items() if key not in RACE_SLOTS}
        parts = _fit(catalog, parts, car_parts, setup, surface)
    with tyre_kind_document.at("tyres", "kind"):
        name = SHIPPED_PREFIX + kind_for(surface) if tyres.kind == AUTO else tyres.kind
        kind = catalog.tyre(name, tyre_kind_document.path)
    tyres = tyres.model_copy(update={"kind": kind.id})
    spec = CarSpec(
        stem.lower(), file.name or stem, body, tyres, kind, file.look, parts, file.description, file.sound
    )
    _warn_of_short_curve(spec)
    return spec


def _warn_of_short_curve(spec: CarSpec) -> None:
    """Warn if the engine's torque curve stops short of the car's rev limit."""
    curve = spec.torque_curve
    end_rpm = curve_end_rpm(curve, spec.body) if curve else None
    if not curve or end_rpm is None:
        return
    max_rpm = spec.body.max_rpm
    ends = "ends" if end_rpm == curve.xs[-1] else "is down to half"
    if spec.rev_limit_rpm < max_rpm:
        outcome = f"the engine is limited to {spec.rev_limit_rpm:.0f} rpm"
    else:
        outcome = f"its last {curve.ys[-1]:.0f} Nm are held from there on"
    warn_once(
        (spec.id, curve.xs),
        f"{spec.name}: the torque curve {ends} at {end_rpm:.0f} rpm, but the rev limit is {max_rpm:.0f},"
        f" so {outcome}; extend the curve, or lower max_rpm",
    )


def _fit(
    catalog: Catalog,
    fitted: Mapping[str, ConfiguredPart],
    choices: Mapping[str, PartChoice],
    document: TomlDocument,
    surface: str,
) -> dict[str, ConfiguredPart]:
    """Return a car's parts, by position, after applying the part `choices` to the parts in `fitted`.

    `document` is the car or setup that the choices were read from. `surface` is the level's main surface,
    which selects any preset that depends on the surface.
    """
    parts = dict(fitted)
    for key, choice in choices.items():
        with document.at("parts", key):
            position = position_named(key)
            if choice.part is None and position not in parts:
                raise InputError(f"this car has no part in '{position}'; name one to fit")
        # As with a shipped id, a user's part wins over the game's own meaning of the word.
        if choice.part == NO_PART and NO_PART not in catalog.parts:
            parts.pop(position, None)
            if position == "engine":
                parts.pop("gearbox", None)
            continue
        with document.at("parts", key, "part"):
            spec = parts[position].spec if choice.part is None else catalog.part(choice.part, document.path)
            check_fits(spec, position)
        with document.at("parts", key, "preset_by_surface"):
            by_surface = {
                name: configure_part(spec, preset) for name, preset in choice.preset_by_surface.items()
            }
        with document.at("parts", key, "preset"):
            configured = by_surface.get(surface) or configure_part(spec, choice.preset)
        if choice.part is None and configured.preset is None:
            configured = parts[position]
        parts[position] = with_values(configured, choice.params, document, ("parts", key, "params"))
    with document.at("parts"):
        check_layout(parts)
    return {position: parts[position] for position in POSITIONS if position in parts}


def with_values(
    configured: ConfiguredPart, raw: Mapping[str, Any], document: TomlDocument, key: tuple[str, ...]
) -> ConfiguredPart:
    """Return a copy of a part with the `raw` parameter values validated and set.

    `key` is the location of `raw` in `document`, for error messages.
    """
    spec = configured.spec
    values = dict(configured.values)
    folder = document.path.parent if document.path else None
    for given, value in raw.items():
        with document.at(*key, given):
            name = match_name(f"{spec.id} parameter", given, spec.params)
            values[name] = check_value(spec.params[name], value, folder)
    return ConfiguredPart(spec, values, configured.preset)
