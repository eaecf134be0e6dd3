"""A race that a program drives, with no window: for scripts, searches and machine learning."""

from collections.abc import Sequence
from copy import deepcopy
from dataclasses import dataclass, replace
from math import isfinite
from os import PathLike, fspath
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from racer.api import Controls, Frame, RaceEvent, RoadPoint
from racer.catalog.catalog import Catalog
from racer.catalog.fingerprint import car_fingerprint, level_fingerprint, part_fingerprint
from racer.catalog.setup_file import flags_setup
from racer.files.errors import InputError, look_up, match_name
from racer.files.faults import Fault
from racer.files.schema import Schema, validate
from racer.race.ai.difficulty_levels import SKILLS
from racer.race.assists import Assists, presets
from racer.race.driver_interface import is_waiting
from racer.race.moved_start import last_start_m, move_start
from racer.race.results import results
from racer.race.road_ahead import road_ahead
from racer.race.rules import FREE_DRIVE
from racer.session.race_config import MAX_OPPONENTS, RaceConfig
from racer.session.race_request import RaceRequest
from racer.track.level_schema import MAX_LAPS
from racer.vehicle.constants import TOP_SPEED
from racer.vehicle.plain_controls import plain_controls
from racer.vehicle.state_saving import State, state_hash

if TYPE_CHECKING:
    from racer.game.view.offscreen_view import OffscreenView

__all__ = ["Fault", "InputError", "RoadPoint", "SavedState", "Simulation"]

_NOT_COPIED = ("_config", "_view", "_session", "_race", "_player", "_assists", "_frame", "_notes")
"""The attributes that `deepcopy` skips. A copy shares the level and the plugins, and rebuilds the rest."""


class _Arguments(Schema):
    opponents: int = Field(ge=0, le=MAX_OPPONENTS)
    laps: int | None = Field(ge=1, le=MAX_LAPS)
    seed: int
    speed: float = Field(ge=-TOP_SPEED, le=TOP_SPEED)
    reverse: bool


class _Start(Schema):
    start_m: float | None = Field(ge=0)


def _from_numpy(number: Any) -> Any:
    """Convert a numpy scalar to a Python number. Return any other value unchanged."""
    return number.item() if hasattr(number, "item") else number


def _conditions_of(config: RaceConfig, assists: str | None) -> dict[str, object]:
    """Return the settings that two simulations must share for one to load the other's saved state.

    The fields of `_Arguments` must match too, but are not included here. Levels, cars and parts are
    represented by fingerprints of their contents, not by their paths.
    """
    parts = {slot: part_fingerprint(part) for slot, part in config.race_parts().items()}
    cars = [config.own_spec(config.setups), *(entry.spec for entry in config.other_entries())]
    return {
        "level": (config.level.id, level_fingerprint(config.level)),
        "car or parts": [car_fingerprint(spec) for spec in cars],
        "driver": parts.get("driver"),
        "mode": (parts.get("mode"), config.rules.jokers),
        "skill": config.skill,
        "assists": assists,
    }


@dataclass(frozen=True)
class SavedState:
    """A snapshot of a simulation, returned by `Simulation.save_state`. The contents are private."""

    _arguments: dict[str, object]
    _values: State
    _events: tuple[RaceEvent, ...]
    _notes: dict[str, Any]


class Simulation:
    """One race with no window. The race begins at the green light, and advances only when `step` is called.

    `level` and `car` are ids or paths. `fit`, `set` and `plugins` are lists of values for the command-line
    flags of the same names. `laps=None` is free driving. `assists` names a preset of driving assists that
    `step` applies to the controls. `speed` is the speed at which every car starts, in gear, in m/s. `driver`
    is a plugin's driver, which replaces the autopilot, and `mode` is a game mode; write each as
    `ID[:PRESET]`. `reverse` races the level backwards. A bad argument raises `InputError`.

    `copy.deepcopy` returns an independent simulation in the same state.
    """

    def __init__(
        self,
        *,
        level: str | PathLike[str] | None = None,
        car: str | PathLike[str] | None = None,
        fit: Sequence[str] = (),
        set: Sequence[str] = (),
        plugins: Sequence[str | PathLike[str]] = (),
        opponents: int = 0,
        skill: str = "medium",
        laps: int | None = 1,
        seed: int = 0,
        assists: str | None = None,
        speed: float = 0.0,
        driver: str | None = None,
        mode: str | None = None,
        reverse: bool = False,
    ) -> None:
        for name, items in (("fit", fit), ("set", set), ("plugins", plugins)):
            if isinstance(items, str | PathLike):
                raise InputError(f"expected a list, such as [{fspath(items)!r}]", key=name)
        numbers = {"opponents": opponents, "laps": laps, "seed": seed, "speed": speed, "reverse": reverse}
        given = validate(_Arguments, {name: _from_numpy(value) for name, value in numbers.items()})
        skill = match_name("skill", skill, SKILLS)
        catalog = Catalog([Path(path).expanduser().resolve() for path in plugins])
        request = RaceRequest(
            level=level,
            reverse=given.reverse,
            car=car,
            setups=[flags_setup(fit, set)],
            mode=mode,
            driver=driver,
            laps=given.laps,
            opponents=given.opponents,
            skill=skill,
            seed=given.seed,
        )
        race_type, config = request.resolve(catalog)
        if race_type.split_screen:
            raise InputError("a simulation has one player", key="mode")
        config.rules = FREE_DRIVE if laps is None else replace(config.rules, countdown_s=0.0)
        if given.opponents and not config.allows_opponents:
            raise InputError("this mode has no opponents", key="opponents")
        self._config = config
        self._given = given
        self._assists_name = None if assists is None else match_name("assists", assists, presets())
        self._conditions = _conditions_of(config, self._assists_name)
        self._view: OffscreenView | None = None
        self.restart()

    def __deepcopy__(self, memo: dict[int, Any]) -> "Simulation":
        twin = object.__new__(type(self))
        memo[id(self)] = twin
        copied = {name: value for name, value in vars(self).items() if name not in _NOT_COPIED}
        vars(twin).update(deepcopy(copied, memo), _config=self._config, _view=None)
        Simulation.restart(twin)
        twin.load_state(self.save_state())
        for fault in self.faults:
            twin._race.report(fault)
        return twin

    def restart(self, seed: int | None = None, start_m: float | None = None) -> None:
        """Restart the race at the green light, with a new `seed` if given. This is quick: no file is read.

        With `start_m`, the player starts that many metres past the start line, or on the nearest clear and
        even road before there. Any opponents start in a line ahead.
        """
        start_m = validate(_Start, {"start_m": _from_numpy(start_m)}).start_m
        if start_m is not None and start_m > self.last_start_m:
            raise InputError(f"{start_m:g} is outside the range 0 to {self.last_start_m:g}", key="start_m")
        if seed is not None:
            self._given = validate(_Arguments, dict(self._given) | {"seed": _from_numpy(seed)})
        given = self._given
        self._detach_view()
        self._session = replace(self._config, seed=given.seed).start()
        self._race = self._session.race
        self._player = self._race.player
        self._assists = Assists(self._assists_name) if self._assists_name else None
        self._arguments = {**self._conditions, **given.model_dump()}
        if start_m is not None:
            move_start(self._race, start_m)
        if given.speed or start_m is not None:
            for competitor in self._race.competitors:
                vehicle = competitor.vehicle
                vehicle.place(vehicle.x, vehicle.y, vehicle.heading, given.speed)
        self._events: list[RaceEvent] = []
        self._frame: Frame | None = None
        self._notes: dict[str, Any] = {}

    def step(self, controls: Controls | None = None, ticks: int = 1) -> Frame:
        """Apply `controls` for `ticks` ticks of 1/120 s each, and return the player's frame.

        If `controls` is None, the simulation's `driver` drives, or the autopilot if there is no driver.
        `controls.shift` and `controls.dial` act in the first tick only.
        """
        if not (controls is None or isinstance(controls, Controls)):
            raise InputError(f"expected a Controls or None, not a {type(controls).__name__}", key="controls")
        if ticks < 1:
            raise InputError(f"{ticks} is less than 1", key="ticks")
        session = self._session
        player = self._player
        autopilot = session.drivers[player.index]
        self._events = []
        self._frame = None
        held = None if controls is None else replace(plain_controls(controls))
        for _ in range(ticks):
            if held is None:
                self._events += session.step()
                continue
            # The autopilot follows the race even when it is not driving, so that it can take over.
            if not is_waiting(autopilot, player, self._race):
                autopilot.drive(player, self._race)
            assisted = self._assists.apply(held, player.vehicle) if self._assists else held
            self._events += session.step({player.index: assisted})
            if held.shift or held.dial:
                held = replace(held, shift=0, dial=0)
        return self.frame

    def autopilot(self) -> Controls:
        """Return the controls that the `driver` or the autopilot would use now. The race is not affected."""
        player = self._player
        driver = self._session.drivers[player.index]
        state = driver.save_state()
        pace = player.pace
        controls = replace(driver.drive(player, self._race))
        driver.load_state(state)
        player.pace = pace
        return controls

    @property
    def frame(self) -> Frame:
        """The player's latest frame."""
        if self._frame is None:
            self._frame = self._race.frame(self._player)
        return self._frame

    @property
    def events(self) -> list[RaceEvent]:
        """The events of the last call to `step`, for every car."""
        return list(self._events)

    @property
    def faults(self) -> list[Fault]:
        """Every plugin fault so far. Loading an earlier state does not remove any."""
        return list(self._race.faults)

    @property
    def finished(self) -> bool:
        """Whether the player has finished or retired, or time is up. Free driving never finishes."""
        return self._player.finish_time is not None or self._race.over

    @property
    def result(self) -> dict[str, Any]:
        """The player's row of the current results, with the same keys as in `racer race --json`."""
        return next(row for row in results(self._race) if row.player).model_dump()

    @property
    def notes(self) -> dict[str, Any]:
        """A dict for your own values, such as a score. A saved state includes it. `restart` empties it."""
        return self._notes

    @property
    def last_start_m(self) -> float:
        """The largest `start_m` that `restart` accepts. If the level has no route, raise `InputError`."""
        level = self._race.level
        if level.route is None:
            raise InputError(f"{level.name} has no route to start on", key="start_m")
        return last_start_m(level.route, len(self._race.competitors))

    def road_ahead(self, metres: float) -> RoadPoint:
        """Return the point on the road's centre line that is `metres` ahead of the player's car.

        If the level has no route, raise `InputError`.
        """
        if self._player.progress is None:
            raise InputError(f"{self._race.level.name} has no route, so there is no road ahead")
        if not isfinite(metres):
            raise InputError(f"{metres} is not a finite number", key="metres")
        return road_ahead(self._player, metres)

    def part(self, position: str) -> Any:
        """Return the live part at `position` on the player's car. You can read and set its attributes."""
        return look_up("position", position, self._player.vehicle.hosts).part

    def render(self) -> NDArray[np.uint8]:
        """Return the game's view of the player's car, as RGB pixels with the shape (360, 640, 3).

        The first call imports pygame. No screen is needed, and the race is not affected.
        """
        from racer.game.view.offscreen_view import OffscreenView

        if not (self._view and self._view.is_attached):
            self._view = OffscreenView(self._session, self._view)
        return self._view.pixels()

    def close(self) -> None:
        """Release the images that `render` keeps. The simulation can still be used."""
        self._detach_view()
        self._view = None

    def _detach_view(self) -> None:
        if self._view and self._view.is_attached:
            self._view.detach()

    def _values(self) -> State:
        return {
            "session": self._session.save_state(),
            "assists": self._assists.save_state() if self._assists else None,
        }

    def save_state(self) -> SavedState:
        """Return a snapshot of every car, part and driver, and of the referee, for `load_state`."""
        return SavedState(self._arguments, self._values(), tuple(self._events), deepcopy(self._notes))

    def load_state(self, state: SavedState) -> None:
        """Restore a state that was saved by this simulation, or by another made with the same arguments.

        A state can be loaded any number of times. A state from a different race raises `InputError`.
        """
        problem = "this is not a state of a simulation with the same arguments"
        if not isinstance(state, SavedState):
            raise InputError(problem, key="state")
        different = [name for name, value in self._arguments.items() if state._arguments.get(name) != value]
        if different:
            raise InputError(f"{problem}; it differs in: {', '.join(different)}", key="state")
        self._detach_view()
        self._session.load_state(state._values["session"])
        if self._assists:
            self._assists.load_state(state._values["assists"])
        self._events = list(state._events)
        self._notes = deepcopy(state._notes)
        self._frame = None

    def state_hash(self) -> str:
        """Return a digest of the whole state. Identical runs on the same machine give equal digests."""
        return state_hash(self._values()) if self._assists else self._session.state_hash()
