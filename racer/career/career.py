"""All of the player's stored progress: records, scores, championships, rallies and challenges."""

from contextlib import suppress

from racer.career.challenge_progress import ChallengeProgress
from racer.career.championship import Championships, cups
from racer.career.rally import Rallies
from racer.career.records import REVERSED_SUFFIX, Records
from racer.career.score_records import ScoreRecords
from racer.career.wins import Win, challenge_wins, cup_wins, lap_wins, score_wins
from racer.catalog.catalog import Catalog
from racer.catalog.race_parts import race_part
from racer.catalog.resolve_car import resolve_car
from racer.files.errors import InputError
from racer.files.user_store import Report
from racer.track.level import Level
from racer.vehicle.car_spec import CarSpec


class Career:
    """The five stores of the player's progress. Creating a `Career` upgrades files of an older format."""

    def __init__(self, catalog: Catalog, report: Report) -> None:
        self.records = Records(report)
        self.scores = ScoreRecords(report)
        self.championships = Championships(report)
        self.rallies = Rallies(report)
        self.challenges = ChallengeProgress(report, catalog.found)
        self._upgrade_keys(catalog)

    def _upgrade_keys(self, catalog: Catalog) -> None:
        """Convert the keys of lap records and scores that were saved in file format 1.

        This runs at startup, because a format 1 key can no longer be recognised once one of the car's parts
        is edited. Keys for a car or a plugin that is only ever named on the command line are converted when
        it is first raced.
        """
        if self.records.store.is_old_format:
            for course, car in {(record.level, record.car) for record in self.records.stored}:
                with suppress(InputError):
                    _, stock = _level_and_car(catalog, course, car)
                    self.records.upgrade_keys(stock)
        if self.scores.store.is_old_format:
            keys = [record.key for record in self.scores.stored]
            for course, car, mode in {(key.level, key.car, key.mode) for key in keys}:
                with suppress(InputError):
                    level, stock = _level_and_car(catalog, course, car)
                    self.scores.upgrade_keys(race_part(catalog, "mode", mode), level, stock)

    def runs_as_rally(self, cup: str) -> bool:
        """Return whether the cup with id `cup` is run as a timed rally, not as a points championship.

        A cup whose definition has `legs` is a rally, except while the player has an unfinished points season
        in that cup.
        """
        season = self.championships.season(cup)
        has_season = season is not None and bool(season.rounds) and not season.over
        return bool(cups()[cup].legs) and not has_season

    def wins(self) -> list[Win]:
        """Return every medal and trophy that the player has won."""
        return [
            *lap_wins(self.records),
            *cup_wins(self.championships, self.rallies),
            *score_wins(self.scores),
            *challenge_wins(self.challenges),
        ]

    def save_pending(self) -> None:
        """Try again to save any change whose save failed."""
        for each in (self.records, self.scores, self.championships, self.rallies, self.challenges):
            each.store.save_pending()


def _level_and_car(catalog: Catalog, course: str, car: str) -> tuple[Level, CarSpec]:
    level = catalog.level(course.removesuffix(REVERSED_SUFFIX))
    return level, resolve_car(catalog, car, level.main_surface)
