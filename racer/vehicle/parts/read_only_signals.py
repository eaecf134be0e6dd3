"""The view of a car's signals that its parts are given: always current, and read-only.

A view shares the `__dict__` of the object behind it, so neither the car's writes nor a part's reads cost
anything extra. A part that sets a signal fails on that line, and no other part sees the change.
"""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any, NoReturn, TypeVar

from racer.api import Hull, Signals, WheelSignals

T = TypeVar("T")


class _ReadOnly:
    """The base class of the read-only views. Any copy of a view is an ordinary, writable object."""

    __slots__ = ()

    def __new__(cls, **values: Any) -> Any:
        # Only `dataclasses.replace` calls this.
        return cls.__bases__[1](**{name: _writable_copy(value) for name, value in values.items()})

    def __copy__(self: Any) -> Any:
        return replace(self)

    def __deepcopy__(self: Any, memo: object) -> Any:
        return self.copy() if isinstance(self, Signals) else replace(self)

    def __reduce_ex__(self, protocol: Any) -> tuple[Any, ...]:
        # A hull's ray probe belongs to the running race, so a pickle leaves it out.
        return (
            type(self).__bases__[1],
            (),
            {name: getattr(self, name) for name in vars(self) if name != "_cast"},
        )

    def __setattr__(self, name: str, value: object = None) -> NoReturn:
        raise AttributeError(
            f"signals are read-only, since every part shares them; keep '{name}' in a variable of your own,"
            " or change a control from a controller"
        )

    __delattr__ = __setattr__


def _writable_copy(value: Any) -> Any:
    if isinstance(value, _ReadOnly):
        return value.__copy__()
    return tuple(map(_writable_copy, value)) if type(value) is tuple else value


class _SignalsView(_ReadOnly, Signals):
    __slots__ = ("channels", "hull", "wheels")


class _WheelView(_ReadOnly, WheelSignals):
    pass


class _HullView(_ReadOnly, Hull):
    pass


class _ChannelsView(Mapping[str, float]):
    """A read-only view of a car's channels, even when those are a plain dict. A copy is a `dict`."""

    def __init__(self, source: Mapping[str, float]) -> None:
        self._source = source
        # Parts call this in every tick, so it goes straight to the channels.
        vars(self)["get"] = source.get

    def __getitem__(self, name: str) -> float:
        return self._source[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._source)

    def __len__(self) -> int:
        return len(self._source)

    def __repr__(self) -> str:
        return repr(dict(self))

    def __reduce_ex__(self, protocol: Any) -> tuple[Any, ...]:
        return dict, (dict(self),)

    def __setitem__(self, name: str, value: object) -> NoReturn:
        raise TypeError(
            "signals.channels is read-only, since every part shares it; set a channel of your own"
            " with self.publish"
        )


def unshared_dict(instance: object) -> dict[str, Any]:
    """Return an instance's `__dict__`, rebuilt so that it does not share its keys with other instances.

    Once `vars` has been called on an instance, CPython reads and writes its attributes slowly until the dict
    is rebuilt. Doing so for the signals and the parts saves about 7% of an interpreted tick.
    """
    values = vars(instance)
    kept = list(values.items())
    values.clear()
    values.update(kept)
    return values


def _view(cls: type[T], source: object) -> T:
    view = object.__new__(cls)
    object.__setattr__(view, "__dict__", unshared_dict(source))
    return view


def read_only(signals: Signals) -> Signals:
    """Return a read-only view of `signals`, including its wheels, hull and channels."""
    view = _view(_SignalsView, signals)
    object.__setattr__(view, "channels", _ChannelsView(signals.channels))
    object.__setattr__(view, "hull", _view(_HullView, signals.hull))
    object.__setattr__(view, "wheels", tuple(_view(_WheelView, wheel) for wheel in signals.wheels))
    return view
