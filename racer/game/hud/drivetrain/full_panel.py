"""The engineer's drivetrain panel: the torque flow, each differential's state, and the yaw moment."""

from math import copysign, cos, sqrt

from racer.api import Frame, Palette, Point
from racer.game.gfx.panel import Panel
from racer.game.hud.drivetrain.clutch_bars import draw_clutch_bar
from racer.game.hud.drivetrain.diagram import MIDDLE, draw_diagram
from racer.game.hud.drivetrain.readings import DiffReading, DrivetrainReading, HudReadings
from racer.game.hud.drivetrain.wording import (
    EFFECT_COLORS,
    STATE_COLORS,
    TITLES,
    charge_color,
    clamp_text,
    flow_color,
    shaft_text,
    transfer_text,
    yaw_text,
)
from racer.game.hud.number_text import torque
from racer.vehicle.motors import KJ_IN_KWH

SIZE = (336, 262)
_ROWS = {"front": 49.0, "center": 120.0, "rear": 191.0}
_MOTORS = {
    "front": ("motor_front", "motor_fl", "motor_fr"),
    "center": ("motor",),
    "rear": ("motor_rear", "motor_rl", "motor_rr"),
}
_MOTOR_NAMES = {
    "motor": "shaft",
    "motor_front": "axle",
    "motor_fl": "left",
    "motor_fr": "right",
    "motor_rear": "axle",
    "motor_rl": "left",
    "motor_rr": "right",
}
_LINE_HEIGHT = 15.5
_LEFT = 136.0
_VALUES = 168.0
_BARS = 180.0
_BAR_WIDTH = 62.0
_RIGHT = 327.0
_FULL_YAW_NM = 2500.0
_MIN_SHARED_NM = 4.0
_CHANNEL_ROWS = (
    (7, 22, "{}.lock"),
    (22, 33.5, "{}.capacity_nm"),
    (33.5, 45, "{}.clutch_nm"),
    (45, 58, "yaw_moment.{}_nm"),
)
"""The top and bottom of each of a differential's rows, measured from its title, and the row's channel."""


def channel_at(frame: Frame, at: Point) -> str | None:
    """Return the channel of the differential's row that is at a point of the panel, if any."""
    for position, y in _ROWS.items():
        for top, bottom, pattern in _CHANNEL_ROWS:
            name = pattern.format(position)
            if at[0] >= _LEFT and top <= at[1] - y < bottom and position in frame.parts and name in frame:
                return name
    return None


def draw_drivetrain(panel: Panel, readings: HudReadings) -> None:
    """Draw the yaw moment and the diagram, and each differential's rows if the panel is wide enough."""
    reading = readings.drivetrain
    if reading is None:
        return
    draw_diagram(panel, readings, reading)
    _draw_axle_shares(panel, reading)
    wide = panel.width >= SIZE[0]
    if panel.takes_text:
        _draw_heading(panel, reading, wide)
    if not wide:
        return
    if reading.diffs:
        panel.text((_LEFT, 254), "More clamp is tighter. Lock % varies by part", Palette.DIM, 9)
    for position, y in _ROWS.items():
        panel.line((_LEFT, y - 10), (_RIGHT, y - 10), Palette.TRACK)
        battery = position == "center" and reading.motors and not reading.axles
        panel.text((_LEFT, y), "BATTERY" if battery else TITLES[position], size=11)
        if position in reading.diffs:
            _draw_diff_rows(panel, reading, position, y)
        elif battery:
            _draw_battery_rows(panel, readings, y)
        elif motors := [name for name in _MOTORS[position] if name in reading.motors]:
            _draw_motor_rows(panel, readings, reading, motors, y)
        else:
            panel.text((_LEFT, y + _LINE_HEIGHT), _unfitted_text(reading, position), Palette.DIM, 11)


def _unfitted_text(reading: DrivetrainReading, position: str) -> str:
    if position == "center":
        suffix = " shaft" if reading.motors else "-wheel drive"
        return f"none: {reading.axles[0]}{suffix}"
    return "open" if position in reading.axles else "not driven"


def _draw_motor_rows(
    panel: Panel, readings: HudReadings, reading: DrivetrainReading, positions: list[str], y: float
) -> None:
    """Draw the torque and power of the motors on an axle, or a shaft, that has no differential."""
    frame = readings.frame
    left = _LEFT + 53
    panel.text((left, y), panel.fit(frame.parts[positions[0]].id, 10, _RIGHT - left), Palette.DIM, 10)
    for row, position in enumerate(positions, 1):
        nm, kw = reading.motors[position]
        at = y + row * _LINE_HEIGHT
        panel.text((_LEFT, at), _MOTOR_NAMES[position], Palette.DIM, 11)
        panel.text((_VALUES + 66, at), f"{torque(nm)} Nm", flow_color(nm), 11, "right")
        panel.text((_RIGHT, at), f"{kw:.0f} kW" if abs(kw) > 0.5 else "0 kW", flow_color(kw), 11, "right")
    if [_MOTOR_NAMES[position] for position in positions] == ["left", "right"]:
        left_nm, right_nm = (reading.motors[position].nm for position in positions)
        lever = frame.car.track_m / 2 / frame.car.wheel_radius_m
        steered = cos(readings.frame["steer_angle"]) if positions[0] == "motor_fl" else 1.0
        _draw_yaw_row(panel, reading, (right_nm - left_nm) * lever * steered, y + 3 * _LINE_HEIGHT)


def _draw_battery_rows(panel: Panel, readings: HudReadings, y: float) -> None:
    charge = readings.frame["battery.charge"]
    kw = readings.frame["battery.power_kw"]
    panel.text((_LEFT, y + _LINE_HEIGHT), "charge", Palette.DIM, 11)
    panel.bar((_BARS, y + _LINE_HEIGHT - 3, _BAR_WIDTH, 6), charge, charge_color(charge))
    kwh = max(0.0, readings.frame["battery.energy_kj"]) / KJ_IN_KWH
    panel.text((_RIGHT, y + _LINE_HEIGHT), f"{kwh:.2f} kWh", charge_color(charge), 11, "right")
    panel.text((_LEFT, y + 2 * _LINE_HEIGHT), "charging" if kw < -0.5 else "supplying", Palette.DIM, 11)
    panel.text((_RIGHT, y + 2 * _LINE_HEIGHT), f"{abs(kw):.0f} kW", flow_color(kw), 11, "right")


def _draw_heading(panel: Panel, reading: DrivetrainReading, wide: bool) -> None:
    if reading.effect is None:
        return
    color = EFFECT_COLORS[reading.effect]
    figure = f"{torque(abs(reading.yaw_nm))} Nm"
    height = 21 if wide else 16
    lit = color != Palette.DIM
    panel.chip((8, 9, 120, height), reading.effect.value, color, lit)
    if not wide:
        panel.text((MIDDLE, 34), f"yaw {figure}", color, 11, "center")
    else:
        panel.text((_LEFT, 14), "Yaw moment, compared", Palette.DIM, 10)
        baseline = "with open differentials" if reading.diffs else "with even torque"
        panel.text((_LEFT, 26), baseline, Palette.DIM, 10)
        panel.text((_RIGHT, 20), figure, color, 15, "right")


def _draw_diff_rows(panel: Panel, reading: DrivetrainReading, position: str, y: float) -> None:
    diff = reading.diffs[position]
    draw_clutch_bar(panel, (_BARS, y + 24, _BAR_WIDTH, 18), diff)
    if panel.takes_text:
        _draw_diff_words(panel, diff, position, y)
    if reading.effect is not None:
        _draw_yaw_row(panel, reading, diff.values.yaw_nm, y + 51)


def _draw_diff_words(panel: Panel, diff: DiffReading, position: str, y: float) -> None:
    status = diff.status
    left = _LEFT + 53
    part = panel.fit(status.part, 10, _RIGHT - left - min(60.0, panel.measure(status.mode, 10) + 6))
    panel.text((left, y), part, Palette.DIM, 10)
    room = _RIGHT - left - panel.measure(part, 10) - 5
    panel.text((_RIGHT, y), panel.fit(status.mode, 10, room), size=10, align="right")

    panel.chip((_LEFT, y + 7, 72, 13), status.state.value, STATE_COLORS[status.state])
    panel.text((_LEFT + 77, y + 14), f"lock {100 * diff.values.lock:.0f}%", Palette.DIM, 11)
    panel.text((_RIGHT, y + 14), shaft_text(position), Palette.DIM, 10, "right")
    clamp = clamp_text(diff)
    panel.text((_LEFT, y + 28), "clamp", Palette.LOCK, 10)
    panel.text((_RIGHT, y + 28), clamp, Palette.LOCK, 10, "right")
    if diff.is_viscous and not status.solid:
        right = _RIGHT - panel.measure(clamp, 10) - 3
        limit = panel.fit(f"max {torque(diff.values.capacity_nm)}", 9, right - _BARS - _BAR_WIDTH)
        panel.text((right, y + 28), limit, Palette.DIM, 9, "right")
    panel.text((_LEFT, y + 39), "transfer", Palette.DIM, 10)
    panel.text((_RIGHT, y + 39), transfer_text(diff, position), Palette.TORQUE, 10, "right")


def _draw_yaw_row(panel: Panel, reading: DrivetrainReading, nm: float, y: float) -> None:
    text, color = yaw_text(nm, reading)
    panel.text((_LEFT, y), "yaw", Palette.DIM, 10)
    # The bar grows toward the side that the nose is pushed to.
    panel.bar((_BARS, y - 3, _BAR_WIDTH, 6), copysign(sqrt(abs(nm) / _FULL_YAW_NM), -nm), color, -1.0, 1.0)
    middle = _BARS + _BAR_WIDTH / 2
    panel.line((middle, y - 5), (middle, y + 5), Palette.DIM)
    panel.text((_RIGHT, y), text, color, 10, "right")


def _draw_axle_shares(panel: Panel, reading: DrivetrainReading) -> None:
    """Draw a bar for each axle's share of the torque. Ticks mark the centre differential's geared split."""
    left = 40
    width = 54
    percents = reading.axle_percents(_MIN_SHARED_NM)
    geared = (reading.split, 1 - reading.split)
    for row, name in enumerate(("front", "rear")):
        y = 243 + 11 * row
        percent = percents[row] if percents else 0
        color = flow_color(percent) if percent else Palette.DIM
        panel.text((9, y), name, Palette.DIM, 10)
        panel.bar((left, y - 3, width, 6), abs(percent) / 100, color)
        panel.text((129, y), f"{percent}%" if percents else "-", color, 10, "right")
        if reading.axles:
            tick_x = left + width * geared[row]
            panel.line((tick_x, y - 4), (tick_x, y + 4), Palette.TEXT, 2)
