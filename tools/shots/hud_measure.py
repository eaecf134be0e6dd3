"""Measures what a HUD covers over a lap."""

from statistics import fmean
from typing import NamedTuple

from racer.api import Point
from racer.game.gfx.panel import ui_scale
from racer.game.hud.car_hud import HudState
from racer.game.race.race_screen import RaceScreen
from racer.race.competitor import Competitor
from racer.track.route import Route

MAX_SCREEN_SHARE, MAX_ROAD_SHARE = 0.15, 0.05
AHEAD_S, POINTS = 2.0, 40
FRAME_S = 0.1


class HudCover(NamedTuple):
    """What the HUD covered, from the countdown to the end of the first lap."""

    mean_screen: float
    max_screen: float
    """Shares of the screen under the boxes of its panels, notices and name tags."""
    road: float
    """The share of the lap's time in which any of the next 2 s of centre line was under a panel or notice."""
    car: float
    """The share of the time in which anything was over the car."""


def _centre_line(car: Competitor, route: Route, ahead_m: float) -> Point:
    """The middle of the road that a car is on, which may be a joker, some way ahead of it."""
    if not car.progress or not (branch := car.progress.branch):
        return route.road.pose(car.distance + ahead_m)[:2]
    past_m = car.progress.s + ahead_m - branch.road.length
    if past_m < 0:
        return branch.road.pose(car.progress.s + ahead_m)[:2]
    return route.road.pose(branch.leaves_m + branch.replaces_m + past_m)[:2]


def measure_lap(screen: RaceScreen) -> HudCover:
    """Run a race of one view on from its grid, drawing only the HUD."""
    player, hud, route = screen.player, screen.run.hud, screen.race.level.route
    view = screen.run.split_screen.views[0]
    camera, panels, areas, roads, cars = view.camera, hud.panels, [], [], []
    assert route
    while not player.laps and screen.menu is None:
        screen.app.update(FRAME_S)
        screen.running.update_huds(HudState(style=screen.view.hud_style))
        hud.draw(camera, ui_scale(camera.width, camera.height))
        areas.append(sum(box.width * box.height for box in panels.shown) / (camera.width * camera.height))
        cars.append(view.car_box.collidelist(panels.shown + panels.taken) >= 0)
        step = AHEAD_S * hud.readings.frame["ground_speed"] / POINTS
        road = [camera.project(*_centre_line(player, route, n * step)) for n in range(POINTS + 1)]
        if screen.race.time > 0:
            roads.append(any(box.collidepoint(point) for box in panels.taken for point in road))
    return HudCover(fmean(areas), max(areas), fmean(roads), fmean(cars))
