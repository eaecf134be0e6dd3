"""The rows on each tab of the garage."""

import shlex
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from racer.api import Curve, DataFile, Frame, ParamSpec, Table, Value
from racer.catalog.param_display import param_label, param_unit, value_label
from racer.catalog.param_validation import MAX_TEXT
from racer.catalog.resolve_car import configure_part
from racer.catalog.saved_setups import MAX_NAME, saved_setups
from racer.catalog.setup_file import CAR_KEYS, NO_PART
from racer.files.errors import normalize_filename
from racer.files.schema import field_range
from racer.game.garage import offers
from racer.game.garage.plot_row import Cursor, PlotRow
from racer.game.garage.rows import Button, Choice, Label, Row, Setter, Slider, TextField
from racer.game.garage.table_row import TableRow
from racer.game.hud.overlays.overlay_host import Overlays, OverlayState
from racer.session.live_tuning import LiveTuning
from racer.vehicle.car_spec import CarSpec
from racer.vehicle.parts.slots import SLOTS

NO_PRESET = "(defaults)"
_TUNED_FIRST = ("brake_bias", "handbrake_nm", "final_drive", "steering_lock_deg", "tyres", "front_weight")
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
    "battery_kwh": "battery capacity",
    "battery_kw": "battery power",
    "battery_start": "starting charge",
}
"""Labels for the car setup keys whose names do not read well as words."""
_MOTOR_PLACES = {
    "motor": "propshaft",
    "motor_front": "front axle",
    "motor_rear": "rear axle",
    "motor_fl": "front left",
    "motor_fr": "front right",
    "motor_rl": "rear left",
    "motor_rr": "rear right",
}
_POSITION_HELP = {"motor": "The battery is on the car tab.", "controller": "Controllers run in this order."}


def slot_rows(
    tuning: LiveTuning, slot: str, shown: dict[str, str], cursors: defaultdict[str, Cursor]
) -> list[Row]:
    """Return the garage rows for a kind of part that can be fitted in several positions.

    `slot` names the kind, such as "motor". The first row selects a position, and the other rows edit the part
    there, or offer to fit one if the position is empty. `shown` maps each slot to its selected position, and
    is updated in place.
    """
    every = SLOTS[slot].positions
    positions = offers.open_positions(tuning, slot)
    parts = tuning.spec.parts
    if shown.get(slot) not in positions:
        shown[slot] = next((each for each in positions if each in parts), positions[0])
    position = shown[slot]
    names = {}
    for each in positions:
        names[each] = _MOTOR_PLACES.get(each, f"{every.index(each) + 1} of {len(every)}")
        if each in parts:
            names[each] += " •"

    def show(name: str) -> None:
        shown[slot] = next(each for each in positions if names[each] == name)

    fitted = ", ".join(dict.fromkeys(parts[each].spec.id for each in every if each in parts)) or "none"
    where = _choice_row(
        "Position", f"{_POSITION_HELP[slot]} Fitted: {fitted}.", list(names.values()), names[position], show
    )
    if position in parts:
        return [where, *part_rows(tuning, tuning.stock, position, cursors)]
    help = f"Choose a {slot} to fit here."
    pick = partial(tuning.fit, position)
    choices = offers.part_choices(tuning, position)
    return [where, Choice("Part", help, choices, NO_PART, pick, position in tuning.stock.parts)]


def _choice_row(
    label: str,
    help: str,
    options: Sequence[str],
    now: str,
    pick: Callable[[str], None],
    changed: bool = False,
) -> Row:
    """Return a row that cycles through `options`, or one that only names `now` if there is no other."""
    if len(options) > 1:
        return Choice(label, help, options, now, pick, changed)
    return Label(f"{label}: {now}", help, changed)


def part_rows(
    tuning: LiveTuning, stock: CarSpec, position: str, cursors: defaultdict[str, Cursor]
) -> list[Row]:
    """Return the garage rows that choose the part at `position`, its preset and its parameters.

    `stock` is the unmodified car, used to highlight changes. `cursors` holds the editing state of each curve
    or table parameter, keyed by `position.name`.
    """
    configured = tuning.tuned.parts[position]
    original = stock.parts.get(position)
    spec = configured.spec
    is_stock = original is not None and original.spec.id == spec.id
    stock_values = original.values if original and is_stock else configure_part(spec).values
    if position in tuning.race_parts:
        rows: list[Row] = [Label(f"{position.capitalize()}: {spec.id}", spec.description)]
        flag = f"--{position} {spec.id}"
    else:
        choices = offers.part_choices(tuning, position)
        pick = partial(tuning.fit, position)
        rows = [_choice_row("Part", spec.description, choices, spec.id, pick, not is_stock)]
        flag = f"--fit {position}={spec.id}"
    if spec.presets and offers.allows(tuning, f"{position}.*"):

        def choose(preset: str) -> None:
            tuning.fit(position, spec.id, None if preset == NO_PRESET else preset)

        help = "Sets every parameter of the part."
        rows.append(
            Choice("Preset", help, [NO_PRESET, *spec.presets], configured.preset or NO_PRESET, choose)
        )
    if configured.preset:
        flag += f":{configured.preset}"
    for row in rows:
        row.flag = flag
    for name, param in spec.params.items():
        if not offers.offers_param(tuning, position, name):
            continue
        set_to = partial(tuning.set, position, name)
        key = f"{position}.{name}"
        row = _param_row(key, param, configured.values[name], stock_values.get(name), set_to, cursors[key])
        if not param.live:
            row.help += " A change waits for a restart."
        rows.append(row)
    return rows


def _param_row(
    key: str, param: ParamSpec, value: Value, stock_value: Value | None, set_to: Setter, cursor: Cursor
) -> Row:
    """Return the row that edits a parameter. `key` is `position.name`, as given to `--set`."""
    name = key.partition(".")[2]
    words = param_label(name, param)
    unit = param_unit(name, param)
    label = words[:1].upper() + words[1:]
    changed = value != stock_value
    row: Row
    if isinstance(value, Curve | Table):
        title = f"{label}, {unit}" if unit else label
        if isinstance(value, Curve):
            row = PlotRow(title, param, value, changed, set_to, cursor)
        else:
            stock_table = stock_value if isinstance(stock_value, Table) else value
            row = TableRow(title, param, value, stock_table, set_to, cursor.cells)
        row.parameter = key
    elif isinstance(value, DataFile) or param.kind == "text":
        text = value.name if isinstance(value, DataFile) else str(value)
        row = TextField(label, param.help, text, text or "none", set_to, MAX_TEXT)
        row.changed = changed
        row.flag = f"--set {key}={shlex.quote(text or '…')}"
        return row
    elif isinstance(value, bool | str):
        values: Sequence[Value] = param.choices or (False, True)
        options = {value_label(param, index): each for index, each in enumerate(values)}
        now = next((word for word, each in options.items() if each == value), str(value))
        row = Choice(label, param.help, list(options), now, lambda word: set_to(options[word]), changed)
    else:
        stock_number = stock_value if isinstance(stock_value, int | float) else value
        row = Slider(label, unit, param, value, stock_number, set_to)
    row.flag = f"--set {key}={'…' if isinstance(value, Curve | Table) else _flag_text(value)}"
    return row


def _flag_text(value: float | bool | str) -> str:
    """Return a parameter value as it would be typed after `--set`."""
    if isinstance(value, str):
        return value
    if isinstance(value, bool):
        return str(value).lower()
    return f"{value:g}"


def car_rows(tuning: LiveTuning, stock: CarSpec) -> list[Row]:
    """Return the rows for the car tab, which edit the body and the tyres."""
    rows = []
    for key in dict.fromkeys([*_TUNED_FIRST, *CAR_KEYS]):
        if not offers.offers_car_key(tuning, key):
            continue
        table, name = CAR_KEYS[key]
        now = getattr(tuning.spec, table)
        before = getattr(stock, table)
        help = type(now).model_fields[name].description
        set_to = partial(tuning.set, "car", key)
        if limits := field_range(type(now), name):
            param = ParamSpec(kind="number", default=0.0, min=limits[0], max=limits[1], help=help)
        else:
            help = tuning.spec.tyre_kind.table.description or help
            param = ParamSpec(
                kind="choice", default="", choices=tuple(tuning.config.catalog.tyres), help=help
            )
        value = getattr(now, name)
        stock_value = getattr(before, name)
        # Yaw inertia is the only value that a car file may omit, in which case it is calculated.
        if value is None:
            value = round(now.yaw_inertia)
        if stock_value is None:
            stock_value = round(before.yaw_inertia)
        param = replace(param, label=_CAR_LABELS.get(key, ""))
        rows.append(_param_row(f"car.{key}", param, value, stock_value, set_to, Cursor()))
    return rows


def setup_rows(tuning: LiveTuning) -> list[Row]:
    """Return the garage rows for the setups tab, which saves and loads changes to the car.

    The rows are a field for the name to save under, a switch between the two setups A and B that the player
    is comparing, and buttons that load the stock car or a saved setup.
    """
    saved, errors = saved_setups(tuning.car_name)
    found = [
        (setup.name or normalize_filename(path.stem), path)
        for path, setup in saved.items()
        if offers.offers_setup(tuning, path)
    ]
    help = "Two setups, each with its own best lap. B flips between them as you drive."
    saves = "Saves what differs from the stock car, in your own folder."
    return [
        TextField(
            "Save as",
            saves,
            tuning.slot.name,
            "a name…",
            lambda name: f"Saved as {tuning.save(name)}",
            MAX_NAME,
        ),
        Choice("On the car", help, ["A", "B"], tuning.slot.letter, lambda _: tuning.flip()),
        Button("Stock car", "Take every change off this setup.", partial(tuning.load, None), "LOAD"),
        *(Button(name, str(path), partial(tuning.load, path, name), "LOAD") for name, path in found),
        *(Row(f"Unreadable: {error.file.name if error.file else ''}", str(error), True) for error in errors),
    ]


def overlay_rows(overlays: Overlays, frame: Frame) -> list[Row]:
    """Return the rows for the overlays tab: an on/off switch for each overlay, followed by its options."""

    def show(slot: OverlayState, word: str) -> None:
        overlays.switch(slot, word == "on")

    rows: list[Row] = []
    for slot in overlays.slots:
        if not overlays.applies(slot, frame):
            continue
        help = f"Its key is {slot.key}." if slot.key else ""
        state = "on" if overlays.is_on(slot) else "off"
        rows.append(Choice(slot.title, help, ["off", "on"], state, partial(show, slot)))
        for name, words in overlays.options(slot, frame).items():
            if not overlays.lists_option(slot, name):
                continue
            pick = partial(overlays.choose, slot, name)
            help = f"{slot.title}: {name}. Shift moves ten at a time."
            rows.append(_choice_row(f"      {name}", help, words, slot.overlay.chosen[name], pick))
    return rows
