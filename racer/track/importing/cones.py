"""Finds the road between a row of blue cones, on the left, and a row of yellow ones."""

from collections import defaultdict
from pathlib import Path

import numpy as np
import shapely

from racer.files.errors import InputError
from racer.track.importing.source import ImportedRoute
from racer.track.spline import Floats

MAX_CONES = 5_000
MAX_WIDTHS = 3.0
"""Maximum distance across the road between a blue and a yellow cone, in median road widths.

Cones that are further apart are not treated as facing each other.
"""
QUANTILES = (0.15, 0.5, 0.85)
MIN_SHARE = 0.7
"""Minimum fraction of the blue and yellow cones that must line one road, or the import fails."""


def check_cone_count(count: int, path: Path) -> None:
    """Raise `InputError` if `count`, the number of cones in the file at `path`, is over the limit."""
    if count > MAX_CONES:
        raise InputError(f"it has more than the limit of {MAX_CONES} cones", path)


def stand_side_by_side(one: Floats, other: Floats) -> bool:
    """Return whether two sets of points form rows that stay a roughly constant distance apart."""
    one, other = (side[~np.isnan(side).any(axis=1)][:MAX_CONES] for side in (one, other))
    if min(len(one), len(other)) < max(3, len(one) / 4):
        return False
    near, usual, far = np.quantile(
        shapely.distance(shapely.points(one), shapely.multipoints(other)), QUANTILES
    )
    return bool(far < 2 * near and usual < np.ptp(one, axis=0).max() / 4)


def _gates(cones: Floats, blues: int) -> tuple[list[tuple[int, int]], bool]:
    """Return the longest chain of neighbouring gates along the road, and whether it is a loop.

    A gate is a blue and a yellow cone that face each other, given as a pair of indices into `cones`. `blues`
    is the number of blue cones, which come first in `cones`.

    The cones are joined into Delaunay triangles. A triangle with cones of both colours has two sides that are
    gates, and those two gates are neighbours.
    """
    number = {point: index for index, point in enumerate(map(tuple, cones.tolist()))}
    triangles = shapely.get_coordinates(shapely.delaunay_triangles(shapely.multipoints(cones)))
    gaps = shapely.distance(shapely.points(cones[:blues]), shapely.multipoints(cones[blues:]))
    widest = MAX_WIDTHS * float(np.median(gaps))
    neighbours = defaultdict(list)
    for corners in triangles.reshape(-1, 4, 2)[:, :3].tolist():
        indices = [number[tuple(corner)] for corner in corners]
        pairs = [(blue, yellow) for blue in indices for yellow in indices if blue < blues <= yellow]
        if pairs and all(np.hypot(*(cones[blue] - cones[yellow])) < widest for blue, yellow in pairs):
            neighbours[pairs[0]].append(pairs[1])
            neighbours[pairs[1]].append(pairs[0])
    runs = []
    seen = set()
    for first in sorted(neighbours, key=lambda gate: (len(neighbours[gate]), gate)):
        run = []
        unseen = [] if first in seen else [first]
        while unseen:
            gate = unseen[0]
            seen.add(gate)
            run.append(gate)
            unseen = [other for other in neighbours[gate] if other not in seen]
        runs.append(run)
    run = max(runs, key=len, default=[])
    return run, len(run) > 2 and run[0] in neighbours[run[-1]]


def road_between(blue: Floats, yellow: Floats, start: Floats | None) -> ImportedRoute:
    """Return the route between two rows of cones, which may be listed in any order.

    A loop begins at the point nearest to `start`, or to the first blue cone if `start` is None.
    """
    if start is None:
        start = blue[0]
    blue = np.unique(blue, axis=0)
    yellow = np.unique(yellow, axis=0)
    cones = np.vstack([blue, yellow])
    gates, closed = _gates(cones, len(blue))
    used = len({cone for gate in gates for cone in gate})
    if used < max(4, MIN_SHARE * len(cones)):
        raise InputError(
            f"only {used} of its {len(cones)} blue and yellow cones stand along one road;"
            " the road may not cross itself, or branch as a skid pad does"
        )
    left, right = cones[np.array(gates).T]
    middle = (left + right) / 2
    ahead = np.diff(middle, axis=0)
    across = (left - right)[1:]
    if (ahead[:, 0] * across[:, 1] - ahead[:, 1] * across[:, 0]).sum() < 0:
        left = left[::-1]
        right = right[::-1]
        middle = middle[::-1]
    # The midpoints of square and of diagonal gates zigzag a little, so smooth them.
    inner = slice(None) if closed else slice(1, -1)
    middle[inner] = ((np.roll(middle, 1, axis=0) + 2 * middle + np.roll(middle, -1, axis=0)) / 4)[inner]
    if closed:
        middle = np.roll(middle, -int(np.hypot(*(middle - start).T).argmin()), axis=0)
        left = np.vstack([left, left[:1]])
        right = np.vstack([right, right[:1]])
    edges = (shapely.LineString(left), shapely.LineString(right))
    widths = np.column_stack([shapely.distance(shapely.points(middle), edge) for edge in edges])
    notes = [f"Took the road between {len(blue)} blue cones, on the left, and {len(yellow)} yellow ones"]
    if used < len(cones):
        notes.append(f"Left out {len(cones) - used} of them, which stand apart from it")
    return ImportedRoute("", middle, False, widths, closed=closed or None, notes=notes, cones=[blue, yellow])
