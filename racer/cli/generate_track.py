"""`racer generate-track`: generates a random level."""

from pathlib import Path
from random import Random

import click

from racer.cli.level_output import new_level_options, save_and_report
from racer.cli.subcommand import subcommand
from racer.files.csv_table import parse_typed_number
from racer.files.errors import InputError
from racer.track.generation.generator import SEEDS, generate, themes


def _parse_length(text: str) -> float:
    """Parse the value of `--length`, such as "800", "800 m" or "3km", into metres."""
    number = text.strip().lower().removesuffix("m")
    metres_per_unit = 1000 if number.endswith("k") else 1
    try:
        return parse_typed_number(number.removesuffix("k").rstrip()) * metres_per_unit
    except InputError as error:
        raise InputError(error.problem, key="--length") from None


@subcommand("generate-track")
@click.option("--seed", type=int, help="The same seed and flags give the same level. By default, a new one.")
@click.option(
    "--landscape", metavar="|".join(themes()), help="The landscape. By default, the seed chooses one."
)
@click.option("--stage", is_flag=True, help="Make a point-to-point stage, not a circuit.")
@click.option(
    "--length", metavar="M", help="In metres, or such as 3km. By default 1200, or 2500 for a stage."
)
@new_level_options
def command(
    seed: int | None, landscape: str | None, stage: bool, length: str | None, out: Path | None, as_json: bool
) -> None:
    if seed is None:
        seed = Random().randrange(SEEDS)
    length_m = None if length is None else _parse_length(length)
    save_and_report(generate(seed, landscape, not stage, length_m), out, as_json, seed=seed)
