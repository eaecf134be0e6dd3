"""`racer uninstall`: takes a plugin out of the user's folder."""

import click

from racer.catalog.plugins.installer import uninstall
from racer.cli.challenge_medals import keep_challenge_medals
from racer.cli.common_flags import json_option
from racer.cli.plugin_output import outcome_lines, outcome_row
from racer.cli.printing import print_json, print_lines
from racer.cli.subcommand import subcommand


@subcommand("uninstall")
@click.argument("name")
@json_option
def command(name: str, as_json: bool) -> None:
    keep_challenge_medals()
    outcome = uninstall(name)
    if as_json:
        print_json(outcome_row(outcome))
        return
    print_lines(f"Uninstalled {outcome.plugin.id} from {outcome.plugin.folder}", *outcome_lines(outcome))
