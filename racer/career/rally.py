"""Rallies: series of timed stages that are won on total time.

Stages are grouped into legs, and the car can be adjusted in a service before each leg. Progress is saved
after each stage and each service.
"""

from collections.abc import Sequence
from itertools import accumulate
from typing import Annotated, NamedTuple

from pydantic import Field

from racer.career.event import BestPlaces, Event, may_replace, with_place
from racer.career.service import Service, sensible_services, setup_on
from racer.catalog.catalog import Catalog, defaults
from racer.files.folders import home_folder
from racer.files.schema import Name, Schema, Text, Whole
from racer.files.user_store import Report, Store
from racer.race.race import Race
from racer.race.rules import Rules
from racer.race.teams import YOU
from racer.race.time_format import rounded_time
from racer.session.race_config import RaceConfig
from racer.session.regulations import Regulations
from racer.track.level import Level

RESTART_S = 10.0
"""Time penalty in seconds for each time that the player restarts a rally stage."""
REWIND_S = 10.0
"""Time penalty for each rewind during a stage, in seconds."""
RETIREMENT_S = 60.0
"""Penalty in seconds for not finishing a stage. It is added to the slowest time on that stage."""
STAGE_REGULATIONS = Regulations("a rally stage")


class StageTime(Schema):
    """One driver's time on one stage, in seconds, including any penalties."""

    name: Text
    time: float = Field(ge=0)
    retired: bool = False
    tyres: Text = ""


class OverallRow(NamedTuple):
    """One driver's row in a rally's overall standings."""

    name: str
    total: float
    stages: list[StageTime | None]
    """The driver's time on each stage so far, or None for a stage that was cancelled."""


def stage_times(race: Race) -> list[StageTime]:
    """Return every driver's time on a finished stage, quickest first."""
    slowest = max(car.race_time or 0.0 for car in race.competitors)
    times = []
    for car in race.competitors:
        elapsed = (car.finish_time or race.time) - car.start_time
        time = car.race_time or max(slowest, elapsed) + RETIREMENT_S + car.penalty_s
        tyres = "" if car.vehicle.spec.is_hover else car.vehicle.spec.tyre_kind.table.base
        times.append(
            StageTime(name=car.entry.name, time=rounded_time(time), retired=not car.race_time, tyres=tyres)
        )
    return sorted(times, key=lambda row: row.time)


def _time_of(driver: str, stage: list[StageTime]) -> StageTime | None:
    return next((row for row in stage if row.name == driver), None)


class Rally(Event):
    """One playthrough of a rally, with its results so far.

    A rally stores its own list of legs, so editing the cup does not affect a rally in progress.
    """

    legs: list[Annotated[list[Name], Field(min_length=1)]] = Field(min_length=1)
    """The level ids of the rally's stages, grouped into legs. A service comes before each leg."""
    service: Service = Service()
    """The tyres, torque split and tuning that the player chose at the latest service stop."""
    serviced: Whole = Field(0, ge=0)
    """The latest leg (group of stages) for which the player has serviced the car.

    Legs are counted from 1, and 0 means that there has been no service yet.
    """
    starts: Whole = Field(0, ge=0)
    """Number of times that the player has started the current stage."""
    stages: list[list[StageTime]] = Field([])
    """The drivers' times on each completed stage. Empty for a stage whose level was missing."""

    @property
    def levels(self) -> list[str]:
        """The level id of every stage, in order."""
        return [name for leg in self.legs for name in leg]

    @property
    def results(self) -> list[list[StageTime]]:
        return self.stages

    @property
    def over(self) -> bool:
        return len(self.stages) >= len(self.levels)

    @property
    def leg(self) -> int:
        """The index of the leg that contains the next stage, or of the last leg if the rally is over."""
        stages_by_leg_end = accumulate(len(leg) for leg in self.legs[:-1])
        return sum(1 for count in stages_by_leg_end if count <= len(self.stages))

    @property
    def service_open(self) -> bool:
        """Whether the player may adjust the car now, which is allowed only before a leg's first start."""
        return not self.starts and len(self.stages) == sum(map(len, self.legs[: self.leg]))

    @property
    def service_due(self) -> bool:
        """Whether the player must still complete the service before the current leg."""
        return self.service_open and self.serviced <= self.leg

    def standings(self) -> list[OverallRow]:
        """Return the overall standings, lowest total time first.

        A tie goes to the driver who was quicker on the first stage where their times differ.
        """
        rows = []
        for name in self.drivers:
            times = [_time_of(name, stage) for stage in self.stages]
            total = sum(row.time for row in times if row)
            rows.append(OverallRow(name, rounded_time(total), times))
        return sorted(rows, key=lambda row: (row.total, [stage.time for stage in row.stages if stage]))

    @property
    def place(self) -> int:
        return [row.name for row in self.standings()].index(YOU) + 1

    def after(self, times: list[StageTime]) -> "Rally":
        """Return a copy of the rally with `times` added as its next stage."""
        return self.changed(stages=[*self.stages, times], starts=0)

    def rival_services(self, catalog: Catalog, leg: Sequence[Level]) -> list[Service]:
        """Return the car setup that each opponent chooses for the current leg (group of stages).

        `leg` lists the levels of that leg's stages.
        """
        return sensible_services(catalog, self.car, leg, self.opponents, f"{self.seed} {self.leg}")

    def next_stage(self, catalog: Catalog, level: Level, leg: Sequence[Level], assists: str) -> RaceConfig:
        """Return the race config for the next stage, which is on `level`.

        `leg` lists all the levels of the current leg. A circuit is raced for one lap.
        """
        own, *rivals = (
            setup_on(level, catalog, self.car, service.spec(catalog, self.car))
            for service in (self.service, *self.rival_services(catalog, leg))
        )
        return RaceConfig(
            catalog=catalog,
            level=level,
            car=self.car,
            rules=Rules(1),
            opponents=self.opponents,
            seed=self.seed,
            assists=assists,
            skill=self.skill,
            mode=defaults().rally_mode,
            regulations=STAGE_REGULATIONS,
            fixed_setups=[own],
            rival_setups=rivals,
        )


class _RalliesFile(Schema):
    rallies: dict[str, Rally] = Field({})
    best: BestPlaces = Field({})
    """The player's best final place, by the rally's cup id and then by AI difficulty."""


class Rallies:
    """The player's saved progress and best final places in each rally."""

    def __init__(self, report: Report) -> None:
        self.store = Store(home_folder() / "rallies.toml", _RalliesFile, report)

    def rally(self, cup: str) -> Rally | None:
        """Return a cup's current or most recently finished rally, or None if there is none."""
        return self.store.value.rallies.get(cup)

    def best(self, cup: str, earlier: dict[str, int] | None = None) -> dict[str, int]:
        """Return the player's best final place in the rally with id `cup`, for each AI difficulty.

        `earlier` holds the player's best places from running the same cup as a points championship. They
        count too.
        """
        best = dict(earlier or {})
        for skill, place in self.store.value.best.get(cup, {}).items():
            best[skill] = min(place, best.get(skill, place))
        return best

    def keep(self, cup: str, rally: Rally, given_up: Rally | None = None) -> None:
        """Save a rally, and record the player's final place if the rally is over.

        The place is recorded only if more than half of the stages were actually run.

        The stored rally is not replaced if that would lose a stage's results, such as those saved by another
        running copy of the game. `given_up` is a rally that the player has abandoned, so its results may be
        overwritten.
        """

        def change(file: _RalliesFile) -> _RalliesFile:
            best = file.best
            stages_run = [stage for stage in rally.stages if stage]
            if rally.over and len(stages_run) > len(rally.stages) / 2:
                best = with_place(best, cup, rally)
            if may_replace(file.rallies.get(cup), rally, given_up):
                return _RalliesFile(rallies=file.rallies | {cup: rally}, best=best)
            return _RalliesFile(rallies=file.rallies, best=best)

        self.store.change(change)
