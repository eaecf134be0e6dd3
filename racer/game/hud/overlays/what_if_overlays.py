"""The overlays that show how the player's car would have driven with other parts.

Shadow cars are copies of the car that have other parts and get the player's inputs. The corner loop repeats a
stretch of the race with the player's recorded inputs.
"""

from collections.abc import Callable, Sequence
from itertools import pairwise
from math import degrees, dist
from textwrap import wrap

from racer.api import Canvas, Color, Frame, Overlay, Palette, Point
from racer.game.hud.panels.speedometer import MPH
from racer.game.preferences.settings import Settings
from racer.game.render.vehicle_sprite import GHOST_COLOR
from racer.session.corner_loop import CornerLoop
from racer.session.rewind_history import PlayerTick
from racer.session.shadow_cars import ShadowCars
from racer.vehicle.constants import KMH

SHADOW_COLORS: dict[str, Color] = {"open": (255, 245, 90), "locked": (255, 100, 200)}
SETUP_COLOR = (190, 150, 255)
LABEL_APART_M = 0.6
"""Distance from the player's car beyond which a shadow car is labelled, in metres."""
PATH_TICKS = 10
REASON_COLUMNS = 34
"""Maximum number of characters in a line of the loop panel's reason why a change made no difference."""
MAX_NAME = 13
"""Maximum number of characters of a part's id that are shown on the corner loop's panel."""


def shadow_color(name: str) -> Color:
    """Return the colour of a shadow car's body, trail and label."""
    return SHADOW_COLORS.get(name, SETUP_COLOR)


def _draw_path(canvas: Canvas, points: Sequence[Point], color: Color, width: float) -> None:
    for start, end in pairwise(points):
        canvas.line(start, end, color, width)


class ShadowsOverlay(Overlay):
    """An overlay that draws the trail and name of each shadow car.

    A shadow car is a copy of the player's car that has other parts and gets the same inputs. The shadow cars
    are simulated only while this overlay is on.
    """

    title = "Shadows"
    key = "0"
    present_only = True
    space = "world"

    def __init__(self, shadows: ShadowCars) -> None:
        self._shadows = shadows

    def draw(self, canvas: Canvas, frame: Frame) -> None:
        here = (frame["x"], frame["y"])
        for row, shadow in enumerate(self._shadows.cars):
            at = (shadow.vehicle.x, shadow.vehicle.y)
            color = shadow_color(shadow.name)
            _draw_path(canvas, [*shadow.trail, at], color, 2)
            if (apart := dist(at, here)) > LABEL_APART_M:
                # Labels alternate above and below, since the shadows are often close together.
                above = 3.0 + row // 2 * 1.4
                if row % 2:
                    above = -above
                canvas.text((at[0], at[1] + above), f"{shadow.name} {apart:.1f} m", color, 14, "center")


class LoopOverlay(Overlay):
    """The base class of the overlays that appear when the player starts a corner loop."""

    shown = True

    def __init__(self, loop: Callable[[], CornerLoop | None]) -> None:
        self._loop = loop

    def applies(self, frame: Frame) -> bool:
        return self._loop() is not None


class LoopPathsOverlay(LoopOverlay):
    """An overlay that draws two paths through a corner that is being repeated in a loop.

    One is the path that the player originally drove. The other is the path of the current repetition.
    """

    title = "Loop paths"
    key = "F9"
    present_only = True
    space = "world"

    def draw(self, canvas: Canvas, frame: Frame) -> None:
        if loop := self._loop():
            _draw_path(canvas, _points(loop.original.ticks), GHOST_COLOR, 3)
            _draw_path(canvas, _points(loop.driven), Palette.TORQUE, 3)


def _points(ticks: Sequence[PlayerTick]) -> list[Point]:
    return [(tick.x, tick.y) for tick in (*ticks[::PATH_TICKS], *ticks[-1:])]


class LoopPanel(LoopOverlay):
    """A panel that compares the latest repetition of a looped corner with the player's original drive."""

    title = "Loop"
    key = "F10"
    present_only = True
    size = (236, 128)

    def __init__(self, loop: Callable[[], CornerLoop | None], settings: Callable[[], Settings]) -> None:
        super().__init__(loop)
        self._settings = settings

    def draw(self, canvas: Canvas, frame: Frame) -> None:
        if (loop := self._loop()) is None:
            return
        new, old = (name[:MAX_NAME] for name in loop.names())
        canvas.text((12, 16), new, Palette.TORQUE, 13)
        canvas.text((118, 16), "vs", Palette.DIM, 12, "center")
        canvas.text((224, 16), old, GHOST_COLOR, 13, "right")
        canvas.bar((12, 29, 212, 4), len(loop.driven) / len(loop.original.ticks), Palette.TORQUE)
        if loop.result and loop.result.no_difference:
            canvas.text((12, 50), "No difference", Palette.TEXT, 15)
            for row, line in enumerate(wrap(loop.result.no_difference, REASON_COLUMNS)):
                canvas.text((12, 74 + 17 * row), line, Palette.DIM, 13)
            return
        for row, label in enumerate(("Time", "Exit speed", "Deepest slide", "Apart at the end")):
            canvas.text((12, 48 + 21 * row), label, Palette.DIM, 13)
        for row, (text, gain) in enumerate(self._values(loop)):
            if gain > 0:
                color = Palette.GOOD
            elif gain < 0:
                color = Palette.BAD
            else:
                color = Palette.TEXT
            canvas.text((224, 48 + 21 * row), text, color, 15, "right")

    def _values(self, loop: CornerLoop) -> list[tuple[str, float]]:
        """Return (value text, gain) for each row of the panel.

        The gain sets the text's colour: positive if the result beats the original drive, negative if it is
        worse, and 0 if neutral.
        """
        if (result := loop.result) is None:
            return [("...", 0.0)] * 4
        unit, factor = ("mph", MPH) if self._settings().units == "mph" else ("km/h", KMH)
        # Adding 0.0 turns a negative zero into a positive one.
        time = round(result.time_s or 0.0, 2) + 0.0
        speed = round(result.exit_speed * factor, 1) + 0.0
        return [
            ("-" if result.time_s is None else f"{time:+.2f} s", -time),
            (f"{speed:+.1f} {unit}", speed),
            (f"{round(degrees(result.peak_slip), 1) + 0.0:+.1f}°", 0.0),
            (f"{result.apart_m:.1f} m", 0.0),
        ]
