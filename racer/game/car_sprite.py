"""Draws one vehicle, between two ticks."""

from abc import ABC, abstractmethod
from math import cos, degrees, hypot, sin
from typing import NamedTuple

from racer.api import Point
from racer.game.art.brush import SUN
from racer.game.art.cars import paint_car
from racer.game.art.craft import paint_craft
from racer.game.camera import Camera
from racer.game.display import Display, Picture
from racer.race.racer import Racer
from racer.vehicle.car_file import Look
from racer.vehicle.vehicle import Vehicle

LEAN_M = 1.1
"""How far the body shifts over its wheels for each rad of tilt."""
GROWTH_PER_M = 0.07
"""How much larger it looks for each metre off the ground."""
CRAFT_LAYERS_M = (-0.5, 0.3, 1.5)
"""The heights of a craft's skirt, hull and canopy, stretched so that a small tilt shows."""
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
    look = racer.vehicle.build.look
    if racer.entry.player:
        return look
    others = [pair for pair in _RIVAL_COLORS if pair[0] != look.color.lower()]
    color, accent = others[racer.index % len(others)]
    return look.model_copy(update={"color": color, "accent": accent, "livery": _LIVERIES[racer.index % 3]})


class VehicleSprite(ABC):
    """A racer's pictures, and where it was a tick ago."""

    _shadow: Picture

    def __init__(self, display: Display, racer: Racer, pixels_per_m: float) -> None:
        self.racer = racer
        self.build = racer.vehicle.build
        self._display = display
        self._pixels_per_m = pixels_per_m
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
        self,
        camera: Camera,
        picture: Picture,
        pose: Pose,
        shift: Point,
        scale: Point = (1.0, 1.0),
        turn: float = 0.0,
        opacity: float = 1.0,
    ) -> None:
        """Draw a picture `shift` ahead and to the left of `pose`."""
        c, s = cos(pose.heading), sin(pose.heading)
        x, y = pose.x + shift[0] * c - shift[1] * s, pose.y + shift[0] * s + shift[1] * c
        width, height = picture.width * scale[0], picture.height * scale[1]
        box = camera.box(x, y, width / self._pixels_per_m, height / self._pixels_per_m)
        alpha = opacity * (255 if self.racer.ghost_until is None else 150)
        self._display.draw(picture, box, -degrees(pose.heading + turn), round(alpha))

    def draw_shadow(self, camera: Camera, blend: float) -> None:
        """The shadow stays on the ground, so it slides away from a car in the air."""
        vehicle, pose = self.racer.vehicle, self.pose(blend)
        height = vehicle.height_above_ground
        fall = 0.36 + 1.5 * height
        pose = pose._replace(x=pose.x - SUN[0] * fall, y=pose.y - SUN[1] * fall)
        self._put(camera, self._shadow, pose, (vehicle.center_x, 0), opacity=1 / (1 + 0.15 * height))

    @property
    def _growth(self) -> float:
        return 1 + GROWTH_PER_M * min(8.0, self.racer.vehicle.height_above_ground)

    @abstractmethod
    def draw(self, camera: Camera, blend: float) -> None:
        """Draw the vehicle itself."""


class CarSprite(VehicleSprite):
    """The front wheels, and the body leaning over them."""

    def __init__(self, display: Display, racer: Racer, pixels_per_m: float) -> None:
        super().__init__(display, racer, pixels_per_m)
        images = paint_car(self.build, look_of(racer), pixels_per_m)
        self._body, self._braking = display.picture(images.body), display.picture(images.braking)
        self._shadow, self._tyre = display.picture(images.shadow), display.picture(images.tyre)

    def draw(self, camera: Camera, blend: float) -> None:
        vehicle, body, pose, size = self.racer.vehicle, self.build.body, self.pose(blend), self._growth
        for side in (-1, 1):
            hub = (vehicle.center_x + size * body.wheelbase_m / 2, side * size * (body.width_m / 2 - 0.13))
            self._put(camera, self._tyre, pose, hub, (size, size), vehicle.steer_angle)
        pitch, roll = vehicle.tilt_over_ground
        picture = self._braking if vehicle.controls.brake > 0.1 else self._body
        self._put(camera, picture, pose, (vehicle.center_x - LEAN_M * pitch, -LEAN_M * roll), (size, size))


class CraftSprite(VehicleSprite):
    """Tipping foreshortens it, darkens its low side, and slides its upper layers over its skirt."""

    def __init__(self, display: Display, racer: Racer, pixels_per_m: float) -> None:
        super().__init__(display, racer, pixels_per_m)
        images = paint_craft(self.build, look_of(racer), pixels_per_m)
        self._skirt, self._hull, self._canopy = map(
            display.picture, (images.skirt, images.hull, images.canopy)
        )
        self._shadow, self._flame = display.picture(images.shadow), display.picture(images.flame)
        self._shades = [display.picture(shade) for shade in images.shades]

    def draw(self, camera: Camera, blend: float) -> None:
        vehicle, pose, size = self.racer.vehicle, self.pose(blend), self._growth
        pitch, roll = vehicle.pitch, vehicle.roll
        scale = (size * max(0.3, cos(pitch)), size * max(0.3, cos(roll)))
        low, middle, high = ((-height * sin(pitch), -height * sin(roll)) for height in CRAFT_LAYERS_M)
        thrust = 0.0 if vehicle.controls.reverse else vehicle.controls.throttle
        if thrust > 0.05:
            behind = (middle[0] - scale[0] * (self.build.body.length_m / 2 + 1.2 * thrust), middle[1])
            self._put(camera, self._flame, pose, behind, (scale[0] * thrust, scale[1]), opacity=0.85)
        self._put(camera, self._skirt, pose, low, scale)
        self._put(camera, self._hull, pose, middle, scale)
        for shade, dip in zip(self._shades, (-pitch, pitch, -roll, roll), strict=True):
            if dip > 0.02:
                self._put(camera, shade, pose, middle, scale, opacity=min(0.7, 1.5 * dip))
        self._put(camera, self._canopy, pose, high, scale)


def sprite_for(display: Display, racer: Racer, pixels_per_m: float) -> VehicleSprite:
    """The kind of sprite that suits a racer's vehicle."""
    return (CraftSprite if "chassis" in racer.vehicle.build.parts else CarSprite)(
        display, racer, pixels_per_m
    )
