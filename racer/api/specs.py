"""The parsed declarations of a manifest: parts, parameters and channels."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, TypeAlias

from racer.api.curves import Curve, Table
from racer.api.data_file import DataFile
from racer.api.parts import Part
from racer.api.signals import WHEELS

Value: TypeAlias = float | bool | str | Curve | Table | DataFile
"""What a parameter can hold."""
ParamKind: TypeAlias = Literal["number", "switch", "choice", "curve", "table", "text", "file"]

POSITIONS = {
    "engine": "engine",
    "throttle": "throttle",
    "gearbox": "gearbox",
    "center": "differential",
    "front": "differential",
    "rear": "differential",
    "chassis": "chassis",
    **dict.fromkeys(("controller", *(f"controller{n}" for n in range(2, 7))), "controller"),
    **dict.fromkeys(("motor", *(f"motor_{at}" for at in ("front", "rear", *WHEELS))), "motor"),
}
"""Each position on a car, and the slot of the parts that fit it."""
RACE_SLOTS = ("driver", "mode")
"""The slots whose parts belong to a race, and not to a car. Each is its own one position."""


@dataclass(frozen=True, slots=True, kw_only=True)
class ParamSpec:
    """The declaration of one parameter of a part."""

    kind: ParamKind
    """The type of its value."""
    default: Value
    """Its value where nothing sets another."""
    min: float = 0.0
    """The minimum of a number, of a curve's y or of a table's cell."""
    max: float = 1.0
    """The maximum."""
    step: float | None = None
    """One click of a slider or a dial."""
    integer: bool = False
    """A number must be whole."""
    choices: tuple[str, ...] = ()
    """The allowed values of a choice."""
    x_label: str = ""
    """What a curve's or a table's x stands for."""
    y_label: str = ""
    """What its y stands for."""
    help: str = ""
    """What it does."""
    live: bool = True
    """A change takes effect at once. Otherwise it waits for a restart."""
    dial: bool = False
    """The driver can adjust it while driving."""
    label: str = ""
    """Its name in the garage and on the HUD. Empty means its own name, as words."""
    unit: str | None = None
    """Shown after the value. None means the unit that its name ends in, if any."""
    value_labels: tuple[str, ...] = ()
    """A word for each choice, for off and on, or for each step of a number from `min` to `max`."""


@dataclass(frozen=True, slots=True, kw_only=True)
class ChannelSpec:
    """The declaration of a value that a part publishes."""

    label: str = ""
    """Its name on the HUD."""
    unit: str = ""
    """Shown after the value."""
    min: float = 0.0
    """The empty end of its gauge."""
    max: float = 1.0
    """The full end."""
    flag: bool = False
    """It is on or off, and shows as a lamp."""
    help: str = ""
    """What it means."""
    warn_above: float | None = None
    """Its gauge turns red above this value."""
    warn_below: float | None = None
    """Its gauge turns red below this value."""


@dataclass(frozen=True, slots=True, kw_only=True)
class PartSpec:
    """The declaration of a part that can be fitted to a car."""

    id: str
    """Its name in cars, setups and commands."""
    slot: str
    """The kind of part, such as `differential` or `controller`."""
    cls: type[Part]
    """A subclass of its slot's base."""
    description: str = ""
    """What it does, in a sentence."""
    positions: tuple[str, ...] = ()
    """Where it fits. Empty means every position of its slot."""
    params: Mapping[str, ParamSpec] = field(default_factory=dict)
    """Its parameters by name."""
    presets: Mapping[str, Mapping[str, Value]] = field(default_factory=dict)
    """Named sets of parameter values."""
    channels: Mapping[str, ChannelSpec] = field(default_factory=dict)
    """What it publishes, by name."""
    source: Path | None = None
    """The file that declares it."""

    @property
    def fits(self) -> tuple[str, ...]:
        """Every position that it may be fitted in."""
        if self.slot in RACE_SLOTS:
            return (self.slot,)
        return self.positions or tuple(name for name, slot in POSITIONS.items() if slot == self.slot)
