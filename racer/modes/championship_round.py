"""The mode of one race in a championship."""

from collections.abc import Callable

from racer.api import RaceEvent
from racer.race.race import Race
from racer.race.results import Result, results
from racer.session.game_mode import GameMode


class ChampionshipRound(GameMode):
    """A race that gives its results to `score`, once. It counts as soon as the player has finished."""

    title = "Championship"
    repeatable = False

    def __init__(self, score: Callable[[list[Result]], object]) -> None:
        self._score: Callable[[list[Result]], object] | None = score

    def after_step(self, race: Race, events: list[RaceEvent]) -> None:
        if race.over and self._score:
            self._score(results(race))
            self._score = None

    def waiting_for_field(self, race: Race) -> bool:
        return race.player.finish_time is not None and self._score is not None
