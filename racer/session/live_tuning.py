"""Live tuning: changing the player's car in a running race.

The player can edit the car in the garage, or switch between two setups.
"""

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
    """Manages the two car setups, A and B, that a player can edit and switch between during a race.

    Setup A starts as the one in the `RaceConfig`, and setup B as the stock car. Edits survive a restart of
    the race.
    """

    session: RaceSession
    timing: AbTiming

    def __init__(self, config: RaceConfig) -> None:
        self.slots = (SetupSlot("A", [_latest(setup) for setup in config.setups]), SetupSlot("B"))
        self.slot = self.slots[0]
        """The setup that is on the car."""
        self.comparing = False
        """Whether the player has switched setups at least once."""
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
        """The name by which a setup file refers to the player's car."""
        return car_name(self._config.catalog, self._config.car)

    @property
    def has_both_laps(self) -> bool:
        """Whether setups A and B each have a best lap that was recorded."""
        return all(slot.best and slot.recorded for slot in self.slots)

    def start(self, *players: Driver) -> RaceSession:
        """Start and return a new session, as `RaceConfig.start` does, with A/B timing attached."""
        session = self.config.start(*players)
        self.session = session
        self.spec = session.race.player.vehicle.spec
        """The requested spec of the player's car, including changes that are waiting for a restart."""
        self.race_parts = self.config.race_parts()
        """The requested driver and mode of the race, including changes that are waiting for a restart."""
        self.stock = self.resolve([])
        self.waiting = []
        self._watch_data_files()
        self.timing = AbTiming(session.race, self.slot)
        session.observers.append(self.timing)
        return session

    def resolve(self, setups: list[TomlDocument]) -> CarSpec:
        """Return the spec of the player's car with `setups` applied."""
        return self._config.own_spec(setups)

    @property
    def tuned(self) -> CarSpec:
        """The player's car spec, with any plugin driver and game mode added to it as parts.

        It therefore holds everything that a setup can change.
        """
        return with_race_parts(self.spec, self.race_parts)

    def _check_mode(self, regulations: Regulations) -> None:
        """Raise `InputError` if the setup changes a mode's values in a way that `regulations` forbids."""
        usual = replace(self.config, setups=[]).race_parts()
        requested = self.config.race_parts()
        if "mode" in usual:
            regulations.enforce(
                with_race_parts(self.stock, {"mode": usual["mode"]}),
                with_race_parts(self.stock, {"mode": requested["mode"]}),
            )

    def _apply(self) -> None:
        race = self.session.race
        spec = self.resolve(self.slot.setups)
        if regulations := self._config.regulations:
            regulations.enforce(self.stock, spec)
            self._check_mode(regulations)
        # `race_parts` can raise, so call it before anything is changed.
        self.race_parts = self.config.race_parts()
        self.spec = spec
        self.waiting = race.refit(race.player, self.spec)
        self.timing.use(self.slot, self.spec, fully_applied=not self.waiting)
        self.waiting += self.session.refit_race_parts(self.race_parts)
        self._watch_data_files()

    def _change(self, change: Callable[[SetupSlot], None]) -> None:
        """Apply `change` to the active setup. If the result is invalid, undo it and raise `InputError`."""
        slot = self.slot
        before = list(slot.layers), deepcopy(slot.edits), slot.name
        try:
            change(slot)
            self._apply()
        except InputError:
            slot.layers, slot.edits, slot.name = before
            raise

    def fit(self, position: str, part: str, preset: str | None = None) -> None:
        """Fit a part at `position`, discarding the garage's earlier edits to that position."""

        def change(slot: SetupSlot) -> None:
            slot.edits.setdefault("parts", {})[position] = {"part": part, "preset": preset}

        self._change(change)

    def set(self, position: str, name: str, value: Value | None) -> None:
        """Set the parameter `name` of the part at `position`, in the active setup.

        If `position` is "car", `name` is instead a setting of the car itself, from `CAR_KEYS`. A `value` of
        None removes the earlier edit.
        """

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
        """Replace the active setup with the setup file at `path`, or with the stock car if `path` is None."""

        def change(slot: SetupSlot) -> None:
            slot.layers = [TomlDocument.read(path)] if path else []
            slot.edits = {}
            slot.name = name

        self._change(change)
        self._stamps = self._setup_stamps()

    def save(self, name: str) -> Path:
        """Save the differences from the stock car as a setup file, load that file, and return its path."""
        loaded = [layer.path for layer in self.slot.layers]
        saved = save_setup(name, self.car_name, differences(self.stock, self.tuned), loaded)
        self.load(saved.path, saved.name)
        return saved.path

    def save_edits(self) -> list[str]:
        """Save each setup that has unsaved garage edits as "Last edits A" or "B". Return the saved names."""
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
        """Switch the car from setup A to setup B, or from B to A."""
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
        """Update the list of data files to watch for changes: those that the parts' parameters refer to.

        This includes files that were chosen by a command-line flag or in the garage.
        """
        values = (value for part in self.tuned.parts.values() for value in part.values.values())
        files = [value.path for value in values if isinstance(value, DataFile) and value.path]
        if files != self._data_files:
            self._data_files = files
            self._stamps = self._setup_stamps()

    def setup_files_changed(self) -> bool:
        """Return whether a setup or data file has changed since it was loaded, or since the last call."""
        before = self._stamps
        self._stamps = self._setup_stamps()
        return before != self._stamps

    def rebuild(self) -> None:
        """Read the setups and cars again, and refit every car. A bad file raises `InputError`."""
        race = self.session.race
        for slot in self.slots:
            slot.layers = [TomlDocument.read(layer.path) if layer.path else layer for layer in slot.layers]
        others = [competitor for competitor in race.competitors if competitor is not race.player]
        for competitor, entry in zip(others, self._config.other_entries(), strict=True):
            race.refit(competitor, entry.spec)
        self.stock = self.resolve([])
        self._apply()


def _latest(setup: TomlDocument) -> TomlDocument:
    """Return a setup read again from its file, which may have been saved while a menu was open."""
    if setup.path and not setup.within and setup.path.is_file():
        return TomlDocument.read(setup.path)
    return setup
