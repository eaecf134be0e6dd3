"""Graphs of any channels with one cursor: against time in a race, or against distance for two laps."""

from collections import deque
from collections.abc import Mapping, Sequence
from math import inf

from racer.api import Box, Canvas, Frame, Palette, Point, clamp

from . import graph_layout as layout
from .channel_overlay import ChannelOverlay
from .graph_axes import DISTANCE_SPANS, DistanceLines, TimeLines, TimeSeries, is_past
from .graph_channels import LAP_DISTANCE, ranked_names
from .graph_lane import REMOVE_WIDTH, corner_spans, draw_button, draw_lane
from .graph_layout import EDGE, FOOTER_HEIGHT, LANES, NARROW, NONE, Lane, contains, text_width

SPANS = ("1", "2", "4", "8", "15", "30")
"""The lengths that the time axis can have, in seconds."""
DEFAULT_SPAN = "8"
HISTORY_S = float(SPANS[-1])
DEFAULT_LANES = ("1", "2", "3", "4")
DEFAULT_LAP_LANES = (*DEFAULT_LANES, "5")
_HINT_WIDTH = 560
"""The panel width from which the footer has room for its hint."""


class Graphs(ChannelOverlay):
    """The graphs. All that the player arranges is held in the options, so the garage can change it too."""

    title = "Graphs"
    key = "3"
    stretches = True
    shows_laps = True
    size = (290, 250)

    def __init__(self) -> None:
        super().__init__()
        self.history: deque[Frame] = deque()
        self._series: dict[str, TimeSeries] = {}
        self._distance_lines: DistanceLines | None = None
        self._arranged: list[Lane] = []
        self._arranged_for: object = None
        self._end = inf
        """The race time at the right end of the plots."""
        self._present = 0.0
        """The race time of the latest frame, which may be a few ticks after the end of `history`."""

    def options(self, frame: Frame) -> Mapping[str, Sequence[str]]:
        """Return the length of the x axis, the first lane in view, and the channels of each lane."""
        names = ranked_names(frame)
        default = SPANS.index(DEFAULT_SPAN)
        options = {"seconds": [*SPANS[default:], *SPANS[:default]], "top": list(LANES)}
        if self.laps:
            options["metres"] = list(reversed(DISTANCE_SPANS))
        for lane_options in LANES.values():
            options |= {option: [NONE, *names] for option in lane_options}
        for index, lane in enumerate(DEFAULT_LAP_LANES if self.laps else DEFAULT_LANES):
            options[lane] = [*names[index:], NONE, *names[:index]]
        return options

    def lists_option(self, name: str) -> bool:
        """List the options in use, and one free option for each lane and for a new lane."""
        lane = name[0]
        if lane not in LANES or self.chosen[name] != NONE:
            return True
        if layout.used_options(self.chosen, lane):
            return name == layout.free_option(self.chosen, lane)
        return name == layout.free_lane(self.chosen)

    def observe(self, frame: Frame) -> None:
        while self.history and self.history[-1]["time"] >= frame["time"]:
            self.history.pop()
            self._series.clear()
        self.history.append(frame)
        self._present = frame["time"]
        while frame["time"] - self.history[0]["time"] > HISTORY_S:
            self.history.popleft()

    def _draw_content(self, canvas: Canvas, frame: Frame) -> None:
        if self.laps:
            self._distance_lines = self._distance_lines or DistanceLines(self.laps)
            self._draw_by_distance(canvas, frame, self._distance_lines)
        else:
            self._draw_by_time(canvas, frame)

    def _draw_by_distance(self, canvas: Canvas, frame: Frame, axis: DistanceLines) -> None:
        """Draw both laps under the corners' labels, with the cursor at `frame`."""
        axis.follow(frame[LAP_DISTANCE], self.chosen["metres"])
        left, right = layout.plot_span(self.size[0])
        self.distance_axis = (left, right, *axis.span)
        for label, start, end in corner_spans(axis, left, right - left):
            if text_width(label) < end - start:
                canvas.text(((start + end) / 2, 11), label, Palette.DIM, 10, "center")
        lanes = self._lanes()
        for lane in lanes:
            draw_lane(canvas, lane, self.chosen, axis, frame)
        self._draw_footer(
            canvas, lanes, f"at {axis.cursor:.0f} m, of {axis.span[0]:.0f} to {axis.span[1]:.0f} m"
        )

    def _draw_by_time(self, canvas: Canvas, frame: Frame) -> None:
        """Draw the graphs up to the present. If `frame` is from an earlier time, mark it with a cursor."""
        time = frame["time"]
        scrubbed = is_past(frame, self.history)
        now = self.history[-1]["time"] if scrubbed else time
        seconds = float(self.chosen["seconds"])
        # The plots stay where they are until the cursor would leave them.
        self._end = min(now, clamp(self._end, time, time + seconds))
        start = self._end - seconds
        left, right = layout.plot_span(self.size[0])
        per_second = (right - left) / seconds
        present_x = right + (now - self._end) * per_second
        self.time_axis = (present_x - HISTORY_S * per_second, present_x, HISTORY_S)

        axis = TimeLines(self.history, frame, (start, self._end), self._series)
        lanes = self._lanes()
        for lane in lanes:
            draw_lane(canvas, lane, self.chosen, axis, frame)
        if not scrubbed:
            self._present = time
            when = f"last {seconds:g} s"
        elif self.size[0] < NARROW:
            when = f"{time - self._present:.2f} s"
        else:
            when = f"{self._present - time:.2f} s earlier, {seconds:g} s wide"
        self._draw_footer(canvas, lanes, when)

    def _draw_footer(self, canvas: Canvas, lanes: Sequence[Lane], when: str) -> None:
        width, height = self.size
        y = height - FOOTER_HEIGHT / 2
        if layout.free_lane(self.chosen):
            draw_button(canvas, self._add_button, "+ graph")
        if hidden := len(layout.used_lanes(self.chosen)) - len(lanes):
            draw_button(canvas, self._more_button, f"{hidden} more")
        if width >= _HINT_WIDTH:
            drag = "move" if self.laps else "look back"
            hint = f"Drag: {drag}   Wheel: zoom   Click a name or gauge: choose"
            canvas.text((EDGE + 116, y), hint, Palette.DIM, 10)
        canvas.text((width - EDGE, y), when, size=10, align="right")

    @property
    def _add_button(self) -> Box:
        return EDGE, self.size[1] - FOOTER_HEIGHT + 3, 52, 14

    @property
    def _more_button(self) -> Box:
        return EDGE + 56, self.size[1] - FOOTER_HEIGHT + 3, 52, 14

    def _lanes(self) -> list[Lane]:
        if self._arranged_for != (self.chosen, self.size, self.laps is None):
            self._arranged_for = dict(self.chosen), self.size, self.laps is None
            self._arranged = layout.arrange(self.chosen, self.size, self.laps is not None)
        return self._arranged

    def _click_content(self, at: Point) -> bool:
        for lane in self._lanes():
            if lane.add_button and contains(lane.add_button, at):
                self._begin_search(layout.free_option(self.chosen, lane.name))
                return True
            for option, row in lane.rows.items():
                if contains(row, at):
                    if at[0] < row[0] + REMOVE_WIDTH:
                        self._choose(option, NONE)
                    else:
                        self._begin_search(option)
                    return True
        if contains(self._add_button, at):
            self._begin_search(layout.free_lane(self.chosen))
        elif contains(self._more_button, at):
            self._turn_page()
        return not self._is_over_plots(at)

    def _is_over_plots(self, at: Point) -> bool:
        return at[0] >= layout.plot_span(self.size[0])[0] and at[1] < self.size[1] - FOOTER_HEIGHT

    def _wheel_content(self, at: Point, notches: int) -> bool:
        if self._is_over_plots(at) and self.laps:
            self._zoom_distance(notches, self.laps.length_m)
        elif self._is_over_plots(at):
            self._zoom(notches)
        elif lanes := self._lanes():
            used = layout.used_lanes(self.chosen)
            index = used.index(lanes[0].name) - notches
            self._choose("top", used[int(clamp(index, 0, len(used) - 1))])
        return True

    def _zoom(self, steps: int) -> None:
        """Shorten the time axis by `steps` of `SPANS`, keeping the cursor at its place on the panel."""
        before = self.chosen["seconds"]
        after = SPANS[int(clamp(SPANS.index(before) - steps, 0, len(SPANS) - 1))]
        time = self._frame["time"]
        self._end = time + (self._end - time) * float(after) / float(before)
        self._choose("seconds", after)

    def _zoom_distance(self, steps: int, length_m: float) -> None:
        """Shorten the distance axis by `steps` of those `DISTANCE_SPANS` that fit in the lap."""
        spans = [span for span in DISTANCE_SPANS[:-1] if float(span) < length_m] + [DISTANCE_SPANS[-1]]
        index = spans.index(self.chosen["metres"]) if self.chosen["metres"] in spans else len(spans) - 1
        self._choose("metres", spans[int(clamp(index - steps, 0, len(spans) - 1))])

    def _turn_page(self) -> None:
        """Scroll to the lanes after those in view, or from the last lane back to the first."""
        if lanes := self._lanes():
            later = [lane for lane in layout.used_lanes(self.chosen) if lane > lanes[-1].name]
            self._choose("top", later[0] if later else "1")

    def _scroll_to(self, name: str) -> None:
        """Scroll as little as will bring the lane called `name` into view."""
        # Until the panel has been drawn, its size is not known.
        if name < self.chosen["top"] or not self._frame:
            self._choose("top", name)
        while self.chosen["top"] < name and all(lane.name != name for lane in self._lanes()):
            self._choose("top", str(int(self.chosen["top"]) + 1))

    def _take_channel(self, option: str, channel: str) -> None:
        super()._take_channel(option, channel)
        self._scroll_to(option[0])

    def on_choose(self) -> bool:
        """Search for the channel of a new lane, or of the last if none is free."""
        self._begin_search(layout.free_lane(self.chosen) or max(LANES))
        return True

    def on_channel(self, name: str) -> bool:
        """Scroll to the channel's lane, giving it one if it has none. With none free, it takes the last."""
        holders = (lane for lane in LANES if any(self.chosen[option] == name for option in LANES[lane]))
        lane = next(holders, None)
        if lane is None:
            lane = layout.free_lane(self.chosen) or max(LANES)
            self._choose(lane, name)
        self._scroll_to(lane)
        return True
