"""Reads and describes a part's values without running any of its code, such as a property or a `__repr__`."""

from collections import deque, namedtuple
from collections.abc import Iterable, Mapping
from dataclasses import fields
from enum import Enum
from functools import lru_cache
from itertools import islice
from math import isfinite
from types import MemberDescriptorType
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from racer.debugging.part_source import Reference
from racer.files.errors import printable

MAX_ITEMS = 6
"""The number of a container's items that are kept."""
MAX_TEXT = 40
_SCALARS = frozenset((float, int, bool, str, type(None)))
_SEQUENCES = frozenset((list, tuple, deque, set, frozenset, np.ndarray))
_FIELD_TYPES = (MemberDescriptorType, type(namedtuple("_Pair", "first").__dict__["first"]))
"""The kinds of descriptor that only fetch a stored value: those of `__slots__` and of named tuples."""


class Hidden(Enum):
    """The placeholder for a value that does not exist, or that cannot be shown."""

    VALUE = 0


class Items(NamedTuple):
    """A copy of the first items of a list or other container, whose full length is `length`."""

    first: tuple["Kept", ...]
    length: int


class Fields(NamedTuple):
    """A copy of the fields of a command that are not at their defaults, or of a dict's first entries."""

    values: dict[str, "Kept"]


Kept: TypeAlias = float | int | bool | str | complex | Items | Fields | Hidden | None
"""A value as a trace keeps it. It does not change when the part's own object does."""
HIDDEN = Hidden.VALUE
Names: TypeAlias = Mapping[str, Any]
"""The variables of a function or a module."""


@lru_cache(maxsize=4096)
def _is_stored(cls: type, name: str) -> bool:
    """Return whether reading the attribute `name` of an instance of `cls` runs no code."""
    for base in cls.__mro__:
        if name in base.__dict__:
            kind = type(base.__dict__[name])
            return kind in _FIELD_TYPES or not hasattr(kind, "__get__")
    return True


def read_all(references: Iterable[Reference], local: Names, module: Names) -> tuple[Kept, ...]:
    """Return the value of each of `references`, given a function's variables and those of its module."""
    found = []
    for reference in references:
        name = reference.name
        value = local[name] if name in local else module.get(name, HIDDEN)
        if reference.path:
            value = _follow(value, reference.path)
        found.append(value if type(value) in _SCALARS else keep(value))
    return tuple(found)


def _follow(value: Any, path: tuple[str | int, ...]) -> Any:
    for step in path:
        cls: Any = type(value)
        if isinstance(step, int):
            if cls not in (list, tuple, deque) or step >= len(value):
                return HIDDEN
            value = value[step]
        elif _is_stored(cls, step):
            try:
                value = object.__getattribute__(value, step)
            except AttributeError:
                return HIDDEN
        else:
            return HIDDEN
    return value


def keep(value: Any, depth: int = 2) -> Kept:
    """Return a copy of `value` for a trace, following containers `depth` levels down."""
    cls: Any = type(value)
    if cls in _SCALARS or cls is complex or cls is Hidden:
        kept: Kept = value
        return kept
    if not _can_show(cls):
        return HIDDEN
    if issubclass(cls, Enum):
        return str(object.__getattribute__(value, "_name_"))
    if issubclass(cls, np.generic):
        return keep(value.item(), 0)
    if depth == 0 or (cls is np.ndarray and value.ndim == 0):
        return HIDDEN
    if cls in _SEQUENCES:
        first = [
            item if type(item) in _SCALARS else keep(item, depth - 1) for item in islice(value, MAX_ITEMS)
        ]
        return Items(tuple(first), len(value))
    if cls is dict:
        entries = islice(value.items(), MAX_ITEMS)
        return Fields({describe(keep(key, 0)).strip("'"): keep(item, depth - 1) for key, item in entries})
    defaults = _command_defaults(cls)
    kept_fields = {name: keep(getattr(value, name), depth - 1) for name in defaults}
    return Fields({name: each for name, each in kept_fields.items() if each != defaults[name]})


@lru_cache(maxsize=1024)
def _can_show(cls: Any) -> bool:
    is_numpy = cls.__module__ == "numpy" and issubclass(cls, np.generic)
    return (
        cls in _SEQUENCES or cls is dict or issubclass(cls, Enum) or is_numpy or bool(_command_defaults(cls))
    )


@lru_cache(maxsize=256)
def _command_defaults(cls: Any) -> dict[str, Kept]:
    """Return each field's default for one of the API's command classes, or {} for any other class."""
    if not (cls.__module__.startswith("racer.api.") and cls.__name__.endswith("Command")):
        return {}
    return {field.name: keep(field.default) for field in fields(cls)}


def describe(value: Kept) -> str:
    """Return a short text for a kept value. A number has about four significant digits."""
    if isinstance(value, Items):
        more = [f"+{value.length - len(value.first)}"] if value.length > len(value.first) else []
        return f"[{', '.join([*map(describe, value.first), *more])}]"
    if isinstance(value, Fields):
        return "{" + ", ".join(f"{name}: {describe(each)}" for name, each in value.values.items()) + "}"
    if isinstance(value, str):
        return f"'{printable(value[:MAX_TEXT])}'"
    if isinstance(value, Hidden):
        return "?"
    if value is None or isinstance(value, bool):
        return str(value)
    if isinstance(value, complex):
        return f"{value:.3g}"
    if isinstance(value, int):
        return str(value) if value.bit_length() < 64 else "a huge number"
    return _describe_float(value)


def _describe_float(value: float) -> str:
    size = abs(value)
    if not isfinite(value) or size >= 1e7 or 0 < size < 0.001:
        return f"{value:.2g}"
    places = 3
    if size >= 1000:
        places = 0
    elif size >= 10:
        places = 1
    elif 0 < size < 0.01:
        places = 5
    # Adding 0.0 turns -0.0 into 0.0.
    return f"{value + 0.0:.{places}f}"


def as_number(value: Kept) -> float | None:
    """Return a kept value as a number that can be graphed, or None if it is not one."""
    if isinstance(value, float):
        return value if isfinite(value) else None
    return float(value) if isinstance(value, int) and value.bit_length() < 64 else None


def as_json(value: Kept) -> object:
    """Return a kept value as JSON can hold it. What JSON has no form for becomes text."""
    if isinstance(value, Items):
        return [as_json(each) for each in value.first]
    if isinstance(value, Fields):
        return {name: as_json(each) for name, each in value.values.items()}
    if value is None or isinstance(value, str) or as_number(value) is not None:
        return value
    return describe(value)
