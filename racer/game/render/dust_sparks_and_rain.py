"""Particle effects: dust and spray, thrown stones and snow, sparks and rain."""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import pygame

from racer.api import Color, Point, clamp
from racer.game.art.brush import mix
from racer.game.gfx.display import Display
from racer.game.render.camera import Camera

MAX_PUFFS, MAX_FLECKS, MAX_SPARKS = 90, 110, 60
PUFF_LIFE_S, FLECK_LIFE_S, SPARK_LIFE_S = 0.9, 0.42, 0.34
MIN_PUFF_ALPHA = 8.0
"""Of 255. Fainter ones cannot be seen, and are the largest and slowest to draw."""
SPARK_TAIL_S = 0.045
RAINDROPS, RAIN_FALL_S = 70, 0.22
_RAIN = (214, 230, 246)
_PUFF_PIXELS = 48
_WHITE_HOT, _EMBER = (255, 252, 214), (255, 110, 20)

_Puff = tuple[Point, float, int, Color]
"""Its middle and its width in pixels, its opacity and its colour."""


@dataclass(slots=True)
class Particle:
    """One particle. It slows to a stop over its life, so its position depends only on the time."""

    x: float
    y: float
    vx: float
    vy: float
    born: float
    strength: float
    color: Color

    def at(self, age: float, life_s: float) -> tuple[float, float]:
        """Its position, `age` of the way through its life."""
        drift = life_s * age * (1.0 - 0.5 * age)
        return self.x + self.vx * drift, self.y + self.vy * drift


class Particles:
    """The live particles, and their drawing.

    Append to `puffs`, `flecks` and `sparks`. When one is full, its oldest particle is dropped.
    """

    def __init__(self, display: Display) -> None:
        self._display = display
        self.puffs: deque[Particle] = deque(maxlen=MAX_PUFFS)
        self.flecks: deque[Particle] = deque(maxlen=MAX_FLECKS)
        self.sparks: deque[Particle] = deque(maxlen=MAX_SPARKS)
        self._cloud = display.picture(_cloud.__wrapped__(_PUFF_PIXELS, (255, 255, 255)))

    def clear(self) -> None:
        """Remove every particle."""
        for kind in (self.puffs, self.flecks, self.sparks):
            kind.clear()

    def draw_under_cars(self, camera: Camera, time: float) -> None:
        """Draw the dust and the stones."""
        display, scale, project = self._display, camera.scale, camera.project
        if display.software:
            display.blit_images(map(_sized_cloud, self._puffs(camera, time)))
        else:
            for (x, y), side, alpha, color in self._puffs(camera, time):
                display.draw(self._cloud, (x - side / 2, y - side / 2, side, side), alpha=alpha, tint=color)
        for fleck, age in _alive(self.flecks, time, FLECK_LIFE_S):
            # It looks largest at the top of its arc.
            side = clamp(fleck.strength * (0.7 + 2.4 * age * (1.0 - age)) * scale, 1.2, 99.0)
            x, y = project(*fleck.at(age, FLECK_LIFE_S))
            box = x - 0.5 * side, y - 0.5 * side, side, side
            display.fill(box, fleck.color, int(255.0 * clamp(3.0 - 3.0 * age)))

    def _puffs(self, camera: Camera, time: float) -> Iterator[_Puff]:
        """The visible puffs. When the queue is full, the oldest fade before they are dropped."""
        crowded = len(self.puffs) == MAX_PUFFS
        for order, (puff, age) in enumerate(_alive(self.puffs, time, PUFF_LIFE_S)):
            alpha = (
                170.0 * puff.strength * (1.0 - age) ** 1.3 * (order / 15 if crowded and order < 15 else 1.0)
            )
            if alpha > MIN_PUFF_ALPHA:
                side = (1.2 + 3.6 * age**0.7) * camera.scale
                yield camera.project(*puff.at(age, PUFF_LIFE_S)), side, int(alpha), puff.color

    def draw_over_cars(self, camera: Camera, time: float) -> None:
        """Draw the sparks, as streaks that cool."""
        for spark, age in _alive(self.sparks, time, SPARK_LIFE_S):
            x0, y0 = camera.project(*spark.at(max(0.0, age - 2 * SPARK_TAIL_S / SPARK_LIFE_S), SPARK_LIFE_S))
            x1, y1 = camera.project(*spark.at(age, SPARK_LIFE_S))
            half = 0.11 * camera.scale * (1 - 0.5 * age) / max(1.0, abs(complex(x1 - x0, y1 - y0)))
            dx, dy = (y0 - y1) * half, (x1 - x0) * half
            streak = [(x0, y0), (x1 + dx, y1 + dy), (x1 - dx, y1 - dy)]
            self._display.fill_convex(
                streak, mix(_WHITE_HOT, _EMBER, clamp(1.4 * age)), round(255 * clamp(3 * (1 - age)))
            )
            if age < 0.25:
                glow = camera.box(spark.x, spark.y, 1.6, 1.6)
                self._display.draw(self._cloud, glow, alpha=round(110 * spark.strength), tint=(255, 214, 120))

    def draw_rain(self, camera: Camera, time: float) -> None:
        """Streaks that each fall for a moment and then start elsewhere. Nothing is kept but the time."""
        for drop in range(RAINDROPS):
            fall, age = divmod(time / RAIN_FALL_S + drop / RAINDROPS, 1.0)
            # Irrational steps scatter the drops evenly, with no pattern to see.
            number = fall * RAINDROPS + drop
            x, y = camera.width * (number * 0.7548777 % 1), camera.height * (number * 0.5698403 % 1)
            dx, dy = -0.7 * camera.scale, 1.9 * camera.scale
            x, y = x + 3 * age * dx, y + 3 * (age - 0.5) * dy
            self._display.fill_convex([(x, y), (x + dx, y + dy), (x + dx + 2, y + dy)], _RAIN, 120)


@lru_cache(maxsize=200)
def _cloud(side: int, color: Color) -> pygame.Surface:
    across = np.linspace(-1, 1, side)
    image = pygame.Surface((side, side), pygame.SRCALPHA)
    image.fill((*color, 0))
    falloff = (1 - across[:, None] ** 2 - across**2).clip(0, 1) ** 1.5
    pygame.surfarray.pixels_alpha(image)[:] = (255 * falloff).astype(np.uint8)
    return image


def _sized_cloud(puff: _Puff) -> tuple[pygame.Surface, tuple[int, int]]:
    """An image that needs no scaling or tinting, and its corner. It is good until the next call."""
    (x, y), side, alpha, color = puff
    half = int(0.5 * side) + 1
    image = _cloud(2 * half, color)
    image.set_alpha(alpha)
    return image, (round(x) - half, round(y) - half)


def _alive(particles: deque[Particle], time: float, life_s: float) -> list[tuple[Particle, float]]:
    while particles and time - particles[0].born > life_s:
        particles.popleft()
    return [(particle, clamp((time - particle.born) / life_s)) for particle in particles]
