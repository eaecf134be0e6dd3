"""Medals, and the par time that they go by: the AI's best lap in the same car on the same level."""

from dataclasses import replace

from racer.race.ai.driver import AiDriver
from racer.race.rules import FREE_DRIVE
from racer.session.race_session import RaceSession
from racer.track.level import Level
from racer.vehicle.car_spec import CarSpec

MEDALS = {"gold": 1.03, "silver": 1.12, "bronze": 1.25}
"""The slowest lap that earns each, over par."""
PAR_LAPS = 2
"""One from a standstill and one flying."""


def medal_for(time: float, par: float | None) -> str:
    """The best medal that a lap earns, or "" for none."""
    return next((name for name, share in MEDALS.items() if par and time <= share * par), "")


def medal_for_place(place: int) -> str:
    """The medal for a place counted from 1, or "" for none."""
    return dict(enumerate(MEDALS, 1)).get(place, "")


class ParTimeRunner:
    """The autopilot's run for the par time. It is stepped a few ticks at a time, so nobody waits for it."""

    def __init__(self, level: Level, spec: CarSpec) -> None:
        rules = replace(FREE_DRIVE, laps=PAR_LAPS)
        self._session = RaceSession.solo(level, spec, AiDriver(), rules)

    @property
    def done(self) -> bool:
        """It has finished, or run out of time."""
        return self._session.race.over

    @property
    def par(self) -> float | None:
        """Its best lap, once it is done. A car that it could not get round has none."""
        return min(self._session.race.player.laps, default=None) if self.done else None

    def drive(self, ticks: int) -> None:
        """Go on a little."""
        for _ in range(ticks):
            if not self.done:
                self._session.step()
