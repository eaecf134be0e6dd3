"""Converts an imported route to a level, and lists what was changed on the way."""

from dataclasses import dataclass
from math import floor, log10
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
from racer.track.importing.source import ImportedRoute, projected
from racer.track.level_schema import MAX_COORDINATE_M
from racer.track.road import MAX_LENGTH_M
from racer.track.spline import Floats

MIN_RADIUS_M = 9.5
MAX_CUT_M = 3.0
"""Rounding a corner of a sparse line passes this near to its point."""
SMOOTHING_M = 3.0
MIN_WIDTH_M, MAX_WIDTH_M, MIN_LENGTH_M = 5.0, 60.0, 100.0
USUAL = {True: ("stadium", 12.0, 4.0), False: ("alpine", 10.0, 3.5)}
"""The landscape, the width and the verge of a circuit, and of a stage."""
PARKLAND = {"stands": 0.3, "woods": 0.55, "conifers": 0.3}
"""Landscape overrides for a circuit, since a real one is not a stadium all the way round."""
ISLAND_M, MAX_GAP_M = 5.0, 28.0
MAX_TIGHT_SHARE, MAX_MODEL_M = 0.015, 1500.0
"""If more of it than this bends at under half of `MIN_RADIUS_M`, it is a model's track."""
MIN_AVERAGED_LAPS = 1.5
START_CLEAR_M = 120.0
"""About as much straight road as a grid needs."""
MIN_HEIGHT_M, MAX_HEIGHT_M = -500.0, 9000.0
"""No land is outside these, so such a height stands for a missing one."""
SPARSE_M, REPORTED_SHIFT_M, REPORTED_WIDTH_M = 8.0, 0.5, 0.1
"""The spacing of points, and the changes of position and of width, above which the user is told."""
OTHER_STRETCH_M = 150.0
"""Points this far apart along the road are on different stretches of it."""
ZERO_M = 1e-6


@dataclass(frozen=True)
class ImportOptions:
    """The user's options for an import. Those not given are inferred."""

    scale: float = 1.0
    closed: bool | None = None
    width_m: float | None = None
    landscape: str | None = None
    surface: str | None = None
    reverse: bool = False
    flat: bool = False


class ImportResult(NamedTuple):
    """A level's data, what was done to make it, and its file's lines and cones in the level's coordinates."""

    data: dict[str, Any]
    changes: list[str]
    source_lines: list[Floats]
    cones: list[Floats]


def _count(number: int, one: str, many: str = "") -> str:
    return f"{number} {one if number == 1 else many or one + 's'}"


def _round_scale(scale: float) -> str:
    """The next 1, 2 or 5 times a power of ten."""
    power = 10.0 ** floor(log10(scale))
    return f"{next(digit * power for digit in (1, 2, 5, 10) if digit * power >= scale * 0.999):g}"


def _in_metres(source: ImportedRoute, options: ImportOptions, changes: list[str]) -> Floats:
    """Rows of x, y, left, right and height. Widths that are not known yet are nan."""
    points = projected(source.points) if source.geographic else source.points
    changes += ["Projected it from longitude and latitude to metres"] * source.geographic
    changes += [f"Scaled it by {options.scale:g}"] * (options.scale != 1)
    count, heights = len(points), np.zeros(len(points))
    if source.heights is not None and not options.flat:
        known = np.flatnonzero((source.heights > MIN_HEIGHT_M) & (source.heights < MAX_HEIGHT_M))
        heights = np.interp(np.arange(count), known, source.heights[known]) if len(known) else heights
    widths = np.full((count, 2), np.nan) if source.widths is None or options.width_m else source.widths
    rows: Floats = np.column_stack([points, widths, heights]).clip(-1e15, 1e15) * options.scale
    return rows[::-1][:, [0, 1, RIGHT, LEFT, HEIGHT]] if options.reverse else rows


def _check_size(line: Floats, source: ImportedRoute, scale: float) -> None:
    """Refuse a route that is too large or too small, before any work that grows with its length."""
    whole, reach = polyline.length(line, False), float(np.abs(line[:, :2] - line[0, :2]).max())
    if whole > 0.98 * MAX_LENGTH_M or reach > 0.99 * MAX_COORDINATE_M:
        limits = f"{MAX_LENGTH_M / 1000:g} km of road within {MAX_COORDINATE_M / 1000:g} km of the start"
        hint = "; if it is not in metres, give --scale, such as 0.001 for millimetres" * (
            not source.geographic
        )
        raise InputError(
            f"it is {whole / 1000:.6g} km long and reaches {reach / 1000:.6g} km,"
            f" over the limit of {limits}{hint}"
        )
    if whole < ZERO_M:
        raise InputError("all of its points are in one place")
    width = float(np.median(line[:, LEFT] + line[:, RIGHT]))
    tight = MIN_RADIUS_M
    if not source.geographic and len(line) > 20 and whole < MAX_MODEL_M:
        even = polyline.evened(polyline.rounded(line, False, MAX_CUT_M), False, whole / 1000)
        steadied = np.column_stack(
            [polyline.smoothed(column, 2 * polyline.STEP_M, False) for column in even[:, :2].T]
        )
        tight = float(np.quantile(polyline.radii(steadied, False), MAX_TIGHT_SHARE))
    if whole < MIN_LENGTH_M or width < 0.7 * MIN_WIDTH_M or tight < MIN_RADIUS_M / 2:
        wanted = scale * max(
            8 * MIN_LENGTH_M / whole, 2 * MIN_WIDTH_M / width if width > 0 else 1, 1.5 * MIN_RADIUS_M / tight
        )
        facts = (
            f"{whole:.3g} m long"
            + f", {width:.2g} m wide" * (width >= 0)
            + f", with bends of {tight:.2g} m" * (tight < MIN_RADIUS_M)
        )
        raise InputError(f"it is too small for a car: {facts}; try --scale {_round_scale(wanted)}")


def _from_the_straight(line: Floats) -> Floats:
    """A circuit's rows, beginning on its straightest stretch."""
    even = polyline.evened(line, True)
    bending = polyline.smoothed(np.abs(polyline.turns(even, True)), START_CLEAR_M, True)
    at = polyline.length(line, True) * int(bending.argmin()) / len(even)
    after = int(np.searchsorted(polyline.distances(line, True), at, "right"))
    rows = np.vstack([polyline.read_at(line, True, np.array([at])), line[after:], line[:after]])
    # The start may fall on a point, which is then the last as well.
    return np.asarray(rows[np.hypot(*polyline.legs(rows, True).T) > ZERO_M])


def _cleaned(
    rows: Floats, source: ImportedRoute, options: ImportOptions, changes: list[str]
) -> tuple[Floats, bool]:
    # Each row carries its number, which in a recording tells the time.
    moving = noise_removal.without_stops(np.column_stack([rows, np.arange(len(rows))]))
    distinct = noise_removal.without_repeats(moving)
    merged, noise_m = noise_removal.without_noise(distinct)
    line = noise_removal.without_strays(merged)
    # A model's track would lose its shape with its repeats, so it is measured with them.
    is_model = len(distinct) < len(moving) / 1.5 and not source.geographic and not noise_m
    _check_size(rows if is_model or len(line) < 2 else line, source, options.scale)
    if stopped := len(rows) - len(moving):
        changes.append(f"Dropped {_count(stopped, 'point')} recorded at a standstill")
    if repeats := len(moving) - len(distinct):
        changes.append(
            f"Dropped {_count(repeats, 'point')} within {noise_removal.SAME_M:g} m of the one before"
        )
    if strays := len(merged) - len(line):
        changes.append(f"Dropped {_count(strays, 'stray point')}")
    closed = source.closed if options.closed is None else options.closed
    lap = None if closed is False else typical_lap(line, bool(closed))
    # A map's circuit may pass one place twice, and none of it is a paddock.
    if lap and len(lap.line) > 2 and not (source.closed and lap.off_m > 0):
        rest = f", and left out {lap.off_m:.0f} m off the circuit" * (lap.off_m > 0)
        changes.insert(len(source.notes), f"Made one lap from the {lap.laps:.1f} that it drives{rest}")
        line, closed = lap.line, True
    else:
        lap = None
    if closed is None:
        closed, gap = noise_removal.is_loop(line), float(np.hypot(*(line[-1, :2] - line[0, :2])))
        changes.append(f"Its ends are {gap:.0f} m apart, so it is a {'circuit' if closed else 'stage'}")
    while closed and len(line) > 1 and np.hypot(*(line[-1, :2] - line[0, :2])) < noise_removal.SAME_M:
        line = line[:-1]
    if closed and len(line) < 3:
        raise InputError("a circuit needs 3 different points")
    if noise_m or (lap and lap.laps > MIN_AVERAGED_LAPS):
        line, scatter_m = fitted(line, closed, distinct, noise_m)
        changes += [f"Fitted a smooth line to positions that scatter by {scatter_m:.1f} m"] * bool(scatter_m)
    if closed and not (source.has_start and (lap is None or lap.has_start)):
        line = _from_the_straight(line)
        changes.append("Put the start on its straightest stretch")
    return line[:, : HEIGHT + 1], closed


def _drivable(line: Floats, closed: bool, verge_m: float, changes: list[str]) -> Floats:
    apart = float(np.median(np.hypot(*polyline.legs(line, closed).T)))
    even = polyline.evened(polyline.rounded(line, closed, MAX_CUT_M), closed)
    even[:, :2] = np.column_stack(
        [polyline.smoothed(column, SMOOTHING_M, closed) for column in even[:, :2].T]
    )
    even = polyline.evened(even, closed)
    changes += [f"Rounded the corners between its points, which were about {apart:.0f} m apart"] * (
        apart > SPARSE_M
    )
    gap = min(MAX_GAP_M, float(np.median(even[:, LEFT] + even[:, RIGHT])) + 2 * verge_m + ISLAND_M)
    moved = eased(even, closed, MIN_RADIUS_M, gap)
    shifts = np.hypot(*(moved[:, :2] - even[:, :2]).T)
    if tight := polyline.stretches(polyline.radii(even, closed) < 0.9 * MIN_RADIUS_M):
        changes.append(f"Eased {_count(tight, 'corner')} to a radius of about {MIN_RADIUS_M:g} m")
    beside = np.zeros(len(even), bool)
    beside[close_pairs(even, closed, gap - 1, OTHER_STRETCH_M)[0]] = True
    if parted := polyline.stretches(beside & (shifts > REPORTED_SHIFT_M)):
        changes.append(
            f"Moved the road away from itself in {_count(parted, 'place')}, to fit a barrier between"
        )
    changes += [f"No part of it moved more than {shifts.max():.1f} m for that"] * bool(tight or parted)
    if met := polyline.stretches(np.bincount(crossings(moved, closed)[0], None, len(moved)) > 0):
        changes.append(
            f"It meets itself in {_count(met, 'place')}, on the level and with the barriers left open"
        )
    return polyline.evened(moved, closed)


def _widened(line: Floats, closed: bool, changes: list[str]) -> Floats:
    held = line.copy()
    held[:, LEFT:HEIGHT] = line[:, LEFT:HEIGHT].clip(MIN_WIDTH_M / 2, MAX_WIDTH_M / 2)
    if odd := polyline.stretches(np.abs(held - line).max(axis=1) > REPORTED_WIDTH_M):
        changes.append(f"Held its width to {MIN_WIDTH_M:g} to {MAX_WIDTH_M:g} m, in {_count(odd, 'place')}")
    narrow = line_to_route.narrowed(held, closed)
    if folded := polyline.stretches((held - narrow)[:, LEFT:HEIGHT].max(axis=1) > REPORTED_SHIFT_M):
        changes.append(
            f"Narrowed the road in {_count(folded, 'place')}, where its inside edge would fold or jump"
        )
    return narrow


def import_route(source: ImportedRoute, path: Path, options: ImportOptions) -> ImportResult:
    """Make a level from a route of the file at `path`."""
    changes = list(source.notes)
    try:
        line, closed = _cleaned(_in_metres(source, options, changes), source, options, changes)
    except InputError as error:
        raise InputError(error.problem, path) from None
    usual_landscape, usual_width, verge = USUAL[closed]
    if np.isnan(line[0, LEFT]):
        line[:, LEFT:HEIGHT] = (width := options.width_m or usual_width) / 2
        changes.append(f"Made it {width:g} m wide")
    origin = line[0, :2].copy()
    line[:, :2] -= origin
    line = line_to_route.graded(_widened(_drivable(line, closed, verge, changes), closed, changes), closed)
    if (climb := float(np.ptp(line[:, HEIGHT]))) > 0.005:
        changes.append(
            f"Smoothed its heights, which span {climb:.0f} m,"
            f" to slopes of {line_to_route.STEEPEST:.0%} at the most"
        )
    landscape = options.landscape or usual_landscape
    surface = options.surface or themes()[landscape].surfaces[0]
    changes.append(f"Laid it in {surface}, with {landscape} scenery and barriers")
    # Points far apart would pass over the dip that brings two roads level where they cross.
    dips = np.concatenate(crossings(line, closed)) if line[:, HEIGHT].any() else None
    route = line_to_route.route_table(line, closed, line_to_route.point_distances(line, closed, dips))
    data = {
        "name": source.name,
        "description": f"Imported from {printable(path.name)}.",
        "landscape": landscape,
        "laps": line_to_route.usual_laps(polyline.length(line, closed), closed),
        **({"look": PARKLAND} if closed and not options.landscape else {}),
        "route": {"surface": surface, "verge_m": verge, **route},
    }
    lines = source.context or [source.points]
    points = np.vstack(lines)
    points = (projected(points, source.points) if source.geographic else points) * options.scale - origin
    lines = np.split(points, np.cumsum([len(each) for each in lines])[:-1])
    cones = [side * options.scale - origin for side in source.cones]
    return ImportResult(data, changes, [] if cones else lines, cones)
