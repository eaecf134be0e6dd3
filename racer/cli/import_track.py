"""`racer import-track`: makes a level from a CSV, GeoJSON or GPX file."""

from pathlib import Path

import click

from racer.cli.level_output import new_level_options, save_and_report
from racer.cli.shared_flags_and_output import FILE
from racer.files.csv_table import parse_typed_number
from racer.files.errors import InputError, match_name
from racer.track.generation.generator import themes
from racer.track.importing.detect_format import choose_route, read_routes
from racer.track.importing.importer import MAX_WIDTH_M, MIN_WIDTH_M, ImportOptions, import_route
from racer.track.surfaces import surfaces

SCALES = (1e-6, 1e6)


def _number(flag: str, text: str, low: float, high: float) -> float:
    try:
        number = parse_typed_number(text)
    except InputError as error:
        raise InputError(error.problem, key=flag) from None
    if not low <= number <= high:
        raise InputError(f"{number:g} is outside the range {low:g} to {high:g}", key=flag)
    return number


@click.command("import-track")
@click.argument("file", type=FILE)
@click.option("--name", metavar="ROUTE", help="Which route, by name or number, if the file has several.")
@click.option("--scale", default="1", metavar="X", help="Multiplies its size, widths and heights.")
@click.option("--loop/--stage", "closed", default=None, help="By default, it goes by how near its ends are.")
@click.option("--width", metavar="M", help="In place of the file's widths, or of the usual one.")
@click.option("--landscape", metavar="NAME", help="By default, stadium for a circuit and alpine for a stage.")
@click.option("--surface", metavar="NAME", help="By default, the landscape's.")
@click.option("--reverse", is_flag=True, help="Race it the other way.")
@click.option("--flat", is_flag=True, help="Ignore its heights.")
@new_level_options
def command(
    file: Path,
    name: str | None,
    scale: str,
    closed: bool | None,
    width: str | None,
    landscape: str | None,
    surface: str | None,
    reverse: bool,
    flat: bool,
    out: Path | None,
    as_json: bool,
) -> None:
    """Make a level from a centre line in CSV, GeoJSON or GPX."""
    options = ImportOptions(
        _number("--scale", scale, *SCALES),
        closed,
        None if width is None else _number("--width", width, MIN_WIDTH_M, MAX_WIDTH_M),
        landscape and match_name("landscape", landscape, themes()),
        surface and match_name("surface", surface, surfaces()),
        reverse,
        flat,
    )
    file = file.expanduser()
    data, changes = import_route(choose_route(read_routes(file), name, file), file, options)
    save_and_report(data, out, as_json, changes)
