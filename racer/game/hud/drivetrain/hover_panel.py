"""The HUD panel for a hover craft: its ground-sensing rays, pitch, roll and chassis forces."""

from math import cos, degrees, floor, sin

from racer.api import Frame, Palette, Point, clamp
from racer.game.gfx.panel import Panel
from racer.game.hud.drivetrain.ray_layout import ring_offsets
from racer.game.hud.drivetrain.readings import HudReadings
from racer.game.hud.number_text import torque
from racer.vehicle.constants import GRAVITY

_TOP_VIEW = (68.0, 92.0)
_TOP_VIEW_SCALE = 23.0
_LEFT = 138.0
_RIGHT = 324.0
_FIRST_ROW_Y = 64.0
_ROW_HEIGHT = 32.5
_ROW_CHANNELS = ("lock", "yaw_nm", "stabilizer_nm", "thrust_n", "lift_n", "ride_height")
"""The chassis channel that each gauge shows, from the top."""


def channel_at(at: Point) -> str | None:
    """Return the channel of the gauge that is at a point of the panel, if any."""
    row = floor((at[1] - _FIRST_ROW_Y + 10) / _ROW_HEIGHT)
    if at[0] >= _LEFT and 0 <= row < len(_ROW_CHANNELS):
        return f"chassis.{_ROW_CHANNELS[row]}"
    return None


def draw_hover(panel: Panel, readings: HudReadings) -> None:
    """Draw the craft from above, from the side and from behind, next to its gauges."""
    frame = readings.frame
    car = frame.car
    _draw_top_view(panel, frame)
    _draw_side_view(panel, (36, 218), frame["pitch"], frame["chassis.ride_height"], "pitch", 24)
    _draw_side_view(panel, (100, 218), -frame["roll"], frame["chassis.ride_height"], "roll", 16)

    panel.text((_LEFT, 20), "CHASSIS", size=12)
    panel.text((_LEFT + 66, 20), panel.fit(frame.parts["chassis"].id, 12, 120), Palette.DIM, 12)
    state = ("AIRBORNE", Palette.BAD) if frame["airborne"] else ("HOVERING", Palette.LOCK)
    panel.chip((_LEFT, 31, 74, 15), *state)
    panel.text((_LEFT + 81, 39), panel.fit(frame.labels["chassis.mode"], 12, 105), size=12)

    weight = car.mass_kg * GRAVITY
    full_yaw_nm = 8 * car.yaw_inertia_kg_m2
    lock, steering, righting, thrust, lift, height = (frame[f"chassis.{name}"] for name in _ROW_CHANNELS)
    rows = (
        ("traction lock", f"{100 * lock:.0f}%", lock, 0.0, 1.0, Palette.LOCK),
        (
            "steering torque",
            f"{torque(abs(steering))} Nm",
            -steering,
            -full_yaw_nm,
            full_yaw_nm,
            Palette.TORQUE,
        ),
        ("stabilizer torque", f"{torque(righting)} Nm", righting, 0.0, full_yaw_nm / 2, Palette.TORQUE),
        ("thrust", f"{round(thrust / 1000, 1) + 0.0} kN", thrust, -1.3 * weight, 1.3 * weight, Palette.GOOD),
        ("lift", f"{lift / weight:.1f} g", lift, 0, 3 * weight, Palette.TEXT),
        ("ride height", f"{height:.2f} m", height, 0.0, 3.0, Palette.TEXT),
    )
    for row, (label, text, value, low, high, color) in enumerate(rows):
        y = _FIRST_ROW_Y + _ROW_HEIGHT * row
        panel.text((_LEFT, y), label, Palette.DIM, 11)
        panel.text((_RIGHT, y), text, color, 13, "right")
        panel.bar((_LEFT, y + 9, _RIGHT - _LEFT, 7), value, color, low, high)


def _draw_top_view(panel: Panel, frame: Frame) -> None:
    """Draw the hover craft from above, with a ring gauge for each ray that it casts.

    The ring shows the ray's compression: the share of its length that lies beyond the surface it hit. The
    ring is red if the ray hit a barrier.
    """
    x, y = _TOP_VIEW
    panel.text((x, 16), f"{len(frame.rays)} RAYS, % pressed", Palette.DIM, 11, "center")
    farthest = max((abs(along) for ray in frame.rays for along in ray.at[:2]), default=0.0)
    # The hull shrinks only enough to leave room for a ring beyond each end.
    scale = min(_TOP_VIEW_SCALE, 52 / clamp(farthest, 0.5 * frame.car.length_m, 0.75 * frame.car.length_m))
    half_length, half_width = frame.car.length_m / 2 * scale, frame.car.width_m / 2 * scale
    outline = ((-0.4, -1), (0.4, -1), (1, -0.3), (1, 1), (-1, 1), (-1, -0.3))
    panel.polygon(
        [(x + across * half_width, y + along * half_length) for across, along in outline], Palette.TRACK
    )
    offsets = ring_offsets(tuple(ray.at for ray in frame.rays), scale, reach=52, spacing=26)
    for ray, (right, down) in zip(frame.rays, offsets, strict=True):
        at = (x + right, y + down)
        if ray.barrier:
            color = Palette.BAD
        elif ray.compression:
            color = Palette.LOCK
        else:
            color = Palette.DIM
        panel.circle(at, 13, Palette.PANEL)
        panel.dial(at, 13, 3, ray.compression, color)
        panel.text(at, f"{min(99, 100 * ray.compression):.0f}", color, 11, "center")


def _draw_side_view(panel: Panel, ground: Point, tilt: float, height: float, name: str, half: float) -> None:
    """Draw the hover craft's outline `height` metres above a ground line, tilted by `tilt` radians.

    `name` is "pitch" for a side view, or "roll" for a rear view. `ground` is the middle of the ground line,
    and `half` is half the outline's width, both in panel units.
    """
    x, y = ground[0], ground[1] - 16 * clamp(height, 0, 2)
    panel.line((x - 26, ground[1]), (x + 26, ground[1]), Palette.TRACK, 2)
    cosine, sine = cos(tilt), sin(tilt)
    roof_end = half * (0.2 if name == "pitch" else 0.6)
    shape = ((-half, 0), (half, 0), (roof_end, 8), (-0.6 * half, 8))
    points = [(x + along * cosine - up * sine, y - along * sine - up * cosine) for along, up in shape]
    panel.polygon(points, Palette.TEXT)
    panel.text((x, ground[1] + 13), name, Palette.DIM, 11, "center")
    angle = degrees(tilt) if name == "pitch" else -degrees(tilt)
    panel.text((x, ground[1] + 28), f"{round(angle)}°", size=13, align="center")
