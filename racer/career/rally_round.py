"""The penalties and the scoring of one stage in a rally."""

from collections.abc import Callable

from racer.api import RaceEvent
from racer.career.rally import RESTART_S, REWIND_S, Rally, stage_times
from racer.race.race import Race
from racer.session.observer import Observer


class RallyRound(Observer):
    """A race observer for the next stage of `rally`: it gives penalties and records the stage times.

    The penalties are for restarting and rewinding. `keep` is called to save the updated rally whenever the
    player's clock starts, and when the stage ends. Because each start is saved, closing the game costs the
    same penalty as a restart.
    """

    def __init__(self, rally: Rally, keep: Callable[[Rally], object]) -> None:
        self.rally = rally
        self._keep = keep
        self.scored = False
        self._started_race: Race | None = None
        self._penalties: list[tuple[int, float]] = []
        """The tick and the size in seconds of each penalty given since the stage was last started."""
        self._owed_s = 0.0
        """Penalty seconds that a rewind has undone, which are given again on the next tick."""
        self._rewound = False

    def has_started(self, race: Race) -> bool:
        """Return whether the player's clock has ever started in `race`, even if it was then rewound."""
        return race is self._started_race

    def _save(self, rally: Rally) -> None:
        self.rally = rally
        self._keep(rally)

    def _penalise(self, race: Race, seconds: float, reason: str) -> None:
        race.referee.add_penalty(race.player, seconds, reason)
        self._penalties.append((race.ticks, seconds))
        self._owed_s = 0.0
        self._rewound = False

    def after_step(self, race: Race, events: list[RaceEvent]) -> None:
        if self.scored:
            return
        if not self.has_started(race) and race.time > race.player.start_time:
            self._started_race = race
            self._penalties = []
            self._penalise(race, RESTART_S * self.rally.starts, "restart")
            self._save(self.rally.changed(starts=self.rally.starts + 1))
        if self.has_started(race) and self._rewound:
            self._penalise(race, self._owed_s + REWIND_S, "rewind")
        if race.over:
            self.scored = True
            self._save(self.rally.after(stage_times(race)))

    def after_rewind(self, race: Race) -> None:
        self._owed_s += sum(seconds for tick, seconds in self._penalties if tick > race.ticks)
        self._penalties = [(tick, seconds) for tick, seconds in self._penalties if tick <= race.ticks]
        self._rewound = True
