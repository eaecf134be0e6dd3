"""The overlay that compares the player's two car setups, A and B.

It shows each setup's best lap time, and how far the current lap is ahead of or behind that lap.
"""

from collections.abc import Callable

from racer.api import Canvas, Frame, Overlay, Palette, Point
from racer.race.time_format import format_gap, format_time
from racer.session.live_tuning import LiveTuning

_SIZE = (236, 62)
_SIZE_WITH_BUTTON = (236, 88)
_BUTTON = (10, 60, 216, 20)


class AbPanel(Overlay):
    """An overlay that compares lap times with the player's two car setups, A and B.

    It appears once the player has used the key that switches between the setups. Once each has a lap, its
    button calls `compare`.
    """

    title = "A/B laps"
    key = "8"
    present_only = True
    shown = True

    def __init__(self, tuning: LiveTuning, compare: Callable[[], object]) -> None:
        self._tuning = tuning
        self._compare = compare

    def applies(self, frame: Frame) -> bool:
        self.size = _SIZE_WITH_BUTTON if self._tuning.has_both_laps else _SIZE
        return self._tuning.comparing

    def on_click(self, at: Point) -> bool:
        if self._tuning.has_both_laps and at[1] >= _BUTTON[1]:
            self._compare()
        return True

    def draw(self, canvas: Canvas, frame: Frame) -> None:
        tuning = self._tuning
        if tuning.has_both_laps:
            x, y, width, height = _BUTTON
            canvas.rect(_BUTTON, Palette.TRACK, 4)
            canvas.text((x + width / 2, y + height / 2), "Compare the two laps", size=12, align="center")
        for row, slot in enumerate(tuning.slots):
            y = 18 + 26 * row
            is_on = slot is tuning.slot
            canvas.rect((10, y - 10, 20, 20), Palette.TORQUE if is_on else Palette.TRACK, 4)
            canvas.text((20, y), slot.letter, Palette.PANEL if is_on else Palette.DIM, 13, "center")
            canvas.text((36, y), slot.title[:12], Palette.TEXT if is_on else Palette.DIM, 11)
            best = format_time(slot.best.time) if slot.best else "no lap"
            canvas.text((172, y), best, size=13, align="right")
            if (delta := tuning.timing.delta(slot)) is not None:
                color = Palette.BAD if delta > 0 else Palette.GOOD
                canvas.text((226, y), format_gap(delta), color, 14, "right")
