"""The `racer` command. Each subcommand is one file, imported only when it is used."""

import gc
import importlib
import os
import sys

import click

from racer.cli.command_list import COMMANDS, OrderedGroup
from racer.cli.process_setup import (
    OUTPUT_FAILED,
    interrupted_status,
    make_output_safe,
    report_output_failure,
    stop_on_signals,
)
from racer.files import output_failures
from racer.files.errors import InputError, match_name, printable
from racer.files.faults import plugin_line
from racer.files.hang_guard import stopping_hangs

BAD_INPUT = 2
"""The exit status after an `InputError`."""


class _Commands(click.Group):
    """The top-level group. It imports commands on demand, and turns errors into messages and exit codes."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return [*COMMANDS]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        module = importlib.import_module("racer.cli." + cmd_name.replace("-", "_"))
        command: click.Command = module.command
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        described = [click.Command(name, help=text) for name, text in COMMANDS.items()]
        OrderedGroup(commands=described).format_commands(ctx, formatter)

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        match_name("command", args[0], COMMANDS)
        return super().resolve_command(ctx, [args[0].lower(), *args[1:]])

    def invoke(self, ctx: click.Context) -> object:
        output_failures.failed.clear()
        try:
            with stopping_hangs():
                result = super().invoke(ctx)
        except InputError as error:
            click.echo(f"racer: {error}", err=True)
            ctx.exit(BAD_INPUT)
        except KeyboardInterrupt as interrupt:
            file, line = plugin_line(interrupt)
            place = f" in {file}, line {line}" if file else ""
            click.echo(printable(f"racer: interrupted{place}"), err=True)
            ctx.exit(interrupted_status(interrupt))
        if output_failures.failed:
            ctx.exit(OUTPUT_FAILED)
        return result


@click.group(
    cls=_Commands, invoke_without_command=True, context_settings={"help_option_names": ["-h", "--help"]}
)
@click.version_option(package_name="difflock", prog_name="Difflock")
@click.pass_context
def racer(ctx: click.Context) -> None:
    """Difflock: a top-down rally racer with a programmable drivetrain. With no command, it opens the game."""
    if not gc.isenabled():
        # The command's modules are loaded now, and they last, so no collection needs to look at them.
        gc.freeze()
        gc.enable()
    if ctx.invoked_subcommand is None:
        importlib.import_module("racer.cli.race").open_game()


def main() -> None:
    """Run the command line."""
    # Our arrays are small, and BLAS threads would only spin on the cores that the game needs.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # pydantic would search every installed package for plugins of its own.
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "1")
    # Loading creates many objects and little garbage, so collect less often, and not until a command runs.
    gc.disable()
    gc.set_threshold(20_000)
    output = make_output_safe()
    stop_on_signals()
    try:
        racer(prog_name="racer")
    except SystemExit as ending:
        sys.exit(report_output_failure(output) or ending.code)
