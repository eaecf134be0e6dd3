"""Mixes colours for the graphs and the maps."""

from collections.abc import Sequence

from racer.api import Color, clamp


def blend(first: Color, second: Color, share: float) -> Color:
    """Return the colour that is the fraction `share` of the way from `first` to `second`."""
    red, green, blue = (round(a + (b - a) * share) for a, b in zip(first, second, strict=True))
    return red, green, blue


def color_at(scale: Sequence[Color], share: float) -> Color:
    """Return the colour at `share`, from 0 to 1, along a `scale` of evenly spaced colours."""
    place = clamp(share) * (len(scale) - 1)
    index = min(int(place), len(scale) - 2)
    return blend(scale[index], scale[index + 1], place - index)
