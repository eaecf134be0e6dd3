"""A panel that an activity, such as a time trial or the lesson, adds to the HUD."""

from collections.abc import Callable
from typing import Literal, NamedTuple, TypeAlias

from racer.game.gfx.panel import Panel

Painter: TypeAlias = Callable[[Panel], None]
Place: TypeAlias = Literal["standing", "goal", "prompt"]
"""Where the HUD puts a panel.

"standing" is under the lap times. "goal" is where a mode's score would be, and hides the pace notes.
"prompt" is at the top centre, above the pace notes, which are then shown even if they are turned off.
"""


class HudPanel(NamedTuple):
    """The description of one extra HUD panel. The HUD caches the image, and calls `draw` every few frames."""

    name: str
    """A name for the panel's cached image, which must differ from the names of the HUD's own panels."""
    place: Place
    size: tuple[int, int]
    """Width and height, in panel units."""
    draw: Painter
    compact: tuple[tuple[int, int], Painter] | None = None
    """A smaller version of the panel for the racing HUD, as (size, drawing function).

    If None, the full panel is scaled down instead.
    """
