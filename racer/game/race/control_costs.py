"""What a control would cost the player now. A control that costs anything works only when it is held."""

from math import hypot

from racer.game.input.presses import Press
from racer.game.race.running_race import RunningRace
from racer.race.competitor import Competitor
from racer.race.race import Race

RESCUE_HOLD_SPEED = 8.0
"""Speed in m/s above which a rescue needs a hold in any race, since it stops the car."""
HOLD_VERBS = {
    "restart": "restart",
    "rewind": "rewind",
    "loop": "loop the corner",
    "slow": "slow time",
    "step": "step a tick",
    "flip": "change setup",
    "garage": "open the garage",
    "rescue": "be rescued",
}
"""For each action that can cost something, the words that complete "Hold KEY to ..."."""


def control_cost(running: RunningRace, action: str, press: Press, garage_open: bool) -> str:
    """Return a phrase that says what pressing the control for `action` would cost, or "" if it is free."""
    run = running.run
    race = run.race
    closes_garage = action == "garage" and garage_open
    ends_loop = action == "loop" and run.rewind.loop is not None
    only_freezes = action == "step" and not running.clock.frozen
    if closes_garage or ends_loop or only_freezes:
        return ""
    if action == "rescue":
        for car, driver in zip(run.players, run.player_drivers, strict=False):
            if driver.action_of(press):
                return _rescue_cost(race, car)
        return ""
    if cost := running.cost_of(action):
        return cost
    is_racing = race.time > 0 and race.rules.laps is not None and not run.decided
    if action == "restart" and is_racing and run.player_drivers:
        return "the race so far is lost"
    return ""


def _rescue_cost(race: Race, car: Competitor) -> str:
    if race.rules.laps is None or race.time <= car.start_time or car.finish_time is not None:
        return ""
    if race.mode_rules and race.mode_rules.rescue_cost:
        return race.mode_rules.rescue_cost
    return "the car stops" if hypot(car.vehicle.vx, car.vehicle.vy) > RESCUE_HOLD_SPEED else ""
