"""Starts a race somewhere along its route, instead of on the grid."""

from math import inf

from racer.race.race import Race
from racer.race.rescue_placement import RESCUE_BACK_M, place_rescued_car
from racer.race.route_progress import RouteProgress
from racer.track.route import Route

CAR_GAP_M = 8.0
"""Distance along the route from each car to the next, in metres."""
MIN_STAGE_M = 20.0
"""Minimum distance from the leading car to the finish of a stage, in metres."""


def last_start_m(route: Route, cars: int) -> float:
    """Return the furthest distance from the start line at which the last of `cars` cars may start."""
    if route.closed:
        return route.length
    return max(0.0, route.length - MIN_STAGE_M - CAR_GAP_M * (cars - 1))


def move_start(race: Race, start_m: float) -> None:
    """Line the cars up at rest in grid order, with the last one `start_m` metres from the start line.

    A car whose place is blocked, steep or uneven goes to the nearest good place behind, as in a rescue.
    """
    ahead_m = inf
    for competitor in race.competitors:
        progress = competitor.progress
        assert progress is not None
        cars_behind = len(race.competitors) - 1 - competitor.index
        wanted_m = min(start_m + CAR_GAP_M * cars_behind, ahead_m - CAR_GAP_M)
        search_from_m = wanted_m + RESCUE_BACK_M
        x, y, _ = progress.route.road.pose(search_from_m)
        progress.restart(search_from_m, x, y)
        place_rescued_car(competitor.vehicle, progress, race.world.collisions)
        ahead_m = progress.distance


def move_player_back(race: Race, metres: float) -> None:
    """Move the player's car back along the route from its grid slot. With no route, it stays where it is."""
    route = race.level.route
    if route is None:
        return
    player = race.player
    along, side = race.level.grid_position(player.index, len(race.competitors))
    along -= metres
    car = player.vehicle
    car.place(*route.road.pose(along, side))
    player.progress = RouteProgress(route, along, car.x, car.y)
