"""The flags and the output that commands share."""

import json
import os
import shlex
import subprocess
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, redirect_stdout
from functools import reduce
from pathlib import Path
from typing import Any, TypeAlias

import click

from racer.catalog.catalog import Catalog
from racer.catalog.plugins.installer import clear_killed_installs
from racer.files import output_failures
from racer.files.errors import printable
from racer.files.faults import Fault

Decorator: TypeAlias = Callable[[Callable[..., Any]], Callable[..., Any]]

FILE = click.Path(path_type=Path)
PIPED_WIDTH = 140
"""The widest that a table is when the output is not a terminal."""

json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON and nothing else.")
plugins_option = click.option(
    "--plugins", multiple=True, type=FILE, metavar="DIR", help="Also load a plugin, or a folder of plugins."
)


def option_group(*options: Decorator) -> Decorator:
    """Combine several option decorators into one."""
    return lambda command: reduce(lambda decorated, option: option(decorated), reversed(options), command)


def plugins_muted() -> AbstractContextManager[object]:
    """A context in which what plugins print goes to standard error, and so stays out of any JSON."""
    return redirect_stdout(sys.stderr)


@contextmanager
def using_catalog(plugins: Sequence[Path]) -> Iterator[Catalog]:
    """A context that loads the catalog, warns of its faults, and mutes plugins."""
    with plugins_muted():
        clear_killed_installs()
        catalog = Catalog(plugins)
        warn(catalog.faults)
        yield catalog


def warn(faults: Iterable[Fault]) -> None:
    """Report faults on standard error."""
    for fault in faults:
        click.echo(f"racer: warning: {fault}", err=True)


def report_problem(problem: str) -> None:
    """Report a problem with a stored file on standard error."""
    click.echo(f"racer: {problem}.", err=True)


def say_written(*paths: Path | None) -> None:
    """Print the path of each file that was written in full."""
    for path in paths:
        if path and path not in output_failures.failed:
            click.echo(printable(f"Wrote {path}"))


def print_json(data: object) -> None:
    """Print `data` as JSON."""
    click.echo(json.dumps(data, indent=2, allow_nan=False, default=float))


def print_table(columns: Sequence[str], rows: Iterable[Sequence[object]], title: str = "") -> None:
    """Print rows under headings. A heading that starts with ">" is aligned right. Cells are plain text."""
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(box=None, pad_edge=False, header_style="bold")
    for column in columns:
        table.add_column(
            Text(column.lstrip(">")), justify="right" if column[:1] == ">" else "left", overflow="fold"
        )
    for row in rows:
        table.add_row(*(Text(printable(str(cell))) for cell in row))
    console = Console(width=None if sys.stdout.isatty() else PIPED_WIDTH)
    if title:
        console.print(Text(printable(title), style="bold"))
    console.print(table)


def shown(value: object) -> str:
    """A value as a person would type it."""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, list):
        return f"[{', '.join(map(shown, value))}]"
    if isinstance(value, dict):
        return f"{{{', '.join(f'{key} = {shown(item)}' for key, item in value.items())}}}"
    return "none" if value is None else f"{value:.6g}" if isinstance(value, float) else str(value)


def command_line(*words: str) -> str:
    """A `racer` command that works as it is printed, however this one was started."""
    joined = subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)
    return f"{os.environ.get('RACER_COMMAND', 'racer')} {joined}"
