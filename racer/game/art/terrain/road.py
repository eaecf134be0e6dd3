"""The painter of roads: their surface, wear, lines and kerbs."""

import numpy as np
import shapely

from racer.game.art.terrain.skyway import SkywayPainter
from racer.game.art.terrain.tile_buffer import INNER, TileBuffer, color_array
from racer.track.level import Level
from racer.track.road import Road
from racer.track.spline import Floats, Ints, smooth, smoothstep
from racer.track.surfaces import rgb, surfaces
from racer.track.terrain.heights import waves

KERB_RADIUS_M = 75.0
"""Maximum radius of a paved corner that has a kerb on the inside, in metres."""
_OUTER_KERB = 0.45
"""Maximum radius of a corner that also has a kerb on the outside, as a fraction of `KERB_RADIUS_M`."""
JOKER_COLOR = (250, 208, 48)
_WEAR_REACH_M = 32.0
_WEAR_STEPS_PER_M = 32
_PAVED_WEAR = 0.8
_LOOSE_WEAR = 0.45
"""Strength of the painted wear on a loose road. It is faint, so that real skid marks stand out."""
_CROSSING_M = 9.0
"""Wear and centre lines fade out within this many metres of another part of the road."""
_CROSSING_STRIDE = 3
_BANK_LIGHT = 0.035
"""Fraction by which a banked road is lighter for each metre that it rises."""
_PAINT = (236, 236, 228)
_PUDDLE = (132, 158, 186)
_DARK = (34, 36, 42)


def _wear() -> Floats:
    """Return a table of changes in brightness across a road, which draws tyre tracks and fine streaks.

    The middle of the table corresponds to the racing line.
    """
    across = np.arange(-_WEAR_REACH_M, _WEAR_REACH_M, 1 / _WEAR_STEPS_PER_M)
    streaks = smooth(np.random.default_rng(5).normal(size=len(across)), 3, True)
    tracks = np.exp(-(((np.abs(across) - 0.85) / 0.5) ** 2)) + 0.7 * np.exp(-((across / 2.8) ** 2))
    return np.asarray(0.016 * streaks / streaks.std() - 0.075 * tracks, np.float32)


def _crossing_mask(road: Road) -> Floats:
    """Return a value for each road sample: 1 normally, falling to 0 where the road crosses itself."""
    points = np.asarray(shapely.points(road.x, road.y))[::_CROSSING_STRIDE]
    one, other = shapely.STRtree(points).query(points, "dwithin", _CROSSING_M) * _CROSSING_STRIDE
    apart = np.abs(one - other)
    if road.closed:
        apart = np.minimum(apart, road.count - apart)
    crossed = np.zeros(road.count)
    crossed[one[apart * road.step > 4 * _CROSSING_M]] = 2 * _CROSSING_STRIDE
    return np.asarray(1 - smooth(crossed, 2, road.closed).clip(0, 1))


def _neighbours(grid: Floats) -> list[Floats]:
    """Return nine views of `grid` that give each inner node's own value and its eight neighbours' values.

    `grid` must have a one-node margin, which the views do not have.
    """
    shifts = (np.s_[:-2], np.s_[1:-1], np.s_[2:])
    return [grid[rows, columns] for rows in shifts for columns in shifts]


class RoadPainter:
    """Paints a level's roads on a ground tile.

    Its arrays of road data have one value for each sample point along a road, with all the roads joined end
    to end.
    """

    def __init__(self, level: Level, buffer: TileBuffer) -> None:
        self._buffer = buffer
        self._column = level.ground.baker.column
        landscape = level.landscape
        self._venue = landscape.venue
        self._accent = rgb(landscape.accent_color)
        self._shoulder = rgb(landscape.shoulder_color)
        self._wear = _wear()
        self._colors = np.array([surface.color for surface in surfaces().values()], np.float32)
        self._paved = np.array([surface.paved for surface in surfaces().values()], np.float32)
        roads = level.ground.baker.roads
        self._main_count = roads[0].count
        self._line = np.concatenate([road.line for road in roads])
        self._line_slope = np.concatenate([np.gradient(road.line) / road.step for road in roads])
        bends = np.concatenate([smooth(road.curvature, 3, road.closed) for road in roads])
        self._bend = (bends * KERB_RADIUS_M).astype(np.float32)
        self._crossing_mask = np.concatenate([_crossing_mask(road) for road in roads])
        # The ground grids are measured along the forward roads, whichever way the level is raced.
        route = level.forward.route
        branches = route.branches if route else []
        jokers = [False, *(branch.compulsory for branch in branches)]
        self._joker = np.repeat(np.array(jokers, np.float32), [road.count for road in roads])
        # A lap is a whole number of stripes long, so that they meet at the start line.
        lap = roads[0].length
        self._stretch = 48 * max(1, round(lap / 48)) / lap if roads[0].closed else 1.0
        shares = []
        for kind in range(len(self._colors)):
            by_road = [smooth((road.surface == kind).astype(float), 1.2, road.closed) for road in roads]
            shares.append(np.concatenate(by_road))
        self._shares = np.array(shares)
        """The weight of each surface at each point along the roads, indexed `[surface, sample]`.

        Weights are from 0 to 1, and change gradually where one surface gives way to another.
        """
        self._share_slopes = np.gradient(self._shares, axis=1).clip(-0.35, 0.35) / roads[0].step
        # Where a branch runs alongside, its own edge takes the place of the outside kerb.
        self._outer_kerb = np.full(len(self._line), _OUTER_KERB)
        for branch in branches:
            stretch = np.arange(branch.leaves_m - 10, branch.leaves_m + branch.replaces_m + 10)
            self._outer_kerb[[roads[0].index_at(s) for s in stretch.tolist()]] = 0
        self._skyway = SkywayPainter(level, buffer) if landscape.venue == "skyway" else None

    def paint(self) -> None:
        """Paint any road that crosses the current tile."""
        buffer = self._buffer
        grids = self._buffer.grids
        nodes = self._buffer.nodes
        nearest = grids.edge[nodes].min()
        if nearest > (self._skyway.reach_m if self._skyway else 2):
            return
        below = buffer.image.copy() if self._skyway else buffer.image
        edge = buffer.upsample(grids.edge[nodes])
        kinds = self._column("surface").take(grids.sample[nodes]).astype(int)
        if not self._skyway and grids.edge[nodes].max() > -1:
            rim = edge - 0.45 if self._venue == "circuit" else edge - 1.1 + 0.16 * buffer.ragged
            bare = 0.85 if buffer.snow is None else 0.85 * (1 - buffer.snow)
            buffer.blend(color_array(self._shoulder), bare * buffer.inside(rim))
        mask = self._blend_mask()
        paved = buffer.upsample(self._paved[kinds])
        if nearest < 1:
            self._paint_surface(kinds, edge, paved, mask)
        if self._skyway:
            self._skyway.paint(edge, mask, grids.along[nodes] * self._stretch, below)
        else:
            if self._paved[kinds].any():
                self._paint_markings(edge, (paved > 0.5).astype(np.float32), mask)
            if self._joker[grids.sample[nodes]].any():
                self._paint_joker_edges(edge)

    def _blend_mask(self) -> Floats:
        """Return a grid over the tile that is 0 where two roads meet, and 1 elsewhere.

        It hides road patterns, such as tyre tracks, where they cannot be interpolated between nodes.
        """
        buffer = self._buffer
        sample = buffer.grids.sample[buffer.wide_nodes]
        offset = buffer.grids.offset[buffer.wide_nodes]
        branch = np.where(sample < self._main_count, 0.0, 1.0)
        mask = self._crossing_mask[sample[INNER]]
        if branch.any():
            for other, aside in zip(_neighbours(branch), _neighbours(offset), strict=True):
                mask = mask * ((other == branch[INNER]) & (np.abs(aside - offset[INNER]) < 2))
        return np.asarray(mask)

    def _paint_surface(self, kinds: Ints, edge: Floats, paved: Floats, mask: Floats) -> None:
        buffer = self._buffer
        grids = self._buffer.grids
        nodes = self._buffer.nodes
        column = self._column
        sample = grids.sample[nodes]
        offset = grids.offset[nodes]
        along = grids.along[nodes]
        line = self._line[sample] + self._line_slope[sample] * (along - column("s")[sample])
        steps = buffer.upsample((offset - line + _WEAR_REACH_M) * _WEAR_STEPS_PER_M).astype(np.int32)
        is_loose = 1 - self._paved[kinds]
        wear = _PAVED_WEAR + (_LOOSE_WEAR - _PAVED_WEAR) * is_loose
        strength = wear * (1.0 + 0.45 * waves(buffer.x, buffer.y, 0.2, 3.0))
        streaks = self._wear.take(steps, mode="clip") * buffer.upsample(strength * mask)
        # Loose stones are swept to the edges, where they lie paler.
        swept = (grids.edge[nodes] / 2.2 + 1).clip(0, 1)
        banking = _BANK_LIGHT * offset * column("cross_slope")[sample] * mask
        bright = buffer.upsample(1 + banking + 0.07 * swept * is_loose)
        bright += streaks
        bright += buffer.stones * buffer.upsample(is_loose * (0.015 + 0.027 * swept))
        loose = 1 - paved
        buffer.blend(
            self._surface_color(streaks) * bright, buffer.inside(edge + 0.09 * loose * buffer.ragged)
        )
        wet = kinds == surfaces()["wet"].index
        if wet.any():
            # Water stands off the racing line, and mirrors the sky.
            dry_offset = np.where(wet, 0.0, 3.0)
            pooled = (
                waves(buffer.x, buffer.y, 0.09, 2.0) + 0.12 * np.abs(offset - line).clip(0, 6) - dry_offset
            )
            depth = np.minimum(2 * buffer.upsample(pooled - 0.85) + 0.06 * buffer.ragged, -edge - 0.6)
            inner_road = edge < -0.5
            sheen = 0.16 * (1 + depth / 1.2).clip(0, 1) * inner_road * buffer.upsample(wet)
            buffer.blend(color_array(_PUDDLE), sheen + 0.2 * buffer.inside(-depth))

    def _surface_color(self, streaks: Floats) -> Floats:
        """Return each pixel's road colour. Where two surfaces meet, each is smeared into the other.

        `streaks` is each pixel's change in brightness from tyre wear, which the smears follow.
        """
        buffer = self._buffer
        grids = self._buffer.grids
        wide = self._buffer.wide_nodes
        sample = grids.sample[wide]
        beyond = grids.along[wide] - self._column("s")[sample]
        kinds = np.flatnonzero(self._shares[:, sample].max(axis=(1, 2)) > 0.02)
        color: Floats = self._colors[kinds[0]][:, None, None]
        for kind in kinds[1:]:
            share = self._shares[kind, sample] + self._share_slopes[kind, sample] * beyond.clip(-1, 1)
            lead = 2 * share - 1
            # At a junction, the distance to the main road's edge gives a smooth boundary instead of steps.
            at_junction = np.ptp(np.stack(_neighbours(lead)), axis=0) > 1.6
            from_main_edge = np.abs(grids.main_edge[wide][INNER]).clip(0.1, 1)
            lead = buffer.upsample(lead[INNER] * np.where(at_junction, from_main_edge, 1))
            dragged = (0.22 * buffer.ragged + 30 * streaks) * (1 - np.abs(lead))
            coverage = (0.5 + 2 * (lead + dragged)).clip(0, 1)
            color = color + (self._colors[kind][:, None, None] - color) * coverage
        return color

    def _paint_markings(self, edge: Floats, paved: Floats, mask: Floats) -> None:
        buffer = self._buffer
        grids = self._buffer.grids
        nodes = self._buffer.nodes
        offset = grids.offset[nodes]
        along = grids.along[nodes] * self._stretch
        lines = buffer.inside(np.abs(edge + 0.42) - 0.085)
        dashes = buffer.inside(buffer.upsample(np.cos(along * (np.pi / 4)) + 0.25))
        if self._venue == "road":
            centre_line = buffer.inside(np.abs(buffer.upsample(offset)) - 0.07)
            lines += dashes * centre_line * buffer.upsample(np.where(mask > 0.9, 0.6, 0.0))
        else:
            # Only a circuit's banking has lanes.
            banked = smoothstep(0.1, 0.2, np.abs(self._column("cross_slope")[grids.sample[nodes]])) * mask
            if banked.any():
                lane_lines = buffer.inside(np.abs(np.abs(buffer.upsample(offset)) - 2.7) - 0.07)
                lines += dashes * lane_lines * buffer.upsample(0.6 * banked)
        buffer.blend(color_array(_PAINT), 0.9 * lines * paved)
        # The inside of a corner gets a kerb. The outside does too if the corner is tight.
        bend = self._bend[grids.sample[nodes]] * np.sign(offset)
        kerbed = smoothstep(0.8, 1.2, np.maximum(bend, -self._outer_kerb[grids.sample[nodes]] * bend)) * mask
        kerbed *= 1 - self._joker[grids.sample[nodes]]
        if kerbed.any():
            stripes = buffer.inside(0.6 * buffer.upsample(np.sin(along * (np.pi / 2))))
            width = (0.7 if self._venue == "circuit" else 0.5) * buffer.upsample(kerbed)
            coverage = buffer.inside(np.abs(edge + 0.2 - width) - width + 0.04)
            buffer.blend(
                color_array(_PAINT) + (color_array(self._accent) - color_array(_PAINT)) * stripes,
                coverage * paved,
            )

    def _paint_joker_edges(self, edge: Floats) -> None:
        """Paint yellow and black stripes along both edges of a joker (a compulsory detour).

        The stripes are painted on any surface. `edge` is each pixel's distance outside the road, in metres.
        """
        buffer = self._buffer
        grids = self._buffer.grids
        nodes = self._buffer.nodes
        apart = grids.main_edge[nodes] - grids.edge[nodes]
        width = 0.45 * buffer.upsample(self._joker[grids.sample[nodes]] * smoothstep(0.5, 2.5, apart))
        stripes = buffer.inside(0.6 * buffer.upsample(np.sin(grids.along[nodes] * (np.pi / 2)) + 0.3))
        color = color_array(JOKER_COLOR) + (color_array(_DARK) - color_array(JOKER_COLOR)) * stripes
        buffer.blend(color, buffer.inside(np.abs(edge + 0.1) - 1.3 * width + 0.04))
