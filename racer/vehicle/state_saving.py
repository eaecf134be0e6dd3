"""Running state as data: saving it, restoring it in place, and hashing it."""

import hashlib
from collections.abc import Iterator, Sequence
from typing import Any, ClassVar, Final, TypeAlias

from mypy_extensions import mypyc_attr

State: TypeAlias = dict[str, Any]
"""A snapshot. It shares nothing that can change with the objects that it came from."""

SCALARS: Final = frozenset((float, int, bool, str, type(None)))
CHILDREN: Final = "children"


@mypyc_attr(allow_interpreted_subclasses=True)
class Stateful:
    """The base of every object whose values change as a race runs.

    `STATE` names those attributes. Settings, such as a car's mass, are left out, so a state can be loaded
    into a car that has been retuned since.
    """

    __slots__ = ()

    STATE: ClassVar[tuple[str, ...]] = ()
    """Each holds an immutable value, a list or dict of those, or another `Stateful`."""

    def state_children(self) -> Sequence["Stateful"]:
        """The stateful objects that it keeps in collections."""
        return ()

    def save_state(self) -> State:
        """A snapshot of it and its children."""
        state = {}
        for name in self.STATE:
            value = getattr(self, name)
            state[name] = value if type(value) in SCALARS else _saved(value)
        if children := self.state_children():
            state[CHILDREN] = [child.save_state() for child in children]
        return state

    def load_state(self, state: State) -> None:
        """Go back to a snapshot, in place. The snapshot can be loaded again."""
        for name in self.STATE:
            now, value = getattr(self, name), state[name]
            if type(value) in SCALARS:
                setattr(self, name, value)
            elif isinstance(now, Stateful):
                now.load_state(value)
            else:
                setattr(self, name, _saved(value))
        for child, saved in zip(self.state_children(), state.get(CHILDREN, ()), strict=True):
            child.load_state(saved)


def _saved(value: Any) -> Any:
    if isinstance(value, Stateful):
        return value.save_state()
    return value.copy() if isinstance(value, list | dict) else value


def state_hash(state: State) -> str:
    """A digest of a snapshot. Equal values give equal digests, in any process on one machine."""
    text = "\0".join(_tokens(state, []))
    return hashlib.sha256(text.encode("utf-8", "backslashreplace")).hexdigest()[:16]


def _tokens(value: Any, parents: list[int]) -> Iterator[str]:
    """A value as text, with no memory addresses. It may be any object that a part keeps."""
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
