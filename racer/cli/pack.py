"""`racer pack`: writes a plugin as a zip to share."""

from pathlib import Path

import click

from racer.catalog.pack_plugin import pack_plugin
from racer.catalog.plugins.manifest import plugin_id
from racer.cli.common_flags import FILE, json_option
from racer.cli.output_paths import OUTPUT
from racer.cli.plugin_loading import plugins_muted
from racer.cli.printing import print_json, print_lines, print_written
from racer.cli.subcommand import subcommand


@subcommand("pack")
@click.argument("folder", type=FILE)
@click.option(
    "-o",
    "--output",
    type=OUTPUT,
    metavar="F.zip",
    help="The zip to write. By default, NAME-VERSION.zip here.",
)
@json_option
def command(folder: Path, output: Path | None, as_json: bool) -> None:
    if output:
        output = output.expanduser()
    with plugins_muted():
        path, files = pack_plugin(folder.expanduser(), output)
    manifest = files.manifest
    if as_json:
        identity = {"id": plugin_id(manifest.name), "version": manifest.version}
        print_json(identity | {"path": str(path), "files": list(files.contents)})
        return
    print_written(path)
    for name in files.contents:
        print_lines(f"  {name}")
