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
"""Minimum distance between separate stretches of a stage, in metres."""
_STEP_M = 6.0
_MAX_DEVIATION = radians(125)
"""Maximum angle between a stage's road and its overall heading, in radians."""


def circuit(random: Random, length_m: float, openness: float) -> Floats:
    """Return a random centre line for a circuit: a closed loop that never crosses itself.

    It is about `length_m` metres long. A larger `openness` gives wider bends.
    """
    count = max(6, round(length_m / CORNER_EVERY_M / sqrt(openness)))
    corners: list[Point] = []
    while len(corners) < count:
        # Take the try that is furthest from the other corners, so that they spread out but form no grid.
        tries = [(random.uniform(0, 1.5), random.random()) for _ in range(3)]
        corners.append(max(tries, key=lambda at: min((dist(at, other) for other in corners), default=0)))
    direction = random.choice((1, -1))
    tour = _untangled(np.array(corners))[::direction]
    cuts = np.array([openness * random.choice((7, 10, 14, 20, 30)) for _ in tour])
    scale = length_m / polyline.length(tour, True)
    for _ in range(3):
        line = polyline.rounded(tour * scale, True, cuts)
        scale *= length_m / polyline.length(line, True)
    return polyline.evened(line, True)


def _untangled(tour: Floats) -> Floats:
    """Reorder the points of the closed loop `tour` so that it does not cross itself, and return it.

    This is the 2-opt method: a run of points is reversed whenever that makes the loop shorter.
    """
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
    """Return a random section of road, such as a chicane or a hairpin, as a list of arcs.

    Each arc is (length in metres, turn in radians), with left turns positive. `side` is 1 to turn left first,
    or -1 to turn right first. `openness` multiplies the radius of each bend.
    """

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
    """Return a random centre line for a point-to-point stage, about `length_m` metres long.

    It is built by adding sections such as sweeping bends, chicanes and hairpins. A larger `openness` gives
    wider bends. A section that would run into the earlier road is rejected. After repeated failures, the
    section before it is removed too.
    """
    trend = random.uniform(0, tau)
    poses = [(_STEP_M * step * cos(trend), _STEP_M * step * sin(trend), trend) for step in range(14)]
    feature_ends = [len(poses)]
    failures = 0
    cells: defaultdict[tuple[int, int], list[int]] = defaultdict(list)

    def cell(x: float, y: float) -> tuple[int, int]:
        return floor(x / CLEAR_M), floor(y / CLEAR_M)

    def is_clear(x: float, y: float, number: int) -> bool:
        column, row = cell(x, y)
        near = (index for i in (-1, 0, 1) for j in (-1, 0, 1) for index in cells[column + i, row + j])
        earlier = (index for index in near if index < len(poses) and (number - index) * _STEP_M > 2 * CLEAR_M)
        return all(dist(poses[index][:2], (x, y)) > CLEAR_M for index in earlier)

    while len(poses) * _STEP_M < length_m + _STEP_M:
        x, y, heading = poses[-1]
        # Favour turning back toward the overall heading.
        left_chance = 0.5 + 0.45 * sin(max(-1.5, min(1.5, trend - heading)))
        side = 1 if random.random() < left_chance else -1
        new_poses = []
        for arc, turn in _feature(random, side, openness):
            steps = max(1, round(arc / _STEP_M))
            for _ in range(steps):
                heading += turn / steps
                x += _STEP_M * cos(heading)
                y += _STEP_M * sin(heading)
                new_poses.append((x, y, heading))
        if all(
            abs(heading - trend) < _MAX_DEVIATION and is_clear(x, y, number)
            for number, (x, y, heading) in enumerate(new_poses, len(poses))
        ):
            for pose in new_poses:
                cells[cell(*pose[:2])].append(len(poses))
                poses.append(pose)
            feature_ends.append(len(poses))
        else:
            failures += 1
            if failures % 12 == 0 and len(feature_ends) > 1 and random.random() < 0.5:
                feature_ends.pop()
                del poses[feature_ends[-1] :]
    return polyline.evened(np.array(poses)[: round(length_m / _STEP_M) + 1, :2], False)
