"""The declarations of parts, parameters and channels, as parsed from a plugin's manifest."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, TypeAlias

from racer.api.curves import Curve, Table
from racer.api.data_file import DataFile
from racer.api.parts import Part
from racer.api.signals import WHEELS

Value: TypeAlias = float | bool | str | Curve | Table | DataFile
"""The types that a parameter's value can have."""
ParamKind: TypeAlias = Literal["number", "switch", "choice", "curve", "table", "text", "file"]

POSITIONS = {
    "engine": "engine",
    "throttle": "throttle",
    "gearbox": "gearbox",
    "center": "differential",
    "front": "differential",
    "rear": "differential",
    "chassis": "chassis",
    "controller": "controller",
    **{f"controller{number}": "controller" for number in range(2, 7)},
    "motor": "motor",
    **{f"motor_{place}": "motor" for place in ("front", "rear", *WHEELS)},
}
"""Maps each place on a car where a part can be fitted to the kind (slot) of part that fits there."""
RACE_SLOTS = ("driver", "mode")
"""The kinds (slots) of part that belong to a race, not a car. Each is also its only position's name."""


@dataclass(frozen=True, slots=True, kw_only=True)
class ParamSpec:
    """The declaration of one parameter of a part."""

    kind: ParamKind
    """The type of the parameter's value."""
    default: Value
    """The parameter's value if nothing overrides it."""
    min: float = 0.0
    """The lowest allowed value. For a curve or a table, it applies to each y value or cell."""
    max: float = 1.0
    """The highest allowed value. For a curve or a table, it applies to each y value or cell."""
    step: float | None = None
    """The change in value for one click of a slider or a dial."""
    integer: bool = False
    """Whether the value must be a whole number."""
    choices: tuple[str, ...] = ()
    """The allowed values, if the parameter's `kind` is `choice`."""
    x_label: str = ""
    """The label of a curve's or a table's x axis."""
    y_label: str = ""
    """The label of a curve's or a table's y axis."""
    help: str = ""
    """Help text that says what the parameter does."""
    live: bool = True
    """Whether a change takes effect at once, rather than at the next restart."""
    dial: bool = False
    """Whether the driver can adjust the parameter while driving."""
    label: str = ""
    """The name shown in the garage and on the HUD. If empty, the manifest's name is shown as words."""
    unit: str | None = None
    """The unit shown after the value. If None, the unit is taken from the end of the parameter's name."""
    value_labels: tuple[str, ...] = ()
    """Words to show in place of values.

    There is one for each choice, for off and on, or for each step of a number from `min` to `max`.
    """
    positions: tuple[str, ...] = ()
    """The positions in which the garage offers the parameter. Empty means wherever the part fits."""
    needs: str = ""
    """Another parameter of the part. The garage hides this one while that one is off or 0."""

    def applies_in(self, position: str) -> bool:
        """Return whether the parameter is meant for a part that is fitted at `position`."""
        return not self.positions or position in self.positions


@dataclass(frozen=True, slots=True, kw_only=True)
class ChannelSpec:
    """The declaration of a value that a part publishes."""

    label: str = ""
    """The channel's name on the HUD."""
    unit: str = ""
    """The unit shown after the value."""
    min: float = 0.0
    """The value at which the channel's gauge is empty."""
    max: float = 1.0
    """The value at which the channel's gauge is full."""
    flag: bool = False
    """Whether the channel is only on or off, and so is shown as a lamp."""
    help: str = ""
    """Help text that says what the channel means."""
    warn_above: float | None = None
    """The channel's gauge turns red above this value."""
    warn_below: float | None = None
    """The channel's gauge turns red below this value."""


@dataclass(frozen=True, slots=True, kw_only=True)
class PartSpec:
    """The declaration of a part that can be fitted to a car."""

    id: str
    """The name by which car files, setups and commands refer to the part."""
    slot: str
    """The kind of part, such as `differential` or `controller`."""
    cls: type[Part]
    """The class that implements the part: a subclass of the slot's base class."""
    description: str = ""
    """One sentence that says what the part does."""
    positions: tuple[str, ...] = ()
    """The positions that the part fits. Empty means every position of its slot."""
    params: Mapping[str, ParamSpec] = field(default_factory=dict)
    """The part's parameters, by name."""
    presets: Mapping[str, Mapping[str, Value]] = field(default_factory=dict)
    """Named sets of parameter values."""
    channels: Mapping[str, ChannelSpec] = field(default_factory=dict)
    """The channels that the part publishes, by name."""
    source: Path | None = None
    """The file that declares the part."""
    needs: str = ""
    """A slot, such as `motor`. The garage offers the part only for a car that has a part of that slot."""
    commands: tuple[str, ...] = ()
    """The restricted commands that the part relies on. A challenge that forbids one does not offer it."""
    label: str = ""
    """The part's name in menus, such as `Plate LSD`. If it is empty, they show the id written as words."""

    @property
    def fits(self) -> tuple[str, ...]:
        """Every position that the part can be fitted in."""
        if self.slot in RACE_SLOTS:
            return (self.slot,)
        return self.positions or tuple(name for name, slot in POSITIONS.items() if slot == self.slot)
