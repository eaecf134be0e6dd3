"""Particle effects: dust and spray, thrown stones and snow, and sparks."""

from typing import NamedTuple

import numpy as np

from racer.api import clamp
from racer.game.art import particle_images
from racer.game.art.brush import mix
from racer.game.gfx.atlas import Atlas
from racer.game.gfx.blurred_layer import BlurredLayer
from racer.game.gfx.display import Display
from racer.game.render.camera import Camera
from racer.game.render.effects_quality import Effects
from racer.game.render.layer_reuse import LayerReuse
from racer.game.render.particle_buffer import LiveParticles, ParticleBuffer
from racer.game.render.sprite import PackedSprite, Sprite
from racer.game.render.sprite_field import SpriteField
from racer.track.spline import Floats
from racer.track.surfaces import surfaces

MAX_PUFFS = 700
MAX_FLECKS = 300
MAX_SPARKS = 80
PUFF_LIFE_S = 3.6
FLECK_LIFE_S = 0.6
SPARK_LIFE_S = 0.34
PUFF_WIDTHS_M = (1.4, 11.0)
"""Width of a dust puff when new, and at the end of the longest lifetime, in metres."""
WIND = (0.9, -0.5)
"""Velocity of the wind that carries dust and snow, in m/s east and north."""
PUFF_RISE_S = 0.1
"""Time that a new dust puff takes to reach its full opacity, in seconds."""
PUFF_ALPHA = 260.0
"""Opacity of the thickest dust puff before it spreads, where 255 or more is opaque."""
MIN_PUFF_ALPHA = 6.0
"""Opacity below which a particle is not drawn, out of 255."""
PAGE_PIXELS = 512
"""The side of the texture that holds the images of dust and stones."""
SPARK_TAIL_S = 0.09
DUST_MARGIN = 0.02
"""How far the image of the dust extends beyond the view, as a fraction of the view's height.

With no GPU, all the dust is drawn into one image, which is reused for a few frames and moves with the ground.
The margin keeps that image's edge out of sight.
"""
_WHITE_HOT = (255, 252, 214)
_EMBER = (255, 110, 20)
_FLASH = (255, 214, 120)
_STEP_S = 1 / 240


def _puff_by_step() -> Floats:
    """Return a puff's width, thickness and drift east and north, with a column for each `_STEP_S` of age."""
    new, old = PUFF_WIDTHS_M
    seconds = np.arange(0, PUFF_LIFE_S, _STEP_S)
    spread = new + (old - new) * (seconds / PUFF_LIFE_S) ** 0.55
    # A puff fades as it spreads.
    thickness = np.minimum(0.3 + seconds / PUFF_RISE_S, 1) * (new / spread) ** 0.25
    return np.array((spread, thickness, WIND[0] * seconds, WIND[1] * seconds))


_PUFF_BY_STEP = _puff_by_step()


class _Swarm(NamedTuple):
    """Particles of one kind as they look, with their places and widths in metres."""

    x: Floats
    y: Floats
    widths_m: Floats
    alphas: Floats
    sprites: Floats
    """Each particle's index in `Particles._sprites`."""


_ALPHAS = _Swarm._fields.index("alphas")
_SPRITES = _Swarm._fields.index("sprites")


class Particles:
    """Stores and draws the dust puffs, the flecks of debris and the sparks."""

    def __init__(self, display: Display) -> None:
        self._display = display
        self.puffs = ParticleBuffer(MAX_PUFFS, 0.45, particle_images.PUFF_SHAPES)
        self.flecks = ParticleBuffer(MAX_FLECKS, 0.3)
        self.sparks = ParticleBuffer(MAX_SPARKS, 0.2)
        self._atlas = Atlas(display, PAGE_PIXELS)
        self._puff_sprites: list[Sprite] = []
        self._stone_sprites: list[Sprite] = []
        self._fields: dict[tuple[ParticleBuffer, ...], tuple[object, SpriteField]] = {}
        """The latest field and its cache key, by the kinds in it. The views of a split screen share it."""
        self._dust = LayerReuse(frames=3)
        self._flash = Sprite(display, particle_images.glow(_FLASH), 10)
        # Painting dust takes long enough to be noticed in a race, so every surface's is done now.
        for surface in surfaces().values():
            self.puffs.color_index(surface.dust)
        self._paint_new_colors()
        if not display.software:
            for sprite in self._puff_sprites:
                sprite.upload()

    def _paint_new_colors(self) -> None:
        """Make sure that `_sprites` has every look of the puffs, followed by every look of the stones."""
        for kind, sprites, paint in (
            (self.puffs, self._puff_sprites, particle_images.puffs),
            (self.flecks, self._stone_sprites, particle_images.stones),
        ):
            for color in list(kind.colors)[len(sprites) // kind.shapes :]:
                sprites += [PackedSprite(self._display, image, 1, self._atlas) for image in paint(color)]
                self._sprites = np.array([*self._puff_sprites, *self._stone_sprites], object)

    def clear(self) -> None:
        """Remove every particle."""
        self._fields.clear()
        for kind in (self.puffs, self.flecks, self.sparks):
            kind.clear()

    def draw_under_cars(self, camera: Camera, time: float, effects: Effects) -> None:
        """Draw the dust and the stones."""
        kinds = tuple(kind for kind in (self.puffs, self.flecks) if time < kind.last_dies)
        if self._display.software and self.puffs in kinds:
            self._draw_blurred_puffs(camera, time, effects)
            kinds = kinds[1:]
        if kinds:
            self._field(kinds, time, effects).in_view(camera).draw(self._display)

    def _draw_blurred_puffs(self, camera: Camera, time: float, effects: Effects) -> None:
        margin = round(DUST_MARGIN * camera.height)

        def make() -> BlurredLayer:
            batch = self._field((self.puffs,), time, effects).in_view(camera)
            return batch.blurred((camera.width, camera.height), margin)

        layer, (x, y) = self._dust.layer(camera, time, make)
        shift = round(x) - margin, round(y) - margin
        self._display.blit_premultiplied((part, box.move(shift).topleft) for box, part in layer.bands if box)

    def _field(self, kinds: tuple[ParticleBuffer, ...], time: float, effects: Effects) -> SpriteField:
        """Return the particles of `kinds` as one field, so that each view culls and draws only one."""
        key = time, effects.share, [kind.added for kind in kinds]
        if kinds not in self._fields or self._fields[kinds][0] != key:
            self._fields[kinds] = key, self._new_field(kinds, time, effects)
        return self._fields[kinds][1]

    def _new_field(self, kinds: tuple[ParticleBuffer, ...], time: float, effects: Effects) -> SpriteField:
        if len(self._sprites) < sum(len(kind.colors) * kind.shapes for kind in (self.puffs, self.flecks)):
            self._paint_new_colors()
        swarms = []
        for kind in kinds:
            live = kind.live(time, effects.share)
            swarms.append(self._dust_swarm(live, effects) if kind is self.puffs else self._stone_swarm(live))
        rows = np.concatenate(swarms, axis=1)
        rows = rows.take((rows[_ALPHAS] > MIN_PUFF_ALPHA).nonzero()[0], axis=1)
        sprites = self._sprites.take(rows[_SPRITES].astype(int))
        return SpriteField(sprites, rows[:_ALPHAS], np.minimum(rows[_ALPHAS], 255.0))

    def _dust_swarm(self, puffs: LiveParticles, effects: Effects) -> _Swarm:
        step = (puffs.seconds / _STEP_S).astype(int)
        spread, thickness, blown_east, blown_north = _PUFF_BY_STEP.take(step, axis=1, mode="clip")
        # At a lower quality there are fewer puffs, so each is more opaque.
        alphas = PUFF_ALPHA / effects.share**0.4 * puffs.strength * thickness * puffs.life_left**1.5
        widths = spread * (0.7 + 0.55 * puffs.variety)
        return _Swarm(puffs.x + blown_east, puffs.y + blown_north, widths, alphas, puffs.look)

    def _stone_swarm(self, flecks: LiveParticles) -> _Swarm:
        life_left = flecks.life_left
        # A stone looks largest at the top of its arc.
        widths = flecks.strength * (0.8 + 2.4 * (1 - life_left) * life_left)
        return _Swarm(flecks.x, flecks.y, widths, 1000 * life_left, flecks.look + len(self._puff_sprites))

    def draw_over_cars(self, camera: Camera, time: float, effects: Effects) -> None:
        """Draw the sparks as streaks that fade from white to orange, with a flash at their source."""
        if not effects.flashes or time > self.sparks.last_dies:
            return
        heads = self.sparks.live(time, effects.share)
        if len(heads.x) == 0:
            return
        tails = self.sparks.live(time, effects.share, SPARK_TAIL_S)
        ages = 1 - heads.life_left
        ends = np.stack([*camera.project_all(tails.x, tails.y), *camera.project_all(heads.x, heads.y), ages])
        for x0, y0, x1, y1, age in ends.T.tolist():
            half = 0.11 * camera.scale * (1 - 0.5 * age) / max(1.0, abs(complex(x1 - x0, y1 - y0)))
            dx, dy = (y0 - y1) * half, (x1 - x0) * half
            streak = [(x0, y0), (x1 + dx, y1 + dy), (x1 - dx, y1 - dy)]
            color = mix(_WHITE_HOT, _EMBER, clamp(1.4 * age))
            self._display.fill_convex(streak, color, round(255 * clamp(3 * (1 - age))))
        brightness = heads.strength[-1] * clamp(1 - 3 * ages[-1])
        self._flash.draw(
            camera.project(tails.x[-1], tails.y[-1]), camera.scale, alpha=round(255 * brightness)
        )
