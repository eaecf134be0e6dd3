"""Medals, and the par time that they go by: the AI's best lap in the same car on the same level."""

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
"""The slowest lap that earns each medal, as a multiple of par."""
PAR_LAPS = 2
"""One from a standstill and one flying."""
_RULES = replace(FREE_DRIVE, laps=PAR_LAPS)
_USUAL_LAG, _PRIOR_S = 1.08, 30.0
"""A lap usually takes this many times its plan. An estimate weighs that like this much real driving."""


def medal_for(time: float, par: float | None) -> str:
    """The best medal that a lap earns, or "" for none."""
    return next((name for name, share in PAR_RATIOS.items() if par and time <= share * par), "")


def medal_for_place(place: int) -> str:
    """The medal for a place counted from 1, or "" for none."""
    return dict(enumerate(MEDALS, 1)).get(place, "")


class ParTimeRunner:
    """The autopilot's run for the par time. It is stepped a few ticks at a time, so nobody waits for it."""

    def __init__(self, level: Level, spec: CarSpec) -> None:
        assert level.route
        self._race = (session := RaceSession.solo(level, spec, AiDriver(), _RULES)).race
        self._step, self._road = session.step, level.route.road
        road, speeds = self._road, plan_lanes(level, self._road, self._race.player.vehicle).line.speed
        count = round(road.length / road.step)
        seconds = road.step / np.maximum(speeds[road.index_at(0) :][:count], MIN_SPEED)
        self._planned_s = np.append(0, np.cumsum(seconds))
        """The time to each sample of a lap, for a car that could always reach its planned speed."""

    @property
    def done(self) -> bool:
        """Whether it has finished, or run out of time."""
        return self._race.over

    @property
    def progress(self) -> float:
        """The share of its distance that it has driven."""
        return self._race.player.distance / (self._road.length * (PAR_LAPS if self._road.closed else 1))

    @property
    def par(self) -> float | None:
        """Its best lap, once it is done. A car that it could not get round has none."""
        return min(self._race.player.laps, default=None) if self.done else None

    @property
    def estimate(self) -> float:
        """The par that it is heading for: the planned lap, scaled by how it has kept to the plan so far."""
        laps, metres = divmod(max(0.0, self._race.player.distance), self._road.length)
        lap_s = float(self._planned_s[-1])
        planned_s = laps * lap_s + float(self._planned_s[int(metres / self._road.step)])
        return lap_s * (self._race.time + _USUAL_LAG * _PRIOR_S) / (planned_s + _PRIOR_S)

    def drive(self, ticks: int) -> None:
        """Run up to this many ticks."""
        for _ in range(ticks):
            if not self.done:
                self._step()

    def drive_for(self, seconds: float) -> None:
        """Run ticks for this much real time."""
        deadline = perf_counter() + seconds
        while not self.done and perf_counter() < deadline:
            self._step()
