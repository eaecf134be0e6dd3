"""`racer check`: validates a plugin, a car, a level, a setup or a challenge."""

from dataclasses import asdict
from pathlib import Path

import click

from racer.catalog.catalog import Catalog
from racer.check.content import KINDS, inspect
from racer.cli.common_flags import FILE, json_option, plugins_option
from racer.cli.output_paths import GuardedCommand
from racer.cli.plugin_loading import plugins_muted
from racer.cli.printing import print_json
from racer.files.errors import InputError, look_up, printable

FAULTY = 1


@click.command("check", cls=GuardedCommand)
@click.argument("path", type=FILE)
@click.option(
    "--as",
    "kind",
    type=click.Choice(KINDS, case_sensitive=False),
    help="What it is. By default, told from its keys.",
)
@click.option("--car", metavar="ID|FILE", help="For a setup that names no car.")
@plugins_option
@json_option
def command(path: Path, kind: str | None, car: str | None, plugins: tuple[Path, ...], as_json: bool) -> None:
    """Check a plugin (its name will do), a folder of plugins, a car, a level, a setup or a challenge."""
    with plugins_muted():
        if not path.exists():
            path = _installed(path, plugins)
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
            click.echo(printable(f"ok     {line}"))
        for warning in findings.warnings:
            click.echo(f"WARN   {warning}")
        for fault in findings.faults:
            click.echo(f"FAULT  {fault}")
    if findings.faults:
        click.get_current_context().exit(FAULTY)


def _installed(name: Path, plugins: tuple[Path, ...]) -> Path:
    """The folder of the plugin that has this name, even if it does not load."""
    if len(name.parts) > 1 or name.suffix:
        raise InputError("no such file or folder", name)
    return look_up("file, folder or plugin", str(name), {f.name: f for f in Catalog(plugins).folders()})
