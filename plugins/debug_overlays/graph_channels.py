"""What the graphs know about channels: which to show first, and each one's title, unit and range."""

from typing import NamedTuple

from racer.api import ChannelSpec, ComparedLaps, Frame

LAP_DISTANCE = "lap_distance"
TIME_LOST = "time_lost"
LAP_CHANNELS = (TIME_LOST, "ground_speed", "throttle", "brake")
"""The channels that come first when two laps are compared."""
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
_SUFFIX_UNITS = {"_nm": "Nm", "_n": "N", "_kw": "kW", "_kj": "kJ", "_angle": "rad", "rpm": "rpm"}
_UNITS = {
    **dict.fromkeys(("time", "lap_time", "last_lap", "best_lap"), "s"),
    **dict.fromkeys(("time_left", "start_in", "start_interval", TIME_LOST), "s"),
    **dict.fromkeys(("x", "y", "z", "distance", LAP_DISTANCE, "chassis.ride_height"), "m"),
    **dict.fromkeys(("heading", "pitch", "roll"), "rad"),
    **dict.fromkeys(("speed", "ground_speed", "fl.speed", "fr.speed", "rl.speed", "rr.speed"), "m/s"),
    **dict.fromkeys(("yaw_rate", "center.slip", "front.slip", "rear.slip"), "rad/s"),
    **dict.fromkeys(("accel_x", "accel_y"), "m/s²"),
}


def ranked_names(frame: Frame) -> list[str]:
    """Return every channel's name, with those that are most worth graphing first.

    The first are channels that a differential or a hover chassis declares. Their order does not depend on
    `frame.published`, which loses a part's channels from an edit until the next tick.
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
    published = sorted(name for name in frame.published if name in frame)
    of_laps = [*LAP_CHANNELS, *defaults] if TIME_LOST in frame else []
    return list(dict.fromkeys([*of_laps, *featured, *defaults, *declared, *published, *sorted(frame)]))


def _spec(frame: Frame, name: str) -> ChannelSpec | None:
    """Return the declaration of the channel `name`, or None if no part declares it."""
    position, _, own_name = name.partition(".")
    return frame.parts[position].channels.get(own_name) if position in frame.parts else None


def title(frame: Frame, name: str) -> str:
    """Return a channel's name, followed by its label if its part gives one."""
    spec = _spec(frame, name)
    return f"{name}  ({spec.label})" if spec and spec.label else name


def _unit(frame: Frame, name: str) -> str:
    """Return the unit of a channel, or "" if it is a plain number."""
    if spec := _spec(frame, name):
        return spec.unit
    position, _, dial = name.partition(".dial.")
    if dial and (declared := frame.parts[position].params[dial].unit):
        return declared
    if name.startswith("motor") and name.endswith(".speed"):
        return "rad/s"
    by_suffix = (symbol for suffix, symbol in _SUFFIX_UNITS.items() if name.endswith(suffix))
    return _UNITS.get(name) or next(by_suffix, "")


class ShownUnit(NamedTuple):
    """The unit in which a channel is shown. A value of the channel is multiplied by `factor`."""

    symbol: str
    factor: float

    def text(self, value: float) -> str:
        """Format a value of the channel in this unit, with the symbol."""
        return f"{short_number(self.factor * value)} {self.symbol}".strip()


def shown_unit(frame: Frame, name: str, laps: ComparedLaps | None) -> ShownUnit:
    """Return the channel's own unit, except that compared `laps` show speeds as their table does."""
    symbol = _unit(frame, name)
    return ShownUnit(*laps.speed_unit) if laps and symbol == "m/s" else ShownUnit(symbol, 1.0)


def minimum_range(frame: Frame, name: str) -> tuple[float, float]:
    """Return the `(low, high)` range that the y axis includes when a channel is alone on it."""
    if spec := _spec(frame, name):
        return spec.min, spec.max
    return (0.0, 1.0) if name.partition(".")[2] == "lock" else (0.0, 0.01)


def short_number(value: float) -> str:
    """Format `value` with about three significant digits."""
    if abs(value) >= 1e6:
        return f"{value:.1e}"
    if abs(value) < 10:
        places = 2
    elif abs(value) < 100:
        places = 1
    else:
        places = 0
    # Adding 0.0 turns -0.0 into 0.0.
    return f"{round(value, places) + 0.0:.{places}f}"
