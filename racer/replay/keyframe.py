"""Keyframes: JSON snapshots of one car and of the movable props, stored in a replay.

A rerun, which drives the recorded inputs again, starts from a keyframe.
"""

import json
from dataclasses import fields, is_dataclass
from typing import Any, NamedTuple

from racer.files.faults import PLUGIN_ERRORS
from racer.race.competitor import Competitor
from racer.race.race import Race
from racer.replay.part_keyframe import PartKeyframer, load_part_keyframe
from racer.replay.plain_data import from_plain, to_plain
from racer.track.level_schema import LOOSE_PROPS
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


class Keyframer:
    """Captures keyframes of one car: JSON snapshots from which a replay can be driven again."""

    def __init__(self, race: Race, competitor: Competitor) -> None:
        self._race = race
        self._competitor = competitor
        self._parts: dict[str, PartKeyframer] = {}
        self._unmoved = [(*p.at, *_AT_REST) for p in race.level.file.props if p.kind in LOOSE_PROPS]

    def capture(self) -> str | None:
        """Return the car's current state as one line of JSON, or None if a part's state cannot be stored."""
        race = self._race
        vehicle = self._competitor.vehicle
        fresh = race.ticks == 0
        motions = race.world.loose_motions
        try:
            for position, host in vehicle.hosts.items():
                if position not in self._parts or self._parts[position].wanted is not host.wanted:
                    self._parts[position] = PartKeyframer(host, vehicle.spec.facts, fresh)
                if self._parts[position].has_outgrown:
                    return None
            state = self._competitor.save_state()
            parts = state["vehicle"].pop("hosts")
            data = {
                "ticks": race.ticks,
                "car": to_plain(state),
                "parts": {} if fresh else self._capture_parts(parts),
                "props": [[n, *motion] for n, motion in enumerate(motions) if motion != self._unmoved[n]],
            }
            return json.dumps(data, separators=(",", ":"), allow_nan=False)
        except PLUGIN_ERRORS:
            # Inspecting a plugin's objects runs the plugin's code, and a recording must not stop a race.
            return None

    def _capture_parts(self, states: dict[str, State]) -> dict[str, Any]:
        return {position: self._parts[position].capture(state) for position, state in states.items()}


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
