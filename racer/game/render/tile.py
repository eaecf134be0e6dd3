"""One baked tile of ground, and the scaled copies of tiles that are drawn when there is no GPU."""

from dataclasses import dataclass, field
from math import copysign, inf
from typing import NamedTuple

import pygame

from racer.game.gfx.display import Picture
from racer.game.render.tile_baker import Key

SIZE_TOLERANCE = 0.035
"""Fraction by which a tile's scaled copy may be the wrong size before it is remade."""
MAX_COPIES_PER_FRAME = 2
"""Number of tiles that a frame rescales, unless the camera has jumped. The rest are stretched meanwhile."""
LARGE_SIDE = 600
"""Width in pixels above which a frame rescales only one tile."""
JUMP_MISFIT = 0.25
"""If most copies are missing or the wrong size by this fraction, the camera has jumped."""
ZOOM_LEAD = 0.025
"""Fraction by which a tile is rescaled beyond the size needed while the camera zooms, so that it lasts."""


@dataclass
class Tile:
    """A tile's image, with its texture and a record of what has changed on it."""

    image: pygame.Surface
    picture: Picture | None = None
    """The tile's texture, or None. Tiles far from view give theirs up, which halves their memory use."""
    unshown: pygame.Rect | None = None
    """The area of `image` with new skid marks that are not on screen yet, or None if there are none."""
    version: object = field(default_factory=object)
    """A token that is replaced when new skid marks are to be shown, which marks older copies as stale."""
    change: tuple[object, pygame.Rect] | None = None
    """The tile's previous `version` token, and the area of `image` that has changed since then."""
    uploaded_version: object = None
    """The version of the tile that was last uploaded to `picture`."""
    wanted_in_plan: int = 0
    """The number of the cache's latest plan in which a camera could soon see the tile."""

    def note_marks(self, area: pygame.Rect) -> None:
        """Note that skid marks have been drawn on an `area` of the image."""
        if area:
            self.unshown = area.union(self.unshown) if self.unshown else area

    def show_marks(self) -> None:
        """Make a new version of the tile, which has the marks that were not on screen yet."""
        if self.unshown:
            self.change = self.version, self.unshown
            self.unshown = None
            self.version = object()


class _Copy(NamedTuple):
    image: pygame.Surface
    version: object


class ScaledTiles:
    """Copies of the tiles in one camera's view, at about the size at which they are shown."""

    def __init__(self) -> None:
        self._copies: dict[Key, _Copy] = {}

    def fitted(self, tiles: dict[Key, Tile], side: int) -> dict[Key, pygame.Surface]:
        """Return the image to draw for each tile, in a frame that shows tiles `side` pixels wide."""
        self._copies = {key: copy for key, tile in tiles.items() if (copy := self._updated(key, tile))}
        misfits = dict.fromkeys(tiles, inf)
        for key, copy in self._copies.items():
            misfits[key] = abs(copy.image.width / side - 1)
        worst_first = sorted(misfits, key=misfits.__getitem__, reverse=True)
        has_jumped = misfits[worst_first[len(tiles) // 2]] > JUMP_MISFIT
        allowed = 1 if side > LARGE_SIDE else MAX_COPIES_PER_FRAME
        for key in worst_first if has_jumped else worst_first[:allowed]:
            if misfits[key] <= SIZE_TOLERANCE:
                break
            width = side
            if misfits[key] < JUMP_MISFIT:
                width = round(side * (1 + copysign(ZOOM_LEAD, side - self._copies[key].image.width)))
            image = pygame.transform.smoothscale(tiles[key].image, (width, width))
            self._copies[key] = _Copy(image, tiles[key].version)
        return {key: self._copies.get(key, tile).image for key, tile in tiles.items()}

    def _updated(self, key: Key, tile: Tile) -> _Copy | None:
        """Return the last frame's copy of a tile with any new skid marks added, or None if there is none."""
        copy = self._copies.get(key)
        if copy is None or copy.version is tile.version:
            return copy
        if tile.change is None or copy.version is not tile.change[0]:
            return None
        _rescale_part(tile.image, copy.image, tile.change[1])
        return _Copy(copy.image, tile.version)


def _rescale_part(image: pygame.Surface, copy: pygame.Surface, part: pygame.Rect) -> None:
    """Update `copy`, a scaled copy of the square `image`, where the rectangle `part` has changed."""
    zoom = copy.width / image.width
    left, top, right, bottom = (round(zoom * edge) for edge in (*part.topleft, *part.bottomright))
    box = pygame.Rect(left, top, right - left, bottom - top).inflate(2, 2).clip(copy.get_rect())
    left, top, right, bottom = (round(edge / zoom) for edge in (*box.topleft, *box.bottomright))
    if source := pygame.Rect(left, top, right - left, bottom - top):
        copy.blit(pygame.transform.smoothscale(image.subsurface(source), box.size), box)
