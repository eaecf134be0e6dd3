"""Square sprites that stand in the world, such as slices of trees and puffs of dust.

A sprite at height h grows by 1 + g h about the camera's eye, so its box on the screen is linear in its terms:
x, y and its width, each of those times h, and h. One matrix product therefore places and culls a whole field.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from racer.game.render.camera import Camera
from racer.game.render.sprite import SpriteBatch
from racer.track.spline import Floats


def raised_terms(x: Floats, y: Floats, widths_m: Floats, heights_m: Floats) -> Floats:
    """Return the `SpriteField.terms` of sprites that are above the ground."""
    return np.array([x, y, widths_m, x * heights_m, y * heights_m, widths_m * heights_m, heights_m])


class SpriteField(NamedTuple):
    """Sprites in the order in which they are drawn."""

    sprites: NDArray[np.object_]
    terms: Floats
    """A column for each sprite: its x, y and width in metres if it is on the ground, or `raised_terms`."""
    alphas: Floats | None = None
    """The opacities, from 0 to 255."""

    def in_view(self, camera: Camera) -> SpriteBatch:
        """Return the sprites that `camera` sees, with their places in pixels."""
        origin_x, origin_y = camera.project(0.0, 0.0)
        east_x, east_y = camera.east
        scale = camera.scale
        half = scale / 2
        # The rows give a box's left, top and width, measured from the origin's pixel.
        rows = [[east_x, east_y, -half], [east_y, -east_x, -half], [0.0, 0.0, scale]]
        if len(self.terms) > 3:
            gain = camera.growth(1.0) - 1
            eye_x, eye_y = camera.eye
            for row, from_eye in zip(rows, (origin_x - eye_x, origin_y - eye_y, 0.0), strict=True):
                row += [gain * factor for factor in (*row, from_eye)]
        boxes = np.dot(rows, self.terms)
        left, top, side = boxes
        left += origin_x
        top += origin_y
        is_seen = (left < camera.width) & (top < camera.height) & (np.minimum(left, top) > -side)
        seen = is_seen.nonzero()[0]
        alphas = None if self.alphas is None else self.alphas[seen]
        return SpriteBatch(self.sprites[seen].tolist(), boxes.take(seen, axis=1), alphas)
