"""Numbers the points of map lines, and finds the runs of points at which nothing can join a line.

A map may have half a million points. Its graph of roads needs only the few near junctions and gaps.
"""

from collections.abc import Sequence

import numpy as np
import shapely
from numpy.typing import NDArray

from racer.track.spline import Floats, Ints

_BLOCK = 32
"""Number of consecutive points that are tested together for being near a loose end."""


def numbered(lines: Sequence[Floats], same_place_m: float) -> tuple[Floats, list[Ints]]:
    """Return a row for each place that `lines` pass, and each line as the numbers of its rows.

    Places are numbered in the order in which they first appear. No line has one place twice in a row.
    """
    rows = np.vstack(lines)
    cells = np.round(rows[:, :2] / same_place_m)
    _, firsts, places = np.unique(cells[:, 0] + 1j * cells[:, 1], return_index=True, return_inverse=True)
    numbers = firsts.argsort().argsort()[places]
    chains = np.split(numbers, np.cumsum([len(line) for line in lines])[:-1])
    return rows[np.sort(firsts)], [chain[np.diff(chain, prepend=-1) != 0] for chain in chains]


def _loose_ends(chains: Sequence[Ints], count: int) -> NDArray[np.bool_]:
    """Return whether each of the `count` points has exactly one neighbour."""
    before = np.concatenate([chain[:-1] for chain in chains])
    after = np.concatenate([chain[1:] for chain in chains])
    lowest = np.full(count, count)
    highest = np.full(count, -1)
    for points, neighbours in ((before, after), (after, before)):
        np.minimum.at(lowest, points, neighbours)
        np.maximum.at(highest, points, neighbours)
    return np.asarray(lowest == highest)


def needed_points(rows: Floats, chains: Sequence[Ints], reach_m: float) -> list[NDArray[np.bool_]]:
    """Return, for each of `chains`, whether a graph of roads needs each of its points.

    It needs a line's ends, the points that are passed twice, and both ends of any segment within `reach_m` of
    a loose end. It also needs their neighbours, so that the ends of each run left out are on no other line.
    """
    points = np.concatenate(chains)
    stops = np.cumsum([len(chain) for chain in chains])
    needed = np.bincount(points)[points] > 1
    needed[stops - 1] = True
    needed[stops[:-1]] = True
    needed[0] = True

    places = rows[points, :2]
    following = np.roll(places, -1, axis=0)
    following[stops - 1] = places[stops - 1]
    starts = np.arange(0, len(points), _BLOCK)
    low = np.minimum.reduceat(np.minimum(places, following), starts) - reach_m
    high = np.maximum.reduceat(np.maximum(places, following), starts) + reach_m
    ends = shapely.STRtree(np.asarray(shapely.points(rows[_loose_ends(chains, len(rows)), :2])))
    near = ends.query(shapely.box(*low.T, *high.T))[0]
    needed |= np.isin(np.arange(len(points)) // _BLOCK, near)

    return np.split(needed | np.roll(needed, 1) | np.roll(needed, -1), stops[:-1])
