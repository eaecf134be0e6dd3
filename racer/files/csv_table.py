"""Reads columns of numbers as spreadsheets and people save them."""

import csv
import math
import re
from collections.abc import Collection
from dataclasses import dataclass, field
from pathlib import Path

from racer.files.errors import InputError, quote
from racer.files.text import MAX_FILE_BYTES, read_text

_DELIMITERS = "\t;,"
_SWITCHES = {"true": 1.0, "false": 0.0, "yes": 1.0, "no": 0.0, "on": 1.0, "off": 0.0}
_NUMBER = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)([eE][+-]?\d+)?")
_GROUPED = re.compile(r"[+-]?[1-9]\d{0,2},\d{3}")
_POINTED = re.compile(r"[+-]?[1-9]\d{0,2}\.\d{3}")
_THOUSANDS = re.compile(r"[+-]?\d{1,3}([,.'\s]\d{3})+([.,]\d+)?")
_INLINE_COMMENT = re.compile(r";|//|#(?![A-Z/0]+[!?]|N/A)")
"""What starts a comment anywhere on a line, in a file whose columns are separated by bars."""
_COMMENT = re.compile(r"```|//|#(?![A-Z/0]+[!?]$|N/A$)")
"""A spreadsheet's #DIV/0! is a bad value, not a comment."""
_UNIT = re.compile(
    r"\[.*\]|\(.*\)|[-%]?|(k?m|rad)(/[sh].?)?|s|(?i:rpm|1/min|N.?m|(ft.?)?lb[fs]?(.?ft)?|kgf?.?m|[bw]?hp|ps|kw)"
)
_LINES_SAMPLED = 200


@dataclass(frozen=True)
class CsvTable:
    """A table read from a CSV file: rows of finite numbers, all of one length."""

    header: list[str]
    """Column names in lower case, or nothing if the file has none."""
    notes: list[str]
    """The names of columns that hold no number at all, which are left out."""
    header_line: int
    rows: list[list[float]]
    lines: list[int]
    """The line that each row is on."""
    captions: list[str] = field(default_factory=list)
    """For each column, its header and any row of units, as they were written."""
    title: str = ""
    """All the text above the numbers."""


def parse_number(text: str) -> float:
    """A finite number or a switch, typed with a decimal point or a decimal comma."""
    cell = text.strip().replace("−", "-")
    if cell.lower() in _SWITCHES:
        return _SWITCHES[cell.lower()]
    if _NUMBER.fullmatch(cell) and math.isfinite(number := float(cell.replace(",", "."))):
        return number
    hint = "; leave thousands marks out" if _THOUSANDS.fullmatch(cell) else ""
    raise InputError(f"expected a plain number such as 1250.5, not {quote(text)}{hint}")


def parse_typed_number(text: str) -> float:
    """A number that stands alone, where nothing else tells a decimal comma from a thousands mark."""
    if _GROUPED.fullmatch(text.strip()):
        whole, decimal = text.replace(",", ""), text.replace(",", ".")
        raise InputError(f"{quote(text)} could mean {whole} or {decimal}; write one of those")
    return parse_number(text)


def read_csv_table(path: Path, only: Collection[str] = (), max_bytes: int = MAX_FILE_BYTES) -> CsvTable:
    """Read a file of numbers. It may have a title, a header, comments and blank rows.

    If its header names any of `only`, the other columns are not looked at.
    """
    records = _records(path, only, max_bytes)
    first = next((i for i in range(len(records)) if _starts_data(records[i : i + 2])), None)
    if first is None:
        raise InputError("found no row of numbers", path)
    above = [record for record in records[:first] if not all(map(_UNIT.fullmatch, record[1]))]
    if not above or len(above[-1][1]) < len(records[first][1]):
        # With no names over them, units such as rpm and Nm are the names.
        above += [
            record for record in records[:first] if len(record[1]) > 1 and "rpm" in map(str.lower, record[1])
        ]
    header_line, names = above[-1] if above else (1, [])
    body = [(line, cells) for line, cells in records[first:] if not _COMMENT.match(cells[0])]
    if len(names) < len(body[0][1]):
        names = []
    width = len(names) or max(len(cells) for _, cells in body)
    for line, cells in body:
        if len(cells) > width:
            raise InputError(f"expected {width} values, found {len(cells)}", path, line)
        cells += [""] * (width - len(cells))
    header = [_column_name(name) for name in names]
    # A column with thousands marks is kept, to be refused. Dropped, it would pass the next one off as itself.
    kept = [
        column
        for column in range(width)
        if any(_is_number(cells[column]) or _THOUSANDS.fullmatch(cells[column]) for _, cells in body)
    ]
    commas = [cells[column] for _, cells in body for column in kept if "," in cells[column]]
    parse = parse_typed_number if all(map(_GROUPED.fullmatch, commas)) else parse_number
    # Beside decimal commas, 1.250 is most likely a thousand and more.
    points = [cells[column] for _, cells in body for column in kept if commas and "." in cells[column]]
    if points and parse is parse_number and all(map(_POINTED.fullmatch, points)):
        line = next(line for line, cells in body if points[0] in cells)
        problem = f"{quote(points[0])} has a point where other numbers have a decimal comma"
        raise InputError(f"{problem}; leave thousands marks out", path, line)
    rows = []
    for line, cells in body:
        row = []
        for column in kept:
            try:
                row.append(parse(cells[column]))
            except InputError as error:
                key = header[column] if header else f"column {column + 1}"
                raise InputError(error.problem, path, line, key) from None
        rows.append(row)
    notes = [name for column, name in enumerate(header) if name and column not in kept]
    headings = [cells for line, cells in records[:first] if len(cells) > 1 and line >= header_line]
    captions = [" ".join(cells[c] for cells in headings if c < len(cells)).strip() for c in kept]
    title = " ".join(cell for _, cells in records[:first] for cell in cells)
    lines = [line for line, _ in body]
    return CsvTable([header[c] for c in kept if header], notes, header_line, rows, lines, captions, title)


def _column_name(cell: str) -> str:
    return re.sub(r"[\s-]+", "_", cell.strip().lstrip("# ").lower())


def _is_number(cell: str) -> bool:
    return bool(_NUMBER.fullmatch(cell.replace("−", "-"))) or cell.lower() in _SWITCHES


def _starts_data(records: list[tuple[int, list[str]]]) -> bool:
    """Whether the data starts here. A row with a typo is no header, and a title with a year is no data."""
    numeric, *following = (list(map(_is_number, cells)) for _, cells in records)
    if _COMMENT.match(records[0][1][0]):
        return False
    return all(numeric) or (any(numeric) and all(map(any, following)))


def _without_comment(line: str) -> str:
    """Strip a line's comment. A whole-line comment is kept if it could be the header, as `; rpm|Nm` is."""
    values, *comment = _INLINE_COMMENT.split(line, maxsplit=1)
    is_header = comment and not values.strip() and re.fullmatch(r"[^\d|\"]+(\|[^\d|\"]+)+", comment[0])
    return f"#{comment[0]}" if is_header else values


def _records(path: Path, only: Collection[str], max_bytes: int) -> list[tuple[int, list[str]]]:
    """Each row that is not blank, with its line, without empty cells at its end."""
    lines = read_text(path, max_bytes).split("\n")
    if lines[0].lower().startswith("sep="):
        lines[0] = ""
    sample = [line for line in lines if line.strip() and not line.lstrip().startswith(("#", ";", "//"))]
    sample = sample[-_LINES_SAMPLED:]
    delimiter = next((d for d in _DELIMITERS if 2 * sum(d in line for line in sample) > len(sample)), ";")
    if 2 * sum("|" in _INLINE_COMMENT.split(line)[0] for line in sample) > len(sample):
        delimiter, lines = "|", list(map(_without_comment, lines))
    if delimiter == "," and not any("," in line for line in sample if re.search("[a-df-zA-DF-Z]", line)):
        # One named column over "0,5" holds decimals. Two bare numbers under a title are two columns.
        one_name = sample and re.fullmatch(r"\s*[A-Za-z_.]+\s*", sample[0])
        delimiter = ";" if one_name and all(line.count(",") <= 1 for line in sample) else ","
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    records: list[tuple[int, list[str]]] = []
    kept: list[int] = []
    try:
        for row in reader:
            if (
                only
                and not kept
                and (kept := [n for n, cell in enumerate(row) if _column_name(cell) in only])
            ):
                records.clear()
            if kept:
                row = [row[column] for column in kept if column < len(row)]
            cells = [cell.strip() for cell in row]
            while cells and not cells[-1]:
                cells.pop()
            if cells:
                records.append((reader.line_num, cells))
    except csv.Error as error:
        raise InputError(f"not valid CSV ({error})", path, reader.line_num) from None
    return records
