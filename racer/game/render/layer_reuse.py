"""Reuse of a blurred layer for one or two extra frames. This saves time and is too brief to notice."""

from collections.abc import Callable
from typing import NamedTuple
from weakref import WeakKeyDictionary

from racer.api import Point
from racer.game.gfx.blurred_layer import BlurredLayer
from racer.game.render.camera import Camera

MAX_FRAME_S = 0.02
"""Maximum time between two frames for the second to reuse a layer, in seconds."""


class _CachedLayer(NamedTuple):
    layer: BlurredLayer
    size: Point
    middle: Point
    last_shown: float
    frames: int


class LayerReuse:
    """Caches each camera's latest layer, for up to `frames` frames while time advances smoothly."""

    def __init__(self, frames: int) -> None:
        self._frames = frames
        self._cache: WeakKeyDictionary[Camera, _CachedLayer] = WeakKeyDictionary()

    def layer(
        self, camera: Camera, time: float, make: Callable[[], BlurredLayer]
    ) -> tuple[BlurredLayer, Point]:
        """Return the cached layer, or a new layer from `make`, and its offset.

        The offset is how far the ground has moved on the screen since the layer was made, in pixels.
        """
        size = (camera.width, camera.height)
        cached = self._cache.get(camera)
        if (
            cached
            and cached.frames < self._frames
            and 0 < time - cached.last_shown < MAX_FRAME_S
            and cached.size == size
        ):
            self._cache[camera] = cached._replace(last_shown=time, frames=cached.frames + 1)
            x, y = camera.project(*cached.middle)
            return cached.layer, (x - camera.width / 2, y - camera.height / 2)
        layer = make()
        self._cache[camera] = _CachedLayer(layer, size, (camera.x, camera.y), time, 1)
        return layer, (0.0, 0.0)
