"""A compulsory branch must be driven once. The marshals' tests carry a point along a path."""

import math
from itertools import pairwise

import pytest
from pytest import approx

from racer.files.errors import InputError
from racer.race.ai.driver import AiDriver
from racer.race.driver_interface import Driver
from racer.race.route_progress import RouteProgress
from racer.race.rules import JOKER_PENALTY_S, Rules

from support.builders import build, field, level, ring, run_out, shipped_level, solo

DETOUR = [[20, 56.5], [-10, 66], [-45, 78], [-74, 70], [-80, 35], [-64, 0], [-56.5, -20]]


def with_joker(points=DETOUR, **more):
    return level(
        relief_m=0, route=ring(60, branches={"joker": {"points": points, "compulsory": True}}, **more)
    )


TRACK, OPEN_TRACK = with_joker(), with_joker(verge_m=60)
TRACKS = [OPEN_TRACK, *map(shipped_level, ["thunder_bowl", "dockside", "gasworks"])]


def along(road, start, end, offset=0.0):
    steps = math.ceil(abs(end - start) / 2)
    return [road.pose(start + (end - start) * i / steps, offset)[:2] for i in range(steps + 1)]


def walk(progress, path):
    for start, end in pairwise(path):
        steps = max(1, math.ceil(math.dist(start, end) / 0.7))
        for step in range(1, steps + 1):
            progress.update(*(a + (b - a) * step / steps for a, b in zip(start, end, strict=True)))


def ways_round(track):
    """By name: the path from before the fork to after the merge, and whether that is a joker taken."""
    main, [joker] = track.route.road, track.route.branches
    road, end, parts, meets = joker.road, joker.road.length, joker.parts_m, joker.meets_m
    middle, wide = (parts + meets) / 2, joker.side * (max(road.lefts) + 4)
    on = joker.leaves_m + joker.replaces_m

    def beside(start, stop):
        return along(main, joker.main_s(start), joker.main_s(stop))

    def through(*stretches):
        return [place for stretch in stretches for place in along(road, *stretch)]

    ways = {
        "tidy": (through((0, end)), True),
        "wide at the mouth": (through((0, parts + 25, wide), (parts + 35, end)), True),
        "wide in it": (through((0, middle - 30), (middle - 20, middle + 20, wide), (middle + 30, end)), True),
        "inside it": (through((0, middle - 20), (middle - 10, middle + 10, -wide), (middle + 20, end)), True),
        "wide at the exit": (through((0, meets - 35), (meets - 25, end, wide)), True),
        "turning in late": (beside(0, parts + 8) + through((parts + 16, end)), True),
        "leaving a little early": (through((0, meets - 14)) + beside(meets - 5, end), True),
        "backing up in it": (through((0, middle + 20), (middle + 20, parts + 5), (parts + 5, end)), True),
        "the main road": (beside(0, end), False),
        "the main road's verge": (along(main, joker.leaves_m, on, wide), False),
        "backing out of it": (through((0, middle + 20), (middle + 20, 0)) + beside(0, end), False),
        "out across the middle": (through((0, middle + 5)) + beside(middle + 5, end), False),
        "in across the middle": (beside(0, middle - 5) + through((middle - 5, end)), False),
        "both ends only": (
            through((0, parts + 15)) + beside(parts + 25, meets - 25) + through((meets - 15, end)),
            False,
        ),
        "in at the exit and out again": (beside(0, end) + through((end, middle), (middle, end)), False),
        "through it backwards": (beside(0, end) + through((end, 0)) + beside(0, end), False),
        "shuffling in the mouth": (through(*[(0, parts + 30), (parts + 30, 0)] * 8) + beside(0, end), False),
    }
    before, after = along(main, joker.leaves_m - 20, joker.leaves_m), along(main, on, on + 30)
    return {name: (before + path + after, taken) for name, (path, taken) in ways.items()}


@pytest.mark.parametrize("track", TRACKS, ids=lambda track: track.id)
@pytest.mark.parametrize("way", ways_round(OPEN_TRACK))
def test_a_joker_counts_if_it_was_driven(track, way):
    (path, taken), [joker] = ways_round(track)[way], track.route.branches
    progress = RouteProgress(track.route, joker.leaves_m - 20, *path[0])
    walk(progress, path)
    assert progress.branches_taken == ["joker"] * taken
    if taken:
        assert not progress.cut and progress.distance == approx(
            joker.leaves_m + joker.replaces_m + 30, abs=0.5
        )


@pytest.mark.parametrize("presses", [1, 3, 40])
def test_a_rescue_in_the_joker_gains_nothing_and_the_rest_must_still_be_driven(presses):
    session, [joker] = solo(TRACK, laps=2), TRACK.route.branches
    competitor, middle = session.race.competitors[0], joker.road.length / 2
    walk(competitor.progress, along(TRACK.route.road, -5, joker.leaves_m) + along(joker.road, 0, middle))
    for _ in range(presses):
        before = competitor.distance
        session.race.referee.rescue(competitor)
        assert competitor.distance < before and session.race.referee.jokers_due(competitor) == [joker]
    assert competitor.progress.branch is (joker if presses < 40 else None)
    session.drivers[0] = AiDriver(seed=0)
    run_out(session)
    assert (
        competitor.progress.branches_taken == ["joker"]
        and competitor.penalty_s == 0
        and competitor.rescues == presses
    )


@pytest.mark.slow
@pytest.mark.parametrize("laps", [1, 3])
def test_the_ai_takes_it_once_on_a_lap_that_the_seed_chooses(laps):
    chosen = set()
    for seed in range(2 * laps):
        competitor = run_out(solo(TRACK, AiDriver(seed=seed), laps)).competitors[0]
        assert competitor.progress.branches_taken == ["joker"]
        assert (competitor.penalty_s, competitor.wall_hits, competitor.rescues) == (0, 0, 0)
        chosen.add(competitor.laps.index(max(competitor.laps)))
    assert len(chosen) >= min(laps, 2)


@pytest.mark.parametrize("laps", [1, 2])
def test_a_joker_may_run_across_the_finish_line(laps):
    turn = -math.radians(135)
    points = [
        [x * math.cos(turn) - y * math.sin(turn), x * math.sin(turn) + y * math.cos(turn)] for x, y in DETOUR
    ]
    competitor = run_out(solo(with_joker(points), AiDriver(), laps)).competitors[0]
    assert competitor.finish_time and (competitor.penalty_s, competitor.rescues) == (0, 0)


def test_a_stage_may_have_a_joker():
    joker = {"points": [[40, 0], [80, 8], [120, 30], [160, 8], [200, 0]], "compulsory": True}
    stage = level(route={"closed": False, "points": [[0, 0], [230, 0]], "branches": {"joker": joker}})
    session = solo(stage, AiDriver())
    race = run_out(session)
    for _ in range(900):
        session.step()
    competitor = race.competitors[0]
    assert (
        competitor.progress.branches_taken == ["joker"]
        and competitor.last_wall_hit < 0
        and abs(competitor.vehicle.speed) < 0.5
    )


class Forgetful(Driver):
    """An AI driver that believes it has taken the joker already."""

    def __init__(self):
        self.ai = AiDriver()

    def drive(self, competitor, race):
        competitor.progress.branches_taken.append("joker")
        try:
            return self.ai.drive(competitor, race)
        finally:
            competitor.progress.branches_taken.pop()


@pytest.mark.parametrize(("jokers", "penalty_s"), [(True, JOKER_PENALTY_S), (False, 0)])
def test_skipping_it_costs_time_and_so_the_win(jokers, penalty_s):
    entries = [(build(), Forgetful()), (build(), AiDriver(0.8))]
    session = field(TRACK, entries, Rules(1, 0, jokers))
    skips, honest = session.race.competitors
    assert session.race.frame(skips)["jokers_due"] == jokers
    run_out(session)
    assert skips.finish_time < honest.finish_time and skips.race_time == skips.finish_time + penalty_s
    assert honest.progress.branches_taken == ["joker"] * jokers and honest.race_time == honest.finish_time
    assert session.race.standings == ([honest, skips] if jokers else [skips, honest])
    assert (session.race.frame(skips)["jokers_due"], session.race.frame(honest)["jokers_due"]) == (jokers, 0)


def test_a_joker_that_never_leaves_the_road_is_refused():
    with pytest.raises(InputError, match="must leave the main road"):
        with_joker([[60, 0], [58, 16], [52, 30]])
