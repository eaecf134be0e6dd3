"""`racer rerun`: drives a replay's inputs again, and names the first difference."""

from dataclasses import asdict
from pathlib import Path

import click

from racer.catalog.setup_file import flags_setup
from racer.cli.car_flags import fit_and_set_options
from racer.cli.display_flags import display_flags, display_options, has_display, parse_size
from racer.cli.output_paths import OUTPUT
from racer.cli.shared_flags_and_output import (
    FILE,
    json_option,
    plugins_muted,
    plugins_option,
    print_json,
    say_written,
    using_catalog,
    warn,
)
from racer.files.errors import InputError, printable
from racer.files.output_failures import failing_alone
from racer.lab.optional_deps import require_library
from racer.replay.replay_file import read_replay
from racer.session.hud_style import HudStyle
from racer.session.rerun import Rerun, RerunRequest, player_index, rerun_replay, verdict
from racer.session.rerun_car import ReplayError

PLOT_SUFFIXES = (".png", ".svg", ".pdf")


@click.command("rerun")
@click.argument("file", type=FILE)
@click.option("--from", "start", type=float, metavar="SECONDS", help="Begin at this time of the race.")
@click.option("--to", "end", type=float, metavar="SECONDS", help="End at this time.")
@fit_and_set_options
@click.option("--car", metavar="ID|FILE", help="Drive this car in place of the recorded one.")
@click.option("--player", type=int, default=1, metavar="1..4", help="Whose car, in split screen.")
@click.option("--headless", is_flag=True, help="Open no window.")
@click.option("--plot", type=OUTPUT, metavar="F.png", help="Plot the rerun against the recording.")
@display_flags
@plugins_option
@json_option
def command(
    file: Path,
    start: float | None,
    end: float | None,
    fits: tuple[str, ...],
    sets: tuple[str, ...],
    car: str | None,
    player: int,
    headless: bool,
    plot: Path | None,
    screenshot: Path | None,
    size: str | None,
    hud: HudStyle | None,
    overlays: str,
    options: tuple[str, ...],
    plugins: tuple[Path, ...],
    as_json: bool,
) -> None:
    """Drive a recording's inputs again with today's code, and name the first difference."""
    file, pixels = file.expanduser(), parse_size(size)
    replay = read_replay(file)
    _check_plot(plot)
    request = RerunRequest(start, end, player, car, [flags_setup(fits, sets)])
    with using_catalog(plugins) as catalog:
        try:
            rerun, new = rerun_replay(catalog, replay, request)
        except ReplayError as error:
            raise InputError(error.problem, file) from None
    warn(rerun.faults)
    if plot:
        from racer.lab.plots import plot_rerun

        with failing_alone():
            plot_rerun(plot, f"{replay.level.name}: {verdict(rerun)}", rerun)
    if not as_json:
        _print_outcome(rerun)
    if not headless and not has_display():
        click.echo("racer: there is no display, so the rerun is not shown.", err=True)
        headless = True
    if screenshot or not headless:
        from racer.game.launch import show_rerun

        how = display_options(pixels, headless, screenshot, overlays, options, hud)
        with plugins_muted():
            show_rerun(catalog, new, replay, player_index(replay, player), verdict(rerun), how)
    if as_json:
        print_json({"level": replay.level.id, **_as_data(rerun)})
    else:
        say_written(plot, screenshot)


def _check_plot(plot: Path | None) -> None:
    if plot and plot.suffix.lower() not in PLOT_SUFFIXES:
        raise InputError(f"its name must end in one of {', '.join(PLOT_SUFFIXES)}", plot, key="--plot")
    if plot:
        require_library("matplotlib", "--plot")


def _as_data(rerun: Rerun) -> dict[str, object]:
    return {
        "from": rerun.start,
        "to": rerun.end,
        "diverges": asdict(rerun.diverges) if rerun.diverges else None,
        "separates": rerun.separates,
        "apart_m": round(rerun.apart_m, 6),
        "max_apart_m": round(rerun.max_apart_m, 6),
        "notes": rerun.notes,
        "faults": [asdict(fault) for fault in rerun.faults],
    }


def _print_outcome(rerun: Rerun) -> None:
    lines = [f"Drove from {rerun.start:.2f} to {rerun.end:.2f} s."]
    if found := rerun.diverges:
        digits = next(n for n in range(4, 18) if f"{found.rerun:.{n}g}" != f"{found.recorded:.{n}g}")
        values = f"{found.rerun:.{digits}g}, and was {found.recorded:.{digits}g}"
        lines.append(f"It diverges at {found.time:.3f} s: {found.channel} is {values}.")
        if rerun.separates is not None:
            lines.append(f"The cars are 5 cm apart at {rerun.separates:.2f} s.")
        lines.append(f"They end {rerun.apart_m:.2f} m apart.")
    else:
        lines.append("It does not diverge from the recording.")
    for line in (*lines, *rerun.notes):
        click.echo(printable(line))
