"""The rules for which positions a car may fill, and where its propshaft leads."""

from collections.abc import Collection

from racer.api import POSITIONS
from racer.files.errors import InputError
from racer.vehicle.parts.slots import is_hover, required_positions

AXLES = ("front", "rear")


def has_propshaft(positions: Collection[str]) -> bool:
    """Whether an engine or a motor drives a propshaft."""
    return "engine" in positions or "motor" in positions


def driven_axles(positions: Collection[str]) -> list[str]:
    """The axles on the propshaft. With no centre, an axle with its own motor gives way to one without."""
    if "center" in positions:
        return list(AXLES)
    named = [axle for axle in AXLES if axle in positions] if has_propshaft(positions) else []
    return [axle for axle in named if len(named) == 1 or f"motor_{axle}" not in positions]


def check_layout(positions: Collection[str]) -> None:
    """Refuse a car that could not be driven, or whose drive could go two ways."""
    if is_hover(positions):
        if len(positions) > 1:
            raise InputError("a chassis takes the place of every other part; a car cannot have both kinds")
        return
    missing = [position for position in required_positions(hover=False) if position not in positions]
    if "engine" in missing and any(POSITIONS[position] == "motor" for position in positions):
        if "gearbox" in positions:
            raise InputError("a gearbox needs an engine; a car with only motors has neither")
    elif missing:
        raise InputError(
            f"a car needs a part in {' and '.join(missing)}" + ", or a motor" * ("engine" in missing)
        )
    if has_propshaft(positions) and "center" not in positions and len(driven_axles(positions)) != 1:
        raise InputError("a car needs a center to drive both axles, or else just one of front and rear")
