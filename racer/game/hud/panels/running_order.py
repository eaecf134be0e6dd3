"""The running order, with each car's gap to the player in seconds."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence

from racer.api import Palette
from racer.game.gfx.panel import Panel
from racer.replay.race_source import Pose, RaceSource
from racer.track.surfaces import rgb

WIDTH, ROW = 132, 18
SAMPLE_S, SAMPLES_KEPT = 0.25, 2400
MAX_GAP_S = 99.9


class Gaps:
    """The time gaps between cars. A gap is the time since the car ahead was where the other is."""

    def __init__(self) -> None:
        self._times: list[float] = []
        self._furthest: list[tuple[float, ...]] = []
        """At each time, the greatest distance so far of each car."""

    def add(self, poses: Sequence[Pose], time: float) -> None:
        """Take a moment of the race. An earlier one than the last, as after a rewind, drops what followed."""
        kept = bisect_right(self._times, time)
        del self._times[kept:], self._furthest[kept:]
        if time < 0 or (self._times and time - self._times[-1] < SAMPLE_S):
            return
        now = tuple(pose.distance for pose in poses)
        self._furthest.append(tuple(map(max, now, self._furthest[-1])) if self._times else now)
        self._times.append(time)
        del self._times[:-SAMPLES_KEPT], self._furthest[:-SAMPLES_KEPT]

    def between(self, ahead: int, behind: int, poses: Sequence[Pose], time: float) -> float | None:
        """The seconds by which one car leads another, or None if it does not."""
        here, front = poses[behind].distance, poses[ahead].distance
        after = bisect_left(self._furthest, here, key=lambda distances: distances[ahead])
        if front < here or not self._times:
            return None
        if after == 0:
            # It started further up the grid than the other has yet come.
            return time - self._times[0]
        start, began = self._furthest[after - 1][ahead], self._times[after - 1]
        end, ended = (
            (self._furthest[after][ahead], self._times[after]) if self._times[after:] else (front, time)
        )
        return time - began - (ended - began) * (here - start) / (end - start)


def listed(poses: Sequence[Pose], own: int, rows: int) -> list[int]:
    """The cars to list, in order: those round `own`, and the leader if there are over three rows."""
    order = sorted(range(len(poses)), key=lambda car: poses[car].position)
    first = max(0, min(order.index(own) - rows // 2, len(order) - rows))
    cars = order[first : first + rows]
    return [order[0], *cars[1:]] if rows > 3 else cars


def size(cars: Sequence[int]) -> tuple[int, int]:
    """The size of a panel that lists these."""
    return WIDTH, 6 + ROW * len(cars)


def draw_order(panel: Panel, source: RaceSource, cars: Sequence[int], own: int, gaps: Gaps | None) -> None:
    """Draw the rows. Cars ahead have a minus, and those behind a plus."""
    poses = source.poses
    for row, car in enumerate(cars):
        y, entrant = 3 + ROW * (row + 0.5), source.entrants[car]
        if car == own:
            panel.rect((3, y - ROW / 2, WIDTH - 6, ROW), Palette.TORQUE, 3)
        ink = Palette.PANEL if car == own else Palette.TEXT
        panel.text((21, y), f"{poses[car].position:.0f}", ink, 12, "right")
        panel.rect((26, y - 6, 4, 12), rgb(entrant.look.color))
        panel.rect((30, y - 6, 2, 12), rgb(entrant.look.accent))
        panel.text((37, y), panel.fit(entrant.name, 12, 54), ink, 12)
        leads = poses[car].position < poses[own].position
        pair = (car, own) if leads else (own, car)
        if gaps and car != own and (gap := gaps.between(*pair, poses, source.time)) is not None:
            text = f"{'−' if leads else '+'}{min(gap, MAX_GAP_S):.1f}"
            panel.text((WIDTH - 7, y), text, Palette.TEXT if leads else Palette.DIM, 12, "right")
