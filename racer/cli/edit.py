"""`racer edit`: opens the level editor."""

from pathlib import Path

import click

from racer.catalog.catalog import Catalog
from racer.cli.common_flags import plugins_option
from racer.cli.display_flags import has_display, parse_size
from racer.cli.plugin_loading import using_catalog
from racer.cli.subcommand import subcommand
from racer.files.errors import InputError


@subcommand("edit")
@click.argument("level", required=False)
@click.option("--size", metavar="WxH", help="The size of the window, in pixels.")
@plugins_option
def command(level: str | None, size: str | None, plugins: tuple[Path, ...]) -> None:
    pixels = parse_size(size)
    with using_catalog(plugins) as catalog:
        path = None if level is None else _path_of(level, catalog)
        if not has_display():
            raise InputError("there is no display, and the editor needs one")
        from racer.game.launch import DisplayOptions, edit

        edit(catalog, path, DisplayOptions(pixels))


def _path_of(level: str, catalog: Catalog) -> Path:
    try:
        return catalog.level_path(level)
    except InputError as error:
        raise InputError(f"{error.problem} (for a new level, give a file ending in .toml)") from None
