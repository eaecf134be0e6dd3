from itertools import combinations

from racer.race.ai.driver import AiDriver
from racer.race.rules import Rules

from support.builders import build, field, level, run_out


def test_the_finishers_of_a_stage_park_clear_of_each_other():
    stage = level(route={"closed": False, "width_m": 7, "points": [[0, 0], [40, 0], [80, 0]]})
    session = field(stage, [(build(), AiDriver(seed=car)) for car in range(16)], Rules(1, countdown_s=0))
    race = run_out(session)
    parked_at = race.time + 10
    while race.time < parked_at:
        session.step()
    cars = [competitor.vehicle for competitor in race.competitors]
    body = build().body
    assert all(abs(car.speed) < 0.1 for car in cars)
    for one, other in combinations(cars, 2):
        assert abs(one.x - other.x) > body.length_m or abs(one.y - other.y) > body.width_m
