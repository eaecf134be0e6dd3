"""Finds the torque table in a BeamNG `.jbeam`, which is JSON with comments and optional commas."""

import re
from pathlib import Path

from racer.files.csv_table import CsvTable
from racer.files.errors import InputError, quote
from racer.files.input_warnings import warn_once

_STRING_OR_COMMENT = re.compile(r'("(?:[^"\\\n]|\\.)*+")|//[^\n]*+|/\*.*?(?:\*/|\Z)', re.DOTALL)
_TABLE = re.compile(r'"torque"\s*+:\s*+\[(?=[\s,]*+\[)', re.IGNORECASE)
_ROW = re.compile(r"[\s,]*+(?:\[([^\[\]]*+)\]|\{[^{}]*+\}|(\]))")
"""Pattern for the next item in a `.jbeam` table.

An item is a row in square brackets (its contents are group 1), a set of options in braces (no group), or the
table's closing bracket (group 2).
"""


def _without_comments(text: str) -> str:
    """Return `text` with each comment replaced by blank space that keeps the line numbers."""

    def replacement(match: re.Match[str]) -> str:
        if string := match[1]:
            return string
        return " " + "\n" * match[0].count("\n")

    return _STRING_OR_COMMENT.sub(replacement, text)


def is_jbeam(text: str) -> bool:
    """Return whether `text`, apart from any comments, begins like a JSON object."""
    return _without_comments(text).lstrip().startswith("{")


def torque_table(text: str, path: Path, max_rows: int) -> CsvTable:
    """Return the first table named `torque` in a `.jbeam` file's text. Rows keep their line numbers.

    Reading stops once the table is known to have more than `max_rows` rows under its header.
    """
    text = _without_comments(text)
    tables = list(_TABLE.finditer(text))
    if not tables:
        raise InputError('it has no "torque" table; give the file of the engine itself', path)
    offset = tables[0].end()
    first_line = text.count("\n", 0, offset) + 1
    line = first_line
    rows: list[tuple[int, list[str]]] = []
    while len(rows) <= max_rows + 1:
        item = _ROW.match(text, offset)
        if not item:
            raise InputError('the "torque" table has no closing ] after this row', path, line)
        row, closing_bracket = item.groups()
        if closing_bracket:
            break
        line += item[0].count("\n")
        offset = item.end()
        if row is not None:
            cells = re.findall(r'"[^"]*"|[^\s,]+', row.partition("{")[0])
            has_text = any('"' in cell for cell in cells)
            # Only the first row may be a header.
            if len(cells) != 2 or (has_text and rows):
                raise InputError(f"expected a row such as [4000, 300], not {quote(row)}", path, line)
            rows.append((line, [cell.strip('"') for cell in cells]))
    if len(tables) > 1:
        chosen = f"it has {len(tables)} torque tables, and the one on line {first_line} is used"
        warn_once((path, chosen), f"{path}: {chosen}")
    header = ["rpm", "torque"]
    if rows:
        _, first_cells = rows[0]
        if first_cells[0].isalpha():
            header = [name.lower() for name in first_cells]
            del rows[0]
    return CsvTable(path, header, first_line, header, "", lambda: rows)
