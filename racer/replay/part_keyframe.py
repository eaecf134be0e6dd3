"""Saves and loads one part's state in a keyframe, a snapshot from which a replay can be driven again.

The state is the part's dials, its last command, and the attributes that driving has changed. An attribute
that still has the value that `reset` gave it is not stored. A constant therefore comes from the current code
and parameters, and need not be convertible to JSON.
"""

import json
from contextlib import suppress
from typing import Any

from racer.api import CarFacts
from racer.catalog.param_validation import check_value
from racer.files.errors import InputError
from racer.replay.plain_data import NotPlainError, from_plain, to_plain
from racer.vehicle.parts.part_runner import PartHost
from racer.vehicle.parts.part_state import SETTINGS
from racer.vehicle.parts.slots import slot_at
from racer.vehicle.state_saving import SCALARS, State, state_hash

MAX_PART_BYTES = 16_000
"""Maximum size of one part's attributes in one keyframe, in bytes of JSON."""


def _fingerprint(value: Any) -> Any:
    """Return something that is equal for equal values, and that does not change when `value` does."""
    if type(value) in SCALARS:
        return value
    if type(value) is dict and SCALARS.issuperset(map(type, value.values())):
        return value.copy()
    if type(value) is list and SCALARS.issuperset(map(type, value)):
        return value.copy()
    return (state_hash({"": value}),)


class PartKeyframer:
    """Converts the state of one of a car's parts to JSON data, for a replay's keyframes.

    Pass `fresh=True` if the part has not run yet.
    """

    def __init__(self, host: PartHost, car: CarFacts, fresh: bool) -> None:
        self.wanted = host.wanted
        self._host = host
        if fresh:
            unused = host
        else:
            unused = PartHost(host.position, host.wanted, car, lambda fault: None)
            # Use the same seed, so that `reset` draws the same random numbers as it will in a rerun.
            unused.part._seed = host.part._seed
            unused.reset()
        attributes = unused.save_state()["attributes"]
        self._at_reset: dict[str, Any] = {}
        # A part that cannot be copied has a string in place of its attributes.
        if not isinstance(attributes, str):
            self._at_reset = {name: _fingerprint(value) for name, value in attributes.items()}
        self._large_at_reset = unused.large_attributes()

    @property
    def has_outgrown(self) -> bool:
        """Whether one of the part's attributes has grown far too large to store in a keyframe.

        The check does not copy the part's state.
        """
        return not self._host.large_attributes() <= self._large_at_reset

    def capture(self, state: State) -> dict[str, Any]:
        """Return the part's saved `state` as JSON data. Raises `NotPlainError` if it cannot be stored."""
        if state["failed"] or isinstance(state["attributes"], str):
            raise NotPlainError("the part has failed, or cannot be copied")
        changed = {
            name: value
            for name, value in state["attributes"].items()
            if name not in self._at_reset or _fingerprint(value) != self._at_reset[name]
        }
        attributes = to_plain(changed)
        values = self.wanted.values
        if len(json.dumps(attributes)) > MAX_PART_BYTES:
            raise NotPlainError("the part's state is too large")
        return {
            "id": self.wanted.spec.id,
            "attributes": attributes,
            "dials": {name: [values[name], value] for name, value in state["dials"].items()},
            "command": to_plain(state["command"]),
        }


def load_part_keyframe(host: PartHost, saved: dict[str, Any]) -> None:
    """Restore a part's state from the keyframe data `saved`, into the newly created part in `host`.

    If the data was saved by a part with a different id, only the last command is restored.
    """
    state = host.save_state()
    spec = host.configured.spec
    slot = slot_at(host.position)
    if saved["command"] is not None:
        host.command = slot.command(**from_plain(saved["command"]))
        slot.check.coerce(host.command)
        state["command"] = slot.check.values_of(host.command)
    if saved["id"] != spec.id or isinstance(state["attributes"], str):
        return
    attributes = from_plain(saved["attributes"])
    if any(name in SETTINGS or name.startswith("__") for name in attributes):
        raise ValueError(f"it sets an attribute of {host.position} that is not state")
    state["attributes"] |= attributes
    for name, (fitted, turned) in saved["dials"].items():
        # As in the garage, changing a parameter's value resets its dial.
        if name in spec.params and spec.params[name].dial and host.configured.values[name] == fitted:
            # The dial's range may have narrowed since the recording was made.
            with suppress(InputError):
                state["dials"][name] = check_value(spec.params[name], turned)
    host.load_state(state)
