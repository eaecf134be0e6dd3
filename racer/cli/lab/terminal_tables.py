"""Tables that stay readable when they have long names or many columns."""

import shutil
import sys
from collections.abc import Sequence
from string import ascii_uppercase

import click
from rich.cells import cell_len

from racer.cli.printing import PIPED_WIDTH, print_table
from racer.files.errors import printable

MAX_HEADING = 18
_PADDING = 2


def short_names(names: Sequence[str]) -> list[str]:
    """Headings for variants: their names, or a letter each if any name is long."""
    if max(map(len, names)) <= MAX_HEADING or len(names) > len(ascii_uppercase):
        return list(names)
    return list(ascii_uppercase[: len(names)])


def print_key(names: Sequence[str]) -> None:
    """Print the name that each letter of `short_names` stands for."""
    for short, name in zip(short_names(names), names, strict=True):
        if short != name:
            click.echo(printable(f"{short}: {name}"))


def print_wide_table(
    columns: Sequence[str], rows: Sequence[Sequence[str]], title: str = "", together: Sequence[int] = ()
) -> None:
    """Print a table in as many blocks as it takes to fit, each with the first column.

    A column whose index is in `together` stays in the block of the one before it.
    """
    room = shutil.get_terminal_size().columns if sys.stdout.isatty() else PIPED_WIDTH
    widths = [
        _PADDING + max(cell_len(printable(cell)) for cell in (heading.lstrip(">"), *(row[n] for row in rows)))
        for n, heading in enumerate(columns)
    ]
    blocks = [[0]]
    for index in range(1, len(columns)):
        if index not in together:
            group = [index, *([index + 1] if index + 1 in together else [])]
            if len(blocks[-1]) > 1 and sum(widths[n] for n in (*blocks[-1], *group)) - _PADDING > room:
                blocks.append([0])
            blocks[-1] += group
    for number, block in enumerate(blocks):
        if number:
            click.echo()
        print_table(
            [columns[n] for n in block], ([row[n] for n in block] for row in rows), title * (not number)
        )
