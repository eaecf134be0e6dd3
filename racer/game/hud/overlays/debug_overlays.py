"""Debugging overlays for the course's collision shapes and for the game's performance.

They are built in, rather than plugins, because they need more data than a `Frame` holds.
"""

from collections import Counter, deque
from functools import lru_cache
from math import cos, sin
from statistics import median

import numpy as np
import pymunk

from racer.api import Canvas, Color, Frame, Overlay, Palette, Point, clamp
from racer.catalog.plugins.hook_runner import HookRunner
from racer.game.art.brush import mix
from racer.game.hud.overlays.overlay_host import Overlays
from racer.game.render.camera import Camera
from racer.race.ai.lane_profiles import SpeedProfile
from racer.race.ai.speed_profile import plan_speeds
from racer.race.competitor import Competitor
from racer.race.race import Race
from racer.race.route_progress import ROADSIDE_M, RouteProgress
from racer.track.road import Road
from racer.vehicle.car_spec import CarSpec
from racer.vehicle.constants import KMH

_SHAPE_COLOR = (255, 110, 230)
GATE_EVERY_M = 25
BUDGET_MS = 1000 / 60
AVERAGE_S = 0.5


def _sides_of(barrier: pymunk.Segment) -> list[tuple[Point, Point]]:
    """Return the two ends of each side of a piece of barrier."""
    out = barrier.normal * barrier.radius
    return [(barrier.a + side, barrier.b + side) for side in (out, -out)]


def _outline_of(shape: pymunk.Poly) -> list[Point]:
    """Return the outline of a polygon with its margin, in its body's coordinates."""
    corners = shape.get_vertices()
    outline: list[Point] = []
    for before, corner in zip(corners[-1:] + corners[:-1], corners, strict=True):
        out = (before - corner).perpendicular_normal() * shape.radius
        outline += [before + out, corner + out]
    return outline


def _line_piece(road: Road, pace: SpeedProfile, index: int) -> tuple[Point, Point, Color]:
    """Return the ends of the AI's line from one sample of the road to the next, and its colour."""
    s = float(road.s[index])
    following = road.wrap(index + 1)
    slowing = clamp(2 * (pace.speed[index] - pace.speed[following]))
    start = road.pose(s, pace.offset[index])
    end = road.pose(s + road.step, pace.offset[following])
    return start[:2], end[:2], mix(Palette.GOOD, Palette.BAD, slowing)


class CollisionOverlay(Overlay):
    """An overlay of collision shapes, checkpoints, and the line that the AI would take in this car."""

    title = "Course"
    key = "6"
    present_only = True
    space = "world"

    def __init__(self, race: Race, competitor: Competitor, camera: Camera) -> None:
        self._race = race
        self._competitor = competitor
        self._camera = camera
        self._plan: tuple[CarSpec, SpeedProfile] | None = None
        self._line_pieces: dict[int, tuple[Point, Point, Color]] = {}
        """The two ends and the colour of each piece of the AI's line that has been in view."""
        self._sides = lru_cache(maxsize=1000)(_sides_of)
        self._outline = lru_cache(maxsize=200)(_outline_of)
        self._outlined: list[CarSpec] = []
        """The cars whose outlines are cached. A car's shape can change when it is refitted."""

    def draw(self, canvas: Canvas, frame: Frame) -> None:
        if self._competitor.progress:
            self._draw_route(canvas, self._competitor.progress)
        if (specs := [each.vehicle.spec for each in self._race.competitors]) != self._outlined:
            self._outlined = specs
            self._outline.cache_clear()
        for shape in self._race.world.collisions.shapes_in(self._camera.bounds(2)):
            if isinstance(shape, pymunk.Segment):
                for start, end in self._sides(shape):
                    canvas.line(start, end, _SHAPE_COLOR, 1.5)
            elif shape.body and isinstance(shape, pymunk.Circle):
                canvas.circle(shape.body.local_to_world(shape.offset), shape.radius, _SHAPE_COLOR, 1.5)
            elif shape.body and isinstance(shape, pymunk.Poly):
                x, y = shape.body.position
                c, s = shape.body.rotation_vector
                outline = [(x + c * dx - s * dy, y + s * dx + c * dy) for dx, dy in self._outline(shape)]
                canvas.polygon(outline, _SHAPE_COLOR, 1.5)

    def _draw_route(self, canvas: Canvas, progress: RouteProgress) -> None:
        road = progress.route.road
        vehicle = self._competitor.vehicle
        if self._plan is None or self._plan[0] is not vehicle.spec:
            self._plan = (vehicle.spec, plan_speeds(self._race.level, road, vehicle, 1.0))
            self._line_pieces = {}
        pace = self._plan[1]
        west, south, east, north = self._camera.bounds(8)

        def across(s: float) -> tuple[Point, Point]:
            """Return the left and right ends of a line across the road, `s` metres along the road."""
            index = road.index_at(s)
            left = road.pose(s, road.lefts[index] + ROADSIDE_M)
            right = road.pose(s, -road.rights[index] - ROADSIDE_M)
            return left[:2], right[:2]

        in_view = (road.x > west) & (road.x < east) & (road.y > south) & (road.y < north)
        for i in np.flatnonzero(in_view).tolist():
            s = float(road.s[i])
            if i not in self._line_pieces:
                self._line_pieces[i] = _line_piece(road, pace, i)
            canvas.line(*self._line_pieces[i], 3)
            if s % GATE_EVERY_M < road.step:
                left, right = across(s)
                canvas.line(left, right, Palette.TEXT)
                speed_kmh = min(pace.speed[i] * KMH, 250)
                canvas.text(left, f"{s:.0f} m, {speed_kmh:.0f} km/h", size=10, align="center")
        canvas.line(*across(progress.checkpoint), Palette.BAD if progress.cut else Palette.LOCK, 2)
        right_edge = -road.rights[road.index_at(progress.checkpoint)] - ROADSIDE_M
        x, y, heading = road.pose(progress.checkpoint, right_edge)
        canvas.text((x + 2 * sin(heading), y - 2 * cos(heading)), "checkpoint", Palette.LOCK, 10, "center")


class ProfilerOverlay(Overlay):
    """An overlay of the frame time, and of the time spent in each plugin, summed over all cars."""

    title = "Timings"
    key = "7"
    size = (230, 172)

    def __init__(self, race: Race, overlays: Overlays, hooks: HookRunner, frame_ms: deque[float]) -> None:
        self._race = race
        self._overlays = overlays
        self._hooks = hooks
        self._frame_ms = frame_ms
        self._since = race.time
        self._costs: Counter[str] = Counter()

    def observe(self, frame: Frame) -> None:
        """Collect the time spent in each plugin.

        Timing the cars' parts is slow, so it is done only while this overlay is shown.
        """
        shown = any(slot.shown for slot in self._overlays.slots if slot.overlay is self)
        elapsed = frame["time"] - self._since
        if elapsed < AVERAGE_S:
            return
        spent_us = Counter({f"{name} (hooks)": us for name, us in self._hooks.spent_us.items()})
        self._hooks.spent_us.clear()
        for competitor in self._race.competitors:
            for host in competitor.vehicle.hosts.values():
                spent_us[host.configured.spec.id] += round(1e6 * (host.spent_s or 0))
                host.spent_s = 0.0 if shown else None
        self._since = frame["time"]
        self._costs = Counter({name: round(us / elapsed / 60) for name, us in spent_us.items()})

    def draw(self, canvas: Canvas, frame: Frame) -> None:
        times = list(self._frame_ms)
        top = max([1.5 * BUDGET_MS, *times])
        box = (12.0, 26.0, 206.0, 30.0)
        span = (0.0, float(self._frame_ms.maxlen or 1))
        canvas.plot(box, [(0, BUDGET_MS), (span[1], BUDGET_MS)], Palette.TRACK, span, (0, top), 1)
        canvas.plot(box, list(enumerate(times)), Palette.GOOD, span, (0, top), 1)
        if canvas.takes_text:
            self._draw_figures(canvas, times)

    def _draw_figures(self, canvas: Canvas, times: list[float]) -> None:
        words = f"{median(times):.1f} ms, worst {max(times):.1f}" if times else "none drawn yet"
        canvas.text((12, 15), "frame", Palette.DIM, 12)
        canvas.text((218, 15), words, size=12, align="right")
        canvas.text((12, 68), "plugin", Palette.DIM, 11)
        canvas.text((218, 68), "µs in 1/60 s", Palette.DIM, 11, "right")
        overlay_costs: Counter[str] = Counter()
        for slot in self._overlays.slots:
            if slot.shown and slot.overlay is not self:
                overlay_costs[f"{slot.title} (overlay)"] = round(1e6 * slot.seconds)
        # A unary plus drops a counter's zero entries.
        costs = [*(+self._costs).most_common(4), *(+overlay_costs).most_common(6)][:6]
        for row, (name, cost) in enumerate(costs):
            canvas.text((12, 84 + 15 * row), name[:24], size=11)
            canvas.text((218, 84 + 15 * row), str(cost), Palette.TORQUE, 11, "right")
