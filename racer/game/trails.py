"""What sliding tyres leave behind: marks on the ground, and dust in the air."""

from collections import deque
from dataclasses import dataclass
from math import dist, hypot
from random import Random

import numpy as np
import pygame

from racer.api import Color, Point, clamp
from racer.game.camera import Camera
from racer.game.display import Display
from racer.game.tiles import Tiles
from racer.vehicle.wheeled import WheeledVehicle

MARK_STEP_M = 0.7
LONGEST_MARK_M = 6.0
"""A longer step is a rescue, not a slide."""
MOST_PUFFS = 90
PUFF_LIFE_S = 0.9
_PUFF_PIXELS = 48


@dataclass(slots=True)
class _Puff:
    x: float
    y: float
    vx: float
    vy: float
    born: float
    strength: float
    color: Color


class Trails:
    """It is fed by the race's ticks, so trails are the same at any frame rate."""

    def __init__(self, display: Display) -> None:
        self._display = display
        self._puffs: deque[_Puff] = deque(maxlen=MOST_PUFFS)
        self._last: dict[tuple[int, int], Point] = {}
        self._random = Random(0)
        across = np.linspace(-1, 1, _PUFF_PIXELS)
        image = pygame.Surface((_PUFF_PIXELS, _PUFF_PIXELS), pygame.SRCALPHA)
        image.fill((255, 255, 255, 0))
        falloff = (1 - np.hypot(across[:, None], across) ** 2).clip(0, 1) ** 1.5
        pygame.surfarray.pixels_alpha(image)[:] = (255 * falloff).astype(np.uint8)
        self._cloud = display.picture(image)

    def follow(self, car: int, vehicle: WheeledVehicle, tiles: Tiles, time: float, in_view: bool) -> None:
        """Look at one car's tyres."""
        speed = hypot(vehicle.vx, vehicle.vy)
        for index, wheel in enumerate(vehicle.wheels):
            surface = wheel.surface
            # Tarmac marks only past the tyre's peak. Loose ground shows any hard work.
            onset = max(1.2, speed * surface.peak_slip * (1.0 if surface.paved else 0.45))
            strength = clamp((wheel.sliding / onset - 1) / 2) if wheel.load else 0.0
            at = vehicle.wheel_place(wheel)
            last = self._last.get((car, index))
            if not strength:
                self._last.pop((car, index), None)
            elif last is None or dist(last, at) > LONGEST_MARK_M:
                self._last[car, index] = at
            elif dist(last, at) > MARK_STEP_M:
                tiles.mark((last, at, surface.mark, round(55 + 110 * strength)))
                self._last[car, index] = at
            dust = strength - 0.3 if surface.paved else strength + 0.45 * clamp(speed / 25) * (wheel.load > 0)
            if in_view and index > 1 and self._random.random() < 1.3 * dust:
                vx, vy = (0.3 * v + self._random.uniform(-1.6, 1.6) for v in (vehicle.vx, vehicle.vy))
                self._puffs.append(_Puff(*at, vx, vy, time, clamp(0.25 + dust), surface.dust))

    def draw(self, camera: Camera, time: float) -> None:
        """Draw the dust."""
        while self._puffs and time - self._puffs[0].born > PUFF_LIFE_S:
            self._puffs.popleft()
        crowded = len(self._puffs) == MOST_PUFFS
        for order, puff in enumerate(self._puffs):
            age = clamp((time - puff.born) / PUFF_LIFE_S)
            drift, size = PUFF_LIFE_S * age * (1 - age / 2), 1.2 + 3.6 * age**0.7
            alpha = 170 * puff.strength * (1 - age) ** 1.3 * (min(1.0, order / 15) if crowded else 1.0)
            box = camera.box(puff.x + puff.vx * drift, puff.y + puff.vy * drift, size, size)
            self._display.draw(self._cloud, box, alpha=round(alpha), tint=puff.color)
