"""Changes the cars of a running race: from saved files, from the garage, and between two setups."""

from collections.abc import Callable
from contextlib import suppress
from copy import deepcopy
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from racer.api import Value
from racer.catalog.file_watch import Stamps, stamp_files
from racer.catalog.param_values import plain
from racer.catalog.resolve_car import resolve_car
from racer.catalog.saved_setups import car_name, differences, save_setup
from racer.catalog.setup_file import CAR_KEYS
from racer.files.errors import InputError, normalize_filename
from racer.files.faults import Fault
from racer.files.toml_document import TomlDocument
from racer.race.driver import Driver
from racer.race.race import Race
from racer.session.config import RaceConfig
from racer.session.lap_trace import LapTrace
from racer.vehicle.car_spec import CarSpec

FLIP_GRACE_S = 2.0
"""A lap still counts for a setup that was put on this soon after the line."""


@dataclass
class SetupSlot:
    """Setup A or B: its files and flags, with the garage's edits on top."""

    letter: str
    layers: list[TomlDocument] = field(default_factory=list)
    edits: dict[str, Any] = field(default_factory=dict)
    name: str = ""
    best: LapTrace | None = None
    timed: CarSpec | None = None
    """The build that set `best`."""

    @property
    def setups(self) -> list[TomlDocument]:
        """All that it lays over the car."""
        return [*self.layers, TomlDocument(self.edits)]


class LiveTuning:
    """It outlives restarts. A starts as the plan's setup, and B as the stock car."""

    race: Race

    def __init__(self, config: RaceConfig) -> None:
        self.sides = (SetupSlot("A", list(config.setups)), SetupSlot("B"))
        self.side = self.sides[0]
        self.comparing = False
        """B has been tried."""
        self.waiting: list[str] = []
        """What has been changed, but takes effect only at a restart."""
        self.assists = config.assists
        self._config = config
        self._stamps = self._look()

    @property
    def config(self) -> RaceConfig:
        """The plan, with the setup that is on the car."""
        return replace(self._config, setups=self.side.setups, assists=self.assists)

    @property
    def car_name(self) -> str:
        """The car, as a setup names it."""
        return car_name(self._config.catalog, self._config.car)

    def title(self, side: SetupSlot) -> str:
        """A few words for a side's setup."""
        edited = any(map(is_changed, [side.edits, *(doc.data for doc in side.layers if not doc.path)]))
        name = side.name or next((normalize_filename(doc.path.stem) for doc in side.layers if doc.path), "")
        return f"{name}, edited" if name and edited else name or ("edited" if edited else "stock")

    def start(self, driver: Driver | None = None, second_player: Driver | None = None) -> Race:
        """A new race."""
        self.race = self.config.start(driver, second_player)
        self.spec = self.race.competitors[-1].vehicle.spec
        """What has been asked for, including what is waiting."""
        self.stock = self._assemble([])
        self.waiting, self._lap, self._lap_started = [], LapTrace(), 0.0
        self._lap_spec: CarSpec | None = self.spec
        self._laps = 0
        self._forget_stale_best()
        return self.race

    def _assemble(self, setups: list[TomlDocument]) -> CarSpec:
        return resolve_car(self._config.catalog, self._config.car, self._config.level.main_surface, setups)

    def _apply(self) -> None:
        player = self.race.competitors[-1]
        self.spec = self._assemble(self.side.setups)
        self.waiting = self.race.refit(player, self.spec)
        if self.race.time - player.lap_started < FLIP_GRACE_S:
            self._lap_spec = player.vehicle.spec
        self._forget_stale_best()

    def _forget_stale_best(self) -> None:
        if self.side.timed != self.spec:
            self.side.best = None

    def _change(self, change: Callable[[SetupSlot], None]) -> None:
        """Change the setup that is on the car. If that cannot be built, nothing changes."""
        side = self.side
        before = list(side.layers), deepcopy(side.edits), side.name
        try:
            change(side)
            self._apply()
        except InputError:
            side.layers, side.edits, side.name = before
            raise

    def fit(self, position: str, part: str, preset: str | None = None) -> None:
        """Fit a part afresh."""
        self._change(
            lambda side: side.edits.setdefault("parts", {}).update(
                {position: {"part": part, "preset": preset}}
            )
        )

    def set(self, position: str, name: str, value: Value | None) -> None:
        """Set a parameter, or with the position `car` a key of the car. None takes the edit back."""

        def change(side: SetupSlot) -> None:
            path = CAR_KEYS[name] if position == "car" else ("parts", position, "params", name)
            table = side.edits
            for key in path[:-1]:
                table = table.setdefault(key, {})
            table.pop(path[-1], None)
            if value is not None:
                table[path[-1]] = plain(value)

        self._change(change)

    def load(self, path: Path | None, name: str = "") -> None:
        """Put on a saved setup, or with no `path` the stock car."""

        def change(side: SetupSlot) -> None:
            side.layers, side.edits, side.name = [TomlDocument.read(path)] if path else [], {}, name

        self._change(change)
        self._stamps = self._look()

    def save(self, name: str) -> Path:
        """Save what differs from the stock car. From then on, the file is the setup."""
        path = save_setup(name, self.car_name, differences(self.stock, self.spec))
        self.load(path, name)
        return path

    def flip(self) -> None:
        """Put on the other setup."""
        before, self.side = self.side, self.sides[self.side is self.sides[0]]
        try:
            self._apply()
        except InputError:
            self.side = before
            raise
        self.comparing = True

    def _look(self) -> Stamps:
        config = self._config
        files = [layer.path for side in self.sides for layer in side.layers if layer.path]
        for car in filter(None, (config.car, config.second_car, *config.rivals)):
            with suppress(InputError):
                files.append(config.catalog.car_path(car))
        return config.catalog.stamps() | stamp_files(files)

    def poll(self) -> bool:
        """Take up any file that has been saved, and say whether one was. A broken one changes nothing."""
        stamps = self._look()
        if stamps == self._stamps:
            return False
        self._stamps, race, catalog = stamps, self.race, self._config.catalog
        race.open_faults.clear()
        try:
            catalog.reload()
            for fault in catalog.faults:
                race.report(fault)
            for side in self.sides:
                side.layers = [
                    TomlDocument.read(layer.path) if layer.path else layer for layer in side.layers
                ]
            for competitor, spec in zip(race.competitors[:-1], self._config.other_specs(), strict=True):
                race.refit(competitor, spec)
            self.stock = self._assemble([])
            self._apply()
        except InputError as error:
            race.report(Fault.caught(error.file.name if error.file else "the setup", error))
        return True

    def after_tick(self) -> None:
        """Time the lap. It counts for a setup only if all of it was driven on that setup, with no fault."""
        race, player, side = self.race, self.race.competitors[-1], self.side
        route = race.level.route
        if route is None:
            return
        if self._lap_spec is not player.vehicle.spec and self._lap_spec != player.vehicle.spec:
            self._lap_spec = None
        if player.lap_started != self._lap_started:
            sound = not self.waiting and not any(host.failed for host in player.vehicle.hosts.values())
            if len(player.laps) > self._laps and self._lap_spec and sound:
                self._lap.add(route.length + 1e-6, player.laps[-1])
                if side.best is None or self._lap.time < side.best.time:
                    side.best, side.timed = self._lap, self.spec
            self._lap, self._lap_spec = LapTrace(), player.vehicle.spec
            self._lap_started, self._laps = player.lap_started, len(player.laps)
        self._lap.add(*self._lap_place())

    def _lap_place(self) -> tuple[float, float]:
        player, route = self.race.competitors[-1], self.race.level.route
        earlier = self._laps * route.length if route else 0.0
        return player.distance - earlier, self.race.refereed_at - player.lap_started

    def delta(self, side: SetupSlot) -> float | None:
        """Seconds behind that side's best lap, at this point of this lap."""
        player, (distance, time) = self.race.competitors[-1], self._lap_place()
        lost = player.finish_time is not None or (player.progress and player.progress.cut) or distance <= 0
        return None if side.best is None or lost else time - side.best.time_at(distance)


def is_changed(data: object) -> bool:
    """Whether a setup's data holds any value."""
    return any(map(is_changed, data.values())) if isinstance(data, dict) else data is not None
