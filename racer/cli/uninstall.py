"""`racer uninstall`: takes a plugin out of the user's folder."""

import click

from racer.catalog.plugins.installer import uninstall
from racer.cli.common_flags import json_option
from racer.cli.output_paths import GuardedCommand
from racer.cli.plugin_output import keep_challenge_medals, outcome_lines, outcome_row
from racer.cli.printing import print_json, print_lines


@click.command("uninstall", cls=GuardedCommand)
@click.argument("name")
@json_option
def command(name: str, as_json: bool) -> None:
    """Uninstall the plugin NAME. A plugin that you wrote or changed is backed up, not deleted."""
    keep_challenge_medals()
    outcome = uninstall(name)
    if as_json:
        print_json(outcome_row(outcome))
        return
    print_lines(f"Uninstalled {outcome.plugin.id} from {outcome.plugin.folder}", *outcome_lines(outcome))
