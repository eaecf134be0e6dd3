"""The activity for one round of a championship, as played in the game's window."""

from collections.abc import Callable

from racer.career.cup_round import ChampionshipRound
from racer.game.app import App
from racer.game.gfx.panel import Panel
from racer.game.race import results_tables
from racer.game.race.activity import REWIND_ACTIONS, Activity
from racer.game.race.podium import PodiumEntry
from racer.game.race.presenter import RacePresenter
from racer.race.race import Race
from racer.race.results import Result
from racer.session.race_config import RaceConfig


class CupRace(Activity):
    """One round of a championship, whose results table shows the points won.

    `score` is a callback that is given the results when the race ends.
    """

    exit_label = "Standings"
    leave_label = "Leave this round"
    rewind_note = "No points now, unless you restart."
    repeatable = False

    def __init__(
        self,
        score: Callable[[list[Result]], object],
        on_leave: Callable[[RaceConfig], object] = lambda config: None,
    ) -> None:
        super().__init__(on_leave)
        self._round = ChampionshipRound(score)

    def begin(self, app: App, run: RacePresenter) -> None:
        run.session.observers.append(self._round)

    def cost_of(self, action: str, run: RacePresenter) -> str:
        if run.race.time <= 0 or not self._round.counts(run.race):
            return ""
        if action in REWIND_ACTIONS:
            return "no points for this round"
        return "this round starts again from the grid" if action in ("restart", "leave") else ""

    def waiting_for_field(self, race: Race) -> bool:
        return race.player.finish_time is not None and not self._round.scored

    def podium(self, run: RacePresenter) -> list[PodiumEntry]:
        return super().podium(run) if self._round.counts(run.race) else []

    def draw_results(self, panel: Panel, run: RacePresenter) -> None:
        unclassified = None if self._round.counts(run.race) else run.player
        results_tables.draw_table(panel, run.race, run.live.entrants, True, unclassified)
