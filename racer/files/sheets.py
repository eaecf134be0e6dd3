"""Reads columns of numbers as spreadsheets and people save them."""

import csv
import math
import re
from dataclasses import dataclass
from pathlib import Path

from racer.files.errors import InputError, quote
from racer.files.text import read_text

_DELIMITERS = "\t;|,"
_SWITCHES = {"true": 1.0, "false": 0.0, "yes": 1.0, "no": 0.0, "on": 1.0, "off": 0.0}
_NUMBER = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)([eE][+-]?\d+)?")
_GROUPED = re.compile(r"[+-]?[1-9]\d{0,2},\d{3}")
_LINES_SAMPLED = 200


@dataclass(frozen=True)
class Sheet:
    """Rows of finite numbers, all of one length."""

    header: list[str]
    """Column names in lower case, or nothing if the file has none."""
    header_line: int
    rows: list[list[float]]
    lines: list[int]
    """The line that each row is on."""


def parse_number(text: str) -> float:
    """A finite number or a switch, typed with a decimal point or a decimal comma."""
    cell = text.strip().replace("−", "-")
    if cell.lower() in _SWITCHES:
        return _SWITCHES[cell.lower()]
    if _NUMBER.fullmatch(cell) and math.isfinite(number := float(cell.replace(",", "."))):
        return number
    raise InputError(f"expected a plain number such as 1250.5, not {quote(text)}")


def parse_typed_number(text: str) -> float:
    """A number that stands alone, where nothing else tells a decimal comma from a thousands mark."""
    if _GROUPED.fullmatch(text.strip()):
        whole, decimal = text.replace(",", ""), text.replace(",", ".")
        raise InputError(f"{quote(text)} could mean {whole} or {decimal}; write one of those")
    return parse_number(text)


def read_sheet(path: Path) -> Sheet:
    """Read a file of numbers. It may have a title, a header, comments and blank rows."""
    records = _records(path)
    first = next((i for i, (_, cells) in enumerate(records) if _is_data(cells)), None)
    if first is None:
        raise InputError("found no row of numbers", path)
    header_line, names = records[first - 1] if first else (1, [])
    body = [(line, cells) for line, cells in records[first:] if not cells[0].startswith("#")]
    width = max(len(cells) for _, cells in body)
    if len(names) < len(body[0][1]):
        names = []
    width = len(names) or width
    commas = [cell for _, cells in body for cell in cells if "," in cell]
    parse = parse_typed_number if all(_GROUPED.fullmatch(cell) for cell in commas) else parse_number
    header = [re.sub(r"[\s-]+", "_", name.lstrip("# ").lower()) for name in names]
    rows = []
    for line, cells in body:
        if len(cells) != width:
            raise InputError(f"expected {width} values, found {len(cells)}", path, line)
        row = []
        for column, cell in enumerate(cells):
            try:
                row.append(parse(cell))
            except InputError as error:
                key = header[column] if header else f"column {column + 1}"
                raise InputError(error.problem, path, line, key) from None
        rows.append(row)
    return Sheet(header, header_line, rows, [line for line, _ in body])


def _is_data(cells: list[str]) -> bool:
    """A row counts as data if it starts with a number, or is mostly numbers: a typo must not hide it."""
    numeric = [bool(_NUMBER.fullmatch(cell.replace("−", "-"))) or cell.lower() in _SWITCHES for cell in cells]
    return not cells[0].startswith("#") and (numeric[0] or 2 * sum(numeric) >= len(cells))


def _records(path: Path) -> list[tuple[int, list[str]]]:
    """Each row that is not blank, with its line, without empty columns at either side."""
    lines = read_text(path).split("\n")
    if lines[0].lower().startswith("sep="):
        lines[0] = ""
    sample = [line for line in lines if line.strip() and line.strip()[0] not in "#;"][-_LINES_SAMPLED:]
    delimiter = next((d for d in _DELIMITERS if 2 * sum(d in line for line in sample) > len(sample)), ";")
    if delimiter == "," and not any("," in line for line in sample if re.search("[a-df-zA-DF-Z]", line)):
        # One named column over "0,5" holds decimals. Two bare numbers under a title are two columns.
        one_name = sample and re.fullmatch(r"\s*[A-Za-z_.]+\s*", sample[0])
        delimiter = ";" if one_name and all(line.count(",") <= 1 for line in sample) else ","
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    records = []
    try:
        for row in reader:
            cells = [cell.strip() for cell in row]
            while cells and not cells[-1]:
                cells.pop()
            if cells:
                records.append((reader.line_num, cells))
    except csv.Error as error:
        raise InputError(f"not valid CSV ({error})", path, reader.line_num) from None
    while records and not any(cells[0] for _, cells in records if len(cells) > 1):
        if not any(len(cells) > 1 for _, cells in records):
            break
        records = [(line, cells[1:] or cells) for line, cells in records]
    return records
