"""Paints one tile of bare ground from the level's survey."""

import numpy as np
import pygame

from racer.api import Color
from racer.game.art.brush import SUN
from racer.track.level import Level
from racer.track.relief import waves
from racer.track.spline import Floats, smooth, smoothstep, stretch
from racer.track.surfaces import rgb, surfaces
from racer.track.survey import SQUARE_M, Survey

TILE_M = 16
KERB_RADIUS_M = 75.0
"""Paved corners tighter than this have kerbs."""
HILL_CONTRAST, CREST_CONTRAST = 1.25, 1.5
BRIGHTEST_SUN, DEEPEST_SHADE = 0.18, 0.32
_WEAR_REACH_M = 32.0
_WEAR_STEPS_PER_M = 32
_PAINT, _KERB = (236, 236, 228), (212, 62, 52)


def _column(color: Color) -> Floats:
    return np.array(color, np.float32)[:, None, None]


def _noise(size: int, blur: float, seed: int) -> Floats:
    """Noise that tiles, with a deviation of 1 and features about `blur` pixels wide."""
    frequency = np.fft.fftfreq(size)
    keep = np.exp(-2 * (np.pi * blur) ** 2 * (frequency[:, None] ** 2 + frequency[None, :] ** 2))
    noise = np.fft.ifft2(np.fft.fft2(np.random.default_rng(seed).normal(size=(size, size))) * keep).real
    scaled: Floats = ((noise - noise.mean()) / noise.std()).astype(np.float32)
    return scaled


def _wear() -> Floats:
    """Brightness across a road, about its racing line: two worn tracks among fine streaks."""
    across = np.arange(-_WEAR_REACH_M, _WEAR_REACH_M, 1 / _WEAR_STEPS_PER_M)
    streaks = smooth(np.random.default_rng(5).normal(size=len(across)), 3, True)
    tracks = np.exp(-(((np.abs(across) - 0.85) / 0.5) ** 2)) + 0.7 * np.exp(-((across / 2.8) ** 2))
    return np.asarray(0.022 * streaks / streaks.std() - 0.062 * tracks, np.float32)


class GroundPainter:
    """Images are `[colour, y, x]` with north at the top."""

    def __init__(self, level: Level, pixels_per_m: int) -> None:
        self._level = level
        self._sharp = float(pixels_per_m)
        self._size = size = TILE_M * pixels_per_m
        self._within = (np.arange(size) + 0.5) / pixels_per_m
        self._grain = _noise(size, 0.04 * pixels_per_m, 1)
        self._ragged = 0.8 * _noise(size, 0.55 * pixels_per_m, 2) + 0.4 * _noise(size, 0.14 * pixels_per_m, 3)
        self._wear = _wear()
        self._colors = np.array([surface.color for surface in surfaces().values()], np.float32)
        self._paved = np.array([surface.paved for surface in surfaces().values()], np.float32)
        roads = level.ground.surveyor.roads
        if roads:
            self._line = np.concatenate([road.line for road in roads])
            self._line_slope = np.concatenate([np.gradient(road.line) / road.step for road in roads])
            bends = np.concatenate([smooth(road.curvature, 3, road.closed) for road in roads])
            self._bend = (bends * KERB_RADIUS_M).astype(np.float32)

    def paint(self, column: int, row: int) -> pygame.Surface:
        """The tile whose south-west corner is `TILE_M` times `(column, row)`."""
        (square_x, west), (square_y, south) = (
            divmod(column * TILE_M, SQUARE_M),
            divmod(row * TILE_M, SQUARE_M),
        )
        survey = self._level.ground.square(square_x, square_y).survey
        self._nodes = np.s_[south + 1 : south + TILE_M + 2, west + 1 : west + TILE_M + 2]
        steps = np.arange(TILE_M + 1.0)
        x, y = np.meshgrid(column * TILE_M + steps, row * TILE_M + steps)
        image = self._wild(x, y)
        if survey.edge[self._nodes].min() < 3:
            self._road(image, survey, x, y)
        for surface, distance in survey.patches:
            if distance[self._nodes].min() < 1:
                edge = self._fine(distance[self._nodes]) + (0 if surface.paved else 0.1) * self._ragged
                worn = 3 * (self._fine(waves(x, y, 0.07, 6.0)) + 0.03 * self._ragged)
                mottle = 0.05 * (self._inside(worn + 1) - self._inside(1.2 - worn))
                mottle += (0.006 if surface.paved else 0.016) * self._ragged
                self._lay(image, _column(surface.color) * (1 + mottle), self._inside(edge))

        image *= self._fine(self._light(survey.height)) + 0.016 * self._grain
        pixels = np.empty((self._size, self._size, 4), np.uint8)
        for channel in range(3):
            pixels[..., 2 - channel] = image[channel].clip(0, 255)
        pixels[..., 3] = 255
        tile = pygame.Surface((self._size, self._size), depth=32)
        tile.get_buffer().write(pixels.tobytes())
        return tile

    def _light(self, height: Floats) -> Floats:
        """Slopes that face the sun are brighter, and so are crests, whichever way they run."""
        north, east = np.asarray(np.gradient(height))
        crest = 4 * height - sum(np.roll(height, step, axis) for step in (-1, 1) for axis in (0, 1))
        facing = HILL_CONTRAST * -(east * SUN[0] + north * SUN[1]) + CREST_CONTRAST * crest
        swing = np.tanh(facing[self._nodes] / DEEPEST_SHADE)
        return np.asarray(1 + swing * np.where(swing > 0, BRIGHTEST_SUN, DEEPEST_SHADE))

    def _fine(self, grid: Floats) -> Floats:
        """A value at each pixel, from one at each metre."""
        return stretch(grid.astype(np.float32), self._within[::-1], self._within)

    def _inside(self, distance: Floats) -> Floats:
        """Coverage, with a one-pixel edge, where `distance` is negative."""
        coverage: Floats = (0.5 - distance * self._sharp).clip(0, 1)
        return coverage

    @staticmethod
    def _lay(image: Floats, color: Floats, coverage: Floats) -> None:
        image += (color - image) * coverage

    def _wild(self, x: Floats, y: Floats) -> Floats:
        """Open country, in broad flat tones."""
        level = self._level
        if level.ground.wild.id == level.landscape.ground:
            dark, light = (_column(rgb(color)) for color in level.landscape.ground_colors)
        else:
            dark, light = (_column(level.ground.wild.color) * share for share in (0.96, 1.04))
        tone = self._fine(waves(x, y, 0.33, 1.0) + 0.3 * waves(x, y, 0.08, 2.0))
        patchy = 3 * (tone + 0.014 * self._ragged)
        bands = self._inside(-patchy - 1.0) + self._inside(-patchy + 0.1) + self._inside(-patchy + 1.2)
        image: Floats = dark + (light - dark) * (0.2 + 0.19 * bands + 0.14 * tone)
        return image

    def _road(self, image: Floats, survey: Survey, x: Floats, y: Floats) -> None:
        nodes, column = self._nodes, self._level.ground.surveyor.column
        sample, offset, along = survey.sample[nodes], survey.offset[nodes], survey.along[nodes]
        kinds = column("surface").take(sample).astype(int)
        edge, paved = self._fine(survey.edge[nodes]), self._fine(self._paved[kinds])
        shoulder = edge - 1.1 + 0.16 * self._ragged
        self._lay(image, _column(rgb(self._level.landscape.shoulder_color)), 0.85 * self._inside(shoulder))

        line = self._line[sample] + self._line_slope[sample] * (along - column("s")[sample])
        steps = self._fine((offset - line + _WEAR_REACH_M) * _WEAR_STEPS_PER_M).astype(np.int32)
        strength = self._fine((1.0 + 0.45 * waves(x, y, 0.2, 3.0)) * (1.25 - 0.45 * self._paved[kinds]))
        loose = 1 - paved
        # Loose stones are swept to the edges, where they lie paler.
        bright = 1 + self._wear.take(steps, mode="clip") * strength
        bright += loose * (0.014 * self._grain + 0.07 * (edge / 1.6 + 1).clip(0, 1))
        if kinds.min() == kinds.max():
            color = self._colors[kinds[0, 0]][:, None, None]
        else:
            color = np.stack([self._fine(self._colors[kinds, channel]) for channel in range(3)])
        self._lay(image, color * bright, self._inside(edge + 0.09 * loose * self._ragged))
        if self._paved[kinds].any():
            self._markings(image, survey, edge, (paved > 0.5).astype(np.float32))

    def _markings(self, image: Floats, survey: Survey, edge: Floats, paved: Floats) -> None:
        nodes = self._nodes
        offset, along = survey.offset[nodes], survey.along[nodes]
        dashes = self._inside(self._fine(np.cos(along * (np.pi / 4)) + 0.25))
        lines = self._inside(np.abs(edge + 0.42) - 0.085)
        lines += 0.6 * dashes * self._inside(np.abs(self._fine(offset)) - 0.07)
        self._lay(image, _column(_PAINT), 0.9 * lines * paved)
        # The inside of a corner gets a kerb, and the outside too if it is tight.
        bend = self._bend[survey.sample[nodes]] * np.sign(offset)
        kerbed = smoothstep(0.8, 1.2, np.maximum(bend, -0.45 * bend))
        if kerbed.any():
            stripes = self._inside(0.6 * self._fine(np.sin(along * (np.pi / 2))))
            color = _column(_PAINT) + (_column(_KERB) - _column(_PAINT)) * stripes
            width = 0.5 * self._fine(kerbed)
            coverage = self._inside(np.abs(edge + 0.2 - width) - width + 0.04)
            self._lay(image, color, coverage * paved)
