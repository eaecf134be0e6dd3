"""Measures how much of the screen, the road and the car the HUD covers over a lap."""

from statistics import fmean
from typing import NamedTuple

from racer.api import Point
from racer.game.gfx.panel import ui_scale
from racer.game.hud.hud_state import HudState
from racer.game.race.race_screen import RaceScreen
from racer.race.competitor import Competitor
from racer.track.route import Route

MAX_SCREEN_SHARE = 0.15
"""Maximum allowed value of `HudCover.max_screen`."""
MAX_ROAD_SHARE = 0.05
"""`HudCover.road` must be below this value."""
AHEAD_S = 2.0
"""Length of the road ahead that should stay visible, in seconds at the car's speed."""
ROAD_SAMPLES = 40
FRAME_S = 0.1


class HudCover(NamedTuple):
    """What the HUD covered, from the countdown to the end of the first lap."""

    mean_screen: float
    """Mean share of the screen under the HUD's panels, notices and name tags."""
    max_screen: float
    """Largest share of the screen under the HUD's panels, notices and name tags in any frame."""
    road: float
    """Share of the lap's time in which a panel or notice hid any of the next 2 s of centre line."""
    car: float
    """Share of the time in which any part of the HUD was over the player's car."""


def _centre_line(car: Competitor, route: Route, ahead_m: float) -> Point:
    """Return the centre of the road `ahead_m` metres in front of a car, following a joker that it is on."""
    if not car.progress or not car.progress.branch:
        return route.road.pose(car.distance + ahead_m)[:2]
    branch = car.progress.branch
    past_m = car.progress.s + ahead_m - branch.road.length
    if past_m < 0:
        return branch.road.pose(car.progress.s + ahead_m)[:2]
    return route.road.pose(branch.leaves_m + branch.replaces_m + past_m)[:2]


def measure_lap(screen: RaceScreen) -> HudCover:
    """Run a one-player race from the grid to the end of its first lap, and return what the HUD covered."""
    player = screen.player
    hud = screen.run.hud
    route = screen.race.level.route
    view = screen.run.split_screen.views[0]
    camera = view.camera
    panels = hud.panels
    screen_shares = []
    road_covered = []
    car_covered = []
    assert route
    while not player.laps and screen.menu is None:
        screen.app.update(FRAME_S)
        screen.running.update_huds(HudState(style=screen.view.hud_style))
        hud.arrange(screen.app.display.begin(), ui_scale(camera.width, camera.height))
        hud.draw(camera, ui_scale(camera.width, camera.height))
        covered_area = sum(box.width * box.height for box in panels.shown)
        screen_shares.append(covered_area / (camera.width * camera.height))
        car_covered.append(view.car_box.collidelist(panels.shown + panels.taken) >= 0)
        step = AHEAD_S * hud.readings.frame["ground_speed"] / ROAD_SAMPLES
        road = [camera.project(*_centre_line(player, route, n * step)) for n in range(ROAD_SAMPLES + 1)]
        if screen.race.time > 0:
            road_covered.append(any(box.collidepoint(point) for box in panels.taken for point in road))
    return HudCover(fmean(screen_shares), max(screen_shares), fmean(road_covered), fmean(car_covered))
