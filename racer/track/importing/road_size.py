"""The sizes that an imported road may have, and checks that a route is at the right scale for a car."""

from math import floor, log10

import numpy as np

from racer.files.errors import InputError
from racer.track.generation import polyline
from racer.track.generation.line_to_route import LEFT, RIGHT
from racer.track.importing.source import MIN_LENGTH_M, ImportedRoute
from racer.track.level_schema import MAX_COORDINATE_M
from racer.track.road import MAX_LENGTH_M
from racer.track.spline import Floats

MAX_IMPORTED_M = 0.98 * MAX_LENGTH_M
"""Length of the longest route that can be imported, in metres. It leaves room for easing its corners."""
MAX_REACH_M = 0.99 * MAX_COORDINATE_M
"""Furthest that an imported route may reach from its start, along either axis, in metres."""
MIN_RADIUS_M = 9.5
MAX_CUT_M = 3.0
"""Maximum distance by which an imported road may cut a corner when it is rounded off, in metres.

It is measured from the file's original corner point to the curve that replaces the corner.
"""
MIN_WIDTH_M = 5.0
MAX_WIDTH_M = 60.0
MAX_TIGHT_SHARE = 0.015
"""Maximum fraction of an imported route's length that may be in very tight bends.

A bend is very tight if its radius is under half of `MIN_RADIUS_M`. A route with more is taken to be a track
for model cars, and is rejected as too small.
"""
MAX_MODEL_M = 1500.0
"""Length of the longest route that is suspected of being a track for model cars, in metres.

The corners of a longer route are not checked against `MAX_TIGHT_SHARE`.
"""
MAX_DISAGREEMENT = 1.5
"""Maximum ratio between a route's length and the distance that its file states, either way round."""
ZERO_M = 1e-6


def _round_scale(scale: float) -> str:
    """Round `scale` up to 1, 2 or 5 times a power of ten, and return it as text."""
    power = 10.0 ** floor(log10(scale))
    return f"{next(digit * power for digit in (1, 2, 5, 10) if digit * power >= scale * 0.999):g}"


def check_stated_distance(source: ImportedRoute) -> None:
    """Raise `InputError` if the file's distance column shows that its positions may not be in metres."""
    scale = source.implied_scale
    if scale is not None and not 1 / MAX_DISAGREEMENT < scale < MAX_DISAGREEMENT:
        raise InputError(
            f"its positions make it {source.length_m:.0f} m long, but its distance column says"
            f" {scale * source.length_m:.6g}; give --scale {scale:.3g} if that is in metres,"
            " or --scale 1 if the positions are"
        )


def check_size(line: Floats, source: ImportedRoute, scale: float) -> None:
    """Raise `InputError` if a route is too large or too small. Call this before any slow processing."""
    length_m = polyline.length(line, False)
    reach = float(np.abs(line[:, :2] - line[0, :2]).max())
    if length_m > MAX_IMPORTED_M or reach > MAX_REACH_M:
        limits = f"{MAX_IMPORTED_M / 1000:g} km of road within {MAX_REACH_M / 1000:g} km of the start"
        hint = ""
        if not source.geographic:
            hint = "; if it is not in metres, give --scale, such as 0.001 for millimetres"
        raise InputError(
            f"it is {length_m / 1000:.6g} km long and reaches {reach / 1000:.6g} km,"
            f" over the limit of {limits}{hint}"
        )
    if length_m < ZERO_M:
        raise InputError("all of its points are in one place")
    width = float(np.median(line[:, LEFT] + line[:, RIGHT]))
    tight = MIN_RADIUS_M
    if not source.geographic and len(line) > 20 and length_m < MAX_MODEL_M:
        even = polyline.evened(polyline.rounded(line, False, MAX_CUT_M), False, length_m / 1000)
        steadied = polyline.smooth_columns(even[:, :2], 2 * polyline.STEP_M, False)
        tight = float(np.quantile(polyline.radii(steadied, False), MAX_TIGHT_SHARE))
    if length_m < MIN_LENGTH_M or width < 0.7 * MIN_WIDTH_M or tight < MIN_RADIUS_M / 2:
        length_factor = 8 * MIN_LENGTH_M / length_m
        width_factor = 2 * MIN_WIDTH_M / width if width > 0 else 1
        radius_factor = 1.5 * MIN_RADIUS_M / tight
        wanted = scale * max(length_factor, width_factor, radius_factor)
        facts = f"{length_m:.3g} m long"
        if width >= 0:
            facts += f", {width:.2g} m wide"
        if tight < MIN_RADIUS_M:
            facts += f", with bends of {tight:.2g} m"
        raise InputError(f"it is too small for a car: {facts}; try --scale {_round_scale(wanted)}")
