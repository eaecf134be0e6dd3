"""Draws one vehicle, between two ticks."""

from math import cos, degrees, hypot, sin
from typing import NamedTuple

from racer.game.art.brush import SUN
from racer.game.art.cars import paint_car
from racer.game.camera import Camera
from racer.game.display import Display, Picture
from racer.race.racer import Racer
from racer.vehicle.car_file import Look
from racer.vehicle.vehicle import Vehicle

LEAN_M = 1.1
"""How far the body shifts over its wheels for each rad of tilt."""
GROWTH_PER_M = 0.07
"""How much larger it looks for each metre off the ground."""
TELEPORT_M = 3.0
_RIVAL_COLORS = (
    ("#1f6fd6", "#ffd23c"), ("#f7c325", "#22252b"), ("#1faa6b", "#f4f4f0"), ("#ff7a1c", "#1d2b4f"),
    ("#8a4fd8", "#7cf0d0"), ("#2a2e38", "#ff4f8b"), ("#2cc4dc", "#143050"), ("#c81f3c", "#f5d76e"),
    ("#a6d934", "#24303a"), ("#f27cb4", "#ffffff"), ("#1b3478", "#ff8a30"),
)  # fmt: skip
_LIVERIES = ("stripes", "flash", "arrow")


class Pose(NamedTuple):
    """Where a vehicle is."""

    x: float
    y: float
    heading: float

    @classmethod
    def of(cls, vehicle: Vehicle) -> "Pose":
        """Its pose now."""
        return cls(vehicle.x, vehicle.y, vehicle.heading)


def look_of(racer: Racer) -> Look:
    """A player's car wears its own colours, and each opponent's wears its team's."""
    look = racer.entry.build.look
    if racer.entry.player:
        return look
    others = [pair for pair in _RIVAL_COLORS if pair[0] != look.color.lower()]
    color, accent = others[racer.index % len(others)]
    return look.model_copy(update={"color": color, "accent": accent, "livery": _LIVERIES[racer.index % 3]})


class CarSprite:
    """A racer's pictures, and where it was a tick ago."""

    def __init__(self, display: Display, racer: Racer, pixels_per_m: float) -> None:
        self.racer = racer
        self._display = display
        self._pixels_per_m = pixels_per_m
        images = paint_car(racer.vehicle.build, look_of(racer), pixels_per_m)
        self._body, self._braking = display.picture(images.body), display.picture(images.braking)
        self._shadow, self._tyre = display.picture(images.shadow), display.picture(images.tyre)
        self._before = self._now = Pose.of(racer.vehicle)

    def after_tick(self) -> None:
        """Note the new pose."""
        self._before, self._now = self._now, Pose.of(self.racer.vehicle)
        if hypot(self._now.x - self._before.x, self._now.y - self._before.y) > TELEPORT_M:
            self._before = self._now

    def pose(self, blend: float) -> Pose:
        """The pose `blend` of the way through the last tick."""
        return Pose(*(a + (b - a) * blend for a, b in zip(self._before, self._now, strict=True)))

    def _put(
        self, camera: Camera, picture: Picture, pose: Pose, along: float, across: float, **how: float
    ) -> None:
        c, s, scale = cos(pose.heading), sin(pose.heading), how.get("scale", 1.0) / self._pixels_per_m
        x, y = pose.x + along * c - across * s, pose.y + along * s + across * c
        box = camera.box(x, y, picture.width * scale, picture.height * scale)
        self._display.draw(
            picture, box, -degrees(pose.heading + how.get("turn", 0.0)), round(how.get("alpha", 255))
        )

    def draw_shadow(self, camera: Camera, blend: float) -> None:
        """The shadow stays on the ground, so it slides away from a car in the air."""
        vehicle, pose = self.racer.vehicle, self.pose(blend)
        height = vehicle.height_above_ground
        fall = 0.36 + 1.5 * height
        pose = pose._replace(x=pose.x - SUN[0] * fall, y=pose.y - SUN[1] * fall)
        self._put(camera, self._shadow, pose, vehicle.center_x, 0, alpha=255 / (1 + 0.15 * height))

    def draw(self, camera: Camera, blend: float) -> None:
        """The front wheels, then the body leaning over them."""
        racer, pose = self.racer, self.pose(blend)
        vehicle, body = racer.vehicle, racer.vehicle.build.body
        alpha = 255 if racer.ghost_until is None else 150
        scale = 1 + GROWTH_PER_M * min(8.0, vehicle.height_above_ground)
        front = (vehicle.center_x + body.wheelbase_m / 2) * scale
        for side in (-1, 1):
            across = side * (body.width_m / 2 - 0.13) * scale
            self._put(
                camera, self._tyre, pose, front, across, turn=vehicle.steer_angle, alpha=alpha, scale=scale
            )
        pitch, roll = vehicle.tilt_over_ground
        picture = self._braking if vehicle.controls.brake > 0.1 else self._body
        along = vehicle.center_x - LEAN_M * pitch
        self._put(camera, picture, pose, along, -LEAN_M * roll, alpha=alpha, scale=scale)
