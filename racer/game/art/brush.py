"""Antialiased drawing of small sprites, in metres, and colour helpers."""

from collections.abc import Sequence

import pygame
from shapely import Geometry, Polygon, get_coordinates, get_parts

from racer.api import Color, Point

OVERSAMPLE = 3
SUN = (-0.62, 0.78)
"""Toward the sun, east and north."""
SHADOW = (12, 22, 38)
WHITE, BLACK = (255, 255, 255), (0, 0, 0)


def mix(one: Color, other: Color, share: float) -> Color:
    """`one`, moved `share` of the way to `other`."""
    red, green, blue = (round(a + (b - a) * share) for a, b in zip(one, other, strict=True))
    return red, green, blue


def lit(color: Color, light: float) -> Color:
    """A colour in warm sun (above 0) or cool shade (below)."""
    return mix(color, (255, 250, 190), light) if light > 0 else mix(color, SHADOW, -light)


class Brush:
    """A transparent canvas `width` by `height` metres, with the origin in the middle and y up."""

    def __init__(self, width: float, height: float, pixels_per_m: float, edge: Color = BLACK) -> None:
        self._size = (max(2, round(width * pixels_per_m)), max(2, round(height * pixels_per_m)))
        self._scale = pixels_per_m * OVERSAMPLE
        self._image = pygame.Surface([side * OVERSAMPLE for side in self._size], pygame.SRCALPHA)
        # Scaling down blends the colour of transparent pixels into the outline.
        self._image.fill((*edge, 0))

    def _at(self, x: float, y: float) -> Point:
        return self._image.width / 2 + x * self._scale, self._image.height / 2 - y * self._scale

    def polygon(self, points: Sequence[Point], color: Color) -> None:
        """A filled shape."""
        pygame.draw.polygon(self._image, color, [self._at(*point) for point in points])

    def mirrored(self, points: Sequence[Point], color: Color) -> None:
        """A shape from its upper half."""
        self.polygon([*points, *((x, -y) for x, y in reversed(points))], color)

    def pair(self, points: Sequence[Point], color: Color) -> None:
        """A shape, and its mirror image across the x axis."""
        self.polygon(points, color)
        self.polygon([(x, -y) for x, y in points], color)

    def area(self, shape: Geometry, color: Color) -> None:
        """Each polygon of a geometry, with any holes filled."""
        for part in get_parts(shape):
            if isinstance(part, Polygon) and not part.is_empty:
                self.polygon([(x, y) for x, y in get_coordinates(part.exterior).tolist()], color)

    def disc(self, x: float, y: float, radius: float, color: Color) -> None:
        """A filled circle."""
        pygame.draw.circle(self._image, color, self._at(x, y), radius * self._scale)

    def rect(
        self, x: float, y: float, width: float, height: float, color: Color, corner: float = 0.0
    ) -> None:
        """A filled rectangle about a point."""
        box = (
            *self._at(x - width / 2, y + height / 2),
            max(1, width * self._scale),
            max(1, height * self._scale),
        )
        pygame.draw.rect(self._image, color, box, border_radius=round(corner * self._scale))

    def finish(self) -> pygame.Surface:
        """The image, scaled down to its final size."""
        return pygame.transform.smoothscale(self._image, self._size)


def shadow_of(image: pygame.Surface, blur: int, darkness: int) -> pygame.Surface:
    """A soft silhouette, larger by twice `blur` on each side."""
    shape = pygame.Surface((image.width + 4 * blur, image.height + 4 * blur), pygame.SRCALPHA)
    shape.blit(image, (2 * blur, 2 * blur))
    shape.fill((0, 0, 0, darkness), special_flags=pygame.BLEND_RGBA_MULT)
    shape.fill((*SHADOW, 0), special_flags=pygame.BLEND_RGBA_ADD)
    return pygame.transform.box_blur(shape, blur)
