"""Runs one call of a part under `sys.settrace`, and records it in a `TickTrace`."""

import sys
from collections.abc import Callable
from types import FrameType
from typing import Any, TypeAlias

from racer.api import Part, Signals
from racer.debugging.part_source import PartSource, Statement, module_source
from racer.debugging.tick_trace import MAX_PASSES, StatementRun, TickTrace
from racer.debugging.values import HIDDEN, Kept, Names, keep, read_all
from racer.files.faults import is_generated
from racer.vehicle.parts.part_state import SETTINGS

MAX_LINES = 3000
"""The number of lines after which a call runs on untraced, so that a long loop cannot stall the game."""
_NOT_STATE = SETTINGS | {"published", "random", "_draws"}

TraceFunction: TypeAlias = Callable[[FrameType, str, Any], Any]


def own_modules(cls: type[Part]) -> str:
    """Return what the name of each module of the plugin that defines `cls` starts with, if a dot is added."""
    package = cls.__module__.partition(".")[0]
    # The game's stand-in for a failed part is in the `racer` package, whose other code is not the part's.
    return f"{cls.__module__ if package == 'racer' else package}."


def is_own(frame: FrameType, modules: str) -> bool:
    """Return whether a frame runs a named function in one of the `modules` from `own_modules`."""
    is_in_modules = f"{frame.f_globals.get('__name__')}.".startswith(modules)
    return is_in_modules and frame.f_code.co_name[0] != "<" and not is_generated(frame)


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
        self._modules = own_modules(type(part))
        self._previous: Any = None

    def run(self, signals: Signals, dt: float) -> Any:
        """Call the part's `update`, and return its command."""
        part: Any = self.part
        self._previous = sys.gettrace()
        sys.settrace(self._on_call)
        try:
            command = part.update(signals, dt)
        finally:
            self.stop()
        self.trace.command = keep(command)
        return command

    def stop(self) -> None:
        """Put back the previous trace function, unless the part has started a debugger that has its own."""
        if sys.gettrace() in (self._on_call, None):
            sys.settrace(self._previous)

    def _on_call(self, frame: FrameType, event: str, argument: Any) -> TraceFunction | None:
        other: TraceFunction | None = None
        if self._previous is not None:
            other = self._previous(frame, event, argument)
            # Coverage's tracer installs itself again whenever it is called.
            if sys.gettrace() is self._previous:
                sys.settrace(self._on_call)
        if not is_own(frame, self._modules):
            return other
        source = module_source(frame.f_globals)
        definition = source.functions.get(frame.f_code.co_firstlineno)
        return _FunctionTracer(self, source, definition, other).on_event if definition else other


class _FunctionTracer:
    """The trace function of one running function. `other` is the one that another tool has for it."""

    def __init__(
        self, call: TracedCall, source: PartSource, definition: Statement, other: TraceFunction | None
    ) -> None:
        self._call = call
        self._steps = call.trace.steps
        self._statement_at = source.statement_at
        self._other = other
        self._is_outermost = not self._steps
        self._statement = definition
        self._step = self._steps.setdefault(definition, StatementRun())
        self._step.passes += 1
        self._has_raised = False

    def on_event(self, frame: FrameType, event: str, argument: Any) -> TraceFunction:
        if self._other is not None:
            self._other = self._other(frame, event, argument) or self._other
        call = self._call
        if call.trace.is_cut:
            return self.on_event
        if event == "line":
            call.lines_left -= 1
            if call.lines_left == 0:
                call.trace.is_cut = True
                call.stop()
            line = frame.f_lineno
            statement = self._statement_at.get(line)
            if statement is not None and statement is not self._statement:
                local = frame.f_locals
                self._end_statement(local, frame.f_globals, line)
                self._begin_statement(local, frame.f_globals, statement)
        elif event == "exception":
            self._has_raised = True
        elif event == "return":
            self._return(frame, argument)
        return self.on_event

    def _begin_statement(self, local: Names, module: Names, statement: Statement) -> None:
        step = self._steps.get(statement)
        if step is None:
            step = StatementRun()
            self._steps[statement] = step
        step.passes += 1
        step.read = read_all(statement.reads, local, module) if step.passes <= MAX_PASSES else ()
        self._statement = statement
        self._step = step
        self._has_raised = False

    def _end_statement(self, local: Names, module: Names, next_line: int) -> None:
        statement = self._statement
        step = self._step
        if self._has_raised or step.passes > MAX_PASSES:
            step.set = ()
            step.outcome = HIDDEN
        elif statement.sets:
            step.set = read_all(statement.sets, local, module)
        if statement.kind == "test" and not self._has_raised:
            step.outcome = next_line in statement.body

    def _return(self, frame: FrameType, value: object) -> None:
        self._end_statement(frame.f_locals, frame.f_globals, 0)
        if self._is_outermost:
            self._call.trace.variables = variables_of(frame, self._call.part)
        if self._statement.kind == "return" and not self._has_raised:
            self._step.outcome = keep(value)
