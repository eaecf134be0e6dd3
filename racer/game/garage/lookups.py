"""Finds out where a running part looks up its curves and tables, with no help from the part's code.

While a curve or table is on show, `Curve.__call__` and `Table.__call__` are replaced by versions that take a
note. The parts and their values are untouched, so the race's state is the same, and a part may keep a curve
in an attribute of its own. At other times the original methods run, so the tick pays nothing.
"""

import sys
from collections.abc import Collection
from dataclasses import dataclass
from math import isnan
from numbers import Real
from types import FrameType

from racer.api import Curve, Table, clamp
from racer.race.race import Race
from racer.vehicle.parts.part_runner import PartHost

_CURVE_CALL = Curve.__call__
_TABLE_CALL = Table.__call__
_RECENT_S = 0.25


@dataclass(frozen=True)
class Lookup:
    """The inputs with which a part called a curve or table, limited to its axes. A curve's `y` is 0."""

    x: float
    y: float
    time: float
    """The race's time at the call, in seconds."""

    def is_recent(self, now: float) -> bool:
        """Return whether the part is still using the curve or table at the race time `now`, in seconds."""
        return now - self.time < _RECENT_S


def _is_running(part: object) -> bool:
    """Return whether the caller was called, at any depth, by `part.update`.

    Other cars and the spare parts that overlays probe share the same curve objects, and the AI asks the live
    part questions such as `handling`. Only the call stack tells these apart.
    """
    frame: FrameType | None = sys._getframe()
    while frame:
        code = frame.f_code
        is_update = code.co_name == "update" and code.co_argcount > 0
        if is_update and frame.f_locals.get(code.co_varnames[0]) is part:
            return True
        frame = frame.f_back
    return False


class LookupWatch:
    """Keeps the latest lookup in some of the player's curves and tables. One watch works at a time."""

    def __init__(self) -> None:
        self._race: Race | None = None
        self._watched: dict[str, tuple[PartHost, Curve | Table]] = {}
        self._latest: dict[str, Lookup] = {}

    def watch(self, race: Race, keys: Collection[str]) -> None:
        """Watch the parameters that `keys` names as `position.name`, and forget all others.

        Call this again whenever a part or its values may have changed.
        """
        hosts = {**race.player.vehicle.hosts, **race.hosts}
        self._watched = {}
        for key in keys:
            position, _, name = key.partition(".")
            host = hosts.get(position)
            if host and isinstance(value := host.configured.values.get(name), Curve | Table):
                self._watched[key] = (host, value)
        # A lookup is out of date after a restart, or after a rewind to before it.
        self._latest = {
            key: lookup
            for key, lookup in self._latest.items()
            if key in self._watched and race is self._race and lookup.time <= race.time
        }
        self._race = race
        if self._watched:
            self._start()
        else:
            self.stop()

    def latest(self, key: str) -> Lookup | None:
        """Return the latest lookup in the parameter `key`, or None if none has been seen."""
        return self._latest.get(key)

    def _start(self) -> None:
        def call_curve(curve: Curve, x: float) -> float:
            result = _CURVE_CALL(curve, x)
            self._note(curve, x, 0.0)
            return result

        def call_table(table: Table, x: float, y: float) -> float:
            result = _TABLE_CALL(table, x, y)
            self._note(table, x, y)
            return result

        Curve.__call__ = call_curve  # type: ignore[method-assign, assignment]
        Table.__call__ = call_table  # type: ignore[method-assign, assignment]

    def stop(self) -> None:
        """Put back the original methods of `Curve` and `Table`."""
        if Curve.__call__ is not _CURVE_CALL:
            Curve.__call__ = _CURVE_CALL  # type: ignore[method-assign]
            Table.__call__ = _TABLE_CALL  # type: ignore[method-assign]

    def _note(self, called: Curve | Table, x: float, y: float) -> None:
        for key, (host, value) in self._watched.items():
            # A rewind copies a curve that a part keeps in an attribute, but the copy shares its axis.
            if called.xs is value.xs and self._race and _is_running(host.part):
                across = _on_axis(called.xs, x)
                down = _on_axis(called.ys, y) if isinstance(called, Table) else 0.0
                self._latest[key] = Lookup(across, down, self._race.time)


def _on_axis(axis: tuple[float, ...], given: object) -> float:
    """Return a part's input as a float within `axis`. Anything but a number gives the axis's last value."""
    if not isinstance(given, Real):
        return axis[-1]
    limited = float(clamp(given, axis[0], axis[-1]))  # type: ignore[arg-type]
    return axis[-1] if isnan(limited) else limited
