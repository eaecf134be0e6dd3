"""Particle effects: dust and spray, thrown stones and snow, and sparks."""

from collections.abc import Callable
from math import inf
from typing import NamedTuple

import numpy as np
import pygame
from numpy.typing import NDArray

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
SPARK_TAIL_S = 0.09
DUST_MARGIN = 0.02
"""How far the image of the dust extends beyond the view, as a fraction of the view's height.

With no GPU, all the dust is drawn into one image, which is reused for a few frames and moves with the ground.
The margin keeps that image's edge out of sight.
"""
_WHITE_HOT = (255, 252, 214)
_EMBER = (255, 110, 20)
_FLASH = (255, 214, 120)
_GOLDEN = 0.6180339887
# A `ParticleBuffer`'s columns are x, y, vx, vy, birth time, lifetime, strength, colour, rank and variety.
_BORN_COLUMN = 4
_LIFE_COLUMN = 5
_RANK_COLUMN = 8

_Batch = tuple[list[Sprite], tuple[Floats, Floats], Floats, Floats]
"""Particles ready for `draw_batch`: (sprites, (x, y) centres, widths, opacities).

Centres and widths are in pixels, and opacities are from 0 to 255.
"""


class LiveParticles(NamedTuple):
    """Particles at one moment, oldest first."""

    x: Floats
    y: Floats
    seconds: Floats
    """Time since each particle was created, in seconds."""
    age: Floats
    """Time since each particle was created, as a fraction of its lifetime."""
    strength: Floats
    color: Floats
    """Each particle's colour, as the index that `ParticleBuffer.colors` maps that colour to."""
    variety: Floats
    """A fixed number from 0 to 1 for each particle, which varies its shape and size."""


class _Swarm(NamedTuple):
    """Particles as every view draws them, in world coordinates."""

    sprites: NDArray[np.object_]
    x: Floats
    y: Floats
    widths_m: Floats
    alphas: Floats

    def in_view(self, camera: Camera) -> _Batch:
        """Return the particles that `camera` sees."""
        x, y = camera.project_all(self.x, self.y)
        sides = self.widths_m * camera.scale
        seen = camera.shows(x, y, 0.4 * sides).nonzero()[0]
        return self.sprites[seen].tolist(), (x[seen], y[seen]), sides[seen], self.alphas[seen]


class ParticleBuffer:
    """A ring buffer of particles of one kind, such as dust puffs or sparks.

    Particles need no update in each frame, because their positions are calculated from their ages. Each one
    slows to a stop exponentially, with the time constant `slowing_s`.
    """

    def __init__(self, capacity: int, slowing_s: float) -> None:
        self._rows = np.zeros((capacity, 10), order="F")
        self._slowing_s = slowing_s
        self.added = 0
        """The number of particles that have been added since the buffer was last cleared."""
        self.last_dies = -inf
        """The race time by which every particle in the buffer will have expired, in seconds."""
        self.colors: dict[Color, int] = {}

    def color_index(self, color: Color) -> int:
        """Return the number that stands for a colour in this buffer. A new colour gets the next number."""
        return self.colors.setdefault(color, len(self.colors))

    def add(
        self, at: Point, velocity: Point, time: float, life_s: float, strength: float, color: Color
    ) -> None:
        """Add a particle. If the buffer is full, the oldest particle is replaced."""
        index = self.color_index(color)
        # Ranks are spread evenly from 0 to 1, so that `live` can select any fraction of the particles.
        rank = self.added * _GOLDEN % 1
        # The rank is scrambled, so that any fraction of the particles has every variety.
        variety = (97 * rank) ** 2 % 1
        row = *at, *velocity, time, life_s, strength, index, rank, variety
        self._rows[self.added % len(self._rows)] = row
        self.added += 1
        self.last_dies = max(self.last_dies, time + life_s)

    def clear(self) -> None:
        """Remove every particle."""
        self._rows[:] = 0.0
        self.added = 0
        self.last_dies = -inf

    def live(self, time: float, share: float = 1.0, earlier_s: float = 0.0) -> LiveParticles:
        """Return an evenly spread fraction, `share`, of the particles that are alive at `time`.

        The positions are where the particles were `earlier_s` seconds before `time`.
        """
        rows = self._rows
        seconds = time - rows[:, _BORN_COLUMN]
        is_alive = (seconds >= 0) & (seconds < rows[:, _LIFE_COLUMN])
        if share < 1:
            is_alive &= rows[:, _RANK_COLUMN] < share
        alive = is_alive.nonzero()[0]
        oldest = alive.searchsorted(self.added % len(rows))
        alive = np.concatenate((alive[oldest:], alive[:oldest]))
        x, y, vx, vy, born, life_s, strength, color, _, variety = rows.T.take(alive, axis=1)
        seconds = time - born
        drift = -self._slowing_s * np.expm1(np.minimum(earlier_s - seconds, 0) / self._slowing_s)
        return LiveParticles(
            x + vx * drift, y + vy * drift, seconds, seconds / life_s, strength, color, variety
        )


def _swarm_of(sprites: NDArray[np.object_], live: LiveParticles, widths_m: Floats, alphas: Floats) -> _Swarm:
    """Give each visible particle one of `sprites`, which are indexed by colour and then by shape."""
    numbers = (sprites.shape[1] * (live.color + live.variety)).astype(int)
    # A GPU draws a run of one sprite in a single call.
    order = numbers.argsort(kind="stable")
    shown = order[alphas[order] > MIN_PUFF_ALPHA]
    opacities = np.minimum(alphas[shown], 255)
    return _Swarm(sprites.take(numbers[shown]), live.x[shown], live.y[shown], widths_m[shown], opacities)


class Particles:
    """Stores and draws the dust puffs, the flecks of debris and the sparks."""

    def __init__(self, display: Display) -> None:
        self._display = display
        self.puffs = ParticleBuffer(MAX_PUFFS, 0.45)
        self.flecks = ParticleBuffer(MAX_FLECKS, 0.3)
        self.sparks = ParticleBuffer(MAX_SPARKS, 0.2)
        self._sprites: dict[ParticleBuffer, NDArray[np.object_]] = {}
        """The sprites of each kind of particle, indexed by colour and then by shape."""
        self._swarms: dict[tuple[ParticleBuffer, ...], tuple[object, _Swarm]] = {}
        """The latest swarm and its cache key, by the kinds in it. The views of a split screen share it."""
        self._dust = LayerReuse(frames=3)
        self._flash = Sprite(display, particle_images.glow(_FLASH), 10)
        # Painting dust takes long enough to be noticed in a race, so every surface's is done now.
        for surface in surfaces().values():
            self.puffs.color_index(surface.dust)
        self._sprites_of(self.puffs, particle_images.puffs)

    def _sprites_of(
        self, kind: ParticleBuffer, paint: Callable[[Color], list[pygame.Surface]]
    ) -> NDArray[np.object_]:
        """Return the sprites of one kind of particle, after painting those of any new colours."""
        known = self._sprites.get(kind, ())
        if len(known) < len(kind.colors):
            new_colors = list(kind.colors)[len(known) :]
            new = [[Sprite(self._display, image, 1) for image in paint(color)] for color in new_colors]
            self._sprites[kind] = np.array([*known, *new], object)
        return self._sprites[kind]

    def clear(self) -> None:
        """Remove every particle."""
        self._swarms.clear()
        for kind in (self.puffs, self.flecks, self.sparks):
            kind.clear()

    def draw_under_cars(self, camera: Camera, time: float, effects: Effects) -> None:
        """Draw the dust and the stones."""
        kinds = tuple(kind for kind in (self.puffs, self.flecks) if time < kind.last_dies)
        if self._display.software and self.puffs in kinds:
            self._draw_blurred_puffs(camera, time, effects)
            kinds = kinds[1:]
        if kinds:
            draw_batch(self._display, *self._swarm(kinds, time, effects).in_view(camera))

    def _draw_blurred_puffs(self, camera: Camera, time: float, effects: Effects) -> None:
        margin = round(DUST_MARGIN * camera.height)

        def make() -> BlurredLayer:
            sprites, (x, y), sides, alphas = self._swarm((self.puffs,), time, effects).in_view(camera)
            size = camera.width + 2 * margin, camera.height + 2 * margin
            return blurred_batch(size, sprites, (x + margin, y + margin), sides, alphas)

        layer, (x, y) = self._dust.layer(camera, time, make)
        shift = round(x) - margin, round(y) - margin
        self._display.blit_premultiplied((part, box.move(shift).topleft) for box, part in layer.bands if box)

    def _swarm(self, kinds: tuple[ParticleBuffer, ...], time: float, effects: Effects) -> _Swarm:
        """Return the particles of `kinds` as one swarm, so that each view culls and draws only one."""
        key = time, effects.share, [kind.added for kind in kinds]
        if kinds not in self._swarms or self._swarms[kinds][0] != key:
            swarms = []
            for kind in kinds:
                live = kind.live(time, effects.share)
                swarms.append(
                    self._dust_swarm(live, effects) if kind is self.puffs else self._stone_swarm(live)
                )
            self._swarms[kinds] = key, _Swarm(*map(np.concatenate, zip(*swarms, strict=True)))
        return self._swarms[kinds][1]

    def _dust_swarm(self, puffs: LiveParticles, effects: Effects) -> _Swarm:
        new, old = PUFF_WIDTHS_M
        spread = new + (old - new) * (puffs.seconds / PUFF_LIFE_S) ** 0.55
        # A puff fades as it spreads. At a lower quality there are fewer puffs, so each is more opaque.
        thickness = puffs.strength * (1 - puffs.age) ** 1.5 * (new / spread) ** 0.25
        risen = np.minimum(0.3 + puffs.seconds / PUFF_RISE_S, 1)
        alphas = PUFF_ALPHA / effects.share**0.4 * thickness * risen
        widths = spread * (0.7 + 0.55 * puffs.variety)
        blown = puffs._replace(x=puffs.x + WIND[0] * puffs.seconds, y=puffs.y + WIND[1] * puffs.seconds)
        return _swarm_of(self._sprites_of(self.puffs, particle_images.puffs), blown, widths, alphas)

    def _stone_swarm(self, flecks: LiveParticles) -> _Swarm:
        life_left = 1 - flecks.age
        # A stone looks largest at the top of its arc.
        widths = flecks.strength * (0.8 + 2.4 * flecks.age * life_left)
        sprites = self._sprites_of(self.flecks, particle_images.stones)
        return _swarm_of(sprites, flecks, widths, 1000 * life_left)

    def draw_over_cars(self, camera: Camera, time: float, effects: Effects) -> None:
        """Draw the sparks as streaks that fade from white to orange, with a flash at their source."""
        if not effects.flashes or time > self.sparks.last_dies:
            return
        heads = self.sparks.live(time, effects.share)
        if len(heads.x) == 0:
            return
        tails = self.sparks.live(time, effects.share, SPARK_TAIL_S)
        ends = np.stack(
            [*camera.project_all(tails.x, tails.y), *camera.project_all(heads.x, heads.y), heads.age]
        )
        for x0, y0, x1, y1, age in ends.T.tolist():
            half = 0.11 * camera.scale * (1 - 0.5 * age) / max(1.0, abs(complex(x1 - x0, y1 - y0)))
            dx, dy = (y0 - y1) * half, (x1 - x0) * half
            streak = [(x0, y0), (x1 + dx, y1 + dy), (x1 - dx, y1 - dy)]
            color = mix(_WHITE_HOT, _EMBER, clamp(1.4 * age))
            self._display.fill_convex(streak, color, round(255 * clamp(3 * (1 - age))))
        brightness = heads.strength[-1] * clamp(1 - 3 * heads.age[-1])
        self._flash.draw(
            camera.project(tails.x[-1], tails.y[-1]), camera.scale, alpha=round(255 * brightness)
        )
