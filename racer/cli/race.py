"""`racer race`, and `racer` on its own."""

import math
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

import click

from racer.catalog.catalog import Catalog, defaults
from racer.cli.car_flags import car_options, chosen_car
from racer.cli.display_flags import display_flags, display_options, has_display, parse_size
from racer.cli.output_paths import OUTPUT
from racer.cli.results_output import print_standings, report
from racer.cli.shared_flags_and_output import (
    json_option,
    plugins_option,
    print_json,
    say_written,
    using_catalog,
    warn,
)
from racer.cli.sound_flag import sound_option, sound_writer
from racer.files.errors import InputError
from racer.files.faults import Fault
from racer.race.ai.difficulty_levels import SKILLS
from racer.race.assists import presets
from racer.race.race import Race
from racer.race.results import results
from racer.race.rules import ENDLESS_MODE_S, Rules
from racer.session.hud_style import HudStyle
from racer.session.outputs import RaceOutputs
from racer.session.race_config import MAX_OPPONENTS, RaceConfig
from racer.session.race_session import RaceSession
from racer.session.race_types import FREE, SPLIT, TRIAL, choose_mode
from racer.session.replay_output import recording_to
from racer.session.telemetry_csv import csv_telemetry
from racer.session.telemetry_sinks import open_sinks
from racer.track.level_schema import MAX_LAPS
from racer.track.reversed_level import in_direction
from racer.vehicle.constants import DT

MAX_RUN_S = 86_400.0
FREE_HEADLESS_S = 60.0


@click.command("race")
@car_options
@click.option("--level", metavar="ID|FILE", help="Where to race.")
@click.option("--reverse", is_flag=True, help="Race the level backwards.")
@click.option("--opponents", type=click.IntRange(0, MAX_OPPONENTS), help="How many AI cars there are.")
@click.option("--rival", "rivals", multiple=True, metavar="ID|FILE|all", help="A car for opponents, in turn.")
@click.option("--skill", type=click.Choice(list(SKILLS), case_sensitive=False), help="Of the opponents.")
@click.option("--laps", type=click.IntRange(1, MAX_LAPS), help="On a circuit. By default, the level's own.")
@click.option("--mode", "mode_id", metavar="ID[:PRESET]", help="A game mode. `racer list modes` names them.")
@click.option("--driver", metavar="ID[:PRESET]", help="Let a plugin's driver drive the player's car.")
@click.option("--autopilot", is_flag=True, help="Let the AI drive the player's car.")
@click.option(
    "--assists", type=click.Choice(list(presets()), case_sensitive=False), help="Help at the controls."
)
@click.option("--free", is_flag=True, help="Drive freely, with no countdown and no finish.")
@click.option("--trial", is_flag=True, help="A time trial, with your ghost.")
@click.option("--second-car", metavar="ID|FILE", help="Split the screen, with a second player in this car.")
@click.option("--third-car", metavar="ID|FILE", help="With --second-car, a third player.")
@click.option("--fourth-car", metavar="ID|FILE", help="With --third-car, a fourth player.")
@click.option("--headless", is_flag=True, help="Race on autopilot with no window, as fast as possible.")
@click.option("--telemetry", type=OUTPUT, metavar="F.csv", help="Write the player's channels, a row a tick.")
@click.option("--record", type=OUTPUT, metavar="F", help="Save a replay.")
@sound_option
@click.option("--at", type=float, metavar="SECONDS", help="End this long after the start (-3 is the grid).")
@display_flags
@click.option(
    "--sink", "sinks", multiple=True, metavar="NAME[=TARGET]", help="Live telemetry, such as udp=9870."
)
@click.option("--seed", type=int, default=0, help="The same seed gives the same race.")
@plugins_option
@json_option
def command(
    car: str | None = None,
    level: str | None = None,
    reverse: bool = False,
    fits: tuple[str, ...] = (),
    sets: tuple[str, ...] = (),
    setup: str | None = None,
    opponents: int | None = None,
    rivals: tuple[str, ...] = (),
    skill: str | None = None,
    laps: int | None = None,
    mode_id: str | None = None,
    driver: str | None = None,
    autopilot: bool = False,
    assists: str | None = None,
    free: bool = False,
    trial: bool = False,
    second_car: str | None = None,
    third_car: str | None = None,
    fourth_car: str | None = None,
    headless: bool = False,
    telemetry: Path | None = None,
    record: Path | None = None,
    sound: Path | None = None,
    screenshot: Path | None = None,
    at: float | None = None,
    size: str | None = None,
    hud: HudStyle | None = None,
    overlays: str = "",
    options: tuple[str, ...] = (),
    sinks: tuple[str, ...] = (),
    seed: int = 0,
    plugins: tuple[Path, ...] = (),
    as_json: bool = False,
) -> None:
    """Go straight to a race."""
    pixels = parse_size(size)
    _check_time(at)
    _check_mode_flags(mode_id, free, trial, second_car)
    if driver and autopilot:
        raise InputError("choose one of --driver and --autopilot")
    if (third_car and not second_car) or (fourth_car and not third_car):
        raise InputError("--third-car needs --second-car, and --fourth-car needs both")
    if not headless and not has_display():
        click.echo("racer: there is no display, so this race runs headless.", err=True)
        headless = True
    with using_catalog(plugins) as catalog, ExitStack() as files:
        car, setups = chosen_car(catalog, car, setup, fits, sets)
        track = in_direction(catalog.level(level or catalog.default_level), reverse, "--reverse")
        mode, plugin_mode = choose_mode(
            catalog, mode_id or ("free" if free else "trial" if trial else "race")
        )
        if mode is TRIAL and opponents:
            raise InputError("a time trial has no opponents", key="--opponents")
        if second_car and not mode.has_opponents:
            raise InputError(f"{mode.title.lower()} is for one player", key="--second-car")
        second_car = second_car or (car if mode.split_screen else None)
        if driver and second_car:
            raise InputError("a plugin's driver cannot share the screen with a second player", key="--driver")
        if track.route is None and not plugin_mode:
            mode = FREE
        usual_opponents = defaults().opponents if mode.has_opponents and track.route else 0
        config = RaceConfig(
            catalog=catalog,
            level=track,
            car=car,
            rules=mode.rules(track, laps),
            opponents=usual_opponents if opponents is None else opponents,
            setups=setups,
            seed=seed,
            rivals=[
                name for rival in rivals for name in (catalog.cars if rival.lower() == "all" else [rival])
            ],
            skill=skill or defaults().skill,
            other_players=[name for name in (second_car, third_car, fourth_car) if name],
            driver=driver,
            mode=plugin_mode,
        )
        if not config.allows_opponents:
            if opponents:
                raise InputError("this mode has no opponents", key="--opponents")
            config.opponents = 0
        outputs = _open_outputs(files, catalog, telemetry, sinks, record)
        if sound:
            outputs = replace(
                outputs, sound=files.enter_context(sound_writer(sound, headless, at)).after_tick
            )

        def is_done(race: Race) -> bool:
            end_s = at if at is not None else _headless_end_s(race) if headless else math.inf
            return race.time > end_s - DT / 2 or (headless and race.over and at is None)

        if headless and not screenshot:
            if overlays or options:
                click.echo("racer: warning: with no window, overlays need --screenshot.", err=True)
            session = _run_headless(config, outputs, is_done)
        else:
            from racer.game.launch import show_race

            how = display_options(pixels, headless, screenshot, overlays, options, hud)
            mode = SPLIT if second_car else mode
            session = show_race(config, mode, outputs, is_done, how, autopilot, assists)
        race = session.race
        if outputs.warn:
            outputs.warn(race.faults)
    if as_json:
        print_json(report(session))
        return
    if race.player.finish_time is not None or (headless and not (screenshot and at is not None)):
        _print_results(race)
    earlier_starts = outputs.replay.earlier if outputs.replay else []
    say_written(screenshot, telemetry, *earlier_starts, record, sound)


def _check_time(at: float | None) -> None:
    if at is not None and not -Rules().countdown_s <= at <= MAX_RUN_S:
        raise InputError(f"{at:g} is outside the range {-Rules().countdown_s:g} to {MAX_RUN_S:g}", key="--at")


def _check_mode_flags(mode_id: str | None, free: bool, trial: bool, second_car: str | None) -> None:
    if free + trial + bool(second_car) > 1:
        raise InputError("choose one of --free, --trial and --second-car")
    if mode_id and (free or trial):
        raise InputError("choose one of --mode, --free and --trial")


def _run_headless(config: RaceConfig, outputs: RaceOutputs, is_done: Callable[[Race], bool]) -> RaceSession:
    """Run at least one tick, and on until `is_done`."""
    session = config.start()
    session.send_to(outputs)
    while not (session.race.ticks and is_done(session.race)):
        session.step()
    return session


def _print_results(race: Race) -> None:
    cars = {competitor.entry.name: competitor.entry.spec.name for competitor in race.competitors}
    label = race.mode_rules.score_label if race.mode_rules else "Score"
    print_standings(race.level.name, results(race), cars, "did not finish" if race.over else "-", label)


def _headless_end_s(race: Race) -> float:
    """The time at which a headless race is stopped, if nothing in its rules would end it."""
    return math.inf if not race.is_endless else ENDLESS_MODE_S if race.mode_rules else FREE_HEADLESS_S


def open_game() -> None:
    """Open the game, or show a short race in words if there is no display."""
    context = click.get_current_context()
    if has_display():
        from racer.game.launch import play

        with using_catalog(()) as catalog:
            play(catalog)
    else:
        click.echo("racer: there is no display, so here is a short headless race instead.", err=True)
        context.invoke(command, headless=True, laps=1, opponents=3)


def _open_outputs(
    files: ExitStack, catalog: Catalog, telemetry: Path | None, sinks: Sequence[str], record: Path | None
) -> RaceOutputs:
    """The outputs that the flags ask for. They stay open as long as `files`."""
    warned = set(catalog.faults)

    def warn_of_new_faults(faults: list[Fault]) -> None:
        warn(fault for fault in faults if fault not in warned)
        warned.update(faults)

    targets = dict(text.partition("=")[::2] for text in sinks)
    return RaceOutputs(
        files.enter_context(csv_telemetry(telemetry)) if telemetry else None,
        files.enter_context(open_sinks(catalog, targets, lambda fault: warn([fault]))),
        files.enter_context(recording_to(record)) if record else None,
        warn_of_new_faults,
    )
