"""Runs one call of a part under `sys.settrace`, and records it in a `TickTrace`."""

import sys
from collections.abc import Callable, Iterable
from types import FrameType
from typing import Any, TypeAlias

from racer.api import Part, Signals
from racer.debugging.source_file import Reference, SourceFile, Statement, module_source
from racer.debugging.tick_trace import MAX_PASSES, Step, TickTrace
from racer.debugging.values import HIDDEN, Kept, keep, read_path
from racer.vehicle.parts.part_state import SETTINGS

MAX_LINES = 3000
"""The number of lines after which a call runs on untraced, so that a long loop cannot stall the game."""
_NOT_STATE = SETTINGS | {"published", "random", "_draws"}

TraceFunction: TypeAlias = Callable[[FrameType, str, Any], Any]


def own_code_test(cls: type[Part]) -> Callable[[FrameType], bool]:
    """Return a function that says whether a frame runs a function of the plugin that defines `cls`."""
    module = cls.__module__
    package = module.partition(".")[0]

    def is_own(frame: FrameType) -> bool:
        name = frame.f_globals.get("__name__", "")
        # The game's stand-in for a failed part is in the `racer` package, whose other code is not the part's.
        is_inside = name == module if package == "racer" else name.partition(".")[0] == package
        return is_inside and not frame.f_code.co_name.startswith("<")

    return is_own


def read_all(references: Iterable[Reference], frame: FrameType) -> tuple[Kept, ...]:
    """Return the value that each of `references` has in `frame`."""
    local = frame.f_locals
    module = frame.f_globals
    return tuple([read_path(reference.path, local, module) for reference in references])


def variables_of(frame: FrameType, part: Part | None) -> dict[str, Kept]:
    """Return a function's variables, and a part's attributes as `self.NAME`, where they can be shown."""
    found = {name: keep(value) for name, value in frame.f_locals.items()}
    state: Any = object.__getstate__(part) or {}
    for attributes in state if isinstance(state, tuple) else [state]:
        found |= {f"self.{name}": keep(value) for name, value in attributes.items() if name not in _NOT_STATE}
    return {name: value for name, value in found.items() if value is not HIDDEN}


class TracedCall:
    """One traced call of a part's `update`. Any trace function that is already set keeps getting its events.

    That is what lets pdb and coverage work on the same call.
    """

    def __init__(self, part: Part, part_id: str) -> None:
        self.trace = TickTrace(part_id)
        self.part = part
        self.lines_left = MAX_LINES
        self._is_own = own_code_test(type(part))
        self._previous: Any = None

    def run(self, signals: Signals, dt: float) -> Any:
        """Call the part's `update`, and return its command."""
        part: Any = self.part
        self._previous = sys.gettrace()
        sys.settrace(self)
        try:
            command = part.update(signals, dt)
        finally:
            self.stop()
        self.trace.command = keep(command)
        return command

    def stop(self) -> None:
        """Put back the previous trace function, unless the part has started a debugger that has its own."""
        if sys.gettrace() is self or sys.gettrace() is None:
            sys.settrace(self._previous)

    def __call__(self, frame: FrameType, event: str, argument: Any) -> TraceFunction | None:
        other: TraceFunction | None = None
        if self._previous is not None:
            other = self._previous(frame, event, argument)
            # Coverage's tracer installs itself again whenever it is called.
            if sys.gettrace() is self._previous:
                sys.settrace(self)
        if not self._is_own(frame):
            return other
        source = module_source(frame.f_globals)
        definition = source.functions.get(frame.f_code.co_firstlineno)
        return _FunctionTracer(self, source, definition, other) if definition else other


class _FunctionTracer:
    """The trace function of one running function. `other` is the one that another tool has for it."""

    def __init__(
        self, call: TracedCall, source: SourceFile, definition: Statement, other: TraceFunction | None
    ) -> None:
        self._call = call
        self._steps = call.trace.steps
        self._statement_at = source.statement_at
        self._other = other
        self._is_outermost = not self._steps
        self._statement = definition
        self._step = self._steps.setdefault(definition, Step())
        self._step.passes += 1
        self._has_raised = False

    def __call__(self, frame: FrameType, event: str, argument: Any) -> TraceFunction:
        if self._other is not None:
            self._other = self._other(frame, event, argument) or self._other
        call = self._call
        if call.trace.is_cut:
            return self
        if event == "line":
            call.lines_left -= 1
            if call.lines_left == 0:
                call.trace.is_cut = True
                call.stop()
            statement = self._statement_at.get(frame.f_lineno)
            if statement is not None and statement is not self._statement:
                self._end_statement(frame, frame.f_lineno)
                self._begin_statement(frame, statement)
        elif event == "exception":
            self._has_raised = True
        elif event == "return":
            self._return(frame, argument)
        return self

    def _begin_statement(self, frame: FrameType, statement: Statement) -> None:
        step = self._steps.get(statement)
        if step is None:
            step = Step()
            self._steps[statement] = step
        step.passes += 1
        step.read = read_all(statement.reads, frame) if step.passes <= MAX_PASSES else ()
        self._statement = statement
        self._step = step
        self._has_raised = False

    def _end_statement(self, frame: FrameType, next_line: int) -> None:
        statement = self._statement
        step = self._step
        if self._has_raised or step.passes > MAX_PASSES:
            step.set = ()
            step.outcome = HIDDEN
        elif statement.sets:
            step.set = read_all(statement.sets, frame)
        if statement.kind == "test" and not self._has_raised:
            step.outcome = next_line in statement.body

    def _return(self, frame: FrameType, value: object) -> None:
        self._end_statement(frame, 0)
        if self._statement.kind == "return" and not self._has_raised:
            self._step.outcome = keep(value)
        if self._is_outermost:
            self._call.trace.variables = variables_of(frame, self._call.part)
