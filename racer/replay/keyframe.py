"""Keyframes: JSON snapshots of one car and of the movable props, stored in a replay.

A rerun, which drives the recorded inputs again, starts from a keyframe.
"""

import json
from dataclasses import dataclass, fields, is_dataclass
from functools import cached_property
from typing import Any, NamedTuple

from racer.files.faults import PLUGIN_ERRORS
from racer.race.competitor import Competitor
from racer.race.race import Race
from racer.replay.part_keyframe import PartKeyframer, load_part_keyframe
from racer.replay.plain_data import from_plain, to_plain
from racer.track.level_schema import LOOSE_PROPS
from racer.vehicle.rigid_body import Motion
from racer.vehicle.state_saving import State

MAX_VALUE = 1e9
"""Maximum absolute value of a number in a valid keyframe."""
_AT_REST = (0.0, 0.0, 0.0, 0.0)
"""The angle, x and y velocity and spin rate of a prop that has not been hit."""


class RollingStart(NamedTuple):
    """Where and how fast to start a car that is already moving, instead of on the grid.

    `speed` is in m/s. `distance` is how far along the route the car is, in metres.
    """

    x: float
    y: float
    heading: float
    speed: float
    distance: float


def first_keyframe(rolling_start: RollingStart | None) -> str:
    """Return the keyframe of a new car at tick 0. The car is on the grid unless `rolling_start` is given."""
    return json.dumps({"ticks": 0, "car": {}, "parts": {}, "props": [], "rolling_start": rolling_start})


@dataclass
class Keyframe:
    """A copy of one car's state. Making its JSON takes longer than copying it, and can be done later."""

    race_ticks: int
    car: State
    parts: dict[str, tuple[PartKeyframer, State]]
    moved_props: dict[int, Motion]

    @cached_property
    def data(self) -> dict[str, Any] | None:
        """The keyframe as JSON data, or None if a part's state cannot be stored."""
        try:
            return {
                "ticks": self.race_ticks,
                "car": to_plain(self.car),
                "parts": {position: part.capture(state) for position, (part, state) in self.parts.items()},
                "props": [[number, *motion] for number, motion in self.moved_props.items()],
            }
        except PLUGIN_ERRORS:
            # Inspecting a plugin's objects runs the plugin's code, and a recording must not stop a race.
            return None

    def text(self) -> str | None:
        """Return `data` as one line of JSON, or None if it cannot be stored."""
        try:
            return json.dumps(self.data, separators=(",", ":"), allow_nan=False) if self.data else None
        except ValueError:
            # JSON has no nan or infinity.
            return None


class Keyframer:
    """Captures keyframes of one car: snapshots from which a replay can be driven again."""

    def __init__(self, race: Race, competitor: Competitor) -> None:
        self._race = race
        self._competitor = competitor
        self._parts: dict[str, PartKeyframer] = {}
        self._unmoved = [(*p.at, *_AT_REST) for p in race.level.file.props if p.kind in LOOSE_PROPS]

    def capture(self) -> Keyframe | None:
        """Return the car's current state, or None if a part's state is too large or cannot be read."""
        race = self._race
        vehicle = self._competitor.vehicle
        fresh = race.ticks == 0
        try:
            for position, host in vehicle.hosts.items():
                if position not in self._parts or self._parts[position].wanted is not host.wanted:
                    self._parts[position] = PartKeyframer(host, vehicle.spec.facts, fresh)
                if self._parts[position].has_outgrown:
                    return None
            car = self._competitor.save_state()
        except PLUGIN_ERRORS:
            return None
        states = car["vehicle"].pop("hosts")
        parts = {position: (self._parts[position], state) for position, state in states.items()}
        motions = enumerate(race.world.loose_motions)
        moved = {number: motion for number, motion in motions if motion != self._unmoved[number]}
        return Keyframe(race.ticks, car, {} if fresh else parts, moved)


def load_keyframe(race: Race, text: str) -> None:
    """Restore the car and props saved in the keyframe JSON `text`, into a new race with one car.

    Bad data can raise any of Python's built-in errors.
    """
    data = json.loads(text)
    competitor = race.player
    vehicle = competitor.vehicle
    fresh = competitor.save_state()
    parts = fresh["vehicle"].pop("hosts")
    state = _validated(from_plain(data["car"]), fresh, "car")
    state["vehicle"]["hosts"] = parts
    for part in parts.values():
        if isinstance(part["attributes"], str):
            # The part cannot be copied. It has not run yet, so a reset is enough.
            part["swaps"] = None
    competitor.load_state(state)
    for position, host in vehicle.hosts.items():
        if position in data["parts"]:
            load_part_keyframe(host, data["parts"][position])
    for prop, *motion in data["props"]:
        race.world.move_prop(prop, _validated(tuple(motion), (0.0,) * 6, "props"))
    race.set_clock(_validated(data["ticks"], 0, "ticks"))
    if data.get("rolling_start"):
        start = RollingStart(*_validated(data["rolling_start"], [0.0] * 5, "rolling_start"))
        vehicle.place(start.x, start.y, start.heading, start.speed)
        if competitor.progress:
            competitor.progress.restart(start.distance, start.x, start.y)


def _validated(value: Any, model: Any, name: str) -> Any:
    """Return `value` if it has the same types and structure as `model`, or else raise `ValueError`.

    A key that a dict lacks is filled in from `model`. `name` is used in the error message.
    """
    if isinstance(value, int | float) and (model is None or isinstance(model, int | float)):
        if abs(value) <= MAX_VALUE:
            return value
    elif model is None and (value is None or isinstance(value, str)):
        return value
    elif type(value) is type(model):
        if isinstance(model, dict):
            return {
                key: _validated(value[key], default, key) if key in value else default
                for key, default in model.items()
            }
        if is_dataclass(model):
            for field in fields(model):
                _validated(getattr(value, field.name), getattr(model, field.name), field.name)
        if not (isinstance(model, list | tuple) and model):
            return value
        if len(value) == len(model):
            return type(model)(_validated(*pair, name) for pair in zip(value, model, strict=True))
    raise ValueError(f"'{name}' has an invalid value")
