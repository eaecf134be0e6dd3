"""Finds the torque table in a BeamNG `.jbeam`, which is JSON with comments and optional commas."""

import re
from pathlib import Path

from racer.files.csv_table import CsvTable
from racer.files.errors import InputError, quote
from racer.files.input_warnings import warn_once

_STRING_OR_COMMENT = re.compile(r'("(?:[^"\\\n]|\\.)*+")|//[^\n]*+|/\*.*?(?:\*/|\Z)', re.DOTALL)
_TABLE = re.compile(r'"torque"\s*+:\s*+\[(?=[\s,]*+\[)', re.IGNORECASE)
_ROW = re.compile(r"[\s,]*+(?:\[([^\[\]]*+)\]|\{[^{}]*+\}|(\]))")
"""A row, a set of options between rows, or the table's end."""


def _without_comments(text: str) -> str:
    return _STRING_OR_COMMENT.sub(lambda found: found[1] or " " + "\n" * found[0].count("\n"), text)


def is_jbeam(text: str) -> bool:
    """Whether a text is a JSON object, perhaps under comments."""
    return _without_comments(text).lstrip().startswith("{")


def torque_table(text: str, path: Path) -> CsvTable:
    """The first table named `torque`, with each row on the line that it has in the file."""
    text = _without_comments(text)
    tables = list(_TABLE.finditer(text))
    if not tables:
        raise InputError('it has no "torque" table; give the file of the engine itself', path)
    at = tables[0].end()
    line = first_line = text.count("\n", 0, at) + 1
    rows: list[tuple[int, list[str]]] = []
    while (row := _ROW.match(text, at)) and not row[2]:
        line, at = line + row[0].count("\n"), row.end()
        if row[1] is not None:
            cells = re.findall(r'"[^"]*"|[^\s,]+', row[1].partition("{")[0])
            if len(cells) != 2 or any('"' in cell for cell in cells if rows):
                raise InputError(f"expected a row such as [4000, 300], not {quote(row[1])}", path, line)
            rows.append((line, [cell.strip('"') for cell in cells]))
    if not row:
        raise InputError('the "torque" table has no closing ] after this row', path, line)
    if len(tables) > 1:
        chosen = f"it has {len(tables)} torque tables, and the one on line {first_line} is used"
        warn_once((path, chosen), f"{path}: {chosen}")
    header = (
        [name.lower() for name in rows.pop(0)[1]] if rows and rows[0][1][0].isalpha() else ["rpm", "torque"]
    )
    return CsvTable(path, header, first_line, header, "", lambda: rows)
