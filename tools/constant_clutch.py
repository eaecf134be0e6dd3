"""Attempts the shipped challenges with a clutch of constant capacity, from open to locked."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import click

from racer.api import LOCKED_NM, POSITIONS, DiffCommand, Differential, ParamSpec, PartSpec, Signals
from racer.catalog.catalog import Catalog
from racer.challenges.attempt import Attempt
from racer.challenges.challenge import Challenge, all_challenges
from racer.session.medal_order import medal_rank
from racer.session.regulations import Regulations

CAPACITIES_NM = (0, 5, 10, 20, 30, 45, 70, 100, 150, 200, 300, 400, 550, 750, 1000, 2000, LOCKED_NM)


class ConstantClutch(Differential):
    """A differential whose capacity never changes."""

    def update(self, signals: Signals, dt: float) -> DiffCommand:
        return DiffCommand(lock=0.5, capacity_nm=self.params.capacity_nm, split=self.params.split)


_NUMBER = ParamSpec(kind="number", default=0.0, min=0.0, max=LOCKED_NM)
PART = PartSpec(
    id="constant",
    slot="differential",
    cls=ConstantClutch,
    params={"capacity_nm": _NUMBER, "split": replace(_NUMBER, default=0.5, max=1.0)},
)


def attempts(challenge: Challenge, capacities: Sequence[float]) -> Iterator[Attempt]:
    """Yield an attempt at each capacity, in Nm, with the constant clutch fitted.

    The clutch replaces the differentials that the challenge lets the player change, or else all of them, and
    keeps each one's torque split. The challenge's regulations are changed to allow the clutch.
    """
    challenge.catalog.parts[PART.id] = PART
    stock_parts = challenge.config().own_spec().parts
    differentials = [position for position in stock_parts if POSITIONS[position] == PART.slot]
    positions = [position for position in differentials if position in challenge.positions] or differentials
    challenge.regulations = Regulations("the sweep", tuple(positions))
    if not positions:
        return
    for capacity in capacities:
        parts = {}
        for position in positions:
            split = stock_parts[position].values.get("split", 0.5)
            parts[position] = {"part": PART.id, "params": {"capacity_nm": capacity, "split": split}}
        yield Attempt(challenge, {"parts": parts})


@click.command(help=__doc__)
@click.argument("names", nargs=-1)
def main(names: tuple[str, ...]) -> None:
    """Print the medal that each capacity wins in each named challenge, or in all of them."""
    click.echo(f"Nm: {' '.join(f'{capacity:g}' for capacity in CAPACITIES_NM)}")
    for challenge in all_challenges(Catalog(shipped_only=True))[0]:
        if challenge.id in names or not names:
            medals = [attempt.finish().medal for attempt in attempts(challenge, CAPACITIES_NM)]
            best = max(medals, key=medal_rank, default="no differential")
            initials = " ".join(medal[0] if medal else "-" for medal in medals)
            click.echo(f"{challenge.id:18} {initials:34} {best or 'none'}")


if __name__ == "__main__":
    main()
