"""A new player's first race, and the skill that its results offer next."""

from dataclasses import replace
from statistics import fmean

import pytest

from racer.api import Controls
from racer.career.skill_step import skill_step
from racer.race.ai.difficulty_levels import skill_of
from racer.race.ai.driver import AiDriver
from racer.race.competitor import Entry
from racer.race.driver_interface import Driver
from racer.race.rules import Rules
from racer.session.race_request import RaceRequest
from racer.session.race_session import RaceSession
from tools.handling_checks.first_race import BEGINNER, PRACTISED, THROTTLE_ONLY, PuntCounter, drive_first_race

from support.builders import build, catalog, shipped_level
from support.game_harness import GameHarness
from support.keyboard_driver import KeyboardDriver, follow_the_road


def chosen(game):
    config = game.screen.running.tuning.config
    return config.level.id, config.rules.laps, config.skill, config.opponents


def test_enter_starts_two_laps_of_millpond_against_novices_and_does_so_again():
    for _ in range(2):
        game = GameHarness()
        game.tap("RETURN")
        assert chosen(game) == ("millpond", 2, "novice", 5)


def test_a_returning_player_keeps_a_skill_that_was_never_written_down():
    GameHarness().app.change_settings(last={"level": "pine_hollow"})
    game = GameHarness()
    game.tap("RETURN")
    assert chosen(game) == ("pine_hollow", 3, "easy", 5)


def test_a_free_drive_first_still_leads_to_novices():
    game = GameHarness()
    game.choose("Free drive", "Start")
    assert GameHarness().app.settings.last.skill == "novice"


def test_the_command_line_keeps_its_defaults():
    _, config = RaceRequest().resolve(catalog())
    assert (config.level.id, config.skill) == ("pine_hollow", "medium")


@pytest.mark.parametrize(
    ("own", "place", "others", "step"),
    [
        (60, 1, (62, 70, 70), 1),
        (60, 1, (61, 70, 70), 0),
        (70, 2, (60, 71, 72), 0),
        (63, 4, (60, 61, 62), 0),
        (67, 3, (60, 61, 70), -1),
        (None, 4, (60, 61, 62), -1),
    ],
)
def test_only_a_clear_win_or_a_heavy_loss_changes_the_skill(own, place, others, step):
    race = RaceRequest(level="millpond", opponents=3).resolve(catalog())[1].start().race
    for competitor, time in zip(race.competitors, (*others, own), strict=True):
        competitor.finish_time = time
    race.player.position = place
    assert skill_step(race) == step


@pytest.mark.long
@pytest.mark.parametrize(
    ("skill", "wait_s", "offer", "then"),
    [("novice", 0, "Step up to easy rivals", "easy"), ("easy", 12, "Step down to novice rivals", "novice")],
)
def test_the_results_start_the_next_skill(skill, wait_s, offer, then):
    game = GameHarness()
    game.app.change_settings(last={"level": "millpond", "skill": skill, "opponents": 2})
    game.choose("Quick race")
    game.screen.config = replace(game.screen.config, rules=Rules(1))
    game.choose("Start")
    driver = KeyboardDriver.taking_over(game)
    driver.hold_for(wait_s, lambda frame: set())
    driver.play(follow_the_road(driver), lambda: driver.player.finish_time)
    game.race_to_results()
    game.choose(offer)
    assert chosen(game) == ("millpond", 1, then, 2) and game.screen.race.time < 0
    assert len(game.app.screens) == 3 and GameHarness().app.settings.last.skill == then


@pytest.mark.long
def test_a_beginner_is_in_the_pack_practice_wins_and_the_throttle_alone_is_last():
    assert 2 <= fmean(drive_first_race(BEGINNER, seed).place for seed in range(3)) <= 4
    assert [drive_first_race(player, 0).place for player in (PRACTISED, THROTTLE_ONLY)] == [1, 6]


class Dawdler(Driver):
    """A slow person, who stands on the brake for one second in every five."""

    def __init__(self, skill):
        self.autopilot = AiDriver(skill)

    def drive(self, competitor, race):
        controls = self.autopilot.drive(competitor, race)
        competitor.pace = None
        return Controls(brake=1.0, steer=controls.steer) if race.time % 5 > 4 else controls


@pytest.mark.long
@pytest.mark.parametrize("seed", range(2))
def test_novices_pass_a_slow_player_without_a_punt(seed):
    level = shipped_level("millpond")
    spec = build(surface=level.main_surface)
    entries = [Entry("You", spec, player=True), *(Entry(f"Rival {n}", spec) for n in range(5))]
    novices = [AiDriver(skill_of("novice", n, 5), f"{seed} {n}", rival=True) for n in range(5)]
    session = RaceSession.of(level, entries, [Dawdler(0.25), *novices], Rules(1, 0), seed, {})
    punts = PuntCounter()
    session.observers.append(punts)
    session.run_to_end()
    assert punts.count == 0 and session.race.player.position == 6
