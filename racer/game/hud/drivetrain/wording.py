"""The text and colours that the panels use for a drivetrain reading."""

from racer.api import Color, Palette
from racer.game.hud.drivetrain.clutch_sample import ClutchState
from racer.game.hud.drivetrain.readings import DiffReading, DrivetrainReading, YawEffect
from racer.game.hud.number_text import torque

OVERRUN = (176, 132, 240)
"""The colour of torque that flows back toward the engine."""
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
    """Return the colour for a torque: amber if it drives the wheels, or purple if it flows back."""
    return Palette.TORQUE if nm > -0.5 else OVERRUN


def charge_color(charge: float) -> Color:
    """Return the colour for a battery's charge, which is given as a fraction from 0 to 1."""
    return Palette.BAD if charge < LOW_CHARGE else Palette.GOOD


def clamp_text(diff: DiffReading) -> str:
    """Return how hard a differential's clutch is clamping, such as "400 Nm" or "solid"."""
    return "solid" if diff.is_solid else f"{torque(diff.clamp_nm)} Nm"


def transfer_text(diff: DiffReading, position: str) -> str:
    """Return the torque that a clutch transfers and the output that gains it, such as "120 Nm to rear"."""
    amount = f"{torque(abs(diff.values.moved_nm))} Nm"
    if not diff.status.direction:
        return amount
    first, second = ("front", "rear") if position == "center" else ("left", "right")
    return f"{amount} to {second if diff.status.direction > 0 else first}"


def shaft_text(position: str) -> str:
    """Return where a differential's torques are measured. The centre's come before the final drive."""
    return "at propshaft" if position == "center" else "at wheels"


def yaw_text(nm: float, reading: DrivetrainReading) -> tuple[str, Color]:
    """Return the text and the colour that describe one differential's yaw moment."""
    size = torque(abs(nm))
    if size == "0":
        return "0 Nm", Palette.DIM
    if not reading.turn:
        return f"{size} Nm {'left' if nm > 0 else 'right'}", Palette.TEXT
    if nm * reading.turn > 0:
        return f"helps {size} Nm", Palette.GOOD
    return f"resists {size} Nm", Palette.BAD
