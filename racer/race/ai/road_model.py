"""The AI's model of a road, for any car: its usable width, its lines and the ground under them."""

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
"""How near the edge the middle of a car goes, to make room for another."""
HALF_TRACK_M = 0.8
JUMP_SPEEDS = (52.0, 46.0, 40.0, 34.0)
LANDING_S, LANDING_MISS_M = 0.4, 3.0
"""It jumps at the first of those m/s that leaves it this near the line, this long after landing."""
OBSTACLE_REACH_M = 6.0
OBSTACLE_TAPER = 0.2
"""The road counts as narrowed this far before and after an obstacle, then opens at this slope."""
SLIPPERY, WAY_ROUND_M = 0.6, 5.0
"""It drives round a patch with under this share of the road's grip, if this much road is left beside it."""
LEAP_NARROWING = 0.7
"""The share of the road that the line gives up, over a jump that would throw a car at a wall."""
LEAD_M = 200.0
"""The way through a branch takes in this much main road on each side, which is enough to brake in."""
_POINT_GAP_M = 8.0
_MOUND_MARGIN = 8
"""Samples, which is more than smoothing spreads a patch by."""


@dataclass(frozen=True)
class Line:
    """One path along a road, with values at each sample."""

    offset: Floats
    bend: Floats
    spacing: Floats
    surfaces: tuple[Ints, Ints]
    """Under the left wheels, and under the right."""
    grade: Floats
    rough: Floats
    flying: Floats
    """The speed to take a jump at, wherever it lifts the wheels, and 0 elsewhere."""


class RoadModel:
    """A road's racing line, and the paths along each side of the room that it has."""

    def __init__(self, level: Level, road: Road) -> None:
        left, right = _room(level, road)
        narrowed = bool((left < road.left).any() or (right < road.right).any())
        line = racing_line(road.x, road.y, road.heading, left, right, road.closed) if narrowed else road.line
        leaps = _wild_leaps(level, road, _line_at(level, road, line))
        if leaps.any():
            middle, half = (left - right) / 2, (left + right) / 2 * (1 - LEAP_NARROWING * leaps)
            line = racing_line(road.x, road.y, road.heading, half + middle, half - middle, road.closed)
        high = np.maximum(smooth(left, 2, road.closed) - EDGE_MARGIN_M, line)
        low = np.minimum(EDGE_MARGIN_M - smooth(right, 2, road.closed), line)
        self.line, self.left, self.right = (_line_at(level, road, offset) for offset in (line, high, low))


_road_models: WeakKeyDictionary[Road, RoadModel] = WeakKeyDictionary()
_ways: WeakKeyDictionary[Road, Road] = WeakKeyDictionary()


def road_model_of(level: Level, road: Road) -> RoadModel:
    """The model of a road, worked out once."""
    if road not in _road_models:
        _road_models[road] = RoadModel(level, road)
    return _road_models[road]


def way_through(main: Road, branch: Branch) -> Road:
    """One road that runs up to a branch, through it, and on, so that one line and pace cover all three."""
    if branch.road not in _ways:
        rejoins, names = branch.leaves_m + branch.replaces_m, list(surfaces())
        stretches = (
            (main, branch.leaves_m - LEAD_M, branch.leaves_m),
            (branch.road, 0.0, branch.road.length),
            (main, rejoins, rejoins + LEAD_M),
        )
        points = []
        for road, start, end in stretches:
            count = ceil((end - start) / _POINT_GAP_M)
            # No point lies on a join, so the curve rounds off any kink there.
            for s in (start + (end - start) * (step + 0.5) / count for step in range(count)):
                (x, y, _), i = road.pose(s), road.index_at(s)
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
    """The patches with much less grip than the road, that are wide enough to take all four wheels."""
    peak = surfaces()[level.main_surface].peak
    patches = (shape for surface, shape in level.ground.baker.patches if surface.peak < SLIPPERY * peak)
    return [shape for shape in patches if not shape.buffer(-EDGE_MARGIN_M).is_empty]


def _room(level: Level, road: Road) -> tuple[Floats, Floats]:
    """The width to the left and to the right, less the narrower side of each obstacle or slippery patch."""
    solids = [(shapely.Point(*p.at), p.radius_m) for p in level.file.props if p.kind in FIXED_PROPS]
    lines = [(shapely.LineString(barrier.points), BARRIER_RADIUS_M) for barrier in level.file.barriers]
    left, right = road.left.copy(), road.right.copy()
    slippery = _slippery_patches(level)
    if not (solids or lines or slippery):
        return left, right
    center, normal = np.column_stack([road.x, road.y]), np.column_stack([-road.tangent_y, road.tangent_x])
    ends = np.stack([center + normal * left[:, None], center - normal * right[:, None]], axis=1)
    sections = np.asarray(shapely.linestrings(ends))
    tree, widest = shapely.STRtree(sections), max(left.max(), right.max())
    for shape, radius in (*solids, *lines, *((patch, None) for patch in slippery)):
        # Any thinner, and it could lie between two samples.
        solid = shape if radius is None else shape.buffer(max(radius, 0.55 * road.step))
        hit = np.sort(tree.query(solid, "intersects"))
        for run in np.split(hit, np.flatnonzero(np.diff(hit) > 1) + 1) if len(hit) else ():
            places, which = shapely.get_coordinates(
                shapely.intersection(sections[run], solid), return_index=True
            )
            index = run[which]
            across = ((places - center[index]) * normal[index]).sum(axis=1)
            on_left, on_right = (left[index] - across).min(), (right[index] + across).min()
            if radius is None and max(on_left, on_right) < WAY_ROUND_M:
                continue
            side, edge = (right, -across.max()) if on_left > on_right else (left, across.min())
            # Farther off than this, the taper has opened past the widest road.
            span = len(run) + ceil((OBSTACLE_REACH_M + (widest - edge) / OBSTACLE_TAPER) / road.step)
            near = np.arange(run[0] - span, run[-1] + span + 1) % road.count
            away = np.abs(road.s[near] - road.s[run].mean())
            away = np.minimum(away, road.length - away) if road.closed else away
            clear = np.maximum(0.0, away - len(run) * road.step / 2 - OBSTACLE_REACH_M)
            side[near] = np.minimum(side[near], edge + OBSTACLE_TAPER * clear)
    return left, right


def _wild_leaps(level: Level, road: Road, line: Line) -> Floats:
    """1 over each jump from which a car, flying straight on from the line, would reach the barrier."""
    verge = level.file.route.verge_m if level.file.route else 0.0
    wild, flying = np.zeros(road.count), np.flatnonzero(line.flying)
    for run in np.split(flying, np.flatnonzero(np.diff(flying) > 1) + 1) if len(flying) else ():
        before, lip = (
            np.array(road.pose(float(road.s[i]), float(line.offset[i]))[:2]) for i in (run[0] - 1, run[0])
        )
        x, y = (lip + len(run) * (lip - before)).tolist()
        index, _, offset = road.locate(x, y, int(run[-1]))
        wild[run] = road.outside(index, offset) + EDGE_MARGIN_M > verge
    return np.minimum(1.0, 2 * smooth(wild, 6, road.closed))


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
    """Along the line: the height that hills add, where there are bumps, and where a jump lifts the wheels."""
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
        first, last = int(near[0]) - _MOUND_MARGIN, int(near[-1]) + _MOUND_MARGIN + 1
        first, last = (first, last) if first >= 0 and last <= road.count else (0, road.count)
        height = np.zeros(last - first)
        height[near - first] = height_shape.height(x[near], y[near])
        if height_shape.patch.shape == "hill":
            rise[first:last] += height
        elif height_shape.patch.shape == "bumps":
            rough[first:last][smooth(np.abs(height), 2, road.closed) > 0.01] = 1
        elif height.max() > 0.1:
            lip, slope = first + int(height.argmax()), float(np.diff(height).max()) / road.step
            speed, samples = _jump(road, x, y, lip, slope, float(height.max()))
            flying.put(lip + np.arange(samples), speed, mode="wrap" if road.closed else "clip")
    return rise, rough, flying


def _jump(road: Road, x: Floats, y: Floats, lip: int, slope: float, height: float) -> tuple[float, int]:
    """The highest speed at which a jump lands on the line with room to settle, and its length in samples."""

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
