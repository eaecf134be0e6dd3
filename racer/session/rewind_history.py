"""The last half minute of a race, kept so that it can be rewound."""

from collections import deque
from dataclasses import dataclass
from itertools import islice
from math import hypot
from typing import NamedTuple

from racer.api import Controls
from racer.race.race import Race
from racer.replay.race_source import SAMPLE_TICKS, Pose
from racer.replay.recorder import RecorderMark
from racer.session.telemetry_csv import CsvMark
from racer.vehicle.constants import TICK_HZ
from racer.vehicle.state_saving import State

HISTORY_S = 30
SNAPSHOT_TICKS = 8 * SAMPLE_TICKS
"""A rewind ends on a multiple of this many ticks."""


@dataclass(frozen=True)
class Snapshot:
    """A session's state at one tick, and how much had been recorded by then."""

    tick: int
    state: State
    recorded: RecorderMark | None
    telemetry: CsvMark | None


class PlayerTick(NamedTuple):
    """The player's controls in one tick, and the car at its end."""

    controls: Controls
    x: float
    y: float
    distance: float
    speed: float
    slip_angle: float

    @classmethod
    def of(cls, race: Race) -> "PlayerTick":
        """The tick that has just been run."""
        car = race.player.vehicle
        return cls(car.controls, car.x, car.y, race.player.distance, hypot(car.vx, car.vy), car.slip_angle)


class RaceHistory:
    """Snapshots, every car's sampled poses, and the player's every tick. Each ends at the race's present."""

    def __init__(self, first: Snapshot, poses: list[Pose]) -> None:
        self.snapshots = deque([first], maxlen=HISTORY_S * TICK_HZ // SNAPSHOT_TICKS + 2)
        kept = (self.snapshots.maxlen or 0) * SNAPSHOT_TICKS
        self._samples = deque([poses], maxlen=kept // SAMPLE_TICKS)
        self._ticks: deque[PlayerTick] = deque(maxlen=kept)
        self._now = first.tick

    def after_step(self, race: Race, sample: list[Pose] | None) -> None:
        """Take the tick that has just been run, and its sample if it has one."""
        self._now = race.ticks
        self._ticks.append(PlayerTick.of(race))
        if sample:
            self._samples.append(sample)

    def snapshot_before(self, tick: float) -> Snapshot:
        """The last snapshot that is not after `tick`, or else the oldest."""
        return next((each for each in reversed(self.snapshots) if each.tick <= tick), self.snapshots[0])

    def cut_back_to(self, snapshot: Snapshot) -> None:
        """Forget all that came after a snapshot."""
        while self.snapshots[-1].tick > snapshot.tick:
            self.snapshots.pop()
        for _ in range(self._now - snapshot.tick):
            self._ticks.pop()
        for _ in range(self._now // SAMPLE_TICKS - snapshot.tick // SAMPLE_TICKS):
            self._samples.pop()
        self._now = snapshot.tick

    def since(self, snapshot: Snapshot) -> "Stretch":
        """All that has happened from a snapshot on."""
        ticks = len(self._ticks) - (self._now - snapshot.tick)
        samples = len(self._samples) - 1 - (self._now - snapshot.tick) // SAMPLE_TICKS
        return Stretch(
            snapshot, list(islice(self._ticks, ticks, None)), list(islice(self._samples, samples, None))
        )


@dataclass(frozen=True)
class Stretch:
    """A driven piece of a race: its start, the player's ticks, and every car's sampled poses."""

    start: Snapshot
    ticks: list[PlayerTick]
    samples: list[list[Pose]]

    def poses_at(self, tick: float) -> list[Pose]:
        """Every car's pose at a tick of the race, held within the stretch."""
        last = len(self.samples) - 1
        index, share = divmod(min(max((tick - self.start.tick) / SAMPLE_TICKS, 0), last), 1)
        before, after = self.samples[int(index)], self.samples[min(int(index) + 1, last)]
        return [one.toward(other, share) for one, other in zip(before, after, strict=True)]

    def from_snapshot(self, snapshot: Snapshot) -> "Stretch":
        """Its later part."""
        skipped = snapshot.tick - self.start.tick
        return Stretch(snapshot, self.ticks[skipped:], self.samples[skipped // SAMPLE_TICKS :])
