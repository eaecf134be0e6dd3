"""Where a HUD's signs, notices and messages go: clear of the car, the panels and the road ahead."""

from collections import defaultdict
from collections.abc import Sequence
from math import cos, dist, hypot, sin

from pygame import Rect

from racer.api import Point
from racer.game.gfx.panel import Panel
from racer.game.gfx.placement import NoticePlace
from racer.game.hud.panel_set import FADE, GAP, PanelSet
from racer.game.render.camera import ON_ROUTE_M, Camera
from racer.replay.race_source import Pose
from racer.track.route import Route

ROAD_AHEAD_S, ROAD_STEPS = 2.6, 8


def road_ahead(pose: Pose, route: Route | None, camera: Camera) -> list[Point]:
    """The pixels of the road that a car is about to drive, or else of the way that it is going."""
    if route is None or dist(route.road.pose(pose.distance)[:2], pose[:2]) > ON_ROUTE_M / 2:
        return [camera.project(pose.x + s * pose.vx, pose.y + s * pose.vy) for s in (0.0, ROAD_AHEAD_S)]
    heading = route.road.pose(pose.distance)[2]
    way = 1 if pose.vx * cos(heading) + pose.vy * sin(heading) > -1 else -1
    step = way * hypot(pose.vx, pose.vy) * ROAD_AHEAD_S / ROAD_STEPS
    return [camera.project(*route.road.pose(pose.distance + n * step)[:2]) for n in range(ROAD_STEPS + 1)]


class NoticeLayout:
    """Places what comes and goes over a race. Each notice has a name, by which it keeps its place."""

    def __init__(self, panels: PanelSet) -> None:
        self._panels = panels
        self._places: defaultdict[str, NoticePlace] = defaultdict(NoticePlace)
        self.area = Rect(0, 0, 0, 0)
        """The part of the view that they may use."""

    def claim(self, name: str, home: Rect, road: Sequence[Point] = ()) -> Rect:
        """Take the room for a notice, which is `home` if that is clear."""
        panels = self._panels
        car = panels.car.inflate(2 * FADE * panels.scale, 2 * FADE * panels.scale)
        panels.taken.append(self._places[name].choose(home, self.area, [car], panels.taken, road))
        return panels.taken[-1]

    def show_row(self, name: str, row: Sequence[Panel], top: float, road: Sequence[Point]) -> None:
        """Show panels side by side, at best in the middle with their tops at `top`."""
        gap = round(GAP * self._panels.scale)
        home = Rect(0, 0, sum(panel.image.width + gap for panel in row) - gap, row[0].image.height)
        x, y = self.claim(name, home.move_to(midtop=(self.area.centerx, top)), road).topleft
        for panel in row:
            self._panels.show(panel, panel.image.get_rect(topleft=(x, y)))
            x += panel.image.width + gap

    def show_stack(self, stack: dict[str, Panel], middle: float, bottom: float) -> None:
        """Show named panels, at best one on top of the other from `bottom` up."""
        for name, panel in stack.items():
            home = panel.image.get_rect(midbottom=(middle, bottom))
            self._panels.show(panel, box := self.claim(name, home))
            if box == home:
                bottom = box.top - GAP * self._panels.scale
