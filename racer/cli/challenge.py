"""`racer challenge`: attempts a challenge, in a window or headless."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

import click

from racer.career.challenge_progress import ChallengeProgress
from racer.challenges.attempt import Attempt
from racer.challenges.challenge import find_challenge
from racer.cli.car_flags import chosen_car, fit_and_set_options
from racer.cli.common_flags import json_option, plugins_option
from racer.cli.display_flags import check_display
from racer.cli.plugin_loading import using_catalog
from racer.cli.printing import print_json, print_lines, report_problem, warn
from racer.cli.subcommand import subcommand
from racer.cli.tables import print_table
from racer.session.medal_order import MEDALS, MEDALS_ASCENDING


@subcommand("challenge")
@click.argument("name", metavar="ID")
@fit_and_set_options
@click.option("--setup", metavar="NAME|FILE", help="Apply a setup, before --fit and --set.")
@click.option("--headless", is_flag=True, help="Make the runs with no window, as fast as possible.")
@plugins_option
@json_option
def command(
    name: str,
    fits: tuple[str, ...],
    sets: tuple[str, ...],
    setup: str | None,
    headless: bool,
    plugins: tuple[Path, ...],
    as_json: bool,
) -> None:
    with using_catalog(plugins) as catalog:
        challenge = find_challenge(catalog, name)
        _, setups = chosen_car(catalog, challenge.car, setup, fits, sets)
        entry = challenge.entry(setups)
        if headless or not check_display("this challenge runs headless"):
            attempt = Attempt(challenge, entry).finish()
            if attempt.medal:
                progress = ChallengeProgress(report_problem, catalog.found)
                progress.keep(challenge, attempt.medal)
        else:
            from racer.game.launch import show_challenge

            attempt = show_challenge(challenge, entry if fits or sets or setup else None).finish()
    warn(attempt.faults)
    if as_json:
        print_json(_as_json(attempt))
    else:
        _print_result(attempt)


def _as_json(attempt: Attempt) -> dict[str, Any]:
    challenge = attempt.challenge
    return {
        "id": challenge.id,
        "medal": attempt.medal,
        "verdict": attempt.verdict,
        "metrics": attempt.metrics,
        "limits": challenge.limits,
        "positions": challenge.positions,
        "free": challenge.regulations.free,
        "runs": [asdict(run) for run in attempt.runs],
        "faults": [asdict(fault) for fault in attempt.faults],
    }


def _print_result(attempt: Attempt) -> None:
    challenge = attempt.challenge

    def row(title: str, values: dict[str, float], note: str = "") -> list[str]:
        cells = {name: challenge.shown(name, value, title in MEDALS) for name, value in values.items()}
        return [title, *(cells.get(name, "") for name in challenge.metrics), note]

    rows = [row(f"run {number}", run.metrics, run.failure) for number, run in enumerate(attempt.runs, 1)]
    rows += [row(medal, challenge.limits[medal], "at most") for medal in MEDALS_ASCENDING]
    click.echo(f"{challenge.name}: {challenge.file.brief}")
    click.echo(f"You may change: {', '.join(challenge.regulations.free)}\n")
    print_table(["", *(f">{challenge.label(name)}" for name in challenge.metrics), ""], rows)
    medal = attempt.medal or "no medal"
    print_lines(f"{medal.capitalize()}. {attempt.verdict}")
