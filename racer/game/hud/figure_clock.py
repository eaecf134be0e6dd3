"""Decides when the HUD's numbers and words change. They all change together, so they describe one tick."""

from collections.abc import Callable, Iterator, Sequence
from enum import Enum, auto
from math import ceil, inf

from racer.api import Frame

INTERVAL_S = 0.2
"""Real seconds for which the HUD's numbers and words normally stay the same, so that they can be read."""
MAX_DELAY_S = 0.07
"""Real seconds for which a routine renewal may wait for a frame that has room for it."""
FLICK_S = 0.35
"""Real seconds for which the figures stay the same after the handbrake is pulled or a clutch is released."""
_FLICK_CHANNELS = ("handbrake", "center.disconnect", "center.declutch")


class TextStage(Enum):
    """The part of a renewal that a screen frame does. The old text stays on screen until the last."""

    WORDING = auto()
    """The text is taken in this frame, and half of it is rendered."""
    LISTING = auto()
    """The code view is painted in this frame."""
    RENDERING = auto()
    SHOWN = auto()


STAGES = (TextStage.WORDING, TextStage.RENDERING)
STAGES_WITH_CODE = (TextStage.WORDING, TextStage.LISTING, TextStage.RENDERING)


def _announced(frame: Frame) -> list[float]:
    """Return the figures that notices and banners show: the countdown, lap times, and the final result."""
    countdown = ceil(frame.get("start_in") or max(0.0, -frame["time"]))
    names = ["last_lap", "best_lap", "finished"]
    if frame.get("finished"):
        names += ["position", "score"]
    return [countdown, *(frame.get(name, 0.0) for name in names)]


class FigureClock:
    """Marks the screen frames in which one HUD's text is renewed. Other frames repeat the previous text."""

    def __init__(self) -> None:
        self._is_stale = False
        """Whether the text has stood for `INTERVAL_S` while the race has moved."""
        self.is_due = True
        """Whether the next screen frame that is drawn gets new text."""
        self._has_news = False
        """Whether the next screen frame must begin a renewal, though it need not finish it."""
        self.stage = TextStage.SHOWN
        self._later_stages: Iterator[TextStage] = iter(())
        self._renewed_at = -inf
        self._flick_at = -inf

    def observe(self, before: Frame, frame: Frame, now: float) -> None:
        """Decide whether the step from the frame `before` to `frame` renews the text. `now` is real seconds.

        A flick of the handbrake or a change of gear is taken at once, since it may be over before the
        interval is. A notice or banner cannot wait either, so the other figures change with its own.
        """
        if any(before.get(name, 0.0) <= 0.5 < frame.get(name, 0.0) for name in _FLICK_CHANNELS):
            self._flick_at = now
            self._has_news = True
        if _announced(before) != _announced(frame):
            self.is_due = True
        elif now - self._flick_at >= FLICK_S:
            self._is_stale = now - self._renewed_at >= INTERVAL_S
            if frame.get("gear") != before.get("gear"):
                self._has_news = True

    def take(self, now: float, claim_frame: Callable[[], bool], stages: Sequence[TextStage] = ()) -> bool:
        """Return whether the screen frame that is about to be drawn words new text, and update `stage`.

        `claim_frame` returns whether this frame has room for work that could wait. A renewal that is not
        due is spread over a frame for each of `stages`, and one more that shows it.
        """
        is_under_way = self.stage is not TextStage.SHOWN
        self.stage = next(self._later_stages, TextStage.SHOWN)
        must_renew = self.is_due or self._has_news
        if not must_renew and (is_under_way or not self._is_stale):
            return False
        has_room = claim_frame()
        if not (must_renew or has_room or now - self._renewed_at >= INTERVAL_S + MAX_DELAY_S):
            return False
        # Starting again in stages could keep the old text on screen for ever.
        self._later_stages = iter(() if self.is_due or is_under_way else stages)
        self.stage = next(self._later_stages, TextStage.SHOWN)
        self.is_due = False
        self._has_news = False
        self._is_stale = False
        self._renewed_at = now
        return True
