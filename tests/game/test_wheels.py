"""Wheels and pedals, through SDL's own joystick layer, with virtual devices."""

import math
import re
from pathlib import Path

import pygame
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from racer.api import clamp
from racer.game.input.calibration import ControlFinder
from racer.game.options.wheels_page import WheelsPage
from racer.game.preferences.wheel_setup import WheelSetup
from racer.game.screens.title_menu import Title
from racer.race.rules import Rules

from support.builders import level, ring
from support.game_harness import GameHarness, RaceHarness
from support.virtual_pad import GAME_CONTROLLER, VirtualJoystick, VirtualPad

MANUAL = (Path(__file__).parents[2] / "docs/reference/settings.md").read_text(encoding="utf-8")
EXAMPLE = "format = 1\n" + re.search(r"```toml\n(\[\[wheels.*?)```", MANUAL, re.S)[1]


class Desk:
    """Joysticks that are plugged into a game."""

    def __init__(self):
        self.devices = []

    def sit(self, game):
        """SDL announces what is plugged in only once, so for a second game it is plugged in again."""
        self.game = game
        game.app.input.pads.start()
        self.replug(*self.devices)
        return game

    def plug(self, device):
        self.devices.append(device := VirtualJoystick(device) if isinstance(device, str) else device)
        self.do(device.plug)
        return device

    def replug(self, *devices):
        for act in (*(device.unplug for device in devices), *(device.plug for device in devices)):
            self.do(act)

    def do(self, act, *arguments):
        act(*arguments)
        for event in pygame.event.get():
            if pygame.event.event_name(event.type).startswith(("Controller", "Joy")):
                self.game.app.handle(event)

    def sweep(self, device, axis, *readings, hold=0.4):
        for reading in readings:
            self.do(device.axis, axis, reading)
            self.game.app.update(0.02)
        self.game.wait(hold)

    def tap(self, device, *controls):
        for control in controls:
            for down in (1, 0):
                self.do(device.hat if isinstance(control, str) else device.button, control, down)
                self.game.app.update(0.02)

    def steer(self, wheel, left=-0.2, right=0.23, centre=0.01):
        for turn in ((left / 5, left), (right,), (centre,)):
            self.sweep(wheel, 1, *turn, hold=1.2)

    def frame(self):
        return self.game.hold(0.1)[-1]


@pytest.fixture
def desk(monkeypatch):
    monkeypatch.setattr(Title, "update_behind", lambda self, seconds: None)
    yield (desk := Desk())
    for device in desk.devices:
        desk.do(device.unplug)


@pytest.fixture
def example(home):
    home.mkdir()
    (home / "settings.toml").write_text(EXAMPLE)
    return home / "settings.toml"


def set_up(desk):
    """A 900 degree wheel, turned a quarter, and pedals on another device that rest at 1 and at -1."""
    game = desk.sit(GameHarness())
    wheel, pedals = desk.plug("Racing Wheel"), desk.plug("Pedals")
    assert game.app.toasts.messages[-1] == "Set up Pedals under Settings, Wheel and pedals"
    game.wait(0.1)
    game.choose("Set up a wheel")
    # The pedals' first report comes while the wheel is being watched.
    desk.do(pedals.axis, 3, -1)
    desk.steer(wheel)
    desk.sweep(pedals, 2, 0.7, -1, hold=2)
    assert game.screen.step == "accelerate"
    desk.sweep(pedals, 2, 1)
    desk.sweep(pedals, 2, -1, 1)
    assert (game.screen.step, game.screen.problem) == ("brake", "That is already used for: Accelerate")
    desk.sweep(pedals, 3, 0, 0.6, -1)
    desk.sweep(pedals, 2, -1, 1)
    assert game.screen.step == "handbrake"
    desk.sweep(wheel, 4, -0.95, -0.8)
    # The lever closes a switch too.
    desk.tap(wheel, 12)
    game.app.draw()
    desk.sweep(wheel, 4, 1, -1)
    desk.tap(wheel, 9)
    game.tap("ESCAPE")
    desk.tap(wheel, 5, 6, 3, 4, 10, 3, 2, "up", "down", "left", "right")
    assert isinstance(game.screen, WheelsPage)
    return wheel, pedals


def test_a_wheel_with_separate_pedals_is_set_up_and_drives_a_lap_in_the_next_game(desk):
    wheel, pedals = set_up(desk)
    desk.game.app.draw()
    desk.tap(wheel, 2, "up", "up", 3)
    assert desk.game.screen.title == "Settings"
    assert desk.game.app.input.menu_label("enter", "Enter", "A") == "Button 3"

    game = desk.sit(RaceHarness(level(route=ring(25)), Rules(1, 0)))
    desk.replug(pedals, wheel)
    desk.tap(wheel, 10)
    screen, car = game.screen, game.screen.player.vehicle
    assert not screen.menus.paused and desk.frame()["throttle"] == desk.frame()["brake"] == 0
    while screen.player.finish_time is None and screen.race.time < 30:
        x, y, _ = screen.race.level.route.road.pose(screen.race.frame(screen.player)["distance"] + 9)
        error = math.remainder(math.atan2(y - car.y, x - car.x) - car.heading, math.tau)
        desk.do(wheel.axis, 1, -0.2 * clamp(2 * error, -1, 1))
        desk.do(pedals.axis, 2, 1 - 2 * clamp((12 - car.speed) / 2))
        game.app.update(0.1)
    assert len(screen.player.laps) == 1 and screen.player.rescues == 0
    assert screen.run.hud.control_for("rescue") == "Button 3"


def test_each_calibrated_control_reaches_the_car_in_proportion(desk):
    wheel, pedals = set_up(desk)
    game = desk.sit(RaceHarness(assists="sim"))
    for device, axis, reading, channel, expected in (
        (wheel, 1, -0.1, "steer", 0.5),
        (wheel, 1, 0.05, "steer", -0.25),
        (wheel, 1, 0.9, "steer", -1),
        (pedals, 2, -0.0404, "throttle", 0.516),
        (pedals, 3, 0.6, "brake", 1),
        (wheel, 4, -0.455, "handbrake", 0.25),
    ):
        desk.do(device.axis, axis, reading)
        assert desk.frame()[channel] == approx(expected, abs=0.003)
    desk.tap(wheel, 5)
    assert game.hold(0.2)[-1]["gear"] == 2


def test_a_wheel_that_sdl_knows_as_a_pad_stops_being_one_and_has_combined_pedals(desk):
    game = desk.sit(GameHarness())
    wheel = desk.plug(VirtualJoystick("Mapped Wheel", GAME_CONTROLLER))
    game.wait(0.1)
    game.choose("Set up a wheel")
    desk.steer(wheel, left=1, right=-0.8, centre=0.1)
    desk.sweep(wheel, 2, -0.1, -1, 0)
    desk.sweep(wheel, 2, 0.1, 1, 0)
    game.tap("PAGEDOWN")
    assert list(game.app.input.pads.slots) == list(game.app.input.devices.wheels) == [0]

    race = desk.sit(RaceHarness(assists="sim"))
    desk.do(wheel.axis, 1, 0.55)
    desk.do(wheel.axis, 2, -1)
    desk.do(wheel.button, 1, 1)
    assert [desk.frame()[name] for name in ("steer", "throttle", "brake", "handbrake")] == approx(
        [0.5, 1, 0, 0], abs=0.001
    )
    race.app.change_settings(wheels=[])
    desk.do(wheel.button, 1, 0)
    desk.do(wheel.button, 1, 1)
    assert desk.frame()["handbrake"] == 1


def test_unplugging_the_pedals_pauses_and_lets_go_and_they_return_to_their_player(desk, example):
    game = desk.sit(RaceHarness(level(route=ring(400)), Rules(1, 0), second_car="rx"))
    pad, wheel, pedals = desk.plug(VirtualPad()), desk.plug("Racing Wheel"), desk.plug("Pedals")
    desk.do(desk.plug("Flight stick").unplug)
    assert not game.screen.menus.paused

    def controls():
        game.wait(0.1)
        return [
            approx((hud.readings.frame["throttle"], hud.readings.frame["steer"]), abs=0.001) for hud in huds
        ]

    huds = game.screen.run.huds
    desk.do(pedals.axis, 2, -1)
    desk.do(wheel.axis, 1, -0.25)
    desk.do(pad.set, "left_stick_right", 1)
    assert controls() == [(0, -1), (1, 0.5)]
    assert [hud.control_for("handbrake") for hud in huds] == ["A", "Button 3"]
    desk.do(pedals.unplug)
    assert game.screen.menus.paused and "Pedals was unplugged" in game.app.toasts.messages
    game.tap("ESCAPE")
    desk.do(pedals.plug)
    assert controls() == [(0, -1), (0, 0.5)]
    desk.do(pedals.axis, 2, -1)
    assert controls() == [(0, -1), (1, 0.5)]


def test_two_devices_of_one_model_are_told_apart_and_can_be_swapped(desk, example):
    example.write_text(EXAMPLE.replace("Pedals (1234:0006)", "racing wheel (1234:000C) #2"))
    game = desk.sit(RaceHarness())
    wheel, pedals = desk.plug("Racing Wheel"), desk.plug("Racing Wheel")
    desk.do(wheel.axis, 2, -1)
    assert desk.frame()["throttle"] == 0
    desk.replug(pedals, wheel)
    game.choose("Settings", "Wheel and pedals", "Swap the identical pair")
    game.tap("ESCAPE", "ESCAPE", "ESCAPE")
    desk.do(pedals.axis, 2, -1)
    desk.do(wheel.axis, 1, 1)
    assert (desk.frame()["throttle"], desk.frame()["steer"]) == (1, -1)


def test_one_control_is_rebound_or_cleared_and_a_wheel_is_forgotten(desk, example):
    game = desk.sit(GameHarness())
    wheel = desk.plug("Racing Wheel")
    game.choose("Settings", "Wheel and pedals", "Restart")
    game.app.draw()
    desk.tap(wheel, 3)
    game.go_to("Menus: up")
    game.tap("DELETE")
    assert list(GameHarness().app.settings.wheels[0].controls) == ["left", "right", "accelerate", "restart"]
    game.choose("Forget this wheel")
    game.wait(0.8)
    game.choose("Forget it")
    assert example.read_text() == "format = 1\n"


def test_a_pad_can_leave_the_guide_and_nothing_is_saved(desk):
    game = desk.sit(GameHarness())
    pad = desk.plug(VirtualPad())
    game.choose("Settings", "Wheel and pedals", "Set up a wheel")
    desk.do(pad.set, "b", 1)
    assert isinstance(game.screen, WheelsPage) and not game.app.settings.wheels


def test_a_joystick_can_be_ignored_for_good(desk):
    game = desk.sit(GameHarness())
    desk.plug("Flight stick")
    game.wait(0.1)
    game.choose("Do not ask again")
    game = desk.sit(GameHarness())
    game.wait(0.1)
    assert isinstance(game.screen, Title) and not game.app.toasts.messages


@pytest.mark.parametrize(
    ("wrong", "said"),
    [('"axis 0"', "counting from 1"), ('"hat 1"', "'hat 1 up'"), ('"axis 4", rest = 1', "must differ")],
)
def test_a_bad_binding_is_named_and_the_rest_are_kept(example, wrong, said):
    example.write_text(EXAMPLE.replace('"button 3"', wrong).replace("hat 1 up", "Hat 1  Up"))
    app = GameHarness().app
    assert said in app.toasts.messages[0] and "handbrake" in app.toasts.messages[0]
    assert list(app.settings.wheels[0].controls) == ["left", "right", "accelerate", "menu_up"]


def test_a_switch_that_is_wired_as_an_axis_rests_at_zero():
    finder, readings = ControlFinder("brake", WheelSetup(), {}), [-1.0] * 9 + [0.0] * 9
    found = next(filter(None, (finder.update({("Stick", "axis 2"): now}, 0.1) for now in readings)))
    assert (found.rest, found.full) == (0, -1)


@given(st.sampled_from([(1, -1), (-1, 1), (0, 1), (0, -1), (0.8, -0.3)]), st.integers(3, 40), st.booleans())
def test_a_pedal_is_calibrated_at_any_speed_whether_or_not_it_has_reported(ends, frames, reported):
    (rest, full), key = ends, ("Pedals", "axis 1")
    finder = ControlFinder("brake", WheelSetup(), {key: rest} if reported else {})
    down = [rest + (full - rest) * (n + 1) / frames for n in range(frames)]
    readings = [*down, *[full] * 60, *down[::-1], *[rest] * 20]
    found = next(filter(None, (finder.update({key: reading}, 1 / 60) for reading in readings)))
    assert (found.rest, found.full) == approx(ends)
