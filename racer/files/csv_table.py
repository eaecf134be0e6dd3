"""Reads columns of numbers as spreadsheets and people save them."""

import csv
import math
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain, islice, pairwise, repeat
from pathlib import Path
from unicodedata import normalize

from racer.files.errors import InputError, quote

_DELIMITERS = "\t;,"
_SWITCHES = {"true": 1.0, "false": 0.0, "yes": 1.0, "no": 0.0, "on": 1.0, "off": 0.0}
_NUMBER = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)([eE][+-]?\d+)?")
_GROUPED = re.compile(r"[+-]?[1-9]\d{0,2},\d{3}")
POINT_AS_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2}\.\d{3}")
_THOUSANDS = re.compile(r"[+-]?\d{1,3}([,.'\s]\d{3})+([.,]\d+)?")
_INLINE_COMMENT = re.compile(r";|//|#(?![A-Z/0]+[!?]|N/A)")
"""What starts a comment anywhere on a line, in a file whose columns are separated by bars."""
_COMMENT = re.compile(r"```|//|#(?![A-Z/0]+[!?]$|N/A$)")
"""A spreadsheet's #DIV/0! is a bad value, not a comment."""
_UNIT = re.compile(r"\[.*\]|\(.*\)|[-%°]?|(k?m|rad)(/[sh].?)?|s|ft|deg")
_LINES_SAMPLED = 200


@dataclass(frozen=True)
class CsvTable:
    """A table in a CSV file. A column is not looked at until it is asked for."""

    path: Path
    header: list[str]
    """Column names in lower case, or nothing if the file has none."""
    header_line: int
    captions: list[str]
    """For each column, its header and the rows under that, such as units, as they were written."""
    title: str
    """All the text above the numbers."""
    rows: Callable[[], Iterable[tuple[int, list[str]]]]
    """Gives each row's line and cells."""
    written_header: Sequence[str] = ()
    """The column names as they were written."""
    delimiter: str = ","

    def numeric_columns(self, among: Iterable[int] | None = None) -> list[int]:
        """The columns that hold any number. Thousands marks count, so that they are refused, not skipped."""
        left = set(columns := list(range(len(self.captions)) if among is None else among))
        for _, cells in self.rows():
            if not (
                left := {c for c in left if not (_is_number(cells[c]) or _THOUSANDS.fullmatch(cells[c]))}
            ):
                break
        return [column for column in columns if column not in left]

    def numbers(self, columns: Sequence[int], blanks: bool = False) -> list[tuple[int, list[float]]]:
        """Each row's line, and its finite numbers in these columns. With `blanks`, an empty cell is nan."""
        body = [(line, [cells[column] for column in columns]) for line, cells in self.rows()]
        commas, points = ([cell for _, cells in body for cell in cells if mark in cell] for mark in ",.")
        parse = parse_typed_number if all(map(_GROUPED.fullmatch, commas)) else parse_number
        # Beside decimal commas, 1.250 is most likely a thousand and more.
        points_group = parse is parse_number and all(map(POINT_AS_THOUSANDS.fullmatch, points))

        def number(line: int, column: int, cell: str) -> float:
            try:
                if points_group and "." in cell:
                    problem = f"{quote(cell)} has a point where other numbers have a decimal comma"
                    raise InputError(f"{problem}; leave thousands marks out")
                return math.nan if blanks and not cell else parse(cell)
            except InputError as error:
                key = self.header[column] if self.header else f"column {column + 1}"
                raise InputError(error.problem, self.path, line, key) from None

        return [(line, list(map(number, repeat(line), columns, cells))) for line, cells in body]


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


def parse_csv(text: str, path: Path, wanted: Callable[[str], object] = lambda name: False) -> CsvTable:
    """Find the header and the rows. A row with two `wanted` names is a header, whatever is above it."""
    lines, delimiter = _lines_and_delimiter(text)
    records = partial(_records, lines, delimiter, path)
    head = list(islice(records(), _LINES_SAMPLED))
    named = [row for row in head if sum(bool(wanted(_column_name(cell[:100]))) for cell in row[1]) > 1]
    above = []
    for (first_line, first), (_, following) in pairwise(chain(records(), [(0, ["0"])])):
        if not (named and first_line <= named[0][0]) and _starts_data(first, following):
            break
        above.append((first_line, first))
    else:
        raise InputError("found no row of numbers", path)
    headers = [row for row in named if row in above and not _COMMENT.match(row[1][0])]
    headers += [row for row in reversed(above) if not all(map(_UNIT.fullmatch, row[1]))]
    spanning = (row for row in headers if not any(map(_is_number, first[len(row[1]) :])))
    header_line, names = next(spanning, named[0] if named else (first_line, []))
    width = len(names) or max(len(cells) for _, cells in islice(records(), len(above), None))
    headings = [cells for line, cells in above if line >= header_line and len(cells) > 1]

    def rows() -> Iterator[tuple[int, list[str]]]:
        for line, cells in islice(records(), len(above), None):
            if not _COMMENT.match(cells[0]) and cells not in headings:
                if any(map(_is_number, cells[width:])):
                    raise InputError(f"expected {width} values, found {len(cells)}", path, line)
                yield line, cells + [""] * (width - len(cells))

    captions = [" ".join(cells[c] for cells in headings if c < len(cells)).strip() for c in range(width)]
    title = " ".join(cell for _, cells in above for cell in cells)
    return CsvTable(
        path, list(map(_column_name, names)), header_line, captions, title, rows, names, delimiter
    )


def _column_name(cell: str) -> str:
    return re.sub(r"[\s-]+", "_", normalize("NFKC", cell).strip().lstrip("# ").lower())


def _is_number(cell: str) -> bool:
    return bool(_NUMBER.fullmatch(cell.replace("−", "-"))) or cell.lower() in _SWITCHES


def _starts_data(cells: list[str], following: list[str]) -> bool:
    """Whether the data starts here. A row with a typo is no header, and a title with a year is no data."""
    numeric = [_is_number(cell) for cell in cells if cell]
    is_data = all(numeric) or (any(numeric) and any(map(_is_number, following)))
    return is_data and not _COMMENT.match(cells[0])


def _without_comment(line: str) -> str:
    """Strip a line's comment. A whole-line comment is kept if it could be the header, as `; rpm|Nm` is."""
    values, *comment = _INLINE_COMMENT.split(line, maxsplit=1)
    is_header = comment and not values.strip() and re.fullmatch(r"[^\d|\"]+(\|[^\d|\"]+)+", comment[0])
    return f"#{comment[0]}" if is_header else values


def _lines_and_delimiter(text: str) -> tuple[list[str], str]:
    lines = text.split("\n")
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
    return lines, delimiter


def _records(lines: list[str], delimiter: str, path: Path) -> Iterator[tuple[int, list[str]]]:
    """Each row that is not blank, with its line, without empty cells at its end."""
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    try:
        for cells in ([cell.strip() for cell in row] for row in reader):
            while cells and not cells[-1]:
                cells.pop()
            if cells:
                yield reader.line_num, cells
    except csv.Error as error:
        raise InputError(f"not valid CSV ({error})", path, reader.line_num) from None
