"""Short recorded races, for tests of laps and their comparison."""

from functools import cache

from racer.api import Controls
from racer.race.ai.driver import AiDriver
from racer.track.reversed_level import ReversedLevel

from support.builders import build, level, solo

POINTS = [[0, 0], [45, 0], [70, 15], [70, 45], [45, 60], [0, 60], [-45, 60], [-70, 45], [-70, 15], [-45, 0]]


@cache
def track(closed=True, reverse=False):
    forward = level(route={"points": POINTS, "closed": closed, "width_m": 14})
    return ReversedLevel(forward) if reverse else forward


@cache
def driven(laps=1, center="wrc_active", closed=True, reverse=False, crash_at=None):
    """The replay of a race by the AI alone. From the distance `crash_at`, it hits a wall and is rescued."""
    session = solo(track(closed, reverse), AiDriver(seed=0), laps, build(f"center={center}"))
    session.record()
    car = session.race.player
    if crash_at:
        while car.distance < crash_at:
            session.step()
        while not car.wall_hits:
            session.step({0: Controls(throttle=1.0)})
        session.step({0: Controls(rescue=True)})
    session.run_to_end()
    return session.recorder.replay()
