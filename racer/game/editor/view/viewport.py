"""The part of the map that is visible in the window."""

import numpy as np
import pygame

from racer.api import Point, clamp
from racer.game.gfx.panel import ui_scale
from racer.track.level_schema import MAX_COORDINATE_M
from racer.track.spline import Floats

MIN_ZOOM = 0.002
USUAL_ZOOM = 2.6
MAX_ZOOM = 24.0
FIT_MARGIN = 52


class Viewport:
    """The editor's camera: the map's pan and zoom.

    North is up. `zoom` is in panel units per metre, so a resized window shows the same ground.
    """

    def __init__(self) -> None:
        self.x = 0.0
        self.y = 0.0
        self.zoom = USUAL_ZOOM
        self.size = (1280, 720)

    @property
    def unit(self) -> float:
        """The number of pixels per panel unit."""
        return ui_scale(*self.size)

    @property
    def scale(self) -> float:
        """The number of pixels per metre."""
        return self.zoom * self.unit

    @property
    def cache_key(self) -> object:
        """A value that changes whenever the view is panned, zoomed or resized."""
        return self.x, self.y, self.zoom, self.size

    def pixel(self, at: Point) -> Point:
        """Convert a world position to window pixels."""
        scale = self.scale
        return self.size[0] / 2 + (at[0] - self.x) * scale, self.size[1] / 2 - (at[1] - self.y) * scale

    def pixels(self, positions: Floats) -> Floats:
        """Convert an array of world positions to window pixels."""
        return np.asarray(
            (positions - (self.x, self.y)) * (self.scale, -self.scale) + np.divide(self.size, 2)
        )

    def to_world(self, pixel: Point) -> Point:
        """Convert a window pixel to a world position."""
        scale = self.scale
        return self.x + (pixel[0] - self.size[0] / 2) / scale, self.y - (pixel[1] - self.size[1] / 2) / scale

    def sees(self, pixels: Floats, margin: float) -> Floats:
        """Return a boolean array of which `pixels` are in the window, or within `margin` pixels of it."""
        return np.asarray(((pixels > -margin) & (pixels < np.add(self.size, margin))).all(axis=1))

    def bounds(self, margin: float = 0.0) -> tuple[float, float, float, float]:
        """Return the view's west, south, east and north edges in metres, widened by `margin` pixels."""
        west, south = self.to_world((-margin, self.size[1] + margin))
        east, north = self.to_world((self.size[0] + margin, -margin))
        return west, south, east, north

    def pan_to(self, at: Point, pixel: Point) -> None:
        """Pan so that the world position `at` is under `pixel`."""
        x, y = self.to_world(pixel)
        self.x = clamp(self.x + at[0] - x, -MAX_COORDINATE_M, MAX_COORDINATE_M)
        self.y = clamp(self.y + at[1] - y, -MAX_COORDINATE_M, MAX_COORDINATE_M)

    def zoom_by(self, factor: float, pixel: Point) -> None:
        """Multiply the zoom by `factor`, and keep the same world position under `pixel`."""
        at = self.to_world(pixel)
        self.zoom = clamp(self.zoom * factor, MIN_ZOOM, MAX_ZOOM)
        self.pan_to(at, pixel)

    def fit(self, corners: Floats, room: pygame.FRect) -> None:
        """Pan and zoom so that the world rectangle between two `corners` fits the pixel rectangle `room`."""
        span = corners[1] - corners[0]
        free = np.divide(room.size, self.unit) - 2 * FIT_MARGIN
        fitting = float((free / np.maximum(span, 1.0)).min())
        self.zoom = clamp(fitting, MIN_ZOOM, 2.5 * USUAL_ZOOM) if span.any() else USUAL_ZOOM
        x, y = corners.mean(axis=0).tolist()
        self.pan_to((x, y), room.center)
