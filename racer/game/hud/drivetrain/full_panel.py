"""The drivetrain panel: where the torque goes, what each differential does about it, and how that steers."""

from math import copysign, cos, sqrt

from racer.api import Palette
from racer.game.gfx.panel import Panel
from racer.game.hud.drivetrain.clutch_sample import ClutchState
from racer.game.hud.drivetrain.diagram import MIDDLE, draw_diagram
from racer.game.hud.drivetrain.readings import DrivetrainReading, HudReadings
from racer.game.hud.drivetrain.wording import (
    EFFECT_COLORS,
    STATE_COLORS,
    TITLES,
    asks_text,
    charge_color,
    does_text,
    flow_color,
    yaw_text,
)
from racer.game.hud.smoothing import torque
from racer.vehicle.layout import AXLES
from racer.vehicle.motors import KJ_IN_KWH

SIZE = (336, 262)
_ROWS = {"front": 51.0, "center": 122.0, "rear": 193.0}
_MOTORS = {
    "front": ("motor_front", "motor_fl", "motor_fr"),
    "center": ("motor",),
    "rear": ("motor_rear", "motor_rl", "motor_rr"),
}
_MOTOR_NAMES = {"motor": "shaft"} | {
    position: name
    for axle in AXLES
    for position, name in zip(_MOTORS[axle], ("axle", "left", "right"), strict=True)
}
_LINE = 15.5
_LEFT, _VALUES, _RIGHT = 136.0, 168.0, 327.0
_FULL_YAW_NM = 2500.0
_MIN_SHARED_NM = 4.0


def draw_drivetrain(panel: Panel, readings: HudReadings) -> None:
    """Draw the car nose up under its yaw moment, and each differential's rows if the panel is wide enough."""
    reading = readings.drivetrain
    if reading is None:
        return
    draw_diagram(panel, readings, reading)
    _share(panel, reading)
    wide = panel.width >= SIZE[0]
    _heading(panel, reading, wide)
    for position, y in _ROWS.items() if wide else ():
        panel.line((_LEFT, y - 12), (_RIGHT, y - 12), Palette.TRACK)
        battery = position == "center" and reading.motors and not reading.axles
        panel.text((_LEFT, y), "BATTERY" if battery else TITLES[position], size=11)
        if position in reading.diffs:
            _rows(panel, reading, position, y)
        elif battery:
            _battery_rows(panel, readings, y)
        elif motors := [name for name in _MOTORS[position] if name in reading.motors]:
            _motor_rows(panel, readings, reading, motors, y)
        else:
            panel.text((_LEFT, y + _LINE), _unfitted_text(reading, position), Palette.DIM, 11)


def _unfitted_text(reading: DrivetrainReading, position: str) -> str:
    if position == "center":
        return f"none: {reading.axles[0]}{' shaft' if reading.motors else '-wheel drive'}"
    return "open" if position in reading.axles else "not driven"


def _motor_rows(
    panel: Panel, readings: HudReadings, reading: DrivetrainReading, positions: list[str], y: float
) -> None:
    """Draw the torque and power of the motors on an axle, or a shaft, that has no differential."""
    frame, left = readings.frame, _LEFT + 53
    panel.text((left, y), panel.fit(frame.parts[positions[0]].id, 10, _RIGHT - left), Palette.DIM, 10)
    for row, position in enumerate(positions, 1):
        nm, kw = reading.motors[position]
        at = y + row * _LINE
        panel.text((_LEFT, at), _MOTOR_NAMES[position], Palette.DIM, 11)
        panel.text((_VALUES + 66, at), f"{torque(nm)} Nm", flow_color(nm), 11, "right")
        panel.text((_RIGHT, at), f"{kw:.0f} kW" if abs(kw) > 0.5 else "0 kW", flow_color(kw), 11, "right")
    if [_MOTOR_NAMES[position] for position in positions] == ["left", "right"]:
        left_nm, right_nm = (reading.motors[position].nm for position in positions)
        lever = frame.car.track_m / 2 / frame.car.wheel_radius_m
        steered = cos(readings["steer_angle"]) if positions[0] == "motor_fl" else 1.0
        _yaw_row(panel, reading, (right_nm - left_nm) * lever * steered, y + 3 * _LINE)


def _battery_rows(panel: Panel, readings: HudReadings, y: float) -> None:
    charge, kw = readings["battery.charge"], readings["battery.power_kw"]
    panel.text((_LEFT, y + _LINE), "has", Palette.DIM, 11)
    panel.bar((_VALUES, y + _LINE - 3, 66, 6), charge, charge_color(charge))
    kwh = max(0.0, readings["battery.energy_kj"]) / KJ_IN_KWH
    panel.text((_RIGHT, y + _LINE), f"{kwh:.2f} kWh", charge_color(charge), 11, "right")
    panel.text((_LEFT, y + 2 * _LINE), "takes" if kw < -0.5 else "gives", Palette.DIM, 11)
    panel.text((_RIGHT, y + 2 * _LINE), f"{abs(kw):.0f} kW", flow_color(kw), 11, "right")


def _heading(panel: Panel, reading: DrivetrainReading, wide: bool) -> None:
    if reading.effect is None:
        return
    color = EFFECT_COLORS[reading.effect]
    figure = f"{torque(abs(reading.yaw_nm))} Nm"
    height, lit = 21 if wide else 16, color != Palette.DIM
    panel.rect((8, 9, 120, height), color if lit else Palette.TRACK, 4)
    ink = Palette.PANEL if lit else Palette.DIM
    panel.text((MIDDLE, 9 + height / 2), reading.effect.value, ink, 11 if wide else 10, "center")
    if not wide:
        panel.text((MIDDLE, 34), f"yaw {figure}", color, 11, "center")
    else:
        panel.text((_LEFT, 14), "Yaw moment, compared", Palette.DIM, 10)
        panel.text(
            (_LEFT, 26), "with open differentials" if reading.diffs else "with even torque", Palette.DIM, 10
        )
        panel.text((_RIGHT, 20), figure, color, 15, "right")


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

    if reading.effect is not None:
        _yaw_row(panel, reading, diff.values.yaw_nm, y + _LINE)


def _yaw_row(panel: Panel, reading: DrivetrainReading, nm: float, y: float) -> None:
    text, color = yaw_text(nm, reading)
    panel.text((_LEFT, y), "yaw", Palette.DIM, 11)
    # The bar grows toward the side that the nose is pushed to.
    panel.bar((_VALUES, y - 3, 66, 6), copysign(sqrt(abs(nm) / _FULL_YAW_NM), -nm), color, -1.0, 1.0)
    panel.line((_VALUES + 33, y - 5), (_VALUES + 33, y + 5), Palette.DIM)
    panel.text((_RIGHT, y), text, color, 11, "right")


def _share(panel: Panel, reading: DrivetrainReading) -> None:
    """Draw each axle's share of the torque. A tick marks the gears' own split."""
    y, left, width = 248, 43, 50
    front, rear = (
        (sum(reading.wheels_nm[:2]), sum(reading.wheels_nm[2:])) if reading.motors else reading.shafts_nm
    )
    total = abs(front) + abs(rear)
    flowing = total > _MIN_SHARED_NM
    share = abs(front) / total if flowing else reading.split if reading.axles else 0.5
    colors = (flow_color(front), flow_color(rear)) if flowing else (Palette.DIM, Palette.DIM)
    panel.text((9, y), f"F {round(100 * share)}", colors[0], 11)
    panel.text((127, y), f"{100 - round(100 * share)} R", colors[1], 11, "right")
    panel.bar((left, y - 3, width, 6), share, colors[0])
    if reading.axles:
        panel.line(
            (left + width * reading.split, y - 6), (left + width * reading.split, y + 6), Palette.TEXT, 2
        )
