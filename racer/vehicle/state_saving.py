"""Saving, restoring and hashing the state of a running race."""

import hashlib
from collections.abc import Iterator, Sequence
from typing import Any, ClassVar, Final, TypeAlias

from mypy_extensions import mypyc_attr

State: TypeAlias = dict[str, Any]
"""A snapshot of a `Stateful` object. It shares no mutable data with that object."""

SCALARS: Final = frozenset((float, int, bool, str, type(None)))
CHILDREN: Final = "children"


@mypyc_attr(allow_interpreted_subclasses=True)
class Stateful:
    """The base of every object whose values change as a race runs.

    `STATE` names the attributes that change. Settings, such as a car's mass, are left out, so a state can be
    loaded into a car that has been retuned since.
    """

    __slots__ = ()

    STATE: ClassVar[tuple[str, ...]] = ()
    """The names of the attributes to save. Each attribute must be an immutable value, a list or dict of
    immutable values, or another `Stateful`."""

    def state_children(self) -> Sequence["Stateful"]:
        """Return the `Stateful` objects that this object keeps in collections, to be saved along with it."""
        return ()

    def save_state(self) -> State:
        """Return a snapshot of this object's `STATE` attributes and of its children."""
        state = {}
        for name in self.STATE:
            value = getattr(self, name)
            state[name] = value if type(value) in SCALARS else _saved(value)
        if children := self.state_children():
            state[CHILDREN] = [child.save_state() for child in children]
        return state

    def load_state(self, state: State) -> None:
        """Restore this object and its children from a snapshot, in place. The snapshot stays reusable."""
        for name in self.STATE:
            current = getattr(self, name)
            value = state[name]
            if type(value) in SCALARS:
                setattr(self, name, value)
            elif isinstance(current, Stateful):
                current.load_state(value)
            else:
                setattr(self, name, _saved(value))
        for child, saved in zip(self.state_children(), state.get(CHILDREN, ()), strict=True):
            child.load_state(saved)


def _saved(value: Any) -> Any:
    if isinstance(value, Stateful):
        return value.save_state()
    return value.copy() if isinstance(value, (list, dict)) else value


def state_hash(state: State) -> str:
    """Return a short digest of a snapshot.

    Equal snapshots give equal digests in any process on one machine.
    """
    text = "\0".join(_tokens(state, []))
    return hashlib.sha256(text.encode("utf-8", "backslashreplace")).hexdigest()[:16]


def _tokens(value: Any, parents: list[int]) -> Iterator[str]:
    """Yield strings that describe `value`, which may be any object, without using memory addresses.

    `parents` lists the ids of the objects that contain `value`, so that a reference cycle ends.
    """
    if type(value) in SCALARS or isinstance(value, bytes):
        # 1, 1.0 and True are the same input to a car.
        yield repr(float(value) if isinstance(value, int) and abs(value) < 2**53 else value)
    elif id(value) in parents:
        yield f"parent {parents.index(id(value))}"
    elif isinstance(value, set | frozenset):
        yield from sorted(" ".join(_tokens(item, parents)) for item in value)
    elif name := getattr(value, "__qualname__", None):
        yield str(name)
    else:
        yield f"{type(value).__name__}("
        for item in _contents(value):
            yield from _tokens(item, [*parents, id(value)])
        yield ")"


def _contents(value: Any) -> list[Any]:
    if isinstance(value, dict):
        return [item for pair in value.items() for item in pair]
    if isinstance(value, list | tuple):
        return list(value)
    try:
        # This is how `copy` and `pickle` take an object apart.
        return [list(piece) if isinstance(piece, Iterator) else piece for piece in value.__reduce_ex__(4)[1:]]
    except TypeError:
        return []
