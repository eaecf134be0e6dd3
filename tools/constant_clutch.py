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
    """An attempt at each capacity, in the differentials that the challenge opens, or else in all of them.

    The regulations are widened to let the clutch in. It keeps the torque split of the part that it replaces.
    """
    challenge.catalog.parts[PART.id] = PART
    fitted = {
        at: part for at, part in challenge.config().own_spec().parts.items() if POSITIONS[at] == PART.slot
    }
    positions = [at for at in fitted if at in challenge.positions] or list(fitted)
    challenge.regulations = Regulations("the sweep", tuple(positions))
    for capacity in capacities if positions else ():
        params = {
            at: {"capacity_nm": capacity, "split": fitted[at].values.get("split", 0.5)} for at in positions
        }
        yield Attempt(challenge, {"parts": {at: {"part": PART.id, "params": params[at]} for at in positions}})


@click.command(help=__doc__)
@click.argument("names", nargs=-1)
def main(names: tuple[str, ...]) -> None:
    """Print the medal that each capacity takes."""
    click.echo(f"Nm: {' '.join(f'{capacity:g}' for capacity in CAPACITIES_NM)}")
    for challenge in all_challenges(Catalog(shipped_only=True))[0]:
        if challenge.id in names or not names:
            medals = [attempt.finish().medal for attempt in attempts(challenge, CAPACITIES_NM)]
            best = max(medals, key=medal_rank, default="no differential")
            click.echo(
                f"{challenge.id:18} {' '.join((medal or '-')[0] for medal in medals):34} {best or 'none'}"
            )


if __name__ == "__main__":
    main()
