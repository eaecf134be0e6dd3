"""The braking line: what it advises, that the advice works, and who gets it."""

from math import cos, sin

import pytest

from racer.files.folders import home_folder
from racer.game.render.braking_plan import REPLAN_AFTER_S, Advice, BrakingPlan
from racer.race.rules import Rules
from racer.replay.race_source import Pose
from racer.track.pace_notes import pace_notes
from racer.track.reversed_level import in_direction
from tools.handling_checks.line_follower import follow_line

from support.builders import catalog
from support.game_harness import GameHarness, RaceHarness


def pose_on(road, s, speed, distance=None):
    x, y, heading = road.pose(s)
    return Pose(x, y, heading, speed * cos(heading), speed * sin(heading), distance=distance or s)


def hairpin_approach(level, speed):
    hairpin = next(note for note in pace_notes(level) if note.kind == "hairpin")
    return pose_on(level.route.road, hairpin.start_m - 2.6 * speed, speed)


def plan_of(game):
    return game.screen.run.split_screen.views[0].braking_plan


def first_red_m(marks):
    return min(mark.ahead_m for mark in marks if mark.advice is Advice.BRAKE)


@pytest.mark.parametrize(("reverse", "speed"), [(False, 19), (True, 22)])
def test_it_runs_from_green_through_amber_to_red_before_a_hairpin(reverse, speed):
    level = in_direction(catalog().level("pine_hollow"), reverse)
    plan = plan_of(RaceHarness(level, Rules(1, 0)))
    pose = hairpin_approach(level, speed)
    advice = [mark.advice for mark in plan.marks(pose, 0)]
    assert advice == sorted(advice) and set(advice) == set(Advice)
    assert plan.marks(pose._replace(vx=-pose.vx, vy=-pose.vy), 0) == []
    assert plan.marks(hairpin_approach(level, 5), 0) == []


def test_it_is_planned_again_once_a_changed_car_has_settled():
    level = catalog().level("pine_hollow")
    game = RaceHarness(level, Rules(1, 0))
    plan, pose = plan_of(game), hairpin_approach(level, 22)
    before = plan.marks(pose, 0)
    game.screen.player.vehicle = RaceHarness(level, Rules(1, 0), car="classic").screen.player.vehicle
    assert plan.marks(pose, 1) == before
    assert first_red_m(plan.marks(pose, 1 + 2 * REPLAN_AFTER_S)) < first_red_m(before)


def test_it_forks_for_a_joker_that_is_due_and_follows_a_car_that_takes_it():
    level = catalog().level("gasworks")
    main, joker = level.route.road, level.route.branches[0]

    def off_main(rules, pose):
        race = RaceHarness(level, rules, car="rx").screen.race
        places = [
            main.locate(m.x, m.y, main.nearest(m.x, m.y))
            for m in BrakingPlan(race, race.player).marks(pose, 0)
        ]
        return {main.outside(index, offset) > 0 for index, _, offset in places}

    before = pose_on(main, joker.leaves_m - 10, 35)
    assert off_main(Rules(2, 0), before) == {False, True}
    assert off_main(Rules(2, 0, jokers=False), before) == {False}
    s = joker.parts_m + 5
    assert True in off_main(Rules(2, 0, jokers=False), pose_on(joker.road, s, 25, joker.main_s(s)))


@pytest.mark.slow
def test_a_driver_who_brakes_late_on_red_makes_the_corners_and_one_who_is_far_too_late_does_not():
    assert not follow_line("pine_hollow").touched_wall
    assert follow_line("pine_hollow", late_s=2.0).touched_wall


def test_it_is_on_for_a_new_player_and_stays_off_for_one_with_settings():
    assert GameHarness().app.settings.braking_line and GameHarness().app.settings.braking_line
    (home_folder() / "settings.toml").write_text('units = "mph"\n')
    assert not GameHarness().app.settings.braking_line


def test_each_player_has_a_line_and_the_setting_hides_it():
    level = catalog().level("pine_hollow")
    game = RaceHarness(level, Rules(1, 0), others=["classic"])
    run, drawn = game.screen.run, []
    run.split_screen.renderer.draw = lambda camera, car, line: drawn.append(line)
    for shown in (True, False):
        run.live.poses = [hairpin_approach(level, 22)] * 2
        run.split_screen.advance(0.0, game.app.settings.changed(braking_line=shown))
        run.split_screen.draw(with_hud=False)
    assert first_red_m(drawn[0]) != first_red_m(drawn[1]) and drawn[2:] == [[], []]
    assert plan_of(RaceHarness(level, autopilot=True)) is None
