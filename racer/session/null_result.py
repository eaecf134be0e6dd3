"""Explains why a change to a part made no difference to the car, from the records of both drives."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import fields
from math import isclose
from operator import attrgetter
from typing import Any, NamedTuple

from racer.api import DiffCommand, Frame
from racer.vehicle.parts.slots import SLOTS
from racer.vehicle.vehicle import Vehicle
from racer.vehicle.wheeled_car_physics import WheeledVehicle

DIFFERENTIALS = SLOTS["differential"].positions
IDLE_NM = 0.5
"""Torque below which a clutch counts as moving nothing, in Nm. The HUD shows it as 0."""
TOLERANCE = 1e-6
"""Relative and absolute difference within which two commands count as the same."""
_CLUTCH_FIELDS = ("lock", "capacity_nm")
_DIFF_FIELDS = [field.name for field in fields(DiffCommand)]
_FLAT_COMMANDS = {
    slot.command: attrgetter(*(field.name for field in fields(slot.command)))
    for slot in map(SLOTS.__getitem__, ("differential", "throttle", "engine", "gearbox", "motor"))
}


class ClutchReading(NamedTuple):
    """What a differential's clutch could carry and did carry at one moment, in Nm, and whether it held."""

    capacity_nm: float
    clutch_nm: float
    holding: bool


class PartsRecord(NamedTuple):
    """The values of each part's command in one tick, and each clutch's torque and hold, by position."""

    commands: Mapping[str, Any]
    clutches: Mapping[str, tuple[float, bool]]

    @classmethod
    def of(cls, vehicle: Vehicle) -> "PartsRecord":
        """Return the record of the tick that has just run."""
        commands = {}
        for position, host in vehicle.hosts.items():
            # A part may reuse its command object, so the values are copied.
            read = _FLAT_COMMANDS.get(type(host.command))
            commands[position] = read(host.command) if read else host.command_values()
        clutches = {}
        if isinstance(vehicle, WheeledVehicle):
            for position in DIFFERENTIALS:
                clutch = getattr(vehicle.driveline, position)
                clutches[position] = clutch.clutch_nm, clutch.holding
        return cls(commands, clutches)

    def differential(self, position: str) -> dict[str, Any]:
        """Return the fields of the command of the differential at `position`, by name."""
        values = self.commands[position]
        return values if isinstance(values, dict) else dict(zip(_DIFF_FIELDS, values, strict=True))

    def clutch(self, position: str) -> ClutchReading:
        """Return the reading of the clutch at `position`."""
        return ClutchReading(self.differential(position)["capacity_nm"], *self.clutches[position])


def _is_same(old: Any, new: Any) -> bool:
    """Return whether two values, which may be nested in tuples or dicts, are equal within `TOLERANCE`."""
    if old == new:
        return True
    if isinstance(old, dict) and isinstance(new, dict):
        return _is_same(tuple(old.items()), tuple(new.items()))
    if isinstance(old, tuple) and isinstance(new, tuple):
        return len(old) == len(new) and all(map(_is_same, old, new))
    are_numbers = isinstance(old, int | float) and isinstance(new, int | float)
    return are_numbers and isclose(old, new, rel_tol=TOLERANCE, abs_tol=TOLERANCE)


def _clutch_reason(position: str, pairs: Iterable[tuple[ClutchReading, ClutchReading]]) -> str:
    """Return why a clutch's different capacity had no effect, or "" if the readings do not show why."""
    differing = [(old, new) for old, new in pairs if not _is_same(old.capacity_nm, new.capacity_nm)]
    loaded = [pair for pair in differing if any(abs(each.clutch_nm) >= IDLE_NM for each in pair)]
    name = position.replace("center", "centre")
    if not differing:
        return ""
    if not loaded:
        return f"The {name} clutch was never asked to move any torque while its capacity differed."
    if all(old.holding and new.holding for old, new in loaded):
        most_nm = max(abs(each.clutch_nm) for pair in loaded for each in pair)
        return f"The {name} clutch held either way, carrying up to {most_nm:.0f} Nm without slipping."
    return ""


def _differential_reason(position: str, pairs: Sequence[tuple[PartsRecord, PartsRecord]]) -> str:
    """Return why a differential's different commands had no effect, or "" if the records do not show why."""
    for old, new in pairs:
        before, after = old.differential(position), new.differential(position)
        if not all(name in _CLUTCH_FIELDS or _is_same(before[name], after[name]) for name in before):
            return ""
    readings = [(old.clutch(position), new.clutch(position)) for old, new in pairs]
    if all(_is_same(old.capacity_nm, new.capacity_nm) for old, new in readings):
        return "Only the lock differed, which is for display. The clutch's capacity was the same."
    return _clutch_reason(position, readings)


def loop_reason(changed: Sequence[str], pairs: Sequence[tuple[PartsRecord, PartsRecord]]) -> str:
    """Return why changing the parts at the positions `changed` had no effect on two drives that never parted.

    `pairs` has both drives' records for each tick. The result is "" unless they explain every change.
    """
    reasons = []
    for position in changed:
        if not all(_is_same(old.commands.get(position), new.commands.get(position)) for old, new in pairs):
            reasons.append(_differential_reason(position, pairs) if position in DIFFERENTIALS else "")
    if changed and not reasons:
        return f"The changed {'part' if len(changed) == 1 else 'parts'} gave the same commands in every tick."
    if not all(reasons):
        return ""
    if len(set(reasons)) > 1:
        return "Each changed clutch held either way, or moved the same torque as before."
    return reasons[0] if reasons else ""


def rerun_reasons(recorded: Sequence[Frame], rerun: Sequence[Frame]) -> list[str]:
    """Return why each clutch's different capacity had no effect, for a rerun whose cars never parted."""
    pairs = list(zip(recorded, rerun, strict=True))[1:]  # The first frames are from before the change.
    reasons = []
    for position in DIFFERENTIALS:
        names = [f"{position}.{name}" for name in ClutchReading._fields]
        if all(name in frame for name in names for frame in (recorded[0], rerun[0])):
            readings = [(_reading(old, names), _reading(new, names)) for old, new in pairs]
            reasons.append(_clutch_reason(position, readings))
    return [reason for reason in reasons if reason]


def _reading(frame: Frame, names: Sequence[str]) -> ClutchReading:
    capacity_nm, clutch_nm, holding = (frame[name] for name in names)
    return ClutchReading(capacity_nm, clutch_nm, holding > 0.5)
