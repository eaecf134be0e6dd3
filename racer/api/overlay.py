"""The base class for what a plugin draws over a race."""

from collections.abc import Mapping, Sequence
from typing import Literal

from racer.api.canvas import Canvas
from racer.api.frame import Frame


class Overlay:
    """The base class for a panel, or a layer on the ground, that a plugin draws over a race.

    Subclass it, and return an instance from the `racer_overlays` hook. Each race asks for new ones.
    """

    title: str = "Overlay"
    """Its name on the help screen."""
    key: str = ""
    """The key that shows and hides it: a digit, or F5 to F10. If empty or taken, a free one is given."""
    space: Literal["panel", "world"] = "panel"
    """Whether it draws on a panel of its own, or on the ground in metres."""
    size: tuple[int, int] = (290, 130)
    """The width and height of its panel."""
    shown: bool = False
    """It is on from the start."""
    engineer_only: bool = False
    """Being `shown` from the start holds only in the engineer's HUD, and not in the racing one."""
    time_axis: tuple[float, float, float] | None = None
    """For a panel that plots the past: the x of its left end, the x of the present, and the seconds between.

    The player can then put a cursor on it, and `draw` is given the frame at the cursor.
    """

    chosen: Mapping[str, str] = {}
    """The player's choice for each of its `options`. The game fills it in before `draw`."""

    def options(self, frame: Frame) -> Mapping[str, Sequence[str]]:
        """Return the choices for each option, by name, for the car in `frame`. The first is the default."""
        return {}

    def observe(self, frame: Frame) -> None:
        """Receive a new `frame`, about 30 times in a second of the race, whether it is shown or not.

        Its time is earlier than the last one's if the race has been wound back.
        """

    def applies(self, frame: Frame) -> bool:
        """Return whether it has anything to show for the car in `frame`."""
        return True

    def draw(self, canvas: Canvas, frame: Frame) -> None:
        """Draw `frame` on `canvas`. A panel is redrawn in every third frame, and the world in every frame."""
