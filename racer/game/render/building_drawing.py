"""The drawing of buildings in perspective. Offsets on the screen are complex numbers here."""

from collections.abc import Sequence
from operator import itemgetter
from typing import NamedTuple

from racer.api import Color, Point
from racer.game.art.props.tall import Walls
from racer.game.gfx.display import Display
from racer.game.render.camera import Camera
from racer.game.render.sprite import Sprite
from racer.game.render.tall_art import Face

WINDOW_PITCH_M = 2.3
MIN_WINDOWED_PIXELS = 5.0
"""Minimum apparent height of a wall for its windows to be drawn, in pixels."""


class Building(NamedTuple):
    """A building's place and radius in metres, with what it is drawn from."""

    x: float
    y: float
    radius: float
    walls: Walls
    roof: Sprite
    faces: list[Face]


def draw_buildings(
    display: Display, camera: Camera, buildings: Sequence[Building], window_color: Color | None
) -> None:
    """Draw those of `buildings` that are in view. With no `window_color`, they have no windows."""
    seen = [each for each in buildings if camera.sees(each.x, each.y, 1.3 * each.radius)]
    # A building leans over the buildings that are further from the eye, so the furthest is drawn first.
    for building in sorted(seen, key=lambda each: -abs(camera.from_eye(each.x, each.y))):
        height_m = building.walls.height_m
        growth = camera.growth(height_m)
        display.fill_opaque(_wall_panels(camera, building, growth, window_color))
        roof_at = camera.project_above(building.x, building.y, height_m)
        building.roof.draw(roof_at, camera.scale * growth, camera.degrees(0.0))


def _wall_panels(
    camera: Camera, building: Building, growth: float, window_color: Color | None
) -> list[tuple[list[Point], Color]]:
    """Return (corner pixels, colour) for each visible wall of a building, and for its windows.

    The furthest wall comes first. `growth` is `Camera.growth` at the height of the roof.
    """
    eye = complex(*camera.eye)
    origin = camera.from_eye(building.x, building.y)
    east = complex(*camera.east)
    facing = []
    for start, end, color in building.faces:
        left, right = origin + east * start, origin + east * end
        if (left.conjugate() * right).imag > 0:
            facing.append((-abs(left + right), left, right - left, color))
    foot = 1 + 0.3 * (growth - 1)
    head = 1 + 0.72 * (growth - 1)
    panels = []
    for _, left, along, color in sorted(facing, key=itemgetter(0)):
        panels.append((_panel(eye, left, left + along, 1.0, growth), color))
        is_tall = abs((left.conjugate() * along).imag) * (growth - 1) > MIN_WINDOWED_PIXELS * abs(along)
        if window_color and building.walls.windows and is_tall:
            count = int(abs(along) / camera.scale / WINDOW_PITCH_M)
            for index in range(count):
                window_left = left + (index + 0.28) / count * along
                window_right = left + (index + 0.72) / count * along
                panels.append((_panel(eye, window_left, window_right, foot, head), window_color))
    return panels


def _panel(eye: complex, left: complex, right: complex, foot: float, head: float) -> list[Point]:
    """Return the corner pixels of an upright rectangle, such as a wall or a window, in perspective.

    `eye` is the pixel that the camera is directly above. `left` and `right` are the pixel offsets from `eye`
    to the ground under the rectangle's ends. `foot` and `head` are the values of `Camera.growth` at its
    bottom and top.
    """
    a = eye + left * foot
    b = eye + right * foot
    c = eye + right * head
    d = eye + left * head
    return [(a.real, a.imag), (b.real, b.imag), (c.real, c.imag), (d.real, d.imag)]
