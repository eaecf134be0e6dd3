"""The overlays that compare the car with others: what-if shadows, and a looped corner."""

from collections.abc import Callable, Sequence
from itertools import pairwise
from math import degrees, dist

from racer.api import Canvas, Color, Frame, Overlay, Palette, Point
from racer.game.hud.panels.speedometer import KMH, MPH
from racer.game.preferences.settings import Settings
from racer.game.render.vehicle_sprite import GHOST_COLOR
from racer.session.corner_loop import CornerLoop
from racer.session.rewind_history import PlayerTick
from racer.session.shadow_cars import ShadowCars

SHADOW_COLORS: dict[str, Color] = {"open": (255, 245, 90), "locked": (255, 100, 200)}
SETUP_COLOR = (190, 150, 255)
LABEL_APART_M = 0.6
"""A shadow is named once it is this far from the car."""
PATH_TICKS = 10
MAX_NAME = 13
"""Characters of a part's id that fit the loop's panel."""


def shadow_color(name: str) -> Color:
    """The colour of a shadow's body, trail and label."""
    return SHADOW_COLORS.get(name, SETUP_COLOR)


def _draw_path(canvas: Canvas, points: Sequence[Point], color: Color, width: float) -> None:
    for start, end in pairwise(points):
        canvas.line(start, end, color, width)


class ShadowsOverlay(Overlay):
    """The shadows' trails and names. While it is on, the race steps them and draws their cars."""

    title = "Shadows"
    key = "0"
    space = "world"

    def __init__(self, shadows: ShadowCars) -> None:
        self._shadows = shadows

    def draw(self, canvas: Canvas, frame: Frame) -> None:
        here = (frame["x"], frame["y"])
        for row, shadow in enumerate(self._shadows.cars):
            at, color = (shadow.vehicle.x, shadow.vehicle.y), shadow_color(shadow.name)
            _draw_path(canvas, [*shadow.trail, at], color, 2)
            if (apart := dist(at, here)) > LABEL_APART_M:
                # Labels alternate above and below, since the shadows are often close together.
                above = (3.0 + row // 2 * 1.4) * (-1) ** row
                canvas.text((at[0], at[1] + above), f"{shadow.name} {apart:.1f} m", color, 14, "center")


class LoopPathsOverlay(Overlay):
    """The path that the player drove through a looped corner, and the path of this pass."""

    title = "Loop paths"
    key = "F9"
    space = "world"
    shown = True

    def __init__(self, loop: Callable[[], CornerLoop | None]) -> None:
        self._loop = loop

    def applies(self, frame: Frame) -> bool:
        return self._loop() is not None

    def draw(self, canvas: Canvas, frame: Frame) -> None:
        if loop := self._loop():
            _draw_path(canvas, _points(loop.original.ticks), GHOST_COLOR, 3)
            _draw_path(canvas, _points(loop.driven), Palette.TORQUE, 3)


def _points(ticks: Sequence[PlayerTick]) -> list[Point]:
    return [(tick.x, tick.y) for tick in (*ticks[::PATH_TICKS], *ticks[-1:])]


class LoopPanel(Overlay):
    """The last pass through a looped corner, less the original."""

    title = "Loop"
    key = "F10"
    size = (236, 128)
    shown = True

    def __init__(self, loop: Callable[[], CornerLoop | None], settings: Callable[[], Settings]) -> None:
        self._loop, self._settings = loop, settings

    def applies(self, frame: Frame) -> bool:
        return self._loop() is not None

    def draw(self, canvas: Canvas, frame: Frame) -> None:
        if (loop := self._loop()) is None:
            return
        new, old = (name[:MAX_NAME] for name in loop.names())
        canvas.text((12, 16), new, Palette.TORQUE, 13)
        canvas.text((118, 16), "vs", Palette.DIM, 12, "center")
        canvas.text((224, 16), old, GHOST_COLOR, 13, "right")
        canvas.bar((12, 29, 212, 4), len(loop.driven) / len(loop.original.ticks), Palette.TORQUE)
        for row, label in enumerate(("Time", "Exit speed", "Deepest slide", "Apart at the end")):
            canvas.text((12, 48 + 21 * row), label, Palette.DIM, 13)
        for row, (text, gain) in enumerate(self._values(loop)):
            color = Palette.GOOD if gain > 0 else Palette.BAD if gain < 0 else Palette.TEXT
            canvas.text((224, 48 + 21 * row), text, color, 15, "right")

    def _values(self, loop: CornerLoop) -> list[tuple[str, float]]:
        """Each row's text, and a number that is above 0 for a gain."""
        if (result := loop.result) is None:
            return [("...", 0.0)] * 4
        unit, factor = ("mph", MPH) if self._settings().units == "mph" else ("km/h", KMH)
        time, speed = round(result.time_s or 0.0, 2) + 0.0, round(result.exit_speed * factor, 1) + 0.0
        return [
            ("-" if result.time_s is None else f"{time:+.2f} s", -time),
            (f"{speed:+.1f} {unit}", speed),
            (f"{round(degrees(result.peak_slip), 1) + 0.0:+.1f}°", 0.0),
            (f"{result.apart_m:.1f} m", 0.0),
        ]
