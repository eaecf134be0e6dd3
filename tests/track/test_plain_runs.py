"""Leaving runs of plain points out of a graph of roads changes none of its roads."""

import numpy as np
import pytest

from racer.track.importing import road_graph
from racer.track.importing.plain_runs import needed_points, numbered


def wandering_lines(seed):
    """Return lines that branch from each other, share stretches, and stop just short of each other."""
    random = np.random.default_rng(seed)
    lines = []
    for _ in range(random.integers(2, 8)):
        heading = random.uniform(0, 7) + np.cumsum(random.normal(0, 0.08, random.integers(1, 300)))
        legs = random.choice([0.01, 2, 9, 70], len(heading), p=[0.02, 0.6, 0.36, 0.02])
        line = np.cumsum(np.column_stack([legs * np.cos(heading), legs * np.sin(heading)]), axis=0)
        other = lines[random.integers(len(lines))] if lines else np.zeros((1, 2))
        at = random.choice([len(other) - 1, random.integers(len(other))])
        shared = other[max(0, at - random.choice([0, 0, 40])) : at + 1] + random.choice([0, 0, 12, 50])
        closing = shared[: random.integers(2)]
        lines.append(np.vstack([shared, shared[-1] + line, closing]))
    return lines


def metres_by_way(road):
    metres = {}
    for length, ways in road.steps:
        key = tuple(sorted(ways.items()))
        metres[key] = metres.get(key, 0) + length
    return metres


@pytest.mark.parametrize("seed", range(25))
def test_the_roads_are_those_of_a_graph_of_every_point(monkeypatch, seed):
    lines = wandering_lines(seed)
    found = road_graph.road_networks(lines)
    monkeypatch.setattr(road_graph, "needed_points", lambda _, chains, __: [chain >= 0 for chain in chains])
    for roads, expected in zip(found, road_graph.road_networks(lines), strict=True):
        pairs = (sorted(each, key=lambda road: round(road.length, 6)) for each in (roads, expected))
        for road, same in zip(*pairs, strict=True):
            assert road.points.tolist() == same.points.tolist()
            assert metres_by_way(road) == pytest.approx(metres_by_way(same))


def test_a_long_line_needs_only_the_points_near_its_ends():
    rows, chains = numbered([np.column_stack([np.arange(10_000.0), np.zeros(10_000)])], 0.05)
    (needed,) = needed_points(rows, chains, 30)
    assert needed[:31].all()
    assert needed[-31:].all()
    assert not needed[100:-100].any()
