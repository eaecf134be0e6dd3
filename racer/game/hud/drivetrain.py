"""The drivetrain diagram: where the torque goes, and what each differential is doing about it."""

from math import sqrt

from racer.api import LOCKED_NM, Color, Palette, Point, clamp
from racer.game.art.brush import mix
from racer.game.gfx.panel import Panel
from racer.game.hud.smoothing import SmoothedChannels, torque

SIZE = (336, 262)
_ROWS = {"front": 62.0, "center": 133.0, "rear": 204.0}
_TITLES = {"front": "FRONT", "center": "CENTRE", "rear": "REAR"}
_MIDDLE, _HALF_TRACK, _RING = 68.0, 42.0, 15.0
_LEFT, _RIGHT = 138.0, 324.0
_OVERRUN = (176, 132, 240)
"""Torque that flows back toward the engine."""
_FULL_WHEEL_NM = 2000.0
_SPIN = 0.3
"""A wheel with more slip than this shows red."""
_MIN_SHARED_NM = 8.0


def draw_drivetrain(panel: Panel, smoothed: SmoothedChannels) -> None:
    """Draw the diagram, nose up, with each differential's values beside it."""
    frame = smoothed.frame
    panel.text((_MIDDLE, 16), "TORQUE, Nm", Palette.TORQUE, 11, "center")
    for axle, output in (("front", "first"), ("rear", "second")):
        y = _ROWS[axle]
        if axle in frame.parts or "center" in frame.parts:
            if axle == "front" or not frame["center.disconnect"]:
                _shaft(
                    panel,
                    (_MIDDLE, _ROWS["center"]),
                    (_MIDDLE, y),
                    smoothed[f"{axle}.input_nm"] / 2,
                    frame["time"],
                )
            flow = torque(smoothed[f"center.{output}_nm"])
            panel.text((_MIDDLE + 9, (y + _ROWS["center"]) / 2), flow, Palette.DIM, 11)
        for side, name in ((-1, f"{axle[0]}l"), (1, f"{axle[0]}r")):
            _wheel(panel, smoothed, name, (_MIDDLE + side * _HALF_TRACK, y))
    for position, y in _ROWS.items():
        if position in frame.parts:
            panel.dial((_MIDDLE, y), _RING, 6, smoothed[f"{position}.lock"], Palette.LOCK)
            _differential_values(panel, smoothed, position, y - 8)
        else:
            panel.circle((_MIDDLE, y), 5, Palette.DIM)
            text = (
                f"{'front' if 'front' in frame.parts else 'rear'}-wheel drive" if position == "center" else ""
            )
            idle = "open" if "center" in frame.parts else "not driven"
            panel.text((_LEFT, y), f"{_TITLES[position]}  {text or idle}", Palette.DIM, 12)
    _share(panel, smoothed)


def _flow_color(nm: float) -> Color:
    return Palette.TORQUE if nm >= 0 else _OVERRUN


def _shaft(panel: Panel, start: Point, end: Point, nm: float, time: float) -> None:
    """Draw a shaft, thicker with more torque, with dots that move the way that it flows."""
    strength = sqrt(clamp(abs(nm) / _FULL_WHEEL_NM))
    if strength < 0.05:
        panel.line(start, end, Palette.TRACK, 3)
        return
    panel.line(start, end, _flow_color(nm), 2 + 9 * strength)
    for bead in range(3):
        share = (bead + time * (2.5 if nm > 0 else -2.5)) / 3 % 1
        at = (start[0] + (end[0] - start[0]) * share, start[1] + (end[1] - start[1]) * share)
        panel.circle(at, 1 + 1.6 * strength, mix(_flow_color(nm), Palette.TEXT, 0.75))


def _wheel(panel: Panel, smoothed: SmoothedChannels, name: str, at: Point) -> None:
    x, y = at
    nm, slip = smoothed[f"{name}.torque_nm"], smoothed[f"{name}.slip"]
    _shaft(panel, (_MIDDLE, y), at, nm, smoothed.frame["time"])
    panel.rect((x - 9, y - 18, 18, 36), Palette.BAD if abs(slip) > _SPIN else Palette.DIM, 5)
    panel.rect((x - 7, y - 16, 14, 32), Palette.PANEL, 4)
    height = 28 * clamp(abs(nm) / _FULL_WHEEL_NM)
    if height > 0.5:
        panel.rect((x - 5, y + 14 - height, 10, height), _flow_color(nm), 2)
    panel.text((x, y - 28 if name[0] == "f" else y + 29), torque(nm), _flow_color(round(nm)), 13, "center")


def _state(smoothed: SmoothedChannels, position: str) -> tuple[str, Color]:
    if position == "center" and smoothed.frame["center.disconnect"]:
        return "REAR FREE", Palette.BAD
    if smoothed[f"{position}.capacity_nm"] < 0.5:
        return "OPEN", Palette.DIM
    return (
        ("HOLDING", Palette.LOCK) if smoothed[f"{position}.holding"] > 0.5 else ("SLIPPING", Palette.TORQUE)
    )


def _differential_values(panel: Panel, smoothed: SmoothedChannels, position: str, y: float) -> None:
    frame = smoothed.frame
    panel.text((_LEFT, y - 27), _TITLES[position], size=12)
    panel.text(
        (_LEFT + 62, y - 27), panel.fit(frame.parts[position].id, 12, _RIGHT - _LEFT - 62), Palette.DIM, 12
    )
    panel.chip((_LEFT, y - 18, 70, 15), *_state(smoothed, position))
    mode = frame.labels[f"{position}.mode"]
    if position == "center" and frame["center.declutch"]:
        mode = "declutched"
    panel.text((_LEFT + 77, y - 10), panel.fit(mode, 12, _RIGHT - _LEFT - 77), size=12)

    lock = smoothed[f"{position}.lock"]
    panel.text((_LEFT, y + 6), "lock", Palette.DIM, 11)
    panel.bar((_LEFT + 44, y + 2, 96, 8), lock, Palette.LOCK)
    panel.text((_RIGHT, y + 6), f"{100 * lock:.0f}%", Palette.LOCK, 14, "right")
    solid = frame[f"{position}.capacity_nm"] >= LOCKED_NM / 2
    capacity = smoothed[f"{position}.capacity_nm"] if frame[f"{position}.capacity_nm"] else 0.0
    carried = abs(smoothed[f"{position}.clutch_nm"])
    panel.text((_LEFT, y + 21), "clutch", Palette.DIM, 11)
    panel.bar(
        (_LEFT + 44, y + 17, 34, 8),
        carried,
        Palette.TORQUE,
        0,
        _FULL_WHEEL_NM if solid else max(1.0, capacity),
    )
    text = (
        f"{torque(carried)} Nm, solid"
        if solid
        else f"{torque(min(carried, capacity))} of {torque(capacity)} Nm"
    )
    panel.text((_RIGHT, y + 21), text if capacity else "not clamped", Palette.TORQUE, 12, "right")


def _share(panel: Panel, smoothed: SmoothedChannels) -> None:
    """The share that each axle really gets. A tick marks the gears' own split."""
    front, rear = smoothed["center.first_nm"], smoothed["center.second_nm"]
    split, y = smoothed.frame["center.split"], 246
    flowing = abs(front + rear) > _MIN_SHARED_NM
    share = clamp(front / (front + rear)) if flowing else split
    color = Palette.TEXT if flowing else Palette.DIM
    panel.text((_LEFT, y), f"F {round(100 * share)}", color, 13)
    panel.text((_RIGHT, y), f"{100 - round(100 * share)} R", color, 13, "right")
    left, width = _LEFT + 42, _RIGHT - _LEFT - 84
    panel.bar((left, y - 4, width, 8), share, _flow_color(front + rear) if flowing else Palette.DIM)
    panel.line((left + width * split, y - 7), (left + width * split, y + 7), Palette.TEXT, 2)
