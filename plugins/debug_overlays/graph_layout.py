"""Divides the graphs' panel into lanes. A lane is one y axis, with a legend of the channels plotted on it."""

from collections.abc import Mapping
from typing import NamedTuple

from racer.api import Box, Point

NONE = "none"
"""The choice that leaves an option without a channel."""
LANES = {str(number): [f"{number}{letter}" for letter in ("", "b", "c", "d")] for number in range(1, 9)}
"""The names of the options that hold each lane's channels, by the lane's name."""
EDGE = 10
FOOTER_HEIGHT = 20
ROW_HEIGHT = 13
TEXT_SIZE = 11
_TOP = 4
_GAP = 6
_AXIS_WIDTH = 40
_MIN_PLOT_HEIGHT = 34
_UNDER_LEGEND = 3
"""The gap between a legend and the plot below it, which clears the axis's label and the cursor."""
NARROW = 260
"""The panel width below which hints and captions use their short wording."""
_WIDE = 560
"""The panel width from which a legend is beside its plot, and not above it."""
_CHARACTER_WIDTH = 5.6
"""A generous average width of one character at `TEXT_SIZE`."""


class Lane(NamedTuple):
    """Where one lane is drawn."""

    name: str
    rows: dict[str, Box]
    """The legend's row for each option that has a channel."""
    add_button: Box | None
    """The button that adds a channel, or None if the lane is full."""
    plot: Box


def contains(box: Box, at: Point) -> bool:
    x, y, width, height = box
    return x <= at[0] < x + width and y <= at[1] < y + height


def text_width(text: str) -> float:
    """Estimate the width of a text at `TEXT_SIZE`, since a canvas cannot measure it."""
    return len(text) * _CHARACTER_WIDTH


def shortened(text: str, room: float) -> str:
    """Return `text`, cut short with an ellipsis if it would be wider than `room` at `TEXT_SIZE`."""
    length = max(2, int(room / _CHARACTER_WIDTH))
    return text if len(text) <= length else text[: length - 1].rstrip() + "…"


def used_options(chosen: Mapping[str, str], lane: str) -> list[str]:
    """Return those of a lane's options that have a channel."""
    return [option for option in LANES[lane] if chosen[option] != NONE]


def free_option(chosen: Mapping[str, str], lane: str) -> str | None:
    """Return the first of a lane's options that has no channel, or None if the lane is full."""
    return next((option for option in LANES[lane] if chosen[option] == NONE), None)


def used_lanes(chosen: Mapping[str, str]) -> list[str]:
    """Return the names of the lanes that have a channel."""
    return [lane for lane in LANES if used_options(chosen, lane)]


def free_lane(chosen: Mapping[str, str]) -> str | None:
    """Return the name of the first lane that has no channel, or None if every lane has one."""
    return next((lane for lane in LANES if not used_options(chosen, lane)), None)


def _legend_width(width: float) -> float:
    return min(270.0, 0.37 * width) if width >= _WIDE else width - 2 * EDGE


def plot_span(width: float) -> tuple[float, float]:
    """Return the x of the left and right ends of the time axis, in a panel of this width."""
    legend = _legend_width(width) if width >= _WIDE else 0.0
    return EDGE + legend + _AXIS_WIDTH, width - EDGE


def arrange(chosen: Mapping[str, str], size: tuple[int, int], compares: bool = False) -> list[Lane]:
    """Return the lanes that fit in a panel of `size`, starting from the lane that the option "top" names.

    Earlier lanes are included if there is room left after the last. With `compares`, for two laps, there
    is room for the corners' labels at the top, and for a second line in each row of a legend.
    """
    width, height = size
    top = float(_TOP + ROW_HEIGHT if compares else _TOP)
    row_height = 2 * ROW_HEIGHT if compares else ROW_HEIGHT
    room = height - top - FOOTER_HEIGHT
    heights = {
        lane: _least_height(len(used_options(chosen, lane)) * row_height, width)
        for lane in used_lanes(chosen)
    }
    later = [lane for lane in heights if lane >= chosen["top"]]
    earlier = [lane for lane in reversed(heights) if lane < chosen["top"]]
    shown: list[str] = []
    for name in later + earlier:
        if shown and heights[name] > room:
            break
        shown.append(name)
        room -= heights[name]
    lanes = []
    for name in sorted(shown):
        lane_height = heights[name] + room / len(shown)
        lanes.append(_lane(chosen, name, width, top, lane_height, row_height))
        top += lane_height
    return lanes


def _least_height(legend: int, width: float) -> int:
    if width >= _WIDE:
        return max(legend + _GAP, _MIN_PLOT_HEIGHT + _GAP)
    return legend + _UNDER_LEGEND + _MIN_PLOT_HEIGHT + _GAP


def _lane(
    chosen: Mapping[str, str], name: str, width: float, top: float, height: float, row_height: int
) -> Lane:
    options = used_options(chosen, name)
    left, right = plot_span(width)
    legend_top = top + _GAP / 2
    rows: dict[str, Box] = {
        option: (EDGE, legend_top + index * row_height, _legend_width(width), row_height)
        for index, option in enumerate(options)
    }
    plot_top = legend_top if width >= _WIDE else legend_top + len(options) * row_height + _UNDER_LEGEND
    plot_height = top + height - _GAP / 2 - plot_top
    button = (left - _AXIS_WIDTH + 10, plot_top + plot_height / 2 - 6, _AXIS_WIDTH - 15, 12)
    plot = (left, plot_top, right - left, plot_height)
    return Lane(name, rows, button if free_option(chosen, name) else None, plot)
