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
from racer.cli.plugin_loading import using_catalog
from racer.cli.printing import command_line, print_json, print_lines
from racer.cli.subcommand import subcommand
from racer.files.errors import InputError, quote
from racer.files.folders import home_folder
from racer.files.text import check_writable, saving
from racer.track.level_writer import DEVICE_NAMES
from racer.vehicle.parts.slots import SLOTS

TEMPLATES = Path(__file__).with_name("templates")
_USUAL_POSITIONS = {slot: position for position, slot in reversed(POSITIONS.items())}
"""The position on a car at which to try a new part, by kind of part (slot).

It is the first position that accepts that kind.
"""


@subcommand("new-plugin")
@click.argument("name")
@click.option(
    "--slot",
    type=click.Choice([*SLOTS, "overlay"], case_sensitive=False),
    default="differential",
    help="What to make. By default, a differential.",
)
@click.option(
    "--dir",
    "parent",
    type=FILE,
    metavar="DIR",
    help="Where to create the plugin. By default, in your plugins folder.",
)
@json_option
def command(name: str, slot: str, parent: Path | None, as_json: bool) -> None:
    name = name.lower()
    if not re.fullmatch(r"[a-z][a-z0-9_-]{0,39}", name) or DEVICE_NAMES.fullmatch(name):
        raise InputError(
            f"{quote(name)} is not a valid name: use a letter, then up to 39 of a-z, 0-9, _ and -"
        )
    if name in BUILT_IN_IDS.get(slot, ()):
        raise InputError(f"'{name}' is a built-in {slot}; choose another name")
    own_folder = home_folder() / "plugins"
    folder = (parent or own_folder).expanduser().absolute() / name
    if os.path.lexists(folder):
        raise InputError("this already exists; choose another name", folder)
    # Only a chassis is tried on a car that comes from one of the game's own plugins.
    with using_catalog((), skip_shipped_plugins=slot != "chassis") as catalog:
        if name in catalog.parts and not is_shipped(catalog.parts[name].source):
            raise InputError(f"the part id '{name}' is already taken by {catalog.parts[name].source}")
    files = _write(folder, name, slot)

    is_in_own_folder = folder.parent.resolve() == own_folder.resolve()
    drive = _drive_command(catalog, name, slot, None if is_in_own_folder else folder)
    if as_json:
        print_json({"folder": str(folder), "files": [str(file) for file in files], "command": drive})
        return
    print_lines("Wrote:", *(f"  {file}" for file in files))
    print_lines("", "Drive it. Each save takes effect as you drive:", f"  {drive}")
    print_lines("", "Check it:", f"  {command_line('check', str(folder))}")


def _class_name(name: str) -> str:
    """Return a class name for the part `name` that is neither a keyword nor a name in `racer.api`."""
    class_name = "".join(word.capitalize() for word in re.split("[_-]", name))
    if keyword.iskeyword(class_name) or hasattr(api, class_name):
        return f"My{class_name}"
    return class_name


def _write(folder: Path, name: str, slot: str) -> list[Path]:
    """Create a new plugin in `folder` from the templates for `slot`, and return the files written.

    `name` is the id of the plugin's part. If writing fails, the folder is removed again.
    """
    substitutions = {"name": name, "Name": _class_name(name)}
    module_name = name.replace("-", "_")
    templates = {
        folder / template.stem.replace("NAME", module_name): template
        for template in sorted((TEMPLATES / slot).glob("*.in"))
    }
    check_writable(folder / MANIFEST)
    try:
        folder.mkdir(parents=True)
    except OSError as error:
        raise InputError(f"cannot write it: {error.strerror}", folder) from None
    try:
        # The manifest goes last, so that a running game never finds half a plugin.
        for file in sorted(templates, key=lambda file: file.name == MANIFEST):
            text = Template(templates[file].read_text(encoding="utf-8")).substitute(substitutions)
            with saving(file) as draft:
                draft.write_text(text, encoding="utf-8")
    except InputError:
        shutil.rmtree(folder, ignore_errors=True)
        raise
    return list(templates)


def _drive_command(catalog: Catalog, name: str, slot: str, folder: Path | None) -> str:
    """Return a `racer race` command line with which the user can try the new plugin's part `name`.

    Pass the plugin's `folder` if the game would not find it by itself. It is then added with `--plugins`.
    """
    if slot in RACE_SLOTS:
        flags = [f"--{slot}", name]
    else:
        flags = ["--free", "--level", catalog.shipped_level_id(defaults().test_level)]
        if slot == "chassis":
            flags += ["--car", catalog.chassis_car]
        if slot != "overlay":
            flags += ["--fit", f"{_USUAL_POSITIONS[slot]}={name}"]
    if folder:
        flags += ["--plugins", str(folder)]
    return command_line("race", *flags)
