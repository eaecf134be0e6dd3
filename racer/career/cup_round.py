"""The scoring of one race in a championship."""

from collections.abc import Callable

from racer.api import RaceEvent
from racer.race.race import Race
from racer.race.results import Result, results
from racer.session.observer import Observer


class ChampionshipRound(Observer):
    """An observer that passes a championship round's results to `score` when the race ends.

    The same observer is reused when the round is restarted.
    """

    def __init__(self, score: Callable[[list[Result]], object]) -> None:
        self._score = score
        self.scored = False
        self._rewound_race: Race | None = None

    def after_step(self, race: Race, events: list[RaceEvent]) -> None:
        if race.over and not self.scored:
            # A player who rewound is left out, so the cars behind move up.
            self._score([row for row in results(race) if self.counts(race) or not row.player])
            self.scored = True

    def after_rewind(self, race: Race) -> None:
        self._rewound_race = race

    def counts(self, race: Race) -> bool:
        """Return whether the player can score points in `race`. Rewinding a race forfeits its points."""
        return race is not self._rewound_race
