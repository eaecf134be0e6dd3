"""The diagram in the drivetrain panel: the car's shafts, differentials, motors and battery."""

from math import cos, radians, sin, sqrt

from racer.api import WHEELS, Color, Palette, Point, clamp
from racer.game.art.brush import mix
from racer.game.gfx.panel import Panel
from racer.game.gfx.shapes import in_steps
from racer.game.hud.drivetrain.readings import DiffReading, DrivetrainReading, HudReadings
from racer.game.hud.drivetrain.wording import STATE_COLORS, charge_color, flow_color
from racer.game.hud.number_text import torque

MIDDLE = 68.0
_HUBS = {"front": 78.0, "center": 140.0, "rear": 202.0}
_HALF_TRACK = 43.0
_RING = 14.0
_ANGLE_STEP = radians(0.5)
_BEAD_STEPS = 24
"""The number of steps in which a dot on a shaft reaches the next dot's place, one for each 1/60 s."""
FULL_WHEEL_NM = 2000.0
"""Wheel torque that counts as full scale in the HUD's drivetrain diagrams, in Nm.

At this torque a shaft is drawn at its thickest, and a wheel's torque bar is full.
"""
_SPIN_SLIPS = (0.2, 0.35)
"""The slip ratios at which a wheel in the diagram starts to turn red, and is fully red."""
_SPIN_STEPS = 8
WHEEL_PLACES = {"fl": ("front", -1), "fr": ("front", 1), "rl": ("rear", -1), "rr": ("rear", 1)}
"""Each wheel's axle and side, by wheel name. The side is -1 for left and 1 for right."""


def draw_diagram(panel: Panel, readings: HudReadings, reading: DrivetrainReading) -> None:
    """Draw the car's drivetrain from above, nose up."""
    frame = readings.frame
    for axle, nm in zip(("front", "rear"), reading.shafts_nm, strict=True):
        share = reading.split if axle == "front" else 1.0 - reading.split
        if axle in reading.axles and (share or nm):
            ends = (MIDDLE, _HUBS["center"]), (MIDDLE, _HUBS[axle])
            _draw_shaft(panel, *ends, nm * frame.car.final_drive / 2, frame["time"])
            panel.text((MIDDLE + 9, (ends[0][1] + ends[1][1]) / 2), torque(nm), Palette.DIM, 11)
    for name, nm in zip(WHEELS, reading.wheels_nm, strict=True):
        axle, side = WHEEL_PLACES[name]
        x, y = MIDDLE + _HALF_TRACK * side, _HUBS[axle]
        motor = reading.motors.get(f"motor_{name}")
        if has_hub(reading, axle):
            _draw_shaft(panel, (MIDDLE, y), (x, y), nm - (motor.nm if motor else 0.0), frame["time"])
        if motor:
            _draw_shaft(panel, (x - 22 * side, y), (x, y), nm, frame["time"])
            _draw_motor(panel, (x - 22 * side, y), motor.nm, motor.kw)
        angle = readings.frame["steer_angle"] if axle == "front" else frame.get("rear_steer_angle", 0.0)
        _draw_wheel(panel, (x, y), angle, nm, readings.frame[f"{name}.slip"])
        if panel.takes_text:
            panel.text((x, y + (-27 if axle == "front" else 27)), torque(nm), flow_color(nm), 13, "center")
    _draw_shaft_motors(panel, reading, readings)
    if reading.motors:
        _draw_battery(panel, reading, readings.frame["battery.charge"])
    if "motor_rear" not in reading.motors:
        panel.text((MIDDLE, _HUBS["rear"] + 27), "Nm", Palette.DIM, 11, "center")
    for position, y in _HUBS.items():
        is_center = position == "center"
        if position in reading.diffs:
            _draw_differential(panel, reading.diffs[position], y, lengthwise=is_center)
            continue
        joined = bool(reading.axles) if is_center else has_hub(reading, position)
        if joined:
            panel.circle((MIDDLE, y), 5, Palette.DIM)


def has_hub(reading: DrivetrainReading, axle: str) -> bool:
    """Return whether the diagram should draw a shaft between an axle's two wheels.

    This is false only if each wheel has its own motor and nothing else drives the axle.
    """
    if axle in reading.axles or axle in reading.diffs or f"motor_{axle}" in reading.motors:
        return True
    return not all(f"motor_{axle[0]}{side}" in reading.motors for side in "lr")


def _draw_shaft_motors(panel: Panel, reading: DrivetrainReading, readings: HudReadings) -> None:
    """Draw the motors on the propshaft and the axles."""
    frame = readings.frame
    middle = _HUBS["center"]
    places = {
        "motor": ((MIDDLE - 40, middle), middle, frame.car.final_drive / 2),
        "motor_front": ((MIDDLE, _HUBS["front"] - 26), _HUBS["front"], 0.5),
        "motor_rear": ((MIDDLE, _HUBS["rear"] + 26), _HUBS["rear"], 0.5),
    }
    for position, (at, hub, to_wheel) in places.items():
        if motor := reading.motors.get(position):
            _draw_shaft(panel, at, (MIDDLE, hub), motor.nm * to_wheel, frame["time"])
            _draw_motor(panel, at, motor.nm, motor.kw)
            if position == "motor":
                panel.text((at[0], at[1] + 19), torque(motor.nm), flow_color(motor.nm), 11, "center")


def _draw_battery(panel: Panel, reading: DrivetrainReading, charge: float) -> None:
    """Draw the battery: small beside the propshaft, or large in the middle if there is no propshaft."""
    if reading.axles:
        x = MIDDLE + 40
        width, height = 14, 26
    else:
        x = MIDDLE
        width, height = 32, 54
    left, top = x - width / 2, _HUBS["center"] - height / 2 - 4
    panel.rect((x - width / 5, top - 3, 0.4 * width, 4), Palette.DIM, 1)
    panel.rect((left, top, width, height), Palette.DIM, 3)
    panel.rect((left + 1.5, top + 1.5, width - 3, height - 3), Palette.PANEL, 2)
    level = (height - 6) * charge
    if level > 0.5:
        panel.rect((left + 3, top + height - 3 - level, width - 6, level), charge_color(charge))
    panel.text((x, top + height + 9), f"{100 * charge:.0f}%", Palette.DIM, 11, "center")


def _draw_motor(panel: Panel, at: Point, nm: float, kw: float) -> None:
    """Draw a motor, lit while it drives or charges."""
    color = Palette.DIM if abs(nm) < 1 else flow_color(kw)
    panel.rect((at[0] - 8, at[1] - 9, 16, 18), color, 4)
    panel.text(at, "M", Palette.PANEL, 11, "center")


def _draw_shaft(panel: Panel, start: Point, end: Point, nm: float, time: float) -> None:
    """Draw a shaft that is thicker with more torque, with dots that move in the direction of the flow."""
    strength = sqrt(clamp(abs(nm) / FULL_WHEEL_NM))
    if strength < 0.05:
        panel.line(start, end, Palette.TRACK, 3)
        return
    color = flow_color(nm)
    panel.line(start, end, color, 2 + in_steps(9 * strength))
    phase = round(_BEAD_STEPS * time * (2.5 if nm > 0 else -2.5)) % _BEAD_STEPS
    panel.reuse(_draw_beads, start, end, phase / _BEAD_STEPS, 1 + in_steps(1.6 * strength), color)


def _draw_beads(panel: Panel, start: Point, end: Point, phase: float, radius: float, color: Color) -> None:
    """Draw three dots on a shaft of this `color`. From `phase` 0 to 1, each moves to the next's place."""
    for bead in range(3):
        share = (bead + phase) / 3
        at = (start[0] + (end[0] - start[0]) * share, start[1] + (end[1] - start[1]) * share)
        panel.circle(at, radius, mix(color, Palette.TEXT, 0.75))


def _draw_wheel(panel: Panel, at: Point, angle: float, nm: float, slip: float) -> None:
    """Draw a wheel from above, steered by `angle` radians, with a bar inside for its torque `nm`.

    The bar grows from the rear of the wheel. The tyre turns red as `slip` increases.
    """
    # Steps of half a degree and half a unit cannot be seen, and save repainting the wheel in most frames.
    angle = round(angle / _ANGLE_STEP) * _ANGLE_STEP
    panel.reuse(_draw_tyre, at, angle, wheelspin(slip))
    top = 12 - round(48 * clamp(abs(nm) / FULL_WHEEL_NM)) / 2
    if top < 11.5:
        panel.reuse(_draw_wheel_bar, at, angle, top, flow_color(nm))


def _draw_wheel_bar(panel: Panel, at: Point, angle: float, top: float, color: Color) -> None:
    panel.polygon(_turned([(-4, top), (4, top), (4, 12), (-4, 12)], at, angle), color)


def _draw_tyre(panel: Panel, at: Point, angle: float, spin: float) -> None:
    panel.polygon(_turned(_tyre_outline(8.5, 16.5, 3), at, angle), mix(Palette.DIM, Palette.BAD, spin))
    panel.polygon(_turned(_tyre_outline(6.5, 14.5, 2), at, angle), Palette.PANEL)


def _turned(outline: list[Point], at: Point, angle: float) -> list[Point]:
    cosine, sine = cos(angle), sin(angle)
    return [(at[0] + x * cosine + y * sine, at[1] + y * cosine - x * sine) for x, y in outline]


def wheelspin(slip: float) -> float:
    """Return how red to draw a wheel with this slip, from 0 to 1."""
    low, high = _SPIN_SLIPS
    return round(_SPIN_STEPS * clamp((abs(slip) - low) / (high - low))) / _SPIN_STEPS


def _tyre_outline(x: float, y: float, cut: float) -> list[Point]:
    half = [(x - cut, -y), (x, cut - y), (x, y - cut), (x - cut, y)]
    return [*half, *((-across, -along) for across, along in half)]


def _draw_ring(panel: Panel, y: float, color: Color) -> None:
    panel.circle((MIDDLE, y), _RING, color)
    panel.circle((MIDDLE, y), _RING - 3, Palette.PANEL)


def _draw_differential(panel: Panel, diff: DiffReading, y: float, lengthwise: bool) -> None:
    """Draw a differential as a ring whose colour shows the state of its clutch.

    An arrow points to the output that gains torque. If `lengthwise` is true, the arrow points to the front or
    rear, and otherwise to the left or right.
    """
    panel.reuse(_draw_ring, y, STATE_COLORS[diff.status.state])
    direction = diff.status.direction
    if direction == 0 or not panel.takes_text:
        return
    head = ((8, 0), (1, -6), (1, 6))
    stem = ((1, -1.5), (1, 1.5), (-7, 1.5), (-7, -1.5))
    for shape in (head, stem):
        if lengthwise:
            points = [(MIDDLE + across, y + direction * along) for along, across in shape]
        else:
            points = [(MIDDLE + direction * along, y + across) for along, across in shape]
        panel.symbol(points, Palette.TEXT)
