"""The view of a car's signals that its parts are given: always current, and read-only.

A view shares the `__dict__` of the object behind it, so neither the car's writes nor a part's reads cost
anything extra. A part that sets a signal fails on that line, and no other part sees the change.
"""

from typing import Any, NoReturn, TypeVar

from racer.api import Hull, Signals, WheelSignals

T = TypeVar("T")


class _ReadOnly:
    __slots__ = ()

    def __new__(cls, **values: Any) -> Any:
        # `dataclasses.replace` gives an ordinary object, which may be changed. So does `copy`, below.
        return cls.__bases__[1](**values)

    def __reduce_ex__(self, protocol: Any) -> tuple[Any, ...]:
        return type(self).__bases__[1], (), dict(vars(self))

    def __setattr__(self, name: str, value: object) -> NoReturn:
        raise AttributeError(
            f"signals are read-only, since every part shares them; keep '{name}' in a variable of your own,"
            " or change a control from a controller"
        )


class _SignalsView(_ReadOnly, Signals):
    __slots__ = ("hull", "wheels")


class _WheelView(_ReadOnly, WheelSignals):
    pass


class _HullView(_ReadOnly, Hull):
    pass


def _view(cls: type[T], behind: object) -> T:
    view, values = object.__new__(cls), vars(behind)
    # CPython reads attributes more quickly from a dict that shares its keys with no other instance.
    kept = list(values.items())
    values.clear()
    values.update(kept)
    object.__setattr__(view, "__dict__", values)
    return view


def read_only(signals: Signals) -> Signals:
    """A read-only view of `signals`, of its wheels and of its hull."""
    view = _view(_SignalsView, signals)
    object.__setattr__(view, "hull", _view(_HullView, signals.hull))
    object.__setattr__(view, "wheels", tuple(_view(_WheelView, wheel) for wheel in signals.wheels))
    return view
