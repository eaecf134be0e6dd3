"""The words and figures that are shown beside a traced statement, in the window and in a terminal."""

from pathlib import Path

from racer.debugging.part_source import Reference, Statement
from racer.debugging.tick_trace import TickTrace
from racer.debugging.values import HIDDEN, Fields, Kept, describe


def named_values(pairs: list[tuple[str, Kept]]) -> list[str]:
    """Return `name = value` for each value that can be shown, once for each name."""
    return [f"{name} = {describe(value)}" for name, value in dict(pairs).items() if value is not HIDDEN]


def _by_name(references: list[Reference], values: tuple[Kept, ...]) -> list[tuple[str, Kept]]:
    return [(reference.text, value) for reference, value in zip(references, values, strict=False)]


def result_text(trace: TickTrace, statement: Statement) -> str:
    """Return what a statement set, decided or returned in a tick, and how often it ran if more than once."""
    step = trace.steps.get(statement)
    if step is None:
        return ""
    text = ""
    if len(statement.sets) == 1 and statement.kind == "plain":
        text = "".join(describe(value) for value in step.set if value is not HIDDEN)
    elif statement.sets:
        text = ", ".join(named_values(_by_name(statement.sets, step.set)))
    if step.outcome is not HIDDEN and not (statement.kind == "return" and step.outcome == trace.command):
        text = describe(step.outcome)
    # A `for` line runs once more than its body, so its count would mislead.
    is_counted = step.passes > 1 and not (statement.kind == "plain" and statement.body)
    return f"{text} ×{step.passes}".strip() if is_counted else text


def input_texts(trace: TickTrace, statement: Statement) -> list[str]:
    """Return `name = value` for each variable that a statement read in a tick."""
    step = trace.steps.get(statement)
    return named_values(_by_name(statement.reads, step.read)) if step else []


def command_texts(trace: TickTrace) -> list[str]:
    """Return `name = value` for each field that the part set in its command."""
    if isinstance(trace.command, Fields):
        return named_values(list(trace.command.values.items())) or ["no changes"]
    return [] if trace.command is HIDDEN else [describe(trace.command)]


def annotated_lines(trace: TickTrace) -> list[str]:
    """Return the lines that ran in a tick with their results, file by file, and then the command."""
    lines = []
    for source in trace.sources:
        lines.append(Path(source.path).name)
        for statement in (each for each in source.statements() if each in trace.steps):
            lines += [f"{number:>5}  {source.lines[number - 1].expandtabs(4)}" for number in statement.lines]
            if result := result_text(trace, statement):
                lines[-1] += f"    -> {result}"
    return [*lines, f"Command: {', '.join(command_texts(trace))}"]
