"""Finds the attributes of a part that grow for as long as it runs."""

import ast
import inspect
from collections import deque
from contextlib import suppress
from itertools import pairwise
from pathlib import Path

from racer.api import CarFacts, PartSpec
from racer.catalog.resolve_car import configure_part
from racer.check.part_stress import cruising_signals
from racer.files.faults import Fault
from racer.vehicle.constants import DT, TICK_HZ
from racer.vehicle.parts.attribute_size import MAX_VALUES
from racer.vehicle.parts.part_runner import PartHost

SETTLE_S = 10
"""Seconds to run a part before the sizes of its attributes are first measured.

This gives a history of limited length time to fill, so that it is not mistaken for endless growth.
"""
STEP_S = 2
"""Time between two measurements of the sizes of a part's attributes, in seconds."""
MIN_MEASUREMENTS = 3
MIN_GROWTH = 10
"""Minimum number of items that a part's attribute must gain between measurements to count as growing.

Something that grows slowly, such as a list of laps, stays below this.
"""
ADVICE = "a rewind stops restoring it at {limit:,} values, and it fills the memory; use a deque with a maxlen"


class GrowthWatch:
    """Tracks the sizes of a running part's attributes, to find any that keep growing."""

    def __init__(self, host: PartHost) -> None:
        self._host = host
        self._sizes: list[dict[str, int]] = []

    def measure(self) -> None:
        """Record the current size of each of the part's attributes."""
        self._sizes.append(self._host.attribute_sizes(limit=1_000_000))

    def warnings(self) -> list[Fault]:
        """Return a warning for each attribute that grew from each measurement to the next, every time."""
        if len(self._sizes) < MIN_MEASUREMENTS or self._host.failed:
            return []
        spec = self._host.wanted.spec
        found = []
        for name in self._sizes[-1]:
            sizes = [each.get(name, 0) for each in self._sizes]
            value = getattr(self._host.part, name)
            is_bounded = isinstance(value, deque) and value.maxlen is not None
            if all(after - before >= MIN_GROWTH for before, after in pairwise(sizes)) and not is_bounded:
                message = f"self.{name} grows as the part runs, so {ADVICE.format(limit=MAX_VALUES)}"
                found.append(Fault(spec.id, message, *_first_use(spec, name)))
        return found


def growth_warnings(spec: PartSpec) -> list[Fault]:
    """Run a car's part for a while, and return a warning for each attribute that keeps growing."""
    host = PartHost(spec.fits[0], configure_part(spec), CarFacts(), lambda fault: None)
    watch = GrowthWatch(host)
    signals = cruising_signals()
    for seconds in (SETTLE_S, STEP_S, STEP_S):
        for _ in range(seconds * TICK_HZ):
            host.run(signals, DT)
        watch.measure()
    return watch.warnings()


def _first_use(spec: PartSpec, name: str) -> tuple[str, int]:
    """Return the part's source file, and the first line that uses the attribute `name` (0 if none does)."""
    with suppress(OSError, TypeError, SyntaxError):
        file = inspect.getfile(spec.cls)
        nodes = ast.walk(ast.parse(Path(file).read_bytes()))
        lines = [node.lineno for node in nodes if isinstance(node, ast.Attribute) and node.attr == name]
        return file, min(lines, default=0)
    return str(spec.source or ""), 0
