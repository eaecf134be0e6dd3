"""Finds the corners in which a player lost most time to a reference lap, and the reason for each."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from racer.replay.lap_comparison import ComparedCorner, LapComparison
from racer.replay.lap_file import RecordedLap
from racer.replay.race_source import Pose
from racer.track.corner_sections import CornerSection
from racer.track.spline import Floats

MAX_LOSSES = 3
MIN_LOSS_S = 0.1
"""The smallest loss in one corner that is listed, in seconds."""
TOO_FAST = 1.1
"""A car is too fast if it exceeds the reference's speed by this factor in the first half of a corner."""
TOO_SLOW = 0.9
"""A car is too slow if it has less than this share of the reference's speed."""
SPIN_SPEED = 3.0
"""A car has spun if it slides at more than a right angle, at over this speed, in m/s."""
TRAFFIC_M = 10.0
TRAFFIC_SHARE = 0.5
"""A car is held up if another is within `TRAFFIC_M` metres ahead for this share of its time in a section."""


class CornerLoss(NamedTuple):
    """The `seconds` that `lap` lost to `reference` in one section, which is number `corner` of the lap."""

    lap: RecordedLap
    reference: RecordedLap
    corner: int
    section: CornerSection
    seconds: float
    reason: str


def worst_corners(
    laps: Sequence[RecordedLap], reference_for: Callable[[RecordedLap], RecordedLap]
) -> list[CornerLoss]:
    """Return the largest losses in `laps`, largest first. A corner is listed once, for its worst lap."""
    losses = [loss for lap in laps for loss in _losses(lap, reference_for(lap))]
    worst: dict[int, CornerLoss] = {}
    for loss in sorted(losses, key=lambda loss: -loss.seconds):
        worst.setdefault(loss.corner, loss)
    return list(worst.values())[:MAX_LOSSES]


def _losses(lap: RecordedLap, reference: RecordedLap) -> Iterator[CornerLoss]:
    comparison = LapComparison.of(lap, reference)
    evidence = _LapEvidence(lap, comparison)
    jokers = _joker_spans(lap)
    for index, corner in enumerate(comparison.corners):
        section = corner.section
        # The reference never takes a joker.
        if any(start < section.to_m and section.from_m < end for start, end in jokers):
            continue
        # The reference starts from the front of the grid, and a player starts from the back.
        is_from_grid = index == 0 and lap.number == 1 and len(lap.replay.entrants) > 1
        if corner.delta_s >= MIN_LOSS_S and (corner.a.mishap_words or not is_from_grid):
            yield CornerLoss(lap, reference, index, section, corner.delta_s, evidence.reason(corner))


class _LapEvidence:
    """What the replay shows of `lap`, which is lap A of `comparison`."""

    def __init__(self, lap: RecordedLap, comparison: LapComparison) -> None:
        self._lap = lap
        self._own = comparison.a
        self._reference = comparison.b

    def _times(self, section: CornerSection) -> tuple[float, float]:
        """Return the race times at which the car entered and left `section`, in seconds."""
        started = self._lap.started
        return started + self._own.time_at(section.from_m), started + self._own.time_at(section.to_m)

    def _poses(self, section: CornerSection) -> dict[str, Floats]:
        """Return each pose field while the car was in `section`, indexed by `[car, sample]`."""
        samples = self._lap.replay.samples_over(*self._times(section))
        return dict(zip(Pose._fields, self._lap.replay.poses[samples.start : samples.stop].T, strict=True))

    def reason(self, corner: ComparedCorner) -> str:
        """Return a few words that say why time was lost in `corner`, with the cause before its effect."""
        reasons = ["too fast"] if self._is_too_fast(corner.section) else []
        words = corner.a.mishap_words
        happened = {
            "rescued": "rescue" in words,
            "hit a wall": "wall" in words,
            "spun": self._has_spun(corner.section),
            "off the road": "off" in words,
            "hit a car": self._has_hit_a_car(corner.section),
        }
        mishaps = [mishap for mishap, did in happened.items() if did]
        if reasons or mishaps:
            return ", ".join(reasons + mishaps[:1])
        if self._is_held_up(corner.section):
            return "behind a rival"
        if corner.a.entry_speed < TOO_SLOW * corner.b.entry_speed and corner.section.label:
            return "too slow going in"
        if corner.a.exit_speed < TOO_SLOW * corner.b.exit_speed:
            return "too slow coming out"
        if corner.a.slowest_speed < TOO_SLOW * corner.b.slowest_speed:
            return "too slow"
        is_slower = self._speed_ratios(corner.section.from_m, corner.section.to_m).mean() < 1
        return "a little slow" if is_slower else "a longer line"

    def _speed_ratios(self, from_m: float, to_m: float) -> Floats:
        """Return the car's speed as a multiple of the reference's, at even steps between two distances."""
        distances = np.linspace(from_m, to_m, 20)
        own, reference = (
            np.interp(lap.times_at(distances), lap.times, lap.speeds) for lap in (self._own, self._reference)
        )
        ratios: Floats = own / np.maximum(reference, 1.0)
        return ratios

    def _is_too_fast(self, section: CornerSection) -> bool:
        ratios = self._speed_ratios(section.entry_m, (section.entry_m + section.exit_m) / 2)
        return bool(section.label and ratios.max() > TOO_FAST)

    def _has_spun(self, section: CornerSection) -> bool:
        poses = self._poses(section)
        vx, vy, heading = (poses[field][self._lap.car] for field in ("vx", "vy", "heading"))
        speed = np.hypot(vx, vy)
        forward = vx * np.cos(heading) + vy * np.sin(heading)
        # Reversing is not a spin, so the car must be moving mostly sideways.
        is_sideways = (forward < 0) & (forward > -speed / 2)
        return bool((is_sideways & (speed > SPIN_SPEED)).any())

    def _has_hit_a_car(self, section: CornerSection) -> bool:
        lap = self._lap
        started, ended = self._times(section)
        hits = (event for event in lap.replay.events if event.kind == "car_hit" and event.car == lap.car)
        return any(started < hit.time <= ended for hit in hits)

    def _is_held_up(self, section: CornerSection) -> bool:
        distances = self._poses(section)["distance"]
        ahead = distances - distances[self._lap.car]
        return bool(((ahead > 0) & (ahead < TRAFFIC_M)).any(axis=0).mean() >= TRAFFIC_SHARE)


def _joker_spans(lap: RecordedLap) -> list[tuple[float, float]]:
    """Return the (start, end) of the main road that each joker taken in `lap` bypasses, in metres."""
    route = lap.replay.level.route
    assert route
    places = lap.replay.poses[lap.samples.start : lap.samples.stop, lap.car, :2]
    spans = []
    for joker in (branch for branch in route.branches if branch.compulsory):
        middle = (joker.parts_m + joker.meets_m) / 2
        nearest_m = np.linalg.norm(places - joker.road.pose(middle)[:2], axis=1).min()
        if joker.road.outside(joker.road.index_at(middle), float(nearest_m)) < 0:
            spans.append((joker.leaves_m, joker.leaves_m + joker.replaces_m))
    return spans
