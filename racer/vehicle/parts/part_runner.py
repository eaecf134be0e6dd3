"""Runs one plugin part, and catches its errors.

A part that fails is replaced by its last working version, or else by the base class for its kind of part.
"""

from collections.abc import Callable
from dataclasses import astuple, fields
from math import isfinite
from time import perf_counter
from typing import Any, Final

from mypy_extensions import mypyc_attr

from racer.api import CarFacts, Handling, PartSpec, Signals, Value
from racer.files.errors import printable
from racer.files.faults import PLUGIN_ERRORS, Fault
from racer.vehicle.car_spec import ConfiguredPart
from racer.vehicle.parts.attribute_size import MAX_VALUES
from racer.vehicle.parts.channel_names import ChannelNames
from racer.vehicle.parts.part_state import attribute_sizes, large_attributes, load_part, save_part
from racer.vehicle.parts.read_only_signals import read_only
from racer.vehicle.parts.running_params import RunningParams
from racer.vehicle.parts.slots import SLOTS, slot_at
from racer.vehicle.state_saving import State, Stateful

_PARAMS: Final[Any] = RunningParams
MAX_MODE_LENGTH: Final = 24
STAND_IN: Final = "stand-in"
"""The id of the built-in default part that runs in place of a failed or missing part."""


def fallback_part(position: str) -> ConfiguredPart:
    """Return the default part that runs at `position` when the fitted part has failed or is missing.

    It is the base class for that kind of part, such as `Differential`.
    """
    slot = slot_at(position)
    return ConfiguredPart(PartSpec(id=STAND_IN, slot=slot.name, cls=slot.base), {})


@mypyc_attr(allow_interpreted_subclasses=True)
class PartHost(Stateful):
    """Runs one part, validates the commands that it returns, and keeps the last command."""

    def __init__(
        self,
        position: str,
        configured: ConfiguredPart,
        car: CarFacts,
        report: Callable[[Fault], None],
        signals: Signals | None = None,
        seed: str = "",
    ) -> None:
        self.position = position
        self.mode_label = f"{position}.mode"
        """The name of the text channel that holds the part's mode."""
        self.wanted = configured
        """The part that was chosen for this position, even if it has since failed.

        After a failure, `configured` holds the replacement that is running, while this stays the same.
        """
        self.failed = False
        self.command: Any = None
        self._car = car
        self._source = signals or Signals()
        self._signals = read_only(self._source)
        """The read-only signals that the part last ran with. The part may keep a reference to them."""
        self._seed = f"{seed} {position}"
        self._swaps = 0
        self._report = report
        self._slot = SLOTS[configured.spec.slot]
        self._is_valid = self._slot.check.is_valid
        self._last_good: ConfiguredPart | None = None
        self._turned: dict[str, Value] = {}
        self.spent_s: float | None = None
        """Total seconds spent in the part's `update`, or None if timing is off.

        Set it to 0 to turn timing on.
        """
        self.debugger: Any = None
        """The `Debugger` that is told of a failure, and that makes the call if `is_traced`."""
        self.is_traced = False
        self._start(configured)

    def _start(self, configured: ConfiguredPart) -> None:
        self.configured = configured
        """The part that is running."""
        self.channel_names = ChannelNames(configured.spec, self.position)
        self.dials = [
            (name, param)
            for name, param in configured.spec.params.items()
            if param.dial and param.applies_in(self.position)
        ]
        """The name and declaration of each parameter that the driver can adjust while driving."""
        self._has_run = False
        try:
            self.part: Any = configured.spec.cls(_PARAMS(self.values), self.position, self._car)
            if not hasattr(self.part, "published"):
                raise TypeError("set a part up in reset(), not in __init__")
            self.part._refusal = self.channel_names.refusal
            self.part._seed = self._seed
            self.part.reset()
        except PLUGIN_ERRORS as error:
            self._fail(error)

    @property
    def values(self) -> dict[str, Value]:
        """The running part's parameter values, including any that the driver has changed with a dial."""
        return {name: self._turned.get(name, value) for name, value in self.configured.values.items()}

    def turn(self, name: str, value: Value) -> None:
        """Set the part's parameter `name` to `value`, as when the driver turns a dial.

        The part keeps its state.
        """
        self._turned[name] = value
        self.part.params = _PARAMS(self.values)

    def swap(self, configured: ConfiguredPart, car: CarFacts) -> None:
        """Replace the running part with `configured`: another part, or a new version of the same part.

        If a new version of the same part fails, the previous version is restored.
        """
        if configured == self.wanted and car == self._car and not self.failed:
            return
        old = self.configured
        if old.spec.id != configured.spec.id:
            self._last_good = None
        elif self._has_run and old.spec.cls is not configured.spec.cls:
            self._last_good = old
        # A dial keeps its setting only if its parameter's declaration and value are both unchanged.
        self._turned = {
            name: value
            for name, value in self._turned.items()
            if old.spec.params.get(name) == configured.spec.params.get(name)
            and old.values.get(name) == configured.values.get(name)
        }
        self.wanted = configured
        self._car = car
        self.failed = False
        self._swaps += 1
        self._start(configured)

    def _fail(self, error: BaseException, method: str = "update", signals: Signals | None = None) -> None:
        """Report a failure and start a replacement. `signals` is given if the part failed in a tick."""
        spec = self.configured.spec
        self.failed = True
        fault = Fault.caught(spec.id, error, getattr(spec.cls, method, None))
        if self.debugger is not None:
            self.debugger.note_failure(self, fault, error, signals)
        self._report(fault)
        fallback = self._last_good or fallback_part(self.position)
        self._last_good = None
        self._turned = {}
        self._start(fallback)

    def reset(self, rescue: bool = False) -> None:
        """Reset the part to its starting state.

        `rescue` means that the car is being put back on the road. The part's `on_rescue` is then called
        instead of its `reset`.
        """
        try:
            if rescue:
                self.part.on_rescue()
            else:
                if self.part._draws:
                    del self.part._draws
                self.part.reset()
        except PLUGIN_ERRORS as error:
            self._fail(error)

    def run(self, signals: Signals, dt: float) -> Any:
        """Run the part for one tick and return its command, which is valid even if the part fails."""
        if signals is not self._source:
            self._source = signals
            self._signals = read_only(signals)
        try:
            part = self.part
            if self.is_traced:
                command = self.debugger.trace(self, self._signals, dt)
            elif self.spent_s is None:
                command = part.update(self._signals, dt)
            else:
                began = perf_counter()
                command = part.update(self._signals, dt)
                self.spent_s += perf_counter() - began
            if not self._is_valid(command):
                self._slot.check.coerce(command)
            if published := part.published:
                _check_channels(published)
        except PLUGIN_ERRORS as error:
            # A fallback part can fail only on signals that are not numbers.
            signals_are_bad = self.configured.spec.cls is self._slot.base
            self._fail(error, signals=self._signals)
            return self.run(Signals() if signals_are_bad else signals, dt)
        self.command = command
        self._has_run = True
        return command

    def call(
        self, method: str, *arguments: Any, check: Callable[[Any], Any] | None = None, counts: bool = True
    ) -> Any:
        """Call the part's `method`, and return `check(result)`, or None if there is no `check`.

        If the part fails, the call is repeated on its replacement.

        A successful call normally marks this version of the part as working, so that it can be restored if a
        later version fails. Pass `counts=False` to prevent that.
        """
        try:
            result = getattr(self.part, method)(*arguments)
            result = check(result) if check else None
            _check_channels(self.part.published or {})
        except PLUGIN_ERRORS as error:
            if self.configured.spec.cls is self._slot.base:
                raise
            self._fail(error, method)
            return self.call(method, *arguments, check=check, counts=counts)
        if counts:
            self._has_run = True
        return result

    def handling(self, grip: float) -> Handling:
        """Return a chassis part's validated estimate of its handling on ground with this `grip`."""
        try:
            handling = self.part.handling(grip)
            if not isinstance(handling, Handling) or not all(0 < value < 1e4 for value in astuple(handling)):
                raise ValueError(f"handling() must return a Handling of figures above 0, not {handling!r}")
        except PLUGIN_ERRORS as error:
            self._fail(error)
            return Handling()
        return Handling(**{field.name: float(getattr(handling, field.name)) for field in fields(Handling)})

    @property
    def mode(self) -> str:
        """The part's mode label, shortened and made safe to display."""
        mode = getattr(self.part, "mode", "")
        return printable(mode[:MAX_MODE_LENGTH]) if isinstance(mode, str) else ""

    def add_channels(self, channels: dict[str, float]) -> None:
        """Add the part's own channels to `channels`. Those declared by a part that has failed read 0."""
        if self.failed:
            for name in self.wanted.spec.channels:
                channels[f"{self.position}.{name}"] = 0.0
        self.channel_names.add_values(channels, self.part.published)

    def attribute_sizes(self, limit: int = MAX_VALUES) -> dict[str, int]:
        """Return how many values each of the part's attributes holds, by name, leaving out scalars.

        Counting an attribute stops soon after `limit`.
        """
        return attribute_sizes(self.part, self._signals, limit)

    def large_attributes(self) -> set[str]:
        """Return the names of the part's attributes that are too large for frequent snapshots."""
        return large_attributes(self.part, self._signals)

    def command_values(self) -> dict[str, Any] | None:
        """Return a copy of the fields of the last command, by name, or None if there is no command yet."""
        return self._slot.check.values_of(self.command) if self.command else None

    def save_state(self) -> State:
        """Return a snapshot of the part's attributes, its dials and its last command."""
        try:
            attributes: dict[str, Any] | str = save_part(self.part, self._signals, self.configured.spec.id)
        except PLUGIN_ERRORS as error:
            attributes = type(error).__name__
        return {
            "attributes": attributes,
            "swaps": self._swaps,
            "failed": self.failed,
            "dials": dict(self._turned),
            "command": self.command_values(),
        }

    def adapted(self, state: State, other: "PartHost") -> State:
        """Convert `state`, a snapshot of the host `other`, so that this host can load it.

        If the two hosts were fitted with different parts, loading the result resets this host's part instead.
        """
        return self.as_own(state) if self.wanted == other.wanted else state | {"swaps": None}

    def as_own(self, state: State) -> State:
        """Convert `state`, a snapshot of another host with the same part, so that this host can load it."""
        return state | {"swaps": self._swaps}

    def is_swapped_since(self, state: State) -> bool:
        """Return whether the part has been swapped, reloaded or retuned since the snapshot `state`."""
        return bool(state["swaps"] != self._swaps)

    def load_state(self, state: State) -> None:
        """Restore a snapshot. If the part was swapped after the snapshot was taken, it is reset instead."""
        self.command = self._slot.command(**state["command"]) if state["command"] else None
        if self.is_swapped_since(state):
            self.reset()
            return
        if state["failed"] != self.failed:
            self.failed = state["failed"]
            self._start(fallback_part(self.position) if self.failed else self.wanted)
        if state["dials"] != self._turned:
            self._turned = dict(state["dials"])
            self.part.params = _PARAMS(self.values)
        if isinstance(state["attributes"], str):
            problem = "one of its attributes cannot be copied, so it is reset when a state is loaded"
            self._report(Fault(self.configured.spec.id, f"{state['attributes']}: {problem}"))
            self.reset()
            return
        try:
            load_part(self.part, self._signals, state["attributes"])
        except PLUGIN_ERRORS as error:
            self._fail(error)


def _check_channels(published: Any) -> None:
    if not isinstance(published, dict):
        raise TypeError("`published` holds a part's channels; keep other values under another name")
    for value in published.values():
        # A fast test for the usual types. x - x is 0 only for a finite x.
        if (isinstance(value, float) and value - value == 0.0) or type(value) is bool:
            continue
        for name, each in published.items():
            if isinstance(each, str | complex) or not hasattr(each, "__float__") or not isfinite(each):
                raise ValueError(f"channel '{name}' must be a finite number, not {each!r}")
        return
