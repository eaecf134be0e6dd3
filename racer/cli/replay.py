"""`racer replay`: plays or exports a recording."""

from pathlib import Path

import click

from racer.cli.display_flags import display_flags, display_options, has_display, parse_size
from racer.cli.output_paths import OUTPUT
from racer.cli.results_output import print_standings
from racer.cli.shared_flags_and_output import (
    FILE,
    json_option,
    plugins_option,
    print_json,
    say_written,
    using_catalog,
)
from racer.cli.sound_flag import sound_option, sound_writer
from racer.files.errors import InputError
from racer.replay.replay_file import read_replay
from racer.session.hud_style import HudStyle
from racer.session.telemetry_csv import csv_telemetry


@click.command("replay")
@click.argument("file", type=FILE)
@click.option("--at", type=float, metavar="SECONDS", help="Begin at this time of the race.")
@click.option("--headless", is_flag=True, help="Open no window. A screenshot is then of --at, or of the end.")
@click.option(
    "--telemetry", type=OUTPUT, metavar="F.csv", help="Write the player's channels, 30 rows a second."
)
@sound_option
@display_flags
@plugins_option
@json_option
def command(
    file: Path,
    at: float | None,
    headless: bool,
    telemetry: Path | None,
    sound: Path | None,
    screenshot: Path | None,
    size: str | None,
    hud: HudStyle | None,
    overlays: str,
    options: tuple[str, ...],
    plugins: tuple[Path, ...],
    as_json: bool,
) -> None:
    """Play a recording, or a ghost."""
    pixels, replay = parse_size(size), read_replay(file.expanduser())
    if at is not None and not replay.begins - 0.05 <= at <= replay.ends + 0.05:
        raise InputError(
            f"{at:g} is outside this replay, which runs from {replay.begins:.2f} to {replay.ends:.2f}",
            key="--at",
        )
    if not headless and not has_display():
        click.echo("racer: there is no display, so the replay is not played.", err=True)
        headless = True
    if sound:
        with sound_writer(sound, headless) as writer:
            writer.write_replay(replay, replay.begins if at is None else at)
    if telemetry:
        with csv_telemetry(telemetry) as table:
            for index in range(len(replay.poses)):
                table.write(replay.channel_logs[max(replay.channel_logs)].frame(index))
    if screenshot or not headless:
        from racer.game.launch import show_replay

        with using_catalog(plugins) as catalog:
            show_replay(
                catalog, replay, at, display_options(pixels, headless, screenshot, overlays, options, hud)
            )
    if as_json:
        span = {"begins": round(replay.begins, 4), "ends": round(replay.ends, 4)}
        results = [result.model_dump() for result in replay.results]
        print_json({"level": replay.level.id, "seed": replay.seed, **span, "results": results})
        return
    if headless and replay.results:
        cars, log = (
            {e.name: e.car_name for e in replay.entrants},
            replay.channel_logs[max(replay.channel_logs)],
        )
        label = log.frame(len(log) - 1).labels.get("score_label", "Score")
        print_standings(replay.level.name, replay.results, cars, "-", label)
    say_written(screenshot, telemetry, sound)
