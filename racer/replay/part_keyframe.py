"""A part's share of a keyframe: its dials, its last command, and the attributes that driving has changed.

An attribute that is as `reset` left it is not stored. So a constant comes from today's code and today's
parameters, and need not be plain data.
"""

import json
from contextlib import suppress
from typing import Any

from racer.api import CarFacts
from racer.catalog.param_validation import check_value
from racer.files.errors import InputError
from racer.replay.plain_data import NotPlainError, from_plain, to_plain
from racer.vehicle.parts.attribute_size import MAX_VALUES
from racer.vehicle.parts.part_runner import PartHost
from racer.vehicle.parts.part_state import SETTINGS
from racer.vehicle.parts.slots import slot_at
from racer.vehicle.state_saving import State, state_hash

MAX_PART_BYTES = 16_000
"""Of JSON, for one part in one keyframe."""


def _fingerprint(value: Any) -> Any:
    return value if type(value) in (float, int, bool, str) else (state_hash({"": value}),)


class PartKeyframer:
    """The writer of one fitted part's keyframes. `fresh` says that the part has not run yet."""

    def __init__(self, host: PartHost, car: CarFacts, fresh: bool) -> None:
        self.wanted, self._host = host.wanted, host
        unused = host if fresh else PartHost(host.position, host.wanted, car, lambda fault: None)
        if not fresh:
            # What `reset` draws must be what the rerun's part will draw.
            unused.part._seed = host.part._seed
            unused.reset()
        attributes = unused.save_state()["attributes"]
        self._at_reset = (
            {} if isinstance(attributes, str) else {name: _fingerprint(v) for name, v in attributes.items()}
        )
        self._large_at_reset = self._large_attributes(unused)

    @staticmethod
    def _large_attributes(host: PartHost) -> set[str]:
        return {name for name, size in host.attribute_sizes().items() if size > MAX_VALUES}

    @property
    def has_outgrown(self) -> bool:
        """Whether an attribute has grown far past what a keyframe holds. This test copies nothing."""
        return not self._large_attributes(self._host) <= self._large_at_reset

    def capture(self, state: State) -> dict[str, Any]:
        """The host's `state` as JSON data. It raises `NotPlainError` if the part cannot be stored."""
        if state["failed"] or isinstance(state["attributes"], str):
            raise NotPlainError("the part has failed, or cannot be copied")
        changed = {
            name: value
            for name, value in state["attributes"].items()
            if name not in self._at_reset or _fingerprint(value) != self._at_reset[name]
        }
        attributes, values = to_plain(changed), self._host.configured.values
        if len(json.dumps(attributes)) > MAX_PART_BYTES:
            raise NotPlainError("the part keeps too much")
        return {
            "id": self.wanted.spec.id,
            "attributes": attributes,
            "dials": {name: [values[name], value] for name, value in state["dials"].items()},
            "command": to_plain(state["command"]),
        }


def load_part_keyframe(host: PartHost, saved: dict[str, Any]) -> None:
    """Load stored data into a fresh part. Another part than the stored one takes only the last command."""
    state, spec, slot = host.save_state(), host.configured.spec, slot_at(host.position)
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
        # As in the garage, a new value for the parameter puts its dial back.
        if name in spec.params and spec.params[name].dial and host.configured.values[name] == fitted:
            # A dial's range may have narrowed since.
            with suppress(InputError):
                state["dials"][name] = check_value(spec.params[name], turned)
    host.load_state(state)
