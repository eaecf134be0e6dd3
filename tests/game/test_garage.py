import tomllib

import pygame
import pytest
from pytest import approx

from racer.catalog.saved_setups import saved_setups
from racer.game.garage.rows import LEFT, RIGHT
from racer.race.rules import FREE_DRIVE

from support.builders import catalog, cli_json, level, ring
from support.game_harness import RaceHarness
from support.garage_harness import Tuner


def test_keys_swap_parts_choose_presets_and_move_sliders_while_wasd_drives():
    tuner = Tuner()
    tuner.go_to("center", "Preset")
    tuner.tap("RIGHT")
    assert tuner.values("center")["preload_nm"] == 500 and tuner.tuning.waiting == ["center.split"]
    tuner.go_to("center", "Min lock")
    tuner.tap("RIGHT", "RIGHT")
    tuner.tap("RIGHT", mod=pygame.KMOD_LSHIFT)
    frame = tuner.hold(0.1)[-1]
    assert (frame["center.lock"], frame["steer"]) == (0.42, 0)
    tuner.tap("DELETE")
    assert tuner.values("center")["min_lock"] == 0.3
    tuner.go_to("rear", "Part")
    tuner.tap("RIGHT")
    frame = tuner.hold(1, "W")[-1]
    assert frame.parts["rear"].id != "clutch_lsd" and frame["speed"] > 5


@pytest.mark.slow
def test_the_mouse_opens_tabs_and_drags_sliders_to_their_ends():
    tuner = Tuner()
    tuner.mouse(None, tuner.garage.tab_box("car").center)
    assert [row.label for row in tuner.garage.rows[:6]] == [
        "Front brake bias", "Handbrake torque", "Final drive ratio", "Steering lock", "Tyres",
        "Front weight share",
    ]  # fmt: skip
    tuner.mouse(tuner.garage.rows[2], (LEFT, 27), ((LEFT + RIGHT) / 2, 90))
    tuner.mouse(tuner.garage.rows[5], (100, 27), (-500, 27))
    frame = tuner.hold(2)[-1]
    assert frame.car.final_drive == 5
    assert frame["fl.load_n"] + frame["fr.load_n"] == approx(0.3 * 1350 * 9.81, rel=0.01)


def test_curve_points_are_dragged_added_and_removed():
    tuner = Tuner(car="prototype")
    row = tuner.go_to("center", "Throttle map")
    (x, _), (right, top) = row.point_position(2), row.point_position(4)
    tuner.mouse(row, row.point_position(2), (x + (right - x) / 5, top - 40))
    assert tuner.values("center")["throttle_map"].points[2] == (0.6, 1)
    row = tuner.go_to("center", "Throttle map")
    tuner.mouse(row, row.point_position(1), button=pygame.BUTTON_RIGHT)
    assert tuner.values("center")["throttle_map"].xs == (0, 0.6, 0.75, 1)
    tuner.mouse(tuner.go_to("center", "Throttle map"), (x, top + 78))
    assert tuner.values("center")["throttle_map"].points[1] == (0.5, 0.25)


def test_curves_are_edited_by_keys():
    tuner = Tuner(car="prototype")
    tuner.go_to("center", "Brake map")
    tuner.tap("RETURN", "RIGHT", "UP", "UP", "INSERT")
    tuner.tap("RIGHT", mod=pygame.KMOD_LSHIFT)
    tuner.tap("RETURN")
    assert tuner.values("center")["brake_map"].points[1:3] == [(0.25, 0.27), approx((0.38, 0.385))]


@pytest.mark.slow
def test_a_saved_setup_holds_only_what_differs_and_loads_again(home):
    tuner = Tuner()
    tuner.tuning.set("center", "min_lock", 0.5)
    tuner.tuning.set("car", "tyres", "studded")
    tuner.tuning.fit("rear", "viscous", "axle")
    tuner.save("../Snow: é")
    [path] = (home / "setups").iterdir()
    assert path.name == "wrc-setup-snow-e.toml"
    assert tomllib.loads(path.read_text(encoding="utf-8")) == {
        "format": 1,
        "name": "../Snow: é",
        "car": "wrc",
        "tyres": {"kind": "studded"},
        "parts": {"center": {"params": {"min_lock": 0.5}}, "rear": {"part": "viscous", "preset": "axle"}},
    }
    tuned = tuner.tuning.spec
    tuner.go_to("setups", "Stock car")
    tuner.tap("RETURN")
    assert tuner.tuning.spec == tuner.tuning.stock != tuned
    tuner.go_to("setups", "../Snow: é")
    tuner.tap("RETURN")
    assert tuner.tuning.spec == tuned
    assert cli_json("check", path)["kind"] == "setup"
    assert [row["name"] for row in cli_json("list", "setups")] == ["../Snow: é"]
    short = ("race", "--headless", "--opponents=0", "--at=1", "--setup")
    assert len({cli_json(*short, given)["state_hash"] for given in (path, path.stem, "../snow: É")}) == 1


@pytest.mark.slow
@pytest.mark.parametrize("theirs", ["# My notes\n{}", "{}broken = ", "format = 9\n"])
def test_saving_never_overwrites_a_file_that_a_person_has_touched(home, theirs):
    tuner = Tuner()
    tuner.save("mine")
    tuner.save("mine")
    [path] = (home / "setups").iterdir()
    text = theirs.format(path.read_text())
    path.write_text(text)
    tuner.save("mine")
    assert path.read_text() == text and len(list(path.parent.iterdir())) == 2


def test_a_save_that_fails_says_so_and_keeps_the_edits(home):
    home.mkdir()
    (home / "setups").write_text("in the way")
    tuner = Tuner()
    tuner.tuning.set("center", "min_lock", 0.5)
    tuner.save("mine")
    assert "cannot write" in tuner.garage.message and tuner.values("center")["min_lock"] == 0.5


@pytest.mark.long
@pytest.mark.parametrize("car", catalog().cars)
def test_every_row_of_every_car_takes_keys_and_draws(car):
    tuner = Tuner(car=car)
    for _ in tuner.garage.tabs:
        for _ in range(len(tuner.garage.rows) - 1):
            tuner.tap("UP", "RIGHT")
            assert tuner.garage.message == ""
        tuner.screen.draw()
        tuner.tap("PAGEDOWN")
    assert tuner.hold(1, "W")[-1]["ground_speed"] > 1 and tuner.screen.race.faults == []


@pytest.mark.slow
def test_a_and_b_each_keep_a_best_lap_and_a_live_delta():
    player = RaceHarness(level(route=ring(25)), FREE_DRIVE, autopilot=True)
    tuning, competitor = player.screen.running.tuning, player.screen.player
    a, b = tuning.slots

    def lap():
        done = len(competitor.laps)
        while len(competitor.laps) == done:
            player.screen.update(0.05)
        return competitor.laps[-1]

    tuning.set("car", "tyres", "studded")
    slow = min(lap(), lap())
    player.tap("B")
    quick = lap()
    assert (a.best.time, b.best.time) == (slow, quick) and quick < slow - 0.3
    player.hold(0.9 * quick)
    assert (
        tuning.timing.delta(a) == approx(0.9 * (competitor.laps[-1] - slow), abs=0.3)
        and abs(tuning.timing.delta(b)) < 0.3
    )
    player.screen.draw()
    player.tap("B")
    assert lap() < slow == a.best.time, "a lap on both setups counts for neither"
    tuning.set("car", "brake_bias", 0.5)
    assert a.best is None and b.best.time == quick


def test_a_controller_is_fitted_and_tuned_and_a_motor_is_tuned():
    tuner = Tuner(car="rally1")
    tuner.go_to("control", "Part")
    tuner.tap("RIGHT")
    tuner.go_to("control", "Slip")
    tuner.tap("RIGHT")
    assert tuner.hold(0.05)[-1].parts["controller"].id == "abs" and tuner.values("controller")["slip"] > 0.16
    tuner.go_to("motors", "Power")
    tuner.tap(*["LEFT"] * 10, mod=pygame.KMOD_LSHIFT)
    assert tuner.values("motor")["power_kw"] == 0
    assert max(frame["motor.power_kw"] for frame in tuner.hold(1, "W")) == 0


def test_it_pauses_a_car_that_was_driven_with_its_keys_until_other_keys_drive():
    game = RaceHarness()
    screen = game.screen
    game.hold(0.3, "UP")
    game.tap("TAB")
    ticks = screen.race.ticks
    game.hold(0.2, "DOWN")
    game.app.draw()
    assert screen.race.ticks == ticks and screen.run.hud.state.controls_note.startswith("Paused")
    assert game.hold(0.2, "W")[-1]["throttle"] > 0
    game.tap("TAB", "TAB")
    ticks = screen.race.ticks
    game.wait(0.1)
    game.app.draw()
    assert screen.race.ticks > ticks and "Drive with W, S, A, D" in screen.run.hud.state.controls_note


def test_edits_that_were_not_saved_are_kept_when_the_race_is_left():
    for mass in (1000, 1100):
        game = RaceHarness()
        game.screen.running.tuning.set("car", "mass_kg", mass)
        game.app.close()
    (setup,) = saved_setups()[0].values()
    assert (setup.name, setup.body) == ("Last edits A", {"mass_kg": 1100})


def test_saving_under_a_name_replaces_only_the_setup_that_is_on_the_car():
    first, second = RaceHarness().screen.running.tuning, RaceHarness().screen.running.tuning
    for tuning, mass in ((first, 1000), (second, 1100), (first, 1200)):
        tuning.set("car", "mass_kg", mass)
        tuning.save("Mine")
    assert {s.name: s.body["mass_kg"] for s in saved_setups()[0].values()} == {"Mine": 1200, "Mine 2": 1100}


def test_the_overlays_tab_lists_the_graphs_that_are_shown_while_frozen():
    tuner = Tuner(car="prototype")
    graphs = next(slot for slot in tuner.screen.running.overlays.slots if slot.title == "Graphs").overlay

    def shown():
        for _ in range(3):
            tuner.app.update(0.01)
            tuner.app.draw()
        return {lane: graphs.chosen[lane] for lane in "12345"}

    def listed():
        return {row.label.strip(): row.value for row in tuner.garage.rows if row.label.strip().isdigit()}

    tuner.tap("3")
    tuner.hold(0.2, "W")
    tuner.tap("P")
    before = shown()
    tuner.go_to("center", "Throttle map")
    tuner.tap("RETURN", "RIGHT", "UP", "RETURN")
    tuner.go_to("overlays", "Graphs")
    assert shown() == listed() == before
    tuner.tuning.fit("center", "viscous")
    assert shown() == listed() != before
