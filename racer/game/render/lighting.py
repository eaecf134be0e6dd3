"""Dusk and night lighting. The view is multiplied by a low-resolution map of the light."""

from collections.abc import Iterable, Sequence
from functools import partial
from math import cos, sin

import pygame

from racer.api import Color, Point, clamp
from racer.game.art import particle_images
from racer.game.art.cars import tail_lamp
from racer.game.art.particle_images import BEAM_BEHIND_M, BEAM_M, TAIL_GLOW_AHEAD_M
from racer.game.art.props.tall import Lamp
from racer.game.gfx.blurred_layer import BlurredLayer
from racer.game.gfx.display import Display
from racer.game.render.camera import Camera
from racer.game.render.effects_quality import Effects
from racer.game.render.layer_reuse import LayerReuse
from racer.game.render.sprite import BlurredSprite, Sprite
from racer.game.render.vehicle_sprite import body_position
from racer.replay.race_source import Entrant, Pose, RaceSource

MAP_SHRINK = 6.0
"""Width of one pixel of the low-resolution night lighting image, in pixels of a 1280x720 view."""
FAINT_LIGHTS_ABOVE = 128
"""Ambient brightness, from 0 to 255, above which the lighting image is redrawn less often.

Headlight beams are faint in such bright light, so each image is shown for three frames instead of two.
"""
_OWN_BEAM = (255, 246, 214)
_RIVAL_BEAM = (228, 226, 190)
_HEADLAMP = (255, 240, 190)
_BEAM_PIXELS_PER_M = 3.5
HEAD_GLOW_M = 1.5
"""Width of a headlamp's glow, in metres."""
TAIL_GLOWS_M = (1.0, 1.45, 1.9)
"""Reach of the tail lamps' light behind a car, in metres, from no braking up to half braking or more."""
_TAIL_PIXELS_PER_M = 24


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
        halo = particle_images.glow(_HEADLAMP)
        self._head = Sprite(display, halo, halo.width / HEAD_GLOW_M)
        self._tails: dict[tuple[str, float, float], Sprite] = {}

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
        for entrant, pose in cars:
            body = entrant.body
            ahead, left = tail_lamp(entrant.look.shape, body.length_m, body.width_m)
            reach_m = TAIL_GLOWS_M[round((len(TAIL_GLOWS_M) - 1) * clamp(2 * pose.brake))]
            middle = body_position(entrant, pose, ahead + (TAIL_GLOW_AHEAD_M - reach_m) / 2)
            tail = self._tail(entrant.name, 2 * left, reach_m)
            tail.draw(camera.project(*middle), camera.scale, camera.degrees(pose.heading))
            # A rival needs no headlamp glow, since its beam shows where the headlamps are.
            if entrant.player:
                for side in (-0.3, 0.3):
                    lamp = body_position(entrant, pose, 0.47 * body.length_m, side * body.width_m)
                    self._head.draw(camera.project(*lamp), camera.scale)

    def _tail(self, driver: str, apart_m: float, reach_m: float) -> Sprite:
        """Return the sprite of a car's lit tail lamps. Each driver has one, to cache its rotation."""
        key = (driver, apart_m, reach_m)
        if key not in self._tails:
            image = particle_images.tail_glow(apart_m, reach_m, _TAIL_PIXELS_PER_M)
            self._tails[key] = BlurredSprite(self._display, image, _TAIL_PIXELS_PER_M, 4.0)
        return self._tails[key]
