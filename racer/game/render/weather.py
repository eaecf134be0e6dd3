"""Rain and falling snow. Both depend only on the time, so they look the same in a replay or a rewind."""

import numpy as np

from racer.game.art.particle_images import snowflake
from racer.game.gfx.display import Display
from racer.game.render.camera import Camera
from racer.game.render.effects_quality import Effects
from racer.game.render.particles import WIND
from racer.game.render.sprite import Sprite
from racer.game.render.sprite_field import SpriteField, raised_terms
from racer.game.render.wheel_effects import WET
from racer.track.level import Level
from racer.track.spline import Floats

RAINDROPS = 70
RAIN_FALL_S = 0.22
MAX_FLAKES = 3400
"""Number of snowflakes per square of ground `SNOW_SQUARE_M` wide, in the heaviest snowfall."""
SNOW_SQUARE_M = 130.0
"""Side of the square over which the pattern of snowflakes repeats, in metres."""
SNOW_HEIGHT_M = 26.0
SNOW_FALL_S = 7.0
FLAKE_M = 0.36
MIN_FLAKE_PIXELS = 3.0
SWAY_M = 0.4
GUST = 3.5
"""Drift speed of snow, as a multiple of the drift speed of dust near the ground."""
_RAIN = (214, 230, 246)
_FALL_STEPS = 2048


def _flake_by_step() -> Floats:
    """Return a snowflake's height, sway east and opacity, with a column for each step of its fall."""
    to_fall = 1 - np.arange(_FALL_STEPS) / _FALL_STEPS
    alphas = 250 * (8 * np.minimum(to_fall, 1 - to_fall)).clip(0, 1).round(1)
    return np.array((SNOW_HEIGHT_M * to_fall, SWAY_M * np.sin(40 * to_fall), alphas))


_FLAKE_BY_STEP = _flake_by_step()


class Weather:
    """Draws a level's snowfall, and rain if the level's road is wet."""

    def __init__(self, display: Display, level: Level) -> None:
        self._display = display
        self._rains = level.main_surface == WET
        count = round(MAX_FLAKES * level.landscape.snowfall)
        east, north, variety = np.random.default_rng(0).random((3, count))
        self._starts = np.array((east, north))
        """Each snowflake's place at time 0, in units of `SNOW_SQUARE_M`."""
        self._drift = GUST * np.outer(WIND, 0.6 + 0.8 * variety) / SNOW_SQUARE_M
        """Each snowflake's velocity east and north, in units of `SNOW_SQUARE_M` per second."""
        self._first_steps = (-97 * variety % 1 * _FALL_STEPS).astype(int)
        self._sprites = np.full(count, Sprite(display, snowflake(), 1), object)

    def draw(self, camera: Camera, time: float, effects: Effects) -> None:
        """Draw the rain and the snow, if there is any."""
        if self._rains:
            self._draw_rain(camera, time, round(RAINDROPS * effects.share))
        if self._sprites.size:
            self._draw_snow(camera, time, round(self._sprites.size * effects.share))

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
        middle = np.array(((camera.x,), (camera.y,))) / SNOW_SQUARE_M
        offsets = time * self._drift[:, :count]
        offsets += self._starts[:, :count]
        offsets -= middle
        offsets -= np.rint(offsets)
        # A flake leans away from the eye, so it can be seen only if the ground below it is.
        _, _, east, north = camera.bounds(SWAY_M + FLAKE_M)
        across, up = abs(offsets)
        is_near = (across < (east - camera.x) / SNOW_SQUARE_M) & (up < (north - camera.y) / SNOW_SQUARE_M)
        near = is_near.nonzero()[0]
        x, y = SNOW_SQUARE_M * (middle + offsets.take(near, axis=1))
        steps = self._first_steps.take(near) + int(time / SNOW_FALL_S % 1 * _FALL_STEPS)
        heights_m, sway_m, alphas = _FLAKE_BY_STEP.take(steps, axis=1, mode="wrap")
        # Near flakes are enlarged beyond what perspective gives them, so that they stand out.
        foot_m = max(FLAKE_M, MIN_FLAKE_PIXELS / camera.scale)
        top_m = foot_m * camera.growth(SNOW_HEIGHT_M) ** 0.6
        widths_m = foot_m + (top_m - foot_m) / SNOW_HEIGHT_M * heights_m
        flakes = SpriteField(self._sprites, raised_terms(x + sway_m, y, widths_m, heights_m), alphas)
        flakes.in_view(camera).draw(self._display)
