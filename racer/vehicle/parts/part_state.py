"""Saves and restores a plugin part's attributes, without needing any code from the part's author."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from copy import deepcopy
from dataclasses import dataclass
from enum import Enum
from typing import Any

from racer.api import Part, Signals
from racer.api.part_random import PartRandom
from racer.files.input_warnings import warn_once
from racer.vehicle.parts.attribute_size import MAX_VALUES, count_values
from racer.vehicle.parts.read_only_signals import unshared_dict
from racer.vehicle.state_saving import SCALARS

SETTINGS = frozenset(("params", "position", "car", "_refusal", "_seed"))
"""Names of a part's attributes that hold its configuration, and so are left out of snapshots."""


_skips_large = ContextVar("skips_large", default=False)


@dataclass(frozen=True)
class Skipped:
    """A placeholder that a snapshot holds instead of a part's attribute that is too large to copy.

    Loading the snapshot leaves the attribute's current value in place, except that a list is cut back to
    `length`.
    """

    length: int | None
    """The attribute's length when the snapshot was taken, or None if it was not a list.

    Loading the snapshot cuts the list back to this length, which restores a list that is only ever appended
    to.
    """


@contextmanager
def large_attributes_skipped() -> Iterator[None]:
    """Within this context, snapshots of parts leave out attributes with over `MAX_VALUES` values.

    Use it for snapshots that are taken very often.
    """
    token = _skips_large.set(True)
    try:
        yield
    finally:
        _skips_large.reset(token)


class _Live(Enum):
    """A snapshot's placeholder for an object that belongs to the running car, and so is not copied."""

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
    """Return the attributes that are a part's state, from its `__dict__` and from any `__slots__`."""
    unshared_dict(part)  # Keeps attribute access fast after `__getstate__` has exposed the dict.
    state: Any = object.__getstate__(part)
    if isinstance(state, tuple):
        in_dict, in_slots = state
        state = {**in_dict, **in_slots}
    attributes = {name: value for name, value in state.items() if name not in SETTINGS}
    # The cached `Part.random` keeps its state in `_draws`. A part's own value of that name is saved.
    if type(attributes.get("random")) is PartRandom:
        del attributes["random"]
    return attributes


def _flat_copy(attributes: dict[str, Any]) -> dict[str, Any] | None:
    """Return a copy of attributes that are all scalars, or short, separate lists or dicts of scalars.

    Return None for any others. Most parts keep no more, and `deepcopy` would be most of a snapshot's cost.
    """
    copies = attributes.copy()
    seen = set()
    for name, value in attributes.items():
        kind = type(value)
        if kind in SCALARS:
            continue
        if (kind is not list and kind is not dict) or len(value) >= MAX_VALUES or id(value) in seen:
            return None
        if not SCALARS.issuperset(map(type, value.values() if kind is dict else value)):
            return None
        seen.add(id(value))
        copies[name] = value.copy()
    return copies


def _deep_copy(attributes: dict[str, Any], part: Part, signals: Signals, saving: bool) -> dict[str, Any]:
    # The memo makes `deepcopy` swap live objects for placeholders when saving, and back when loading.
    pairs = _live_objects(part, signals)
    if saving:
        return deepcopy(attributes, {id(live): placeholder for placeholder, live in pairs})
    return deepcopy(attributes, {id(placeholder): live for placeholder, live in pairs})


def attribute_sizes(part: Part, signals: Signals, limit: int = MAX_VALUES) -> dict[str, int]:
    """Return how many values each of a part's attributes holds, by name, leaving out scalars.

    Objects that belong to the running car, such as `signals`, do not have their contents counted. Counting an
    attribute stops soon after `limit`.
    """
    containers = {name: value for name, value in _attributes(part).items() if type(value) not in SCALARS}
    uncopied = [live for _, live in _live_objects(part, signals)]
    return {name: count_values(value, uncopied, limit) for name, value in containers.items()}


def large_attributes(part: Part, signals: Signals) -> set[str]:
    """Return the names of a part's attributes that hold over `MAX_VALUES` values."""
    if _flat_copy(_attributes(part)) is not None:
        return set()
    return {name for name, size in attribute_sizes(part, signals).items() if size > MAX_VALUES}


def save_part(part: Part, signals: Signals, part_id: str) -> dict[str, Any]:
    """Return a deep copy of a part's attributes. Raises whatever `copy.deepcopy` does."""
    attributes = _attributes(part)
    copies = _flat_copy(attributes)
    if copies is not None:
        return copies
    if _skips_large.get():
        for name in sorted(large_attributes(part, signals)):
            value = attributes[name]
            attributes[name] = Skipped(len(value) if type(value) is list else None)
            problem = f"holds over {MAX_VALUES:,} values, so a rewind no longer copies it"
            warn_once(
                (part_id, name), f"{part_id}: self.{name} {problem}. If it grows, use a deque with a maxlen"
            )
    return _deep_copy(attributes, part, signals, saving=True)


def load_part(part: Part, signals: Signals, saved: dict[str, Any]) -> None:
    """Restore a part's attributes from `saved`, a result of `save_part`.

    Any attribute that the part has gained since then is deleted.
    """
    attributes = _flat_copy(saved) or _deep_copy(saved, part, signals, saving=False)
    current = _attributes(part)
    for name in current.keys() - attributes.keys():
        object.__delattr__(part, name)
    for name, value in attributes.items():
        if not isinstance(value, Skipped):
            object.__setattr__(part, name, value)
        elif value.length is not None and type(current.get(name)) is list:
            del current[name][value.length :]
