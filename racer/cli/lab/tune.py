"""`racer lab tune`: searches for a better setup, validates it and saves it."""

from collections.abc import Sequence
from dataclasses import asdict
from math import isnan
from pathlib import Path
from time import monotonic
from typing import TYPE_CHECKING, Any, Literal

import click

from racer.catalog.saved_setups import car_name, differences, save_setup, setup_text
from racer.cli.lab.flags import (
    MANOEUVRE_HELP,
    experiment_of,
    experiment_options,
    jobs_option,
    output_options,
    using_test_car,
)
from racer.cli.lab.json_output import experiment_json, stats_json
from racer.cli.lab.metric_flags import chosen_goal, goal_options
from racer.cli.lab.number_format import format_stats, format_value
from racer.cli.lab.progress import progress
from racer.cli.output_paths import OUTPUT, GuardedCommand
from racer.cli.printing import command_line, print_json, print_lines, print_written, shown, warn
from racer.cli.process_setup import interrupted_status
from racer.cli.tables import print_table
from racer.files.errors import InputError
from racer.files.folders import home_folder
from racer.files.output_failures import reporting_write_errors
from racer.files.text import check_writable, save_text_with_backup
from racer.lab.experiment import Experiment
from racer.lab.manoeuvres.base import Metric
from racer.lab.optional_deps import require_library
from racer.lab.tunables import Tunable, tunables_named
from racer.lab.workers import Workers

if TYPE_CHECKING:
    from racer.lab.tuner import Candidate, Tuner, Validation

DEFAULT_MINUTES = 3.0


@click.command("tune", cls=GuardedCommand, epilog=MANOEUVRE_HELP)
@click.argument("manoeuvre", default="lap")
@click.option(
    "--vary",
    multiple=True,
    metavar="WHAT",
    help="What to tune, as described above. By default, diffs, or a hover craft's chassis.",
)
@experiment_options
@goal_options
@click.option(
    "--minutes",
    type=click.FloatRange(0.01, 1440),
    help=f"The time for the whole command. By default {DEFAULT_MINUTES:g}.",
)
@click.option(
    "--trials",
    type=click.IntRange(1, 100_000),
    help="Stop after this many trials. A new search is then exactly repeatable.",
)
@click.option(
    "--storage",
    metavar="FILE|URL",
    help="Keep the trials in an Optuna journal file or database, to resume or share the search.",
)
@click.option("--name", help="The setup's name. By default, made from the level or the manoeuvre.")
@click.option(
    "-o", "--out", type=OUTPUT, metavar="F.toml", help="Save the setup here, not in your setups folder."
)
@jobs_option
@output_options
def command(
    manoeuvre: str,
    vary: tuple[str, ...],
    metric: str | None,
    goal: Literal["less", "more"] | None,
    minutes: float | None,
    trials: int | None,
    storage: str | None,
    name: str | None,
    out: Path | None,
    jobs: int | None,
    plot: Path | None,
    as_json: bool,
    **flags: Any,
) -> None:
    """Search for a better setup, test it on fresh seeds, and save it. Ctrl+C ends the search early.

    --vary takes diffs, brakes, gearing or controllers; a position, for all of its part; or POSITION.PARAM or
    car.KEY, which may end in =LOW:HIGH or =A,B,C. A table is varied cell by cell, and PARAM[1-4,2-3] takes
    only those rows and columns.

    \b
    racer lab tune --level pine_hollow --vary diffs --vary brakes --vary gearing
    racer lab tune power-exit --surface gravel --vary center --minutes 1
    racer lab tune --trials 200 --storage sqlite:///search.db
    """
    began = monotonic()
    require_library("optuna", "tune")
    from racer.lab.tuner import Tuner

    check_writable(out or home_folder() / "setups" / "new.toml")
    if minutes and isnan(minutes):
        raise InputError("expected a number", key="--minutes")
    if not minutes and not trials:
        minutes = DEFAULT_MINUTES
    seconds = 60 * minutes if minutes else None
    with using_test_car(flags) as test_car:
        experiment, wanted = chosen_goal(experiment_of(manoeuvre, test_car, flags), metric, goal)
        tunables = _chosen_tunables(experiment, vary)
        if not wanted.better:
            raise InputError(
                f"neither more nor less {wanted.name} is plainly better; give --goal less or --goal more",
                key="--metric",
            )
        stored = None
        if storage is not None:
            from racer.cli.lab.storage_flag import open_search

            stored = open_search(storage, experiment, tunables, wanted, {"-o": out, "--plot": plot})
        tuner = Tuner(experiment, tunables, wanted, stored)

        def status(done: int) -> tuple[float, str]:
            time_fraction = (monotonic() - began) / seconds if seconds else 0.0
            trials_fraction = tuner.tried_here / trials if trials else 0.0
            text = f"{len(tuner.tried)} setups tried"
            if tuner.best:
                text += f", best {format_value(tuner.sign * tuner.best.score)} {wanted.unit}"
            return max(time_fraction, trials_fraction), text

        with progress(status) as advance, Workers(jobs, advance) as workers:
            deadline = began + seconds if seconds else None
            validation, interrupt = _search_and_validate(tuner, workers, trials, deadline)
        warn(tuner.faults)
        best = tuner.best
        if best is None:
            if interrupt:
                raise interrupt
            raise InputError(f"no setup that was tried gave a {wanted.name}; see what `racer lab run` gives")
        name = name or _default_name(experiment)
        is_better = _is_better(tuner, best, validation)
        saved = None
        backup = None
        if is_better:
            with reporting_write_errors():
                saved, backup = _save(tuner, best, name, out)
    if plot:
        from racer.lab.plots import plot_tuning

        with reporting_write_errors():
            plot_tuning(plot, tuner)
    if as_json:
        print_json(
            {
                **experiment_json(experiment),
                **_as_json(tuner, best, validation),
                "complete": not interrupt,
                "setup": str(saved) if saved else None,
                "backup": str(backup) if backup else None,
            }
        )
    else:
        _print(tuner, best, validation)
        if saved:
            _print_saved(tuner, saved, backup)
        elif not is_better:
            click.echo("It is no better than the start, so nothing was saved.")
        print_written(plot)
    if interrupt:
        click.get_current_context().exit(interrupted_status(interrupt))


def _chosen_tunables(experiment: Experiment, vary: Sequence[str]) -> list[Tunable]:
    """Return the parameters that `--vary` names. If one is named twice, the later range is used."""
    spec = experiment.resolve_spec()
    texts = vary or ["chassis" if "chassis" in spec.parts else "diffs"]
    tunables = {}
    for text in texts:
        for tunable in tunables_named(experiment.test_car.catalog, spec, text):
            tunables[tunable.name] = tunable
    if not tunables:
        raise InputError(f"this car has nothing to tune in {', '.join(texts)}", key="--vary")
    return list(tunables.values())


def _default_name(experiment: Experiment) -> str:
    subject = experiment.ground().name if experiment.name == "lap" else experiment.name
    return f"Tuned for {subject}"


def _search_and_validate(
    tuner: "Tuner", workers: Workers, trials: int | None, deadline: float | None
) -> "tuple[Validation | None, KeyboardInterrupt | None]":
    """Search for the best setup, and then test it on fresh random seeds.

    Return the result of that test and any `KeyboardInterrupt` that was caught. Either may be None. `deadline`
    is a value of `time.monotonic`. The first Ctrl+C ends the search, and a second skips the test.
    """
    interrupt = None
    try:
        tuner.explore(workers, trials, deadline)
        tuner.choose_winner(workers)
        tuner.reset_ineffective(workers)
    except KeyboardInterrupt as first:
        interrupt = first
        if tuner.best:
            click.echo(
                "racer: interrupted. Testing the best on fresh seeds; Ctrl+C skips that.",
                err=True,
            )
    if not tuner.best:
        return None, interrupt
    try:
        return tuner.validate(tuner.best, workers), interrupt
    except KeyboardInterrupt as latest:
        return None, latest


def _is_better(tuner: "Tuner", best: "Candidate", validation: "Validation | None") -> bool:
    """Return whether `best`, the setup that the search found, improves on the starting setup.

    `validation` is the result of testing it on fresh seeds. A gain that prints as zero does not count. If
    `validation` is None, any setup that differs from the starting one counts as better.
    """
    if all(best.values[tunable.name] == tunable.current for tunable in tuner.tunables):
        return False
    if validation is None:
        return True
    if validation.gain:
        return float(format_value(validation.gain.mean)) > 0
    return validation.improved


def _save(tuner: "Tuner", best: "Candidate", name: str, out: Path | None) -> tuple[Path, Path | None]:
    """Save `best` as a setup of its differences from the stock car, to `out` or the user's setups folder.

    Return the path of the setup, and the path of the backup if `out` already existed.
    """
    test_car = tuner.experiment.test_car
    stock = test_car.variant("stock").resolve_spec(tuner.experiment.ground().main_surface)
    data = differences(stock, tuner.experiment_of(best).resolve_spec())
    car = car_name(test_car.catalog, test_car.car)
    if out:
        return out, save_text_with_backup(out, setup_text(name, car, data))
    return save_setup(name, car, data).path, None


def _as_json(tuner: "Tuner", best: "Candidate", validation: "Validation | None") -> dict[str, Any]:
    fresh = None
    if validation:
        fresh = {
            "seeds": list(validation.seeds),
            "before": stats_json(validation.before),
            "after": stats_json(validation.after),
            "gain": stats_json(validation.gain),
            "wins": validation.wins,
        }
    return {
        "metric": tuner.metric.name,
        "tried": len(tuner.tried),
        "search_seeds": [*tuner.search_seeds, *tuner.final_seeds],
        "values": dict(best.values),
        "fresh": fresh,
        "faults": [asdict(fault) for fault in tuner.faults],
    }


def _print(tuner: "Tuner", best: "Candidate", validation: "Validation | None") -> None:
    rows = []
    for tunable in tuner.tunables:
        found = best.values[tunable.name]
        rows.append(
            (tunable.name, shown(tunable.current), "same" if found == tunable.current else shown(found))
        )
    title = f"{tuner.experiment.title}. The best of {len(tuner.tried)} setups"
    print_table(("Parameter", ">Was", ">Found"), rows, title)
    if validation is None:
        click.echo("It was not tested on fresh seeds, so no gain is claimed.")
    else:
        _print_validation(validation, tuner.metric)


def _print_validation(validation: "Validation", metric: Metric) -> None:
    count = len(validation.seeds)
    before = format_value(validation.before.mean) if validation.before else "no figure"
    after = format_value(validation.after.mean) if validation.after else "no figure"
    click.echo(f"{metric.label} on {count} seeds that the search never saw: {before} before, {after} after.")
    gain = validation.gain
    if gain:
        luck = "" if gain.significant else " That is within luck."
        detail = f"standard deviation {format_value(gain.deviation)}, better on {validation.wins} of {count}"
        click.echo(f"Gain: {format_stats(gain, signed=True)} {metric.unit} at 95%; {detail}.{luck}")


def _print_saved(tuner: "Tuner", saved: Path, backup: Path | None) -> None:
    if backup:
        print_lines(f"Kept the file that was there as {backup}")
    print_written(saved)
    flags = []
    for slot, part in tuner.experiment.race_part_ids.items():
        flags += [f"--{slot}", part]
    print_lines(f"Drive it: {command_line('race', '--setup', str(saved), *flags)}")
