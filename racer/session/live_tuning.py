"""Live tuning: changes to the player's car in a running race, from the garage or between two setups."""

from collections.abc import Callable
from copy import deepcopy
from dataclasses import replace
from pathlib import Path

from racer.api import DataFile, Value
from racer.catalog.file_watch import Stamps, stamp_files
from racer.catalog.param_validation import plain
from racer.catalog.race_parts import with_race_parts
from racer.catalog.saved_setups import car_name, differences, save_setup, saved_setups
from racer.catalog.setup_file import CAR_KEYS
from racer.files.errors import InputError
from racer.files.toml_document import TomlDocument
from racer.race.driver_interface import Driver
from racer.session.ab_timing import AbTiming
from racer.session.race_config import RaceConfig
from racer.session.race_session import RaceSession
from racer.session.regulations import Regulations
from racer.session.setup_slot import SetupSlot, is_changed
from racer.vehicle.car_spec import CarSpec


class LiveTuning:
    """The player's two setups, and the edits made to them as the car runs. It outlives restarts.

    A starts as the config's setup, and B as the stock car.
    """

    session: RaceSession
    timing: AbTiming

    def __init__(self, config: RaceConfig) -> None:
        self.slots = (SetupSlot("A", [_latest(setup) for setup in config.setups]), SetupSlot("B"))
        self.slot = self.slots[0]
        """The one that is on the car."""
        self.comparing = False
        """B has been tried."""
        self.waiting: list[str] = []
        """The names of the changes that take effect only at a restart."""
        self.assists = config.assists
        self._config = config
        self._data_files: list[Path] = []
        self._stamps = self._setup_stamps()

    @property
    def config(self) -> RaceConfig:
        """The race's config, with the setup that is on the car."""
        return replace(self._config, setups=self.slot.setups, assists=self.assists)

    @property
    def other_slot(self) -> SetupSlot:
        """The setup that is not on the car."""
        return self.slots[1] if self.slot is self.slots[0] else self.slots[0]

    @property
    def car_name(self) -> str:
        """The car, as a setup names it."""
        return car_name(self._config.catalog, self._config.car)

    def start(self, *players: Driver) -> RaceSession:
        """A new session, as from `RaceConfig.start`, with A/B timing."""
        self.session = session = self.config.start(*players)
        self.spec = session.race.player.vehicle.spec
        """The player's car as it has been asked for, including what is waiting."""
        self.race_parts = self.config.race_parts()
        """The race's driver and mode, likewise."""
        self.stock, self.waiting = self.resolve([]), []
        self._watch_data_files()
        self.timing = AbTiming(session.race, self.slot)
        session.observers.append(self.timing)
        return session

    def resolve(self, setups: list[TomlDocument]) -> CarSpec:
        """The player's car with these setups."""
        return self._config.own_spec(setups)

    @property
    def tuned(self) -> CarSpec:
        """The player's car with the race's driver and mode among its parts: all that a setup can change."""
        return with_race_parts(self.spec, self.race_parts)

    def _check_mode(self, regulations: Regulations) -> None:
        """Refuse a setup that changes the values of a plugin's mode, unless the regulations allow it."""
        usual, asked = (replace(self.config, setups=each).race_parts() for each in ([], self.slot.setups))
        if "mode" in usual:
            regulations.enforce(*(with_race_parts(self.stock, {"mode": p["mode"]}) for p in (usual, asked)))

    def _apply(self) -> None:
        race, spec = self.session.race, self.resolve(self.slot.setups)
        if regulations := self._config.regulations:
            regulations.enforce(self.stock, spec)
            self._check_mode(regulations)
        self.spec, self.race_parts = spec, self.config.race_parts()
        self.waiting = race.refit(race.player, self.spec)
        self.timing.use(self.slot, self.spec, fully_applied=not self.waiting)
        self.waiting += self.session.refit_race_parts(self.race_parts)
        self._watch_data_files()

    def _change(self, change: Callable[[SetupSlot], None]) -> None:
        """Change the setup that is on the car. If that cannot be built, nothing changes."""
        slot = self.slot
        before = list(slot.layers), deepcopy(slot.edits), slot.name
        try:
            change(slot)
            self._apply()
        except InputError:
            slot.layers, slot.edits, slot.name = before
            raise

    def fit(self, position: str, part: str, preset: str | None = None) -> None:
        """Fit a part afresh."""
        self._change(
            lambda slot: slot.edits.setdefault("parts", {}).update(
                {position: {"part": part, "preset": preset}}
            )
        )

    def set(self, position: str, name: str, value: Value | None) -> None:
        """Set a parameter, or with the position `car` a key of the car. None takes the edit back."""

        def change(slot: SetupSlot) -> None:
            path = CAR_KEYS[name] if position == "car" else ("parts", position, "params", name)
            table = slot.edits
            for key in path[:-1]:
                table = table.setdefault(key, {})
            table.pop(path[-1], None)
            if value is not None:
                table[path[-1]] = plain(value)

        self._change(change)

    def load(self, path: Path | None, name: str = "") -> None:
        """Put on a saved setup, or with no `path` the stock car."""

        def change(slot: SetupSlot) -> None:
            slot.layers, slot.edits, slot.name = [TomlDocument.read(path)] if path else [], {}, name

        self._change(change)
        self._stamps = self._setup_stamps()

    def save(self, name: str) -> Path:
        """Save what differs from the stock car. From then on, the file is the setup."""
        loaded = [layer.path for layer in self.slot.layers]
        saved = save_setup(name, self.car_name, differences(self.stock, self.tuned), loaded)
        self.load(saved.path, saved.name)
        return saved.path

    def save_edits(self) -> list[str]:
        """Save each setup that has unsaved garage edits, over the last such save. Returns the names."""
        names = []
        for slot in self.slots:
            if is_changed(slot.edits):
                parts = replace(self._config, setups=slot.setups).race_parts()
                data = differences(self.stock, with_race_parts(self.resolve(slot.setups), parts))
                earlier = saved_setups(self.car_name)[0]
                if data:
                    names.append(save_setup(f"Last edits {slot.letter}", self.car_name, data, earlier).name)
        return names

    def flip(self) -> None:
        """Put on the other setup."""
        before = self.slot
        self.slot = self.other_slot
        try:
            self._apply()
        except InputError:
            self.slot = before
            raise
        self.comparing = True

    def _setup_stamps(self) -> Stamps:
        setups = [layer.path for slot in self.slots for layer in slot.layers if layer.path]
        return stamp_files([*setups, *self._data_files])

    def _watch_data_files(self) -> None:
        """Watch the files that the car's parameters name, since a flag or the garage may have named them."""
        values = (value for part in self.tuned.parts.values() for value in part.values.values())
        files = [value.path for value in values if isinstance(value, DataFile) and value.path]
        if files != self._data_files:
            self._data_files = files
            self._stamps = self._setup_stamps()

    def setup_files_changed(self) -> bool:
        """Whether a setup's file has been saved since it was loaded, or since the last call."""
        before, self._stamps = self._stamps, self._setup_stamps()
        return before != self._stamps

    def rebuild(self) -> None:
        """Read the setups and cars again, and refit every car. A bad file raises `InputError`."""
        race = self.session.race
        for slot in self.slots:
            slot.layers = [TomlDocument.read(layer.path) if layer.path else layer for layer in slot.layers]
        others = [competitor for competitor in race.competitors if competitor is not race.player]
        for competitor, spec in zip(others, self._config.other_specs(), strict=True):
            race.refit(competitor, spec)
        self.stock = self.resolve([])
        self._apply()


def _latest(setup: TomlDocument) -> TomlDocument:
    """Return a setup as its file is now, since it may have been saved while a menu was open."""
    if setup.path and not setup.within and setup.path.is_file():
        return TomlDocument.read(setup.path)
    return setup
