"""Reads columns of numbers from CSV files, in the many forms that spreadsheets and people write."""

import csv
import math
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain, islice, pairwise
from pathlib import Path
from unicodedata import normalize

from racer.files.errors import InputError, quote

_DELIMITERS = "\t;,"
_SWITCHES = {"true": 1.0, "false": 0.0, "yes": 1.0, "no": 0.0, "on": 1.0, "off": 0.0}
_NUMBER = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)([eE][+-]?\d+)?")
_COMMA_AS_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2},\d{3}")
POINT_AS_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2}\.\d{3}")
_THOUSANDS = re.compile(r"[+-]?\d{1,3}([,.'\s]\d{3})+([.,]\d+)?")
_INLINE_COMMENT = re.compile(r";|//|#(?![A-Z/0]+[!?]|N/A)")
"""Matches the start of a comment anywhere on a line, in a file whose columns are separated by `|`."""
_COMMENT = re.compile(r"```|//|#(?![A-Z/0]+[!?]$|N/A$)")
"""Matches the start of a comment line. A spreadsheet's #DIV/0! or #N/A is a bad value, not a comment."""
_UNIT = re.compile(r"\[.*\]|\(.*\)|[-%°]?|(k?m|rad)(/[sh].?)?|s|ft|deg")
_LINES_SAMPLED = 200


@dataclass(frozen=True)
class CsvTable:
    """A table in a CSV file. A column's values are not parsed until they are requested."""

    path: Path
    header: list[str]
    """The column names in lower case. Empty if the file has no header."""
    header_line: int
    captions: list[str]
    """The full heading of each column, as written in the file.

    It is the column's name joined with any heading rows below the name, such as a row of units.
    """
    title: str
    """All the text above the numbers."""
    rows: Callable[[], Iterable[tuple[int, list[str]]]]
    """A function that returns the line number and the cells of each data row."""
    written_header: Sequence[str] = ()
    """The column names as they were written."""
    delimiter: str = ","

    def numeric_columns(self, among: Iterable[int] | None = None) -> list[int]:
        """Return the indices of the columns that contain at least one number.

        If `among` is given, only the columns with those indices are considered. A number with thousands
        separators counts, so that its column is later refused rather than silently skipped.
        """
        columns = list(range(len(self.captions)) if among is None else among)
        without_numbers = set(columns)
        for _, cells in self.rows():
            without_numbers -= {
                column
                for column in without_numbers
                if _is_number(cells[column]) or _THOUSANDS.fullmatch(cells[column])
            }
            if not without_numbers:
                break
        return [column for column in columns if column not in without_numbers]

    def numbers(self, columns: Sequence[int], blanks: bool = False) -> list[tuple[int, list[float]]]:
        """Return each row's line number and its finite numbers in `columns`.

        If `blanks` is true, an empty cell gives NaN instead of an error.
        """
        lines, values = self.numbers_by_column(columns, blanks)
        return [(line, row) for line, *row in zip(lines, *values, strict=True)]

    def numbers_by_column(self, columns: Sequence[int], blanks: bool) -> tuple[list[int], list[list[float]]]:
        """Return the same as `numbers`, as a list of the line numbers and a list for each column."""
        lines = []
        texts: list[str] = []
        for line, cells in self.rows():
            lines.append(line)
            texts += map(cells.__getitem__, columns)
        with_commas = [cell for cell in texts if "," in cell]
        with_points = (cell for cell in texts if "." in cell)
        has_decimal_commas = not all(map(_COMMA_AS_THOUSANDS.fullmatch, with_commas))
        parse = parse_number if has_decimal_commas or not with_commas else parse_typed_number
        # In a file with decimal commas, 1.250 most likely means 1250.
        points_mark_thousands = has_decimal_commas and all(map(POINT_AS_THOUSANDS.fullmatch, with_points))

        numbers: list[float] = []
        try:
            for cell in texts:
                if points_mark_thousands and "." in cell:
                    problem = f"{quote(cell)} has a point where other numbers have a decimal comma"
                    raise InputError(f"{problem}; leave thousands marks out")
                numbers.append(parse(cell) if cell or not blanks else math.nan)
        except InputError as error:
            row, place = divmod(len(numbers), len(columns))
            key = self.header[columns[place]] if self.header else f"column {columns[place] + 1}"
            raise InputError(error.problem, self.path, lines[row], key) from None
        return lines, [numbers[place :: len(columns)] for place in range(len(columns))]


def parse_number(text: str) -> float:
    """Parse a finite number with a decimal point or comma. Words such as "on" and "no" give 1 or 0."""
    try:
        number = float(text)
    except ValueError:
        number = _unusual_number(text)
    # `float` also accepts "inf", "nan" and "1_000".
    if math.isfinite(number) and "_" not in text:
        return number
    hint = "; leave thousands marks out" if _THOUSANDS.fullmatch(text.strip().replace("−", "-")) else ""
    raise InputError(f"expected a plain number such as 1250.5, not {quote(text)}{hint}")


def _unusual_number(text: str) -> float:
    """Return the value of a word such as "on", or of a number with a decimal comma or a typographic minus.

    Any other text gives NaN.
    """
    cell = text.strip().replace("−", "-")
    try:
        return float(cell.replace(",", "."))
    except ValueError:
        return _SWITCHES.get(cell.lower(), math.nan)


def parse_typed_number(text: str) -> float:
    """Parse a number like `parse_number`, but refuse one whose comma is ambiguous.

    For example, "1,250" could mean either 1250 or 1.25.
    """
    if _COMMA_AS_THOUSANDS.fullmatch(text.strip()):
        whole = text.replace(",", "")
        decimal = text.replace(",", ".")
        raise InputError(f"{quote(text)} could mean {whole} or {decimal}; write one of those")
    return parse_number(text)


def parse_csv(text: str, path: Path, wanted: Callable[[str], object] = lambda name: False) -> CsvTable:
    """Find the header and the data rows in the CSV `text` of the file `path`.

    `wanted` helps to find the header: it returns true for a column name that the caller expects. A row with
    two or more such names is taken as the header, whatever is above it.
    """
    lines, delimiter = _lines_and_delimiter(text)
    records = partial(_records, lines, delimiter, path)
    head = list(islice(records(), _LINES_SAMPLED))
    named = [(line, cells) for line, cells in head if _count_wanted(cells, wanted) > 1]
    above = []
    for (first_line, first), (_, following) in pairwise(chain(records(), [(0, ["0"])])):
        is_past_names = not named or first_line > named[0][0]
        if is_past_names and _starts_data(first, following):
            break
        above.append((first_line, first))
    else:
        raise InputError("found no row of numbers", path)

    # Prefer a row of wanted names as the header, and then the row nearest the data that is not all units.
    headers = [
        (line, cells) for line, cells in named if (line, cells) in above and not _COMMENT.match(cells[0])
    ]
    headers += [(line, cells) for line, cells in reversed(above) if not all(map(_UNIT.fullmatch, cells))]
    wide_enough = ((line, cells) for line, cells in headers if not any(map(_is_number, first[len(cells) :])))
    header_line, names = next(wide_enough, named[0] if named else (first_line, []))
    width = len(names) or max(len(cells) for _, cells in islice(records(), len(above), None))
    headings = [cells for line, cells in above if line >= header_line and len(cells) > 1]

    def rows() -> Iterator[tuple[int, list[str]]]:
        for line, cells in islice(records(), len(above), None):
            if not _COMMENT.match(cells[0]) and cells not in headings:
                if len(cells) < width:
                    cells += [""] * (width - len(cells))
                elif len(cells) > width and any(map(_is_number, cells[width:])):
                    raise InputError(f"expected {width} values, found {len(cells)}", path, line)
                yield line, cells

    captions = [" ".join(cells[c] for cells in headings if c < len(cells)).strip() for c in range(width)]
    title = " ".join(cell for _, cells in above for cell in cells)
    return CsvTable(
        path, list(map(_column_name, names)), header_line, captions, title, rows, names, delimiter
    )


def first_lines(text: str, count: int) -> str | None:
    """Return `text` up to the end of its first `count` lines that are not blank. None if it has no more."""
    head = re.match(rf"(?:\s*+[^\n]++){{{count}}}(?=\s*+\S)", text)
    return head[0] if head else None


def check_row_count(rows: Iterable[object], limit: int, path: Path) -> None:
    """Raise `InputError` if the file `path` has more `rows` than `limit`. Those beyond it are not read."""
    if any(True for _ in islice(rows, limit, None)):
        raise InputError(f"its rows are over the limit of {limit}", path)


def _count_wanted(cells: list[str], wanted: Callable[[str], object]) -> int:
    return len([cell for cell in cells if wanted(_column_name(cell[:100]))])


def _column_name(cell: str) -> str:
    return re.sub(r"[\s-]+", "_", normalize("NFKC", cell).strip().lstrip("# ").lower())


def _is_number(cell: str) -> bool:
    return bool(_NUMBER.fullmatch(cell.replace("−", "-"))) or cell.lower() in _SWITCHES


def _starts_data(cells: list[str], following: list[str]) -> bool:
    """Return whether `cells` is the first data row, given the `following` row.

    A data row with a typo is not taken for a header, and a title that contains a year is not taken for data.
    """
    numeric = [_is_number(cell) for cell in cells if cell]
    is_data = all(numeric) or (any(numeric) and any(map(_is_number, following)))
    return is_data and not _COMMENT.match(cells[0])


def _without_comment(line: str) -> str:
    """Return a line of a `|`-separated file without its comment.

    A line that is only a comment is kept, starting with `#`, if it looks like a header, such as `; rpm|Nm`.
    """
    values, *comment = _INLINE_COMMENT.split(line, maxsplit=1)
    is_header = comment and not values.strip() and re.fullmatch(r"[^\d|\"]+(\|[^\d|\"]+)+", comment[0])
    return f"#{comment[0]}" if is_header else values


def _is_in_most(mark: str, lines: list[str]) -> bool:
    return 2 * len([line for line in lines if mark in line]) > len(lines)


def _lines_and_delimiter(text: str) -> tuple[list[str], str]:
    lines = text.split("\n")
    if lines[0].lower().startswith("sep="):
        lines[0] = ""
    from_end = (
        line for line in reversed(lines) if line.strip() and not line.lstrip().startswith(("#", ";", "//"))
    )
    sample = list(islice(from_end, _LINES_SAMPLED))[::-1]
    delimiter = next((mark for mark in _DELIMITERS if _is_in_most(mark, sample)), ";")
    if _is_in_most("|", [_INLINE_COMMENT.split(line)[0] for line in sample]):
        delimiter = "|"
        lines = [_without_comment(line) for line in lines]
    if delimiter == "," and not any("," in line for line in sample if re.search("[a-df-zA-DF-Z]", line)):
        # Under a single column name, "0,5" is one decimal number. Under a title, it is two columns.
        one_name = sample and re.fullmatch(r"\s*[A-Za-z_.]+\s*", sample[0])
        delimiter = ";" if one_name and all(line.count(",") <= 1 for line in sample) else ","
    return lines, delimiter


def _records(lines: list[str], delimiter: str, path: Path) -> Iterator[tuple[int, list[str]]]:
    """Yield the line number and cells of each row that is not blank, without trailing empty cells."""
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    try:
        for row in reader:
            cells = list(map(str.strip, row))
            while cells and not cells[-1]:
                cells.pop()
            if cells:
                yield reader.line_num, cells
    except csv.Error as error:
        raise InputError(f"not valid CSV ({error})", path, reader.line_num) from None
