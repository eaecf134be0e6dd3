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
    """The base of the views. However one is copied, the copy is an ordinary object, which may be changed."""

    __slots__ = ()

    def __new__(cls, **values: Any) -> Any:
        # Only `dataclasses.replace` calls this.
        return cls.__bases__[1](**{name: _changeable(value) for name, value in values.items()})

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


def _changeable(value: Any) -> Any:
    if isinstance(value, _ReadOnly):
        return value.__copy__()
    return tuple(map(_changeable, value)) if type(value) is tuple else value


class _SignalsView(_ReadOnly, Signals):
    __slots__ = ("channels", "hull", "wheels")


class _WheelView(_ReadOnly, WheelSignals):
    pass


class _HullView(_ReadOnly, Hull):
    pass


class _ChannelsView(Mapping[str, float]):
    """The channels, which are as read-only on a bench as in a race. A copy is a `dict`."""

    def __init__(self, behind: Mapping[str, float]) -> None:
        self._behind = behind
        # Parts call this in every tick, so it goes straight to the channels.
        vars(self)["get"] = behind.get

    def __getitem__(self, name: str) -> float:
        return self._behind[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._behind)

    def __len__(self) -> int:
        return len(self._behind)

    def __repr__(self) -> str:
        return repr(dict(self))

    def __reduce_ex__(self, protocol: Any) -> tuple[Any, ...]:
        return dict, (dict(self),)

    def __setitem__(self, name: str, value: object) -> NoReturn:
        raise TypeError(
            "signals.channels is read-only, since every part shares it; declare a channel of your own"
            " and set it with self.publish"
        )


def quick_vars(instance: object) -> dict[str, Any]:
    """An instance's `__dict__`, which then shares its keys with no other. After `vars`, reads are slower."""
    values = vars(instance)
    kept = list(values.items())
    values.clear()
    values.update(kept)
    return values


def _view(cls: type[T], behind: object) -> T:
    view = object.__new__(cls)
    object.__setattr__(view, "__dict__", quick_vars(behind))
    return view


def read_only(signals: Signals) -> Signals:
    """A read-only view of `signals`, with its wheels, hull and channels."""
    view = _view(_SignalsView, signals)
    object.__setattr__(view, "channels", _ChannelsView(signals.channels))
    object.__setattr__(view, "hull", _view(_HullView, signals.hull))
    object.__setattr__(view, "wheels", tuple(_view(_WheelView, wheel) for wheel in signals.wheels))
    return view
