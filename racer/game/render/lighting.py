"""Dusk and night lighting. The view is multiplied by a low-resolution map of the light."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import partial
from math import cos, sin

import pygame

from racer.api import Color, Point, clamp
from racer.game.art import particle_images
from racer.game.art.particle_images import BEAM_BEHIND_M, BEAM_M
from racer.game.art.props.tall import Lamp
from racer.game.gfx.blurred_layer import BlurredLayer
from racer.game.gfx.display import Display
from racer.game.render.camera import Camera
from racer.game.render.effects_quality import Effects
from racer.game.render.layer_reuse import LayerReuse
from racer.game.render.sprite import BlurredSprite, Sprite
from racer.replay.race_source import Entrant, Pose, RaceSource

MAP_SHRINK = 6.0
"""Width of one pixel of the low-resolution night lighting image, in pixels of a 1280x720 view."""
FAINT_LIGHTS_ABOVE = 128
"""Ambient brightness, from 0 to 255, above which the lighting image is redrawn less often.

Headlight beams are faint in such bright light, so each image is shown for three frames instead of two.
"""
_OWN_BEAM = (255, 246, 214)
_RIVAL_BEAM = (232, 212, 180)
_HEADLAMP = (255, 240, 190)
_TAIL_LAMP = (255, 36, 24)
_BEAM_PIXELS_PER_M = 3.5
HEAD_GLOW_M = 1.5
"""Width of a headlamp's glow, in metres."""
TAIL_GLOWS_M = (1.2, 1.45, 1.7, 1.95, 2.2)
"""Widths of a tail lamp's glow, in metres, from no braking up to half braking or more."""


def _glow(display: Display, color: Color, width_m: float) -> Sprite:
    image = particle_images.glow(color)
    return Sprite(display, image, image.width / width_m)


class Lighting:
    """Darkens a drawn view, except where the cars' headlights and the level's lamps shine.

    Where lights overlap only the brightest is used, so a pack of cars does not turn night into day.
    """

    def __init__(self, display: Display, ambient: Color) -> None:
        self._display = display
        self._ambient = ambient
        self._own_beam, self._rival_beam = (
            particle_images.headlight_beam(ambient, color, _BEAM_PIXELS_PER_M)
            for color in (_OWN_BEAM, _RIVAL_BEAM)
        )
        self._beams: dict[tuple[int, bool], Sprite] = {}
        self._maps = LayerReuse(frames=3 if min(ambient) > FAINT_LIGHTS_ABOVE else 2)
        self._pools: dict[Lamp, Sprite] = {}
        self._head = _glow(display, _HEADLAMP, HEAD_GLOW_M)
        self._tails = [_glow(display, _TAIL_LAMP, width_m) for width_m in TAIL_GLOWS_M]

    def draw(
        self,
        camera: Camera,
        source: RaceSource,
        followed: int,
        lamps: Iterable[tuple[Point, Lamp]],
        effects: Effects,
    ) -> None:
        """Darken the view that has been drawn, except where headlights and `lamps` shine.

        `followed` is the index of the car that the camera follows.
        """
        make = partial(self._light_map, camera, source.poses, followed, lamps, effects)
        light_map, _ = self._maps.layer(camera, source.time, make)
        self._display.multiply(light_map)

    def _light_map(
        self,
        camera: Camera,
        poses: Sequence[Pose],
        followed: int,
        lamps: Iterable[tuple[Point, Lamp]],
        effects: Effects,
    ) -> BlurredLayer:
        shrink = max(2, round(MAP_SHRINK * camera.size_factor))
        light = pygame.Surface((camera.width // shrink + 2, camera.height // shrink + 2), depth=32)
        light.fill(self._ambient)

        def add(sprite: Sprite, x: float, y: float, degrees: float) -> None:
            image = sprite.copy(camera.scale / shrink, degrees)
            x, y = camera.project(x, y)
            corner = round(x / shrink - image.width / 2 + 0.5), round(y / shrink - image.height / 2 + 0.5)
            light.blit(image, corner, special_flags=pygame.BLEND_RGB_MAX)

        for (x, y), lamp in lamps:
            if camera.sees(x, y, lamp.radius_m):
                add(self._pool(lamp), x, y, 0.0)
        ahead = BEAM_M[0] / 2 - BEAM_BEHIND_M
        for car, pose in enumerate(poses):
            x, y = pose.x + ahead * cos(pose.heading), pose.y + ahead * sin(pose.heading)
            if car == followed or (camera.sees(x, y, BEAM_M[0] / 2) and not effects.low):
                add(self._beam(car, car == followed), x, y, camera.degrees(pose.heading))
        return BlurredLayer(light, shrink, self._ambient)

    def _beam(self, car: int, own: bool) -> Sprite:
        if (car, own) not in self._beams:
            # Only the followed car's beam is worth rotating smoothly.
            if own:
                beam = Sprite(self._display, self._own_beam, _BEAM_PIXELS_PER_M, 1.0)
            else:
                beam = BlurredSprite(self._display, self._rival_beam, _BEAM_PIXELS_PER_M, 3.0)
            self._beams[car, own] = beam
        return self._beams[car, own]

    def _pool(self, lamp: Lamp) -> Sprite:
        if lamp not in self._pools:
            image = particle_images.light_pool(self._ambient, lamp.color)
            self._pools[lamp] = BlurredSprite(self._display, image, image.width / 2 / lamp.radius_m)
        return self._pools[lamp]

    def draw_car_lamps(self, camera: Camera, cars: Iterable[tuple[Entrant, Pose]]) -> None:
        """Draw the glow of the cars' headlamps and tail lamps, which darkness does not dim."""
        glows: dict[Sprite, list[Point]] = defaultdict(list)
        for entrant, pose in cars:
            c, s = cos(pose.heading), sin(pose.heading)
            body = entrant.body
            middle = entrant.center_x
            reach = 0.47 * body.length_m
            side = 0.3 * body.width_m
            tail_glow = self._tails[round((len(self._tails) - 1) * clamp(2 * pose.brake))]
            tail = (tail_glow, middle - reach)
            # A rival needs no headlamp glow, since its beam shows where the headlamps are.
            lamps = ((self._head, middle + reach), tail) if entrant.player else (tail,)
            for sprite, ahead in lamps:
                x, y = pose.x + ahead * c, pose.y + ahead * s
                glows[sprite] += (
                    camera.project(x + side * s, y - side * c),
                    camera.project(x - side * s, y + side * c),
                )
        for sprite, places in glows.items():
            sprite.draw_each(places, camera.scale)
