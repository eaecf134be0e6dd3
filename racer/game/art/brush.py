"""Antialiased drawing of small sprites, in metres, and colour helpers."""

from collections.abc import Sequence

import pygame
from shapely import Geometry, Polygon, get_coordinates, get_parts

from racer.api import Color, Point

OVERSAMPLE = 3
SUN = (-0.62, 0.78)
"""The direction toward the sun, as (east, north)."""
SHADOW = (12, 22, 38)
WHITE = (255, 255, 255)
BLACK = (0, 0, 0)


def mix(one: Color, other: Color, share: float) -> Color:
    """Return the colour that is the fraction `share` of the way from `one` to `other`."""
    red, green, blue = one
    return (
        round(red + (other[0] - red) * share),
        round(green + (other[1] - green) * share),
        round(blue + (other[2] - blue) * share),
    )


def lit(color: Color, light: float) -> Color:
    """Return `color` tinted by warm sunlight if `light` is positive, or by cool shade if negative.

    `light` is from -1 to 1, and 0 leaves the colour unchanged.
    """
    return mix(color, (255, 250, 190), light) if light > 0 else mix(color, SHADOW, -light)


class Brush:
    """A transparent canvas `width` by `height` metres, with the origin in the centre and y up."""

    def __init__(self, width: float, height: float, pixels_per_m: float, edge: Color = BLACK) -> None:
        self._size = (max(2, round(width * pixels_per_m)), max(2, round(height * pixels_per_m)))
        self._scale = pixels_per_m * OVERSAMPLE
        self._image = pygame.Surface([side * OVERSAMPLE for side in self._size], pygame.SRCALPHA)
        # Scaling down blends the colour of transparent pixels into the outline.
        self._image.fill((*edge, 0))

    def _at(self, x: float, y: float) -> Point:
        return self._image.width / 2 + x * self._scale, self._image.height / 2 - y * self._scale

    def polygon(self, points: Sequence[Point], color: Color) -> None:
        """Draw a filled polygon."""
        pygame.draw.polygon(self._image, color, [self._at(*point) for point in points])

    def mirrored(self, points: Sequence[Point], color: Color) -> None:
        """Draw a filled polygon that is symmetric about the x axis. `points` is the upper half."""
        self.polygon([*points, *((x, -y) for x, y in reversed(points))], color)

    def pair(self, points: Sequence[Point], color: Color) -> None:
        """Draw a filled polygon, and its mirror image across the x axis."""
        self.polygon(points, color)
        self.polygon([(x, -y) for x, y in points], color)

    def area(self, shape: Geometry, color: Color) -> None:
        """Draw each polygon of a Shapely geometry, with any holes filled."""
        for part in get_parts(shape):
            if isinstance(part, Polygon) and not part.is_empty:
                self.polygon([(x, y) for x, y in get_coordinates(part.exterior).tolist()], color)

    def disc(self, x: float, y: float, radius: float, color: Color) -> None:
        """Draw a filled circle."""
        pygame.draw.circle(self._image, color, self._at(x, y), radius * self._scale)

    def rect(
        self, x: float, y: float, width: float, height: float, color: Color, corner: float = 0.0
    ) -> None:
        """Draw a filled rectangle centred on (x, y). `corner` is the radius of its corners."""
        box = (
            *self._at(x - width / 2, y + height / 2),
            max(1, width * self._scale),
            max(1, height * self._scale),
        )
        pygame.draw.rect(self._image, color, box, border_radius=round(corner * self._scale))

    def finish(self) -> pygame.Surface:
        """Return the image, scaled down to its final size."""
        return pygame.transform.smoothscale(self._image, self._size)


def shadow_of(image: pygame.Surface, blur: int, darkness: int) -> pygame.Surface:
    """Return a blurred silhouette of `image`, with opacity `darkness` and a margin of `2 * blur` pixels."""
    shape = pygame.Surface((image.width + 4 * blur, image.height + 4 * blur), pygame.SRCALPHA)
    shape.blit(image, (2 * blur, 2 * blur))
    shape.fill((0, 0, 0, darkness), special_flags=pygame.BLEND_RGBA_MULT)
    shape.fill((*SHADOW, 0), special_flags=pygame.BLEND_RGBA_ADD)
    return pygame.transform.box_blur(shape, blur)
