"""The running order, with each car's gap to the player in seconds."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence

from racer.api import Palette
from racer.game.gfx.panel import Panel
from racer.replay.race_source import Pose, RaceSource
from racer.track.surfaces import rgb

WIDTH = 132
ROW_HEIGHT = 18
SAMPLE_S = 0.25
SAMPLES_KEPT = 2400
MAX_GAP_S = 99.9


class Gaps:
    """The time gaps between cars. A gap is the time since the car ahead was where the car behind is."""

    def __init__(self) -> None:
        self._times: list[float] = []
        self._furthest: list[tuple[float, ...]] = []
        """For each sample in `_times`, the greatest distance that each car had reached, in metres."""

    def add(self, poses: Sequence[Pose], time: float) -> None:
        """Record the cars' distances at a race time. After a rewind, any later samples are dropped first."""
        kept = bisect_right(self._times, time)
        del self._times[kept:]
        del self._furthest[kept:]
        if time < 0 or (self._times and time - self._times[-1] < SAMPLE_S):
            return
        furthest = tuple(pose.distance for pose in poses)
        if self._furthest:
            furthest = tuple(map(max, furthest, self._furthest[-1]))
        self._furthest.append(furthest)
        self._times.append(time)
        del self._times[:-SAMPLES_KEPT]
        del self._furthest[:-SAMPLES_KEPT]

    def between(self, ahead: int, behind: int, poses: Sequence[Pose], time: float) -> float | None:
        """Return the seconds by which car `ahead` leads car `behind`, or None if it does not lead."""
        here = poses[behind].distance
        front = poses[ahead].distance
        after = bisect_left(self._furthest, here, key=lambda distances: distances[ahead])
        if front < here or not self._times:
            return None
        if after == 0:
            # The car behind has not yet reached the first recorded position of the car ahead.
            return time - self._times[0]
        start = self._furthest[after - 1][ahead]
        began = self._times[after - 1]
        if after < len(self._times):
            end = self._furthest[after][ahead]
            ended = self._times[after]
        else:
            end = front
            ended = time
        # While a race is being rewound, the poses that are shown can be a little later than `time`.
        return max(0.0, time - began - (ended - began) * (here - start) / (end - start))


def listed(poses: Sequence[Pose], own: int, rows: int) -> list[int]:
    """Return the indexes of the cars to list in the running order, in order of race position.

    These are up to `rows` cars placed nearest to the car with index `own`. If `rows` is more than three, the
    first entry is always the leader.
    """
    order = sorted(range(len(poses)), key=lambda car: poses[car].position)
    first = max(0, min(order.index(own) - rows // 2, len(order) - rows))
    cars = order[first : first + rows]
    return [order[0], *cars[1:]] if rows > 3 else cars


def size(cars: Sequence[int]) -> tuple[int, int]:
    """Return the size in panel units of a running order panel that lists `cars`."""
    return WIDTH, 6 + ROW_HEIGHT * len(cars)


def gap_text(gap_s: float, leads: bool) -> str:
    """Return a gap with a minus sign for a car that `leads`, or else a plus sign. Zero has no sign."""
    shown_s = round(min(gap_s, MAX_GAP_S), 1)
    if shown_s <= 0:
        return "0.0"
    sign = "−" if leads else "+"
    return f"{sign}{shown_s:.1f}"


def draw_order(panel: Panel, source: RaceSource, cars: Sequence[int], own: int, gaps: Gaps | None) -> None:
    """Draw the running order: a row for each of `cars`, with its time gap to the car `own`.

    If `gaps` is None, no gaps are shown.
    """
    poses = source.poses
    for row, car in enumerate(cars):
        y = 3 + ROW_HEIGHT * (row + 0.5)
        entrant = source.entrants[car]
        if car == own:
            panel.rect((3, y - ROW_HEIGHT / 2, WIDTH - 6, ROW_HEIGHT), Palette.TORQUE, 3)
        ink = Palette.PANEL if car == own else Palette.TEXT
        panel.text((21, y), f"{poses[car].position:.0f}", ink, 12, "right")
        panel.rect((26, y - 6, 4, 12), rgb(entrant.look.color))
        panel.rect((30, y - 6, 2, 12), rgb(entrant.look.accent))
        panel.text((37, y), panel.fit(entrant.name, 12, 54), ink, 12)
        if gaps is None or car == own:
            continue
        leads = poses[car].position < poses[own].position
        ahead, behind = (car, own) if leads else (own, car)
        gap = gaps.between(ahead, behind, poses, source.time)
        if gap is not None:
            color = Palette.TEXT if leads else Palette.DIM
            panel.text((WIDTH - 7, y), gap_text(gap, leads), color, 12, "right")
