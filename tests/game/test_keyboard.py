from unittest.mock import Mock

import pygame
import pytest
from pytest import approx

from racer.game.preferences.bindings import ACTIONS, Bindings
from racer.vehicle.constants import DT

from support.builders import mean
from support.game_harness import GameHarness, RaceHarness


@pytest.mark.parametrize(("key", "side"), [("LEFT", 1), ("A", 1), ("RIGHT", -1), ("D", -1)])
def test_steering_ramps_in_a_quarter_second_and_back_in_a_tenth(key, side):
    player = RaceHarness()
    on = [side * frame["steer"] for frame in player.hold(0.4, key)]
    off = [side * frame["steer"] for frame in player.hold(0.2)]
    assert on.index(1) * DT == approx(0.25, abs=2 * DT)
    assert off.index(0) * DT == approx(0.1, abs=2 * DT)


def test_pedals_ramp_and_shift_holds_half():
    player = RaceHarness()
    frames = player.hold(0.5, "W")
    assert 0 < frames[3]["throttle"] < 0.5 and frames[-1]["throttle"] == 1
    frame = player.hold(0.3, "UP", "DOWN", "Y")[-1]
    assert (frame["throttle"], frame["brake"]) == (0.5, 0.5)


def test_letting_go_of_one_of_two_keys_leaves_the_other_held():
    player = RaceHarness()
    player.send(pygame.KEYDOWN, "UP")
    player.hold(0.3, "W", "DOWN")
    frame = player.hold(0.3)[-1]
    assert (frame["throttle"], frame["brake"]) == (1, 0)


def test_holding_brake_stops_and_then_reverses():
    player = RaceHarness()
    player.hold(1, "UP")
    frames = player.hold(3, "DOWN")
    assert all(frame["speed"] < 0.6 for frame in frames if frame["reverse"])
    assert frames[-1]["speed"] < -5 and frames[-1]["gear"] == -1
    player.hold(0.3)
    assert player.hold(0.3, "DOWN")[-1]["throttle"] == 1
    assert player.hold(4, "UP")[-1]["speed"] > 5


def test_the_lever_takes_over_the_gears_until_g():
    player = RaceHarness()
    player.tap("E")
    assert player.hold(1)[-1]["gear"] == 2
    player.tap("G")
    assert player.hold(1)[-1]["gear"] == 1


def test_with_keys_alone_airflow_and_linear_differ():
    airflow, linear = (
        RaceHarness(fits=[f"throttle={part}"]).hold(3, "UP", "O")[60:] for part in ("airflow", "linear")
    )
    assert mean(linear, "throttle.demand") == 0.5
    assert mean(airflow, "throttle.demand") > 0.65
    assert airflow[-1]["speed"] > 1.3 * linear[-1]["speed"]


def test_no_default_key_is_a_modifier_that_the_system_reacts_to():
    modifiers = {side + name for side in "lr" for name in ("shift", "ctrl", "alt", "gui")}
    assert not modifiers & {key for action in ACTIONS.values() for key in action.keys}


@pytest.mark.parametrize(
    ("keys", "half_pedal"),
    [({"half_pedal": ["lshift", "rshift"]}, ["lshift", "rshift"]), ({"garage": ["o", ""]}, ["y", ""])],
)
def test_a_players_own_keys_win_over_the_half_pedals(keys, half_pedal):
    assert Bindings(keys, {}).table["half_pedal"][:2] == half_pedal


@pytest.mark.parametrize(("key", "alt"), [("RETURN", pygame.KMOD_LALT), ("KP_ENTER", pygame.KMOD_RALT)])
def test_alt_enter_switches_full_screen_and_is_not_enter(monkeypatch, key, alt):
    game = GameHarness()
    monkeypatch.setattr(game.app.display, "arrange", arrange := Mock())
    for expected in (True, False):
        game.tap(key, mod=alt)
        arrange.assert_called_with(game.app.settings.window_size, expected)
        assert len(game.app.screens) == 1


def test_an_alt_that_the_player_drives_with_does_not_switch_full_screen():
    player = RaceHarness()
    player.app.change_settings(keys={"accelerate": ["lalt", ""], "handbrake": ["return", ""]})
    player.send(pygame.KEYDOWN, "LALT", "RETURN", mod=pygame.KMOD_LALT)
    assert player.hold(0.3)[-1]["handbrake"] > 0 and not player.app.settings.fullscreen
