"""Records the time at which a car reached each distance of a lap."""

from bisect import bisect_left


class LapTrace:
    """A table of time (seconds) against distance (metres), both measured from the start of a lap."""

    def __init__(self) -> None:
        self._distances = [0.0]
        self._times = [0.0]

    def add(self, distance: float, time: float) -> None:
        """Add a point to the trace, unless `distance` is no further than the last point."""
        if distance > self._distances[-1]:
            self._distances.append(distance)
            self._times.append(time)

    @property
    def time(self) -> float:
        """The time of the last point, in seconds."""
        return self._times[-1]

    def time_at(self, distance: float) -> float:
        """Return the interpolated time at which the car passed `distance`, clamped to the trace's ends."""
        after = bisect_left(self._distances, distance)
        if after in (0, len(self._times)):
            return self._times[min(after, len(self._times) - 1)]
        d0, d1 = self._distances[after - 1 : after + 1]
        t0, t1 = self._times[after - 1 : after + 1]
        return t0 + (t1 - t0) * (distance - d0) / (d1 - d0)
