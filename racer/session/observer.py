"""The base class of objects that follow a race tick by tick."""

from racer.api import RaceEvent
from racer.race.race import Race


class Observer:
    """An object in `RaceSession.observers`, such as a lap timer. It is not part of the saved state."""

    def after_step(self, race: Race, events: list[RaceEvent]) -> None:
        """Called after each tick has been run and recorded, with that tick's events."""

    def after_rewind(self, race: Race) -> None:
        """Called after the race has been put back to an earlier tick."""
