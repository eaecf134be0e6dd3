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
from racer.session.null_result import PartsRecord
from racer.session.telemetry_csv import CsvMark
from racer.vehicle.car_spec import CarSpec
from racer.vehicle.constants import TICK_HZ
from racer.vehicle.state_saving import State

HISTORY_S = 30
SNAPSHOT_TICKS = 8 * SAMPLE_TICKS
"""Interval between snapshots, in ticks. A rewind can only go back to a snapshot."""


@dataclass(frozen=True)
class Snapshot:
    """A session's saved state at one tick, which the race can be rewound to.

    `recorded` and `telemetry` mark where the recording and the telemetry file ended at that tick, so that a
    rewind can cut them back. `car` is the player's car as it was then set up.
    """

    tick: int
    state: State
    car: CarSpec
    recorded: RecorderMark | None
    telemetry: CsvMark | None


class PlayerTick(NamedTuple):
    """The player's controls during one tick, and the car's state at the end of that tick."""

    controls: Controls
    x: float
    y: float
    distance: float
    speed: float
    slip_angle: float
    parts: PartsRecord

    @classmethod
    def of(cls, race: Race) -> "PlayerTick":
        """Return the player's data for the tick that has just run."""
        car = race.player.vehicle
        speed = hypot(car.vx, car.vy)
        return cls(
            car.controls, car.x, car.y, race.player.distance, speed, car.slip_angle, PartsRecord.of(car)
        )


class RaceHistory:
    """The recent past of a race, kept for rewinding.

    It holds snapshots of the whole state, samples of every car's pose, and a `PlayerTick` for each tick up to
    the current one.
    """

    def __init__(self, first: Snapshot, poses: list[Pose]) -> None:
        max_snapshots = HISTORY_S * TICK_HZ // SNAPSHOT_TICKS + 2
        self.snapshots = deque([first], maxlen=max_snapshots)
        kept = max_snapshots * SNAPSHOT_TICKS
        self._samples = deque([poses], maxlen=kept // SAMPLE_TICKS)
        self._ticks: deque[PlayerTick] = deque(maxlen=kept)
        self._now = first.tick

    def after_step(self, race: Race, sample: list[Pose] | None) -> None:
        """Add the tick that has just run, and its sampled poses if there are any."""
        self._now = race.ticks
        self._ticks.append(PlayerTick.of(race))
        if sample:
            self._samples.append(sample)

    def snapshot_before(self, tick: float) -> Snapshot:
        """Return the latest snapshot at or before `tick`, or the oldest snapshot if there is none."""
        return next((each for each in reversed(self.snapshots) if each.tick <= tick), self.snapshots[0])

    def cut_back_to(self, snapshot: Snapshot) -> None:
        """Discard the history after `snapshot`."""
        while self.snapshots[-1].tick > snapshot.tick:
            self.snapshots.pop()
        for _ in range(self._now - snapshot.tick):
            self._ticks.pop()
        for _ in range(self._now // SAMPLE_TICKS - snapshot.tick // SAMPLE_TICKS):
            self._samples.pop()
        self._now = snapshot.tick

    def since(self, snapshot: Snapshot) -> "Stretch":
        """Return the stretch of the race from `snapshot` to the current tick."""
        elapsed = self._now - snapshot.tick
        first_tick = len(self._ticks) - elapsed
        first_sample = len(self._samples) - 1 - elapsed // SAMPLE_TICKS
        ticks = list(islice(self._ticks, first_tick, None))
        samples = list(islice(self._samples, first_sample, None))
        return Stretch(snapshot, ticks, samples)


@dataclass(frozen=True)
class Stretch:
    """A section of a race that has already been driven.

    `start` is the snapshot at its beginning. `ticks` has the player's controls and state for each tick, and
    `samples` has every car's pose at each sample.
    """

    start: Snapshot
    ticks: list[PlayerTick]
    samples: list[list[Pose]]

    def poses_at(self, tick: float) -> list[Pose]:
        """Return every car's interpolated pose at a race tick, which is clamped to this stretch."""
        last = len(self.samples) - 1
        place = min(max((tick - self.start.tick) / SAMPLE_TICKS, 0), last)
        index, share = divmod(place, 1)
        before = self.samples[int(index)]
        after = self.samples[min(int(index) + 1, last)]
        return [one.toward(other, share) for one, other in zip(before, after, strict=True)]

    def from_snapshot(self, snapshot: Snapshot) -> "Stretch":
        """Return the part of this stretch that starts at `snapshot`."""
        skipped = snapshot.tick - self.start.tick
        return Stretch(snapshot, self.ticks[skipped:], self.samples[skipped // SAMPLE_TICKS :])
