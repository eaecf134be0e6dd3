"""Lays out a part's files as rows of equal height. The layout does not depend on any tick's values."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from math import ceil
from typing import Literal, NamedTuple

from racer.debugging.part_source import PartSource, Statement

RESULT_COLUMNS = 11
"""The number of characters at the right of each row that are kept for its result."""
_WRAP_INDENT = 3
_MAX_INDENT = 16
_VALUE_COLUMNS = 11
"""The usual width of a value with the ` = ` before it and the `, ` after it, in characters."""
_MAX_VALUE_ROWS = 3
_MAX_ROWS_PER_LINE = 8


class ListingRow(NamedTuple):
    """One row: a file's name, a piece of a line of code, or room for a statement's results or inputs."""

    kind: Literal["file", "code", "results", "inputs"]
    source: PartSource
    line: int = 0
    statement: Statement | None = None
    indent: int = 0
    start: int = 0
    """For code, the column in the line at which the row starts. For values, the row's index among them."""
    end: int = 0
    """For code, the column at which the row ends. For values, the number of such rows."""
    is_first: bool = False
    """Whether the row is the start of its line, and so has the line's number."""
    has_result: bool = False
    """Whether the statement's result goes at the right of this row."""


def _pieces(text: str, columns: int) -> Iterator[tuple[int, int, int]]:
    """Yield the indent, start and end of each row of a line, breaking it at spaces where possible."""
    start = len(text) - len(text.lstrip())
    # Indents are halved, to leave more room for the code.
    first_indent = min(_MAX_INDENT, len(text[:start].expandtabs(4)) // 2)
    indent = first_indent
    for _ in range(_MAX_ROWS_PER_LINE):
        end = start + columns - indent
        if end >= len(text):
            yield indent, start, len(text)
            return
        space = text.rfind(" ", start + 1, end + 1)
        if space > (start + end) // 2:
            end = space
        yield indent, start, end
        start = len(text) - len(text[end:].lstrip())
        indent = first_indent + _WRAP_INDENT


def _value_rows(
    kind: Literal["results", "inputs"], last: ListingRow, names: set[str], columns: int
) -> list[ListingRow]:
    width = sum(len(name) + _VALUE_COLUMNS for name in names)
    count = min(_MAX_VALUE_ROWS, ceil(width / (columns - last.indent)))
    return [
        ListingRow(kind, last.source, last.line, last.statement, last.indent, n, count) for n in range(count)
    ]


def _with_value_rows(
    rows: list[ListingRow], statement: Statement, columns: int, with_inputs: bool
) -> list[ListingRow]:
    """Return the rows of a statement's last line, with room added for its values."""
    last = rows[-1]._replace(indent=rows[0].indent + _WRAP_INDENT)
    results = {each.text for each in statement.sets} - {"self", "signals", "dt"}
    added = []
    if results and (len(statement.sets) > 1 or statement.kind == "def"):
        added = _value_rows("results", last, results, columns)
    elif statement.kind != "def":
        rows[-1] = rows[-1]._replace(has_result=True)
    if with_inputs:
        inputs = {each.text for each in statement.reads} - {"self", "self.params", "signals"}
        added += _value_rows("inputs", last, inputs, columns)
    return [*rows, *added]


@lru_cache(maxsize=8)
def rows_of(
    sources: Sequence[PartSource], columns: int, with_inputs: bool, failing: Statement | None
) -> list[ListingRow]:
    """Return the rows of `sources`, one file after another, for a view of `columns` characters.

    Every statement has rows for its inputs if `with_inputs`, and the `failing` one always has.
    """
    rows = []
    for source in sources:
        if len(sources) > 1:
            rows.append(ListingRow("file", source))
        statement_at = {line: each for each in source.statements() for line in each.lines}
        for number, text in enumerate(source.lines, 1):
            statement = statement_at.get(number)
            room = columns - RESULT_COLUMNS if statement and statement.kind != "def" else columns
            pieces = [
                ListingRow("code", source, number, statement, *piece)
                for piece in _pieces(text.rstrip(), room)
            ]
            pieces[0] = pieces[0]._replace(is_first=True)
            if statement and number == statement.lines[-1]:
                pieces = _with_value_rows(pieces, statement, columns, with_inputs or statement is failing)
            rows += pieces
    return rows


def wrapped(items: Sequence[str], columns: int, count: int) -> list[str]:
    """Return `items` joined by commas, as exactly `count` lines of at most `columns` characters."""
    lines = [""]
    for item in items:
        if lines[-1] and len(lines[-1]) + len(item) + 3 > columns and len(lines) < count:
            lines[-1] += ","
            lines.append(item)
        else:
            lines[-1] += f", {item}" if lines[-1] else item
    return [shortened(line, columns) for line in lines] + [""] * (count - len(lines))


def shortened(text: str, columns: int) -> str:
    """Return `text`, ended with an ellipsis if it has more than `columns` characters."""
    return text if len(text) <= columns else f"{text[: max(0, columns - 1)]}…"
