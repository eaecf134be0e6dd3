"""Medals and par times. The par time is the AI's best lap in the same car on the same level."""

from dataclasses import replace
from time import perf_counter

import numpy as np

from racer.race.ai.driver import AiDriver
from racer.race.ai.speed_profile import MIN_SPEED, plan_lanes
from racer.race.rules import FREE_DRIVE
from racer.session.medal_order import MEDALS
from racer.session.race_session import RaceSession
from racer.track.level import Level
from racer.vehicle.car_spec import CarSpec

PAR_RATIOS = {"gold": 1.03, "silver": 1.12, "bronze": 1.25}
"""The slowest lap time that earns each medal, as a multiple of the par time."""
PAR_LAPS = 2
"""Number of laps that the AI drives to set the par time: one from a standstill, one already at speed."""
_RULES = replace(FREE_DRIVE, laps=PAR_LAPS)
_USUAL_LAP_RATIO = 1.08
"""Typical ratio of the AI's actual lap time to the lap time that its planned speeds would give."""
_PRIOR_S = 30.0
"""How much the par time estimate trusts `_USUAL_LAP_RATIO` over the AI's measured pace.

The usual ratio counts for as much as this many seconds of measured driving.
"""


def medal_for(time: float, par: float | None) -> str:
    """Return the best medal that a lap of `time` seconds earns against the `par` time, or "" for none."""
    if par:
        for medal, ratio in PAR_RATIOS.items():
            if time <= ratio * par:
                return medal
    return ""


def medal_for_place(place: int) -> str:
    """Return the medal for a finishing place counted from 1, or "" for none."""
    return dict(enumerate(MEDALS, 1)).get(place, "")


class ParTimeRunner:
    """Runs a solo AI race to measure the par time, the lap time on which medals are based.

    The race is advanced a few ticks at a time, so that the game never stalls.
    """

    def __init__(self, level: Level, spec: CarSpec) -> None:
        assert level.route
        session = RaceSession.solo(level, spec, AiDriver(), _RULES)
        road = level.route.road
        self._race = session.race
        self._step = session.step
        self._road = road
        speeds = plan_lanes(level, road, self._race.player.vehicle).line.speed
        count = round(road.length / road.step)
        seconds = road.step / np.maximum(speeds[road.index_at(0) :][:count], MIN_SPEED)
        self._planned_s = np.append(0, np.cumsum(seconds))
        """Time from the start to each road sample, in seconds, for a car always at its planned speed."""

    @property
    def done(self) -> bool:
        """Whether the AI has finished its laps or run out of time."""
        return self._race.over

    @property
    def progress(self) -> float:
        """Fraction of the total distance that the AI has driven."""
        return self._race.player.distance / (self._road.length * (PAR_LAPS if self._road.closed else 1))

    @property
    def par(self) -> float | None:
        """The AI's best lap time in seconds, or None if the AI is still driving or completed no lap."""
        return min(self._race.player.laps, default=None) if self.done else None

    @property
    def estimate(self) -> float:
        """The predicted par time in seconds: the planned lap time, scaled by the AI's pace so far."""
        laps, metres = divmod(max(0.0, self._race.player.distance), self._road.length)
        lap_s = float(self._planned_s[-1])
        planned_s = laps * lap_s + float(self._planned_s[int(metres / self._road.step)])
        return lap_s * (self._race.time + _USUAL_LAP_RATIO * _PRIOR_S) / (planned_s + _PRIOR_S)

    def drive(self, ticks: int) -> None:
        """Advance the AI's race by `ticks` ticks, or until the race is over."""
        for _ in range(ticks):
            if not self.done:
                self._step()

    def drive_for(self, seconds: float) -> None:
        """Advance the AI's race for `seconds` of real time, or until the race is over."""
        deadline = perf_counter() + seconds
        while not self.done and perf_counter() < deadline:
            self._step()
