"""The drawing of gantries and of bunting, which cross the road above the cars."""

from collections.abc import Callable
from itertools import pairwise
from math import dist, sin

from racer.api import Point
from racer.game.art.brush import lit
from racer.game.art.props.lit_brush import DARK, PAPER, STEEL, TEAM_COLORS
from racer.game.gfx.display import Display
from racer.game.render.camera import Camera
from racer.game.render.sprite import Sprite
from racer.game.scenery.gantries import BEAM_WIDTH_M, HEIGHT_M, Gantry

BEAM_DEPTH_M = 1.1
PANEL_M = 2.2
FLAG_M = 1.3
FLAG_GAP = 0.09
"""The share of the line between two knots that is bare at each end of a flag."""
SAG_M = 1.2
POLE_RADIUS_M = 0.13
_LEG_SHADE = lit(STEEL, -0.5)
_LEG_LIGHT = lit(STEEL, -0.3)

_Projection = Callable[[float, float, float], Point]
"""A function that converts a point on a gantry to a screen pixel.

Its arguments, in metres, are the distance along the beam from the left leg, the offset at right angles to the
beam, and the height.
"""


def draw_gantry(display: Display, camera: Camera, gantry: Gantry, board: Sprite | None, time: float) -> None:
    """Draw a gantry: two legs on either side of the road, joined by a beam or by a line of flags.

    `board` is the advertising sign on the beam. If it is None, the flags are drawn instead of a beam.
    """
    span_m = dist(gantry.left, gantry.right)
    eye = complex(*camera.eye)
    left = camera.from_eye(*gantry.left)
    across = (camera.from_eye(*gantry.right) - left) / span_m
    growth_per_m = camera.growth(1.0) - 1

    def pixel(along_m: float, aside_m: float, height_m: float) -> Point:
        at = eye + (left + across * (along_m - 1j * aside_m)) * (1 + growth_per_m * height_m)
        return at.real, at.imag

    leg = 0.4 * BEAM_WIDTH_M if board else POLE_RADIUS_M
    top = HEIGHT_M
    display.fill_opaque(
        ([pixel(x - u, -v, 0), pixel(x + u, v, 0), pixel(x + u, v, top), pixel(x - u, -v, top)], color)
        for x in (0.0, span_m)
        for u, v, color in ((leg, 0.0, _LEG_SHADE), (0.0, leg, _LEG_LIGHT))
    )
    if board:
        _draw_beam(display, camera, gantry, pixel, span_m)
        board.draw(pixel(span_m / 2, 0, top), camera.scale * camera.growth(top), camera.degrees(0.0))
    else:
        _draw_bunting(display, pixel, span_m, time)


def _draw_bunting(display: Display, pixel: _Projection, span_m: float, time: float) -> None:
    count = round(span_m / FLAG_M)
    heights = [HEIGHT_M - 4 * SAG_M * i / count * (1 - i / count) for i in range(count + 1)]
    knots = [pixel(span_m * i / count, 0, height) for i, height in enumerate(heights)]
    flags = []
    for flag, ((x0, y0), (x1, y1)) in enumerate(pairwise(knots)):
        sway = 0.15 * sin(7 * time + flag)
        reach = 1.0 + 0.15 * sin(9 * time + 2 * flag)
        tip = pixel(span_m * (flag + 0.5) / count + sway, reach, heights[flag] - 0.4)
        gap_x, gap_y = FLAG_GAP * (x1 - x0), FLAG_GAP * (y1 - y0)
        flags.append(([(x0 + gap_x, y0 + gap_y), (x1 - gap_x, y1 - gap_y), tip], TEAM_COLORS[flag % 4]))
    display.fill_opaque(flags)
    display.hairline(knots, DARK)


def _draw_beam(display: Display, camera: Camera, gantry: Gantry, pixel: _Projection, span_m: float) -> None:
    half = BEAM_WIDTH_M / 2
    top = HEIGHT_M
    low = HEIGHT_M - BEAM_DEPTH_M

    def panel(start: float, end: float) -> list[Point]:
        return [
            pixel(start, -half, top),
            pixel(end, -half, top),
            pixel(end, half, top),
            pixel(start, half, top),
        ]

    # Only the side that faces the eye can be seen.
    side = min((-half, half), key=lambda side: dist(camera.eye, pixel(span_m / 2, side, 0)))
    face = [pixel(0, side, low), pixel(span_m, side, low), pixel(span_m, side, top), pixel(0, side, top)]
    display.fill_opaque([(face, lit(gantry.color, -0.45))])
    display.fill_opaque([(panel(0.0, span_m), gantry.color)], smooth=True)
    count = round(span_m / PANEL_M / 2) * 2 + 1
    display.fill_opaque(
        (panel(span_m * i / count, span_m * (i + 1) / count), PAPER) for i in range(1, count, 2)
    )
