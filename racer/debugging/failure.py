"""The line at which a part failed, with the values that it had."""

from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from types import FrameType

from racer.api import Part, Signals
from racer.debugging.part_source import PartSource, module_source
from racer.debugging.tick_trace import StatementRun, TickTrace
from racer.debugging.tracer import TracedCall, is_own, own_modules, variables_of
from racer.debugging.values import read_all
from racer.files.faults import PLUGIN_ERRORS, Fault, traceback_lines
from racer.vehicle.constants import DT
from racer.vehicle.parts.part_runner import PartHost


@dataclass(frozen=True)
class Failure:
    """A fault, with what is known of the call that caused it."""

    fault: Fault
    source: PartSource
    line: int
    trace: TickTrace | None


def failure_of(
    host: PartHost, fault: Fault, error: BaseException, traced: TickTrace | None, signals: Signals | None
) -> Failure | None:
    """Return the `Failure` of a host's part, which has just raised `error`, or None if no line is to blame.

    `traced` is the trace of the failed call, if it has one. `signals` is given if the call was to `update`.
    """
    modules = own_modules(host.configured.spec.cls)
    calls = [(frame, line) for frame, line in traceback_lines(error) if is_own(frame, modules)]
    if calls:
        frame, line = calls[-1]
        trace = traced or _trace_from(calls, getattr(host, "part", None), fault.part)
        return Failure(fault, module_source(frame.f_globals), line, trace)
    if traced is None and signals is not None:
        # A part that returned a bad command has no variables left. It is being discarded, so run it again.
        again = TracedCall(host.part, fault.part)
        with suppress(*PLUGIN_ERRORS):
            again.run(signals, DT)
        traced = again.trace
    if traced is None or traced.entry is None:
        return None
    entry = traced.entry
    returns = (each for each in traced.steps if each.kind == "return" and each.lines.start in entry.body)
    return Failure(fault, entry.source, next(returns, entry).lines.start, traced)


def _trace_from(calls: list[tuple[FrameType, int]], part: Part | None, part_id: str) -> TickTrace:
    """Return as much of a trace as a traceback proves. `calls` has its frames and lines, outermost first.

    A variable's value is put beside an earlier statement only if no other statement could have set it.
    """
    trace = TickTrace(part_id, variables=variables_of(calls[-1][0], part))
    for frame, line in calls:
        source = module_source(frame.f_globals)
        definition = source.functions.get(frame.f_code.co_firstlineno)
        if definition is None:
            continue
        scopes = frame.f_locals, frame.f_globals
        inside = [each for each in source.statements() if each.lines.start in definition.body]
        setters = Counter(reference.text for each in (definition, *inside) for reference in each.sets)
        trace.steps[definition] = StatementRun(1)
        for statement in (definition, *inside):
            names = [reference.text for reference in statement.sets]
            is_certain = all(setters[name] == 1 and name in frame.f_locals for name in names)
            if names and is_certain and statement.lines.stop <= line:
                trace.steps[statement] = StatementRun(1, set=read_all(statement.sets, *scopes))
        if failing := source.statement_at.get(line):
            trace.steps[failing] = StatementRun(1, read=read_all(failing.reads, *scopes))
    return trace
