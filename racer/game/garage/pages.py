"""The rows on each tab of the garage."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from racer.api import Curve, DataFile, Frame, ParamSpec, Table, Value
from racer.catalog.param_labels_and_units import param_label, param_unit, value_label
from racer.catalog.resolve_car import configure_part
from racer.catalog.saved_setups import saved_setups
from racer.catalog.setup_file import CAR_KEYS
from racer.files.errors import normalize_filename
from racer.files.schema import field_range
from racer.game.garage.plot_row import Cursor, PlotRow
from racer.game.garage.rows import Button, Choice, Row, Setter, Slider
from racer.game.hud.overlay_host import Overlays, OverlayState
from racer.session.live_tuning import LiveTuning
from racer.vehicle.car_spec import CarSpec
from racer.vehicle.tyre_slip_curve import tyre_kinds

NO_PRESET = "(defaults)"
_TUNED_FIRST = ("brake_bias", "handbrake_nm", "final_drive", "steering_lock_deg", "tyres", "front_weight")
_HULL_KEYS = ("mass_kg", "yaw_inertia_kg_m2", "length_m", "width_m")
_CAR_LABELS = {
    "brake_bias": "front brake bias",
    "brake_nm": "brake torque",
    "handbrake_nm": "handbrake torque",
    "clutch_nm": "clutch capacity",
    "final_drive": "final drive ratio",
    "front_weight": "front weight share",
    "cog_height_m": "centre of mass height",
    "track_m": "track width",
    "spring_hz": "spring frequency",
    "max_rpm": "rev limit",
}
"""For the keys whose names do not read well as words."""


def part_rows(
    tuning: LiveTuning, stock: CarSpec, position: str, cursors: defaultdict[str, Cursor]
) -> list[Row]:
    """The part in a position, its presets, and a control for each of its parameters."""
    configured, original = tuning.spec.parts[position], stock.parts.get(position)
    spec = configured.spec
    is_stock = original is not None and original.spec.id == spec.id
    usual = original.values if original and is_stock else configure_part(spec).values
    choices = sorted(part.id for part in tuning.config.catalog.parts.values() if position in part.fits)
    rows: list[Row] = [
        Choice("Part", spec.description, choices, spec.id, partial(tuning.fit, position), not is_stock)
    ]
    if spec.presets:

        def choose(preset: str) -> None:
            tuning.fit(position, spec.id, None if preset == NO_PRESET else preset)

        help = "Sets every parameter of the part."
        rows.append(
            Choice("Preset", help, [NO_PRESET, *spec.presets], configured.preset or NO_PRESET, choose)
        )
    for row in rows:
        row.flag = f"--fit {position}={spec.id}" + (f":{configured.preset}" if configured.preset else "")
    for name, param in spec.params.items():
        set_to = partial(tuning.set, position, name)
        key = f"{position}.{name}"
        row = _param_row(key, param, configured.values[name], usual.get(name), set_to, cursors[key])
        row.help += "" if param.live else " A change waits for a restart."
        rows.append(row)
    return rows


def _param_row(
    key: str, param: ParamSpec, value: Value, usual: Value | None, set_to: Setter, cursor: Cursor
) -> Row:
    """The control for a parameter, whose `key` is as `--set` takes it."""
    name = key.partition(".")[2]
    words, unit = param_label(name, param), param_unit(name, param)
    label = words[:1].upper() + words[1:]
    row: Row
    if isinstance(value, Curve | Table):
        row = PlotRow(f"{label}, {unit}" if unit else label, param, value, value != usual, set_to, cursor)
    elif isinstance(value, DataFile):
        row = Row(f"{label}: {value.name or 'no file'}", param.help, value != usual)
    elif isinstance(value, bool | str):
        values: Sequence[Value] = param.choices or (False, True)
        options = {value_label(param, index): each for index, each in enumerate(values)}
        now = next((word for word, each in options.items() if each == value), str(value))
        row = Choice(
            label, param.help, list(options), now, lambda word: set_to(options[word]), value != usual
        )
    else:
        row = Slider(label, unit, param, value, usual if isinstance(usual, int | float) else value, set_to)
    row.flag = f"--set {key}={'…' if isinstance(value, Curve | Table | DataFile) else _typed(value)}"
    return row


def _typed(value: float | bool | str) -> str:
    return (
        value if isinstance(value, str) else str(value).lower() if isinstance(value, bool) else f"{value:g}"
    )


def car_rows(tuning: LiveTuning, stock: CarSpec) -> list[Row]:
    """The body and the tyres."""
    rows = []
    for key in _HULL_KEYS if stock.is_hover else dict.fromkeys([*_TUNED_FIRST, *CAR_KEYS]):
        table, name = CAR_KEYS[key]
        now, before = getattr(tuning.spec, table), getattr(stock, table)
        help, set_to = type(now).model_fields[name].description, partial(tuning.set, "car", key)
        if limits := field_range(type(now), name):
            param = ParamSpec(kind="number", default=0.0, min=limits[0], max=limits[1], help=help)
        else:
            param = ParamSpec(kind="choice", default="", choices=tuple(tyre_kinds()), help=help)
        # Yaw inertia is the one figure that a car may leave to be worked out.
        value, usual = (
            round(t.yaw_inertia) if getattr(t, name) is None else getattr(t, name) for t in (now, before)
        )
        param = replace(param, label=_CAR_LABELS.get(key, ""))
        rows.append(_param_row(f"car.{key}", param, value, usual, set_to, Cursor()))
    return rows


def setup_rows(tuning: LiveTuning) -> list[Row]:
    """The A/B switch, and the setups that can be put on."""
    saved, errors = saved_setups(tuning.car_name)
    found = [(setup.name or normalize_filename(path.stem), path) for path, setup in saved.items()]
    help = "Two setups, each with its own best lap. B flips between them as you drive."
    return [
        Choice("On the car", help, ["A", "B"], tuning.slot.letter, lambda _: tuning.flip()),
        Button("Stock car", "Take every change off this setup.", partial(tuning.load, None), "LOAD"),
        *(Button(name, str(path), partial(tuning.load, path, name), "LOAD") for name, path in found),
        *(Row(f"Unreadable: {error.file.name if error.file else ''}", str(error), True) for error in errors),
    ]


def overlay_rows(overlays: Overlays, frame: Frame) -> list[Row]:
    """A switch for each overlay, and its options."""

    def show(slot: OverlayState, word: str) -> None:
        overlays.switch(slot, word == "on")

    rows: list[Row] = []
    for slot in overlays.slots:
        if overlays.applies(slot, frame):
            help = f"Its key is {slot.key}." if slot.key else ""
            rows.append(
                Choice(
                    slot.title,
                    help,
                    ["off", "on"],
                    "on" if overlays.is_on(slot) else "off",
                    partial(show, slot),
                )
            )
            for name, words in overlays.options(slot, frame).items():
                pick, help = (
                    partial(overlays.choose, slot, name),
                    f"{slot.title}: {name}. Shift moves ten at a time.",
                )
                rows.append(Choice(f"      {name}", help, words, slot.overlay.chosen[name], pick))
    return rows
