"""The best score in each scored mode, for each level, car and class."""

from collections.abc import Sequence

from pydantic import Field

from racer.career import format1
from racer.career.records import course_of
from racer.catalog.fingerprint import (
    HANDLING_VERSION,
    car_fingerprint,
    digest_of,
    level_fingerprint,
    part_fingerprint,
)
from racer.files.folders import home_folder
from racer.files.schema import Schema, Text, Whole
from racer.files.user_store import Report, Store
from racer.session.medal_order import MEDALS
from racer.session.race_config import RaceConfig
from racer.track.level import Level
from racer.vehicle.car_spec import CarSpec, ConfiguredPart


class ScoreKey(Schema):
    """The conditions of a scored race. Only scores with the same are compared."""

    mode: Text
    level: Text
    car: Text
    car_class: Text
    laps: Whole = 0
    """0 where the mode has no last lap."""
    rivals: Text = ""
    """Their number and their skill, if there are any."""
    version: Text
    """A digest of the mode, the level, the stock car and the handling, as they then were."""


class ScoreRecord(Schema):
    """A best score, and the medal that it won, if any."""

    key: ScoreKey
    score: float
    medal: Text = ""
    assists: Text = ""
    date: Text = ""


class _ScoresFile(Schema):
    scores: list[ScoreRecord] = Field([])


def _version(mode: ConfiguredPart, level: Level, stock: CarSpec) -> str:
    return digest_of(
        part_fingerprint(mode), level_fingerprint(level), car_fingerprint(stock), HANDLING_VERSION
    )


def score_key(config: RaceConfig, stock: CarSpec, car_class: str) -> ScoreKey:
    """The key of a race in a plugin's mode, whose player's car with no setup is `stock`."""
    mode, rules = config.race_parts()["mode"], config.mode_rules()
    route, mixed = config.level.route, ", mixed" * bool(config.rivals)
    return ScoreKey(
        mode=mode.spec.id,
        level=course_of(config.level),
        car=stock.id,
        car_class=car_class,
        laps=(rules.laps or 0) if rules and route and route.closed else 0,
        rivals=f"{config.opponents} {config.skill}{mixed}" if config.opponents else "",
        version=_version(mode, config.level, stock),
    )


def beats(score: float, other: float, lowest_wins: bool) -> bool:
    """Whether one score is better than another."""
    return score < other if lowest_wins else score > other


def score_medal(score: float, targets: Sequence[float], lowest_wins: bool) -> str:
    """The best medal that a score earns, or "" for none. The `targets` run from gold to bronze."""
    return next((m for m, at in zip(MEDALS, targets, strict=False) if not beats(at, score, lowest_wins)), "")


class ScoreRecords:
    """The stored scores. A change of mode, level, car or handling starts a new record, and the old stays."""

    def __init__(self, report: Report) -> None:
        # Format 2 has the same keys as format 1. Only the digest in `version` differs.
        self.store = Store(home_folder() / "scores.toml", _ScoresFile, report, [dict])

    @property
    def stored(self) -> list[ScoreRecord]:
        """Every record, current or not, in the order that they were set."""
        return list(self.store.value.scores)

    def best(self, key: ScoreKey) -> ScoreRecord | None:
        """The record to beat."""
        return next((record for record in self.store.value.scores if record.key == key), None)

    def upgrade_keys(self, mode: ConfiguredPart, level: Level, stock: CarSpec) -> None:
        """Give the current `version` to the scores that format 1 stored for the same mode, level and car."""
        old = format1.score_version(mode, level, stock)
        if HANDLING_VERSION != format1.LAST_HANDLING or all(each.key.version != old for each in self.stored):
            return
        version = _version(mode, level, stock)

        def upgraded(record: ScoreRecord) -> ScoreRecord:
            if record.key.version != old:
                return record
            return record.model_copy(update={"key": record.key.model_copy(update={"version": version})})

        self.store.change(lambda file: _ScoresFile(scores=[upgraded(record) for record in file.scores]))

    def keep(self, record: ScoreRecord, lowest_wins: bool) -> None:
        """Save a record, unless its key already has one as good."""

        def change(file: _ScoresFile) -> _ScoresFile:
            if any(
                r.key == record.key and not beats(record.score, r.score, lowest_wins) for r in file.scores
            ):
                return file
            return _ScoresFile(scores=[*(r for r in file.scores if r.key != record.key), record])

        self.store.change(change)
