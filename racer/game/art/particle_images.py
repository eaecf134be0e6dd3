"""The images of dust, stones, snowflakes and lights."""

import numpy as np
import pygame

from racer.api import Color
from racer.game.art.brush import SUN, WHITE, Brush, lit
from racer.track.spline import Floats, smoothstep

_LOBES = ((0.0, 0.0, 0.8), (0.38, 0.22, 0.56), (-0.36, 0.3, 0.5), (-0.2, -0.4, 0.54), (0.34, -0.32, 0.48))
"""The x, y and radius of each round lobe of a dust puff."""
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


def puff(color: Color) -> pygame.Surface:
    """Return an image of a puff of dust, lit on the side that faces the sun."""
    x, y = _square(48)
    lobes = [(1 - ((x - u) ** 2 + (y - v) ** 2) / r**2).clip(0) ** 1.5 for u, v, r in _LOBES]
    depth = np.sum(lobes, axis=0)
    light = 0.96 + 0.13 * (x * SUN[0] + y * SUN[1])
    return _image(light[..., None] * color, smoothstep(0.0, 1.1, depth))


def stone(color: Color) -> pygame.Surface:
    """Return an image of a stone or a clod of earth, with its shadow."""
    brush = Brush(1, 1, 12, color)
    brush.disc(0.12, -0.14, 0.34, lit(color, -0.45))
    brush.disc(-0.06, 0.06, 0.38, color)
    return brush.finish()


def snowflake() -> pygame.Surface:
    """Return an image of a soft snowflake. A grey rim makes the flake visible against snow."""
    radius = np.hypot(*_square(16))
    rim = smoothstep(0.45, 0.8, radius)[..., None]
    return _image(WHITE - rim * (90, 72, 44), 1 - smoothstep(0.5, 1.0, radius))


def glow(color: Color) -> pygame.Surface:
    """Return an image of a lamp's halo, with a white centre."""
    fall = (1 - np.hypot(*_square(32))).clip(0)
    return _image(color + (255 - np.array(color)) * fall[..., None] ** 4, 1.3 * fall**2)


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
