"""The images of dust, stones, snowflakes and lights."""

from functools import cache
from math import cos, sin
from random import Random

import numpy as np
import pygame

from racer.api import Color
from racer.game.art.brush import SUN, WHITE, Brush, lit
from racer.track.spline import Floats, smoothstep

PUFF_SHAPES = 3
"""Number of different shapes of dust puff."""
_PUFF_PIXELS = 64
_PUFF_LOBES = 11
_PUFF_SHADE = (0.67, 0.68, 0.75)
"""The fractions of red, green and blue that remain on the shaded side of a dust puff."""
_TAIL_LIGHT = (255, 30, 20)
_TAIL_LENS = (255, 130, 100)
TAIL_GLOW_AHEAD_M = 0.16
"""Length of the tail lamps' image that lies ahead of the middle of the lamps, in metres."""
BEAM_M = (38.0, 26.0)
"""Length and width of the image of a car's headlight beam, in metres."""
BEAM_BEHIND_M = 6.0
"""Length of the headlight beam's image that lies behind the car, in metres."""


def _image(colors: Floats, opacity: Floats) -> pygame.Surface:
    """Return an image made from arrays of colour and opacity, which are indexed `[x, y]`."""
    image = pygame.Surface(opacity.shape, pygame.SRCALPHA)
    pygame.surfarray.pixels3d(image)[:] = colors.clip(0, 255)
    pygame.surfarray.pixels_alpha(image)[:] = 255 * opacity.clip(0, 1)
    return image


def _square(side: int) -> tuple[Floats, Floats]:
    across = np.linspace(-1, 1, side)
    return across[:, None], -across[None, :]


@cache
def _billows(shape: int) -> tuple[Floats, Floats]:
    """Return the (sunlight, opacity) of each pixel of a dust puff, both from 0 to 1.

    The puff is a heap of round lobes, which is lit as a solid would be, and thins out at its edge.
    """
    x, y = _square(_PUFF_PIXELS)
    random = Random(shape)
    lobes = [(0.0, 0.0, 0.66)]
    for lobe in range(_PUFF_LOBES):
        angle = 2.4 * lobe + random.uniform(-0.5, 0.5)
        radius = random.uniform(0.26, 0.46)
        out = random.uniform(0.65, 1.0) * (0.98 - radius)
        lobes.append((out * cos(angle), out * sin(angle), radius))
    domes = np.array([r * (1 - ((x - u) ** 2 + (y - v) ** 2) / r**2).clip(0) ** 1.5 for u, v, r in lobes])
    height = (domes**3).sum(axis=0) ** (1 / 3)
    east, south = np.gradient(height, 2 / _PUFF_PIXELS)
    facing = south * SUN[1] - east * SUN[0]
    sunlight = 0.62 + 0.34 * facing + 0.5 * (x * SUN[0] + y * SUN[1])
    return sunlight.clip(0, 1), smoothstep(0.0, 0.42, domes.sum(axis=0))


def puffs(color: Color) -> list[pygame.Surface]:
    """Return an image of each shape of dust puff, lit on the side that faces the sun."""
    # Light that scatters through dust takes more of its hue, so the shaded side is more saturated.
    shade = np.multiply(color, _PUFF_SHADE) * np.divide(color, max(color)) ** 2
    light = 1.07 * np.array(color)
    shapes = map(_billows, range(PUFF_SHAPES))
    return [_image(shade + (light - shade) * sunlight[..., None], opacity) for sunlight, opacity in shapes]


def stones(color: Color) -> list[pygame.Surface]:
    """Return an image of each shape of stone or clod of earth, with its shadow. There is one shape."""
    brush = Brush(1, 1, 12, color)
    brush.disc(0.12, -0.14, 0.34, lit(color, -0.45))
    brush.disc(-0.06, 0.06, 0.38, color)
    return [brush.finish()]


def snowflake() -> pygame.Surface:
    """Return an image of a soft snowflake. A grey rim makes the flake visible against snow."""
    radius = np.hypot(*_square(16))
    rim = smoothstep(0.45, 0.8, radius)[..., None]
    return _image(WHITE - rim * (90, 72, 44), 1 - smoothstep(0.5, 1.0, radius))


def glow(color: Color) -> pygame.Surface:
    """Return an image of a lamp's halo, with a white centre."""
    fall = (1 - np.hypot(*_square(32))).clip(0)
    return _image(color + (255 - np.array(color)) * fall[..., None] ** 4, 1.3 * fall**2)


def tail_glow(apart_m: float, reach_m: float, pixels_per_m: float) -> pygame.Surface:
    """Return an image of the two lit tail lamps of a car that points right.

    The lamps are `apart_m` metres apart. Their light spills `reach_m` metres backwards, away from the car.
    """
    half_width = apart_m / 2 + 0.7 * reach_m
    x = np.linspace(-reach_m, TAIL_GLOW_AHEAD_M, round((reach_m + TAIL_GLOW_AHEAD_M) * pixels_per_m))[:, None]
    y = np.abs(np.linspace(-half_width, half_width, round(2 * half_width * pixels_per_m)))[None, :]
    aside = y - apart_m / 2
    lens = 1 - smoothstep(0.5, 1.2, np.hypot(x / 0.11, aside / 0.27))
    spill = (1 - np.hypot(x, aside / 0.7) / reach_m).clip(0) ** 1.5 * (1 - smoothstep(-0.05, 0.12, x))
    colors = _TAIL_LIGHT + lens[..., None] ** 2 * np.subtract(_TAIL_LENS, _TAIL_LIGHT)
    return _image(colors, lens + 0.85 * spill)


def _light(ambient: Color, color: Color, strength: Floats) -> pygame.Surface:
    return _image(ambient + strength[..., None] * np.subtract(color, ambient), np.ones_like(strength))


def light_pool(ambient: Color, color: Color) -> pygame.Surface:
    """Return an image of the light on the ground around a lamp, fading from `color` to `ambient`."""
    return _light(ambient, color, 1 - smoothstep(0.1, 1.0, np.hypot(*_square(128))))


def headlight_beam(ambient: Color, color: Color, pixels_per_m: float) -> pygame.Surface:
    """Return an image of the light from a car that points right.

    Besides the beam, a little light surrounds the car so that the car itself can be seen.
    """
    length, width = BEAM_M
    x = np.linspace(-BEAM_BEHIND_M, length - BEAM_BEHIND_M, round(length * pixels_per_m))[:, None]
    y = np.linspace(-width / 2, width / 2, round(width * pixels_per_m))[None, :]
    spread = np.abs(y) / (0.9 + 0.38 * (x - 1.5).clip(0))
    reach = 1 - smoothstep(6.0, length - BEAM_BEHIND_M, np.hypot(x, y))
    beam = smoothstep(1.0, 2.6, x) * reach * (1 - smoothstep(0.45, 1.1, spread))
    near = 0.75 * (1 - smoothstep(1.5, BEAM_BEHIND_M, np.hypot(x, 1.25 * y)))
    return _light(ambient, color, np.maximum(beam, near))
