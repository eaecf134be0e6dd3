"""Helpers for a plugin's own tests. The shipped plugins' tests use them too.

def test_full_throttle_locks_it():
    assert fit("pedal_lock", plugin=HERE).run(throttle=1).lock == 1
"""

from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

from racer.api import CarFacts, Part, Signals
from racer.catalog.assembly import ready_part
from racer.catalog.catalog import Catalog
from racer.catalog.probe import make_signals
from racer.files.faults import Fault
from racer.vehicle.build import ReadyPart
from racer.vehicle.fitting import Fitting
from racer.vehicle.vehicle import DT, TICK_HZ

__all__ = ["DT", "Bench", "fit", "signals"]


def signals(channels: Mapping[str, float] | None = None, **values: float) -> Signals:
    """Signals by name, as for `racer probe`. Those left out are 0, but `max_rpm` is 8000.

    `channels` holds dotted names: a wheel's signal such as `fl.slip`, or a channel such as `center.lock`.
    """
    return make_signals({**values, **(channels or {})})


def _fail(fault: Fault) -> None:
    raise AssertionError(str(fault))


class Bench:
    """One part on its own. Its commands pass the same checks as in a race, and a fault fails the test."""

    def __init__(self, ready: ReadyPart, position: str, car: CarFacts) -> None:
        self._fitting = Fitting(position, ready, car, _fail)

    @property
    def part(self) -> Part:
        """The part itself, with its `mode` and what it has `published`."""
        part: Part = self._fitting.part
        return part

    def run(self, seconds: float = 1.0, channels: Mapping[str, float] | None = None, **values: float) -> Any:
        """Hold some `signals` for `seconds`, or for one tick at least, and return the last command."""
        held = signals(channels, **values)
        for _ in range(max(1, round(seconds * TICK_HZ))):
            self._fitting.run(held, DT)
        return self._fitting.command


@cache
def _catalog(plugin: Path | None) -> Catalog:
    catalog = Catalog([plugin] if plugin else [], shipped_only=True)
    for fault in catalog.faults:
        _fail(fault)
    return catalog


def fit(
    part: str,
    params: Mapping[str, Any] | None = None,
    *,
    plugin: Path | str | None = None,
    preset: str | None = None,
    position: str | None = None,
    car: CarFacts | None = None,
) -> Bench:
    """A fresh shipped part, or one from the folder `plugin`. A differential goes in the centre by default."""
    spec = _catalog(None if plugin is None else Path(plugin).resolve()).part(part)
    return Bench(ready_part(spec, preset, params), position or spec.fits[0], car or CarFacts())
