"""Saves and reports a new level, for `import-track` and `generate-track`."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from racer.cli.common_flags import json_option, option_group
from racer.cli.output_paths import OUTPUT
from racer.cli.plugin_loading import using_catalog
from racer.cli.printing import command_line, print_json
from racer.files.errors import printable
from racer.files.text import save_text_with_backup
from racer.files.toml_document import TomlDocument
from racer.track.level import Level
from racer.track.level_writer import level_text, save_new_level

new_level_options = option_group(
    click.option(
        "-o", "--out", type=OUTPUT, metavar="OUT.toml", help="By default, a new file among your levels."
    ),
    json_option,
)


def save_and_report(
    data: dict[str, Any], out: Path | None, as_json: bool, changes: Sequence[str] = (), **more: object
) -> None:
    """Check a level, save it, and report."""
    level = Level(TomlDocument(data))
    assert level.route
    backup = None
    if out:
        path = out.expanduser()
        backup = save_text_with_backup(path, level_text(data))
    else:
        with using_catalog(()) as catalog:
            path = save_new_level(level.name, data, catalog.levels)
    if as_json:
        facts = {"length_m": round(level.route.length, 1), "closed": level.route.closed, "name": level.name}
        files = {"file": str(path), "backup": backup and str(backup)}
        print_json(facts | {"landscape": level.file.landscape, **files, "changes": list(changes), **more})
        return
    kind = "circuit" if level.route.closed else "stage"
    said = [
        f"{level.name}: a {kind} of {level.route.length:.0f} m",
        *(f"  {change.removesuffix('.')}." for change in changes),
    ]
    said += [f"Kept the file that was there as {backup}"] * bool(backup)
    said += [f"Wrote {more['plot']}"] if more.get("plot") else []
    for line in (
        *said,
        f"Wrote {path}",
        f"Race it: {command_line('race', '--level', str(path) if out else path.stem)}",
    ):
        click.echo(printable(line))
