"""The recent traces of the part at one position."""

from collections import Counter
from types import FunctionType
from typing import Any

from racer.api import Part, Signals
from racer.debugging.part_source import PartSource, Statement, module_source
from racer.debugging.tick_trace import TickTrace
from racer.debugging.tracer import TracedCall
from racer.vehicle.constants import TICK_HZ


def source_of_part(cls: type[Part]) -> PartSource:
    """Return the file that has a part's `update`, or its own methods if it inherits that from the API."""
    update = getattr(cls, "update", Part.reset)
    methods = [each for each in (update, *vars(cls).values()) if isinstance(each, FunctionType)]
    own = (method for method in methods if not method.__module__.startswith("racer.api."))
    return module_source(next(own, methods[0] if methods else Part.reset).__globals__)


class PartLog:
    """Traces the calls of the part at one position, and keeps the last `limit` traces by race time."""

    def __init__(self, limit: int) -> None:
        self._limit = limit
        self._traces: dict[int, TickTrace] = {}
        self.pending: TickTrace | None = None
        """The trace of the call in the tick that is running."""
        self.runs: Counter[Statement] = Counter()
        """The number of ticks in which each statement has run, since the part's code last changed."""
        self.sources: list[PartSource] = []
        """The files whose code has run since then, in the order in which they first did."""
        self.ticks = 0
        self.numbers: dict[str, float] = {}
        """The last value that was shown of each of this code's variables that is a number."""
        self._cls: type | None = None

    def update(self, part: Part, part_id: str, signals: Signals, dt: float) -> Any:
        """Call the part's `update` while tracing it, and return its command."""
        if type(part) is not self._cls:
            self._cls = type(part)
            self.runs = Counter()
            self.sources = []
            self.ticks = 0
            self.numbers = {}
        call = TracedCall(part, part_id)
        self.pending = call.trace
        return call.run(signals, dt)

    def end_tick(self, time: float, is_kept: bool) -> TickTrace | None:
        """Return the trace of the tick that has ended at the race time `time`, and keep it if `is_kept`."""
        trace = self.pending
        self.pending = None
        if trace is None:
            return None
        self.ticks += 1
        statements_before = len(self.runs)
        self.runs.update(trace.steps.keys())
        if len(self.runs) != statements_before:
            self.sources = list(dict.fromkeys([*self.sources, *trace.sources]))
        if is_kept:
            self._traces[round(time * TICK_HZ)] = trace
            if len(self._traces) > self._limit:
                del self._traces[next(iter(self._traces))]
        return trace

    def has_never_run(self, statement: Statement) -> bool:
        """Return whether a statement has not run in a second or more of tracing, though its function has."""
        if self.ticks < TICK_HZ or statement in self.runs:
            return False
        functions = statement.source.functions.values()
        return any(each in self.runs and statement.lines.start in each.body for each in functions)

    def at(self, time: float) -> TickTrace | None:
        """Return the trace of the tick that ended at a race time, or None if it was not traced."""
        return self._traces.get(round(time * TICK_HZ))

    def forget_after(self, time: float) -> None:
        """Drop the traces of the ticks after a race time, to which the race has been put back."""
        last = round(time * TICK_HZ)
        self._traces = {tick: trace for tick, trace in self._traces.items() if tick <= last}
