"""Reuse of a blurred layer for a second frame, which halves its cost and is too brief to see."""

from collections.abc import Callable
from weakref import WeakKeyDictionary

from racer.api import Point
from racer.game.gfx.blurred_layer import BlurredLayer
from racer.game.render.camera import Camera

MAX_AGE_S = 0.02


class LayerReuse:
    """Each camera's last layer."""

    def __init__(self) -> None:
        self._kept: WeakKeyDictionary[Camera, tuple[float, Point, Point, BlurredLayer]] = WeakKeyDictionary()

    def layer(
        self, camera: Camera, time: float, make: Callable[[], BlurredLayer]
    ) -> tuple[BlurredLayer, Point]:
        """The last frame's layer or a new one, and the pixels that the ground has moved since it was made."""
        size = camera.width, camera.height
        if kept := self._kept.pop(camera, None):
            made, size_then, middle, layer = kept
            if 0 < time - made < MAX_AGE_S and size_then == size:
                x, y = camera.project(*middle)
                return layer, (x - camera.width / 2, y - camera.height / 2)
        layer = make()
        self._kept[camera] = time, size, (camera.x, camera.y), layer
        return layer, (0.0, 0.0)
