"""The record of one call of a part's `update`."""

from dataclasses import dataclass, field

from racer.debugging.part_source import PartSource, Reference, Statement
from racer.debugging.values import HIDDEN, Kept, as_json, as_number

MAX_PASSES = 12
"""The number of times that a statement may run in a tick and still have its values kept."""


@dataclass(slots=True)
class StatementRun:
    """What one statement did in one tick. If it ran several times, the values are those of the last."""

    passes: int = 0
    read: tuple[Kept, ...] = ()
    """The value of each of the statement's `reads` before it ran."""
    set: tuple[Kept, ...] = ()
    """The value of each of the statement's `sets` after it ran."""
    outcome: Kept = HIDDEN
    """Whether an `if` or a `while` was true, or the value that was returned."""


@dataclass(slots=True)
class TickTrace:
    """The statements that a part ran in one tick, in order, and their values."""

    part: str
    """The part's id."""
    steps: dict[Statement, StatementRun] = field(default_factory=dict)
    variables: dict[str, Kept] = field(default_factory=dict)
    """The outermost function's variables as it ended, and the part's attributes as `self.NAME`."""
    command: Kept = HIDDEN
    is_cut: bool = False
    """Whether the part ran so many lines that tracing stopped before it had finished."""

    @property
    def entry(self) -> Statement | None:
        """The `def` of the function that the game called, or None if none of the part's own code ran."""
        return next(iter(self.steps), None)

    @property
    def sources(self) -> list[PartSource]:
        """The files whose code ran, in the order in which they were entered."""
        return list(dict.fromkeys(statement.source for statement in self.steps))

    def variable_name(self, statement: Statement, reference: Reference) -> str:
        """Return a name for a variable that tells it from one of the same name in another function."""
        return _name_of(reference, self._prefix_for(statement))

    def _prefix_for(self, statement: Statement) -> str:
        entry = self.entry
        return "" if entry and entry.function == statement.function else f"{statement.function}."

    def numbers(self) -> dict[str, float]:
        """Return the last value in this tick of each variable that is a number, by `variable_name`."""
        found = {}
        for statement, step in self.steps.items():
            prefix = self._prefix_for(statement)
            for references, values in ((statement.reads, step.read), (statement.sets, step.set)):
                for reference, value in zip(references, values, strict=False):
                    if (number := as_number(value)) is not None:
                        found[_name_of(reference, prefix)] = number
        return found

    def as_json(self, time: float) -> dict[str, object]:
        """Return the `trace` object of a command's JSON. `time` is the tick's race time, in seconds."""
        source = self.entry.source if self.entry else None
        ran = (each for each in self.steps if each.source is source and each.kind != "def")
        return {
            "part": self.part,
            "file": source.path if source else None,
            "time": round(time, 4),
            "lines": sorted({line for statement in ran for line in statement.lines}),
            "variables": {name: as_json(value) for name, value in self.variables.items()},
        }


def _name_of(reference: Reference, prefix: str) -> str:
    return reference.text if reference.name == "self" else prefix + reference.text
