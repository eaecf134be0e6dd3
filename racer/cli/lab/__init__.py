"""The `racer lab` command group. Each of its commands is one file."""

import click

from racer.cli.command_list import COMMANDS, OrderedGroup
from racer.cli.lab import compare, dyno, map, run, sweep, tune
from racer.files.errors import match_name


class _Lab(OrderedGroup):
    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        name = match_name("lab command", args[0], self.commands)
        return super().resolve_command(ctx, [name, *args[1:]])


command = _Lab(
    "lab", [module.command for module in (run, compare, sweep, tune, dyno, map)], help=COMMANDS["lab"]
)
