import tomllib

import pygame
import pytest
from hypothesis import given
from hypothesis import strategies as st

from racer.catalog.catalog import Catalog
from racer.game.preferences.bindings import ACTIONS, PAD_COLUMN, Bindings
from racer.game.screens.title_menu import Title
from racer.race.rules import Rules

from support.builders import level, ring, write_car, write_level
from support.game_harness import GameHarness, RaceHarness
from support.track_files import OVAL, geojson, way


def saved(home):
    return tomllib.loads((home / "settings.toml").read_text(encoding="utf-8"))


def test_one_press_from_the_title_starts_a_race_over_a_running_demo():
    game = GameHarness()
    pictures = []
    for _ in range(2):
        game.wait(0.5)
        game.app.draw()
        pictures.append(pygame.image.tobytes(game.app.display.snapshot(), "RGB"))
    game.tap("RETURN")
    race = game.screen.race
    assert pictures[0] != pictures[1] and (len(race.competitors), race.rules.laps, race.time) == (6, 2, -3)


@pytest.mark.slow
def test_the_pickers_choose_and_the_choice_is_remembered(home):
    game = GameHarness()
    game.choose("Quick race", "Level")
    game.app.draw()
    game.tap("RIGHT", "DOWN")
    wanted_level = game.screen.names[game.screen.chosen]
    game.tap("RETURN")
    game.choose("Car")
    game.app.draw()
    wanted_car = game.screen.names[7]
    game.click(game.screen.boxes[7])
    game.go_to("Rivals")
    game.tap(*["LEFT"] * 6, "DOWN", "LEFT")
    game.choose("Start")
    again = GameHarness()
    again.tap("RETURN")
    for config in (game.screen.running.tuning.config, again.screen.running.tuning.config):
        assert (config.level.id, config.car, config.opponents, config.skill) == (
            wanted_level,
            wanted_car,
            11,
            "pro",
        )
    assert set(saved(home)) == {"format", "last", "braking_line"}


def test_a_broken_level_or_car_is_shown_as_such_and_cannot_be_chosen(home):
    write_level(home, "broken", landscape="moon")
    write_car(home, "wreck").write_text("format = 1")
    game = GameHarness(Catalog())
    game.app.change_settings(last={"level": "broken", "car": "wreck"})
    game.choose("Quick race")
    setup = game.screen
    for label, cause in (("Level", "unknown landscape"), ("Car", "required")):
        game.choose(label)
        game.screen.chosen = len(game.screen.names) - 1
        game.app.draw()
        game.tap("RETURN", "ESCAPE")
        assert cause in game.app.toasts.messages[-1]
    assert (setup.config.level.id, setup.config.car) == ("pine_hollow", "wrc")


def test_the_mouse_steps_values_and_drags_sliders(home):
    game = GameHarness()
    game.app.draw()
    labels = [item.label for item in game.screen.menu.items]
    game.click(game.screen.menu.boxes[labels.index("Settings")])
    rows = {game.screen.menu.items[n].label: box for n, box in game.screen.menu.boxes.items()}
    game.click(rows["Assists"], 0.47)
    game.click(rows["Units"], 0.97)
    game.click(rows["Zoom"], 0.99)
    assert game.app.settings.zoom == 130
    game.post(pygame.MOUSEMOTION, pos=(0, 0), buttons=(1, 0, 0))
    assert saved(home) == {"format": 1, "assists": "sim", "units": "mph", "zoom": 70, "braking_line": True}
    game.post(pygame.MOUSEBUTTONDOWN, pos=(0, 0), button=pygame.BUTTON_RIGHT)
    assert isinstance(game.screen, Title)


def test_a_held_direction_repeats_but_not_into_a_menu_that_has_just_opened():
    player = RaceHarness()
    player.send(pygame.KEYDOWN, "DOWN")
    player.screen.interrupt()
    player.wait(1)
    assert player.screen.menu.chosen == 0
    player.send(pygame.KEYUP, "DOWN")
    player.send(pygame.KEYDOWN, "DOWN")
    player.wait(0.5)
    assert player.screen.menu.chosen == 3


def test_settings_from_the_pause_menu_reach_the_running_race():
    player = RaceHarness(assists="arcade")
    screen = player.screen
    player.tap("ESCAPE")
    player.choose("Settings", "Assists", "Assists", "Camera")
    player.app.draw()
    player.tap("ESCAPE", "ESCAPE")
    frame = player.hold(3, "UP")[-1]
    assert player.screen is screen and frame["gear"] == 1 and frame["rpm"] > 7000
    camera = screen.run.split_screen.views[0].camera
    (x, y), (ahead_x, ahead_y) = (
        camera.project(frame["x"], frame["y"]),
        camera.project(frame["x"] + 10, frame["y"]),
    )
    assert ahead_x == pytest.approx(x, abs=2) and ahead_y < y - 50


def test_garage_edits_go_with_the_car_to_another_level(home):
    game = GameHarness()
    game.choose("Free drive", "Start")
    game.screen.running.tuning.fit("center", "spool")
    game.tap("ESCAPE")
    game.choose("Change race")
    assert game.go_to("Setup").value == "Edited"
    game.go_to("Level")
    game.tap("RIGHT")
    game.choose("Start")
    assert game.screen.player.vehicle.spec.parts["center"].spec.id == "spool"
    assert game.screen.race.level.id != "pine_hollow"


def test_rebinding_swaps_saves_and_drives(home):
    game = GameHarness()
    game.choose("Settings", "Controls")
    game.tap("RETURN", "I")
    while game.screen.action != "shift_up":
        game.tap("DOWN")
    game.tap("RETURN", "C", "RETURN", "ESCAPE", "DOWN", "DELETE")
    game.app.draw()
    assert saved(home)["keys"] == {
        "accelerate": ["i", "up"],
        "shift_up": ["c", "rightbracket"],
        "shift_down": ["", "leftbracket"],
        "clutch": ["e", "semicolon"],
    }
    player = RaceHarness()
    player.tap("C")
    frame = player.hold(0.5, "I", "E")[-1]
    assert (frame["throttle"], frame["clutch"], frame["gear"]) == (1, 1, 2)
    assert player.hold(0.5, "W")[-1]["throttle"] == 0


@given(
    st.lists(
        st.tuples(st.sampled_from(list(ACTIONS)), st.integers(0, 2), st.sampled_from(["a", "x", "y", "b"])),
        max_size=12,
    )
)
def test_however_it_is_rebound_a_control_does_one_thing(changes):
    bindings = Bindings({}, {})
    for action, column, control in changes:
        bindings = Bindings(*bindings.rebound(action, column, control))
        assert bindings.find(control, column == PAD_COLUMN) == (action, column)
    bound = [
        (column == PAD_COLUMN, c) for row in bindings.table.values() for column, c in enumerate(row) if c
    ]
    assert len(bound) == len(set(bound))


def test_two_players_each_have_their_keys_their_car_and_their_hud():
    game = RaceHarness(level(route=ring(400, width_m=30)), Rules(1, 0), opponents=1, second_car="hover")
    first, second = game.screen.run.huds
    game.hold(0.5, "W", "A")
    assert (first.readings.frame["steer"], second.readings.frame["throttle"]) == (1, 0)
    game.hold(0.5, "UP", "RIGHT")
    assert (first.readings.frame["throttle"], second.readings.frame["steer"]) == (0, -1)
    game.tap("APOSTROPHE", "TAB")
    game.hold(0.02)
    game.app.draw()
    assert [competitor.rescues for competitor in game.screen.run.players] == [
        0,
        1,
    ] and game.screen.garage is None
    assert "center" in first.readings.frame.parts and "chassis" in second.readings.frame.parts


@pytest.mark.slow
def test_a_track_is_made_up_saved_once_and_raced(home):
    game = GameHarness(Catalog())
    game.choose("Make a track", "Another", "Landscape", "Kind")
    game.app.draw()
    made = game.screen.level
    assert not (home / "levels").exists()
    game.choose("Race it")
    game.tap("ESCAPE")
    game.choose("Race it", "Start")
    raced = game.screen.race.level
    assert raced.file == made.file and (raced.file.landscape, raced.route.closed) == ("alpine", False)
    assert [path.stem for path in (home / "levels").iterdir()] == [raced.id]


def test_a_file_that_is_dropped_on_the_window_is_imported(tmp_path):
    game = GameHarness(Catalog())
    game.choose("Make a track")
    for name, text in (("square.csv", "0,0\n300,0\n300,300\n0,300"), ("notes.txt", "hello")):
        (tmp_path / name).write_text(text)
        game.post(pygame.DROPFILE, file=str(tmp_path / name))
        game.app.draw()
    assert "no row of numbers" in game.app.toasts.messages[-1]
    game.choose("Race it", "Start")
    assert game.screen.race.level.route.length == pytest.approx(1200, rel=0.02)


def test_a_dropped_map_says_what_was_left_out_and_offers_its_other_layouts(tmp_path):
    game = GameHarness(Catalog())
    game.choose("Make a track")
    ways = [way(OVAL[:61]), way([*OVAL[60:], OVAL[0]]), way(OVAL[[30, 90]], name="Club")]
    (tmp_path / "a.geojson").write_bytes(geojson(ways).replace("Club", "Clüb").encode("cp1252"))
    game.post(pygame.DROPFILE, file=str(tmp_path / "a.geojson"))
    game.app.update(0.01)
    game.app.draw()
    assert "read as Windows-1252" in game.app.toasts.messages[-1]
    assert "Left out 1 line off this layout: 'Clüb'" in game.screen.imported.changes
    game.choose("Show", "Route")
    game.app.draw()
    assert game.screen.level.name == "Clüb"


def test_a_made_up_track_opens_in_the_editor_and_the_page_comes_back():
    game = GameHarness(Catalog())
    game.choose("Make a track")
    page = game.screen
    game.choose("Edit it")
    game.app.draw()
    assert game.screen.controller.save_flow.source_file.path.stem == page.level.name.lower().replace(" ", "_")
    game.tap("ESCAPE")
    game.app.draw()
    assert game.screen is page
