"""The sprites of cars and hover craft."""

from abc import ABC, abstractmethod
from functools import lru_cache
from math import cos, sin

from racer.api import Color, Point
from racer.game.art.brush import SUN
from racer.game.art.cars import paint_car
from racer.game.art.hovercraft import paint_craft
from racer.game.gfx.display import Display, Picture
from racer.game.render.camera import Camera
from racer.replay.race_source import Entrant, Pose

LEAN_M = 1.1
"""How far the body shifts over its wheels for each rad of tilt."""
GROWTH_PER_M = 0.07
"""How much larger it looks for each metre off the ground."""
CRAFT_LAYERS_M = (-0.5, 0.3, 1.5)
"""The heights of a craft's skirt, hull and canopy, stretched so that a small tilt shows."""
FADED_ALPHA = 150
GHOST_COLOR = (25, 200, 255)


class VehicleSprite(ABC):
    """The base class of sprites, which draw one entrant's vehicle in a pose."""

    _shadow: Picture

    def __init__(self, display: Display, entrant: Entrant, pixels_per_m: float) -> None:
        self.entrant = entrant
        self._display = display
        self._pixels_per_m = pixels_per_m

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
        alpha = opacity * (FADED_ALPHA if pose.faded else 255)
        self._display.draw(picture, box, camera.degrees(pose.heading + turn), round(alpha))

    def draw_shadow(self, camera: Camera, pose: Pose) -> None:
        """The shadow stays on the ground, so it slides away from a car in the air."""
        height = max(0.0, pose.height)
        fall = 0.36 + 1.5 * height
        pose = pose._replace(x=pose.x - SUN[0] * fall, y=pose.y - SUN[1] * fall)
        self._put(camera, self._shadow, pose, (self.entrant.center_x, 0), opacity=1 / (1 + 0.15 * height))

    @abstractmethod
    def draw(self, camera: Camera, pose: Pose) -> None:
        """Draw the vehicle itself."""


def _growth(pose: Pose) -> float:
    return 1 + GROWTH_PER_M * max(0.0, min(8.0, pose.height))


class CarSprite(VehicleSprite):
    """A car's sprite: the front wheels, and the body leaning over them."""

    def __init__(self, display: Display, entrant: Entrant, pixels_per_m: float) -> None:
        super().__init__(display, entrant, pixels_per_m)
        images = paint_car(entrant.body, entrant.look, pixels_per_m)
        self._body, self._braking = display.picture(images.body), display.picture(images.braking)
        self._shadow, self._tyre = (
            display.picture(images.shadow, rough=True),
            display.picture(images.tyre, rough=True),
        )

    def draw(self, camera: Camera, pose: Pose) -> None:
        body, center_x, size = self.entrant.body, self.entrant.center_x, _growth(pose)
        for side in (-1, 1):
            hub = (center_x + size * body.wheelbase_m / 2, side * size * (body.width_m / 2 - 0.13))
            self._put(camera, self._tyre, pose, hub, (size, size), pose.steer_angle)
        picture = self._braking if pose.brake > 0.1 else self._body
        self._put(camera, picture, pose, (center_x - LEAN_M * pose.pitch, -LEAN_M * pose.roll), (size, size))


class CraftSprite(VehicleSprite):
    """A hover craft's sprite.

    Tipping foreshortens it, darkens its low side, and slides its upper layers over its skirt.
    """

    def __init__(self, display: Display, entrant: Entrant, pixels_per_m: float) -> None:
        super().__init__(display, entrant, pixels_per_m)
        images = paint_craft(entrant.body, entrant.look, pixels_per_m)
        self._skirt, self._hull, self._canopy = map(
            display.picture, (images.skirt, images.hull, images.canopy)
        )
        self._shadow, self._flame = (
            display.picture(images.shadow, rough=True),
            display.picture(images.flame),
        )
        self._shades = [display.picture(shade) for shade in images.shades]

    def draw(self, camera: Camera, pose: Pose) -> None:
        size, pitch, roll, thrust = _growth(pose), pose.pitch, pose.roll, min(1.0, pose.thrust)
        scale = (size * max(0.3, cos(pitch)), size * max(0.3, cos(roll)))
        low, middle, high = ((-height * sin(pitch), -height * sin(roll)) for height in CRAFT_LAYERS_M)
        if thrust > 0.05:
            behind = (middle[0] - scale[0] * (self.entrant.body.length_m / 2 + 1.2 * thrust), middle[1])
            self._put(camera, self._flame, pose, behind, (scale[0] * thrust, scale[1]), opacity=0.85)
        self._put(camera, self._skirt, pose, low, scale)
        self._put(camera, self._hull, pose, middle, scale)
        for shade, dip in zip(self._shades, (-pitch, pitch, -roll, roll), strict=True):
            if dip > 0.02:
                self._put(camera, shade, pose, middle, scale, opacity=min(0.7, 1.5 * dip))
        self._put(camera, self._canopy, pose, high, scale)


def sprite_for(display: Display, entrant: Entrant, pixels_per_m: float) -> VehicleSprite:
    """The kind of sprite that suits an entrant's vehicle."""
    return (CraftSprite if entrant.hovers else CarSprite)(display, entrant, pixels_per_m)


@lru_cache(maxsize=8)
def repainted(entrant: Entrant, color: Color) -> Entrant:
    """An entrant in one colour with white trim, for a car that is not in the race."""
    paint = {"color": "#{:02x}{:02x}{:02x}".format(*color), "accent": "#ffffff"}
    return entrant.model_copy(update={"look": entrant.look.model_copy(update=paint)})
