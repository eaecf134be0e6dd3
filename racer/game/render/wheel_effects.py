"""Skid marks, dust, flying debris and sparks."""

from collections.abc import Sequence
from math import cos, dist, floor, hypot, inf, sin
from random import Random

from racer.api import Point, clamp
from racer.game.art.brush import WHITE
from racer.game.render.particles import FLECK_LIFE_S, PUFF_LIFE_S, SPARK_LIFE_S, Particles
from racer.game.render.tile_baker import Mark
from racer.game.render.tile_cache import TileCache
from racer.replay.race_source import IN_THE_AIR, SAMPLE_S, Entrant, Pose
from racer.track.surfaces import Surface

MARK_STEP_M = 0.85
MARK_ALPHAS = (95, 200)
"""Opacity of the skid mark of the slightest slide, and of the hardest, out of 255."""
MARK_FADE = 40
"""Largest change in opacity from one segment of a skid mark to the next, out of 255.

A mark therefore fades in and out, and is not broken by a moment of grip.
"""
MAX_MARK_LENGTH_M = 6.0
"""Maximum length of one segment of a skid mark, in metres.

A wheel that moves further in one step leaves no mark, because its car was put back on the road rather than
sliding there.
"""
SPARK_SPEED = 4.0
"""Minimum scraping speed that makes sparks, in m/s."""
WASH_HEIGHT_M = 2.0
"""Height below which a hover craft raises dust, in metres."""
WET = "wet"
DUST_LIFETIMES = {WET: 0.3, "mud": 0.2, "grass": 0.3, "ice": 0.4, "tarmac": 0.55, "snow": 0.65}
"""For each surface, how long its dust or spray stays in the air, relative to dry dust."""
MIN_DUST = 0.08
"""Minimum strength of a wheel's dust, on a scale of 0 to 1, for a puff to be emitted."""
DUST_CELL_M = 2.0
"""Side of the grid squares used to limit dust, in metres.

After a square of ground emits a dust puff, it emits no more for a short time.
"""
MAX_DUSTY_CELLS = 500
"""Number of remembered squares above which those that may emit again are forgotten."""
DUST_GAP_S = 1.3
"""Base delay between dust puffs from one square of ground, in seconds. A thick puff shortens the delay."""
DUST_DRAG = 0.42
"""Fraction of a car's velocity that its wake gives to a new dust puff."""
RIVAL_DEBRIS = 0.5
"""Amount of debris that each of a rival's rear wheels throws, relative to a player's wheel."""
_PALE_DEBRIS = (WET, "snow", "ice")
_CORNERS = ((1, 1), (1, -1), (-1, 1), (-1, -1))


class WheelEffects:
    """Emits skid marks and particles from the cars' poses.

    The poses are sampled at fixed intervals of race time, so the effects are the same at any frame rate, and
    in a replay.
    """

    def __init__(self, particles: Particles) -> None:
        self._particles = particles
        self._last: dict[tuple[int, int], tuple[Point, int]] = {}
        """The end point and opacity of each unfinished skid mark, by (car, wheel)."""
        self._dusty_until: dict[tuple[int, int], float] = {}
        self._time = 0.0
        self._random = Random(0)

    def end_marks(self) -> None:
        """Break off the skid marks being drawn, and remove all particles.

        Call this when the race jumps to another time. Marks that are already on the ground stay there.
        """
        self._last.clear()
        self._dusty_until.clear()
        self._particles.clear()

    def follow(
        self, entrants: Sequence[Entrant], poses: Sequence[Pose], tiles: TileCache, time: float
    ) -> None:
        """Emit every car's skid marks and particles, from the cars' `poses` at the race time `time`."""
        self._time = time
        self._random = Random(round(time / SAMPLE_S))
        if len(self._dusty_until) > MAX_DUSTY_CELLS:
            self._dusty_until = {cell: until for cell, until in self._dusty_until.items() if until > time}
        for car, (entrant, pose) in enumerate(zip(entrants, poses, strict=True)):
            if pose.scrape > SPARK_SPEED:
                self._emit_sparks(pose)
            if not entrant.hovers:
                self._follow_wheels(car, entrant, pose, tiles)
            elif pose.height < WASH_HEIGHT_M:
                surface = tiles.level.ground.at(pose.x, pose.y)[3]
                if not surface.paved or surface.id == WET:
                    self._emit_dust(pose[:2], pose, 0.6 * clamp(hypot(pose.vx, pose.vy) / 25), surface, 5.0)

    def _follow_wheels(self, car: int, entrant: Entrant, pose: Pose, tiles: TileCache) -> None:
        c, s = cos(pose.heading), sin(pose.heading)
        body = entrant.body
        slides = (pose.slide_fl, pose.slide_fr, pose.slide_rl, pose.slide_rr)
        # The rear wheels take turns to raise dust.
        dust_wheel = 2 + round(self._time / SAMPLE_S) % 2
        for wheel, ((axle, side), slide) in enumerate(zip(_CORNERS, slides, strict=True)):
            if slide == IN_THE_AIR:
                self._last.pop((car, wheel), None)
                continue
            # A rival's front wheels leave no marks, so that a pack does not bury the player's line.
            may_mark = entrant.player or axle < 0
            marking = may_mark and (slide > 0 or (car, wheel) in self._last)
            if not marking and wheel != dust_wheel:
                continue
            ahead = entrant.center_x + axle * body.wheelbase_m / 2
            left = side * body.track_m / 2
            at = (pose.x + ahead * c - left * s, pose.y + ahead * s + left * c)
            surface = tiles.level.ground.at(*at)[3]
            if marking and (mark := self._next_mark((car, wheel), at, surface, clamp(slide))):
                tiles.mark(mark, can_wait=not entrant.player)
            # Dry tarmac smokes only in a hard slide. Water and loose ground fly up at any speed.
            dry = surface.paved and surface.id != WET
            if wheel == dust_wheel:
                amount = slide - 0.3 if dry else 0.6 * slide + 0.7 * clamp(hypot(pose.vx, pose.vy) / 24)
                self._emit_dust(at, pose, amount, surface, 2.6)
            if slide > 0 and not dry:
                self._emit_debris(at, pose, slide * (1.0 if entrant.player else RIVAL_DEBRIS), surface)

    def _next_mark(self, wheel: tuple[int, int], at: Point, surface: Surface, slide: float) -> Mark | None:
        """Return the next segment of a wheel's skid mark, if the wheel has moved far enough for one."""
        last, last_alpha = self._last.get(wheel, (at, 0))
        length = dist(last, at)
        if wheel not in self._last or length > MAX_MARK_LENGTH_M:
            self._last[wheel] = at, 0
        elif length > MARK_STEP_M:
            faint, dark = MARK_ALPHAS
            wanted = faint + (dark - faint) * slide if slide > 0 else 0
            alpha = round(clamp(wanted, last_alpha - MARK_FADE, last_alpha + MARK_FADE))
            if alpha > 0:
                self._last[wheel] = at, alpha
                return last, at, surface.mark, alpha
            del self._last[wheel]
        return None

    def _emit_debris(self, at: Point, pose: Pose, slide: float, surface: Surface) -> None:
        """Emit the debris that a wheel tears up: backwards under power, and outwards in a slide."""
        random = self._random
        for _ in range(int(slide * (0.7 + 1.4 * pose.thrust) + random.random())):
            c, s = cos(pose.heading), sin(pose.heading)
            back = random.uniform(4, 20) * (0.15 + pose.thrust)
            side = random.uniform(-4, 4) + 0.7 * (pose.vy * c - pose.vx * s)
            velocity = 0.7 * pose.vx - back * c - side * s, 0.7 * pose.vy - back * s + side * c
            pale = surface.id in _PALE_DEBRIS or random.random() < 0.35
            life_s = FLECK_LIFE_S * random.uniform(0.6, 1.0)
            size_m = random.uniform(0.1, 0.21)
            color = surface.dust if pale else surface.mark
            self._particles.flecks.add(at, velocity, self._time, life_s, size_m, color)

    def _emit_dust(self, at: Point, pose: Pose, amount: float, surface: Surface, spread: float) -> None:
        """Emit a dust puff at `at`, unless that patch of ground has just emitted one.

        This limit makes the dust of many cars cost little more to draw than the dust of one. `amount` is the
        puff's strength, and `spread` is the largest random change to its velocity on each axis, in m/s.
        """
        cell = (floor(at[0] / DUST_CELL_M), floor(at[1] / DUST_CELL_M))
        random = self._random
        if amount > MIN_DUST and self._dusty_until.get(cell, -inf) <= self._time:
            self._dusty_until[cell] = self._time + DUST_GAP_S * (1.15 - clamp(amount))
            vx, vy = (DUST_DRAG * v + random.uniform(-spread, spread) for v in (pose.vx, pose.vy))
            life_s = PUFF_LIFE_S * DUST_LIFETIMES.get(surface.id, 1.0) * random.uniform(0.6, 1.0)
            self._particles.puffs.add(at, (vx, vy), self._time, life_s, clamp(0.1 + amount), surface.dust)

    def _emit_sparks(self, pose: Pose) -> None:
        strength = clamp(pose.scrape / 20)
        random = self._random
        at = (pose.scrape_x, pose.scrape_y)
        for _ in range(round(3 + 9 * strength)):
            share = random.uniform(0.2, 0.9)
            vx, vy = (share * v + random.gauss(0, 4 + 5 * strength) for v in (pose.vx, pose.vy))
            self._particles.sparks.add(at, (vx, vy), self._time, SPARK_LIFE_S, strength, WHITE)
