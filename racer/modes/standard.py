"""The game modes of a single race, and of free driving."""

from racer.api import RaceEvent
from racer.career.scored_run import ScoredRun
from racer.race.race import Race
from racer.race.rules import FREE_DRIVE, Rules
from racer.session.observer import GameMode
from racer.track.level import Level


class QuickRace(GameMode):
    """One player against AI cars."""

    title = "Quick race"
    description = "Any car on any level, against up to eleven rivals."

    run: ScoredRun | None = None
    """The record keeping of the race that is running, if a plugin's mode scores it."""

    def after_step(self, race: Race, events: list[RaceEvent]) -> None:
        if self.run:
            self.run.after_tick(race)

    def after_rewind(self, race: Race) -> None:
        self.invalidate("rewound")

    def invalidate(self, reason: str) -> None:
        if self.run:
            self.run.invalidate(reason)


class SplitScreenRace(GameMode):
    """A race in split screen."""

    title = "Split screen"
    description = "Two to four players in one window, on one keyboard or with pads."
    players = 2


class FreeDrive(GameMode):
    """Driving with timed laps, and no end."""

    title = "Free drive"
    description = "No countdown and no finish. The place to try a setup."
    has_opponents = needs_route = False
    hud = "engineer"

    def rules(self, level: Level, laps: int | None = None) -> Rules:
        return FREE_DRIVE
