"""Reuse of a blurred layer for a frame or two more, which saves its cost and is too brief to see."""

from collections.abc import Callable
from typing import NamedTuple
from weakref import WeakKeyDictionary

from racer.api import Point
from racer.game.gfx.blurred_layer import BlurredLayer
from racer.game.render.camera import Camera

MAX_FRAME_S = 0.02


class _Kept(NamedTuple):
    layer: BlurredLayer
    size: Point
    middle: Point
    last_shown: float
    frames: int


class LayerReuse:
    """Each camera's last layer, which serves for this many `frames` while time runs on smoothly."""

    def __init__(self, frames: int) -> None:
        self._frames = frames
        self._kept: WeakKeyDictionary[Camera, _Kept] = WeakKeyDictionary()

    def layer(
        self, camera: Camera, time: float, make: Callable[[], BlurredLayer]
    ) -> tuple[BlurredLayer, Point]:
        """The last frame's layer or a new one, and the pixels that the ground has moved since it was made."""
        size, kept = (camera.width, camera.height), self._kept.get(camera)
        if (
            kept
            and kept.frames < self._frames
            and 0 < time - kept.last_shown < MAX_FRAME_S
            and kept.size == size
        ):
            self._kept[camera] = kept._replace(last_shown=time, frames=kept.frames + 1)
            x, y = camera.project(*kept.middle)
            return kept.layer, (x - camera.width / 2, y - camera.height / 2)
        layer = make()
        self._kept[camera] = _Kept(layer, size, (camera.x, camera.y), time, 1)
        return layer, (0.0, 0.0)
