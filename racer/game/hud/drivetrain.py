"""The drivetrain panel: where the torque goes, what each differential does about it, and how that steers."""

from math import copysign, cos, sin, sqrt

from racer.api import WHEELS, Color, Palette, Point, clamp
from racer.game.art.brush import mix
from racer.game.gfx.panel import Panel
from racer.game.hud.clutch_sample import ClutchState
from racer.game.hud.drivetrain_readings import DiffReading, DrivetrainReading, HudReadings, YawEffect
from racer.game.hud.drivetrain_text import (
    EFFECT_COLORS,
    STATE_COLORS,
    TITLES,
    asks_text,
    does_text,
    flow_color,
    yaw_text,
)
from racer.game.hud.smoothing import torque

SIZE = (336, 262)
_HUBS = {"front": 78.0, "center": 140.0, "rear": 202.0}
_ROWS = {"front": 51.0, "center": 122.0, "rear": 193.0}
_LINE = 15.5
_MIDDLE, _HALF_TRACK, _RING = 68.0, 43.0, 14.0
_LEFT, _VALUES, _RIGHT = 136.0, 168.0, 327.0
_FULL_WHEEL_NM = 2000.0
_FULL_YAW_NM = 2500.0
_SPIN = (0.2, 0.35)
"""A wheel turns red between these slips."""
_MIN_SHARED_NM = 4.0


def draw_drivetrain(panel: Panel, readings: HudReadings) -> None:
    """Draw the car nose up under its yaw moment, and each differential's rows if the panel is wide enough."""
    reading = readings.drivetrain
    if reading is None:
        return
    _diagram(panel, readings, reading)
    _share(panel, reading)
    wide = panel.width >= SIZE[0]
    _heading(panel, reading, wide)
    for position, y in _ROWS.items() if wide else ():
        panel.line((_LEFT, y - 12), (_RIGHT, y - 12), Palette.TRACK)
        panel.text((_LEFT, y), TITLES[position], size=11)
        if position in reading.diffs:
            _rows(panel, reading, position, y)
        else:
            panel.text((_LEFT, y + _LINE), _unfitted_text(reading, position), Palette.DIM, 11)


def _unfitted_text(reading: DrivetrainReading, position: str) -> str:
    if position == "center":
        return f"none: {'front' if 'front' in reading.diffs else 'rear'}-wheel drive"
    return "open" if "center" in reading.diffs else "not driven"


def _heading(panel: Panel, reading: DrivetrainReading, wide: bool) -> None:
    color, known = EFFECT_COLORS[reading.effect], reading.effect is not YawEffect.UNKNOWN
    figure = f"{torque(abs(reading.yaw_nm))} Nm"
    height, lit = 21 if wide else 16, color != Palette.DIM
    panel.rect((8, 9, 120, height), color if lit else Palette.TRACK, 4)
    ink = Palette.PANEL if lit else Palette.DIM
    panel.text((_MIDDLE, 9 + height / 2), reading.effect.value, ink, 11 if wide else 10, "center")
    if not wide:
        panel.text((_MIDDLE, 34), f"yaw {figure}" if known else "yaw moment", color, 11, "center")
    elif known:
        panel.text((_LEFT, 14), "Yaw moment, compared", Palette.DIM, 10)
        panel.text((_LEFT, 26), "with open differentials", Palette.DIM, 10)
        panel.text((_RIGHT, 20), figure, color, 15, "right")
    else:
        panel.text((_LEFT, 20), "This replay has no yaw moment", Palette.DIM, 11)


def _diagram(panel: Panel, readings: HudReadings, reading: DrivetrainReading) -> None:
    frame = readings.frame
    for axle, nm in zip(("front", "rear"), reading.shafts_nm, strict=True):
        share = reading.split if axle == "front" else 1.0 - reading.split
        if share or nm:
            ends = (_MIDDLE, _HUBS["center"]), (_MIDDLE, _HUBS[axle])
            _shaft(panel, *ends, nm * frame.car.final_drive / 2, frame["time"])
            panel.text((_MIDDLE + 9, (ends[0][1] + ends[1][1]) / 2), torque(nm), Palette.DIM, 11)
    for name, nm in zip(WHEELS, reading.wheels_nm, strict=True):
        front = name[0] == "f"
        x, y = _MIDDLE + _HALF_TRACK * (-1 if name[1] == "l" else 1), _HUBS["front" if front else "rear"]
        _shaft(panel, (_MIDDLE, y), (x, y), nm, frame["time"])
        _wheel(panel, (x, y), readings["steer_angle"] * front, nm, readings[f"{name}.slip"])
        panel.text((x, y + (-27 if front else 27)), torque(nm), flow_color(nm), 13, "center")
    panel.text((_MIDDLE, _HUBS["rear"] + 27), "Nm", Palette.DIM, 11, "center")
    for position, y in _HUBS.items():
        if position in reading.diffs:
            _hub(panel, reading.diffs[position], y, lengthwise=position == "center")
        else:
            panel.circle((_MIDDLE, y), 5, Palette.DIM)


def _shaft(panel: Panel, start: Point, end: Point, nm: float, time: float) -> None:
    """Draw a shaft, thicker with more torque, with dots that move the way that it flows."""
    strength = sqrt(clamp(abs(nm) / _FULL_WHEEL_NM))
    if strength < 0.05:
        panel.line(start, end, Palette.TRACK, 3)
        return
    panel.line(start, end, flow_color(nm), 2 + 9 * strength)
    for bead in range(3):
        share = (bead + time * (2.5 if nm > 0 else -2.5)) / 3 % 1
        at = (start[0] + (end[0] - start[0]) * share, start[1] + (end[1] - start[1]) * share)
        panel.circle(at, 1 + 1.6 * strength, mix(flow_color(nm), Palette.TEXT, 0.75))


def _wheel(panel: Panel, at: Point, angle: float, nm: float, slip: float) -> None:
    """Draw a steered wheel, filled from its back by its torque."""
    c, s = cos(angle), sin(angle)

    def fill(outline: list[Point], color: Color) -> None:
        panel.polygon([(at[0] + x * c + y * s, at[1] + y * c - x * s) for x, y in outline], color)

    spin = clamp((abs(slip) - _SPIN[0]) / (_SPIN[1] - _SPIN[0]))
    fill(_tyre_outline(8.5, 16.5, 3), mix(Palette.DIM, Palette.BAD, spin))
    fill(_tyre_outline(6.5, 14.5, 2), Palette.PANEL)
    top = 12 - 24 * clamp(abs(nm) / _FULL_WHEEL_NM)
    if top < 11.5:
        fill([(-4, top), (4, top), (4, 12), (-4, 12)], flow_color(nm))


def _tyre_outline(x: float, y: float, cut: float) -> list[Point]:
    half = [(x - cut, -y), (x, cut - y), (x, y - cut), (x - cut, y)]
    return [*half, *((-across, -along) for across, along in half)]


def _hub(panel: Panel, diff: DiffReading, y: float, lengthwise: bool) -> None:
    """Draw a ring in the colour of the clutch's state, round an arrow to the output that gains torque."""
    panel.circle((_MIDDLE, y), _RING, STATE_COLORS[diff.status.state])
    panel.circle((_MIDDLE, y), _RING - 3, Palette.PANEL)
    way = diff.status.direction
    head, stem = ((8, 0), (1, -6), (1, 6)), ((1, -1.5), (1, 1.5), (-7, 1.5), (-7, -1.5))
    for shape in (head, stem) if way else ():
        offsets = [(across, way * along) if lengthwise else (way * along, across) for along, across in shape]
        panel.polygon([(_MIDDLE + dx, y + dy) for dx, dy in offsets], Palette.TEXT)


def _rows(panel: Panel, reading: DrivetrainReading, position: str, y: float) -> None:
    diff = reading.diffs[position]
    status, left = diff.status, _LEFT + 53
    part = panel.fit(status.part, 10, _RIGHT - left - min(60.0, panel.measure(status.mode, 10) + 6))
    panel.text((left, y), part, Palette.DIM, 10)
    room = _RIGHT - left - panel.measure(part, 10) - 5
    panel.text((_RIGHT, y), panel.fit(status.mode, 10, room), size=10, align="right")

    y += _LINE
    panel.text((_LEFT, y), "asks", Palette.DIM, 11)
    panel.text((_RIGHT, y), asks_text(diff), Palette.LOCK, 11, "right")
    if status.state not in (ClutchState.OPEN, ClutchState.REAR_FREE):
        panel.text((_VALUES, y), f"lock {100 * diff.values.lock:.0f}%", Palette.DIM, 11)

    y += _LINE
    panel.text((_LEFT, y), "does", Palette.DIM, 11)
    panel.rect((_VALUES, y - 7, 66, 14), STATE_COLORS[status.state], 4)
    panel.text((_VALUES + 33, y), status.state.value, Palette.PANEL, 10, "center")
    color = Palette.TORQUE if status.direction else Palette.DIM
    panel.text((_RIGHT, y), does_text(diff, position), color, 11, "right")

    if reading.effect is not YawEffect.UNKNOWN:
        y, nm = y + _LINE, diff.values.yaw_nm
        text, color = yaw_text(nm, reading)
        panel.text((_LEFT, y), "yaw", Palette.DIM, 11)
        # The bar grows toward the side that the nose is pushed to.
        panel.bar((_VALUES, y - 3, 66, 6), copysign(sqrt(abs(nm) / _FULL_YAW_NM), -nm), color, -1.0, 1.0)
        panel.line((_VALUES + 33, y - 5), (_VALUES + 33, y + 5), Palette.DIM)
        panel.text((_RIGHT, y), text, color, 11, "right")


def _share(panel: Panel, reading: DrivetrainReading) -> None:
    """Draw each axle's share of the torque in the two shafts. A tick marks the gears' own split."""
    (front, rear), y, left, width = reading.shafts_nm, 248, 43, 50
    total = abs(front) + abs(rear)
    flowing = total > _MIN_SHARED_NM
    share = abs(front) / total if flowing else reading.split
    colors = (flow_color(front), flow_color(rear)) if flowing else (Palette.DIM, Palette.DIM)
    panel.text((9, y), f"F {round(100 * share)}", colors[0], 11)
    panel.text((127, y), f"{100 - round(100 * share)} R", colors[1], 11, "right")
    panel.bar((left, y - 3, width, 6), share, colors[0])
    panel.line((left + width * reading.split, y - 6), (left + width * reading.split, y + 6), Palette.TEXT, 2)
