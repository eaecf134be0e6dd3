"""The mode of one race in a championship."""

from collections.abc import Callable

from racer.api import RaceEvent
from racer.race.race import Race
from racer.race.results import Result, results
from racer.session.observer import GameMode


class ChampionshipRound(GameMode):
    """A race that gives its results to `score`, once. It counts as soon as the player has finished."""

    title = "Championship"
    repeatable = False
    rewind_cost = "No points now, unless you restart."

    def __init__(self, score: Callable[[list[Result]], object]) -> None:
        self._score: Callable[[list[Result]], object] | None = score
        self._rewound: Race | None = None

    def after_step(self, race: Race, events: list[RaceEvent]) -> None:
        if race.over and self._score:
            # A car that is not classified scores nothing, and those behind it move up.
            self._score([row for row in results(race) if self.counts(race) or not row.player])
            self._score = None

    def after_rewind(self, race: Race) -> None:
        self._rewound = race

    def counts(self, race: Race) -> bool:
        """Whether the player can score in this start of the round."""
        return race is not self._rewound

    def waiting_for_field(self, race: Race) -> bool:
        return race.player.finish_time is not None and self._score is not None
