"""Something that a plugin draws over a race."""

from collections.abc import Mapping, Sequence
from typing import Literal

from racer.api.canvas import Canvas
from racer.api.frame import Frame


class Overlay:
    """Subclass it, and return an instance from the `racer_overlays` hook. Each race asks for new ones."""

    title: str = "Overlay"
    """Its name on the help screen."""
    key: str = ""
    """The key that shows and hides it: a digit, or F5 to F10. If empty or taken, a free one is given."""
    space: Literal["panel", "world"] = "panel"
    """Whether it draws on a panel of its own, or on the ground in metres."""
    size: tuple[int, int] = (290, 130)
    """Of its panel."""
    shown: bool = False
    """It is on from the start."""

    chosen: Mapping[str, str] = {}
    """The player's choice for each of its `options`. The game fills it in before `draw`."""

    def options(self, frame: Frame) -> Mapping[str, Sequence[str]]:
        """What the player may choose for it, by name. The first of each is the default."""
        return {}

    def observe(self, frame: Frame) -> None:
        """See a new frame, about 30 times in a second of the race, whether it is shown or not."""

    def applies(self, frame: Frame) -> bool:
        """Whether it has anything to say about this car."""
        return True

    def draw(self, canvas: Canvas, frame: Frame) -> None:
        """Draw. A panel is redrawn in every third frame, and the world in every frame."""
