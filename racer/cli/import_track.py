"""`racer import-track`: makes a level from a map, a recorded session, a centre line or cones."""

from pathlib import Path

import click

from racer.cli.common_flags import FILE
from racer.cli.level_output import new_level_options, save_and_report
from racer.cli.output_paths import OUTPUT
from racer.cli.subcommand import subcommand
from racer.files import output_failures
from racer.files.csv_table import parse_typed_number
from racer.files.errors import InputError, match_name
from racer.files.output_failures import reporting_write_errors
from racer.track.generation.generator import themes
from racer.track.importing.detect_format import choose_route, read_routes, whole_routes
from racer.track.importing.importer import ImportOptions, import_route
from racer.track.importing.road_size import MAX_WIDTH_M, MIN_WIDTH_M
from racer.track.surfaces import surfaces

MIN_SCALE, MAX_SCALE = 1e-6, 1e6


def _parse_in_range(flag: str, text: str, low: float, high: float) -> float:
    try:
        number = parse_typed_number(text)
    except InputError as error:
        raise InputError(error.problem, key=flag) from None
    if not low <= number <= high:
        raise InputError(f"{number:g} is outside the range {low:g} to {high:g}", key=flag)
    return number


def _checked_plot(context: click.Context, option: click.Parameter, path: Path | None) -> Path | None:
    if path is None:
        return None
    if path.suffix.lower() != ".png":
        raise InputError("a picture's name must end in .png", path)
    return path.expanduser()


@subcommand("import-track")
@click.argument("file", type=FILE)
@click.option("--name", metavar="ROUTE", help="Which route or layout, by name or number.")
@click.option("--scale", metavar="X", help="Multiply the size, widths and heights by X.")
@click.option(
    "--loop/--stage",
    "closed",
    default=None,
    help="Make a circuit or a stage. By default, a circuit if the ends are close together.",
)
@click.option("--width", metavar="M", help="The road's width in metres, replacing any widths in the file.")
@click.option("--landscape", metavar="NAME", help="By default, stadium for a circuit and alpine for a stage.")
@click.option("--surface", metavar="NAME", help="The road's surface. By default, the landscape's own.")
@click.option("--reverse", is_flag=True, help="Reverse the direction of the route.")
@click.option("--flat", is_flag=True, help="Ignore the heights in the file.")
@click.option(
    "--plot",
    type=OUTPUT,
    metavar="F.png",
    callback=_checked_plot,
    help="Draw the level over the source data.",
)
@new_level_options
def command(
    file: Path,
    name: str | None,
    scale: str | None,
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
    options = ImportOptions(
        None if scale is None else _parse_in_range("--scale", scale, MIN_SCALE, MAX_SCALE),
        closed,
        None if width is None else _parse_in_range("--width", width, MIN_WIDTH_M, MAX_WIDTH_M),
        match_name("landscape", landscape, themes()) if landscape else landscape,
        match_name("surface", surface, surfaces()) if surface else surface,
        reverse,
        flat,
    )
    file = file.expanduser()
    routes = read_routes(file)
    result = import_route(choose_route(routes, name, file), file, options)
    if plot:
        from racer.game.art.import_picture import save_import_picture

        with reporting_write_errors():
            save_import_picture(plot, result)
    names = [route.name for route in whole_routes(routes)]
    written_plot = str(plot) if plot and plot not in output_failures.failed else None
    save_and_report(result.data, out, as_json, result.changes, routes=names, plot=written_plot)
