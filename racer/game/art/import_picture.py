"""A picture of an imported level's road, together with the lines or cones that it was made from."""

from math import floor, log10
from pathlib import Path

import numpy as np
import pygame
from pygame import FRect

from racer.api import Color, Palette, Point
from racer.files.errors import printable
from racer.files.text import saving
from racer.files.toml_document import TomlDocument
from racer.game.gfx.panel import Panel
from racer.track.importing.importer import ImportResult
from racer.track.level import Level
from racer.track.spline import Floats

GROUND = (26, 32, 43)
ROAD = (104, 76, 34)
SOURCE = (132, 196, 226)
CONES = ((70, 140, 255), (255, 226, 70))
MARGIN = 22.0
KEY_HEIGHT = 30.0
SOURCE_REACH = 0.25
"""How far the picture may extend beyond the road, to show the lines or cones it was imported from.

This is a fraction of the longer side of the road's bounding box.
"""
PICTURE_SIZE = (1000, 750)
PICTURE_SCALE = 1.4


def draw_import(panel: Panel, box: FRect, level: Level, result: ImportResult) -> None:
    """Draw a map in `box` of an imported road, and of the lines or cones that it was made from.

    The map has north up, a legend and a scale bar.
    """
    assert level.route
    road = level.route.road
    view = Panel(box.width, box.height, panel.scale)
    view.image.fill(GROUND)
    on_route = (road.s >= 0) & (road.s <= road.length)
    middle = np.column_stack([road.x, road.y])[on_route]
    source = np.vstack([middle, *result.source_lines, *result.cones])
    reach = SOURCE_REACH * np.ptp(middle, axis=0).max()
    in_reach = (source > middle.min(axis=0) - reach) & (source < middle.max(axis=0) + reach)
    near = source[in_reach.all(axis=1)]
    room = np.array([box.width, box.height - KEY_HEIGHT])
    zoom = float(((room - 2 * MARGIN) / np.maximum(np.ptp(near, axis=0), 1.0)).min())

    def to_view(points: Floats) -> list[Point]:
        """Convert world positions to positions in the picture.

        A point is dropped if it rounds to the same place as the point before it.
        """
        spots = (points - (near.min(axis=0) + near.max(axis=0)) / 2) * [zoom, -zoom] + room / 2
        moved = np.append(True, np.diff(np.rint(spots), axis=0).any(axis=1))[: len(spots)]
        return [(x, y) for x, y in spots[moved].tolist()]

    centre = to_view(np.vstack([middle, middle[:1]]) if road.closed else middle)
    for spot in centre:
        view.circle(spot, max(4.0, zoom * float(np.median(road.left + road.right)) / 2), ROAD)
    view.path(centre, ROAD, 8)
    for line in result.source_lines:
        view.path(to_view(line), SOURCE, 1 / panel.scale)
    for side, color in zip(result.cones, CONES, strict=False):
        for spot in to_view(side):
            view.circle(spot, 2.5, color)
    view.path(centre, Palette.TORQUE, 2)
    start = complex(*centre[0])
    ahead = complex(*centre[min(6, len(centre) - 1)]) - start
    arrow = (start + ahead / (abs(ahead) or 1) * corner for corner in (11, -6 + 8j, -2, -6 - 8j))
    view.polygon([(corner.real, corner.imag) for corner in arrow], Palette.TEXT)
    _draw_key(view, zoom, CONES[0] if result.cones else SOURCE)
    panel.picture(view.image, box.center, 8)


def _draw_key(view: Panel, zoom: float, source: Color) -> None:
    y = view.height - KEY_HEIGHT / 2
    view.rect((0, view.height - KEY_HEIGHT, view.width, KEY_HEIGHT), GROUND)
    for x, label, color in ((16, "The file", source), (120, "The road", Palette.TORQUE)):
        view.line((x, y), (x + 20, y), color, 2)
        view.text((x + 28, y), label, Palette.DIM)
    view.polygon([(244, y), (230, y + 6), (233, y), (230, y - 6)], Palette.TEXT)
    view.text((252, y), "Start", Palette.DIM)
    metres = 10.0 ** floor(log10(160 / zoom))
    left = view.width - 16 - metres * zoom
    view.line((left, y), (view.width - 16, y), Palette.DIM, 2)
    length = f"{metres:g} m" if metres < 1000 else f"{metres / 1000:g} km"
    view.text((left - 8, y), length, Palette.DIM, 13, "right")


def save_import_picture(path: Path, result: ImportResult) -> None:
    """Save a picture of an imported road as a PNG, titled with its name and length. No display is needed."""
    level = Level(TomlDocument(result.data))
    width, height = PICTURE_SIZE
    assert level.route
    panel = Panel(width, height, PICTURE_SCALE)
    panel.image.fill(Palette.PANEL)
    title = f"{level.name}: a {'circuit' if level.route.closed else 'stage'} of {level.route.length:.0f} m"
    panel.text((20, 28), panel.fit(printable(title), 20, width - 40), size=20)
    draw_import(panel, FRect(10, 54, width - 20, height - 64), level, result)
    with saving(path) as draft:
        pygame.image.save(panel.image, draft)
