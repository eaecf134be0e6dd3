"""The code shared by championship seasons and rallies, which are both series of saved races."""

from collections.abc import Sequence
from typing import Annotated, Self

from pydantic import AfterValidator, Field

from racer.files.schema import Schema, Text, Whole
from racer.race.ai.difficulty_levels import SKILLS
from racer.race.teams import YOU, team_name
from racer.session.race_config import MAX_OPPONENTS
from racer.track.surfaces import one_of

BestPlaces = dict[str, dict[str, Whole]]
"""The player's best final places, as {cup id: {AI difficulty: place}}."""


class Event(Schema):
    """The base class of `Season` and `Rally`: a series of races that is saved after each race."""

    car: Text
    skill: Annotated[str, AfterValidator(lambda name: one_of("skill", name, list(SKILLS)))] = "medium"
    seed: Whole
    opponents: Whole = Field(ge=1, le=MAX_OPPONENTS)

    @property
    def results(self) -> Sequence[object]:
        """The result of each race that has been run."""
        raise NotImplementedError

    @property
    def over(self) -> bool:
        """Whether every race has been run."""
        raise NotImplementedError

    @property
    def place(self) -> int:
        """The player's overall place, counted from 1."""
        raise NotImplementedError

    @property
    def drivers(self) -> list[str]:
        """Every driver's name, with the player last."""
        return [*map(team_name, range(self.opponents)), YOU]

    def changed(self, **changes: object) -> Self:
        """Return a copy of the event with the given fields replaced."""
        return self.model_copy(update=changes)


def may_replace(stored: Event | None, new: Event, given_up: Event | None) -> bool:
    """Return whether `new` may be saved over `stored` without losing any race result.

    `given_up` is a season or rally that the player has abandoned, so its results may be overwritten. The
    check is needed because another running copy of the game may have saved results that this copy has not
    seen.
    """
    if stored is None:
        return True
    count = len(stored.results)
    return any(event is not None and event.results[:count] == stored.results for event in (new, given_up))


def with_place(best: BestPlaces, cup: str, event: Event) -> BestPlaces:
    """Return a copy of `best`, updated with the player's final place in `event` if that is a new best."""
    places = dict(best.get(cup, {}))
    places[event.skill] = min(event.place, places.get(event.skill, event.place))
    return best | {cup: places}
