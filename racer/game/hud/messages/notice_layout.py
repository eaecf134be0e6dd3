"""Placement of a HUD's signs, notices and messages, clear of the car, the panels and the road ahead."""

from collections import defaultdict
from collections.abc import Sequence
from math import cos, dist, hypot, sin

from pygame import Rect

from racer.api import Point
from racer.game.gfx.panel import Panel
from racer.game.gfx.placement import NoticePlace
from racer.game.hud.panel_set import FADE, GAP, PanelSet
from racer.game.render.camera import Camera
from racer.game.render.look_ahead import ON_ROUTE_M
from racer.replay.race_source import Pose
from racer.track.route import Route

ROAD_AHEAD_S = 2.6
ROAD_STEPS = 8


def road_ahead(pose: Pose, route: Route | None, camera: Camera) -> list[Point]:
    """Return screen points along the road ahead of a car, or along its velocity if it is off the route."""
    if route is None or dist(route.road.pose(pose.distance)[:2], pose[:2]) > ON_ROUTE_M / 2:
        return [camera.project(pose.x + s * pose.vx, pose.y + s * pose.vy) for s in (0.0, ROAD_AHEAD_S)]
    heading = route.road.pose(pose.distance)[2]
    way = 1 if pose.vx * cos(heading) + pose.vy * sin(heading) > -1 else -1
    step = way * hypot(pose.vx, pose.vy) * ROAD_AHEAD_S / ROAD_STEPS
    return [camera.project(*route.road.pose(pose.distance + n * step)[:2]) for n in range(ROAD_STEPS + 1)]


class NoticeLayout:
    """Positions the temporary notices of a HUD. Each notice's position is remembered under its name."""

    def __init__(self, panels: PanelSet) -> None:
        self._panels = panels
        self._places: defaultdict[str, NoticePlace] = defaultdict(NoticePlace)
        self.area = Rect(0, 0, 0, 0)
        """The part of the view in which notices may be placed, in pixels."""

    def claim(self, name: str, home: Rect, road: Sequence[Point] = ()) -> Rect:
        """Reserve and return a rectangle for a notice. The preferred rectangle `home` is used if clear."""
        panels = self._panels
        car = panels.car.inflate(2 * FADE * panels.scale, 2 * FADE * panels.scale)
        panels.taken.append(self._places[name].choose(home, self.area, [car], panels.taken, road))
        return panels.taken[-1]

    def show_notice(self, name: str, panel: Panel, top: float, road: Sequence[Point]) -> None:
        """Show a panel clear of the `road`, preferably centred and with its top edge at `top`."""
        home = panel.image.get_rect(midtop=(self.area.centerx, top))
        self._panels.show(panel, self.claim(name, home, road))

    def pin_row(self, row: Sequence[Panel], left: float, top: float) -> Rect:
        """Show panels side by side from (`left`, `top`), whatever is there, and return their rectangle."""
        boxes = []
        for panel in row:
            boxes.append(self._panels.put(panel, topleft=(left, top)))
            left = boxes[-1].right + round(GAP * self._panels.scale)
        return boxes[0].unionall(boxes)

    def show_stack(self, stack: dict[str, Panel], middle: float, bottom: float) -> None:
        """Show named panels, preferably stacked upward from `bottom` and centred on the x value `middle`."""
        for name, panel in stack.items():
            home = panel.image.get_rect(midbottom=(middle, bottom))
            box = self.claim(name, home)
            self._panels.show(panel, box)
            if box == home:
                bottom = box.top - GAP * self._panels.scale
