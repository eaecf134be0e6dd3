"""Championships: a few races for points, saved after each."""

from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Annotated, Any, NamedTuple

from pydantic import AfterValidator, Field

from racer.career.event import BestPlaces, Event, may_replace, with_place
from racer.catalog.catalog import Catalog
from racer.files.folders import home_folder
from racer.files.schema import Name, Schema, Text
from racer.files.toml_document import TomlDocument
from racer.files.user_store import Report, Store
from racer.race.results import Result
from racer.race.rules import Rules
from racer.race.teams import YOU
from racer.session.race_config import MAX_OPPONENTS, RaceConfig
from racer.session.regulations import CLASSES, STOCK
from racer.track.level import Level
from racer.track.surfaces import one_of


class Cup(Schema):
    """A championship on offer."""

    name: Text
    description: Text
    car: Name
    opponents: int
    levels: list[Name]
    legs: list[int] = Field([])
    """If it is a rally, the number of stages in each leg."""


class _Cups(Schema):
    points: list[int]
    cups: dict[str, Cup]


@cache
def _shipped() -> _Cups:
    return TomlDocument.read(Path(__file__).with_name("cups_and_points.toml")).parse(_Cups)


def cups() -> dict[str, Cup]:
    """Every championship by id."""
    return _shipped().cups


def points_for(place: int) -> int:
    """The points for a place counted from 1. A car that did not finish has place 0, and scores nothing."""
    points = _shipped().points
    return points[place - 1] if 0 < place <= len(points) else 0


class Standing(NamedTuple):
    """One driver's line of the table."""

    name: str
    points: int
    places: list[int]
    """In each round so far."""


class Season(Event):
    """A championship under way. It keeps its own list of levels, so a change to the cup cannot upset it."""

    levels: list[Name]
    rounds: list[list[Text]] = Field([])
    """The finishers of each round, in order. One whose level was gone has none."""
    car_class: Annotated[str, AfterValidator(lambda name: one_of("class", name, list(CLASSES)))] = STOCK
    setup: dict[str, Any] = Field({})
    """The player's changes to the car, in the open class."""

    @property
    def results(self) -> list[list[str]]:
        return self.rounds

    @property
    def over(self) -> bool:
        return len(self.rounds) >= len(self.levels)

    def standings(self) -> list[Standing]:
        """The table. A tie goes to more wins, then more seconds and so on, then the later race."""
        rows = []
        for name in self.drivers:
            places = [order.index(name) + 1 if name in order else 0 for order in self.rounds]
            rows.append(Standing(name, sum(map(points_for, places)), places))

        def rank(row: Standing) -> tuple[object, ...]:
            places = [place or MAX_OPPONENTS + 2 for place in row.places]
            return -row.points, sorted(places), places[::-1]

        return sorted(rows, key=rank)

    @property
    def place(self) -> int:
        return [row.name for row in self.standings()].index(YOU) + 1

    def after(self, results: list[Result]) -> "Season":
        """A copy with one more round run."""
        finishers = [result.name for result in results if result.finished]
        return self.changed(rounds=[*self.rounds, finishers])

    def next_race(self, catalog: Catalog, level: Level, assists: str) -> RaceConfig:
        """The config of the round that is due, which is on `level`."""
        rules, setups = Rules(level.file.laps), [TomlDocument(self.setup)]
        config = RaceConfig(
            catalog=catalog,
            level=level,
            car=self.car,
            rules=rules,
            opponents=self.opponents,
            setups=setups,
            seed=self.seed,
            rivals=(),
            assists=assists,
            skill=self.skill,
        )
        return replace(config, regulations=CLASSES[self.car_class])


class _ChampionshipsFile(Schema):
    seasons: dict[str, Season] = Field({})
    best: BestPlaces = Field({})
    """The best final place in each cup, at each skill, in the stock class."""
    best_open: BestPlaces = Field({})


def _best_key(car_class: str) -> str:
    return "best" if car_class == STOCK else "best_open"


class Championships:
    """The player's progress in each cup."""

    def __init__(self, report: Report) -> None:
        self.store = Store(home_folder() / "championships.toml", _ChampionshipsFile, report)

    def season(self, cup: str) -> Season | None:
        """The season that is under way, or that was last finished."""
        return self.store.value.seasons.get(cup)

    def best(self, cup: str, car_class: str = STOCK) -> dict[str, int]:
        """The best final place at each skill."""
        return dict(getattr(self.store.value, _best_key(car_class)).get(cup, {}))

    def keep(self, cup: str, season: Season, given_up: Season | None = None) -> None:
        """Save a season, unless that would erase a stored round which is not in the season `given_up`."""

        def change(file: _ChampionshipsFile) -> _ChampionshipsFile:
            update: dict[str, object] = {}
            if season.over and any(season.rounds):
                key = _best_key(season.car_class)
                update[key] = with_place(getattr(file, key), cup, season)
            if may_replace(file.seasons.get(cup), season, given_up):
                update["seasons"] = file.seasons | {cup: season}
            return file.model_copy(update=update)

        self.store.change(change)
