"""The flags that most commands have, and helpers for declaring and reading groups of flags."""

from collections.abc import Callable, Mapping
from inspect import signature
from pathlib import Path
from typing import Any, TypeAlias, TypeVar

import click

T = TypeVar("T")
Decorator: TypeAlias = Callable[[Callable[..., Any]], Callable[..., Any]]

FILE = click.Path(path_type=Path)
"""The click type of a file or folder argument. For a file that the command writes, use `OUTPUT`."""

json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON and nothing else.")
plugins_option = click.option(
    "--plugins", multiple=True, type=FILE, metavar="DIR", help="Also load a plugin, or a folder of plugins."
)


def option_group(*options: Decorator) -> Decorator:
    """Combine several option decorators into one. The help lists the options in the order given."""

    def add_options(command: Callable[..., Any]) -> Callable[..., Any]:
        for option in reversed(options):
            command = option(command)
        return command

    return add_options


def from_flags(group: type[T], flags: Mapping[str, Any]) -> T:
    """Create the dataclass `group`, filling each field with the value of the same name in `flags`."""
    return group(**{name: flags[name] for name in signature(group).parameters})
