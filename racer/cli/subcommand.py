"""The decorator that makes a function a subcommand of `racer`."""

from collections.abc import Callable

import click

from racer.cli.command_list import COMMANDS
from racer.cli.output_paths import GuardedCommand


def subcommand(name: str) -> Callable[[Callable[..., None]], GuardedCommand]:
    """Return a decorator that makes the subcommand `name`, with its help text from `COMMANDS`."""
    return click.command(name, cls=GuardedCommand, help=COMMANDS[name])
