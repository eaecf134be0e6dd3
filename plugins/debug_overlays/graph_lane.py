"""Draws one lane of the graphs: its legend, its y axis and a line for each channel."""

from bisect import bisect_left
from collections.abc import Mapping, Sequence
from math import ceil, floor, log10
from operator import itemgetter

from racer.api import Box, Canvas, Color, Frame, Palette, Point

from .graph_channels import minimum_range, reading, title
from .graph_layout import TEXT_SIZE, Lane, shortened, text_width

TimedFrames = Sequence[tuple[float, Frame]]
"""Frames in order, each after its race time."""
REMOVE_WIDTH = 12
"""The width of the cross at the left of a legend's row, which removes the channel."""
_COLORS = (Palette.LOCK, Palette.TORQUE, Palette.GOOD, (240, 130, 230))
_LINE_WIDTH = 0.8
"""Thin enough that a canvas draws the whole line in one call, even in a large window."""
_MAX_POINTS = 250
"""The most points in one line, which bounds the time that a frame spends drawing it."""


def draw_lane(
    canvas: Canvas,
    lane: Lane,
    chosen: Mapping[str, str],
    frames: TimedFrames,
    frame: Frame,
    times: Point,
    has_cursor: bool,
) -> None:
    """Plot `frames` between the two `times`, and give the values of `frame` in the legend."""
    names = [chosen[option] for option in lane.rows]
    x, y, width, height = lane.plot
    lines = [_points(frames, name, times[1] - times[0], width) for name in names]
    values = [value for line in lines for _, value in line]
    # Channels that share an axis are there to be compared, so the axis fits them closely.
    if len(names) == 1 or not values:
        values += minimum_range(frame, names[0])
    low = -_round_up(-min(values))
    high = max(_round_up(max(values)), low + 0.01)

    canvas.rect(lane.plot, (24, 29, 39))
    canvas.text((x - 5, y + 4), f"{high:g}", Palette.DIM, 10, "right")
    canvas.text((x - 5, y + height - 4), f"{low + 0.0:g}", Palette.DIM, 10, "right")
    if low < 0 < high:
        canvas.plot(lane.plot, [(0, 0), (1, 0)], Palette.TRACK, (0, 1), (low, high), _LINE_WIDTH)
    if lane.add_button:
        draw_button(canvas, lane.add_button, "+")
    cursor_x = x + width * (frame["time"] - times[0]) / (times[1] - times[0])
    if has_cursor:
        canvas.line((cursor_x, y - 3), (cursor_x, y + height + 3), Palette.TEXT)
    for name, row, line, color in zip(names, lane.rows.values(), lines, _colors(names), strict=True):
        _draw_legend_row(canvas, row, frame, name, color)
        canvas.plot(lane.plot, line, color, times, (low, high), _LINE_WIDTH)
        if has_cursor and name in frame:
            canvas.circle((cursor_x, y + height * (high - frame[name]) / (high - low or 1)), 3, color)


def draw_button(canvas: Canvas, box: Box, label: str) -> None:
    x, y, width, height = box
    canvas.rect(box, Palette.TRACK, 3)
    canvas.text((x + width / 2, y + height / 2), label, size=10, align="center")


def _draw_legend_row(canvas: Canvas, row: Box, frame: Frame, name: str, color: Color) -> None:
    x, y, width, height = row
    middle = y + height / 2
    value = reading(frame, name)
    room = width - REMOVE_WIDTH - max(56.0, text_width(value) + 8)
    label = title(frame, name)
    if text_width(label) > room:
        label = shortened(name, room)
    canvas.text((x, middle), "\N{MULTIPLICATION SIGN}", Palette.DIM, TEXT_SIZE)
    canvas.text((x + REMOVE_WIDTH, middle), label, color, TEXT_SIZE)
    canvas.text((x + width, middle), value, size=TEXT_SIZE, align="right")


def _colors(names: Sequence[str]) -> Sequence[Color]:
    """Return a different colour for each channel. A lone channel has the HUD's colour for its kind."""
    if len(names) > 1:
        return _COLORS[: len(names)]
    if names[0].endswith("_nm"):
        return [Palette.TORQUE]
    return [Palette.LOCK if "." in names[0] else Palette.TEXT]


def _points(frames: TimedFrames, name: str, seconds: float, width: float) -> list[Point]:
    """Return a channel's (time, value) points, thinned to `_MAX_POINTS` or one to each unit of `width`.

    Thinning keeps the lowest and highest point of each short span, so that no spike is lost. The spans are
    fixed in race time, so that the line does not shimmer as it scrolls.
    """
    points = [(time, past[name]) for time, past in frames if name in past]
    limit = min(_MAX_POINTS, width)
    if len(points) <= limit:
        return points
    bucket_s = 2 * seconds / limit
    kept = []
    start = 0
    while start < len(points):
        edge = (floor(points[start][0] / bucket_s) + 1) * bucket_s
        end = bisect_left(points, (edge,), start + 1)
        bucket = sorted(points[start:end], key=itemgetter(1))
        kept += sorted((bucket[0], bucket[-1]))
        start = end
    return kept


def _round_up(value: float) -> float:
    """Round up to a multiple of half a power of ten, so that the end of an axis seldom changes."""
    if not 1e-300 < abs(value) < 1e300:
        return 0.0
    step = max(0.01, 10.0 ** floor(log10(abs(value))) / 2)
    return ceil(value / step - 1e-9) * step
