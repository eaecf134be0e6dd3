"""Rallies: stages in legs, won on overall time, and saved after each stage and each service."""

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
from racer.session.race_config import RaceConfig
from racer.session.regulations import Regulations
from racer.track.level import Level

RESTART_S = REWIND_S = 10.0
"""The penalty for each start of a stage after the first, and for each rewind."""
RETIREMENT_S = 60.0
"""A car that does not finish is given the slowest time and this much more."""
STAGE_REGULATIONS = Regulations("a rally stage")


class StageTime(Schema):
    """One driver's time on one stage, with any penalties."""

    name: Text
    time: float = Field(ge=0)
    retired: bool = False
    tyres: Text = ""


class OverallRow(NamedTuple):
    """One driver's line of the overall table."""

    name: str
    total: float
    stages: list[StageTime | None]
    """None for one that was cancelled."""


def stage_times(race: Race) -> list[StageTime]:
    """The times of a stage that is over, from the quickest."""
    slowest, times = max(car.race_time or 0.0 for car in race.competitors), []
    for car in race.competitors:
        ran = (car.finish_time or race.time) - car.start_time
        time = car.race_time or max(slowest, ran) + RETIREMENT_S + car.penalty_s
        tyres = "" if car.vehicle.spec.is_hover else car.vehicle.spec.tyre_kind.table.base
        times.append(
            StageTime(name=car.entry.name, time=round(time, 2), retired=not car.race_time, tyres=tyres)
        )
    return sorted(times, key=lambda row: row.time)


class Rally(Event):
    """A rally under way. It keeps its own list of legs, so a change to the cup cannot upset it."""

    legs: list[Annotated[list[Name], Field(min_length=1)]] = Field(min_length=1)
    """The levels of each."""
    service: Service = Service()
    """The player's latest choices."""
    serviced: Whole = Field(0, ge=0)
    """How many legs' services the player has left."""
    starts: Whole = Field(0, ge=0)
    """How many times the player has started the stage that is due."""
    stages: list[list[StageTime]] = Field([])
    """The times of each that has been run. One whose level was gone has none."""

    @property
    def levels(self) -> list[str]:
        """The level of every stage, in order."""
        return [name for leg in self.legs for name in leg]

    @property
    def results(self) -> list[list[StageTime]]:
        return self.stages

    @property
    def over(self) -> bool:
        return len(self.stages) >= len(self.levels)

    @property
    def leg(self) -> int:
        """The index of the leg whose stage is due, or else of the last leg."""
        return sum(end <= len(self.stages) for end in accumulate(map(len, self.legs[:-1])))

    @property
    def service_open(self) -> bool:
        """Whether the car may be worked on, which it may until the first start of a leg."""
        return not self.starts and len(self.stages) == sum(map(len, self.legs[: self.leg]))

    @property
    def service_due(self) -> bool:
        """Whether the player has yet to go through this leg's service."""
        return self.service_open and self.serviced <= self.leg

    def standings(self) -> list[OverallRow]:
        """The overall table. A tie goes to the quicker on the earlier stage."""
        rows = []
        for name in self.drivers:
            own = [next((row for row in stage if row.name == name), None) for stage in self.stages]
            rows.append(OverallRow(name, round(sum(row.time for row in own if row), 2), own))
        return sorted(rows, key=lambda row: (row.total, [stage.time for stage in row.stages if stage]))

    @property
    def place(self) -> int:
        return [row.name for row in self.standings()].index(YOU) + 1

    def after(self, times: list[StageTime]) -> "Rally":
        """A copy with one more stage run."""
        return self.changed(stages=[*self.stages, times], starts=0)

    def rival_services(self, catalog: Catalog, leg: Sequence[Level]) -> list[Service]:
        """Each opponent's choices for this leg, whose levels are given."""
        return sensible_services(catalog, self.car, leg, self.opponents, f"{self.seed} {self.leg}")

    def next_stage(self, catalog: Catalog, level: Level, leg: Sequence[Level], assists: str) -> RaceConfig:
        """The config of the stage that is due, which is on `level`. A circuit is one lap."""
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
    """The best final place in each rally, at each skill."""


class Rallies:
    """The player's progress in each cup that is a rally."""

    def __init__(self, report: Report) -> None:
        self.store = Store(home_folder() / "rallies.toml", _RalliesFile, report)

    def rally(self, cup: str) -> Rally | None:
        """The rally that is under way, or that was last finished."""
        return self.store.value.rallies.get(cup)

    def best(self, cup: str, earlier: dict[str, int] | None = None) -> dict[str, int]:
        """The best final place at each skill, counting any `earlier` places from the cup's seasons."""
        own, earlier = self.store.value.best.get(cup, {}), earlier or {}
        return earlier | {skill: min(place, earlier.get(skill, place)) for skill, place in own.items()}

    def keep(self, cup: str, rally: Rally, given_up: Rally | None = None) -> None:
        """Save a rally, unless that would erase a stored stage which is not in the rally `given_up`.

        A rally earns a trophy only if most of its stages were run.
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
