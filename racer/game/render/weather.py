"""Rain and falling snow. Both depend only on the time, so they look the same in a replay or a rewind."""

import numpy as np

from racer.game.art.particle_images import snowflake
from racer.game.gfx.display import Display
from racer.game.render.camera import Camera
from racer.game.render.effects_quality import Effects
from racer.game.render.particles import WIND
from racer.game.render.sprite import Sprite, SpriteBatch
from racer.game.render.wheel_effects import WET
from racer.track.level import Level

RAINDROPS = 70
RAIN_FALL_S = 0.22
MAX_FLAKES = 3400
"""Number of snowflakes per square of ground `SNOW_SQUARE_M` wide, in the heaviest snowfall."""
SNOW_SQUARE_M = 130.0
"""Side of the square over which the pattern of snowflakes repeats, in metres."""
SNOW_HEIGHT_M = 26.0
SNOW_FALL_S = 7.0
FLAKE_M = 0.36
GUST = 3.5
"""Drift speed of snow, as a multiple of the drift speed of dust near the ground."""
_RAIN = (214, 230, 246)


class Weather:
    """Draws a level's snowfall, and rain if the level's road is wet."""

    def __init__(self, display: Display, level: Level) -> None:
        self._display = display
        self._rains = level.main_surface == WET
        self._flakes = np.random.default_rng(0).random((3, round(MAX_FLAKES * level.landscape.snowfall)))
        self._drift = GUST * np.outer(WIND, 0.6 + 0.8 * self._flakes[2]) / SNOW_SQUARE_M
        """Each snowflake's velocity east and north, in units of `SNOW_SQUARE_M` per second."""
        self._flake = Sprite(display, snowflake(), 1)

    def draw(self, camera: Camera, time: float, effects: Effects) -> None:
        """Draw the rain and the snow, if there is any."""
        if self._rains:
            self._draw_rain(camera, time, round(RAINDROPS * effects.share))
        if self._flakes.size:
            self._draw_snow(camera, time, round(self._flakes.shape[1] * effects.share))

    def _draw_rain(self, camera: Camera, time: float, drops: int) -> None:
        """Draw the rain as streaks, each of which falls for a moment and then restarts elsewhere."""
        for drop in range(drops):
            fall, age = divmod(time / RAIN_FALL_S + drop / drops, 1.0)
            # Irrational steps scatter the drops evenly, with no pattern to see.
            number = fall * drops + drop
            x, y = camera.width * (number * 0.7548777 % 1), camera.height * (number * 0.5698403 % 1)
            dx, dy = -8 * camera.size_factor, 23 * camera.size_factor
            x, y = x + 3 * age * dx, y + 3 * (age - 0.5) * dy
            self._display.fill_convex([(x, y), (x + dx, y + dy), (x + dx + 2, y + dy)], _RAIN, 120)

    def _draw_snow(self, camera: Camera, time: float, count: int) -> None:
        """Draw the snowflakes in perspective: higher flakes look larger and pass faster than the ground."""
        middle = np.array(((camera.x,), (camera.y,)))
        squares = self._flakes[:2, :count] + time * self._drift[:, :count] - middle / SNOW_SQUARE_M
        x, y = camera.project_all(*(middle + SNOW_SQUARE_M * (squares - np.rint(squares))))
        near = np.flatnonzero(camera.shows(x, y, 4.0))
        # Each flake's height is a fraction of the fall, from 1 at the top to 0 at the ground.
        height = 97 * self._flakes[2, near] - time / SNOW_FALL_S
        height -= np.floor(height)
        growth = camera.growth(SNOW_HEIGHT_M * height)
        x, y = camera.lifted(x[near] + 0.4 * camera.scale * np.sin(40 * height), y[near], growth)
        seen = camera.shows(x, y, 4.0)
        alphas = 250 * (8 * np.minimum(height, 1 - height)).clip(0, 1).round(1)
        sides = (FLAKE_M * camera.scale * growth**1.6).clip(3)
        flakes = [self._flake] * int(seen.sum())
        boxes = np.array((x - sides / 2, y - sides / 2, sides))
        SpriteBatch(flakes, boxes[:, seen], alphas[seen]).draw(self._display)
