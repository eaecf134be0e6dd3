"""Draws the menu cards that describe a level or a car: picture, facts, record and stat bars."""

from collections import defaultdict
from contextlib import suppress
from typing import NamedTuple

import numpy as np
from pygame import FRect

from racer.api import Palette, Spares
from racer.career.medals import medal_for
from racer.career.records import Record
from racer.catalog.fingerprint import HANDLING_VERSION
from racer.files.faults import PLUGIN_ERRORS
from racer.game.app import App
from racer.game.art.car_portrait import paint_portrait
from racer.game.art.level_poster import paint_poster
from racer.game.art.medal_icons import draw_medal
from racer.game.gfx.panel import Panel
from racer.race.time_format import format_time
from racer.session.regulations import STOCK
from racer.track.level import Level
from racer.track.surfaces import surfaces
from racer.vehicle.car_spec import CarSpec
from racer.vehicle.factory import make_parked
from racer.vehicle.layout import driven_axles
from racer.vehicle.parts.part_titles import part_title
from racer.vehicle.powertrain import RPM

FLOOR = (66, 76, 94)
"""Background colour of a car's portrait."""
MIN_SURFACE_SHARE = 0.08
_SHAFT_SPEEDS = range(20, 620, 20)
"""Shaft speeds at which a motor is sampled to find its peak power, in rad/s."""
HP_PER_KW = 1.341
LB_PER_KG = 2.2046
M_PER_MILE = 1609.344
_FULL_BAR_KW = 450
_FULL_BAR_KG = 1800
_FULL_BAR_G = 1.7
_DIFFERENTIAL_PLACES = {"front": "front", "center": "centre", "rear": "rear"}


class StatBar(NamedTuple):
    """One bar of a car's statistics: a label, the value as text, and the filled fraction of the bar."""

    label: str
    words: str
    share: float


def level_kind(level: Level) -> str:
    """Return the kind of course that a level is, such as "Circuit" or "Stage"."""
    route = level.route
    if route is None:
        return "Open ground"
    if any(branch.compulsory for branch in route.branches):
        return "Rallycross"
    if level.file.made_for == "hover":
        return "Hover course"
    return "Circuit" if route.closed else "Stage"


def level_facts(level: Level, miles: bool) -> str:
    """Return one line of text with a level's kind, length and main surfaces."""
    if level.route is None:
        return level_kind(level)
    shares = np.bincount(level.route.road.surface, minlength=len(surfaces())) / level.route.road.count
    ranked = sorted(zip(shares.tolist(), surfaces(), strict=True), reverse=True)
    made_of = ", ".join(name for share, name in ranked if share > MIN_SURFACE_SHARE)
    length = f"{level.route.length / M_PER_MILE:.2f} mi" if miles else f"{level.route.length / 1000:.2f} km"
    return f"{level_kind(level)}  ·  {length}  ·  {made_of}"


def draw_map(panel: Panel, level: Level, box: FRect) -> None:
    """Draw a level's map so that it fills `box`."""
    poster = paint_poster(level, round(box.width * panel.scale), round(box.height * panel.scale))
    panel.picture(poster, box.center, 8)


def _outdated_text(record: Record) -> str:
    when = "with earlier handling" if record.handling < HANDLING_VERSION else "before a change"
    return f"{format_time(record.time)} {when}"


def draw_record(
    panel: Panel, app: App, level: Level, spec: CarSpec, right: float, y: float, car_class: str = STOCK
) -> None:
    """Draw the player's record and medal for a level, car and class, right-aligned at `right`.

    If there is no current record, show the last outdated record or say that there is none.
    """
    record = app.career.records.own(level, spec, car_class)
    earlier = app.career.records.outdated(level, spec)
    if record:
        draw_medal(panel, (right - 9, y), 9, medal_for(record.time, record.par))
        title = "Record" if car_class == STOCK else "Open record"
        panel.text((right - 26, y), f"{title} {format_time(record.time)}", size=16, align="right")
        return
    if car_class != STOCK:
        words = "No open record in this car"
    elif earlier:
        words = _outdated_text(earlier)
    else:
        words = "No record in this car"
    panel.text((right, y), words, Palette.DIM, 14, "right")


def draw_portrait(panel: Panel, spec: CarSpec, box: FRect) -> None:
    """Draw a car on a plain background. All cars up to 4.6 m long are drawn at the same scale."""
    panel.rect((*box,), FLOOR, 8)
    longest = max(4.6, spec.body.length_m)
    pixels_per_m = panel.scale * min(box.width / (longest + 1.2), box.height / (0.85 * longest))
    panel.picture(paint_portrait(spec.body, spec.look, spec.is_hover, pixels_per_m), box.center)


def drive_of(spec: CarSpec) -> str:
    """Return a description of a car's drive layout, such as "Four-wheel drive, hybrid"."""
    parts = spec.parts
    if "chassis" in parts:
        return "Hover craft"
    fitted = {position.removeprefix("motor_")[0] for position in parts if position.startswith("motor_")}
    axles = fitted | {axle[0] for axle in driven_axles(parts)}
    if len(axles) > 1:
        layout = "Four-wheel drive"
    elif "f" in axles:
        layout = "Front-wheel drive"
    else:
        layout = "Rear-wheel drive"
    if not spec.has_motor:
        return layout
    return f"{layout}, hybrid" if "engine" in parts else f"{layout}, electric"


def _peak_kw(spec: CarSpec, spares: Spares) -> float:
    """Return the car's peak power in kW: the engine's peak plus the electric motors' peaks.

    The motors' total is limited to the power that the battery can supply. `spares` holds separate copies of
    the car's parts, which are run to measure them.
    """
    revs = np.linspace(0, spec.rev_limit_rpm, 40).tolist() if "engine" in spec.parts else []
    engine = max((spares.torque(rpm).full_torque_nm * rpm / RPM for rpm in revs), default=0.0)
    flat_out = {"throttle": 1.0, "demand": 1.0, "charge": 1.0, "gear": 3}
    motors = sum(
        max(speed * spares.ask(position, shaft_speed=speed, **flat_out).torque_nm for speed in _SHAFT_SPEEDS)
        for position, part in spec.parts.items()
        if part.spec.slot == "motor"
    )
    return float(engine / 1000 + min(motors / 1000, spec.body.battery_kw))


def car_figures(spec: CarSpec, miles: bool) -> list[StatBar]:
    """Return the bars that show a car's power, weight and grip, in hp and lb if `miles` is true.

    The figures are measured from the car's parts, so parts from plugins are included.
    """
    vehicle = make_parked(spec)
    mass = spec.body.mass_kg
    figures = []
    if not spec.is_hover and (spares := vehicle.frame().spares):
        with suppress(*PLUGIN_ERRORS):
            kw = _peak_kw(spec, spares)
            power = f"{round(kw * HP_PER_KW)} hp" if miles else f"{round(kw)} kW"
            figures.append(StatBar("Power", power, kw / _FULL_BAR_KW))
    weight = f"{mass * LB_PER_KG:.0f} lb" if miles else f"{mass:.0f} kg"
    figures.append(StatBar("Weight", weight, mass / _FULL_BAR_KG))
    for name in ("tarmac", "gravel", "snow"):
        grip = vehicle.grip_on(surfaces()[name])
        figures.append(StatBar(f"Grip, {name}", f"{grip:.2f} g", grip / _FULL_BAR_G))
    return figures


def parts_text(spec: CarSpec) -> str:
    """Return the names of a car's main parts, such as `Front and rear: Plate LSD. Centre: Active diff.`"""
    places: defaultdict[str, list[str]] = defaultdict(list)
    for position, place in _DIFFERENTIAL_PLACES.items():
        if position in spec.parts:
            places[part_title(spec.parts[position].spec)].append(place)
    names = []
    for title, where in places.items():
        place = "all three" if len(where) == len(_DIFFERENTIAL_PLACES) else " and ".join(where)
        names.append(f"{place.capitalize()}: {title}")
    others = (
        part.spec for part in spec.parts.values() if part.spec.slot in ("chassis", "motor", "controller")
    )
    return ". ".join([*names, *dict.fromkeys(map(part_title, others))]) + "."


def draw_car_words(panel: Panel, spec: CarSpec, box: FRect) -> None:
    """Draw a car's name, layout, description and drivetrain parts."""
    panel.text((box.x, box.y + 14), panel.fit(spec.name, 24, box.width), size=24)
    panel.text((box.x, box.y + 41), drive_of(spec), Palette.TORQUE, 14)
    panel.paragraph((box.x, box.y + 67), spec.description, box.width, Palette.TEXT, 14, 3)
    panel.paragraph((box.x, box.bottom - 25), parts_text(spec), box.width, Palette.LOCK, 13, 2)


def draw_car_figures(panel: Panel, spec: CarSpec, box: FRect, miles: bool) -> None:
    """Draw the bars for a car's power, weight and grip."""
    for row, (label, words, share) in enumerate(car_figures(spec, miles)):
        y = box.y + 8 + row * box.height / 5
        panel.text((box.x, y), label, Palette.DIM, 12)
        panel.text((box.right, y), words, size=13, align="right")
        panel.bar((box.x, y + 10, box.width, 5), share, Palette.TORQUE if label == "Power" else Palette.LOCK)
