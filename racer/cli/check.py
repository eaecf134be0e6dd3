"""`racer check`: validates a plugin, a car, a level, a setup or a challenge."""

from dataclasses import asdict
from pathlib import Path

import click

from racer.catalog.catalog import Catalog
from racer.check.content import KINDS, inspect
from racer.cli.common_flags import FILE, json_option, plugins_option
from racer.cli.plugin_loading import plugins_muted
from racer.cli.printing import print_json, print_lines
from racer.cli.subcommand import subcommand
from racer.files.errors import InputError, look_up

FAULTY = 1
"""The exit status when the check finds a fault."""


@subcommand("check")
@click.argument("path", type=FILE)
@click.option(
    "--as",
    "kind",
    type=click.Choice(KINDS, case_sensitive=False),
    help="The kind of file. By default, it is detected from the file's keys.",
)
@click.option("--car", metavar="ID|FILE", help="The car to check a setup on, if the setup names none.")
@plugins_option
@json_option
def command(path: Path, kind: str | None, car: str | None, plugins: tuple[Path, ...], as_json: bool) -> None:
    with plugins_muted():
        if not path.exists():
            path = _plugin_folder(path, plugins)
        findings = inspect(path, kind, car, plugins)
    if as_json:
        faults = [asdict(fault) for fault in findings.faults]
        print_json(
            {
                "path": str(path),
                "kind": findings.kind,
                "ok": not faults,
                "checked": findings.passed,
                "faults": faults,
                "warnings": [asdict(warning) for warning in findings.warnings],
            }
        )
    else:
        for line in findings.passed:
            print_lines(f"ok     {line}")
        for warning in findings.warnings:
            click.echo(f"WARN   {warning}")
        for fault in findings.faults:
            click.echo(f"FAULT  {fault}")
    if findings.faults:
        click.get_current_context().exit(FAULTY)


def _plugin_folder(name: Path, plugins: tuple[Path, ...]) -> Path:
    """Return the folder of the plugin called `name`, even if the plugin does not load."""
    if len(name.parts) > 1 or name.suffix:
        raise InputError("no such file or folder", name)
    folders = {folder.name: folder for folder in Catalog(plugins).folders()}
    return look_up("file, folder or plugin", str(name), folders)
