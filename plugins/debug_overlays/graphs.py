"""Scrolling graphs of any four channels, with a cursor for reading earlier values."""

from collections import deque
from collections.abc import Mapping, Sequence

from racer.api import Canvas, ChannelSpec, Color, Frame, Overlay, Palette

SECONDS = 8.0
ROWS = ("1", "2", "3", "4")
ROW_HEIGHT = 57
LEFT, RIGHT = 50.0, 278.0
DEFAULT_CHANNELS = (
    "center.lock",
    "chassis.lock",
    "yaw_moment.total_nm",
    "center.clutch_nm",
    "chassis.ride_height",
    "slip_angle",
    "speed",
    "throttle",
)


class Graphs(Overlay):
    title = "Graphs"
    key = "3"
    stretches = True
    size = (290, len(ROWS) * ROW_HEIGHT + 22)
    time_axis = (LEFT, RIGHT, SECONDS)

    def __init__(self) -> None:
        self.history: deque[Frame] = deque()

    def options(self, frame: Frame) -> Mapping[str, Sequence[str]]:
        """Return the channel names that each graph can show, with that graph's default first.

        The top graphs default to channels that a differential or a hover chassis declares. The defaults do
        not depend on `frame.published`, which loses a part's channels from an edit until the next tick.
        """
        declared = []
        leading = []
        following = []
        for position, part in frame.parts.items():
            channels = [f"{position}.{name}" for name in part.channels]
            declared += channels
            if part.slot in ("differential", "chassis"):
                leading += channels[:1]
                following += channels[1:]
        # Take one channel from each part before a second from any, so that a newly fitted part shows at once.
        featured = (leading + following)[: max(2, len(leading))]
        owners = ("", "yaw_moment", *frame.parts)
        defaults = [name for name in DEFAULT_CHANNELS if name in frame and name.rpartition(".")[0] in owners]
        names = list(dict.fromkeys([*featured, *defaults, *declared, *sorted(frame)]))
        return {row: names[index:] + names[:index] for index, row in enumerate(ROWS)}

    def observe(self, frame: Frame) -> None:
        while self.history and self.history[-1]["time"] >= frame["time"]:
            self.history.pop()
        self.history.append(frame)
        while frame["time"] - self.history[0]["time"] > SECONDS:
            self.history.popleft()

    def draw(self, canvas: Canvas, frame: Frame) -> None:
        """Draw the graphs up to the present. If `frame` is from an earlier time, mark it with a cursor."""
        scrubbed = bool(self.history) and frame["time"] < self.history[-1]["time"]
        frames = [*self.history] if scrubbed else [*self.history, frame]
        now = frames[-1]["time"]
        ago = now - frame["time"]
        cursor_x = RIGHT - (RIGHT - LEFT) * min(1.0, ago / SECONDS)
        for index, row in enumerate(ROWS):
            name = self.chosen[row]
            top = 8 + index * ROW_HEIGHT
            points = [(past["time"], past[name]) for past in frames if name in past]
            spec = channel_spec(frame, name)
            values = [*minimum_range(name, spec), *(value for _, value in points)]
            low, high = min(values), max(values)
            color = channel_color(name)

            title = f"{name}  ({spec.label})" if spec and spec.label else name
            unit = spec.unit if spec else ""
            reading = f"{short_number(frame.get(name, 0.0))} {unit}".strip()
            canvas.text((12, top + 6), title[:33], color, 12)
            canvas.text((278, top + 6), reading, size=12, align="right")

            y = top + 16.0
            height = ROW_HEIGHT - 23.0
            box = (LEFT, y, RIGHT - LEFT, height)
            canvas.text((45, y + 3), short_number(high), Palette.DIM, 10, "right")
            canvas.text((45, y + height - 3), short_number(low), Palette.DIM, 10, "right")
            canvas.plot(box, [(0, 0), (1, 0)], Palette.TRACK, (0, 1), (low, high), 1)
            canvas.plot(box, points, color, (now - SECONDS, now), (low, high), 1)
            if scrubbed and name in frame:
                cursor_y = y + height * (high - frame[name]) / (high - low or 1)
                canvas.line((cursor_x, y), (cursor_x, y + height), Palette.TEXT)
                canvas.circle((cursor_x, cursor_y), 3, color)
        footer = self.size[1] - 12
        canvas.text((12, footer), "Drag to pause and look back", Palette.DIM, 10)
        when = f"{ago:.2f} s earlier" if scrubbed else f"last {SECONDS:g} s"
        canvas.text((RIGHT, footer), when, Palette.TEXT if scrubbed else Palette.DIM, 10, "right")


def channel_spec(frame: Frame, name: str) -> ChannelSpec | None:
    """Return the declaration of the channel `name`, or None if no part declares it."""
    position, _, own_name = name.partition(".")
    return frame.parts[position].channels.get(own_name) if position in frame.parts else None


def minimum_range(name: str, spec: ChannelSpec | None) -> tuple[float, float]:
    """Return the `(low, high)` range that the y axis of a channel's graph always includes."""
    if spec:
        return spec.min, spec.max
    return (0.0, 1.0) if name.partition(".")[2] == "lock" else (0.0, 0.01)


def channel_color(name: str) -> Color:
    if name.endswith("_nm"):
        return Palette.TORQUE
    return Palette.LOCK if "." in name else Palette.TEXT


def short_number(value: float) -> str:
    """Format `value` with about three significant digits."""
    if abs(value) < 10:
        places = 2
    elif abs(value) < 100:
        places = 1
    else:
        places = 0
    # Adding 0.0 turns -0.0 into 0.0.
    return f"{round(value, places) + 0.0:.{places}f}"
