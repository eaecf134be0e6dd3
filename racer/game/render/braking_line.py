"""Draws the braking line: marks on the racing line, whose shape and colour say when to brake."""

from collections.abc import Sequence

import pygame

from racer.api import Color, Palette, Point
from racer.game.art.brush import Brush
from racer.game.gfx.display import Display
from racer.game.render.braking_plan import Advice, LineMark
from racer.game.render.camera import Camera

LENGTH_M = 1.875
WIDTH_M = 2.875
"""The size of a mark's image along and across the line, in metres."""
PIXELS_PER_M = 16
OUTLINE_M = 0.14
OPACITY = 225
_LOOKS: dict[Advice, tuple[Color, Sequence[Point]]] = {
    Advice.GO: ((70, 235, 180), ((0.7, 0.0), (-0.5, 0.42), (-0.5, -0.42))),
    Advice.LIFT: (
        (255, 205, 50),
        ((0.75, 0.0), (-0.1, 0.95), (-0.7, 0.95), (0.1, 0.0), (-0.7, -0.95), (-0.1, -0.95)),
    ),
    Advice.BRAKE: ((240, 40, 40), ((0.45, 1.25), (-0.45, 1.25), (-0.45, -1.25), (0.45, -1.25))),
}
"""The colour and the outline in metres of each mark, pointing right: a dart, a chevron and a bar.

The shapes differ so that the line can be read without telling the colours apart.
"""


def _paint(advice: Advice) -> pygame.Surface:
    color, outline = _LOOKS[advice]
    edge = Palette.TEXT if advice is Advice.BRAKE else Palette.PANEL
    brush = Brush(LENGTH_M, WIDTH_M, PIXELS_PER_M, edge)
    for dx in (-OUTLINE_M, OUTLINE_M):
        for dy in (-OUTLINE_M, OUTLINE_M):
            brush.polygon([(x + dx, y + dy) for x, y in outline], edge)
    brush.polygon(list(outline), color)
    return brush.finish()


class BrakingLine:
    """The pictures of the braking line's marks."""

    def __init__(self, display: Display) -> None:
        self._display = display
        self._pictures = {advice: display.picture(_paint(advice)) for advice in Advice}

    def draw(self, camera: Camera, marks: Sequence[LineMark]) -> None:
        """Draw those of `marks` that `camera` sees."""
        for mark in marks:
            if camera.sees(mark.x, mark.y, WIDTH_M / 2):
                box = camera.box(mark.x, mark.y, LENGTH_M, WIDTH_M)
                self._display.draw(self._pictures[mark.advice], box, camera.degrees(mark.heading), OPACITY)
