"""Championships: series of races for points, saved after each race."""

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
    """The definition of a championship or a rally, as read from `cups_and_points.toml`."""

    name: Text
    description: Text
    car: Name
    opponents: int
    levels: list[Name]
    legs: list[int] = Field([])
    """For a rally, the number of stages in each leg (group of stages). Empty for a championship."""


class _Cups(Schema):
    points: list[int]
    cups: dict[str, Cup]


@cache
def _shipped() -> _Cups:
    return TomlDocument.read(Path(__file__).with_name("cups_and_points.toml")).parse(_Cups)


def cups() -> dict[str, Cup]:
    """Return the definition of every championship and rally, by id."""
    return _shipped().cups


def points_for(place: int) -> int:
    """Return the points for a place counted from 1. Place 0 means "did not finish" and scores nothing."""
    points = _shipped().points
    return points[place - 1] if 0 < place <= len(points) else 0


class Standing(NamedTuple):
    """One driver's row in the championship standings."""

    name: str
    points: int
    places: list[int]
    """The driver's finishing place in each round so far, or 0 where the driver did not finish."""


class Season(Event):
    """One playthrough of a championship, with its results so far.

    A season stores its own list of levels, so editing the cup does not affect a season in progress.
    """

    levels: list[Name]
    rounds: list[list[Text]] = Field([])
    """Names of each round's finishers, in order. Empty for a round whose level was missing."""
    car_class: Annotated[str, AfterValidator(lambda name: one_of("class", name, list(CLASSES)))] = STOCK
    setup: dict[str, Any] = Field({})
    """The player's changes to the car, as setup data. Only the open class allows changes."""

    @property
    def results(self) -> list[list[str]]:
        return self.rounds

    @property
    def over(self) -> bool:
        return len(self.rounds) >= len(self.levels)

    def standings(self) -> list[Standing]:
        """Return the standings, leader first.

        A tie goes to the driver with more wins, then more second places and so on, and then to the driver who
        placed higher in the latest race.
        """
        rows = []
        for name in self.drivers:
            places = [order.index(name) + 1 if name in order else 0 for order in self.rounds]
            rows.append(Standing(name, sum(map(points_for, places)), places))

        def rank(row: Standing) -> tuple[object, ...]:
            behind_everyone = MAX_OPPONENTS + 2
            places = [place or behind_everyone for place in row.places]
            return -row.points, sorted(places), places[::-1]

        return sorted(rows, key=rank)

    @property
    def place(self) -> int:
        return [row.name for row in self.standings()].index(YOU) + 1

    def after(self, results: list[Result]) -> "Season":
        """Return a copy of the season with `results` added as its next round."""
        finishers = [result.name for result in results if result.finished]
        return self.changed(rounds=[*self.rounds, finishers])

    def next_race(self, catalog: Catalog, level: Level, assists: str) -> RaceConfig:
        """Return the race config for the season's next round. `level` is that round's level."""
        config = RaceConfig(
            catalog=catalog,
            level=level,
            car=self.car,
            rules=Rules(level.file.laps),
            opponents=self.opponents,
            setups=[TomlDocument(self.setup)],
            seed=self.seed,
            rivals=(),
            assists=assists,
            skill=self.skill,
        )
        return replace(config, regulations=CLASSES[self.car_class])


class _ChampionshipsFile(Schema):
    seasons: dict[str, Season] = Field({})
    best: BestPlaces = Field({})
    """The player's best final place in the stock class, by cup id and then by AI difficulty."""
    best_open: BestPlaces = Field({})


def _best_key(car_class: str) -> str:
    return "best" if car_class == STOCK else "best_open"


class Championships:
    """The player's saved season and best final places in each championship (cup)."""

    def __init__(self, report: Report) -> None:
        self.store = Store(home_folder() / "championships.toml", _ChampionshipsFile, report)

    def season(self, cup: str) -> Season | None:
        """Return a cup's current or most recently finished season, or None if there is none."""
        return self.store.value.seasons.get(cup)

    def best(self, cup: str, car_class: str = STOCK) -> dict[str, int]:
        """Return the player's best final place in a cup and car class, for each AI difficulty."""
        return dict(getattr(self.store.value, _best_key(car_class)).get(cup, {}))

    def keep(self, cup: str, season: Season, given_up: Season | None = None) -> None:
        """Save a season, and record the player's final place if the season is over.

        The stored season is not replaced if that would lose a round's results, such as those saved by another
        running copy of the game. `given_up` is a season that the player has abandoned, so its results may be
        overwritten.
        """

        def change(file: _ChampionshipsFile) -> _ChampionshipsFile:
            update: dict[str, object] = {}
            if season.over and any(season.rounds):
                key = _best_key(season.car_class)
                update[key] = with_place(getattr(file, key), cup, season)
            if may_replace(file.seasons.get(cup), season, given_up):
                update["seasons"] = file.seasons | {cup: season}
            return file.model_copy(update=update)

        self.store.change(change)
