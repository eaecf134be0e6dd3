"""The AI's model of a road: its usable width, the paths along it, and the ground under those paths.

The model is the same for every car.
"""

from dataclasses import dataclass
from math import atan, ceil, degrees, sqrt
from weakref import WeakKeyDictionary

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from racer.track.barriers import BARRIER_RADIUS_M
from racer.track.level import Level
from racer.track.level_schema import FIXED_PROPS, RoutePoint
from racer.track.point_index import PointIndex
from racer.track.racing_line import racing_line
from racer.track.road import Road
from racer.track.route import Branch
from racer.track.spline import Floats, Ints, curvature, rate, smooth
from racer.track.surfaces import surfaces
from racer.vehicle.constants import GRAVITY

EDGE_MARGIN_M = 1.3
"""Minimum distance from the road's edge to the centre of a car that is making room for another, in metres."""
HALF_TRACK_M = 0.8
JUMP_SPEEDS = (52.0, 46.0, 40.0, 34.0)
"""The take-off speeds that the AI considers for a jump, fastest first, in m/s.

It uses the first that lands the car near its planned path.
"""
LANDING_S = 0.4
"""Time that a car needs to settle after landing from a jump, in seconds."""
LANDING_MISS_M = 3.0
"""Furthest that a jump may carry a car sideways from its planned path, in metres.

It is measured `LANDING_S` after landing. If the car would be further off, the AI tries a lower speed.
"""
OBSTACLE_REACH_M = 6.0
"""Distance before and after an obstacle over which the AI keeps fully clear of it, in metres.

The usable road is as narrow over this distance as it is beside the obstacle.
"""
OBSTACLE_TAPER = 0.2
"""Metres of usable width that the road regains for each metre further from an obstacle.

The widening starts `OBSTACLE_REACH_M` from the obstacle.
"""
SLIPPERY = 0.6
"""The AI drives round a surface patch that has less than this fraction of the road's grip."""
WAY_ROUND_M = 5.0
"""Minimum width of road beside a slippery patch for the AI to drive round the patch, in metres."""
JUMP_NARROWING = 0.7
"""The fraction by which the road is narrowed when planning the racing line over a dangerous jump.

A jump is dangerous if it could throw a car at a wall. Narrowing keeps the line near the middle of the road.
"""
LEAD_M = 200.0
"""Length of main road that `way_through` includes before and after a branch, in metres. It is enough to brake
in."""
_POINT_GAP_M = 8.0
_MOUND_MARGIN = 8
"""Number of extra road samples that are processed before and after a hill, jump or patch of bumps.

Smoothing spreads such a feature's effect by fewer samples than this.
"""


@dataclass(frozen=True)
class Line:
    """One path along a road, such as the racing line. Each array has one value for each road sample."""

    offset: Floats
    bend: Floats
    spacing: Floats
    surfaces: tuple[Ints, Ints]
    """The index of the surface under the (left, right) wheels at each sample."""
    grade: Floats
    rough: Floats
    flying: Floats
    """At each road sample where a car is airborne after a jump, the speed for that jump in m/s.

    It is 0 at every other sample.
    """


class RoadModel:
    """A road's racing line, and the paths along the left and right limits of its usable width."""

    def __init__(self, level: Level, road: Road) -> None:
        left, right = _usable_widths(level, road)
        narrowed = bool((left < road.left).any() or (right < road.right).any())
        line = racing_line(road.x, road.y, road.heading, left, right, road.closed) if narrowed else road.line
        self.line = _line_at(level, road, line)
        jumps = _dangerous_jumps(level, road, self.line)
        if jumps.any():
            middle = (left - right) / 2
            half = (left + right) / 2 * (1 - JUMP_NARROWING * jumps)
            line = racing_line(road.x, road.y, road.heading, half + middle, half - middle, road.closed)
            self.line = _line_at(level, road, line)
        high = np.maximum(smooth(left, 2, road.closed) - EDGE_MARGIN_M, line)
        low = np.minimum(EDGE_MARGIN_M - smooth(right, 2, road.closed), line)
        self.left = _line_at(level, road, high)
        self.right = _line_at(level, road, low)


_road_models: WeakKeyDictionary[Road, RoadModel] = WeakKeyDictionary()
_ways: WeakKeyDictionary[Road, Road] = WeakKeyDictionary()


def road_model_of(level: Level, road: Road) -> RoadModel:
    """Return the AI's model of `road`, which is built on first use and then cached."""
    if road not in _road_models:
        _road_models[road] = RoadModel(level, road)
    return _road_models[road]


def way_through(main: Road, branch: Branch) -> Road:
    """Return one road that leads up to `branch`, through it, and back along `main`.

    A single racing line and speed plan can then cover all three stretches.
    """
    if branch.road not in _ways:
        rejoins = branch.leaves_m + branch.replaces_m
        names = list(surfaces())
        stretches = (
            (main, branch.leaves_m - LEAD_M, branch.leaves_m),
            (branch.road, 0.0, branch.road.length),
            (main, rejoins, rejoins + LEAD_M),
        )
        points = []
        for road, start, end in stretches:
            count = ceil((end - start) / _POINT_GAP_M)
            # No point lies on a join, so the curve rounds off any kink there.
            for step in range(count):
                s = start + (end - start) * (step + 0.5) / count
                x, y, _ = road.pose(s)
                i = road.index_at(s)
                point = RoutePoint.model_construct(
                    x=x,
                    y=y,
                    left_m=road.lefts[i],
                    right_m=road.rights[i],
                    surface=names[road.surface[i]],
                    height_m=float(road.height[i]),
                    bank_deg=-degrees(atan(road.cross_slope[i])),
                )
                points.append(point)
        _ways[branch.road] = Road(points, False, names[0], 0.0)
    return _ways[branch.road]


def _slippery_patches(level: Level) -> list[BaseGeometry]:
    """Return the outlines of the ground patches that are slippery enough for the AI to avoid.

    These have much less grip than the road, and are wide enough for all four wheels.
    """
    peak = surfaces()[level.main_surface].peak
    patches = (shape for surface, shape in level.ground.baker.patches if surface.peak < SLIPPERY * peak)
    return [shape for shape in patches if not shape.buffer(-EDGE_MARGIN_M).is_empty]


def _consecutive_runs(indexes: Ints) -> list[Ints]:
    """Split a sorted array of sample indexes into runs of consecutive indexes."""
    if not len(indexes):
        return []
    return np.split(indexes, np.flatnonzero(np.diff(indexes) > 1) + 1)


def _usable_widths(level: Level, road: Road) -> tuple[Floats, Floats]:
    """Return the usable width to the left and to the right of the centre line at each sample, in metres.

    Each obstacle or slippery patch is cut out of the road, along with the narrower gap beside it.
    """
    solids = [(shapely.Point(*p.at), p.radius_m) for p in level.file.props if p.kind in FIXED_PROPS]
    lines = [(shapely.LineString(barrier.points), BARRIER_RADIUS_M) for barrier in level.file.barriers]
    left = road.left.copy()
    right = road.right.copy()
    slippery = _slippery_patches(level)
    if not (solids or lines or slippery):
        return left, right
    center = np.column_stack([road.x, road.y])
    normal = np.column_stack([-road.tangent_y, road.tangent_x])
    ends = np.stack([center + normal * left[:, None], center - normal * right[:, None]], axis=1)
    sections = np.asarray(shapely.linestrings(ends))
    tree = shapely.STRtree(sections)
    widest = max(left.max(), right.max())
    for shape, radius in (*solids, *lines, *((patch, None) for patch in slippery)):
        # A thinner shape could lie between two samples and be missed.
        solid = shape if radius is None else shape.buffer(max(radius, 0.55 * road.step))
        hit = np.sort(tree.query(solid, "intersects"))
        for run in _consecutive_runs(hit):
            places, which = shapely.get_coordinates(
                shapely.intersection(sections[run], solid), return_index=True
            )
            index = run[which]
            across = ((places - center[index]) * normal[index]).sum(axis=1)
            on_left = (left[index] - across).min()
            on_right = (right[index] + across).min()
            if radius is None and max(on_left, on_right) < WAY_ROUND_M:
                continue
            if on_left > on_right:
                side = right
                edge = -across.max()
            else:
                side = left
                edge = across.min()
            # Farther off than this, the taper has opened past the widest road.
            span = len(run) + ceil((OBSTACLE_REACH_M + (widest - edge) / OBSTACLE_TAPER) / road.step)
            near = np.arange(run[0] - span, run[-1] + span + 1) % road.count
            away = np.abs(road.s[near] - road.s[run].mean())
            away = np.minimum(away, road.length - away) if road.closed else away
            clear = np.maximum(0.0, away - len(run) * road.step / 2 - OBSTACLE_REACH_M)
            side[near] = np.minimum(side[near], edge + OBSTACLE_TAPER * clear)
    return left, right


def _dangerous_jumps(level: Level, road: Road, line: Line) -> Floats:
    """Return a weight for each road sample that marks the jumps which would throw a car into the barrier.

    The weight is 1 where a car that follows `line` is flying over such a jump, and 0 elsewhere. The weights
    are then smoothed along the road.
    """
    verge = level.file.route.verge_m if level.file.route else 0.0
    dangerous = np.zeros(road.count)
    for run in _consecutive_runs(np.flatnonzero(line.flying)):
        first = run[0]
        before = np.array(road.pose(float(road.s[first - 1]), float(line.offset[first - 1]))[:2])
        lip = np.array(road.pose(float(road.s[first]), float(line.offset[first]))[:2])
        x, y = (lip + len(run) * (lip - before)).tolist()
        index, _, offset = road.locate(x, y, int(run[-1]))
        dangerous[run] = road.outside(index, offset) + EDGE_MARGIN_M > verge
    return np.minimum(1.0, 2 * smooth(dangerous, 6, road.closed))


def _line_at(level: Level, road: Road, offset: Floats) -> Line:
    x, y = road.x - offset * road.tangent_y, road.y + offset * road.tangent_x
    rise, rough, flying = _terrain(level, road, x, y)

    def under(left: float) -> Ints:
        return level.surfaces_at(road, x - left * road.tangent_y, y + left * road.tangent_x)

    return Line(
        offset=offset,
        bend=smooth(curvature(x, y, road.closed), 1.5, road.closed),
        spacing=np.hypot(rate(x, road.closed), rate(y, road.closed)),
        surfaces=(under(HALF_TRACK_M), under(-HALF_TRACK_M)),
        # A line that crosses banking climbs and falls with it.
        grade=road.grade + rate(rise + offset * road.cross_slope, road.closed) / road.step,
        rough=rough,
        flying=flying,
    )


def _terrain(level: Level, road: Road, x: Floats, y: Floats) -> tuple[Floats, Floats, Floats]:
    """Return three arrays that describe the ground along a path whose points are `x` and `y`.

    The first is the height that hills add. The second is 1 where there are bumps, and otherwise 0. The third
    is the speed for the jump wherever a car is airborne, and otherwise 0.
    """
    rise, rough, flying = np.zeros((3, road.count))
    places = PointIndex(x, y)
    for height_shape in level.height_shapes:
        near = places.within(
            height_shape.x - height_shape.reach,
            height_shape.y - height_shape.reach,
            height_shape.x + height_shape.reach,
            height_shape.y + height_shape.reach,
        )
        near = near[np.hypot(x[near] - height_shape.x, y[near] - height_shape.y) < height_shape.reach]
        if not len(near):
            continue
        # Only the stretch of road that it lies on is worked on, so many patches on a long road stay cheap.
        first = int(near[0]) - _MOUND_MARGIN
        last = int(near[-1]) + _MOUND_MARGIN + 1
        if first < 0 or last > road.count:
            first = 0
            last = road.count
        height = np.zeros(last - first)
        height[near - first] = height_shape.height(x[near], y[near])
        if height_shape.patch.shape == "hill":
            rise[first:last] += height
        elif height_shape.patch.shape == "bumps":
            rough[first:last][smooth(np.abs(height), 2, road.closed) > 0.01] = 1
        elif height.max() > 0.1:
            lip = first + int(height.argmax())
            slope = float(np.diff(height).max()) / road.step
            speed, samples = _jump(road, x, y, lip, slope, float(height.max()))
            flying.put(lip + np.arange(samples), speed, mode="wrap" if road.closed else "clip")
    return rise, rough, flying


def _jump(road: Road, x: Floats, y: Floats, lip: int, slope: float, height: float) -> tuple[float, int]:
    """Return the speed in m/s at which to take a jump, and the length of the flight in road samples.

    `x` and `y` are the car's path, and `lip` is the index of the sample at which it takes off. The speed is
    the highest of `JUMP_SPEEDS` that lands near the path with room to settle, or else the lowest.
    """

    def point(index: int) -> complex:
        return complex(x[road.wrap(index)], y[road.wrap(index)])

    ahead = point(lip) - point(lip - 1)
    for speed in JUMP_SPEEDS:
        climb = speed * slope
        seconds = (climb + sqrt(climb * climb + 2 * GRAVITY * height)) / GRAVITY
        samples = round(seconds * speed / road.step)
        settles = lip + samples + round(LANDING_S * speed / road.step)
        miss = abs(((point(settles) - point(lip)) * ahead.conjugate()).imag) / abs(ahead)
        if miss < LANDING_MISS_M and (road.closed or settles < road.index_at(road.length)):
            break
    return speed, samples
