"""`racer new-plugin`: writes a working plugin from a template."""

import keyword
import os
import re
import shutil
from pathlib import Path
from string import Template

import click

from racer import api
from racer.api import POSITIONS
from racer.api.specs import RACE_SLOTS
from racer.catalog.catalog import Catalog, defaults
from racer.catalog.plugins.manifest import MANIFEST
from racer.catalog.plugins.part_declaration import BUILT_IN_IDS
from racer.catalog.shipped_ids import is_shipped
from racer.cli.common_flags import FILE, json_option
from racer.cli.output_paths import GuardedCommand
from racer.cli.plugin_loading import using_catalog
from racer.cli.printing import command_line, print_json
from racer.files.errors import InputError, printable, quote
from racer.files.folders import home_folder
from racer.files.text import check_writable, saving
from racer.track.level_writer import DEVICE_NAMES
from racer.vehicle.parts.slots import SLOTS

TEMPLATES = Path(__file__).with_name("templates")
_USUAL_POSITIONS = {slot: position for position, slot in reversed(POSITIONS.items())}


@click.command("new-plugin", cls=GuardedCommand)
@click.argument("name")
@click.option(
    "--slot",
    type=click.Choice([*SLOTS, "overlay"], case_sensitive=False),
    default="differential",
    help="What to make. By default, a differential.",
)
@click.option("--dir", "parent", type=FILE, metavar="DIR", help="Where. By default, in your plugin folder.")
@json_option
def command(name: str, slot: str, parent: Path | None, as_json: bool) -> None:
    """Write a working plugin, with a test, whose part is NAME."""
    name = name.lower()
    if not re.fullmatch(r"[a-z][a-z0-9_-]{0,39}", name) or DEVICE_NAMES.fullmatch(name):
        raise InputError(
            f"{quote(name)} will not do as a name: use a letter, then up to 39 of a-z, 0-9, _ and -"
        )
    if name in BUILT_IN_IDS.get(slot, ()):
        raise InputError(f"'{name}' is a built-in {slot}; choose another name")
    own_folder = home_folder() / "plugins"
    folder = (parent or own_folder).expanduser().absolute() / name
    if os.path.lexists(folder):
        raise InputError("this already exists; choose another name", folder)
    with using_catalog(()) as catalog:
        if name in catalog.parts and not is_shipped(catalog.parts[name].source):
            raise InputError(f"the part id '{name}' is already taken by {catalog.parts[name].source}")
    files = _write(folder, name, slot)

    flags = _flags(catalog, name, slot)
    if folder.parent.resolve() != own_folder.resolve():
        flags += ["--plugins", str(folder)]
    test_level = catalog.shipped_level_id(defaults().test_level)
    where = [] if slot in RACE_SLOTS else ["--free", "--level", test_level]
    drive = command_line("race", *where, *flags)
    if as_json:
        print_json({"folder": str(folder), "files": [str(file) for file in files], "command": drive})
        return
    lines = ["Wrote:", *(f"  {file}" for file in files), "", "Drive it. Each save takes effect as you drive:"]
    for line in (*lines, f"  {drive}", "", "Check it:", f"  {command_line('check', str(folder))}"):
        click.echo(printable(line))


def _write(folder: Path, name: str, slot: str) -> list[Path]:
    """Write the plugin's files: all of them, or none."""
    class_name = "".join(word.capitalize() for word in re.split("[_-]", name))
    substitutions = {
        "name": name,
        "Name": f"My{class_name}"
        if keyword.iskeyword(class_name) or hasattr(api, class_name)
        else class_name,
    }
    templates = sorted((TEMPLATES / slot).glob("*.in"))
    files = {folder / each.stem.replace("NAME", name.replace("-", "_")): each for each in templates}
    check_writable(folder / MANIFEST)
    try:
        folder.mkdir(parents=True)
    except OSError as error:
        raise InputError(f"cannot write it: {error.strerror}", folder) from None
    try:
        # The manifest goes last, so that a running game never finds half a plugin.
        for file in sorted(files, key=lambda file: file.name == MANIFEST):
            text = Template(files[file].read_text(encoding="utf-8")).substitute(substitutions)
            with saving(file) as draft:
                draft.write_text(text, encoding="utf-8")
    except InputError:
        shutil.rmtree(folder, ignore_errors=True)
        raise
    return list(files)


def _flags(catalog: Catalog, name: str, slot: str) -> list[str]:
    if slot == "overlay":
        return []
    if slot in RACE_SLOTS:
        return [f"--{slot}", name]
    car = ["--car", catalog.chassis_car] if slot == "chassis" else []
    return [*car, "--fit", f"{_USUAL_POSITIONS[slot]}={name}"]
