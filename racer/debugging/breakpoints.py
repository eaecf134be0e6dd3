"""The lines and the condition at which a race freezes."""

from difflib import SequenceMatcher

from racer.api import Frame
from racer.debugging.condition import Condition
from racer.debugging.part_source import PartSource, Statement
from racer.debugging.tick_trace import TickTrace


class Breakpoints:
    """Decides whether a tick stops the race.

    A line or a condition that has stopped the race does so again only after a tick without it.
    Otherwise the player could never drive on.
    """

    def __init__(self) -> None:
        self.lines: dict[str, list[Statement]] = {}
        """The statements with a breakpoint, by the position of their part."""
        self.condition: Condition | None = None
        self._was_true: set[tuple[str, Statement] | Condition] = set()

    def has(self, position: str, statement: Statement) -> bool:
        """Return whether a statement of the part at `position` has a breakpoint."""
        return statement in self.lines.get(position, ())

    def is_waiting(self, position: str, statement: Statement) -> bool:
        """Return whether a breakpoint is inactive: its line has run in every tick since the last stop."""
        return (position, statement) in self._was_true

    def rearm(self) -> None:
        """Let every breakpoint stop the race in the next tick, as they should after a restart."""
        self._was_true = set()

    def toggle(self, position: str, statement: Statement) -> None:
        """Set a breakpoint on a statement of the part at `position`, or remove the one that is there."""
        self._was_true.discard((position, statement))
        chosen = self.lines.pop(position, [])
        if statement in chosen:
            chosen.remove(statement)
        else:
            chosen.append(statement)
        if chosen:
            self.lines[position] = chosen

    def follow(self, position: str, source: PartSource) -> None:
        """Move a part's breakpoints onto `source`, if it is a new version of the file that they are in."""
        for old in list(self.lines.get(position, ())):
            if old.source is not source and old.source.path == source.path:
                is_waiting = self.is_waiting(position, old)
                self.toggle(position, old)
                new = _same_statement(old, source)
                if new and not self.has(position, new):
                    self.toggle(position, new)
                    if is_waiting:
                        self._was_true.add((position, new))

    def check(self, traces: dict[str, TickTrace], frame: Frame | None) -> str:
        """Return the reason to stop after a tick, or "". `frame` is needed only if there is a condition."""
        reasons: dict[tuple[str, Statement] | Condition, str] = {}
        for position, trace in traces.items():
            for statement in self.lines.get(position, ()):
                if statement in trace.steps:
                    reasons[position, statement] = f"line {statement.lines.start} of {trace.part}"
        if self.condition and frame and self.condition.holds(frame):
            reasons[self.condition] = self.condition.text
        fresh = [reason for cause, reason in reasons.items() if cause not in self._was_true]
        self._was_true = set(reasons)
        return fresh[0] if fresh else ""


def _same_statement(old: Statement, source: PartSource) -> Statement | None:
    """Return the statement of an edited file that is where `old` was, or None if its line was deleted."""
    index = old.lines.start - 1
    for change, start, end, new_start, new_end in SequenceMatcher(
        None, old.source.lines, source.lines
    ).get_opcodes():
        if start <= index < end and change != "delete":
            line = min(new_start + index - start, new_end - 1) + 1
            return next((each for each in source.statements() if line in each.lines), None)
    return None
