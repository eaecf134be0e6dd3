"""The sprites of cars and hover craft."""

import cmath
from abc import ABC, abstractmethod
from functools import lru_cache
from math import cos, sin, tanh

from racer.api import Color, Point, clamp
from racer.game.art.brush import SUN
from racer.game.art.car_damage import Bodywork, dented
from racer.game.art.cars import paint_car
from racer.game.art.hovercraft import paint_craft
from racer.game.gfx.display import Display, Picture
from racer.game.render.camera import Camera
from racer.game.render.sprite import BlurredSprite, Sprite
from racer.replay.race_source import Entrant, Pose

LEAN_M = 4.5
"""How far a car's body is drawn offset from its wheels, in metres per radian of pitch or roll."""
MAX_LEAN_M = 0.26
"""Maximum distance that pitch or roll offsets a car's drawn body from its wheels, in metres."""
REAR_STEER_SHOWN = 2.5
"""Factor that exaggerates the rear steering angle, since the real few degrees would not be visible."""
WEAR_STEPS = 10
"""Number of visible levels of dirt, and of each dent, on a car. Each new level repaints the car."""
GROWTH_PER_M = 0.07
"""Fraction by which a vehicle looks larger for each metre above the ground."""
CRAFT_LAYERS_M = (-0.5, 0.3, 1.5)
"""Heights of a hover craft's skirt, hull and canopy in metres, exaggerated so that a small tilt shows."""
FADED_ALPHA = 150
GHOST_COLOR = (25, 200, 255)


class VehicleSprite(ABC):
    """The base class of the sprites that draw one entrant's car or hover craft in a given pose."""

    _shadow: Sprite

    def __init__(self, display: Display, entrant: Entrant, pixels_per_m: float) -> None:
        self.entrant = entrant
        self._display = display
        self._pixels_per_m = pixels_per_m
        # An entrant's fields are slow to read, so drawing reads this copy.
        self._center_x = entrant.center_x

    def draw_shadow(self, camera: Camera, pose: Pose) -> None:
        """Draw the vehicle's shadow, which stays on the ground and so slides away during a jump."""
        height = max(0.0, pose.height)
        fall = 0.36 + 1.5 * height
        x, y = _world_position(pose, self._center_x, 0.0)
        at = camera.project(x - SUN[0] * fall, y - SUN[1] * fall)
        alpha = _alpha(pose, 1 / (1 + 0.15 * height))
        self._shadow.draw(at, camera.scale, camera.degrees(pose.heading), alpha)

    @abstractmethod
    def draw(self, camera: Camera, pose: Pose) -> None:
        """Draw the whole vehicle, without its shadow."""

    @abstractmethod
    def draw_body(self, camera: Camera, pose: Pose, opacity: float) -> None:
        """Draw only the vehicle's body or hull, at an `opacity` from 0 to 1."""


def _world_position(pose: Pose, ahead: float, left: float) -> Point:
    c, s = cos(pose.heading), sin(pose.heading)
    return pose.x + ahead * c - left * s, pose.y + ahead * s + left * c


def body_position(entrant: Entrant, pose: Pose, ahead: float = 0.0, left: float = 0.0) -> Point:
    """Return the world position at which a point on a car's body is drawn, as the body leans and jumps.

    The point is `ahead` and `left` of the body's centre, in metres.
    """
    lean = _lean(pose)
    size = _growth(pose)
    return _world_position(pose, entrant.center_x + size * ahead + lean.real, size * left - lean.imag)


def _lean(pose: Pose) -> complex:
    """Return how far a car's body is drawn ahead (real) and right (imaginary) of its wheels, in metres."""
    gain = LEAN_M / MAX_LEAN_M
    return MAX_LEAN_M * complex(tanh(-gain * pose.pitch), tanh(gain * pose.roll))


def _alpha(pose: Pose, opacity: float = 1.0) -> int:
    return round(opacity * (FADED_ALPHA if pose.faded else 255))


def _growth(pose: Pose) -> float:
    return 1 + GROWTH_PER_M * clamp(pose.height, 0.0, 8.0)


class CarSprite(VehicleSprite):
    """A car's sprite: the wheels, and the body leaning over them. `soil` is the colour of the dirt."""

    def __init__(self, display: Display, entrant: Entrant, pixels_per_m: float, soil: Color) -> None:
        super().__init__(display, entrant, pixels_per_m)
        self._images = paint_car(entrant.body, entrant.look, pixels_per_m)
        self._soil = soil
        self._shadow = BlurredSprite(display, self._images.shadow, pixels_per_m, 3.0)
        self._tyre = Sprite(display, self._images.tyre, pixels_per_m, 3.0)
        self._hub = complex(entrant.body.wheelbase_m / 2, entrant.body.width_m / 2 - 0.13)
        """The place of the front right wheel, in metres ahead and right of the body's centre."""
        self._wear = [0.0] * 5
        """The dirt and the four dents that the body should show."""
        self._amounts: tuple[float, ...] = ()
        """The dirt and the dents of the last pose drawn, before rounding."""
        self._bodywork = {braking: self._dented(braking) for braking in (False, True)}
        self._bodies = {braking: self._dirtied(braking) for braking in (False, True)}
        self._undented: list[bool] = []
        """The keys of `_bodywork` that do not show the dents yet, the more urgent last."""
        self._outdated: list[bool] = []
        """The keys of `_bodies` that do not show `_wear` yet, the more urgent last."""

    def _dented(self, braking: bool) -> Bodywork:
        image = self._images.braking if braking else self._images.body
        return Bodywork(dented(image, self._pixels_per_m, self._wear[1:]))

    def _dirtied(self, braking: bool) -> Sprite:
        image = self._bodywork[braking].dirtied(self._wear[0], self._soil)
        return Sprite(self._display, image, self._pixels_per_m, 1.0 if self.entrant.player else 2.0)

    def _dent_next(self) -> bool:
        braking = self._undented.pop()
        self._bodywork[braking] = self._dented(braking)
        self._repaint(braking)
        return bool(self._undented)

    def _repaint(self, braking: bool) -> None:
        self._outdated = [*(each for each in self._outdated if each != braking), braking]
        self._display.chores.add(self._repaint_next)

    def _repaint_next(self) -> bool:
        braking = self._outdated.pop()
        self._bodies[braking] = self._dirtied(braking)
        return bool(self._outdated)

    def _body(self, pose: Pose) -> Sprite:
        amounts = (pose.dirt, pose.dent_front, pose.dent_rear, pose.dent_left, pose.dent_right)
        braking = pose.brake > 0.1
        if amounts == self._amounts:
            return self._bodies[braking]
        self._amounts = amounts
        wear = [round(WEAR_STEPS * clamp(each)) / WEAR_STEPS for each in amounts]
        before = self._wear
        self._wear = wear
        if wear[1:] != before[1:]:
            self._undented = [not braking, braking]
            self._display.chores.add(self._dent_next)
        elif wear != before:
            self._repaint(not braking)
            self._repaint(braking)
        return self._bodies[braking]

    def _axes(self, camera: Camera, pose: Pose) -> tuple[complex, complex]:
        """Return the pixel of the car's centre, and the factor from metres ahead and right to pixels."""
        ahead = cmath.rect(camera.scale, camera.turn - pose.heading)
        return complex(*camera.project(pose.x, pose.y)) + ahead * self._center_x, ahead

    def draw(self, camera: Camera, pose: Pose) -> None:
        middle, ahead = self._axes(camera, pose)
        size = _growth(pose)
        scale = size * camera.scale
        alpha = _alpha(pose)
        axles = [(size * self._hub, pose.steer_angle)]
        # The body's image includes rear wheels that point straight ahead, which is enough for most rivals.
        if pose.rear_steer_angle or self.entrant.player:
            axles.append((-size * self._hub, REAR_STEER_SHOWN * pose.rear_steer_angle))
        for hub, steer in axles:
            turned = camera.degrees(pose.heading + steer)
            for at in (middle + ahead * hub, middle + ahead * hub.conjugate()):
                self._tyre.draw((at.real, at.imag), scale, turned, alpha)
        at = middle + ahead * _lean(pose)
        self._body(pose).draw((at.real, at.imag), scale, camera.degrees(pose.heading), alpha)

    def draw_body(self, camera: Camera, pose: Pose, opacity: float) -> None:
        middle, ahead = self._axes(camera, pose)
        at = middle + ahead * _lean(pose)
        scale = _growth(pose) * camera.scale
        self._body(pose).draw((at.real, at.imag), scale, camera.degrees(pose.heading), _alpha(pose, opacity))


class CraftSprite(VehicleSprite):
    """A hover craft's sprite.

    A tilted craft is foreshortened, its low side is darkened, and its upper layers slide over its skirt.
    """

    def __init__(self, display: Display, entrant: Entrant, pixels_per_m: float) -> None:
        super().__init__(display, entrant, pixels_per_m)
        images = paint_craft(entrant.body, entrant.look, pixels_per_m)
        self._skirt, self._hull, self._canopy = map(
            display.picture, (images.skirt, images.hull, images.canopy)
        )
        self._shadow = BlurredSprite(display, images.shadow, pixels_per_m, 2.0)
        self._flame = display.picture(images.flame)
        self._shades = [display.picture(shade) for shade in images.shades]

    def _draw_layer(
        self, camera: Camera, picture: Picture, pose: Pose, shift: Point, scale: Point, opacity: float = 1.0
    ) -> None:
        """Draw one of a hover craft's stacked images, such as its skirt, hull or canopy.

        `shift` is the image's offset from `pose`, in metres ahead and left. `scale` multiplies its length and
        width.
        """
        width, height = picture.width * scale[0], picture.height * scale[1]
        box = camera.box(
            *_world_position(pose, *shift), width / self._pixels_per_m, height / self._pixels_per_m
        )
        self._display.draw(picture, box, camera.degrees(pose.heading), _alpha(pose, opacity))

    def draw_body(self, camera: Camera, pose: Pose, opacity: float) -> None:
        scale, (_, middle, _) = _tilted_layers(pose)
        self._draw_layer(camera, self._hull, pose, middle, scale, opacity)

    def draw(self, camera: Camera, pose: Pose) -> None:
        pitch = pose.pitch
        roll = pose.roll
        thrust = min(1.0, pose.thrust)
        scale, (low, middle, high) = _tilted_layers(pose)
        if thrust > 0.05:
            behind = (middle[0] - scale[0] * (self.entrant.body.length_m / 2 + 1.2 * thrust), middle[1])
            self._draw_layer(camera, self._flame, pose, behind, (scale[0] * thrust, scale[1]), opacity=0.85)
        self._draw_layer(camera, self._skirt, pose, low, scale)
        self._draw_layer(camera, self._hull, pose, middle, scale)
        for shade, dip in zip(self._shades, (-pitch, pitch, -roll, roll), strict=True):
            if dip > 0.02:
                self._draw_layer(camera, shade, pose, middle, scale, opacity=min(0.7, 1.5 * dip))
        self._draw_layer(camera, self._canopy, pose, high, scale)


def _tilted_layers(pose: Pose) -> tuple[Point, list[Point]]:
    """Return (scale, shifts), which make a hover craft's stacked images look tilted.

    `scale` multiplies each image's length and width. `shifts` holds the offsets of the skirt, hull and
    canopy, in metres ahead and left.
    """
    size = _growth(pose)
    pitch = pose.pitch
    roll = pose.roll
    scale = (size * max(0.3, cos(pitch)), size * max(0.3, cos(roll)))
    return scale, [(-height * sin(pitch), -height * sin(roll)) for height in CRAFT_LAYERS_M]


def sprite_for(display: Display, entrant: Entrant, pixels_per_m: float, soil: Color) -> VehicleSprite:
    """Return a new sprite for an entrant's car or hover craft."""
    if entrant.hovers:
        return CraftSprite(display, entrant, pixels_per_m)
    return CarSprite(display, entrant, pixels_per_m, soil)


@lru_cache(maxsize=8)
def repainted(entrant: Entrant, color: Color) -> Entrant:
    """Return a copy of an entrant in `color` with white trim, to draw a car that is not in the race."""
    paint = {"color": "#{:02x}{:02x}{:02x}".format(*color), "accent": "#ffffff"}
    return entrant.model_copy(update={"look": entrant.look.model_copy(update=paint)})
