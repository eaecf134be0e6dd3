"""The words and colours of a drivetrain reading."""

from racer.api import Color, Palette
from racer.game.hud.drivetrain.clutch_sample import ClutchState
from racer.game.hud.drivetrain.readings import DiffReading, DrivetrainReading, YawEffect
from racer.game.hud.smoothing import torque

OVERRUN = (176, 132, 240)
"""Torque that flows back toward the engine."""
LOW_CHARGE = 0.1
TITLES = {"front": "FRONT", "center": "CENTRE", "rear": "REAR"}
STATE_COLORS = {
    ClutchState.OPEN: Palette.DIM,
    ClutchState.HOLDING: Palette.LOCK,
    ClutchState.SLIPPING: Palette.TORQUE,
    ClutchState.VISCOUS: Palette.TORQUE,
    ClutchState.VECTORING: Palette.GOOD,
    ClutchState.REAR_FREE: Palette.TEXT,
}
EFFECT_COLORS = {
    YawEffect.HELPS: Palette.GOOD,
    YawEffect.RESISTS: Palette.BAD,
    YawEffect.LEFT: Palette.TEXT,
    YawEffect.RIGHT: Palette.TEXT,
    YawEffect.NONE: Palette.DIM,
}


def flow_color(nm: float) -> Color:
    """The colour of a torque, by the way that it flows."""
    return Palette.TORQUE if nm > -0.5 else OVERRUN


def charge_color(charge: float) -> Color:
    """The colour of a battery's charge."""
    return Palette.BAD if charge < LOW_CHARGE else Palette.GOOD


def asks_text(diff: DiffReading) -> str:
    """What the part asks of its clutch."""
    status, values = diff
    if status.state is ClutchState.REAR_FREE:
        return "to disconnect the rear"
    if status.solid:
        return "a solid shaft"
    if status.state is ClutchState.OPEN:
        return "no clamp"
    return f"up to {torque(values.capacity_nm)} Nm"


def does_text(diff: DiffReading, position: str) -> str:
    """The torque that the clutch moves, and where to."""
    status, values = diff
    if not status.direction:
        return "moves none"
    outputs = ("front", "rear") if position == "center" else ("left", "right")
    return f"{torque(abs(values.moved_nm))} Nm to {outputs[status.direction > 0]}"


def yaw_text(nm: float, reading: DrivetrainReading) -> tuple[str, Color]:
    """One differential's yaw moment in words, and their colour."""
    size = torque(abs(nm))
    if size == "0":
        return "0 Nm", Palette.DIM
    if not reading.turn:
        return f"{size} Nm {'left' if nm > 0 else 'right'}", Palette.TEXT
    return (
        (f"helps {size} Nm", Palette.GOOD) if nm * reading.turn > 0 else (f"resists {size} Nm", Palette.BAD)
    )
