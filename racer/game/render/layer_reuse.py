"""Reuse of a blurred image layer, such as dust or lighting, for a few frames.

This saves drawing time, and is too brief for the player to notice.
"""

from collections.abc import Callable
from typing import NamedTuple
from weakref import WeakKeyDictionary

from racer.api import Point
from racer.game.gfx.blurred_layer import BlurredLayer
from racer.game.render.camera import Camera

MAX_FRAME_S = 0.03
"""Maximum time between two frames for the later one to reuse a blurred layer, in seconds."""


class _CachedLayer(NamedTuple):
    layer: BlurredLayer
    size: Point
    middle: Point
    last_shown: float
    frames: int


class LayerReuse:
    """Caches one blurred image layer per camera, such as dust, so it is not redrawn in every frame.

    A layer is shown for `frames` frames, or up to twice as many while other cameras' layers are being remade.
    It is remade sooner if time stops or jumps, or if the view changes size.
    """

    def __init__(self, frames: int) -> None:
        self._frames = frames
        self._made_at: float | None = None
        self._cache: WeakKeyDictionary[Camera, _CachedLayer] = WeakKeyDictionary()

    def layer(
        self, camera: Camera, time: float, make: Callable[[], BlurredLayer]
    ) -> tuple[BlurredLayer, Point]:
        """Return (layer, offset): the camera's cached layer if still usable, or else a new one from `make`.

        The offset is how far the ground has moved on the screen since the layer was made, in pixels.
        """
        size = (camera.width, camera.height)
        cached = self._cache.get(camera)
        allowed = 2 * self._frames if self._made_at == time else self._frames
        if (
            cached
            and cached.frames < allowed
            and 0 < time - cached.last_shown < MAX_FRAME_S
            and cached.size == size
        ):
            self._cache[camera] = cached._replace(last_shown=time, frames=cached.frames + 1)
            x, y = camera.project(*cached.middle)
            return cached.layer, (x - camera.width / 2, y - camera.height / 2)
        layer = make()
        self._made_at = time
        self._cache[camera] = _CachedLayer(layer, size, (camera.x, camera.y), time, 1)
        return layer, (0.0, 0.0)
