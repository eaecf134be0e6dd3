"""`racer rerun`: simulates a replay again from its recorded inputs, and reports where it first differs."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

import click

from racer.catalog.setup_file import flags_setup
from racer.cli.car_flags import fit_and_set_options
from racer.cli.common_flags import FILE, json_option, plugins_option
from racer.cli.debug_flags import debug_json, debug_options, print_debugging
from racer.cli.display_flags import DisplayFlags, display_options
from racer.cli.output_paths import OUTPUT
from racer.cli.plugin_loading import plugins_muted, using_catalog
from racer.cli.printing import print_json, print_lines, print_written, warn
from racer.cli.subcommand import subcommand
from racer.files.errors import InputError
from racer.files.output_failures import reporting_write_errors
from racer.lab.optional_deps import require_library
from racer.replay.replay_file import read_replay
from racer.session.debugger import Debugger
from racer.session.rerun import Rerun, RerunRequest, player_index, rerun_replay, verdict
from racer.session.rerun_car import ReplayError

PLOT_SUFFIXES = (".png", ".svg", ".pdf")


@subcommand("rerun")
@click.argument("file", type=FILE)
@click.option("--from", "start", type=float, metavar="SECONDS", help="Begin at this time of the race.")
@click.option("--to", "end", type=float, metavar="SECONDS", help="End at this time.")
@fit_and_set_options
@click.option("--car", metavar="ID|FILE", help="Drive this car in place of the recorded one.")
@click.option("--player", type=int, default=1, metavar="1..4", help="Which player to rerun, in split screen.")
@click.option("--headless", is_flag=True, help="Open no window.")
@click.option("--plot", type=OUTPUT, metavar="F.png", help="Plot the rerun against the recording.")
@display_options
@debug_options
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
    plot: Path | None,
    plugins: tuple[Path, ...],
    as_json: bool,
    **flags: Any,
) -> None:
    file = file.expanduser()
    display = DisplayFlags.parse(flags)
    replay = read_replay(file)
    if plot:
        _check_plot(plot)
    display.fall_back_to_headless("the rerun is not shown")
    debugger = Debugger(flags["trace"], flags["break_when"])
    request = RerunRequest(start, end, player, car, [flags_setup(fits, sets)], debugger, display.headless)
    with using_catalog(plugins) as catalog:
        try:
            rerun, new_replay = rerun_replay(catalog, replay, request)
        except ReplayError as error:
            raise InputError(error.problem, file) from None
    warn(rerun.faults)
    if plot:
        from racer.lab.plots import plot_rerun

        with reporting_write_errors():
            plot_rerun(plot, f"{replay.level.name}: {verdict(rerun)}", rerun)
    if not as_json:
        _print_outcome(rerun)
        print_debugging(debugger)
    if display.needs_drawing:
        from racer.game.launch import show_rerun

        options = display.for_game()
        car_index = player_index(replay, player)
        with plugins_muted():
            show_rerun(catalog, new_replay, replay, car_index, verdict(rerun), debugger, options)
    if as_json:
        print_json({"level": replay.level.id, **_as_json(rerun), **debug_json(debugger)})
    else:
        print_written(plot, display.screenshot)


def _check_plot(plot: Path) -> None:
    if plot.suffix.lower() not in PLOT_SUFFIXES:
        raise InputError(f"its name must end in one of {', '.join(PLOT_SUFFIXES)}", plot, key="--plot")
    require_library("matplotlib", "--plot")


def _as_json(rerun: Rerun) -> dict[str, object]:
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


def _digits_to_distinguish(one: float, other: float) -> int:
    """Return the fewest significant digits, at least 4, at which two unequal numbers print differently."""
    return next(digits for digits in range(4, 18) if f"{one:.{digits}g}" != f"{other:.{digits}g}")


def _print_outcome(rerun: Rerun) -> None:
    lines = [f"Drove from {rerun.start:.2f} to {rerun.end:.2f} s."]
    divergence = rerun.diverges
    if divergence:
        digits = _digits_to_distinguish(divergence.rerun, divergence.recorded)
        values = f"{divergence.rerun:.{digits}g}, and was {divergence.recorded:.{digits}g}"
        lines.append(f"It diverges at {divergence.time:.3f} s: {divergence.channel} is {values}.")
        if rerun.separates is not None:
            lines.append(f"The cars are 5 cm apart at {rerun.separates:.2f} s.")
        lines.append(f"They end {rerun.apart_m:.2f} m apart.")
    else:
        lines.append("It does not diverge from the recording.")
    print_lines(*lines, *rerun.notes)
