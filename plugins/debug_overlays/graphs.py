"""Scrolling graphs of any four channels, with a cursor to read their past."""

from collections import deque
from collections.abc import Mapping, Sequence

from racer.api import Canvas, Frame, Overlay, Palette

SECONDS = 8.0
ROWS = ("1", "2", "3", "4")
ROW_HEIGHT = 57
LEFT, RIGHT = 50.0, 278.0
USUAL = (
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
    size = (290, len(ROWS) * ROW_HEIGHT + 22)
    time_axis = (LEFT, RIGHT, SECONDS)

    def __init__(self) -> None:
        self.history: deque[Frame] = deque()

    def options(self, frame: Frame) -> Mapping[str, Sequence[str]]:
        """Unless the player chooses, the top graphs show the differentials' or chassis' own channels."""
        parts = sorted(frame.parts.items(), key=lambda item: item[1].slot not in ("differential", "chassis"))
        own = [f"{position}.{name}" for position, part in parts for name in part.channels]
        # One from each part before a second from any, so that a newly fitted part shows at once.
        leading = [
            f"{p}.{name}"
            for p, part in parts
            if part.slot == parts[0][1].slot
            for name in list(part.channels)[:1]
        ]
        owners = ("", "yaw_moment", *frame.parts)
        driven = [name for name in USUAL if name in frame and name.rpartition(".")[0] in owners]
        first = [
            *[name for name in dict.fromkeys(leading + own) if name in frame.published][
                : max(2, len(leading))
            ],
            *driven,
        ]
        names = list(dict.fromkeys([*first, *own, *sorted(frame)]))
        return {row: names[index:] + names[:index] for index, row in enumerate(ROWS)}

    def observe(self, frame: Frame) -> None:
        while self.history and self.history[-1]["time"] >= frame["time"]:
            self.history.pop()
        self.history.append(frame)
        while frame["time"] - self.history[0]["time"] > SECONDS:
            self.history.popleft()

    def draw(self, canvas: Canvas, frame: Frame) -> None:
        """Draw up to the present. A `frame` from before that is marked with a cursor."""
        scrubbed = bool(self.history) and frame["time"] < self.history[-1]["time"]
        frames = [*self.history] if scrubbed else [*self.history, frame]
        now = frames[-1]["time"]
        ago = now - frame["time"]
        cursor_x = RIGHT - (RIGHT - LEFT) * min(1.0, ago / SECONDS)
        for index, row in enumerate(ROWS):
            name, top = self.chosen[row], 8 + index * ROW_HEIGHT
            points = [(past["time"], past[name]) for past in frames if name in past]
            position, _, short = name.partition(".")
            spec = frame.parts[position].channels.get(short) if position in frame.parts else None
            declared = (spec.min, spec.max) if spec else (0.0, 1.0) if short == "lock" else (0.0, 0.01)
            values = [*declared, *(value for _, value in points)]
            low, high, box = min(values), max(values), (LEFT, top + 16.0, RIGHT - LEFT, ROW_HEIGHT - 23.0)
            color = Palette.TORQUE if name.endswith("_nm") else Palette.LOCK if short else Palette.TEXT
            canvas.text(
                (12, top + 6), (f"{name}  ({spec.label})" if spec and spec.label else name)[:33], color, 12
            )
            canvas.text(
                (278, top + 6),
                f"{short_number(frame.get(name, 0.0))} {spec.unit if spec else ''}".strip(),
                size=12,
                align="right",
            )
            for value, y in ((high, box[1] + 3), (low, box[1] + box[3] - 3)):
                canvas.text((45, y), short_number(value), Palette.DIM, 10, "right")
            canvas.plot(box, [(0, 0), (1, 0)], Palette.TRACK, (0, 1), (low, high), 1)
            canvas.plot(box, points, color, (now - SECONDS, now), (low, high), 1)
            if scrubbed and name in frame:
                canvas.line((cursor_x, box[1]), (cursor_x, box[1] + box[3]), Palette.TEXT)
                canvas.circle(
                    (cursor_x, box[1] + box[3] * (high - frame[name]) / (high - low or 1)), 3, color
                )
        footer = self.size[1] - 12
        canvas.text((12, footer), "Drag to pause and look back", Palette.DIM, 10)
        when = f"{ago:.2f} s earlier" if scrubbed else f"last {SECONDS:g} s"
        canvas.text((RIGHT, footer), when, Palette.TEXT if scrubbed else Palette.DIM, 10, "right")


def short_number(value: float) -> str:
    places = 2 if abs(value) < 10 else 1 if abs(value) < 100 else 0
    return f"{round(value, places) + 0.0:.{places}f}"
