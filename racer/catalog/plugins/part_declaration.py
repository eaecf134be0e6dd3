"""Reads the parts that a manifest declares, with their parameters, presets and channels."""

import re
from collections.abc import Callable, Sequence
from dataclasses import fields, replace
from inspect import isfunction
from math import isclose, isfinite, nan
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, Field

from racer.api import POSITIONS, ChannelSpec, ControllerCommand, ParamSpec, PartSpec, Value
from racer.api.specs import RACE_SLOTS, ParamKind
from racer.catalog.param_validation import check_value
from racer.catalog.plugins.part_code import capture_code
from racer.catalog.shipped_ids import is_shipped
from racer.files.errors import InputError, look_up, match_name, quote, unknown_name_message
from racer.files.schema import Lowered, Name, Schema, Text
from racer.files.toml_document import TomlDocument
from racer.vehicle.parts.channel_names import channel_name_problem, identifier_problem
from racer.vehicle.parts.slots import SLOTS, SlotSpec

_DIAL_KINDS = ("number", "switch", "choice")
BUILT_IN_IDS = {"mode": ("race", "trial", "split", "free"), "driver": ("tidy", "rally", "sliding")}
"""The ids of the modes and drivers that are built into the game and need no plugin, by slot."""


def _identifier(name: str) -> str:
    if problem := identifier_problem(name):
        raise ValueError(problem)
    return name


def _id(name: str) -> str:
    if not re.fullmatch(r"\w[\w-]*", name):
        raise ValueError(f"{quote(name)} may hold only letters, digits, _ and -")
    return name


Identifier = Annotated[str, AfterValidator(_identifier)]
Id = Annotated[Name, AfterValidator(_id)]


class _Param(Schema):
    default: Any
    kind: Annotated[Literal["text", "file"], Lowered] | None = None
    min: float | None = None
    max: float | None = None
    step: Annotated[float, Field(gt=0)] | None = None
    integer: bool = False
    choices: list[Text] = Field([])
    x_label: Text = ""
    y_label: Text = ""
    help: Text = ""
    live: bool = True
    dial: bool = False
    label: Text = ""
    unit: Text | None = None
    value_labels: list[Text] = Field([])
    positions: list[Name] = Field([])
    needs: Text = ""


class _Channel(Schema):
    label: Text = ""
    unit: Text = ""
    min: float = 0.0
    max: float = 1.0
    flag: bool = False
    help: Text = ""
    warn_above: float | None = None
    warn_below: float | None = None


class PartTable(Schema):
    """One `[parts.ID]` table of a manifest."""

    slot: Name
    class_name: str = Field(alias="class")
    label: Text = ""
    description: Text = ""
    positions: list[Name] = Field([])
    needs: Name | None = None
    commands: list[Name] = Field([])
    params: dict[Identifier, _Param] = Field({})
    presets: dict[Id, dict[str, Any]] = Field({})
    channels: dict[Identifier, _Channel] = Field({})


class PartReader:
    """A reader of the parts that one manifest declares. `load` imports a module of the plugin by name."""

    def __init__(
        self, document: TomlDocument, path: Path, description: str, load: Callable[[str], object]
    ) -> None:
        self.document = document
        self.path = path
        self._description = description
        self._load = load

    def part(self, name: str, table: PartTable) -> PartSpec:
        """Validate the declaration of the part `name`, import its class, and return its spec."""
        at = self.document.at
        with at("parts", name, "slot"):
            slot = look_up("slot", table.slot, SLOTS)
            if name in BUILT_IN_IDS.get(slot.name, ()):
                raise InputError(f"'{name}' is a built-in {slot.name}; choose another id")
        with at("parts", name, "positions"):
            if table.positions and slot.name in RACE_SLOTS:
                raise InputError(f"a {slot.name} belongs to a race, and has no position on a car")
            allowed = [position for position, kind in POSITIONS.items() if kind == table.slot]
            positions = tuple(match_name("position", position, allowed) for position in table.positions)
        with at("parts", name, "needs"):
            car_slots = list(dict.fromkeys(POSITIONS.values()))
            needs = match_name("slot", table.needs, car_slots) if table.needs else ""
        with at("parts", name, "commands"):
            known = [field.name for field in fields(ControllerCommand)]
            commands = tuple(match_name("command", command, known) for command in table.commands)
        params = {key: self._param(name, key, param) for key, param in table.params.items()}
        params = {key: self._with_conditions(name, key, params, positions or allowed) for key in params}
        for key, param in params.items():
            if param.dial and slot.name in RACE_SLOTS:
                with at("parts", name, "params", key, "dial"):
                    raise InputError(f"only a part of a car can have a dial, and not a {slot.name}")
        presets = {key: self._preset(name, key, values, params) for key, values in table.presets.items()}
        for key, channel in table.channels.items():
            self._check_channel(name, slot, key, channel)
        with at("parts", name, "class"):
            module, cls = self._import_class(table.class_name)
            if not issubclass(cls, slot.base):
                raise InputError(f"a {table.slot} must subclass racer.api.{slot.base.__name__}")
            _check_methods(cls, slot.base)
        if not is_shipped(self.path):
            capture_code(cls, module, self.path.parent)
        return PartSpec(
            id=name,
            slot=table.slot,
            cls=cls,
            description=table.description or self._description,
            positions=positions,
            params=params,
            presets=presets,
            channels={key: ChannelSpec(**channel.model_dump()) for key, channel in table.channels.items()},
            source=self.path,
            needs=needs,
            commands=commands,
            label=table.label,
        )

    def _with_conditions(
        self, part: str, name: str, params: dict[str, ParamSpec], fits: Sequence[str]
    ) -> ParamSpec:
        """Return the parameter `name` with its `positions` and `needs` checked. The part goes in `fits`."""
        param = params[name]
        with self.document.at("parts", part, "params", name, "positions"):
            positions = tuple(match_name("position", position, fits) for position in param.positions)
        with self.document.at("parts", part, "params", name, "needs"):
            others = [key for key in params if key != name and params[key].kind in ("switch", "number")]
            needs = match_name("switch or number", param.needs, others) if param.needs else ""
        return replace(param, positions=positions, needs=needs)

    def _check_channel(self, part: str, slot: SlotSpec, name: str, channel: _Channel) -> None:
        with self.document.at("parts", part, "channels", name):
            if problem := channel_name_problem(slot.name, name):
                raise InputError(problem)
            if channel.min >= channel.max:
                raise InputError(f"min ({channel.min:g}) must be below max ({channel.max:g})")
        for key, value in (("warn_above", channel.warn_above), ("warn_below", channel.warn_below)):
            with self.document.at("parts", part, "channels", name, key):
                if value is not None and not channel.min <= value <= channel.max:
                    raise InputError(f"{value:g} is outside the gauge, {channel.min:g} to {channel.max:g}")

    def _import_class(self, reference: str) -> tuple[object, type]:
        """Return the module and the class that `reference`, written "module:Class", names."""
        module_name, _, class_name = reference.partition(":")
        if not module_name or not class_name:
            raise InputError(f'expected "module:Class", not {quote(reference)}')
        module = self._load(module_name.strip())
        classes = {key: value for key, value in vars(module).items() if isinstance(value, type)}
        return module, look_up("class", class_name.strip(), classes)

    def _param(self, part: str, name: str, table: _Param) -> ParamSpec:
        kind = _kind(table)
        with self.document.at("parts", part, "params", name):
            low, high = table.min, table.max
            if kind in ("switch", "choice", "text", "file"):
                low, high = 0.0, 1.0
            if low is None or high is None:
                if isinstance(table.default, str):
                    raise InputError('a word needs choices = [...], kind = "text" or kind = "file"')
                raise InputError(f"a {kind} needs min and max")
            if low >= high:
                raise InputError(f"min ({low:g}) must be below max ({high:g})")
            if table.dial and (kind not in _DIAL_KINDS or not table.live):
                raise InputError("a dial must be a live number, switch or choice")
        options = table.model_dump(exclude={"default", "kind", "min", "max", "choices"})
        options["value_labels"] = tuple(table.value_labels)
        spec = ParamSpec(kind=kind, default=0.0, min=low, max=high, choices=tuple(table.choices), **options)
        with self.document.at("parts", part, "params", name, "value_labels"):
            _check_value_labels(spec)
        with self.document.at("parts", part, "params", name, "default"):
            return replace(spec, default=check_value(spec, table.default, self.path.parent))

    def _preset(
        self, part: str, name: str, raw: dict[str, Any], params: dict[str, ParamSpec]
    ) -> dict[str, Value]:
        values = {}
        for key, value in raw.items():
            with self.document.at("parts", part, "presets", name, key):
                known = match_name("parameter", key, params)
                values[known] = check_value(params[known], value, self.path.parent)
        return values


def _check_value_labels(spec: ParamSpec) -> None:
    """Raise `InputError` unless a parameter has no value labels, or exactly one for each possible value."""
    labels = spec.value_labels
    if not labels:
        return
    if spec.kind not in _DIAL_KINDS:
        raise InputError(f"a {spec.kind} cannot have them")
    if spec.kind == "number":
        step = spec.step or (1.0 if spec.integer else None)
        steps = (spec.max - spec.min) / step if step else nan
        if not isfinite(steps) or not isclose(steps, round(steps)):
            raise InputError("a number with labels needs a step that leads exactly from min to max")
        count = round(steps) + 1
        each = f"each step from {spec.min:g} to {spec.max:g}"
    elif spec.choices:
        count = len(spec.choices)
        each = "each choice"
    else:
        count = 2
        each = "off and one for on"
    if len(labels) != count:
        raise InputError(f"expected {count} labels, one for {each}, not {len(labels)}")
    if not all(labels) or len(set(labels)) < count:
        raise InputError("each label must be different, and none may be empty")


def _check_methods(cls: type, base: type) -> None:
    """Raise `InputError` if a part's class adds methods but overrides none of the main methods of `base`.

    This catches a misspelt `update`, which would silently leave the base class's version running.
    """
    main_methods = [name for name in ("rules", "update", "curve") if hasattr(base, name)]
    added = [name for name, member in vars(cls).items() if isfunction(member) and not hasattr(base, name)]
    if added and all(getattr(cls, name) is getattr(base, name) for name in main_methods):
        wanted = main_methods[-1]
        code = getattr(cls, added[0]).__code__
        problem = f"{cls.__name__} has no method '{wanted}', so it would do nothing"
        problem += f"; is '{added[0]}' meant to be it?"
        raise InputError(problem, Path(code.co_filename), code.co_firstlineno)


def _kind(table: _Param) -> ParamKind:
    """Return a parameter's declared kind, or else the kind that its choices or default value imply."""
    default = table.default
    if table.kind:
        return table.kind
    if table.choices:
        return "choice"
    if isinstance(default, bool):
        return "switch"
    is_file_name = isinstance(default, str) and Path(default).suffix[1:].isalpha()
    if isinstance(default, list) or is_file_name:
        return "curve"
    return "table" if isinstance(default, dict) else "number"


def spec_problem(spec: PartSpec) -> str:
    """Return what is wrong with a part that a hook returned, or "" if the part is valid."""
    if spec.slot not in SLOTS:
        return unknown_name_message("slot", str(spec.slot), SLOTS)
    base = SLOTS[spec.slot].base
    if not (isinstance(spec.cls, type) and issubclass(spec.cls, base)):
        return f"a {spec.slot} must subclass racer.api.{base.__name__}"
    if stray := [position for position in spec.positions if POSITIONS.get(position) != spec.slot]:
        return f"a {spec.slot} cannot go in {quote(stray[0])}"
    return ""
