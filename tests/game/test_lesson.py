"""The driving lesson."""

import pygame
import pytest

from racer.api import RaceEvent
from racer.game.activities.lesson import Lesson, LessonProgress, lesson_config, lesson_steps
from racer.game.screens.title_menu import LESSON_CARD, Title
from racer.race.ai.driver import AiDriver
from racer.race.rules import Rules

from support.builders import catalog
from support.game_harness import GameHarness
from support.keyboard_driver import KeyboardDriver, follow_the_road

STEPS = range(len(lesson_steps()))


@pytest.mark.slow
def test_a_driver_who_does_as_it_says_passes_every_step_in_about_a_minute():
    lesson = LessonProgress()
    driver = KeyboardDriver(lesson_config(catalog(), "arcade").level, Rules(1, 0))
    driver.screen.run.session.observers.append(lesson)
    road = follow_the_road(driver, True)

    def keys(frame):
        tap = 820 < frame["distance"] < 885 and frame["yaw_rate"] > 0.5 and not lesson.share(4)
        return road(frame) | ({"SPACE"} if tap else set())

    driver.play(keys, lambda: driver.race.over)
    assert [lesson.passed(step) for step in STEPS] == [True] * 7
    assert 40 < driver.player.finish_time < 75


@pytest.mark.slow
def test_holding_the_throttle_passes_only_the_first_step_and_a_restart_forgets_it():
    game = GameHarness()
    game.tap("RIGHT")
    lesson = game.screen.activity.progress
    game.send(pygame.KEYDOWN, "UP")
    game.wait(18)
    game.app.draw()
    assert [lesson.passed(step) for step in STEPS] == [True] + [False] * 6 and lesson.hit_wall[1]
    game.hold_to_confirm("BACKSPACE")
    assert not game.screen.activity.progress.passed(0)


def test_a_ticked_step_stays_ticked_after_a_wall_and_a_rewind():
    game = GameHarness()
    game.tap("RIGHT")
    lesson = game.screen.activity.progress
    game.send(pygame.KEYDOWN, "UP")
    while not lesson.passed(0):
        game.wait(0.1)
    race = game.screen.race
    lesson.after_step(race, [RaceEvent(kind="wall_hit", time=race.time, car=0)])
    lesson.after_rewind(race)
    assert lesson.step == 0 and lesson.passed(0)


def test_the_pace_note_is_shown_under_the_card_even_with_pace_notes_turned_off():
    game = GameHarness()
    game.app.change_settings(pace_notes=False)
    game.tap("RIGHT")
    game.send(pygame.KEYDOWN, "UP")
    while game.screen.player.distance < 220:
        game.wait(0.2)
    game.app.draw()
    card, sign = (box for box in game.screen.run.hud.panels.taken if 200 < box.x < 700)
    assert sign.top >= card.bottom


@pytest.mark.slow
def test_it_is_offered_until_it_is_finished_or_skipped(home):
    game = GameHarness()
    game.app.draw()
    game.click(LESSON_CARD)
    assert isinstance(game.screen.activity, Lesson)
    game.tap("ESCAPE")
    game.choose("Leave the lesson")
    assert isinstance(game.screen, Title) and GameHarness().app.settings.offer_lesson
    game.tap("RIGHT")
    game.screen.run.session.drivers[0] = AiDriver()
    while not game.screen.race.over:
        game.screen.run.session.step()
    game.wait(0.1)
    game.app.draw()
    assert not GameHarness().app.settings.offer_lesson
    (home / "settings.toml").unlink()
    GameHarness().tap("DELETE")
    assert not GameHarness().app.settings.offer_lesson
