"""Judges from a race's result whether the player should meet harder or easier rivals."""

from math import inf

from racer.race.competitor import Competitor
from racer.race.race import Race

CLEAR_WIN = 1.03
"""A win is clear if every rival takes at least this multiple of the player's time."""
HEAVY_LOSS = 1.10
"""A loss is heavy if the player is in the slower half, and takes this multiple of the winner's time."""


def skill_step(race: Race) -> int:
    """Return 1 after a clear win, -1 after a heavy loss, or else 0. Rivals may still be racing."""
    rivals = [_expected_time(race, each) for each in race.competitors if not each.entry.player]
    if not rivals:
        return 0
    own = race.player.race_time
    if own is None:
        return -1
    if min(rivals) >= CLEAR_WIN * own:
        return 1
    is_in_slower_half = race.player.position > len(race.competitors) / 2
    return -1 if is_in_slower_half and own >= HEAVY_LOSS * min(rivals) else 0


def _expected_time(race: Race, competitor: Competitor) -> float:
    """Return a car's race time, or the time that it will take at its pace so far, in seconds."""
    if competitor.race_time is not None:
        return competitor.race_time
    route = race.level.route
    if route is None or race.rules.laps is None or competitor.distance <= 0:
        return inf
    laps = race.rules.laps if route.closed else 1
    return race.time * laps * route.length / competitor.distance
