"""`racer replay`: plays or exports a recording, or compares two laps."""

from pathlib import Path
from typing import Any

import click

from racer.cli.common_flags import FILE, json_option, plugins_option
from racer.cli.compare_laps import compare_laps
from racer.cli.display_flags import DisplayFlags, display_options
from racer.cli.output_paths import OUTPUT
from racer.cli.plugin_loading import using_catalog
from racer.cli.printing import print_json, print_written
from racer.cli.results_output import print_standings
from racer.cli.sound_flag import sound_option, sound_writer
from racer.cli.subcommand import subcommand
from racer.files.errors import InputError
from racer.replay.channel_log import ChannelLog
from racer.replay.replay import Replay
from racer.replay.replay_file import read_replay
from racer.session.telemetry_csv import csv_telemetry

TIME_TOLERANCE_S = 0.05
"""How far the time given with `--at` may be before a replay's start or after its end, in seconds."""


@subcommand("replay")
@click.argument("file", type=FILE)
@click.option(
    "--against", type=FILE, metavar="F", help="Compare the best lap with that of this replay or ghost."
)
@click.option(
    "--lap",
    "laps",
    type=int,
    multiple=True,
    metavar="N",
    help="Give it twice, to choose the laps to compare.",
)
@click.option(
    "--at", type=float, metavar="SECONDS", help="Begin at this time of the race, or of a compared lap."
)
@click.option(
    "--headless", is_flag=True, help="Open no window. A screenshot shows the time --at, or the end."
)
@click.option(
    "--telemetry", type=OUTPUT, metavar="F.csv", help="Write the player's channels, 30 rows a second."
)
@sound_option
@display_options
@plugins_option
@json_option
def command(
    file: Path,
    against: Path | None,
    laps: tuple[int, ...],
    at: float | None,
    telemetry: Path | None,
    sound: Path | None,
    plugins: tuple[Path, ...],
    as_json: bool,
    **flags: Any,
) -> None:
    display = DisplayFlags.parse(flags)
    if against or laps:
        if telemetry or sound:
            raise InputError("--telemetry and --sound export one replay, so leave out --against and --lap")
        compare_laps(file, against, laps, at, display, plugins, as_json)
        return
    replay = read_replay(file.expanduser())
    _check_start_time(replay, at)
    display.fall_back_to_headless("the replay is not played")
    if sound:
        with sound_writer(sound, display.headless) as writer:
            writer.write_replay(replay, replay.begins if at is None else at)
    if telemetry:
        with csv_telemetry(telemetry) as table:
            for index in range(len(replay.poses)):
                table.write(_player_log(replay).frame(index))
    if display.needs_drawing:
        from racer.game.launch import show_replay

        with using_catalog(plugins) as catalog:
            show_replay(catalog, replay, at, display.for_game())
    if as_json:
        print_json(_as_json(replay))
        return
    if display.headless and replay.results:
        _print_results(replay)
    print_written(display.screenshot, telemetry, sound)


def _check_start_time(replay: Replay, at: float | None) -> None:
    if at is not None and not replay.begins - TIME_TOLERANCE_S <= at <= replay.ends + TIME_TOLERANCE_S:
        raise InputError(
            f"{at:g} is outside this replay, which runs from {replay.begins:.2f} to {replay.ends:.2f}",
            key="--at",
        )


def _player_log(replay: Replay) -> ChannelLog:
    """Return the recorded channels of player 1, who starts last and so has the highest car index."""
    return replay.channel_logs[max(replay.channel_logs)]


def _as_json(replay: Replay) -> dict[str, Any]:
    return {
        "level": replay.level.id,
        "seed": replay.seed,
        "begins": round(replay.begins, 4),
        "ends": round(replay.ends, 4),
        "results": [result.model_dump() for result in replay.results],
    }


def _print_results(replay: Replay) -> None:
    car_names = {entrant.name: entrant.car_name for entrant in replay.entrants}
    log = _player_log(replay)
    score_label = log.frame(len(log) - 1).labels.get("score_label", "Score")
    print_standings(replay.level.name, replay.results, car_names, "-", score_label)
