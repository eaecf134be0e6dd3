"""The NumPy image and grids of the ground tile that is being painted."""

from collections.abc import Sequence

import numpy as np
import pygame
from numpy.typing import NDArray

from racer.api import Color
from racer.game.art.brush import SUN
from racer.track.spline import Floats
from racer.track.terrain.chunk_baker import CHUNK_M, ChunkGrids

TILE_M = 16
INNER = np.s_[1:-1, 1:-1]
"""The NumPy slice that removes the one-node margin from around a ground tile's grid of values."""
WHOLE = np.s_[:, :]
"""The NumPy slice that picks every pixel of a tile."""
_RAMP_STEPS_PER_M = 64
_TEMPORARY_IMAGES = 24


def chunk_under(column: int, row: int) -> tuple[int, int]:
    """Return the column and row of the ground chunk that a tile lies on."""
    return column * TILE_M // CHUNK_M, row * TILE_M // CHUNK_M


def color_array(color: Color) -> Floats:
    """Return a colour as an array whose shape broadcasts over a tile's image."""
    return np.array(color, np.float32)[:, None, None]


def toward_sun(grid: Floats) -> Floats:
    """Return how much a grid's values rise per metre toward the sun. The grid's margin is removed."""
    east, north = grid[1:-1, 2:] - grid[1:-1, :-2], grid[2:, 1:-1] - grid[:-2, 1:-1]
    return np.asarray((east * SUN[0] + north * SUN[1]) / 2)


def _noise(size: int, blur: float, seed: int) -> Floats:
    """Return seamless noise with a standard deviation of 1, and features about `blur` pixels wide."""
    frequency = np.fft.fftfreq(size)
    keep = np.exp(-2 * (np.pi * blur) ** 2 * (frequency[:, None] ** 2 + frequency[None, :] ** 2))
    noise = np.fft.ifft2(np.fft.fft2(np.random.default_rng(seed).normal(size=(size, size))) * keep).real
    scaled: Floats = ((noise - noise.mean()) / noise.std()).astype(np.float32)
    return scaled


def _embossed(heights: Floats) -> Floats:
    """Return the sunlight on a seamless image of `heights`, with a standard deviation of 1."""
    east = np.roll(heights, -1, axis=1) - np.roll(heights, 1, axis=1)
    north = np.roll(heights, 1, axis=0) - np.roll(heights, -1, axis=0)
    light = -(east * SUN[0] + north * SUN[1])
    return np.asarray(light / light.std())


class Ramp:
    """A lookup table of values, such as colours, that change in steps with distance."""

    def __init__(self, steps: Sequence[tuple[float, Sequence[float]]], soft_m: float = 0.08) -> None:
        """Build the table from `steps`, a sequence of (start distance in metres, values) pairs.

        The first step also covers lower distances. Neighbouring steps blend over `soft_m` metres.
        """
        self._first = steps[0][0] - 1
        at = np.arange(self._first, steps[-1][0] + 1, 1 / _RAMP_STEPS_PER_M)
        knots = [start + side * soft_m / 2 for start, _ in steps[1:] for side in (-1, 1)]
        values = np.repeat([values for _, values in steps], 2, axis=0)[1:-1]
        self._table = np.array([np.interp(at, knots, column) for column in values.T], np.float32)

    def read(self, distance: Floats) -> Floats:
        """Look up every element of the array `distance`, and return the values found.

        The result stacks one array for each value in a step, such as red, green and blue.
        """
        index = ((distance - self._first) * _RAMP_STEPS_PER_M).astype(np.intp)
        return self._table.take(index, axis=1, mode="clip")


class TileBuffer:
    """One tile's image, with its terrain grids and the operations that paint on the image.

    The image is indexed `[colour, y, x]`, with north at the top. Grids are indexed `[y, x]`, south first,
    with nodes one metre apart.
    """

    def __init__(self, pixels_per_m: int) -> None:
        self._sharp = float(pixels_per_m)
        size = TILE_M * pixels_per_m
        self._size = size
        within = (np.arange(size) + 0.5) / pixels_per_m
        self.east = within.astype(np.float32)[None, :]
        """Distance of each pixel column from the tile's west edge, in metres."""
        self.north = within[::-1].astype(np.float32)[:, None]
        """Distance of each pixel row from the tile's south edge, in metres."""
        weights = np.maximum(0, 1 - np.abs(self.east - np.arange(TILE_M + 1)[:, None]))
        self._columns = weights.astype(np.float32)
        # Once glibc has freed a block of this size, it keeps twice as much for reuse. Otherwise it would
        # return each layer's temporary arrays to the system, and the next layer would fault them in again.
        np.empty(_TEMPORARY_IMAGES * size * size, np.float32)
        self.image: Floats = np.zeros((3, size, size), np.float32)
        self._change = np.zeros_like(self.image[0])
        self._rows = np.ascontiguousarray(self._columns.T[::-1])
        self.grain = _noise(size, 0.04 * pixels_per_m, 1)
        self.ragged = 0.8 * _noise(size, 0.55 * pixels_per_m, 2) + 0.4 * _noise(size, 0.14 * pixels_per_m, 3)
        self.clods = _embossed(_noise(size, 0.1 * pixels_per_m, 4))
        """The light and shade of lumpy earth, at each pixel."""
        pebbles = (_noise(size, 0.06 * pixels_per_m, 5) - 1.3).clip(0)
        self.stones = _embossed(pebbles) + 2 * pebbles
        """The light and shade of scattered stones, at each pixel."""

    def begin(self, column: int, row: int, grids: ChunkGrids) -> None:
        """Start a new tile. `grids` belongs to the terrain chunk that contains the tile."""
        west, south = column * TILE_M % CHUNK_M, row * TILE_M % CHUNK_M
        self.grids = grids
        self.snow: Floats | None = None
        """How much snow covers each pixel, from 0 to 1, or None if the tile has no snow.

        Layers that are painted after the snow read this.
        """
        self.nodes = np.s_[south + 1 : south + TILE_M + 2, west + 1 : west + TILE_M + 2]
        self.wide_nodes = np.s_[south : south + TILE_M + 3, west : west + TILE_M + 3]
        """The slice that picks this tile, plus a one-node margin, out of its terrain chunk's grids.

        The margin lets slopes match across the edges between tiles.
        """
        steps = np.arange(-1.0, TILE_M + 2)
        self.wide_x, self.wide_y = np.meshgrid(column * TILE_M + steps, row * TILE_M + steps)
        self.x, self.y = self.wide_x[INNER], self.wide_y[INNER]

    def upsample(self, grid: Floats) -> Floats:
        """Interpolate a grid with one value per metre, and return an array with one value per pixel."""
        values: Floats = self._rows @ grid.astype(np.float32) @ self._columns
        return values

    def inside(self, distance: Floats) -> Floats:
        """Return an opacity mask that is 1 where `distance` is negative, and 0 where it is positive.

        `distance` is each pixel's distance outside a shape, in metres. The edge is blended over one pixel.
        """
        coverage: Floats = distance * -self._sharp
        coverage += 0.5
        return coverage.clip(0, 1, out=coverage)

    def stripes(self, distance: Floats, period: float) -> Floats:
        """Return an opacity mask of stripes that repeat every `period`, and are half a `period` wide.

        `distance` is each grid node's position, measured across the stripes.
        """
        turns = self.upsample(distance / period - np.floor(distance[0, 0] / period))
        return self.inside((np.abs(turns - np.floor(turns) - 0.5) - 0.25) * period)

    def fill(self, dark: Floats, light: Floats, share: Floats | float) -> None:
        """Overwrite the image, with each pixel the fraction `share` of the way from `dark` to `light`."""
        np.multiply(light - dark, share, out=self.image)
        self.image += dark

    def window(self, wanted: NDArray[np.bool_]) -> tuple[slice, slice]:
        """Return the (rows, columns) of the smallest rectangle that holds every `wanted` pixel."""
        rows, columns = (np.flatnonzero(wanted.any(axis=axis)) for axis in (1, 0))
        if len(rows) == 0:
            return np.s_[:0, :0]
        return np.s_[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1]

    def blend(self, color: Floats, coverage: Floats, window: tuple[slice, slice] = WHOLE) -> None:
        """Blend `color` over a `window` of the image. `coverage` is each pixel's opacity, from 0 to 1."""
        for whole, value in zip(self.image, color, strict=True):
            channel = whole[window]
            change = np.subtract(value, channel, out=self._change[window])
            change *= coverage
            channel += change

    def finish(self) -> pygame.Surface:
        """Return the image as a pygame surface."""
        tile = pygame.Surface((self._size, self._size), depth=32)
        pixels = pygame.surfarray.pixels2d(tile).T.view(np.int32)
        red, green, blue = (channel.clip(0, 255, out=channel).astype(np.int32) for channel in self.image)
        pixels[:] = red << 16 | green << 8 | blue
        return tile
