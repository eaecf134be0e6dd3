"""What a screen tells the HUD that it shows."""

from collections.abc import Sequence
from typing import NamedTuple

from pygame import Rect

from racer.game.hud.hud_panel import HudPanel
from racer.session.hud_style import HudStyle


class HudState(NamedTuple):
    """What the race or replay screen tells a HUD, such as its style and any messages to show."""

    status: str = ""
    """A one-line status message about the game rather than the race."""
    quiet: bool = False
    """Whether to leave the middle of the view clear for a menu."""
    garage_size: tuple[int, int] | None = None
    """The size of the open garage in panel units, or None if it is closed."""
    keep_faults: bool = False
    """Whether plugin faults stay on screen until they are fixed, which suits someone who is editing files."""
    controls_note: str = ""
    """A one-line message about the player's controls, such as which one changes up on the rev limiter."""
    style: HudStyle = "race"
    timeline_size: tuple[int, int] | None = None
    """The size of a replay's timeline in panel units, or None in a live race."""
    timeline: Rect | None = None
    """The rectangle occupied by a replay's timeline, in pixels."""
    panels: Sequence[HudPanel] = ()
    """Extra HUD panels supplied by the current activity, such as a time trial or the lesson."""
    lap_praise: str = ""
    """Text to show under the last lap's time in place of "Best lap", such as "New record"."""
