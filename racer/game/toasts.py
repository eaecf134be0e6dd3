"""Short messages over any screen, at the top of the window or of the race in a workbench."""

import textwrap
from dataclasses import dataclass, field
from math import ceil

from pygame import Rect

from racer.api import Palette
from racer.game.gfx.display import Display
from racer.game.gfx.panel import Panel, ui_scale
from racer.game.gfx.placement import NoticePlace

NOTE_S = 2.0
WARNING_S = 3.0
READING_S = 0.04
"""Extra seconds that a message stays on screen for each of its letters."""
MAX_SHOWN = 3
MAX_LETTERS = 384
_LINE_LETTERS = 96
_SHORTEST_LINE_LETTERS = 24
_PADDING = 38


@dataclass
class _Toast:
    text: str
    warning: bool
    left_s: float
    panel: Panel | None = None
    room: int = 0
    """The width that `panel` was painted to fit, in pixels."""
    place: NoticePlace = field(default_factory=NoticePlace)


class Toasts:
    """The latest few pop-up messages, which are stacked from the top down."""

    def __init__(self, display: Display) -> None:
        self._display = display
        self._shown: list[_Toast] = []

    @property
    def messages(self) -> list[str]:
        """The text of each message that is on screen."""
        return [toast.text for toast in self._shown]

    def say(self, text: str, warning: bool = False) -> None:
        """Show a pop-up message for long enough to read it.

        A warning is added below the messages already shown. An ordinary message replaces the previous
        ordinary message.
        """
        kept = [toast for toast in self._shown if toast.text != text and (warning or toast.warning)]
        seconds = (WARNING_S if warning else NOTE_S) + READING_S * len(text)
        self._shown = [*kept, _Toast(text, warning, seconds)][-MAX_SHOWN:]

    @property
    def has_messages(self) -> bool:
        """Whether there is anything to draw."""
        return bool(self._shown)

    def update(self, seconds: float) -> None:
        """Age the messages by `seconds` of real time."""
        for toast in self._shown:
            toast.left_s -= min(seconds, 0.1)
        self._shown = [toast for toast in self._shown if toast.left_s > 0]

    def draw(self, within: Rect, cars: list[Rect]) -> None:
        """Draw the messages inside the screen rectangle `within`, avoiding the rectangles in `cars`."""
        window = self._display.begin()
        scale = ui_scale(window.width, window.height)
        area = within.inflate(-20 * scale, -20 * scale)
        top = area.top
        taken = list[Rect]()
        for toast in self._shown:
            if toast.panel is None or (toast.panel.scale, toast.room) != (scale, area.width):
                toast.room = area.width
                toast.panel = _paint(toast, scale)
            home = toast.panel.image.get_rect(midtop=(area.centerx, top))
            taken.append(toast.place.choose(home, area, cars, taken))
            toast.panel.show(self._display, *taken[-1].topleft)
            top += home.height + round(4 * scale)


def _paint(toast: _Toast, scale: float) -> Panel:
    """Paint a message, with lines that are as long as its room allows."""
    ruler = Panel(1, 1, scale)
    for letters in range(_LINE_LETTERS, _SHORTEST_LINE_LETTERS - 1, -8):
        lines = textwrap.wrap(
            toast.text, letters, max_lines=ceil(MAX_LETTERS / letters), placeholder=" …"
        ) or [""]
        width = max(ruler.measure(line, 14) for line in lines) + _PADDING
        if width * scale <= toast.room:
            break
    panel = Panel(width, 14 + 18 * len(lines), scale, 250)
    panel.rect((9, 8, 4, panel.height - 16), Palette.BAD if toast.warning else Palette.GOOD, 2)
    for number, line in enumerate(lines):
        panel.text((22, 16 + 18 * number), line, size=14)
    return panel
