"""One run in a scored mode: its medal targets, its record, and whether its score counts."""

from datetime import date

from racer.api import RaceEvent
from racer.career.record_run import CHANGED, PLUGIN_DRIVER, RecordRun
from racer.career.score_records import ScoreRecord, ScoreRecords, beats, score_key, score_medal
from racer.catalog.resolve_car import configure_part
from racer.race.race import Race
from racer.session.race_config import RaceConfig
from racer.session.regulations import CLASSES, STOCK, class_of
from racer.vehicle.car_spec import CarSpec
from racer.vehicle.vehicle import Vehicle

CHANGED_MODE = "changed mode"


class ScoredRun(RecordRun):
    """An observer that saves the player's score if it is a record. `vehicle` is the player's vehicle."""

    def __init__(self, config: RaceConfig, vehicle: Vehicle, records: ScoreRecords) -> None:
        super().__init__()
        self._config = config
        self._records = records
        self._stock = config.own_spec()
        self._mode = config.race_parts()["mode"]
        runner = config.mode_runner(vehicle.spec)
        rules = config.mode_rules()
        self.lowest_wins = rules is not None and rules.ranking == "low"
        self.targets = runner.medals(vehicle) if runner else []
        """The scores for gold, silver and bronze, if the mode has medals."""
        self.faults = runner.early_faults if runner else []
        """The errors that the game mode's code raised when it was asked for its medal scores."""
        self.improved = False
        self._finished = False
        records.upgrade_keys(self._mode, config.level, self._stock)
        self._set_class(next(iter(CLASSES)))
        self._check_class(vehicle.spec)
        if self._mode.values != configure_part(self._mode.spec).values:
            self.invalidate(CHANGED_MODE)
        if config.driver:
            self.invalidate(PLUGIN_DRIVER)

    def _set_class(self, car_class: str) -> None:
        self.key = score_key(self._config, self._stock, car_class)
        self.record = self._records.best(self.key)
        """The best score before this run, or None if there was none."""

    def allows(self, spec: CarSpec) -> bool:
        """Return whether the run would stay in its car class (stock or open) if its car became `spec`."""
        return class_of(self._stock, spec) in (STOCK, self.key.car_class)

    def _check_class(self, spec: CarSpec) -> None:
        """Move the run to a less restrictive car class if its current class does not allow the car `spec`.

        The run never moves back to a stricter class. If no class allows the car, the run can set no record.
        """
        order = list(CLASSES)
        car_class = class_of(self._stock, spec)
        if not car_class:
            self.invalidate(CHANGED)
        elif order.index(car_class) > order.index(self.key.car_class):
            self._set_class(car_class)

    def invalidate(self, reason: str) -> None:
        """Stop the run from setting a record, unless it has already finished."""
        if not self._finished:
            super().invalidate(reason)

    def medal(self, score: float) -> str:
        """Return the best medal that a score earns, or "" for none."""
        return score_medal(score, self.targets, self.lowest_wins)

    def _is_record(self, score: float) -> bool:
        """Return whether `score` is a new record.

        If there is no record yet, any score counts, except that it must be above zero in a mode where the
        highest score wins.
        """
        if self.record:
            return beats(score, self.record.score, self.lowest_wins)
        return self.lowest_wins or score > 0.0

    def after_step(self, race: Race, events: list[RaceEvent]) -> None:
        """Check the mode and the car for changes, and save the final score if it beats the record."""
        player = race.player
        host = race.hosts["mode"]
        if self._finished:
            return
        if host.wanted is not self._mode and host.wanted != self._mode:
            self.invalidate(CHANGED_MODE)
        self._check_car(race)
        if player.finish_time is None and not race.over:
            return
        if player.race_time is None:
            self.invalidate("not finished")
        self._finished = True
        if not self.no_record_reason and self._is_record(player.score):
            self.improved = True
            record = ScoreRecord(
                key=self.key,
                score=round(player.score, 4),
                medal=self.medal(player.score),
                assists=self._config.assists,
                date=str(date.today()),
            )
            self._records.keep(record, self.lowest_wins)
