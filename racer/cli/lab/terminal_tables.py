"""Tables that stay readable when they have long names or many columns."""

from collections.abc import Sequence
from string import ascii_uppercase

import click
from rich.cells import cell_len

from racer.cli.printing import print_lines
from racer.cli.tables import GAP, output_width, print_table
from racer.files.errors import printable

MAX_HEADING = 18
"""Maximum length of a name that is used as a column heading, in characters.

If any compared variant has a longer name, the columns are headed A, B, C and so on instead.
"""


def short_names(names: Sequence[str]) -> list[str]:
    """Return a column heading for each name: the name itself, or A, B, C and so on if any name is long."""
    if max(map(len, names)) <= MAX_HEADING or len(names) > len(ascii_uppercase):
        return list(names)
    return list(ascii_uppercase[: len(names)])


def print_key(names: Sequence[str]) -> None:
    """Print a legend, such as "A: NAME", if `short_names` replaces these column names with letters."""
    for short, name in zip(short_names(names), names, strict=True):
        if short != name:
            print_lines(f"{short}: {name}")


def print_wide_table(
    columns: Sequence[str], rows: Sequence[Sequence[str]], title: str = "", attached: Sequence[int] = ()
) -> None:
    """Print a table, split by columns into several narrower tables if it is too wide for the output.

    Each of those tables repeats the first column. `attached` has the indexes of columns that must stay with
    the column to their left.
    """
    widths = []
    for index, heading in enumerate(columns):
        cells = [heading.lstrip(">"), *(row[index] for row in rows)]
        widths.append(len(GAP) + max(cell_len(printable(cell)) for cell in cells))
    for number, block in enumerate(_split_into_blocks(widths, attached, output_width())):
        if number > 0:
            click.echo()
        block_columns = [columns[index] for index in block]
        block_rows = [[row[index] for index in block] for row in rows]
        print_table(block_columns, block_rows, title if number == 0 else "")


def _split_into_blocks(widths: Sequence[int], attached: Sequence[int], max_width: int) -> list[list[int]]:
    """Split a wide table's columns into groups that fit `max_width`, and return each group's indexes.

    `widths` has each column's width with its padding. Every group starts with column 0. A column whose index
    is in `attached` stays with the column to its left.
    """
    blocks = [[0]]
    for index in range(1, len(widths)):
        if index in attached:
            continue
        group = [index, index + 1] if index + 1 in attached else [index]
        width = sum(widths[column] for column in blocks[-1] + group) - len(GAP)
        if len(blocks[-1]) > 1 and width > max_width:
            blocks.append([0])
        blocks[-1] += group
    return blocks
