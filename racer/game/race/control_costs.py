"""Works out what the player would lose by using a control now, such as a record or race progress.

A control with such a cost must be held down to take effect.
"""

from math import hypot

from racer.game.input.presses import Press
from racer.game.race.running_race import RunningRace
from racer.race.competitor import Competitor
from racer.race.race import Race

RESCUE_HOLD_SPEED = 8.0
"""Speed above which the rescue control must be held rather than tapped, in m/s.

A rescue stops the car, so at speed it is costly even if the race has no penalty for it.
"""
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
"""The words that complete the hint "Hold KEY to ...", by action name.

The hint is shown when using the action would cost the player something, such as a record.
"""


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
