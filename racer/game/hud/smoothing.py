"""Steadies a frame's channels, so that figures can be read."""

from math import exp

from racer.api import Frame

STEADYING_S = 0.1


class SmoothedChannels:
    """`readings[name]` is a channel averaged over the last moment. `frame` is the exact one."""

    def __init__(self, frame: Frame) -> None:
        self.frame = frame
        self._steady = dict(frame)

    def update(self, frame: Frame) -> None:
        """Take a newer frame. With no time between, as in a pause, the readings become exact."""
        elapsed = frame["time"] - self.frame["time"]
        keep = exp(-elapsed / STEADYING_S) if elapsed > 0 else 0.0
        before, self.frame = self._steady, frame
        self._steady = {name: now + (before.get(name, now) - now) * keep for name, now in frame.items()}

    def __getitem__(self, name: str) -> float:
        return self._steady[name]


def figure(value: float, span: float) -> str:
    """A value with as many digits as suit a gauge that covers `span`."""
    places = 2 if span <= 5 else 1 if span <= 50 else 0
    return f"{round(value, places) + 0.0:.{places}f}"


def torque(nm: float) -> str:
    """A torque, rounded so that its last digit does not flicker."""
    step = 1 if abs(nm) < 100 else 5 if abs(nm) < 1000 else 10
    return str(step * round(nm / step))
