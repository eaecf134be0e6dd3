"""Converts an imported route to a level, and lists what was changed on the way."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from racer.files.errors import InputError, printable
from racer.track.generation import line_to_route, polyline
from racer.track.generation.generator import themes
from racer.track.generation.line_to_route import HEIGHT, LEFT, RIGHT
from racer.track.generation.relax_corners import close_pairs, crossings, eased
from racer.track.importing import noise_removal
from racer.track.importing.laps import typical_lap
from racer.track.importing.line_fitting import fitted
from racer.track.importing.road_size import (
    MAX_CUT_M,
    MAX_WIDTH_M,
    MIN_RADIUS_M,
    MIN_WIDTH_M,
    check_size,
    check_stated_distance,
)
from racer.track.importing.source import ImportedRoute, projected
from racer.track.importing.start_line import started_at_mark, started_on_straight
from racer.track.spline import Floats

SMOOTHING_M = 3.0
CIRCUIT_DEFAULTS = ("stadium", 12.0, 4.0)
"""Default landscape, road width in metres and verge width in metres of an imported circuit."""
STAGE_DEFAULTS = ("alpine", 10.0, 3.5)
"""Default landscape, road width in metres and verge width in metres of an imported stage."""
PARKLAND = {"stands": 0.3, "woods": 0.55, "conifers": 0.3}
"""Landscape overrides for an imported circuit, since a real circuit is not a stadium all the way round."""
ISLAND_M = 5.0
"""Width of ground to leave between the verges where an imported road passes near itself, in metres."""
MAX_GAP_M = 28.0
"""Upper limit on the spacing that is enforced where an imported road passes near itself.

It is in metres, measured between the centre lines of the two stretches of road.
"""
MIN_AVERAGED_LAPS = 1.5
LAND_HEIGHTS_M = (-500.0, 9000.0)
"""Lowest and highest land on Earth, in metres. A height outside this range is treated as missing."""
SPARSE_M = 8.0
"""Spacing above which an imported route's points count as far apart, in metres.

If their median spacing is greater, the user is told that the corners between them were rounded.
"""
REPORTED_SHIFT_M = 0.5
"""Smallest movement of the road or its edge that is reported to the user, in metres."""
REPORTED_WIDTH_M = 0.1
"""Smallest correction to an imported road's width that is reported to the user, in metres.

A width is corrected when it is outside the allowed range.
"""
OTHER_STRETCH_M = 150.0
"""Driving distance that tells a road passing near itself from a single stretch, in metres.

Two points that are close on the map are on different stretches if they are further apart than this along the
road.
"""


@dataclass(frozen=True)
class ImportOptions:
    """The user's options for an import. An option that is None is inferred from the file."""

    scale: float | None = None
    closed: bool | None = None
    width_m: float | None = None
    landscape: str | None = None
    surface: str | None = None
    reverse: bool = False
    flat: bool = False

    @property
    def factor(self) -> float:
        """The factor by which the route's size is multiplied."""
        return self.scale or 1.0


class ImportResult(NamedTuple):
    """An imported level's data, and messages that describe the changes made to the route.

    `source_lines` and `cones` are the file's original lines and cones, in the level's coordinates.
    """

    data: dict[str, Any]
    changes: list[str]
    source_lines: list[Floats]
    cones: list[Floats]


def _count(number: int, noun: str) -> str:
    """Return a number with its noun, such as "1 point" or "2 points"."""
    return f"{number} {noun}" if number == 1 else f"{number} {noun}s"


def _placed(points: Floats, source: ImportedRoute, options: ImportOptions) -> Floats:
    """Convert `points` from the file's coordinates to the scaled metres in which `source` is imported."""
    if source.geographic:
        points = projected(points, source.points)
    return points * options.factor


def _in_metres(source: ImportedRoute, options: ImportOptions, changes: list[str]) -> Floats:
    """Return the route in metres, as rows of x, y, left width, right width and height.

    Unknown widths are nan. Messages that tell the user how it was projected and scaled are appended to
    `changes`.
    """
    points = projected(source.points) if source.geographic else source.points
    if source.geographic:
        changes.append("Projected it from longitude and latitude to metres")
    if options.factor != 1:
        changes.append(f"Scaled it by {options.factor:g}")
    count = len(points)
    heights = np.zeros(len(points))
    if source.heights is not None and not options.flat:
        lowest, highest = LAND_HEIGHTS_M
        known = np.flatnonzero((source.heights > lowest) & (source.heights < highest))
        if len(known):
            heights = np.interp(np.arange(count), known, source.heights[known])
    widths = np.full((count, 2), np.nan) if source.widths is None or options.width_m else source.widths
    rows: Floats = np.column_stack([points, widths, heights])
    rows.clip(-1e15, 1e15, out=rows)
    rows *= options.factor
    return rows[::-1][:, [0, 1, RIGHT, LEFT, HEIGHT]] if options.reverse else rows


def _clean_up(
    rows: Floats, source: ImportedRoute, options: ImportOptions, changes: list[str]
) -> tuple[Floats, bool]:
    """Remove GPS errors from a route's points, and reduce a recording of several laps to one lap.

    Return the cleaned points, and whether they form a closed circuit. Messages that tell the user what was
    done are appended to `changes`.
    """
    # Each row gets its index as an extra column, which stands for the time in a recording.
    moving = noise_removal.without_stops(np.column_stack([rows, np.arange(len(rows))]))
    distinct = noise_removal.without_repeats(moving)
    fresh = noise_removal.without_stale_ends(distinct) if source.is_recording else distinct
    merged, noise_m = noise_removal.without_noise(fresh)
    line = noise_removal.without_strays(merged)
    # Dropping close points would destroy the shape of a model car's track, so it is measured with them.
    is_model = len(distinct) < len(moving) / 1.5 and not source.geographic and not noise_m
    check_size(rows if is_model or len(line) < 2 else line, source, options.factor)
    if noise_removal.is_out_of_order(line):
        raise InputError(
            "its points are not in the order in which they are driven; sort them, or if they are cones,"
            " add a column that says blue or yellow"
        )
    stopped = len(rows) - len(moving)
    if stopped:
        changes.append(f"Dropped {_count(stopped, 'point')} recorded at a standstill")
    repeats = len(moving) - len(distinct)
    if repeats:
        changes.append(
            f"Dropped {_count(repeats, 'point')} within {noise_removal.SAME_M:g} m of the one before"
        )
    strays = len(distinct) - len(fresh) + len(merged) - len(line)
    if strays:
        changes.append(f"Dropped {_count(strays, 'stray point')}")
    closed = source.closed if options.closed is None else options.closed
    lap = None if closed is False else typical_lap(line, bool(closed))
    # A circuit from a map may pass one place twice, but has no paddock that should be left out.
    if lap and len(lap.line) > 2 and not (source.closed and lap.off_m > 0):
        rest = f", and left out {lap.off_m:.0f} m off the circuit" if lap.off_m > 0 else ""
        changes.insert(len(source.notes), f"Made one lap from the {lap.laps:.1f} laps recorded{rest}")
        line = lap.line
        closed = True
    else:
        lap = None
    if closed is None:
        closed = noise_removal.is_loop(line)
        gap = float(np.hypot(*(line[-1, :2] - line[0, :2])))
        changes.append(f"Its ends are {gap:.0f} m apart, so it is a {'circuit' if closed else 'stage'}")
    while closed and len(line) > 1 and np.hypot(*(line[-1, :2] - line[0, :2])) < noise_removal.SAME_M:
        line = line[:-1]
    if closed and len(line) < 3:
        raise InputError("a circuit needs 3 different points")
    if noise_m or (lap and lap.laps > MIN_AVERAGED_LAPS):
        line, scatter_m = fitted(line, closed, fresh, noise_m)
        if scatter_m:
            changes.append(f"Fitted a smooth line to positions that scatter by {scatter_m:.1f} m")
    marked = None
    if closed and source.start_marks:
        marked = started_at_mark(line, _placed(np.array(source.start_marks), source, options))
    if marked is not None:
        line = marked
        changes.append("Put the start where the file marks it")
    elif closed and not (source.has_start and (lap is None or lap.has_start)):
        line = started_on_straight(line)
        changes.append("Put the start on its straightest stretch")
    return line[:, : HEIGHT + 1], closed


def _make_drivable(line: Floats, closed: bool, verge_m: float, changes: list[str]) -> Floats:
    """Return the road centre line `line`, reshaped so that a car can drive it.

    Its points are spaced evenly, tight corners are eased, and stretches that pass too near each other are
    moved apart. Messages that tell the user what was done are appended to `changes`.
    """
    spacing = float(np.median(np.hypot(*polyline.legs(line, closed).T)))
    even = polyline.evened(polyline.rounded(line, closed, MAX_CUT_M), closed)
    even[:, :2] = polyline.smooth_columns(even[:, :2], SMOOTHING_M, closed)
    even = polyline.evened(even, closed)
    if spacing > SPARSE_M:
        changes.append(f"Rounded the corners between its points, which were about {spacing:.0f} m apart")
    gap = min(MAX_GAP_M, float(np.median(even[:, LEFT] + even[:, RIGHT])) + 2 * verge_m + ISLAND_M)
    moved = eased(even, closed, MIN_RADIUS_M, gap)
    shifts = np.hypot(*(moved[:, :2] - even[:, :2]).T)
    tight = polyline.stretches(polyline.radii(even, closed) < 0.9 * MIN_RADIUS_M)
    if tight:
        changes.append(f"Eased {_count(tight, 'corner')} to a radius of about {MIN_RADIUS_M:g} m")
    beside = np.zeros(len(even), bool)
    beside[close_pairs(even, closed, gap - 1, OTHER_STRETCH_M)[0]] = True
    parted = polyline.stretches(beside & (shifts > REPORTED_SHIFT_M))
    if parted:
        changes.append(
            f"Moved the road away from itself in {_count(parted, 'place')}, to fit a barrier between"
        )
    if tight or parted:
        changes.append(f"That moved the road by at most {shifts.max():.1f} m")
    met = polyline.stretches(np.bincount(crossings(moved, closed)[0], None, len(moved)) > 0)
    if met:
        changes.append(
            f"It meets itself in {_count(met, 'place')}, on the level and with the barriers left open"
        )
    return polyline.evened(moved, closed)


def _fit_widths(line: Floats, closed: bool, changes: list[str]) -> Floats:
    """Return `line` with its widths clamped to the allowed range, and narrowed inside tight corners."""
    clamped = line.copy()
    clamped[:, LEFT:HEIGHT] = line[:, LEFT:HEIGHT].clip(MIN_WIDTH_M / 2, MAX_WIDTH_M / 2)
    clamped_count = polyline.stretches(np.abs(clamped - line).max(axis=1) > REPORTED_WIDTH_M)
    if clamped_count:
        limits = f"{MIN_WIDTH_M:g} to {MAX_WIDTH_M:g} m"
        changes.append(f"Limited the width to {limits}, in {_count(clamped_count, 'place')}")
    narrow = line_to_route.narrowed(clamped, closed)
    folded = polyline.stretches((clamped - narrow)[:, LEFT:HEIGHT].max(axis=1) > REPORTED_SHIFT_M)
    if folded:
        changes.append(
            f"Narrowed the road in {_count(folded, 'place')}, where its inside edge would fold or jump"
        )
    return narrow


def import_route(source: ImportedRoute, path: Path, options: ImportOptions) -> ImportResult:
    """Convert `source`, a route that was read from the file at `path`, to a level."""
    changes = list(source.notes)
    try:
        if options.scale is None:
            check_stated_distance(source)
        rows = _in_metres(source, options, changes)
        line, closed = _clean_up(rows, source, options, changes)
    except InputError as error:
        raise InputError(error.problem, path) from None
    usual_landscape, usual_width, verge = CIRCUIT_DEFAULTS if closed else STAGE_DEFAULTS
    if np.isnan(line[0, LEFT]):
        width = options.width_m or usual_width
        line[:, LEFT:HEIGHT] = width / 2
        changes.append(f"Made it {width:g} m wide")
    origin = line[0, :2].copy()
    line[:, :2] -= origin
    line = _make_drivable(line, closed, verge, changes)
    line = _fit_widths(line, closed, changes)
    line = line_to_route.graded(line, closed)
    climb = float(np.ptp(line[:, HEIGHT]))
    if climb > 0.005:
        changes.append(
            f"Smoothed its heights, which span {climb:.0f} m,"
            f" to slopes of {line_to_route.MAX_SLOPE:.0%} at the most"
        )
    landscape = options.landscape or usual_landscape
    surface = options.surface or themes()[landscape].surfaces[0]
    changes.append(f"Gave the road a {surface} surface, with {landscape} scenery and barriers")
    # Widely spaced points would miss the dip that brings two roads to the same height where they cross.
    dips = np.concatenate(crossings(line, closed)) if line[:, HEIGHT].any() else None
    route = line_to_route.route_table(line, closed, line_to_route.point_distances(line, closed, dips))
    data: dict[str, Any] = {
        "name": source.name,
        "description": f"Imported from {printable(path.name)}.",
        "landscape": landscape,
        "laps": line_to_route.usual_laps(polyline.length(line, closed), closed),
    }
    if closed and not options.landscape:
        data["look"] = PARKLAND
    data["route"] = {"surface": surface, "verge_m": verge, **route}
    lines = source.context or [source.points]
    points = _placed(np.vstack(lines), source, options) - origin
    lines = np.split(points, np.cumsum([len(each) for each in lines])[:-1])
    cones = [side * options.factor - origin for side in source.cones]
    return ImportResult(data, changes, [] if cones else lines, cones)
