"""The racing HUD's small drivetrain panel, for a car or a hover craft.

Torque is drawn in amber, and the amount of lock in blue.
"""

from math import sqrt
from typing import NamedTuple

from racer.api import WHEELS, Color, Frame, Palette, Point, clamp
from racer.game.art.brush import mix
from racer.game.gfx.panel import Panel
from racer.game.hud.drivetrain import part_gauges
from racer.game.hud.drivetrain.clutch_bars import draw_clutch_bar
from racer.game.hud.drivetrain.clutch_sample import ClutchState
from racer.game.hud.drivetrain.diagram import FULL_WHEEL_NM, WHEEL_PLACES, has_hub, wheelspin
from racer.game.hud.drivetrain.ray_layout import ring_offsets
from racer.game.hud.drivetrain.readings import DiffReading, DrivetrainReading, HudReadings, YawEffect
from racer.game.hud.drivetrain.wording import (
    EFFECT_COLORS,
    TITLES,
    charge_color,
    clamp_text,
    flow_color,
)
from racer.game.hud.number_text import torque
from racer.vehicle.constants import GRAVITY

WIDTH = 216
_ROWS = {"front": 32.0, "center": 55.0, "rear": 78.0}
_MIDDLE = 37.0
_HALF_TRACK = 23.0
_LEFT = 76.0
_TORQUE_X = WIDTH - 8.0
_FULL_BAR = 22
_HEIGHT = 123
_LINE_HEIGHT = 16
_MIN_SHARED_NM = 20.0
_EFFECT_WORDS = {
    YawEffect.HELPS: "Helping you turn",
    YawEffect.RESISTS: "Fighting the turn",
    YawEffect.LEFT: "Pulling left",
    YawEffect.RIGHT: "Pulling right",
    YawEffect.NONE: "",
}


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
    if warning := part_gauges.first_warning(readings.frame):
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
        _draw_bars(panel, readings.frame, reading)
        if panel.takes_text:
            _draw_figures(panel, readings, reading)
    else:
        _draw_craft(panel, readings)
    if panel.takes_text:
        _draw_footer(panel, footer)


def _draw_footer(panel: Panel, footer: list[FooterLine]) -> None:
    for row, (label, value, color) in enumerate(footer):
        y = _HEIGHT + _LINE_HEIGHT * (row + 0.5)
        value = panel.fit(value, 12, 84)
        panel.text((8, y), panel.fit(label, 11, WIDTH - 22 - panel.measure(value, 12)), color, 11)
        panel.text((_TORQUE_X, y), value, size=12, align="right")


def _strength(nm: float) -> int:
    """Return a wheel torque's size on a scale of 0 to `_FULL_BAR`, which is the height of a wheel's bar."""
    return round(_FULL_BAR * sqrt(clamp(abs(nm) / FULL_WHEEL_NM)))


def _draw_shaft(panel: Panel, start: Point, end: Point, strength: int, color: Color) -> None:
    panel.line(start, end, color if strength > 1 else Palette.TRACK, 1.5 + 4.5 * strength / _FULL_BAR)


def _draw_car(panel: Panel, readings: HudReadings, reading: DrivetrainReading) -> None:
    frame = readings.frame
    for axle, nm in zip(("front", "rear"), reading.shafts_nm, strict=True):
        if axle in reading.axles:
            strength = _strength(nm * frame.car.final_drive / 2)
            panel.reuse(
                _draw_shaft, (_MIDDLE, _ROWS["center"]), (_MIDDLE, _ROWS[axle]), strength, flow_color(nm)
            )
    for name, nm in zip(WHEELS, reading.wheels_nm, strict=True):
        is_joined = has_hub(reading, WHEEL_PLACES[name][0])
        spin = wheelspin(frame[f"{name}.slip"])
        panel.reuse(_draw_wheel, name, is_joined, spin, _strength(nm), flow_color(nm))
    for position, y in _ROWS.items():
        if position in reading.diffs:
            panel.dial((_MIDDLE, y), 9.5, 6, reading.diffs[position].values.lock, Palette.LOCK)
    if reading.motors:
        charge = readings.frame["battery.charge"]
        panel.bar((_MIDDLE - 30, _ROWS["center"] - 4, 17, 8), charge, charge_color(charge))


def _draw_wheel(panel: Panel, name: str, is_joined: bool, spin: float, strength: int, color: Color) -> None:
    """Draw a wheel's shaft, and its tyre, which is red at a `spin` of 1, with a bar for its torque."""
    axle, side = WHEEL_PLACES[name]
    x, y = _MIDDLE + side * _HALF_TRACK, _ROWS[axle]
    inner_x = _MIDDLE if is_joined else x - 12 * side
    _draw_shaft(panel, (inner_x, y), (x - 6 * side, y), strength, color)
    panel.rect((x - 7, y - 13, 14, 26), mix(Palette.DIM, Palette.BAD, spin), 3)
    panel.rect((x - 6, y - 12, 12, 24), Palette.PANEL, 2)
    if strength > 1:
        panel.rect((x - 5, y + 11 - strength, 10, strength), color)


def _draw_bars(panel: Panel, frame: Frame, reading: DrivetrainReading) -> None:
    for position, diff in reading.diffs.items():
        if diff.status.state is ClutchState.REAR_FREE:
            continue
        y = _ROWS[position]
        draw_clutch_bar(panel, (_LEFT + 28, y + 3, _TORQUE_X - _LEFT - 28, 8), diff)
        if panel.takes_text and (direction := diff.status.direction):
            # The arrow points to the axle or the side that gains torque.
            corners = [(4 * direction, 0), (-3 * direction, -4), (-3 * direction, 4)]
            if position == "center":
                corners = [(across, along) for along, across in corners]
            panel.symbol([(_LEFT + 37 + right, y - 4 + down) for right, down in corners], Palette.TORQUE)
    if "throttle.demand" in frame:
        panel.bar((8, 105, 64, 3), frame["throttle.demand"], Palette.TORQUE)


def _draw_figures(panel: Panel, readings: HudReadings, reading: DrivetrainReading) -> None:
    frame = readings.frame
    axles = dict(zip(("front", "rear"), reading.axles_nm, strict=True))
    percents = reading.axle_percents(_MIN_SHARED_NM)
    if percents and (len(reading.axles) > 1 or reading.motors):
        front, rear = percents
        panel.text((_MIDDLE - 2, 10), f"F {front}", flow_color(front), 10, "right")
        panel.text((_MIDDLE + 3, 10), f"R {rear}", flow_color(rear), 10)
    if reading.diffs:
        panel.text((_LEFT, 10), "LOCK", Palette.DIM, 10)
        panel.text((_TORQUE_X - 40, 10), "MOVES", Palette.TORQUE, 10, "right")
        panel.text((_TORQUE_X, 10), "CLAMP", Palette.LOCK, 10, "right")
        note = "Centre at propshaft, axles at wheels" if "center" in reading.diffs else "Nm at the wheels"
        panel.text((8, 116), note, Palette.DIM, 10)
    for position, y in _ROWS.items():
        if position in reading.diffs:
            _draw_diff_row(panel, reading.diffs[position], position, y)
        elif position in axles:
            panel.text((_LEFT, y), f"{position} wheels", Palette.DIM, 10)
            panel.text(
                (_TORQUE_X, y), f"{torque(axles[position])} Nm", flow_color(axles[position]), 13, "right"
            )
        elif reading.motors:
            panel.text((_LEFT, y), "battery", Palette.DIM, 10)
            panel.text((_TORQUE_X, y), f"{round(frame['battery.power_kw'])} kW", Palette.LOCK, 13, "right")
    if "throttle.demand" in frame:
        demand = frame["throttle.demand"]
        panel.text((8, 99), f"Demand {100 * demand:.0f}%", Palette.TORQUE, 10)
    if reading.effect is not None:
        words = _EFFECT_WORDS[reading.effect]
        panel.text((_TORQUE_X, 101), words, EFFECT_COLORS[reading.effect], 11, "right")


def _draw_diff_row(panel: Panel, diff: DiffReading, position: str, y: float) -> None:
    """Draw the torque that a differential's clutch moves and can move, and under that its lock."""
    if diff.status.state is ClutchState.REAR_FREE:
        words = "REAR FREE, CLUTCH OUT" if diff.status.mode == "declutched" else "REAR FREE"
        panel.chip((_LEFT - 4, y - 8, _TORQUE_X - _LEFT + 8, 19), words, Palette.TEXT)
        return
    panel.text((_LEFT, y + 7), f"{100 * diff.values.lock:.0f}%", Palette.DIM, 10)
    capacity = clamp_text(diff) if diff.is_solid else f"of {clamp_text(diff)}"
    moved = torque(abs(diff.values.moved_nm))
    moved_x = _TORQUE_X - panel.measure(capacity, 11) - 4
    panel.text((_LEFT, y - 4), TITLES[position].capitalize(), size=10)
    panel.text((moved_x, y - 4), f"{moved} Nm," if diff.is_solid else moved, Palette.TORQUE, 11, "right")
    panel.text((_TORQUE_X, y - 4), capacity, Palette.LOCK, 11, "right")


def _draw_craft(panel: Panel, readings: HudReadings) -> None:
    frame = readings.frame
    middle = _ROWS["center"]
    state = ("AIRBORNE", Palette.BAD) if frame["airborne"] else ("HOVERING", Palette.DIM)
    panel.text((_MIDDLE, 10), *state, 10, "center")
    outline = ((-8, -33), (8, -33), (22, -8), (22, 33), (-22, 33), (-22, -8))
    panel.polygon([(_MIDDLE + x, middle + y) for x, y in outline], mix(Palette.TRACK, Palette.PANEL, 0.4))
    offsets = ring_offsets(tuple(ray.at for ray in frame.rays), 58 / frame.car.length_m, reach=26, spacing=12)
    for ray, (right, down) in zip(frame.rays, offsets, strict=True):
        at = _MIDDLE + right, middle + down
        panel.circle(at, 2.5 + 4.5 * clamp(ray.compression), Palette.BAD if ray.barrier else Palette.TEXT)
    panel.dial((_MIDDLE, middle), 11, 7, readings.frame["chassis.lock"], Palette.LOCK)
    _draw_craft_figures(panel, frame)


def _draw_craft_figures(panel: Panel, frame: Frame) -> None:
    weight = frame.car.mass_kg * GRAVITY
    full_nm = 8 * frame.car.yaw_inertia_kg_m2
    lock = frame["chassis.lock"]
    lift = frame["chassis.lift_n"] / weight
    righting = frame["chassis.stabilizer_nm"]
    steering = abs(frame["chassis.yaw_nm"])
    thrust = frame["chassis.thrust_n"]
    rows = (
        ("lock", f"{100 * lock:.0f}%", lock, Palette.LOCK),
        ("lift", f"{lift:.1f} g", lift / 3, Palette.TEXT),
        ("stabilizer", f"{torque(righting)} Nm", 2 * righting / full_nm, Palette.TORQUE),
        ("steering", f"{torque(steering)} Nm", steering / full_nm, Palette.TORQUE),
        ("thrust", f"{round(thrust / 1000, 1) + 0.0} kN", abs(thrust) / (1.3 * weight), Palette.GOOD),
    )
    for row, (label, value, share, color) in enumerate(rows):
        y = 12 + 23 * row
        panel.text((_LEFT, y), label, Palette.DIM, 11)
        panel.text((_TORQUE_X, y), value, color, 13, "right")
        panel.bar((_LEFT, y + 8, _TORQUE_X - _LEFT, 5), share, color)
