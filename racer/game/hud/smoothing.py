"""Smoothing and formatting of a frame's channels, so that fast-changing values are readable."""

from math import exp

from racer.api import Frame

SMOOTHING_S = 0.1


class SmoothedChannels:
    """A frame's channels, low-pass filtered and indexed by name. `frame` has the exact values."""

    def __init__(self, frame: Frame) -> None:
        self.frame = frame
        self._smoothed = dict(frame)

    def update(self, frame: Frame) -> None:
        """Move the smoothed values toward those of a new frame.

        If no time has passed, as in a pause, use the frame's exact values.
        """
        elapsed = frame["time"] - self.frame["time"]
        keep = exp(-elapsed / SMOOTHING_S) if elapsed > 0 else 0.0
        before = self._smoothed
        self.frame = frame
        self._smoothed = {name: now + (before.get(name, now) - now) * keep for name, now in frame.items()}

    def __getitem__(self, name: str) -> float:
        return self._smoothed[name]


def format_value(value: float, span: float) -> str:
    """Format a value for a gauge whose range is `span` wide. A smaller range gets more decimals."""
    if span <= 5:
        decimals = 2
    elif span <= 50:
        decimals = 1
    else:
        decimals = 0
    # Adding 0.0 turns a negative zero into a positive one.
    return f"{round(value, decimals) + 0.0:.{decimals}f}"


def torque(nm: float) -> str:
    """Format a torque without its unit, rounded so that the last digit does not flicker."""
    if abs(nm) < 100:
        step = 1
    elif abs(nm) < 1000:
        step = 5
    else:
        step = 10
    return str(step * round(nm / step))
