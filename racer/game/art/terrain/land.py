"""Paints the terrain beside the road: open country, cliffs, or the sky under a floating road."""

import numpy as np

from racer.game.art.brush import SUN, WHITE, lit, mix
from racer.game.art.props.lit_brush import SNOW
from racer.game.art.terrain.areas import joints
from racer.game.art.terrain.tile_buffer import INNER, TILE_M, Ramp, TileBuffer, color_array, toward_sun
from racer.track.level import Level
from racer.track.level_schema import Area
from racer.track.spline import Floats, smoothstep
from racer.track.surfaces import rgb
from racer.track.terrain.heights import waves

CLIFFS_M = (0.0, 5.2, 10.6)
"""Distance in from the outline of a rock outcrop at which each of its stepped cliffs begins, in metres."""
CLIFF_FACE_M = 2.2
_STRATA = ((0.0, -0.3), (0.14, -0.1), (0.36, 0.1), (0.52, -0.12), (0.66, 0.03), (0.9, 0.3))
"""The (start, brightness) of each band of rock in a cliff face.

The start is a fraction of the face's width. A positive brightness lightens the rock, and a negative one
darkens it.
"""
_COVER = {"green": 0.22, "dry": 0.3, "snowy": 0.9, "none": 0.0}
"""The fraction of the ground's colour that is mixed into rock ledges, by the landscape's vegetation."""
_LEDGE_RELIEF = 0.35
"""Strength of the directional shading on a rock ledge, relative to the shading on a cliff face."""
_CLIFF_SHADOW_M = 3.0
_SHADE = (0.4, 0.37, 0.26)
"""The fractions of red, green and blue that a cast shadow removes."""
_CLOUD_LAYERS = ((6.5, 0.3, 0.3), (9.0, 0.64, -0.05), (7.5, 1.0, -0.3))
"""The (puff spacing in metres, lightness, cover) of each layer of cloud, lowest first.

A higher cover gives more and larger puffs.
"""
_DECK_SHADOW_M = 9.0


class LandPainter:
    """Paints the off-road layers of a ground tile.

    Call `ground` first, to fill the image. The other layers are painted over that.
    """

    def __init__(self, level: Level, buffer: TileBuffer) -> None:
        self._level = level
        self._buffer = buffer
        landscape = level.landscape
        self._pattern = landscape.pattern
        self._dark, self._light = (color_array(rgb(color)) for color in landscape.ground_colors)
        default_surface = level.ground.default_surface
        if default_surface.id != landscape.ground and not level.file.look.ground_colors:
            self._dark, self._light = (color_array(default_surface.color) * share for share in (0.96, 1.04))
            self._pattern = level.file.look.pattern or "meadow"
        self._deck_m = level.file.route.verge_m if level.file.route else 0.0
        self._in_sky = landscape.venue == "skyway" and not level.file.arena and level.route is not None
        rock = rgb(landscape.rock_color)
        cap = mix(rock, rgb(landscape.ground_colors[1]), _COVER[landscape.flora])
        steps: list[tuple[float, tuple[float, ...]]] = [(-2, (*rock, 0, 1)), (-0.9, (*rock, 0.3, 1))]
        for tier, foot in enumerate(CLIFFS_M):
            steps += [(foot + at * CLIFF_FACE_M, (*lit(rock, light), 1, 1)) for at, light in _STRATA]
            steps.append((foot + CLIFF_FACE_M, (*mix(cap, WHITE, 0.06 + 0.07 * tier), 1, _LEDGE_RELIEF)))
        self._rock = Ramp(steps)
        tiers = [(foot + CLIFF_FACE_M - 0.2, (tier + 1,)) for tier, foot in enumerate(CLIFFS_M)]
        self._tier = Ramp([(-1, (0,)), *tiers], soft_m=0.3)

    def solid(self) -> Floats:
        """Return a grid over the tile that is 1 where there is ground, and 0 where there is only sky.

        Sky shows only beside a skyway, which is a floating road. The grid keeps hill shading off the sky.
        """
        edge = self._buffer.grids.edge[self._buffer.nodes]
        return 1 - smoothstep(self._deck_m, self._deck_m + 2, edge) if self._in_sky else np.ones_like(edge)

    def ground(self) -> None:
        """Fill the tile with open country, in broad flat tones."""
        buffer = self._buffer
        pattern = self._pattern
        x, y = buffer.x, buffer.y
        if buffer.grids.edge[buffer.nodes].max() < -1:
            buffer.fill(self._dark, self._light, 0.0)
            return
        tone = waves(x, y, 0.33, 1.0) + 0.3 * waves(x, y, 0.08, 2.0)
        if pattern == "clouds":
            share = self._clouds()
        elif pattern == "mown":
            share = buffer.upsample(0.3 + 0.12 * tone) + 0.36 * buffer.stripes(0.8 * x + 0.6 * y, 9.0)
        elif pattern == "slabs":
            share = buffer.upsample(0.55 + 0.25 * tone) + 5 * joints(buffer)
        else:
            fine = buffer.upsample(tone)
            patchy = 3 * (fine + 0.014 * buffer.ragged)
            bands = buffer.inside(-patchy - 1.0) + buffer.inside(-patchy + 0.1) + buffer.inside(-patchy + 1.2)
            share = 0.2 + 0.19 * bands + 0.14 * fine
            if pattern == "dunes":
                ripples = buffer.stripes(0.5 * x - 0.85 * y + 2.2 * waves(x, y, 0.2, 8.0), 1.5)
                strength = buffer.upsample(0.22 * smoothstep(-0.3, 0.5, waves(x, y, 0.3, 9.0)))
                share += (ripples - 0.5) * strength
        buffer.fill(self._dark, self._light, share)
        if self._in_sky and pattern == "clouds":
            edge = buffer.grids.edge[buffer.wide_nodes]
            below = edge[INNER] + _DECK_SHADOW_M * toward_sun(edge) - self._deck_m - 1
            if below.min() < 2:
                self._shade(0.75 * buffer.upsample(1 - smoothstep(-2, 2, below)))

    def _clouds(self) -> Floats:
        """Return each pixel's cloud lightness. Clouds are round, shaded puffs on a jittered grid."""
        buffer = self._buffer
        share: Floats = np.zeros_like(buffer.grain)
        for spacing, lightness, cover in _CLOUD_LAYERS:
            steps = np.arange(-1, TILE_M // spacing + 3)
            columns, rows = np.meshgrid(buffer.x[0, 0] // spacing + steps, buffer.y[0, 0] // spacing + steps)
            i = columns.ravel()
            j = rows.ravel()
            # Hash each cell to three numbers from 0 to 1, so that neighbouring tiles agree on its puff.
            phases = np.outer((12.99, 39.35, 73.16), i) + np.outer((78.23, 11.14, 52.24), j)
            jitter = np.sin(phases) * 4375.85 % 1
            x, y = (i + 0.15 + 0.7 * jitter[0]) * spacing, (j + 0.15 + 0.7 * jitter[1]) * spacing
            thick = waves(x, y, 0.6, spacing) + cover
            radius = np.where(thick > 0, spacing * (0.55 + 0.2 * jitter[2] + 0.2 * thick.clip(0, 1)), -9.0)
            dx, dy = buffer.x[..., None] - x, buffer.y[..., None] - y
            outside = (np.hypot(dx, dy) - radius).min(axis=2)
            if outside.min() < 0.5:
                sunlit = (np.hypot(dx - 1.3 * SUN[0], dy - 1.3 * SUN[1]) - radius + 0.7).min(axis=2)
                tone = lightness - 0.15 * buffer.inside(-buffer.upsample(sunlit))
                share += (tone - share) * buffer.inside(buffer.upsample(outside))
        return share

    def crags(self, areas: list[tuple[Area, Floats]]) -> None:
        """Paint rock outcrops on the tile, as steps of banded rock that each shade the step below.

        `areas` pairs each of the level's areas with a grid of distances inside that area.
        """
        buffer = self._buffer
        decor = self._level.decor
        if not decor.crags:
            return
        wide = decor.crag_depth(buffer.wide_x, buffer.wide_y, buffer.grids.edge[buffer.wide_nodes], areas)
        rise = toward_sun(wide).clip(-1.2, 1.2)
        sunward = wide[INNER] + _CLIFF_SHADOW_M * rise
        if max(wide.max(), sunward.max()) < -1.2:
            return
        rough = 0.012 * buffer.ragged
        depth = buffer.upsample(wide[INNER]) + rough
        rock = self._rock.read(depth)
        if buffer.snow is not None:
            rock[:3] += (color_array(SNOW) - rock[:3]) * buffer.snow * (1 - rock[4]) / (1 - _LEDGE_RELIEF)
        buffer.blend(rock[:3] * (1 - rock[4] * buffer.upsample(0.16 * rise)), rock[3])
        tiers_above = self._tier.read(buffer.upsample(sunward) + rough)[0] - self._tier.read(depth)[0]
        self._shade(tiers_above.clip(0, 1))

    def _shade(self, coverage: Floats) -> None:
        for channel, share in zip(self._buffer.image, _SHADE, strict=True):
            channel *= 1 - share * coverage
