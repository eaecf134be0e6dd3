"""`racer race`, and `racer` with no command."""

import math
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import click

from racer.catalog.catalog import Catalog
from racer.cli.common_flags import from_flags, json_option, plugins_option
from racer.cli.debug_flags import debug_json, debug_options, print_debugging
from racer.cli.display_flags import DisplayFlags, check_display, display_options
from racer.cli.output_paths import OUTPUT
from racer.cli.plugin_loading import using_catalog
from racer.cli.printing import print_json, print_written, warn
from racer.cli.race_flags import RaceFlags, race_options, seed_option
from racer.cli.results_output import print_standings, race_json
from racer.cli.sound_flag import sound_option, sound_writer
from racer.cli.subcommand import subcommand
from racer.files.errors import InputError
from racer.files.faults import Fault
from racer.race.race import Race
from racer.race.results import results
from racer.race.rules import COUNTDOWN_S, ENDLESS_MODE_S
from racer.session.debugger import Debugger
from racer.session.outputs import RaceOutputs
from racer.session.race_config import RaceConfig
from racer.session.race_session import RaceSession
from racer.session.replay_output import recording_to
from racer.session.telemetry_csv import csv_telemetry
from racer.session.telemetry_sinks import open_sinks
from racer.vehicle.constants import DT

MAX_RUN_S = 86_400.0
"""The largest allowed value of `--at`, the race time at which `racer race` stops, in seconds."""
FREE_HEADLESS_S = 60.0
"""How long free driving lasts with `--headless`, in seconds, if `--at` gives no time to stop at."""


@dataclass(frozen=True)
class _OutputFlags:
    """The values of the flags that send a race to files and streams."""

    telemetry: Path | None
    record: Path | None
    sound: Path | None
    sinks: tuple[str, ...]


@subcommand("race")
@race_options
@click.option("--headless", is_flag=True, help="Race on autopilot with no window, as fast as possible.")
@click.option(
    "--telemetry", type=OUTPUT, metavar="F.csv", help="Write the player's channels, one row for each tick."
)
@click.option("--record", type=OUTPUT, metavar="F", help="Save a replay.")
@sound_option
@click.option("--at", type=float, metavar="SECONDS", help="End this long after the start (-3 is the grid).")
@display_options
@debug_options
@click.option(
    "--sink", "sinks", multiple=True, metavar="NAME[=TARGET]", help="Live telemetry, such as udp=9870."
)
@seed_option
@plugins_option
@json_option
def command(at: float | None, plugins: tuple[Path, ...], as_json: bool, **flags: Any) -> None:
    display = DisplayFlags.parse(flags)
    files = from_flags(_OutputFlags, flags)
    choices = from_flags(RaceFlags, flags)
    _check_end_time(at)
    choices.check()
    display.fall_back_to_headless("this race runs headless")
    debugger = Debugger(flags["trace"], flags["break_when"])
    is_done = partial(_is_done, at, display.headless, debugger)

    with using_catalog(plugins) as catalog:
        race_type, config = choices.resolve(catalog)
        with _open_outputs(files, catalog, display.headless, at, debugger) as outputs:
            if display.needs_drawing:
                from racer.game.launch import show_race

                session = show_race(
                    config,
                    race_type,
                    outputs,
                    is_done,
                    display.for_game(),
                    choices.autopilot,
                    choices.assists,
                    shared_lap=choices.shared_lap,
                )
            else:
                if display.overlays or display.options:
                    click.echo("racer: warning: with no window, overlays need --screenshot.", err=True)
                session = _run_headless(config, outputs, is_done)
            if outputs.warn:
                outputs.warn(session.race.faults)

    if as_json:
        print_json({**race_json(session), **debug_json(debugger)})
        return
    stopped_early = (display.screenshot is not None and at is not None) or debugger.stop is not None
    if session.race.player.finish_time is not None or (display.headless and not stopped_early):
        _print_results(session.race)
    print_debugging(debugger)
    earlier_replays = outputs.replay.earlier if outputs.replay else []
    print_written(display.screenshot, files.telemetry, *earlier_replays, files.record, files.sound)


def open_game() -> None:
    """Open the game. If there is no display, run a short headless race and print its results."""
    if check_display("here is a short headless race instead"):
        from racer.game.launch import play

        with using_catalog(()) as catalog:
            play(catalog)
    else:
        click.get_current_context().invoke(command, headless=True, laps=1, opponents=3)


def _check_end_time(at: float | None) -> None:
    if at is not None and not -COUNTDOWN_S <= at <= MAX_RUN_S:
        raise InputError(f"{at:g} is outside the range {-COUNTDOWN_S:g} to {MAX_RUN_S:g}", key="--at")


def _is_done(at: float | None, headless: bool, debugger: Debugger, race: Race) -> bool:
    """Return whether the command should stop the race. `at` is the race time to stop at, in seconds."""
    if headless and debugger.stop:
        return True
    if at is not None:
        return race.time > at - DT / 2
    if not headless:
        return False
    return race.time > _headless_end_s(race) - DT / 2 or race.over


def _headless_end_s(race: Race) -> float:
    """Return the time limit of a headless race, in seconds. It is infinite if the race ends by itself."""
    if not race.is_endless:
        return math.inf
    return ENDLESS_MODE_S if race.mode_rules else FREE_HEADLESS_S


def _run_headless(config: RaceConfig, outputs: RaceOutputs, is_done: Callable[[Race], bool]) -> RaceSession:
    """Start a race, and step it at least once and until `is_done` returns true. Return the session."""
    session = config.start()
    session.send_to(outputs)
    while session.race.ticks == 0 or not is_done(session.race):
        session.step()
    return session


def _print_results(race: Race) -> None:
    car_names = {competitor.entry.name: competitor.entry.spec.name for competitor in race.competitors}
    no_time = "did not finish" if race.over else "-"
    score_label = race.mode_rules.score_label if race.mode_rules else "Score"
    print_standings(race.level.name, results(race), car_names, no_time, score_label)


@contextmanager
def _open_outputs(
    flags: _OutputFlags, catalog: Catalog, headless: bool, at: float | None, debugger: Debugger
) -> Iterator[RaceOutputs]:
    """Open the files and streams that `flags` ask for, yield them, and close them afterwards."""
    warned = set(catalog.faults)

    def warn_of_new_faults(faults: list[Fault]) -> None:
        warn(fault for fault in faults if fault not in warned)
        warned.update(faults)

    targets = {}
    for text in flags.sinks:
        name, _, target = text.partition("=")
        targets[name] = target

    with ExitStack() as stack:
        csv = stack.enter_context(csv_telemetry(flags.telemetry)) if flags.telemetry else None
        sinks = stack.enter_context(open_sinks(catalog, targets, lambda fault: warn([fault])))
        replay = stack.enter_context(recording_to(flags.record)) if flags.record else None
        sound = None
        if flags.sound:
            sound = stack.enter_context(sound_writer(flags.sound, headless, at)).after_tick
        yield RaceOutputs(
            csv=csv, sinks=sinks, replay=replay, warn=warn_of_new_faults, sound=sound, debugger=debugger
        )
