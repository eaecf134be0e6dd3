"""The light of each time of day."""

from typing import NamedTuple

from racer.api import Color
from racer.game.art.brush import BLACK, WHITE


class Daylight(NamedTuple):
    """The light that falls where no lamp's does."""

    ambient: Color
    """The picture is multiplied by it."""
    haze: Color
    """It is added to the ground and the trees first, so that dark colours take the sky's tint."""
    shadow_length: float
    """For each metre of a tall thing's height."""

    @property
    def needs_lamps(self) -> bool:
        """Whether it is dark enough for them."""
        return self.ambient != WHITE


DAYLIGHT = {
    "day": Daylight(WHITE, BLACK, 0.5),
    "dusk": Daylight((204, 160, 152), (16, 12, 26), 1.0),
    "night": Daylight((84, 98, 146), (16, 18, 34), 0.5),
}
