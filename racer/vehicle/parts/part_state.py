"""Snapshots of a plugin part's own attributes, which need no code from its author."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from copy import deepcopy
from dataclasses import dataclass
from enum import Enum
from typing import Any

from racer.api import Part, Signals
from racer.files.input_warnings import warn_once
from racer.vehicle.parts.attribute_size import MAX_VALUES, count_values
from racer.vehicle.parts.read_only_signals import quick_vars
from racer.vehicle.state_saving import SCALARS

SETTINGS = frozenset(("params", "position", "car", "_declared", "_seed"))
"""The attributes of a part that are not state."""


_skips_large = ContextVar("skips_large", default=False)


@dataclass(frozen=True)
class Skipped:
    """In a snapshot, an attribute that was too large to copy. Loading leaves the part's own in place."""

    length: int | None
    """If it was a list, the length that loading cuts it back to. That restores a list which only grows."""


@contextmanager
def large_attributes_skipped() -> Iterator[None]:
    """A context in which snapshots do not copy large attributes, for those that are taken very often."""
    token = _skips_large.set(True)
    try:
        yield
    finally:
        _skips_large.reset(token)


class _Live(Enum):
    """In a snapshot, a reference to an object that belongs to the running car, and so is not copied."""

    PART = 0
    PARAMS = 1
    SIGNALS = 2
    CHANNELS = 3
    HULL = 4
    WHEELS = 5
    FL = 6
    FR = 7
    RL = 8
    RR = 9


def _live_objects(part: Part, signals: Signals) -> list[tuple[_Live, object]]:
    objects = (part, part.params, signals, signals.channels, signals.hull, signals.wheels, *signals.wheels)
    return list(zip(_Live, objects, strict=True))


def _attributes(part: Part) -> dict[str, Any]:
    """Those in its `__dict__` and in any `__slots__`."""
    quick_vars(part)
    state: Any = object.__getstate__(part)
    every = {**state[0], **state[1]} if isinstance(state, tuple) else state
    return {name: value for name, value in every.items() if name not in SETTINGS}


def _is_flat(value: object) -> bool:
    if isinstance(value, list | dict) and type(value) in (list, dict):
        return SCALARS.issuperset(map(type, value.values() if isinstance(value, dict) else value))
    return type(value) in SCALARS


def _copied(attributes: Mapping[str, Any], part: Part, signals: Signals, saving: bool) -> dict[str, Any]:
    containers = [id(value) for value in attributes.values() if type(value) not in SCALARS]
    # Most parts keep only numbers, and `deepcopy` would be most of the cost of a snapshot.
    if all(map(_is_flat, attributes.values())) and len(set(containers)) == len(containers):
        return {name: v if type(v) in SCALARS else v.copy() for name, v in attributes.items()}
    pairs = _live_objects(part, signals)
    memo = {id(live): mark for mark, live in pairs} if saving else {id(mark): live for mark, live in pairs}
    return deepcopy(dict(attributes), memo)


def attribute_sizes(part: Part, signals: Signals, limit: int = MAX_VALUES) -> dict[str, int]:
    """Return the number of values in each attribute that is not a scalar, as `count_values` gives it."""
    containers = {name: value for name, value in _attributes(part).items() if type(value) not in SCALARS}
    uncopied = [live for _, live in _live_objects(part, signals)]
    return {name: count_values(value, uncopied, limit) for name, value in containers.items()}


def save_part(part: Part, signals: Signals, part_id: str) -> dict[str, Any]:
    """Return a deep copy of a part's attributes. It raises whatever `copy.deepcopy` does."""
    attributes = _attributes(part)
    if _skips_large.get() and not _is_small(attributes):
        for name, size in attribute_sizes(part, signals).items():
            if size > MAX_VALUES:
                value = attributes[name]
                attributes[name] = Skipped(len(value) if type(value) is list else None)
                problem = f"holds over {MAX_VALUES:,} values, so a rewind no longer copies it"
                warn_once(
                    (part_id, name),
                    f"{part_id}: self.{name} {problem}. If it grows, use a deque with a maxlen",
                )
    return _copied(attributes, part, signals, saving=True)


def _is_small(attributes: Mapping[str, Any]) -> bool:
    """A quick test that passes most parts: scalars, and short lists and dicts of scalars."""
    for value in attributes.values():
        if (type(value) in (list, dict) and len(value) > MAX_VALUES) or not _is_flat(value):
            return False
    return True


def load_part(part: Part, signals: Signals, saved: Mapping[str, Any]) -> None:
    """Give a part the attributes that `save_part` returned, and no others."""
    attributes = _copied(saved, part, signals, saving=False)
    current = _attributes(part)
    for name in current.keys() - attributes.keys():
        object.__delattr__(part, name)
    for name, value in attributes.items():
        if not isinstance(value, Skipped):
            object.__setattr__(part, name, value)
        elif value.length is not None and type(current.get(name)) is list:
            del current[name][value.length :]
