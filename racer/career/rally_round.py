"""The mode of one stage in a rally."""

from collections.abc import Callable

from racer.api import RaceEvent
from racer.career.rally import RESTART_S, REWIND_S, Rally, stage_times
from racer.race.race import Race
from racer.session.observer import GameMode


class RallyRound(GameMode):
    """The stage that is due in `rally`. It gives the rally to `keep` at each start and at the end.

    A start is saved as the clock starts, so closing the game costs what a restart does.
    """

    title = "Rally"
    repeatable = allows_slow_motion = False
    rewind_cost = f"Each rewind adds {REWIND_S:g} s."

    def __init__(self, rally: Rally, keep: Callable[[Rally], object]) -> None:
        self.rally, self._keep = rally, keep
        self.scored = False
        self._started: Race | None = None
        self._added: list[tuple[int, float]] = []
        """The tick and the seconds of each penalty. A rewind undoes those after it, which are owed again."""
        self._owed_s = 0.0
        self._rewound = False

    def _save(self, rally: Rally) -> None:
        self.rally = rally
        self._keep(rally)

    def _penalise(self, race: Race, seconds: float, reason: str) -> None:
        race.referee.add_penalty(race.player, seconds, reason)
        self._added.append((race.ticks, seconds))

    def after_step(self, race: Race, events: list[RaceEvent]) -> None:
        if self.scored:
            return
        if race is not self._started and race.time > race.player.start_time:
            self._started, self._added, self._owed_s, self._rewound = race, [], 0.0, False
            self._penalise(race, RESTART_S * self.rally.starts, "restart")
            self._save(self.rally.changed(starts=self.rally.starts + 1))
        if race is self._started and self._rewound:
            self._penalise(race, self._owed_s + REWIND_S, "rewind")
            self._owed_s, self._rewound = 0.0, False
        if race.over:
            self.scored = True
            self._save(self.rally.after(stage_times(race)))

    def after_rewind(self, race: Race) -> None:
        self._owed_s += sum(seconds for tick, seconds in self._added if tick > race.ticks)
        self._added, self._rewound = [added for added in self._added if added[0] <= race.ticks], True

    def waiting_for_field(self, race: Race) -> bool:
        return race.player.finish_time is not None and not self.scored
