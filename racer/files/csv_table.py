"""Reads columns of numbers as spreadsheets and people save them."""

import csv
import math
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice, pairwise, repeat
from pathlib import Path
from typing import TypeAlias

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
_UNIT = re.compile(r"\[.*\]|\(.*\)|[-%°]?|(k?m|rad)(/[sh].?)?|s|ft|deg")
_LINES_SAMPLED = 200

Record: TypeAlias = tuple[int, list[str]]
"""A row's line, and its cells."""


@dataclass(frozen=True)
class CsvTable:
    """A table in a CSV file. A column is not looked at until it is asked for."""

    path: Path
    header: list[str]
    """Column names in lower case, or nothing if the file has none."""
    header_line: int
    """The line of the header, or with none of the first row."""
    captions: list[str]
    """For each column, its header and the rows under that, such as units, as they were written."""
    title: str
    """All the text above the numbers."""
    rows: Callable[[], Iterator[Record]]

    def numeric_columns(self, among: Iterable[int] | None = None) -> list[int]:
        """The columns that hold any number. Thousands marks count, so that they are refused, not skipped."""
        asked = range(len(self.captions)) if among is None else list(among)
        left = set(asked)
        for _, cells in self.rows():
            left -= {c for c in left if _is_number(cells[c]) or _THOUSANDS.fullmatch(cells[c])}
            if not left:
                break
        return [column for column in asked if column not in left]

    def numbers(self, columns: Sequence[int], blanks: bool = False) -> list[tuple[int, list[float]]]:
        """Each row's line, and its finite numbers in these columns. With `blanks`, an empty cell is nan."""
        body = [(line, [cells[column] for column in columns]) for line, cells in self.rows()]
        commas = [cell for _, cells in body for cell in cells if "," in cell]
        parse = parse_typed_number if all(map(_GROUPED.fullmatch, commas)) else parse_number
        # Beside decimal commas, 1.250 is most likely a thousand and more.
        points = [(line, cell) for line, cells in body for cell in cells if "." in cell] if commas else []
        if points and parse is parse_number and all(_POINTED.fullmatch(cell) for _, cell in points):
            problem = f"{quote(points[0][1])} has a point where other numbers have a decimal comma"
            raise InputError(f"{problem}; leave thousands marks out", self.path, points[0][0])

        def number(line: int, column: int, cell: str) -> float:
            try:
                return math.nan if blanks and not cell else parse(cell)
            except InputError as error:
                key = "".join(self.header[column : column + 1]) or f"column {column + 1}"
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


def read_csv_table(
    path: Path, wanted: Callable[[str], object] = lambda name: False, max_bytes: int = MAX_FILE_BYTES
) -> CsvTable:
    """Read a file as `parse_csv` does."""
    return parse_csv(read_text(path, max_bytes), path, wanted)


def parse_csv(
    text: str,
    path: Path,
    wanted: Callable[[str], object] = lambda name: False,
    line_numbers: Sequence[int] = (),
) -> CsvTable:
    """Find the header and the rows. A row with two `wanted` names is a header, whatever is above it."""
    lines, delimiter = _lines_and_delimiter(text)

    def records() -> Iterator[Record]:
        reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
        try:
            for row in reader:
                if any(cells := [cell.strip() for cell in row]):
                    yield line_numbers[reader.line_num - 1] if line_numbers else reader.line_num, cells
        except csv.Error as error:
            raise InputError(f"not valid CSV ({error})", path, reader.line_num) from None

    def is_named(cells: list[str]) -> bool:
        return sum(bool(wanted(_column_name(cell[:100]))) for cell in cells) > 1

    named = next((n for n, (_, cells) in enumerate(islice(records(), _LINES_SAMPLED)) if is_named(cells)), -1)
    above: list[Record] = []
    for (line, cells), (_, following) in pairwise(chain(records(), [(0, ["0"])])):
        if len(above) > named and _starts_data(cells, following):
            break
        above.append((line, cells))
    else:
        raise InputError("found no row of numbers", path)
    headers = [(n, names) for n, names in above if not any(map(_is_number, cells[_width(names) :]))]
    header_line, names = next(
        chain(
            (row for row in headers if is_named(row[1]) and not _COMMENT.match(row[1][0])),
            (row for row in reversed(headers) if not all(map(_UNIT.fullmatch, row[1]))),
            [above[named] if named >= 0 else (line, [])],
        )
    )
    width = _width(names) or max(_width(cells) for _, cells in islice(records(), len(above), None))
    headings = [cells for line, cells in above if names and line >= header_line and _width(cells) > 1]

    def rows() -> Iterator[Record]:
        for line, cells in islice(records(), len(above), None):
            if any(map(_is_number, cells[width:])) and not _COMMENT.match(cells[0]):
                raise InputError(f"expected {width} values, found {_width(cells)}", path, line)
            if not _COMMENT.match(cells[0]) and cells not in headings:
                yield line, cells + [""] * (width - len(cells))

    captions = [" ".join(cells[c] for cells in headings if c < len(cells)).strip() for c in range(width)]
    title = " ".join(cell for _, cells in above for cell in cells)
    return CsvTable(path, [_column_name(name) for name in names[:width]], header_line, captions, title, rows)


def _width(cells: list[str]) -> int:
    return max((number + 1 for number, cell in enumerate(cells) if cell), default=0)


def _column_name(cell: str) -> str:
    return re.sub(r"[\s-]+", "_", cell.strip().lstrip("# ").lower())


def _is_number(cell: str) -> bool:
    return bool(_NUMBER.fullmatch(cell.replace("−", "-"))) or cell.lower() in _SWITCHES


def _starts_data(cells: list[str], following: list[str]) -> bool:
    """Whether the data starts here. A row with a typo is no header, and a title with a year is no data."""
    numeric = [_is_number(cell) for cell in cells if cell]
    return not _COMMENT.match(cells[0]) and (
        all(numeric)
        or (
            any(numeric)
            and (
                any(map(_is_number, following))
                or (_COMMENT.match(following[0]) is not None and sum(numeric) > 1)
            )
        )
    )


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
