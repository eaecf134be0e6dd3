"""Where a sound is heard from: its pan by its place on the screen, its volume and its Doppler shift."""

from collections.abc import Sequence
from math import hypot, tanh
from typing import NamedTuple

from racer.api import Point, clamp
from racer.game.render.camera import Camera
from racer.game.sound.mixer import Gains
from racer.replay.race_source import Pose

SPEED_OF_SOUND = 343.0
HALF_VOLUME_M, EARSHOT_M = 11.0, 75.0
COLUMN_PAN = 0.6
"""In split screen, of the middle of a view."""
CAR_PAN, SPREAD_PAN = 0.4, 0.85
"""Of the followed car at the edge of its view, and of a sound that is far to one side of that car."""
SPREAD_WIDTH = 0.17
"""The share of a view's width over which a sound moves most of the way to one side."""


class Listener(NamedTuple):
    """The position from which one view hears the race, at the car that it follows."""

    car: int
    camera: Camera
    column: int = 0
    """-1 for a view in the left half of the window, 1 in the right, and 0 for the whole window."""

    def gains(self, poses: Sequence[Pose], x: float, y: float) -> Gains:
        """The volume in each speaker of a sound at a place."""
        own, camera = poses[self.car], self.camera
        own_x, sound_x = camera.project(own.x, own.y)[0], camera.project(x, y)[0]
        pan = CAR_PAN * clamp(2 * own_x / camera.width - 1, -1, 1)
        pan += SPREAD_PAN * tanh((sound_x - own_x) / (SPREAD_WIDTH * camera.width))
        if self.column:
            pan = self.column * COLUMN_PAN + (1 - COLUMN_PAN) * pan
        away = hypot(x - own.x, y - own.y)
        return Gains.panned(pan, clamp(2 - 2 * away / EARSHOT_M) / (1 + away / HALF_VOLUME_M))


def listeners_of(views: Sequence[tuple[int, Camera]]) -> list[Listener]:
    """A listener for each view's car and camera. Several views stand in two columns, in reading order."""
    return [
        Listener(car, camera, (-1, 1)[index % 2] if len(views) > 1 else 0)
        for index, (car, camera) in enumerate(views)
    ]


def doppler(listener: Pose, source: Pose) -> float:
    """The frequency that is heard over the frequency that is made."""
    away = max(1.0, hypot(source.x - listener.x, source.y - listener.y))
    toward_source: Point = (source.x - listener.x) / away, (source.y - listener.y) / away
    closing, receding = (
        clamp(pose.vx * toward_source[0] + pose.vy * toward_source[1], -150, 150)
        for pose in (listener, source)
    )
    return (SPEED_OF_SOUND + closing) / (SPEED_OF_SOUND + receding)
