"""The rules for which combinations of parts make a valid car, and which axles its propshaft drives."""

from collections.abc import Collection

from racer.api import POSITIONS
from racer.files.errors import InputError
from racer.vehicle.parts.slots import is_hover, required_positions

AXLES = ("front", "rear")


def has_propshaft(positions: Collection[str]) -> bool:
    """Return whether a car with parts in these `positions` has an engine or a motor on a propshaft."""
    return "engine" in positions or "motor" in positions


def driven_axles(positions: Collection[str]) -> list[str]:
    """Return the axles that the propshaft drives in a car with parts in these `positions`.

    With a centre differential it drives both. Otherwise it drives each axle that has a differential, except
    that if both have one, an axle with its own motor is left out.
    """
    if "center" in positions:
        return list(AXLES)
    if not has_propshaft(positions):
        return []
    axles = [axle for axle in AXLES if axle in positions]
    if len(axles) == 1:
        return axles
    return [axle for axle in axles if f"motor_{axle}" not in positions]


def check_layout(positions: Collection[str]) -> None:
    """Raise `InputError` if parts in these `positions` make an undrivable car or an ambiguous drivetrain."""
    if is_hover(positions):
        if len(positions) > 1:
            raise InputError("a chassis takes the place of every other part; a car cannot have both kinds")
        return
    missing = [position for position in required_positions(hover=False) if position not in positions]
    if "engine" in missing and any(POSITIONS[position] == "motor" for position in positions):
        if "gearbox" in positions:
            raise InputError("a gearbox needs an engine; a car with only motors has neither")
    elif missing:
        alternative = ", or a motor" if "engine" in missing else ""
        raise InputError(f"a car needs a part in {' and '.join(missing)}{alternative}")
    if has_propshaft(positions) and "center" not in positions and len(driven_axles(positions)) != 1:
        raise InputError("a car needs a center to drive both axles, or else just one of front and rear")
