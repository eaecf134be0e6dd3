"""`racer lab tune`."""

from collections.abc import Callable
from dataclasses import asdict
from math import isnan
from pathlib import Path
from time import monotonic
from typing import TYPE_CHECKING, Any

import click

from racer.catalog.saved_setups import car_name, differences, save_setup, write_setup
from racer.cli import INTERRUPTED
from racer.cli.common import FILE, command_line, print_json, print_table, say_written, shown, warn
from racer.cli.lab.flags import (
    MANOEUVRE_HELP,
    jobs_option,
    metric_option,
    output_options,
    trial_of,
    trial_options,
    using_subject,
)
from racer.cli.lab.report import figure, progress, spread_json, spread_words, trial_json
from racer.files.errors import InputError, printable
from racer.files.folders import home_folder
from racer.files.text import check_writable
from racer.lab.optional_deps import need
from racer.lab.tunables import knobs_named
from racer.lab.workers import Workers

if TYPE_CHECKING:
    from racer.lab.tuner import Candidate, Tuner, Validation

USUAL_MINUTES = 3.0


@click.command("tune", epilog=MANOEUVRE_HELP)
@click.argument("manoeuvre", default="lap")
@click.option(
    "--vary", multiple=True, metavar="WHAT", help="See above. By default, diffs, or a hover craft's chassis."
)
@trial_options
@metric_option
@click.option(
    "--goal", type=click.Choice(("less", "more"), case_sensitive=False), help="By default, the metric's own."
)
@click.option(
    "--minutes", type=click.FloatRange(0.01, 1440), help=f"For all of it. By default {USUAL_MINUTES:g}."
)
@click.option(
    "--trials", type=click.IntRange(1, 100_000), help="Stop after this many, which makes it repeatable."
)
@click.option("--name", help="Of the setup. By default, from the level or the manoeuvre.")
@click.option("-o", "--out", type=FILE, metavar="F.toml", help="Save it here, and not in your folder.")
@jobs_option
@output_options
def command(
    manoeuvre: str,
    vary: tuple[str, ...],
    metric: str | None,
    goal: str | None,
    minutes: float | None,
    trials: int | None,
    name: str | None,
    out: Path | None,
    jobs: int | None,
    plot: Path | None,
    as_json: bool,
    **flags: Any,
) -> None:
    """Search for a better setup, test it on fresh seeds, and save it. Ctrl+C ends the search early.

    --vary takes diffs, brakes or gearing; a position, for all of its part; or POSITION.PARAM or car.KEY,
    which may end in =LOW:HIGH or =A,B,C.

    \b
    racer lab tune --level pine_hollow --vary diffs --vary brakes --vary gearing
    racer lab tune power-exit --surface gravel --vary center --minutes 1
    """
    began = monotonic()
    need("optuna", "tune")
    from racer.lab.tuner import Tuner

    check_writable(out or home_folder() / "setups" / "new.toml")
    if minutes and isnan(minutes):
        raise InputError("expected a number", key="--minutes")
    seconds = 60 * (minutes or USUAL_MINUTES) if minutes or not trials else None
    with using_subject(flags) as subject:
        trial = trial_of(manoeuvre, subject, flags)
        spec, wanted = trial.build(), trial.manoeuvre.metric(metric)
        texts = vary or ["chassis" if "chassis" in spec.parts else "diffs"]
        knobs = list({knob.name: knob for text in texts for knob in knobs_named(spec, text)}.values())
        if not knobs:
            raise InputError(f"this car has nothing to turn in {', '.join(texts)}", key="--vary")
        if not (goal or wanted.better):
            raise InputError(
                f"neither more nor less {wanted.name} is plainly better; give --goal", key="--metric"
            )
        search = Tuner(trial, knobs, wanted, (goal or wanted.better) == "less")

        def status(done: int) -> tuple[float, str]:
            share = max(
                (monotonic() - began) / seconds if seconds else 0.0,
                len(search.tried) / trials if trials else 0.0,
            )
            best = f", best {figure(search.sign * search.best.score)} {wanted.unit}" if search.best else ""
            return share, f"{len(search.tried)} setups tried{best}"

        with progress(status) as advance, Workers(jobs, advance) as workers:
            verdict, complete = _run(
                search, workers, lambda: search.explore(workers, trials, seconds and began + seconds)
            )
        warn(search.faults)
        if (best := search.best) is None:
            if not complete:
                raise KeyboardInterrupt
            raise InputError(f"no setup that was tried gave a {wanted.name}; see what `racer lab run` gives")
        helps = verdict is None or (
            verdict.gain.mean > 0 if verdict.gain else verdict.wins > 0 and verdict.after is not None
        )
        name = name or f"Tuned for {trial.ground().name if trial.name == 'lap' else trial.name}"
        saved = _save(search, best, name, out) if helps else None
    if plot:
        from racer.lab.plots import plot_search

        plot_search(plot, search)
    if as_json:
        print_json(
            trial_json(trial)
            | _as_json(search, best, verdict)
            | {"complete": complete, "setup": saved and str(saved)}
        )
    else:
        _print(search, best, verdict, saved)
        say_written(plot)
    if not complete:
        click.get_current_context().exit(INTERRUPTED)


def _run(search: "Tuner", workers: Workers, explore: Callable[[], None]) -> "tuple[Validation | None, bool]":
    """The first Ctrl+C goes on to the fresh seeds, and a second gives those up too."""
    complete = True
    try:
        explore()
        search.hold_final(workers)
        search.drop_idle_knobs(workers)
    except KeyboardInterrupt:
        complete = False
        if search.best:
            click.echo(
                "racer: interrupted. Testing the best on fresh seeds; Ctrl+C skips that.",
                err=True,
            )
    try:
        return search.verify(search.best, workers) if search.best else None, complete
    except KeyboardInterrupt:
        return None, False


def _save(search: "Tuner", best: "Candidate", name: str, out: Path | None) -> Path:
    """It holds all that differs from the stock car, so it needs none of the search's own flags."""
    subject, surface = search.trial.subject, search.trial.ground().main_surface
    data = differences(subject.variant("stock").build(surface), search.trial_of(best).build())
    car = car_name(subject.catalog, subject.car)
    if out:
        write_setup(out, name, car, data)
    return out or save_setup(name, car, data)


def _as_json(search: "Tuner", best: "Candidate", verdict: "Validation | None") -> dict[str, Any]:
    fresh = verdict and {
        "seeds": list(verdict.seeds),
        **{key: spread_json(getattr(verdict, key)) for key in ("before", "after", "gain")},
        "wins": verdict.wins,
    }
    return {
        "metric": search.metric.name,
        "tried": len(search.tried),
        "search_seeds": [*search.search_seeds, *search.final_seeds],
        "values": dict(best.values),
        "fresh": fresh,
        "faults": [asdict(fault) for fault in search.faults],
    }


def _print(search: "Tuner", best: "Candidate", verdict: "Validation | None", saved: Path | None) -> None:
    metric = search.metric
    rows = (
        (
            knob.name,
            shown(knob.now),
            shown(best.values[knob.name]) if best.values[knob.name] != knob.now else "same",
        )
        for knob in search.knobs
    )
    print_table(
        ("Parameter", ">Was", ">Found"), rows, f"{search.trial.title}. The best of {len(search.tried)} setups"
    )
    if verdict is None:
        click.echo("It was not tested on fresh seeds, so no gain is claimed.")
    else:
        count, gain = len(verdict.seeds), verdict.gain
        before, after = (
            figure(spread.mean) if spread else "no figure" for spread in (verdict.before, verdict.after)
        )
        click.echo(
            f"{metric.label} on {count} seeds that the search never saw: {before} before, {after} after."
        )
        if gain:
            luck = "" if gain.clear else " That is within luck."
            spread = f"standard deviation {figure(gain.deviation)}, better on {verdict.wins} of {count}"
            click.echo(f"Gain: {spread_words(gain, signed=True)} {metric.unit} at 95%; {spread}.{luck}")
    if saved:
        say_written(saved)
        click.echo(printable(f"Drive it: {command_line('race', '--setup', str(saved))}"))
    else:
        click.echo("It is no better than the start, so nothing was saved.")
