"""The light of each time of day."""

from typing import NamedTuple

from racer.api import Color
from racer.game.art.brush import BLACK, WHITE
from racer.track.landscapes import Landscape


class Daylight(NamedTuple):
    """The natural light at one time of day."""

    ambient: Color
    """The colour by which the view is multiplied wherever no lamp shines."""
    haze: Color
    """The colour added to the ground and trees before darkening, so that dark colours take the sky's tint."""
    shadow_length: float
    """Length of a shadow per metre of an object's height, in metres."""

    @property
    def needs_lamps(self) -> bool:
        """Whether this time of day is dark enough for lamps to be lit."""
        return self.ambient != WHITE


DAYLIGHT = {
    "day": Daylight(WHITE, BLACK, 0.5),
    "dusk": Daylight((204, 160, 152), (16, 12, 26), 1.0),
    "night": Daylight((84, 98, 146), (16, 18, 34), 0.5),
}
_SNOWY_DUSK = Daylight((190, 205, 218), (6, 10, 16), 1.0)
"""Dusk over snow, which reflects the blue sky. The usual red light would turn it pink."""


def daylight_of(landscape: Landscape) -> Daylight:
    """Return the natural light on a landscape, at its time of day."""
    if landscape.time_of_day == "dusk" and (landscape.flora == "snowy" or landscape.snowfall):
        return _SNOWY_DUSK
    return DAYLIGHT[landscape.time_of_day]
