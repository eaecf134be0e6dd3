"""A lap's time at each distance."""

from bisect import bisect_left


class LapTrace:
    """Times against distance, both from the start of the lap."""

    def __init__(self) -> None:
        self._distances, self._times = [0.0], [0.0]

    def add(self, distance: float, time: float) -> None:
        """Note a place, if it is further than any before."""
        if distance > self._distances[-1]:
            self._distances.append(distance)
            self._times.append(time)

    @property
    def time(self) -> float:
        """The time at its end."""
        return self._times[-1]

    def time_at(self, distance: float) -> float:
        """When it passed `distance`."""
        after = bisect_left(self._distances, distance)
        if after in (0, len(self._times)):
            return self._times[min(after, len(self._times) - 1)]
        (d0, d1), (t0, t1) = self._distances[after - 1 : after + 1], self._times[after - 1 : after + 1]
        return t0 + (t1 - t0) * (distance - d0) / (d1 - d0)
