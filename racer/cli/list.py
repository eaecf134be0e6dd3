"""`racer list`: lists parts, tyres, cars, levels, game modes, challenges, plugins or saved setups."""

import gc
from importlib import import_module
from pathlib import Path

import click

from racer.cli.common_flags import json_option, plugins_option
from racer.cli.plugin_loading import using_catalog
from racer.cli.printing import print_json
from racer.cli.subcommand import subcommand
from racer.cli.tables import print_table
from racer.files.garbage_collector import collector_paused

KINDS = ("parts", "tyres", "cars", "levels", "modes", "challenges", "setups", "plugins")


@subcommand("list")
@click.argument("kind", type=click.Choice(KINDS, case_sensitive=False))
@plugins_option
@json_option
def command(kind: str, plugins: tuple[Path, ...], as_json: bool) -> None:
    with collector_paused():
        listing = import_module(f"racer.cli.listings.{kind}")
        # As with the command's own modules, no collection needs to look at these, not even the one at exit.
        gc.freeze()
    # The game's own levels are not in plugins.
    with using_catalog(plugins, skip_shipped_plugins=kind == "levels") as catalog:
        rows = listing.rows(catalog)
    if as_json:
        print_json(rows)
    else:
        columns = listing.COLUMNS
        keys = [column.lstrip(">") for column in columns]
        print_table(columns, ([_cell(row[key]) for key in keys] for row in rows))


def _cell(value: object) -> object:
    if value is None:
        return ""
    return ", ".join(value) if isinstance(value, tuple) else value
