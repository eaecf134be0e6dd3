"""Through SDL's own gamepad layer, with virtual pads."""

import pygame
import pytest
from pytest import approx

from racer.race.rules import Rules

from support.builders import level, ring
from support.game_harness import GameHarness, RaceHarness
from support.virtual_pad import VirtualPad


class Hands:
    """Pads that are plugged into a game."""

    def __init__(self):
        self.pads = []

    def pick_up(self, game):
        self.game = game
        game.app.input.pads.start()
        self.pads.append(pad := VirtualPad())
        pad.plug()
        self.pump()
        return pad

    def pump(self):
        for event in pygame.event.get():
            if pygame.event.event_name(event.type).startswith("Controller"):
                self.game.app.handle(event)

    def set(self, control, travel, pad=0):
        self.pads[pad].set(control, travel)
        self.pump()

    def tap(self, *controls):
        for control in controls:
            self.set(control, 1)
            self.set(control, 0)


@pytest.fixture
def hands():
    hands = Hands()
    yield hands
    for pad in hands.pads:
        pad.unplug()
    hands.pump()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("control", "travel", "channel", "expected"),
    [
        ("right_trigger", 0.03, "throttle", 0),
        ("right_trigger", 0.505, "throttle", 0.5),
        ("right_trigger", 0.98, "throttle", 1),
        ("left_trigger", 0.2725, "brake", 0.25),
        ("left_stick_left", 0.11, "steer", 0),
        ("left_stick_left", 0.545, "steer", 0.5**1.35),
        ("left_stick_right", 1, "steer", -1),
        ("a", 1, "handbrake", 1),
        ("x", 1, "clutch", 1),
        ("right_shoulder", 1, "gear", 2),
    ],
)
def test_travel_past_the_dead_zone_is_the_control(hands, control, travel, channel, expected):
    hands.pick_up(player := RaceHarness())
    hands.set(control, travel)
    assert player.hold(0.15)[-1][channel] == approx(expected, abs=0.002)


def test_a_light_trigger_reverses_gently(hands):
    hands.pick_up(player := RaceHarness())
    hands.set("left_trigger", 0.3)
    frame = player.hold(2)[-1]
    assert frame["reverse"] and frame["speed"] < -1 and frame["throttle"] < 0.3


def test_unplugging_pauses_and_lets_go_and_replugging_drives_again(hands):
    pad = hands.pick_up(player := RaceHarness())
    hands.set("right_trigger", 1)
    player.hold(0.3)
    pad.unplug()
    hands.pump()
    assert player.screen.menus.paused
    pad.plug()
    hands.pump()
    hands.tap("start")
    assert player.hold(0.3)[-1]["throttle"] == 0
    hands.set("right_trigger", 1)
    assert player.hold(0.3)[-1]["throttle"] == 1


def test_in_split_screen_a_replugged_pad_goes_back_to_its_player(hands):
    game = RaceHarness(level(route=ring(400)), Rules(1, 0), second_car="rx")
    first, _ = hands.pick_up(game), hands.pick_up(game)
    first.unplug()
    hands.pump()
    first.plug()
    hands.pump()
    hands.tap("b")
    hands.set("right_trigger", 1, pad=0)
    hands.set("left_stick_left", 1, pad=1)
    game.hold(0.2)
    frames = [hud.readings.frame for hud in game.screen.run.huds]
    assert [(frame["throttle"], frame["steer"]) for frame in frames] == [(1, 0), (0, 1)]


@pytest.mark.parametrize("strength", [0, 50])
def test_a_hit_rumbles_as_hard_as_the_settings_say(hands, strength):
    player = RaceHarness(level(ground="tarmac", barriers=[{"points": [[10, -20], [10, 20]]}]))
    pad = hands.pick_up(player)
    player.app.change_settings(rumble=strength)
    hands.set("right_trigger", 1)
    player.screen.player.vehicle.place(0, 0, 0, 20)
    player.hold(0.6)
    assert max((low for low, _ in pad.rumbles), default=0) == approx(65535 * strength / 100, abs=2)


def test_a_pad_works_the_garage_while_its_trigger_drives(hands):
    hands.pick_up(player := RaceHarness())
    hands.tap("back")
    garage = player.screen.garage
    while garage.focus < 0 or garage.rows[garage.focus].label != "Min lock":
        hands.tap("dpad_down")
    before = garage.rows[garage.focus].value
    hands.set("right_trigger", 1)
    hands.set("dpad_right", 1)
    frame = player.hold(0.45)[-1]
    assert garage.rows[garage.focus].value == approx(before + 0.03) and frame["throttle"] == 1
    hands.tap("x", "right_shoulder")
    assert player.screen.running.tuning.slot.title == "stock" and garage.tab == "front"
    hands.tap("b")
    assert player.screen.garage is None and not player.screen.menus.paused


def test_a_pad_rebinds_itself(hands):
    hands.pick_up(game := GameHarness())
    hands.tap("left_stick_up", "dpad_up", "a", "a", *["dpad_right"] * 4, "a", "right_stick_up")
    assert game.app.settings.pad == {"accelerate": "right_stick_up"}


@pytest.mark.parametrize("second_car", [None, "wrc"])
def test_the_rescue_control_is_named_on_what_the_player_last_drove_with(hands, second_car):
    game = RaceHarness(second_car=second_car)
    hands.pick_up(game)
    hands.tap("right_trigger")
    assert game.screen.run.hud.control_for("rescue") == "Y"
    game.tap("W")
    assert game.screen.run.hud.control_for("rescue") == "R"


@pytest.mark.parametrize(("pads", "owners"), [(4, [0, 1, 2, 3]), (2, [2, 3])])
def test_four_players_share_the_pads_and_the_awkward_keys_are_replaced_first(hands, pads, owners):
    game = RaceHarness(level(route=ring(400, width_m=30)), Rules(1, 0), others=["wrc"] * 3)
    for _ in range(pads):
        hands.pick_up(game)
    for pad, owner in enumerate(owners):
        hands.set("right_trigger", 1, pad)
        game.wait(0.1)
        pressing = [hud.readings.frame["throttle"] > 0 for hud in game.screen.run.huds]
        assert pressing == [player == owner for player in range(4)]
        hands.set("right_trigger", 0, pad)
        game.wait(0.2)
