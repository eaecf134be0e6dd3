"""Draws one lane of the graphs: its legend, its y axis and a line for each channel."""

from collections.abc import Mapping, Sequence
from math import ceil, floor, log10

from racer.api import Box, Canvas, Color, Frame, Palette, Point

from .color_scale import blend
from .graph_axes import DistanceLines, TimeLines, value_at
from .graph_channels import LAP_DISTANCE, TIME_LOST, ShownUnit, minimum_range, short_number, shown_unit, title
from .graph_layout import ROW_HEIGHT, TEXT_SIZE, Lane, shortened, text_width

A_COLOR = Palette.TORQUE
B_COLOR = Palette.LOCK
REMOVE_WIDTH = 12
"""The width of the cross at the left of a legend's row, which removes the channel."""
_COLORS = (Palette.LOCK, Palette.TORQUE, Palette.GOOD, (240, 130, 230))
_LINE_WIDTH = 0.8
"""Thin enough that a canvas draws the whole line in one call, even in a large window."""
_BACKGROUND = (24, 29, 39)
_SHADED = (33, 39, 52)
"""The background of every second corner, on a distance axis."""


def draw_lane(
    canvas: Canvas, lane: Lane, chosen: Mapping[str, str], axis: TimeLines | DistanceLines, frame: Frame
) -> None:
    """Plot the lane's channels along `axis`, and give the values of `frame` in the legend."""
    names = [chosen[option] for option in lane.rows]
    x, y, width, height = lane.plot
    lines = [axis.line(name, width) for name in names]
    colors = _colors(names)
    others = []
    laps = None
    if isinstance(axis, DistanceLines):
        laps = axis.laps
        others = [axis.line(name, width, "b") for name in names]
        if len(names) == 1:
            colors = [Palette.TEXT if names[0] == TIME_LOST else A_COLOR]
    units = [shown_unit(frame, name, laps) for name in names]
    values = [
        unit.factor * end for name, unit in zip(names, units, strict=True) for end in axis.peaks(name, width)
    ]
    # Channels that share an axis are there to be compared, so the axis fits them closely.
    fits_closely = len(names) > 1 or (names[0] in (TIME_LOST, "speed", "ground_speed") and bool(others))
    if not (fits_closely and values):
        values += [units[0].factor * end for end in minimum_range(frame, names[0])]
    low = -_round_up(-min(values))
    high = max(_round_up(max(values)), low + 0.01)

    canvas.rect(lane.plot, _BACKGROUND)
    if isinstance(axis, DistanceLines):
        for _, left, right in corner_spans(axis, x, width, every=2):
            canvas.rect((left, y, right - left, height), _SHADED)
    if canvas.takes_text:
        canvas.text((x - 5, y + 4), f"{high:g}", Palette.DIM, 10, "right")
        canvas.text((x - 5, y + height - 4), f"{low + 0.0:g}", Palette.DIM, 10, "right")
    if low < 0 < high:
        zero_y = y + height * high / (high - low)
        canvas.line((x, zero_y), (x + width, zero_y), Palette.TRACK, _LINE_WIDTH)
    if lane.add_button:
        draw_button(canvas, lane.add_button, "+")
    cursor_x = None if axis.cursor is None else _x_at(axis.span, axis.cursor, x, width)
    if cursor_x is not None:
        canvas.line((cursor_x, y - 3), (cursor_x, y + height + 3), Palette.TEXT)
    ranges = [(low / unit.factor, high / unit.factor) for unit in units]
    for line, color, y_range in zip(others, colors, ranges, strict=False):
        other_color = B_COLOR if len(names) == 1 else blend(color, _BACKGROUND, 0.55)
        canvas.plot(lane.plot, line, other_color, axis.span, y_range, _LINE_WIDTH)
    rows = lane.rows.values()
    for name, row, line, color, unit, y_range in zip(names, rows, lines, colors, units, ranges, strict=True):
        if canvas.takes_text:
            _draw_legend_row(canvas, row, frame, name, unit, color)
        if isinstance(axis, DistanceLines) and name not in (TIME_LOST, LAP_DISTANCE):
            other = value_at(axis.laps.line("b", name), axis.cursor)
            _draw_other_reading(canvas, row, frame.get(name), other, unit)
        canvas.plot(lane.plot, line, color, axis.span, y_range, _LINE_WIDTH)
        if cursor_x is not None and name in frame:
            below_top = high - unit.factor * frame[name]
            canvas.circle((cursor_x, y + height * below_top / (high - low or 1)), 3, color)


def _x_at(span: Point, value: float, left: float, width: float) -> float:
    return left + width * (value - span[0]) / (span[1] - span[0])


def corner_spans(
    axis: DistanceLines, left: float, width: float, every: int = 1
) -> list[tuple[str, float, float]]:
    """Return the label and the x of both ends of each corner in view, or of one corner in `every`."""
    low, high = axis.span
    return [
        (label, _x_at(axis.span, max(low, start), left, width), _x_at(axis.span, min(high, end), left, width))
        for label, start, end in axis.laps.corners[::every]
        if start < high and end > low
    ]


def draw_button(canvas: Canvas, box: Box, label: str) -> None:
    x, y, width, height = box
    canvas.rect(box, Palette.TRACK, 3)
    canvas.text((x + width / 2, y + height / 2), label, size=10, align="center")


def _draw_legend_row(
    canvas: Canvas, row: Box, frame: Frame, name: str, unit: ShownUnit, color: Color
) -> None:
    x, y, width, _ = row
    middle = y + ROW_HEIGHT / 2
    value = unit.text(frame[name]) if name in frame else "-"
    room = width - REMOVE_WIDTH - max(56.0, text_width(value) + 8)
    label = title(frame, name)
    if text_width(label) > room:
        label = shortened(name, room)
    canvas.text((x, middle), "\N{MULTIPLICATION SIGN}", Palette.DIM, TEXT_SIZE)
    canvas.text((x + REMOVE_WIDTH, middle), label, color, TEXT_SIZE)
    canvas.text((x + width, middle), value, size=TEXT_SIZE, align="right")


def _draw_other_reading(
    canvas: Canvas, row: Box, own: float | None, other: float | None, unit: ShownUnit
) -> None:
    """Under a channel's legend, give lap B's value at the cursor's distance, and how far A is above it."""
    x, y, width, _ = row
    middle = y + 1.5 * ROW_HEIGHT
    if other is None:
        canvas.text((x + width, middle), "not in lap B", Palette.DIM, TEXT_SIZE, "right")
        return
    canvas.text((x + width, middle), f"B  {unit.text(other)}", B_COLOR, TEXT_SIZE, "right")
    if own is not None:
        difference = short_number(unit.factor * (own - other))
        canvas.text((x + REMOVE_WIDTH, middle), f"A - B  {difference}", Palette.DIM, TEXT_SIZE)


def _colors(names: Sequence[str]) -> Sequence[Color]:
    """Return a different colour for each channel. A lone channel has the HUD's colour for its kind."""
    if len(names) > 1:
        return _COLORS[: len(names)]
    if names[0].endswith("_nm"):
        return [Palette.TORQUE]
    return [Palette.LOCK if "." in names[0] else Palette.TEXT]


def _round_up(value: float) -> float:
    """Round up to a multiple of half a power of ten, so that the end of an axis seldom changes."""
    if not 1e-300 < abs(value) < 1e300:
        return 0.0
    step = max(0.01, 10.0 ** floor(log10(abs(value))) / 2)
    return ceil(value / step - 1e-9) * step
