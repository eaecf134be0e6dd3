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
    """The conditions of a scored race. Only scores with equal keys are compared."""

    mode: Text
    level: Text
    car: Text
    car_class: Text
    laps: Whole = 0
    """Number of laps in the race, or 0 if the race has no lap limit."""
    rivals: Text = ""
    """The number and skill of the rivals, such as "3 hard", or "" if there were none."""
    version: Text
    """A hash of the mode, the level, the stock car and the handling version when the score was set.

    A change to any of them gives a different key, so later scores start a new record.
    """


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
    """Return the key under which the score of a race is stored. The race's mode must be a plugin's.

    `stock` is the player's car with no setup.
    """
    mode = config.race_parts()["mode"]
    rules = config.mode_rules()
    route = config.level.route
    laps = 0
    if rules and rules.laps and route and route.closed:
        laps = rules.laps
    rivals = ""
    if config.opponents:
        rivals = f"{config.opponents} {config.skill}"
        if config.rivals:
            variants = [rival.variant for rival in config.rival_cars() if rival.variant]
            rivals = ", ".join([rivals, "mixed", *variants])
    return ScoreKey(
        mode=mode.spec.id,
        level=course_of(config.level),
        car=stock.id,
        car_class=car_class,
        laps=laps,
        rivals=rivals,
        version=_version(mode, config.level, stock),
    )


def beats(score: float, other: float, lowest_wins: bool) -> bool:
    """Return whether `score` is strictly better than `other`."""
    return score < other if lowest_wins else score > other


def score_medal(score: float, targets: Sequence[float], lowest_wins: bool) -> str:
    """Return the best medal that a score earns, or "" for none.

    `targets` has the scores needed for gold, silver and bronze, in that order.
    """
    for medal, target in zip(MEDALS, targets, strict=False):
        if not beats(target, score, lowest_wins):
            return medal
    return ""


class ScoreRecords:
    """The stored best scores.

    When a mode, a level, a car or the handling model changes, new scores start a new record and the old
    record is kept.
    """

    def __init__(self, report: Report) -> None:
        # Format 2 has the same keys as format 1. Only the digest in `version` differs.
        self.store = Store(home_folder() / "scores.toml", _ScoresFile, report, [dict])

    @property
    def stored(self) -> list[ScoreRecord]:
        """Every score record, including outdated ones, oldest first."""
        return list(self.store.value.scores)

    def best(self, key: ScoreKey) -> ScoreRecord | None:
        """Return the score record for `key`, or None if there is none."""
        return next((record for record in self.store.value.scores if record.key == key), None)

    def upgrade_keys(self, mode: ConfiguredPart, level: Level, stock: CarSpec) -> None:
        """Upgrade the scores for a mode, level and car from version 1 of the file format.

        That format computed the hash in `ScoreKey.version` differently. Replacing the old hash with the
        current one lets new scores be compared with the stored ones.
        """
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
        """Save a score record, unless an equal or better score has the same key."""

        def change(file: _ScoresFile) -> _ScoresFile:
            for stored in file.scores:
                if stored.key == record.key and not beats(record.score, stored.score, lowest_wins):
                    return file
            others = [stored for stored in file.scores if stored.key != record.key]
            return _ScoresFile(scores=[*others, record])

        self.store.change(change)
