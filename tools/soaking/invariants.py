"""The invariants that must hold for every car at every moment."""

from math import isfinite

import shapely

from racer.race.competitor import Competitor
from racer.race.race import Race
from tools.soaking.rounds import Finding, Tally

BURIED_M = 1.0
"""Maximum depth of a car's `z` below the ground, in metres. At rest, `z` equals the ground's height."""


def check_race(race: Race, tally: Tally) -> None:
    """Raise `Finding` if a plugin has a fault or any car breaks an invariant. Record peaks in `tally`."""
    if race.faults:
        raise Finding(f"a plugin's fault by {race.time:.2f} s: {race.faults[0]}")
    for competitor in race.competitors:
        if problem := _problem(race, competitor, tally):
            raise Finding(
                f"car {competitor.index}, {competitor.vehicle.spec.id}, at {race.time:.2f} s: {problem}"
            )


def _problem(race: Race, competitor: Competitor, tally: Tally) -> str:
    """Return a description of the invariant that a car breaks, or "" if it breaks none."""
    frame = race.frame(competitor)
    if not_finite := [name for name in frame if not isfinite(frame[name])]:
        return f"not finite: {', '.join(not_finite)}"
    x, y = frame["x"], frame["y"]
    arena = race.level.arena
    # The outer barriers stand on the arena's outline, around a route's islands too.
    shapely.prepare(arena)
    if not shapely.contains_xy(arena, x, y):
        return f"it is beyond the barriers, at ({x:.1f}, {y:.1f})"
    depth = race.level.ground.at(x, y)[0] - frame["z"]
    tally.peak("m/s", frame["ground_speed"])
    tally.peak("m sunk", depth)
    return f"it is {depth:.2f} m under the ground, at ({x:.1f}, {y:.1f})" if depth > BURIED_M else ""
