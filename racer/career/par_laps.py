"""Records the autopilot's laps while the player races, as the reference for the results."""

from dataclasses import replace

from racer.api import RaceEvent
from racer.career.medals import PAR_LAPS
from racer.race.ai.driver import AiDriver
from racer.race.race import Race
from racer.race.rules import FREE_DRIVE
from racer.replay.lap_file import RecordedLap, complete_laps
from racer.replay.race_source import SAMPLE_TICKS
from racer.session.observer import Observer
from racer.session.race_session import RaceSession
from racer.track.level import Level
from racer.vehicle.car_spec import CarSpec


class ParLaps(Observer):
    """An observer that lets the autopilot's own race run one tick for each tick of the player's.

    It drives a lap from a standing start, and then a flying lap if the player's race has more `laps`. It sets
    off during the countdown, so its laps are ready when the player finishes. `catch_up` runs the ticks.
    """

    def __init__(self, level: Level, spec: CarSpec, laps: int) -> None:
        self.spec = spec
        self._session = RaceSession.solo(
            level, spec, AiDriver(), replace(FREE_DRIVE, laps=min(laps, PAR_LAPS))
        )
        self._recorder = self._session.record()
        self._ticks_allowed = 0
        self._laps: list[RecordedLap] | None = None

    def after_step(self, race: Race, events: list[RaceEvent]) -> None:
        self._ticks_allowed += 1

    def catch_up(self) -> bool:
        """Run one tick if the autopilot is behind the player, and return whether it was."""
        race = self._session.race
        if race.over or race.ticks >= self._ticks_allowed:
            return False
        self._session.step()
        return True

    def laps(self) -> list[RecordedLap]:
        """Finish the autopilot's race, and return its laps in order. There are none if it got stuck."""
        if self._laps is None:
            while not self._session.race.over:
                self._session.step()
            # The recording needs a sample from beyond the line.
            for _ in range(SAMPLE_TICKS):
                self._session.step()
            replay = self._recorder.replay()
            entrant = replay.entrants[0].model_copy(update={"name": "Autopilot"})
            self._laps = complete_laps(replace(replay, entrants=[entrant]))
        return self._laps
