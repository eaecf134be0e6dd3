"""Gears that do not trap a player: stray shifts, hints, and when the brake selects reverse."""

import pygame
import pytest

from racer.game.hud.messages.notices import notice

from support.game_harness import RaceHarness


def moving(assists, speed=12.0, **more):
    game = RaceHarness(assists=assists, **more)
    for number, player in enumerate(game.screen.race.players):
        player.vehicle.place(0, 10 * number, 0, speed)
    game.wait(0.1)
    return game


def hints(game):
    game.app.draw()
    return [hud.state.controls_note for hud in game.screen.run.huds]


@pytest.mark.slow
@pytest.mark.parametrize(("speed", "keys"), [(0, "Q"), (0, "QQ"), (0, "EEE"), (12, "E"), (18, "Q")])
def test_a_brushed_shift_key_costs_an_arcade_player_little(speed, keys):
    reached = []
    for brushed in ("", keys):
        game = moving("arcade", speed)
        for key in brushed:
            game.hold(0.05, key)
        game.send(pygame.KEYDOWN, "UP")
        game.wait(5.2)
        reached.append(game.screen.player.vehicle.speed)
    assert reached[1] > 0.9 * reached[0] and not game.screen.player.vehicle.controls.manual


def test_arcade_stays_manual_while_the_player_keeps_shifting():
    game = moving("arcade", 30)
    for key in "EQQ":
        game.tap(key)
        game.wait(3)
        assert game.screen.player.vehicle.controls.manual


def test_the_brake_still_reverses_an_arcade_car_after_a_brushed_shift():
    game = moving("arcade", 16)
    game.tap("E")
    frames = game.hold(4, "DOWN")
    assert max(frame["gear"] for frame in frames) > 1 and frames[-1]["speed"] < -1


@pytest.mark.slow
@pytest.mark.parametrize(
    ("assists", "keys", "pedal", "hint"),
    [
        ("sim", "", "UP", "On the limiter  ·  E: change up"),
        ("sport", "Q", "UP", "In neutral  ·  E: first gear"),
        ("sport", "EEEE", "UP", "Gear too high  ·  Q: change down"),
        ("sport", "E", "DOWN", "Manual gears  ·  Q: down to reverse"),
    ],
)
def test_gears_that_stay_manual_get_a_hint_until_the_player_acts(assists, keys, pedal, hint):
    game = moving(assists, 0)
    for key in keys:
        game.hold(0.05, key)
    assert hints(game) == [""]
    game.send(pygame.KEYDOWN, pedal)
    game.wait(4)
    assert hints(game) == [f"{hint}  ·  G: automatic"]
    game.hold(0.05, "G")
    assert hints(game) == [""]


def test_a_car_in_neutral_is_not_told_that_it_is_stuck():
    game = moving("sport", 0)
    game.tap("Q")
    frame = game.hold(3, "UP")[-1]
    assert frame["stuck"] and notice(frame, game.screen.run.live, "R", "", "") is None


def test_in_split_screen_each_player_gets_their_own_hint_and_one_with_no_shift_keys_gets_automatic():
    game = moving("sim", 0, others=["wrc"] * 3)
    game.send(pygame.KEYDOWN, "UP", "HOME")
    game.wait(4)
    assert hints(game) == ["", "On the limiter  ·  ]: change up  ·  \\: automatic", "", ""]
    assert game.screen.race.players[3].vehicle.signals.gear > 1


@pytest.mark.parametrize(("assists", "refused"), [("arcade", True), ("sport", True), ("sim", False)])
def test_a_change_down_that_would_over_rev_is_refused(assists, refused):
    game = moving(assists, 41.7)
    start = game.screen.player.vehicle.signals.gear
    frames = [frame for _ in range(6) for frame in game.hold(0.15, "Q", "UP")]
    assert (max(frame["rpm"] for frame in frames) < 1.02 * frames[0]["max_rpm"]) == refused
    assert frames[-1]["gear"] < start or refused


@pytest.mark.parametrize(("forward", "sideways"), [(-1.5, 9.6), (-4, 4), (-9.7, 0)])
def test_braking_in_a_slide_or_a_spin_does_not_select_reverse(forward, sideways):
    game = moving("arcade", forward)
    car = game.screen.player.vehicle
    car.body.motion = 0, 0, 0, forward, sideways, 0
    car.sync()
    frames = game.hold(3, "DOWN")
    first = next(frame for frame in frames if frame["reverse"])
    assert first["ground_speed"] < 1
