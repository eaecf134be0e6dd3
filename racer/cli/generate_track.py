"""`racer generate-track`: generates a random level."""

from pathlib import Path
from random import Random

import click

from racer.cli.level_output import new_level_options, save_and_report
from racer.cli.output_paths import GuardedCommand
from racer.files.csv_table import parse_typed_number
from racer.files.errors import InputError
from racer.track.generation.generator import SEEDS, generate, themes


def _metres(text: str) -> float:
    lowered = text.strip().lower().removesuffix("m")
    number, kilo = lowered.removesuffix("k").rstrip(), lowered.endswith("k")
    try:
        return parse_typed_number(number) * (1000 if kilo else 1)
    except InputError as error:
        raise InputError(error.problem, key="--length") from None


@click.command("generate-track", cls=GuardedCommand)
@click.option("--seed", type=int, help="The same seed and flags give the same level. By default, a new one.")
@click.option("--landscape", metavar="|".join(themes()), help="By default, the seed chooses.")
@click.option("--stage", is_flag=True, help="Point to point, and not a circuit.")
@click.option(
    "--length", metavar="M", help="In metres, or such as 3km. By default 1200, or 2500 for a stage."
)
@new_level_options
def command(
    seed: int | None, landscape: str | None, stage: bool, length: str | None, out: Path | None, as_json: bool
) -> None:
    """Make up a circuit or a stage."""
    seed = Random().randrange(SEEDS) if seed is None else seed
    save_and_report(
        generate(seed, landscape, not stage, None if length is None else _metres(length)),
        out,
        as_json,
        seed=seed,
    )
