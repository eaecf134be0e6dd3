"""Saves and reports a new level, for `import-track` and `generate-track`."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from racer.cli.common_flags import json_option, option_group
from racer.cli.output_paths import OUTPUT
from racer.cli.printing import command_line, print_json, print_lines
from racer.files.text import save_text_with_backup

new_level_options = option_group(
    click.option(
        "-o",
        "--out",
        type=OUTPUT,
        metavar="OUT.toml",
        help="Where to save the level. By default, in your levels folder.",
    ),
    json_option,
)


def save_and_report(
    data: dict[str, Any], out: Path | None, as_json: bool, changes: Sequence[str] = (), **extra: object
) -> None:
    """Validate the level `data`, save it, and print a summary.

    The level goes to `out`, or else to the user's levels folder. `changes` are sentences that say what was
    adjusted. `extra` holds more keys for the JSON; its `plot`, if any, is also listed as a written file.
    """
    # These are slow to import, and a file that is refused never needs them.
    from racer.cli.plugin_loading import using_catalog
    from racer.files.toml_document import TomlDocument
    from racer.track.level import Level
    from racer.track.level_writer import level_text, save_new_level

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
        print_json(
            {
                "length_m": round(level.route.length, 1),
                "closed": level.route.closed,
                "name": level.name,
                "landscape": level.file.landscape,
                "file": str(path),
                "backup": str(backup) if backup else None,
                "changes": list(changes),
                **extra,
            }
        )
        return
    kind = "circuit" if level.route.closed else "stage"
    lines = [f"{level.name}: a {kind} of {level.route.length:.0f} m"]
    lines += [f"  {change.removesuffix('.')}." for change in changes]
    if backup:
        lines.append(f"Kept the file that was there as {backup}")
    if extra.get("plot"):
        lines.append(f"Wrote {extra['plot']}")
    race_command = command_line("race", "--level", str(path) if out else path.stem)
    print_lines(*lines, f"Wrote {path}", f"Race it: {race_command}")
