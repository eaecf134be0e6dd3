"""The table of slots: the kinds of part that a vehicle or a race takes, and the positions that each fits."""

from collections.abc import Collection
from dataclasses import dataclass, fields
from functools import cached_property

from racer.api import (
    POSITIONS,
    Chassis,
    ChassisCommand,
    Controller,
    ControllerCommand,
    Controls,
    DiffCommand,
    Differential,
    Engine,
    EngineCommand,
    Gearbox,
    GearCommand,
    ModeRules,
    Motor,
    MotorCommand,
    Part,
    RaceDriver,
    RaceMode,
    ThrottleCommand,
    ThrottleMap,
)
from racer.vehicle.parts.command_check import CommandCheck


@dataclass(frozen=True)
class SlotSpec:
    """A slot, which is one kind of part, such as the engine or a differential.

    It gives the base class of such parts, the class of the command that they return, and where they fit on a
    vehicle.
    """

    name: str
    base: type[Part]
    command: type
    channels: tuple[str, ...] = ()
    """Names of the telemetry channels that the vehicle itself reports for each part of this kind."""
    hover: bool = False
    """Whether this kind of part is for hover craft, which use none of a wheeled car's parts."""
    required: bool = True
    """Whether a vehicle must have a part in each position for this kind of part.

    A car that is driven only by electric motors is exempt.
    """
    stand_in: bool = True
    """Whether a position that is left empty runs a default part: the base class for this kind of part."""

    @cached_property
    def positions(self) -> tuple[str, ...]:
        """The positions on a vehicle that take this slot's parts, as listed in `racer.api.POSITIONS`."""
        return tuple(position for position, slot in POSITIONS.items() if slot == self.name)

    @cached_property
    def check(self) -> CommandCheck:
        """The validator of the slot's commands."""
        return CommandCheck(self.command)

    @cached_property
    def taken_names(self) -> set[str]:
        """The names that a part may not give to a channel of its own."""
        names = {"mode", *self.channels}
        if self.positions:
            names.update(field.name for field in fields(self.command))
        return names


_DIFF_CHANNELS = ("input_nm", "first_nm", "second_nm", "clutch_nm", "slip", "holding")

SLOTS = {
    slot.name: slot
    for slot in (
        SlotSpec("differential", Differential, DiffCommand, _DIFF_CHANNELS, required=False),
        SlotSpec("throttle", ThrottleMap, ThrottleCommand),
        SlotSpec("engine", Engine, EngineCommand, ("torque_nm",)),
        SlotSpec("gearbox", Gearbox, GearCommand),
        SlotSpec("motor", Motor, MotorCommand, ("power_kw", "speed"), required=False, stand_in=False),
        SlotSpec("controller", Controller, ControllerCommand, required=False, stand_in=False),
        SlotSpec("chassis", Chassis, ChassisCommand, ("lift_n", "ride_height", "surface"), hover=True),
        SlotSpec("driver", RaceDriver, Controls),
        SlotSpec("mode", RaceMode, ModeRules),
    )
}
"""Every slot (kind of part) by name, in the order in which the garage lists them."""


def slot_at(position: str) -> SlotSpec:
    """Return the slot (kind of part) that fits `position`: "front" gives the differential slot.

    Besides the positions on a vehicle, `position` may be "driver" or "mode".
    """
    return SLOTS[POSITIONS.get(position, position)]


def positions_of(hover: bool) -> list[str]:
    """Return every position on a hover craft if `hover` is true, or else on a wheeled car."""
    return [position for position in POSITIONS if slot_at(position).hover == hover]


def required_positions(hover: bool) -> list[str]:
    """Return the positions that must have a part, on a hover craft if `hover` or else on a wheeled car."""
    return [position for position in positions_of(hover) if slot_at(position).required]


_HOVER_POSITIONS = frozenset(positions_of(hover=True))


def is_hover(positions: Collection[str]) -> bool:
    """Return whether a vehicle with parts in these `positions` is a hover craft."""
    return not _HOVER_POSITIONS.isdisjoint(positions)
