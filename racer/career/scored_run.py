"""One run in a scored mode: its medal targets, its record, and whether its score may stand."""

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
    """The record keeping of a race in a scored mode, in which the player drives `vehicle`."""

    def __init__(self, config: RaceConfig, vehicle: Vehicle, records: ScoreRecords) -> None:
        super().__init__()
        self._config, self._records = config, records
        self._stock, self._mode = config.own_spec(), config.race_parts()["mode"]
        runner, rules = config.mode_runner(vehicle.spec), config.mode_rules()
        self.lowest_wins = rules is not None and rules.ranking == "low"
        self.targets = runner.medals(vehicle) if runner else []
        """The scores for gold, silver and bronze, if the mode has medals."""
        self.faults = runner.early_faults if runner else []
        """Any that the mode raised when it was asked for them."""
        self.improved = self._finished = False
        records.upgrade_keys(self._mode, config.level, self._stock)
        self._enter(next(iter(CLASSES)))
        self._check_class(vehicle.spec)
        if self._mode.values != configure_part(self._mode.spec).values:
            self.invalidate(CHANGED_MODE)
        if config.driver:
            self.invalidate(PLUGIN_DRIVER)

    def _enter(self, car_class: str) -> None:
        self.key = score_key(self._config, self._stock, car_class)
        self.record = self._records.best(self.key)
        """The one that stood before this run."""

    def allows(self, spec: CarSpec) -> bool:
        """Whether the run stays in its class after its car is changed to `spec`."""
        return class_of(self._stock, spec) in (STOCK, self.key.car_class)

    def _check_class(self, spec: CarSpec) -> None:
        """Move the run to the loosest class that its car has needed at any time."""
        order = list(CLASSES)
        if not (car_class := class_of(self._stock, spec)):
            self.invalidate(CHANGED)
        elif order.index(car_class) > order.index(self.key.car_class):
            self._enter(car_class)

    def invalidate(self, reason: str) -> None:
        """Stop the run from setting a record, unless it has already finished."""
        if not self._finished:
            super().invalidate(reason)

    def medal(self, score: float) -> str:
        """The best medal that a score earns, or "" for none."""
        return score_medal(score, self.targets, self.lowest_wins)

    def after_step(self, race: Race, events: list[RaceEvent]) -> None:
        """Watch for changes, and keep the score at the finish if it beats the record."""
        player, host = race.player, race.hosts["mode"]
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
        to_beat = self.record.score if self.record else None if self.lowest_wins else 0.0
        if not self.no_record_reason and (to_beat is None or beats(player.score, to_beat, self.lowest_wins)):
            self.improved = True
            record = ScoreRecord(
                key=self.key,
                score=round(player.score, 4),
                medal=self.medal(player.score),
                assists=self._config.assists,
                date=str(date.today()),
            )
            self._records.keep(record, self.lowest_wins)
