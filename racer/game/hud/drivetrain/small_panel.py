"""The racing HUD's small drivetrain panel, for a car or a hover craft.

Torque is drawn in amber, and the amount of lock in blue.
"""

from math import sqrt
from typing import NamedTuple

from racer.api import WHEELS, Color, Palette, clamp
from racer.game.art.brush import mix
from racer.game.gfx.panel import Panel
from racer.game.hud.drivetrain import part_gauges
from racer.game.hud.drivetrain.clutch_sample import ClutchState
from racer.game.hud.drivetrain.diagram import FULL_WHEEL_NM, WHEEL_PLACES, has_hub, wheelspin
from racer.game.hud.drivetrain.readings import DrivetrainReading, HudReadings
from racer.game.hud.drivetrain.wording import EFFECT_COLORS, charge_color, flow_color
from racer.game.hud.panels.racing_panels import WIDTH
from racer.game.hud.smoothing import torque

_ROWS = {"front": 32.0, "center": 55.0, "rear": 78.0}
_MIDDLE = 37.0
_HALF_TRACK = 23.0
_LOCK_X = 112.0
_TORQUE_X = WIDTH - 8.0
_HEIGHT = 96
_LINE_HEIGHT = 16
_MIN_SHARED_NM = 20.0


class FooterLine(NamedTuple):
    """A line of text below the small drivetrain diagram."""

    label: str
    value: str
    color: Color


def lines(readings: HudReadings, dial_keys: str) -> list[FooterLine]:
    """Return the lines of text to show under the small drivetrain diagram.

    There is a line for the selected dial, if any, and one for the first channel that is past a warning level,
    if any. `dial_keys` names the keys that adjust the dial.
    """
    found = []
    if dial := part_gauges.selected_dial(readings.frame):
        label, value = dial
        found.append(FooterLine(part_gauges.with_keys(label, dial_keys), value, Palette.GOOD))
    if warning := part_gauges.first_warning(readings):
        found.append(FooterLine(*warning, Palette.BAD))
    return found


def size(footer: list[FooterLine]) -> tuple[int, int]:
    """Return the small drivetrain panel's size in panel units, with room for the footer lines."""
    if not footer:
        return WIDTH, _HEIGHT
    return WIDTH, _HEIGHT + _LINE_HEIGHT * len(footer) + 3


def draw_drivetrain(panel: Panel, readings: HudReadings, footer: list[FooterLine]) -> None:
    """Draw the vehicle from above, nose up, with a row of numbers for each axle and for the centre."""
    if reading := readings.drivetrain:
        _draw_car(panel, readings, reading)
        _draw_figures(panel, readings, reading)
    else:
        _draw_craft(panel, readings)
    for row, (label, value, color) in enumerate(footer):
        y = _HEIGHT + _LINE_HEIGHT * (row + 0.5)
        value = panel.fit(value, 12, 84)
        panel.text((8, y), panel.fit(label, 11, WIDTH - 22 - panel.measure(value, 12)), color, 11)
        panel.text((_TORQUE_X, y), value, size=12, align="right")


def _strength(nm: float) -> float:
    """Return a wheel torque's size on a scale of 0 to 1, for uses such as a shaft's thickness."""
    return sqrt(clamp(abs(nm) / FULL_WHEEL_NM))


def _draw_shaft(panel: Panel, start: tuple[float, float], end: tuple[float, float], nm: float) -> None:
    strength = _strength(nm)
    color = flow_color(nm) if strength > 0.05 else Palette.TRACK
    panel.line(start, end, color, 1.5 + 4.5 * strength)


def _draw_car(panel: Panel, readings: HudReadings, reading: DrivetrainReading) -> None:
    if reading.effect is not None:
        color = EFFECT_COLORS[reading.effect]
        panel.text((_MIDDLE, 10), reading.effect.value.removesuffix(" THE TURN"), color, 10, "center")
    for axle, nm in zip(("front", "rear"), reading.shafts_nm, strict=True):
        if axle in reading.axles:
            to_wheel = nm * readings.frame.car.final_drive / 2
            _draw_shaft(panel, (_MIDDLE, _ROWS["center"]), (_MIDDLE, _ROWS[axle]), to_wheel)
    for name, nm in zip(WHEELS, reading.wheels_nm, strict=True):
        axle, side = WHEEL_PLACES[name]
        x, y = _MIDDLE + side * _HALF_TRACK, _ROWS[axle]
        inner_x = _MIDDLE if has_hub(reading, axle) else x - 12 * side
        _draw_shaft(panel, (inner_x, y), (x, y), nm)
        rim = mix(Palette.DIM, Palette.BAD, wheelspin(readings[f"{name}.slip"]))
        panel.rect((x - 7, y - 13, 14, 26), rim, 3)
        panel.rect((x - 6, y - 12, 12, 24), Palette.PANEL, 2)
        if (height := round(22 * _strength(nm))) > 1:
            panel.rect((x - 5, y + 11 - height, 10, height), flow_color(nm))
    for position, y in _ROWS.items():
        if position in reading.diffs:
            panel.dial((_MIDDLE, y), 9.5, 6, _lock(reading, position), Palette.LOCK)
    if reading.motors:
        charge = readings["battery.charge"]
        panel.bar((_MIDDLE - 30, _ROWS["center"] - 4, 17, 8), charge, charge_color(charge))


def _lock(reading: DrivetrainReading, position: str) -> float:
    status, values = reading.diffs[position]
    return 0.0 if status.state in (ClutchState.OPEN, ClutchState.REAR_FREE) else values.lock


def _draw_figures(panel: Panel, readings: HudReadings, reading: DrivetrainReading) -> None:
    panel.text((_LOCK_X, 10), "LOCK" if reading.diffs else "kW", Palette.LOCK, 10, "right")
    panel.text((_TORQUE_X, 10), "Nm", Palette.TORQUE, 10, "right")
    axles = {"front": sum(reading.wheels_nm[:2]), "rear": sum(reading.wheels_nm[2:])}
    for position, y in _ROWS.items():
        if position in reading.diffs:
            free = reading.diffs[position].status.state is ClutchState.REAR_FREE
            lock = "FREE" if free else f"{100 * _lock(reading, position):.0f}%"
            panel.text((_LOCK_X, y), lock, Palette.LOCK, 18, "right")
        elif position == "center" and not reading.diffs and reading.motors:
            panel.text((_LOCK_X, y), str(round(readings["battery.power_kw"])), Palette.LOCK, 18, "right")
        if position in axles:
            nm = axles[position]
            panel.text((_TORQUE_X, y), torque(nm), flow_color(nm) if round(nm) else Palette.DIM, 18, "right")
    shared = len(reading.axles) > 1 or bool(reading.motors)
    total = sum(map(abs, axles.values()))
    if shared and total > _MIN_SHARED_NM:
        front = round(100 * abs(axles["front"]) / total)
        panel.text((_TORQUE_X, _ROWS["center"]), f"{front}:{100 - front}", Palette.DIM, 12, "right")


def _draw_craft(panel: Panel, readings: HudReadings) -> None:
    frame = readings.frame
    middle = _ROWS["center"]
    state = ("AIRBORNE", Palette.BAD) if frame["airborne"] else ("HOVERING", Palette.DIM)
    panel.text((_MIDDLE, 10), *state, 10, "center")
    outline = ((-8, -33), (8, -33), (22, -8), (22, 33), (-22, 33), (-22, -8))
    panel.polygon([(_MIDDLE + x, middle + y) for x, y in outline], mix(Palette.TRACK, Palette.PANEL, 0.4))
    reach_along = max([0.1, *(abs(ray.at[0]) for ray in frame.rays)])
    reach_across = max([0.1, *(abs(ray.at[1]) for ray in frame.rays)])
    for ray in frame.rays:
        at = _MIDDLE - 21 * ray.at[1] / reach_across, middle - 26 * ray.at[0] / reach_along
        panel.circle(at, 2.5 + 4.5 * clamp(ray.compression), Palette.BAD if ray.barrier else Palette.TEXT)
    panel.dial((_MIDDLE, middle), 11, 7, readings["chassis.lock"], Palette.LOCK)
    rows = (
        ("LOCK", f"{100 * readings['chassis.lock']:.0f}%", Palette.LOCK),
        ("YAW Nm", torque(abs(readings["chassis.yaw_nm"])), Palette.TORQUE),
        ("THRUST kN", f"{round(readings['chassis.thrust_n'] / 1000, 1) + 0.0}", Palette.GOOD),
    )
    for row, (label, value, color) in enumerate(rows):
        panel.text((72, 22 + 28 * row), label, Palette.DIM, 10)
        panel.text((_TORQUE_X, 22 + 28 * row), value, color, 18, "right")
