"""Positional sound: stereo pan from a sound's place on the screen, volume and Doppler shift."""

from collections.abc import Sequence
from math import dist, hypot, tanh
from typing import NamedTuple

from racer.api import Point, clamp
from racer.game.render.camera import Camera
from racer.game.sound.mixer import Gains
from racer.replay.race_source import Pose

SPEED_OF_SOUND = 343.0
HALF_VOLUME_M = 11.0
EARSHOT_M = 75.0
RIVALS_HEARD = 3
COLUMN_PAN = 0.6
"""Stereo pan of a split-screen view's sounds toward that view's side of the window.

0 is the centre, and 1 is fully in one speaker.
"""
CAR_PAN = 0.4
"""Stereo pan of the followed car when it is at the edge of its view, from 0 to 1."""
SPREAD_PAN = 0.85
"""Extra stereo pan of a sound that is far to one side of the followed car, from 0 to 1."""
SPREAD_WIDTH = 0.17
"""Distance to the side of the followed car at which a sound gets most of its stereo pan.

It is measured on the screen, as a fraction of the view's width.
"""


class Listener(NamedTuple):
    """The point from which one view hears the race: the position of the car that the view follows."""

    car: int
    place: tuple[float, float, float]
    """The factors (a, b, c) that place a point (x, y) across the view, from 0 to 1, as a x + b y + c."""
    column: int
    """The view's side of the window: -1 for the left half, 1 for the right, or 0 if it fills it."""

    @classmethod
    def of(cls, car: int, camera: Camera, column: int = 0) -> "Listener":
        """Return the listener of a view whose camera is where it is now."""
        east, north = camera.east
        left, _ = camera.project(0.0, 0.0)
        return cls(car, (east / camera.width, north / camera.width, left / camera.width), column)

    def gains(self, poses: Sequence[Pose], x: float, y: float) -> Gains:
        """Return the left and right speaker volumes for a sound at the world position (x, y)."""
        followed = poses[self.car]
        east, north, left = self.place
        followed_x = left + east * followed.x + north * followed.y
        sound_x = left + east * x + north * y
        pan = CAR_PAN * clamp(2 * followed_x - 1, -1, 1)
        pan += SPREAD_PAN * tanh((sound_x - followed_x) / SPREAD_WIDTH)
        if self.column:
            pan = self.column * COLUMN_PAN + (1 - COLUMN_PAN) * pan
        distance = hypot(x - followed.x, y - followed.y)
        return Gains.panned(pan, clamp(2 - 2 * distance / EARSHOT_M) / (1 + distance / HALF_VOLUME_M))


def listeners_of(views: Sequence[tuple[int, Camera]]) -> list[Listener]:
    """Return a `Listener` for each view, given as (index of the followed car, camera).

    In split screen, the views are taken to alternate between the left and right halves of the window.
    """
    listeners = []
    for index, (car, camera) in enumerate(views):
        if len(views) == 1:
            column = 0
        elif index % 2 == 0:
            column = -1
        else:
            column = 1
        listeners.append(Listener.of(car, camera, column))
    return listeners


def nearest_listener(listeners: Sequence[Listener], poses: Sequence[Pose], car: int) -> Listener:
    """Return the listener that hears a car: the one that follows it, or else the one that is closest."""
    place = poses[car][:2]
    return min(listeners, key=lambda each: (each.car != car, dist(poses[each.car][:2], place)))


def rivals_heard(listeners: Sequence[Listener], poses: Sequence[Pose]) -> list[int]:
    """Return the nearest few cars within earshot that no listener follows."""
    followed = {listener.car: poses[listener.car][:2] for listener in listeners}
    distances = {
        car: min([dist(place, pose[:2]) for place in followed.values()])
        for car, pose in enumerate(poses)
        if car not in followed
    }
    nearest = sorted(distances, key=distances.__getitem__)[:RIVALS_HEARD]
    return [car for car in nearest if distances[car] < EARSHOT_M]


def doppler(listener: Pose, source: Pose) -> float:
    """Return the Doppler factor: the frequency the listener hears divided by the frequency emitted."""
    distance = max(1.0, hypot(source.x - listener.x, source.y - listener.y))
    toward_source: Point = (source.x - listener.x) / distance, (source.y - listener.y) / distance
    closing = clamp(listener.vx * toward_source[0] + listener.vy * toward_source[1], -150, 150)
    receding = clamp(source.vx * toward_source[0] + source.vy * toward_source[1], -150, 150)
    return (SPEED_OF_SOUND + closing) / (SPEED_OF_SOUND + receding)
