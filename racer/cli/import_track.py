"""`racer import-track`: makes a level from a map, a recorded session, a centre line or cones."""

from pathlib import Path

import click

from racer.cli.common_flags import FILE
from racer.cli.level_output import new_level_options, save_and_report
from racer.cli.output_paths import OUTPUT, GuardedCommand
from racer.files import output_failures
from racer.files.csv_table import parse_typed_number
from racer.files.errors import InputError, match_name
from racer.files.output_failures import failing_alone
from racer.track.generation.generator import themes
from racer.track.importing.detect_format import choose_route, read_routes, whole_routes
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


def _checked_plot(context: click.Context, option: click.Parameter, path: Path | None) -> Path | None:
    if path and path.suffix.lower() != ".png":
        raise InputError("a picture's name must end in .png", path)
    return path and path.expanduser()


@click.command("import-track", cls=GuardedCommand)
@click.argument("file", type=FILE)
@click.option("--name", metavar="ROUTE", help="Which route or layout, by name or number.")
@click.option("--scale", default="1", metavar="X", help="Multiplies its size, widths and heights.")
@click.option("--loop/--stage", "closed", default=None, help="By default, it goes by how near its ends are.")
@click.option("--width", metavar="M", help="In place of the file's widths, or of the usual one.")
@click.option("--landscape", metavar="NAME", help="By default, stadium for a circuit and alpine for a stage.")
@click.option("--surface", metavar="NAME", help="By default, the landscape's.")
@click.option("--reverse", is_flag=True, help="Race it the other way.")
@click.option("--flat", is_flag=True, help="Ignore its heights.")
@click.option("--plot", type=OUTPUT, metavar="F.png", callback=_checked_plot, help="Draw it over its source.")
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
    plot: Path | None,
    out: Path | None,
    as_json: bool,
) -> None:
    """Make a level from a GPX, KML, KMZ, GeoJSON, OpenStreetMap or CSV file."""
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
    routes = read_routes(file)
    result = import_route(choose_route(routes, name, file), file, options)
    if plot:
        from racer.game.art.import_picture import save_import_picture

        with failing_alone():
            save_import_picture(plot, result)
    names = [route.name for route in whole_routes(routes)]
    save_and_report(
        result.data,
        out,
        as_json,
        result.changes,
        routes=names,
        plot=None if plot in output_failures.failed else plot and str(plot),
    )
