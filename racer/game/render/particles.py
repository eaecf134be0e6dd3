"""Particle effects: dust and spray, thrown stones and snow, and sparks."""

from collections.abc import Callable
from math import inf
from typing import NamedTuple

import numpy as np
import pygame

from racer.api import Color, Point, clamp
from racer.game.art import particle_images
from racer.game.art.brush import mix
from racer.game.gfx.blurred_layer import BlurredLayer
from racer.game.gfx.display import Display
from racer.game.render.camera import Camera
from racer.game.render.effects_quality import Effects
from racer.game.render.layer_reuse import LayerReuse
from racer.game.render.sprite import Sprite, blurred_batch, draw_batch
from racer.track.spline import Floats

MAX_PUFFS, MAX_FLECKS, MAX_SPARKS = 700, 300, 80
PUFF_LIFE_S, FLECK_LIFE_S, SPARK_LIFE_S = 3.6, 0.6, 0.34
PUFF_WIDTHS_M = (2.2, 10.0)
"""When it is new, and at the end of the longest life."""
WIND = (0.9, -0.5)
"""m/s east and north, which carries dust and snow."""
PUFF_ALPHA, MIN_PUFF_ALPHA = 205.0, 6.0
"""Of 255: that of the thickest puff, and of the faintest that is worth drawing."""
SPARK_TAIL_S = 0.09
DUST_MARGIN = 0.02
"""With no GPU, the dust layer moves with the ground, and overlaps the view by this share of its height."""
_WHITE_HOT, _EMBER, _FLASH = (255, 252, 214), (255, 110, 20), (255, 214, 120)
_GOLDEN = 0.6180339887

_Batch = tuple[list[Sprite], tuple[Floats, Floats], Floats, Floats]
"""Sprites, with their pixels, widths and opacities."""


class LiveParticles(NamedTuple):
    """Particles at one moment, oldest first."""

    x: Floats
    y: Floats
    seconds: Floats
    """Since each was made."""
    age: Floats
    """The same, as a share of its life."""
    strength: Floats
    color: Floats
    """An index into `ParticleBuffer.colors`."""


class ParticleBuffer:
    """The latest particles of one kind. Each slows to a stop, so its position depends only on the time."""

    def __init__(self, capacity: int, slowing_s: float) -> None:
        self._rows, self._slowing_s = np.zeros((capacity, 9), order="F"), slowing_s
        self._added = 0
        self.last_dies = -inf
        """The time after which none is left."""
        self.colors: dict[Color, int] = {}

    def add(
        self, at: Point, velocity: Point, time: float, life_s: float, strength: float, color: Color
    ) -> None:
        """Add one, in the place of the oldest if it is full."""
        index, rank = self.colors.setdefault(color, len(self.colors)), self._added * _GOLDEN % 1
        self._rows[self._added % len(self._rows)] = *at, *velocity, time, life_s, strength, index, rank
        self._added += 1
        self.last_dies = max(self.last_dies, time + life_s)

    def clear(self) -> None:
        """Remove them all."""
        self._rows[:], self._added, self.last_dies = 0.0, 0, -inf

    def live(self, time: float, share: float = 1.0, earlier_s: float = 0.0) -> LiveParticles:
        """An even `share` of those that are alive at `time`, each where it was `earlier_s` before."""
        rows = self._rows
        seconds = time - rows[:, 4]
        alive = ((seconds >= 0) & (seconds < rows[:, 5]) & (rows[:, 8] < share)).nonzero()[0]
        oldest = alive.searchsorted(self._added % len(rows))
        alive = np.concatenate((alive[oldest:], alive[:oldest]))
        x, y, vx, vy, born, life_s, strength, color, _ = rows.T.take(alive, axis=1)
        seconds = time - born
        drift = -self._slowing_s * np.expm1(np.minimum(earlier_s - seconds, 0) / self._slowing_s)
        return LiveParticles(x + vx * drift, y + vy * drift, seconds, seconds / life_s, strength, color)


class Particles:
    """The live particles, and their drawing."""

    def __init__(self, display: Display) -> None:
        self._display = display
        self.puffs = ParticleBuffer(MAX_PUFFS, 0.45)
        self.flecks = ParticleBuffer(MAX_FLECKS, 0.3)
        self.sparks = ParticleBuffer(MAX_SPARKS, 0.2)
        self._sprites: dict[ParticleBuffer, list[Sprite]] = {self.puffs: [], self.flecks: []}
        self._dust = LayerReuse(frames=3)
        self._flash = Sprite(display, particle_images.glow(_FLASH), 10)

    def clear(self) -> None:
        """Remove every particle."""
        for kind in (self.puffs, self.flecks, self.sparks):
            kind.clear()

    def draw_under_cars(self, camera: Camera, time: float, effects: Effects) -> None:
        """Draw the dust and the stones."""
        if time < self.puffs.last_dies:
            self._draw_puffs(camera, time, effects)
        if time < self.flecks.last_dies:
            draw_batch(self._display, *self._seen_flecks(camera, time, effects))

    def _draw_puffs(self, camera: Camera, time: float, effects: Effects) -> None:
        if not self._display.software:
            draw_batch(self._display, *self._seen_puffs(camera, time, effects))
            return
        margin = round(DUST_MARGIN * camera.height)

        def make() -> BlurredLayer:
            sprites, (x, y), sides, alphas = self._seen_puffs(camera, time, effects)
            size = camera.width + 2 * margin, camera.height + 2 * margin
            return blurred_batch(size, sprites, (x + margin, y + margin), sides, alphas)

        layer, (x, y) = self._dust.layer(camera, time, make)
        shift = round(x) - margin, round(y) - margin
        self._display.blit_premultiplied((part, box.move(shift).topleft) for box, part in layer.bands if box)

    def _seen_puffs(self, camera: Camera, time: float, effects: Effects) -> _Batch:
        x, y, seconds, age, strength, color = self.puffs.live(time, effects.share)
        new, old = PUFF_WIDTHS_M
        widths = new + (old - new) * (seconds / PUFF_LIFE_S) ** 0.55
        # A puff thins as it spreads. Where there are fewer, each is thicker.
        alphas = PUFF_ALPHA / effects.share**0.4 * strength * (1 - age) ** 1.4 * (new / widths) ** 0.4
        at = x + WIND[0] * seconds, y + WIND[1] * seconds
        return self._seen(self.puffs, particle_images.puff, camera, at, widths, alphas, color)

    def _seen_flecks(self, camera: Camera, time: float, effects: Effects) -> _Batch:
        x, y, _, age, strength, color = self.flecks.live(time, effects.share)
        # A stone looks largest at the top of its arc.
        widths, alphas = strength * (0.8 + 2.4 * age * (1 - age)), 1000 * (1 - age)
        return self._seen(self.flecks, particle_images.stone, camera, (x, y), widths, alphas, color)

    def _seen(
        self,
        kind: ParticleBuffer,
        paint: Callable[[Color], pygame.Surface],
        camera: Camera,
        at: tuple[Floats, Floats],
        widths_m: Floats,
        alphas: Floats,
        colors: Floats,
    ) -> _Batch:
        sprites = self._sprites[kind]
        sprites += (Sprite(self._display, paint(color), 1) for color in list(kind.colors)[len(sprites) :])
        (x, y), sides = camera.project_all(*at), widths_m * camera.scale
        seen = camera.shows(x, y, 0.4 * sides) & (alphas > MIN_PUFF_ALPHA)
        chosen = [sprites[index] for index in colors[seen].astype(int).tolist()]
        return chosen, (x[seen], y[seen]), sides[seen], np.minimum(alphas[seen], 255)

    def draw_over_cars(self, camera: Camera, time: float, effects: Effects) -> None:
        """Draw the sparks, as streaks that cool, and the flash where they begin."""
        if not effects.flashes or time > self.sparks.last_dies:
            return
        if not len((heads := self.sparks.live(time, effects.share)).x):
            return
        tails = self.sparks.live(time, effects.share, SPARK_TAIL_S)
        ends = np.stack(
            [*camera.project_all(tails.x, tails.y), *camera.project_all(heads.x, heads.y), heads.age]
        )
        for x0, y0, x1, y1, age in ends.T.tolist():
            half = 0.11 * camera.scale * (1 - 0.5 * age) / max(1.0, abs(complex(x1 - x0, y1 - y0)))
            dx, dy = (y0 - y1) * half, (x1 - x0) * half
            streak = [(x0, y0), (x1 + dx, y1 + dy), (x1 - dx, y1 - dy)]
            self._display.fill_convex(
                streak, mix(_WHITE_HOT, _EMBER, clamp(1.4 * age)), round(255 * clamp(3 * (1 - age)))
            )
        brightness = heads.strength[-1] * clamp(1 - 3 * heads.age[-1])
        self._flash.draw(
            camera.project(tails.x[-1], tails.y[-1]), camera.scale, alpha=round(255 * brightness)
        )
