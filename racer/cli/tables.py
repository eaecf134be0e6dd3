"""Prints tables as aligned columns of plain text.

rich's own tables are slow to import, and take seconds to print the thousands of rows that `racer probe` can.
"""

import shutil
import sys
from collections.abc import Iterable, Iterator, Sequence
from itertools import zip_longest
from textwrap import wrap

import click
from rich.cells import cell_len, chop_cells

from racer.files.errors import printable

PIPED_WIDTH = 140
"""Maximum width of a table when the output is not a terminal, in characters."""
GAP = "  "
"""The space between two columns."""
_MIN_WIDTH = 2
"""The narrowest that a column is made, which still holds a wide character."""


def output_width() -> int:
    """Return the number of characters that fit on a line of output."""
    return shutil.get_terminal_size().columns if sys.stdout.isatty() else PIPED_WIDTH


def print_table(
    columns: Sequence[str], rows: Iterable[Sequence[object]], title: str = "", wraps: bool = True
) -> None:
    """Print `rows` under the headings `columns`. Start a heading with ">" to align it right.

    If `wraps` is true and the table is wider than the output, the text in its widest columns is wrapped.
    """
    headings = [column.lstrip(">") for column in columns]
    table = [[printable(str(cell)) for cell in row] for row in (headings, *rows)]
    widths = [max(map(cell_len, cells)) for cells in zip(*table, strict=True)]
    if wraps:
        widths = _narrowed(widths, output_width() - len(GAP) * (len(columns) - 1))
    head, *body = ("\n".join(_lines(row, columns, widths)) for row in table)
    if title:
        click.secho(printable(title), bold=True)
    click.secho(head, bold=True)
    if body:
        click.echo("\n".join(body))


def _narrowed(widths: Sequence[int], total: int) -> list[int]:
    """Return `widths` with the largest reduced, so that they add up to no more than `total` if they can."""
    limit = max(total, _MIN_WIDTH)
    while limit > _MIN_WIDTH and sum(min(width, limit) for width in widths) > total:
        limit -= 1
    return [min(width, limit) for width in widths]


def _lines(row: Sequence[str], columns: Sequence[str], widths: Sequence[int]) -> Iterator[str]:
    """Yield the lines of text that one row takes."""
    for pieces in zip_longest(*map(_wrapped, row, widths), fillvalue=""):
        yield GAP.join(map(_padded, pieces, columns, widths)).rstrip()


def _wrapped(text: str, width: int) -> list[str]:
    if cell_len(text) <= width:
        return [text]
    return [piece for line in wrap(text, width, break_on_hyphens=False) for piece in chop_cells(line, width)]


def _padded(text: str, column: str, width: int) -> str:
    padding = " " * (width - cell_len(text))
    return padding + text if column.startswith(">") else text + padding
