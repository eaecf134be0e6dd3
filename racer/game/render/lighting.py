"""Dusk and night: the picture is multiplied by a small map of the light that falls on it."""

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
"""Pixels of a 1280x720 view across one of the light map."""
FAINT_LIGHTS_ABOVE = 128
"""In an ambient light brighter than this, beams stand out so little that their map can serve for longer."""
_OWN_BEAM, _RIVAL_BEAM = (255, 246, 214), (232, 212, 180)
_HEADLAMP, _TAIL_LAMP = (255, 240, 190), (255, 36, 24)
_BEAM_PIXELS_PER_M = 3.5
HEAD_GLOW_M, TAIL_GLOWS_M = 1.5, (1.2, 1.45, 1.7, 1.95, 2.2)
"""The widths of the lamps' glows. A tail lamp's grows with the brake, and is widest from half of it."""


def _glow(display: Display, color: Color, width_m: float) -> Sprite:
    image = particle_images.glow(color)
    return Sprite(display, image, image.width / width_m)


class Lighting:
    """Darkens a drawn view, but for the light of the cars' headlights and the level's lamps.

    Where lights overlap the brightest counts, so a pack of cars does not turn the night into day.
    """

    def __init__(self, display: Display, ambient: Color) -> None:
        self._display, self._ambient = display, ambient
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
        """Light the view."""
        make = partial(self._light_map, camera, source.poses, followed, lamps, effects)
        self._display.multiply(self._maps.layer(camera, source.time, make)[0])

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
            image, (x, y) = sprite.copy(camera.scale / shrink, degrees), camera.project(x, y)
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
            # Only the followed car's beam is worth turning smoothly.
            kind, image = (Sprite, self._own_beam) if own else (BlurredSprite, self._rival_beam)
            self._beams[car, own] = kind(self._display, image, _BEAM_PIXELS_PER_M, 1.0 if own else 3.0)
        return self._beams[car, own]

    def _pool(self, lamp: Lamp) -> Sprite:
        if lamp not in self._pools:
            image = particle_images.light_pool(self._ambient, lamp.color)
            self._pools[lamp] = BlurredSprite(self._display, image, image.width / 2 / lamp.radius_m)
        return self._pools[lamp]

    def draw_car_lamps(self, camera: Camera, cars: Iterable[tuple[Entrant, Pose]]) -> None:
        """Draw the glow of the cars' own lamps, which the dark does not dim."""
        glows: dict[Sprite, list[Point]] = defaultdict(list)
        for entrant, pose in cars:
            c, s, body, middle = cos(pose.heading), sin(pose.heading), entrant.body, entrant.center_x
            reach, side = 0.47 * body.length_m, 0.3 * body.width_m
            tail = self._tails[round((len(self._tails) - 1) * clamp(2 * pose.brake))], middle - reach
            # A rival's beam shows where its headlamps are.
            for sprite, ahead in ((self._head, middle + reach), tail) if entrant.player else (tail,):
                x, y = pose.x + ahead * c, pose.y + ahead * s
                glows[sprite] += (
                    camera.project(x + side * s, y - side * c),
                    camera.project(x - side * s, y + side * c),
                )
        for sprite, places in glows.items():
            sprite.draw_each(places, camera.scale)
