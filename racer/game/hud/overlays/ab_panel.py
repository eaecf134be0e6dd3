"""The overlay that compares the player's two car setups, A and B.

It shows each setup's best lap time, and how far the current lap is ahead of or behind that lap.
"""

from racer.api import Canvas, Frame, Overlay, Palette
from racer.race.time_format import format_time
from racer.session.live_tuning import LiveTuning


class AbPanel(Overlay):
    """An overlay that compares lap times with the player's two car setups, A and B.

    It appears once the player has used the key that switches between the setups.
    """

    title = "A/B laps"
    key = "8"
    present_only = True
    size = (236, 62)
    shown = True

    def __init__(self, tuning: LiveTuning) -> None:
        self._tuning = tuning

    def applies(self, frame: Frame) -> bool:
        return self._tuning.comparing

    def draw(self, canvas: Canvas, frame: Frame) -> None:
        tuning = self._tuning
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
                canvas.text((226, y), f"{delta:+.2f}", color, 14, "right")
