"""Livery patterns. Each has a different shape, so that cars can be distinguished without colour."""

from functools import cache

from shapely import Point, Polygon, box, union_all
from shapely.affinity import scale, translate
from shapely.geometry.base import BaseGeometry

_FAR = 1.4
"""A coordinate outside any car body, so that a pattern drawn out to it reaches the body's edge.

In livery patterns, a body spans -1 to 1 on both axes.
"""


def _both_sides(shape: BaseGeometry) -> list[BaseGeometry]:
    return [shape, scale(shape, 1, -1, origin=(0, 0))]


def _chevron(tip: float, depth: float) -> BaseGeometry:
    return union_all(
        _both_sides(Polygon([(tip, 0), (tip - 0.6, _FAR), (tip - 0.6 - depth, _FAR), (tip - depth, 0)]))
    )


def _slash(x: float, width: float) -> BaseGeometry:
    return Polygon([(x + 0.5, -_FAR), (x - 0.5, _FAR), (x - 0.5 - width, _FAR), (x + 0.5 - width, -_FAR)])


def _spot(x: float, radius: float) -> BaseGeometry:
    return translate(scale(Point(0, 0).buffer(radius), 0.44, 1), x)


@cache
def _patterns() -> dict[str, list[BaseGeometry]]:
    squares = [(x, y) for x in range(-3, 3) for y in range(-2, 2) if (x + y) % 2]
    return {
        "plain": [],
        "stripes": _both_sides(box(-_FAR, 0.08, _FAR, 0.36)),
        "arrow": [_chevron(1.0, 0.3), _chevron(0.02, 0.3)],
        "flash": [_slash(0.72, 0.2), _slash(-0.14, 0.3)],
        "band": [box(-0.46, -_FAR, 0.2, _FAR)],
        "nose": [box(0.3, -_FAR, _FAR, _FAR)],
        "tail": [box(-_FAR, -_FAR, -0.2, _FAR)],
        "halves": [box(-_FAR, 0, _FAR, _FAR)],
        "checks": [box(0.42 * x, 0.7 * y, 0.42 * (x + 1), 0.7 * (y + 1)) for x, y in squares],
        "cross": [box(-_FAR, -0.2, _FAR, 0.2), box(-0.3, -_FAR, -0.08, _FAR)],
        "spots": [_spot(0.68, 0.44), _spot(-0.18, 0.5)],
        "sides": _both_sides(box(-_FAR, 0.42, _FAR, _FAR)),
        "hoops": [box(x, -_FAR, x + 0.16, _FAR) for x in (-0.84, -0.46, -0.08, 0.3, 0.68)],
        "quarters": [box(0, 0, _FAR, _FAR), box(-_FAR, -_FAR, 0, 0)],
        "ends": [box(0.56, -_FAR, _FAR, _FAR), box(-_FAR, -_FAR, -0.52, _FAR)],
    }


def livery_pattern(name: str, length: float, width: float) -> BaseGeometry:
    """Return the area that the livery pattern `name` paints in the car's accent colour.

    The car's body is `length` by `width` metres.
    """
    return scale(union_all(_patterns()[name]), length / 2, width / 2, origin=(0, 0))
