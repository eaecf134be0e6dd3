"""Generates the rough centre line of a circuit or a stage."""

from collections import defaultdict
from math import cos, dist, floor, radians, sin, sqrt, tau
from random import Random

import numpy as np

from racer.api import Point
from racer.track.generation import polyline
from racer.track.spline import Floats

CORNER_EVERY_M = 105.0
CLEAR_M = 42.0
"""A stage keeps this far from the rest of itself."""
_STEP_M = 6.0
_MAX_DEVIATION = radians(125)
"""The maximum deviation from a stage's overall heading."""


def circuit(random: Random, length_m: float, openness: float) -> Floats:
    """A short tour of scattered corners, which never crosses itself. `openness` widens its bends."""
    count = max(6, round(length_m / CORNER_EVERY_M / sqrt(openness)))
    corners: list[Point] = []
    while len(corners) < count:
        # Of a few tries, the one furthest from the rest, so that corners spread without lying on a grid.
        tries = [(random.uniform(0, 1.5), random.random()) for _ in range(3)]
        corners.append(max(tries, key=lambda at: min((dist(at, other) for other in corners), default=0)))
    tour = _untangled(np.array(corners))[:: random.choice((1, -1))]
    cuts = np.array([openness * random.choice((7, 10, 14, 20, 30)) for _ in tour])
    scale = length_m / polyline.length(tour, True)
    for _ in range(3):
        line = polyline.rounded(tour * scale, True, cuts)
        scale *= length_m / polyline.length(line, True)
    return polyline.evened(line, True)


def _untangled(tour: Floats) -> Floats:
    """2-opt: reverse any stretch that shortens the tour, which undoes every crossing."""
    while True:
        ahead = np.roll(tour, -1, axis=0)
        legs = np.hypot(*(ahead - tour).T)
        swapped = sum(np.hypot(*(ends[:, None] - ends[None]).transpose(2, 0, 1)) for ends in (tour, ahead))
        gains = np.triu(legs[:, None] + legs[None] - swapped, 2)
        first, last = divmod(int(gains.argmax()), len(tour))
        if gains[first, last] < 1e-9:
            return tour
        tour[first + 1 : last + 1] = tour[first + 1 : last + 1][::-1].copy()


def _feature(random: Random, side: int, openness: float) -> list[tuple[float, float]]:
    """Arcs, each a length and a turn to the left, that begin by turning to `side`."""

    def bend(radii: tuple[float, float], degrees: tuple[float, float], way: int) -> tuple[float, float]:
        turn = radians(random.uniform(*degrees))
        return turn * openness * random.uniform(*radii), way * turn

    def straight(low: float, high: float) -> tuple[float, float]:
        return random.uniform(low, high), 0.0

    features = (
        [straight(90, 190), bend((24, 45), (50, 100), side)],
        [bend((70, 150), (25, 70), side), straight(10, 50)],
        [bend((35, 70), (35, 80), side), bend((35, 70), (35, 80), -side)],
        [straight(20, 60), bend((20, 34), (70, 110), side), straight(20, 50)],
        [bend((90, 130), (25, 45), side), bend((26, 40), (45, 80), side)],
        [
            straight(40, 80),
            bend((22, 26), (150, 175), side),
            straight(50, 90),
            bend((22, 26), (120, 175), -side),
        ],
    )
    return random.choices(features, (3, 4, 4, 3, 2, 2))[0]


def stage(random: Random, length_m: float, openness: float) -> Floats:
    """A line of random features. One that would run into the road is drawn again, or the one before is."""
    trend = random.uniform(0, tau)
    poses = [(_STEP_M * step * cos(trend), _STEP_M * step * sin(trend), trend) for step in range(14)]
    marks, failures = [len(poses)], 0
    cells: defaultdict[tuple[int, int], list[int]] = defaultdict(list)

    def cell(x: float, y: float) -> tuple[int, int]:
        return floor(x / CLEAR_M), floor(y / CLEAR_M)

    def is_clear(x: float, y: float, number: int) -> bool:
        column, row = cell(x, y)
        near = (index for i in (-1, 0, 1) for j in (-1, 0, 1) for index in cells[column + i, row + j])
        earlier = (index for index in near if index < len(poses) and (number - index) * _STEP_M > 2 * CLEAR_M)
        return all(dist(poses[index][:2], (x, y)) > CLEAR_M for index in earlier)

    while len(poses) * _STEP_M < length_m + _STEP_M:
        (x, y, heading), fresh = poses[-1], []
        side = 1 if random.random() < 0.5 + 0.45 * sin(max(-1.5, min(1.5, trend - heading))) else -1
        for arc, turn in _feature(random, side, openness):
            for _ in range(steps := max(1, round(arc / _STEP_M))):
                heading += turn / steps
                fresh.append((x := x + _STEP_M * cos(heading), y := y + _STEP_M * sin(heading), heading))
        if all(
            abs(h - trend) < _MAX_DEVIATION and is_clear(x, y, len(poses) + n)
            for n, (x, y, h) in enumerate(fresh)
        ):
            for pose in fresh:
                cells[cell(*pose[:2])].append(len(poses))
                poses.append(pose)
            marks.append(len(poses))
        elif (failures := failures + 1) % 12 == 0 and len(marks) > 1 and random.random() < 0.5:
            marks.pop()
            del poses[marks[-1] :]
    return polyline.evened(np.array(poses)[: round(length_m / _STEP_M) + 1, :2], False)
