"""Skid marks, dust, flying debris and sparks."""

from math import cos, dist, hypot, sin
from random import Random

from racer.api import Point, clamp
from racer.game.art.brush import lit
from racer.game.render.dust_sparks_and_rain import Particle, Particles
from racer.game.render.tile_cache import TileCache
from racer.replay.race_source import IN_THE_AIR, Entrant, Pose
from racer.track.surfaces import Surface

MARK_STEP_M = 0.7
MAX_MARK_LENGTH_M = 6.0
"""A longer step is a rescue, not a slide."""
SPARK_SPEED = 4.0
"""m/s. A slower scrape makes none."""
WASH_HEIGHT_M = 2.0
"""A hover craft stirs the ground below this."""
WET = "wet"
_CORNERS = ((1, 1), (1, -1), (-1, 1), (-1, -1))


class WheelEffects:
    """Emits skid marks and particles from the cars' poses.

    It is driven by the race's samples, so the effects are the same at any frame rate, and in a replay.
    """

    def __init__(self, particles: Particles) -> None:
        self._particles = particles
        self._last: dict[tuple[int, int], Point] = {}
        self._random = Random(0)

    def lift(self) -> None:
        """Break every skid mark and clear the particles, as the next sample does not follow the last."""
        self._last.clear()
        self._particles.clear()

    def follow(
        self, car: int, entrant: Entrant, pose: Pose, tiles: TileCache, time: float, in_view: bool
    ) -> None:
        """Emit one car's marks and particles for a sample."""
        ground, speed = tiles.level.ground, hypot(pose.vx, pose.vy)
        if in_view and pose.scrape > SPARK_SPEED:
            self._emit_sparks(pose, time)
        if entrant.hovers:
            surface = ground.at(pose.x, pose.y)[3]
            if in_view and pose.height < WASH_HEIGHT_M and (not surface.paved or surface.id == WET):
                self._emit_dust((pose.x, pose.y), pose, time, 0.6 * clamp(speed / 25), surface, 5.0)
            return
        c, s, body = cos(pose.heading), sin(pose.heading), entrant.body
        slides = (pose.slide_fl, pose.slide_fr, pose.slide_rl, pose.slide_rr)
        for wheel, ((axle, side), slide) in enumerate(zip(_CORNERS, slides, strict=True)):
            throws = in_view and axle < 0 and slide != IN_THE_AIR
            if slide <= 0:
                self._last.pop((car, wheel), None)
                if not throws:
                    continue
            ahead, left = entrant.center_x + axle * body.wheelbase_m / 2, side * body.track_m / 2
            at = (pose.x + ahead * c - left * s, pose.y + ahead * s + left * c)
            surface = ground.at(*at)[3]
            if slide > 0:
                self._mark((car, wheel), at, surface, clamp(slide), tiles)
            if throws:
                self._emit_debris(at, pose, time, slide, speed, surface)

    def _mark(
        self, wheel: tuple[int, int], at: Point, surface: Surface, slide: float, tiles: TileCache
    ) -> None:
        last = self._last.get(wheel)
        if last is None or dist(last, at) > MAX_MARK_LENGTH_M:
            self._last[wheel] = at
        elif dist(last, at) > MARK_STEP_M:
            tiles.mark((last, at, surface.mark, round(55 + 110 * slide)))
            self._last[wheel] = at

    def _emit_debris(
        self, at: Point, pose: Pose, time: float, slide: float, speed: float, surface: Surface
    ) -> None:
        """Dry tarmac smokes only in a hard slide. Water and loose ground fly up at any speed."""
        wet, random = surface.id == WET, self._random
        if surface.paved and not wet:
            self._emit_dust(at, pose, time, slide - 0.3, surface, 1.6)
            return
        self._emit_dust(
            at, pose, time, 0.6 * clamp(speed / 22) if wet else slide + 0.45 * clamp(speed / 25), surface, 1.6
        )
        c, s = cos(pose.heading), sin(pose.heading)
        for _ in range(int(2.2 * (max(slide, 0.6 * clamp(speed / 25)) if wet else slide) + random.random())):
            back, side = random.uniform(3, 14) * (0.3 + pose.thrust), random.gauss(0, 2.6)
            vx, vy = 0.55 * pose.vx - back * c - side * s, 0.55 * pose.vy - back * s + side * c
            color = surface.dust if wet or random.random() < 0.4 else lit(surface.mark, -0.15)
            self._particles.flecks.append(Particle(*at, vx, vy, time, random.uniform(0.09, 0.19), color))

    def _emit_dust(
        self, at: Point, pose: Pose, time: float, amount: float, surface: Surface, spread: float
    ) -> None:
        if self._random.random() < 1.3 * amount:
            vx, vy = (0.3 * v + self._random.uniform(-spread, spread) for v in (pose.vx, pose.vy))
            self._particles.puffs.append(Particle(*at, vx, vy, time, clamp(0.25 + amount), surface.dust))

    def _emit_sparks(self, pose: Pose, time: float) -> None:
        strength, random = clamp(pose.scrape / 20), self._random
        for _ in range(round(3 + 9 * strength)):
            share = random.uniform(0.2, 0.9)
            vx, vy = (share * v + random.gauss(0, 4 + 5 * strength) for v in (pose.vx, pose.vy))
            self._particles.sparks.append(
                Particle(pose.scrape_x, pose.scrape_y, vx, vy, time, strength, (0, 0, 0))
            )
