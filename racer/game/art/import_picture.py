"""A picture of an imported level's road over the lines or cones that it was made from."""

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

GROUND, ROAD, SOURCE = (26, 32, 43), (104, 76, 34), (132, 196, 226)
CONES = ((70, 140, 255), (255, 226, 70))
MARGIN, KEY_HEIGHT = 22.0, 30.0
AROUND = 0.25
"""How far the view goes beyond the road to take in its source, as a share of the road's extent."""
PICTURE_SIZE, PICTURE_SCALE = (1000, 750), 1.4


def draw_import(panel: Panel, box: FRect, level: Level, result: ImportResult) -> None:
    """Draw the picture in a box, with north up, a key and a scale."""
    assert level.route
    road, view = level.route.road, Panel(box.width, box.height, panel.scale)
    view.image.fill(GROUND)
    on_route = (road.s >= 0) & (road.s <= road.length)
    middle = np.column_stack([road.x, road.y])[on_route]
    source, reach = (
        np.vstack([middle, *result.source_lines, *result.cones]),
        AROUND * np.ptp(middle, axis=0).max(),
    )
    near = source[((source > middle.min(axis=0) - reach) & (source < middle.max(axis=0) + reach)).all(axis=1)]
    room = np.array([box.width, box.height - KEY_HEIGHT])
    zoom = float(((room - 2 * MARGIN) / np.maximum(np.ptp(near, axis=0), 1.0)).min())

    def placed(points: Floats) -> list[Point]:
        """Points in the view, without those that fall on the pixel of the one before."""
        spots = (points - (near.min(axis=0) + near.max(axis=0)) / 2) * [zoom, -zoom] + room / 2
        moved = np.append(True, np.diff(np.rint(spots), axis=0).any(axis=1))[: len(spots)]
        return [(x, y) for x, y in spots[moved].tolist()]

    centre = placed(np.vstack([middle, middle[: int(road.closed)]]))
    for spot in centre:
        view.circle(spot, max(4.0, zoom * float(np.median(road.left + road.right)) / 2), ROAD)
    view.path(centre, ROAD, 8)
    for line in result.source_lines:
        view.path(placed(line), SOURCE, 1 / panel.scale)
    for side, color in zip(result.cones, CONES, strict=False):
        for spot in placed(side):
            view.circle(spot, 2.5, color)
    view.path(centre, Palette.TORQUE, 2)
    start, ahead = complex(*centre[0]), complex(*centre[min(6, len(centre) - 1)]) - complex(*centre[0])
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
    view.text(
        (left - 8, y), f"{metres:g} m" if metres < 1000 else f"{metres / 1000:g} km", Palette.DIM, 13, "right"
    )


def save_import_picture(path: Path, result: ImportResult) -> None:
    """Save the picture as a PNG, under the level's name and length. It needs no display."""
    level, (width, height) = Level(TomlDocument(result.data)), PICTURE_SIZE
    assert level.route
    panel = Panel(width, height, PICTURE_SCALE)
    panel.image.fill(Palette.PANEL)
    title = f"{level.name}: a {'circuit' if level.route.closed else 'stage'} of {level.route.length:.0f} m"
    panel.text((20, 28), panel.fit(printable(title), 20, width - 40), size=20)
    draw_import(panel, FRect(10, 54, width - 20, height - 64), level, result)
    with saving(path) as draft:
        pygame.image.save(panel.image, draft)
