"""The drawing of gantries and of bunting, which cross the road above the cars."""

from itertools import pairwise
from math import dist, sin

from racer.api import Color, Point
from racer.game.art.brush import lit
from racer.game.art.props.lit_brush import DARK, PAPER, STEEL, TEAM_COLORS
from racer.game.gfx.display import Display
from racer.game.render.camera import Camera
from racer.game.render.sprite import Sprite
from racer.game.scenery.gantries import BEAM_WIDTH_M, HEIGHT_M, Gantry

BEAM_DEPTH_M, PANEL_M, FLAG_M, SAG_M = 1.1, 2.2, 1.3, 1.2


def draw_gantry(display: Display, camera: Camera, gantry: Gantry, board: Sprite | None, time: float) -> None:
    """Draw two legs, and between them a beam with a `board`, or else a line of flags."""
    left, span_m = complex(*gantry.left), dist(gantry.left, gantry.right)
    across = (complex(*gantry.right) - left) / span_m

    def pixel(along_m: float, aside_m: float, height_m: float) -> Point:
        at = left + across * complex(along_m, aside_m)
        return camera.project_above(at.real, at.imag, height_m)

    def fill(color: Color, *corners: tuple[float, float, float], smooth: bool = False) -> None:
        display.fill_opaque([([pixel(*corner) for corner in corners], color)], smooth)

    half, top = BEAM_WIDTH_M / 2, HEIGHT_M
    leg = 0.8 * half if board else 0.13
    for end in (0.0, span_m):
        for u, v, light in ((leg, 0.0, -0.5), (0.0, leg, -0.3)):
            fill(lit(STEEL, light), (end - u, -v, 0), (end + u, v, 0), (end + u, v, top), (end - u, -v, top))
    if board is None:
        count = round(span_m / FLAG_M)
        knots = [
            (span_m * i / count, top - 4 * SAG_M * i / count * (1 - i / count)) for i in range(count + 1)
        ]
        for flag, ((start, high), (end, next_high)) in enumerate(pairwise(knots)):
            at = left + across * start
            if not camera.sees(at.real, at.imag, 2 * FLAG_M):
                continue
            tip = (
                (start + end) / 2 + 0.15 * sin(7 * time + flag),
                1.0 + 0.15 * sin(9 * time + 2 * flag),
                high - 0.4,
            )
            fill(TEAM_COLORS[flag % 4], (start + 0.12, 0, high), (end - 0.12, 0, next_high), tip)
            display.hairline(pixel(start, 0, high), pixel(end, 0, next_high), DARK)
        return
    low = top - BEAM_DEPTH_M
    # Only the side that faces the eye can be seen.
    side = min((-half, half), key=lambda side: dist(camera.eye, pixel(span_m / 2, side, 0)))
    fill(lit(gantry.color, -0.45), (0, side, low), (span_m, side, low), (span_m, side, top), (0, side, top))
    count = round(span_m / PANEL_M / 2) * 2 + 1
    stripes = [(span_m * panel / count, span_m * (panel + 1) / count, PAPER) for panel in range(1, count, 2)]
    for start, end, color in [(0.0, span_m, gantry.color), *stripes]:
        fill(
            color,
            (start, -half, top),
            (end, -half, top),
            (end, half, top),
            (start, half, top),
            smooth=color == gantry.color,
        )
    board.draw(pixel(span_m / 2, 0, top), camera.scale * camera.growth(top), camera.degrees(0.0))
