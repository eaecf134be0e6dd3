"""Smoothing and formatting of a frame's channels, so that their values can be read."""

from math import exp

from racer.api import Frame

SMOOTHING_S = 0.1


class SmoothedChannels:
    """A frame's channels, low-pass filtered and indexed by name. `frame` has the exact values."""

    def __init__(self, frame: Frame) -> None:
        self.frame = frame
        self._smoothed = dict(frame)

    def update(self, frame: Frame) -> None:
        """Blend in a newer frame. With no time between, as in a pause, the values become exact."""
        elapsed = frame["time"] - self.frame["time"]
        keep = exp(-elapsed / SMOOTHING_S) if elapsed > 0 else 0.0
        before, self.frame = self._smoothed, frame
        self._smoothed = {name: now + (before.get(name, now) - now) * keep for name, now in frame.items()}

    def __getitem__(self, name: str) -> float:
        return self._smoothed[name]


def format_value(value: float, span: float) -> str:
    """A value with as many digits as suit a gauge that covers `span`."""
    decimals = 2 if span <= 5 else 1 if span <= 50 else 0
    return f"{round(value, decimals) + 0.0:.{decimals}f}"


def torque(nm: float) -> str:
    """A torque, rounded so that its last digit does not flicker."""
    step = 1 if abs(nm) < 100 else 5 if abs(nm) < 1000 else 10
    return str(step * round(nm / step))
