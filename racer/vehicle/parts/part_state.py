"""Snapshots of a plugin part's own attributes, which need no code from its author."""

from collections.abc import Mapping
from copy import deepcopy
from enum import Enum
from typing import Any

from racer.api import Part, Signals
from racer.vehicle.parts.read_only_signals import quick_vars
from racer.vehicle.state_saving import SCALARS

SETTINGS = frozenset(("params", "position", "car", "_declared", "_seed"))
"""The attributes of a part that are not state."""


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


def save_part(part: Part, signals: Signals) -> dict[str, Any]:
    """A deep copy of a part's attributes. It raises whatever `copy.deepcopy` does."""
    return _copied(_attributes(part), part, signals, saving=True)


def load_part(part: Part, signals: Signals, saved: Mapping[str, Any]) -> None:
    """Give a part the attributes that `save_part` returned, and no others."""
    attributes = _copied(saved, part, signals, saving=False)
    for name in _attributes(part).keys() - attributes.keys():
        object.__delattr__(part, name)
    for name, value in attributes.items():
        object.__setattr__(part, name, value)
