"""`racer install`: copies a plugin from a zip or a folder into the user's folder."""

from pathlib import Path

import click

from racer.catalog.plugins.installer import install
from racer.cli.challenge_medals import keep_challenge_medals
from racer.cli.common_flags import FILE, json_option
from racer.cli.plugin_output import outcome_lines, outcome_row, provided_ids
from racer.cli.printing import command_line, print_json, print_lines
from racer.cli.subcommand import subcommand

TRUST_NOTICE = "A plugin is trusted code: the game runs it with your rights. Installing ran none of it."


@subcommand("install")
@click.argument("source", type=FILE, metavar="F.zip|FOLDER")
@click.option(
    "--replace", is_flag=True, help="Replace an installed copy. A copy that you changed is backed up."
)
@json_option
def command(source: Path, replace: bool, as_json: bool) -> None:
    keep_challenge_medals()
    outcome = install(source.expanduser(), replace)
    plugin = outcome.plugin
    old = outcome.replaced
    if as_json:
        click.echo(f"racer: {TRUST_NOTICE}", err=True)
        print_json(outcome_row(outcome) | {"replaced": old is not None, "notice": TRUST_NOTICE})
        return
    title = f"{plugin.id} {plugin.version}".strip()
    lines = [f"Installed {title} in {plugin.folder}"]
    lines += [f"  {kind}: {', '.join(ids)}" for kind, ids in provided_ids(plugin).items() if ids]
    if old:
        replaced = f"version {old.version}" if old.version else "the copy that was there"
        lines.append(f"It replaced {replaced}.")
    undo = command_line("uninstall", plugin.id)
    lines += [*outcome_lines(outcome), "", TRUST_NOTICE, f"If you do not trust its author, run: {undo}"]
    print_lines(*lines)
