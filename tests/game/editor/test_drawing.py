"""The editor's tools, its map and its test drive."""

import math
import time

import pygame
import pytest

from racer.game.editor.drive_draft import EditorTestDrive
from racer.game.editor.model.level_data import get
from racer.game.editor.model.validation import load_level
from racer.game.gfx.display import Display
from racer.game.screens.title_menu import Title
from racer.track.level import Level
from racer.track.level_writer import save_level
from racer.track.surfaces import surfaces

from support import eager_baker
from support.builders import cli_json, refused
from support.editor_harness import LOOP, SHIFT, EditorHarness
from support.waiting import wait_until


def test_a_track_is_drawn_with_the_mouse_saved_and_raced(harness, home):
    harness.drag((0, 50), (0, 58), (5, 65))
    harness.enter("Name", "Back Garden", section=0)
    harness.button("bar", "save")
    level = Level.read(home / "levels" / "back_garden.toml")
    assert [(p.x, p.y) for p in level.file.route.points] == [*LOOP[:4], (5, 65), LOOP[5]]

    harness.tap("ESCAPE", "ESCAPE")
    assert isinstance(harness.screen, Title)
    assert harness.start("Quick race", "back_garden").race.level.name == "Back Garden"
    results = cli_json("race", "--headless", "--level", "back_garden", "--laps", 1, "--opponents", 1)[
        "results"
    ]
    assert [(car["finished"], car["rescues"]) for car in results] == [(True, 0)] * 2


def test_points_are_added_in_their_span_and_deleted(harness):
    harness.tap("2")
    harness.click_at((30, -45))
    assert harness.positions == [*LOOP[:2], (30, -45), *LOOP[2:]]
    harness.drag((0, -45), button=pygame.BUTTON_RIGHT)
    harness.click_at((70, 20))
    harness.tap("DELETE")
    assert harness.positions == [LOOP[0], (30, -45), LOOP[2], *LOOP[4:]]


def test_a_points_width_surface_height_and_banking_reach_the_road(harness):
    harness.click_at((70, 20))
    harness.enter("Width", "17,5")
    harness.enter("Height", "4 m")
    harness.row("Surface", 0.95)
    steps = len(harness.state.draft.past)
    harness.row("Banking", 0.65, 0.7, 0.99)
    assert len(harness.state.draft.past) == steps + 1
    road = load_level(harness.data).route.road
    here = road.nearest(70, 20)
    assert road.left[here] + road.right[here] == pytest.approx(17.5, abs=0.4)
    assert (road.height[here], road.height[0]) == pytest.approx((4, 0), abs=0.6)
    assert road.cross_slope[here] == pytest.approx(-math.tan(math.radians(35)), abs=0.08)
    assert (road.surface[here - 3], road.surface[here + 3]) == (
        surfaces()["gravel"].index,
        surfaces()["mud"].index,
    )


@pytest.mark.slow
@pytest.mark.parametrize("typed", ["900", "nan", "wide", ""])
def test_a_bad_value_is_refused_with_its_range(harness, typed):
    before = harness.data
    harness.enter("Width", typed, section=0)
    assert harness.data is before
    assert "from 3 to 60" in harness.app.toasts.messages[-1]


def test_barriers_props_patches_jumps_and_a_joker_are_placed(harness):
    harness.tap("4")
    harness.click_at((-20, 0), (0, 10), (20, 0))
    harness.tap("5")
    harness.button("tray", "prop chapel")
    harness.click_at((0, -15))
    harness.drag((0, -15), (5, -18))
    harness.tap("6")
    harness.click_at((30, 42))
    harness.tap("7")
    harness.click_at((-20, -45))
    harness.tap("3")
    harness.click_at((70, 20), (105, -10), (90, -65), (30, -45))
    file = (level := load_level(harness.data)).file
    assert [barrier.points for barrier in file.barriers] == [[[-20, 0], [0, 10], [20, 0]]]
    assert [(prop.kind, prop.at) for prop in file.props] == [("chapel", [5, -18])]
    assert [patch.center for patch in file.patches] == [[30, 42]]
    assert [(jump.x, jump.y) for jump in level.height_shapes] == [pytest.approx((-20, -45), abs=4)]
    assert [branch.compulsory for branch in level.route.branches] == [True]
    harness.drag((105, -10), (115, -10))
    assert get(harness.data, ("route", "branches", "joker", "points", 2)) == [115, -10]


def test_the_wheel_zooms_about_the_cursor_and_a_drag_pans(harness):
    view = harness.state.view
    under, zoom = view.to_world((300, 200)), view.zoom
    harness.post(pygame.MOUSEMOTION, pos=(300, 200))
    harness.post(pygame.MOUSEWHEEL, y=3)
    assert view.zoom > zoom and view.pixel(under) == pytest.approx((300, 200))
    harness.drag_pixels((300, 200), (800, 500))
    assert view.pixel(under) == pytest.approx((800, 500))
    harness.tap("F")
    assert all(harness.editor.controller.toolbars.room.collidepoint(view.pixel(at)) for at in LOOP)


def test_the_mouse_lands_true_on_a_high_dpi_screen():
    dense = Display((1600, 1200), visible=False)
    dense.to_pixels = lambda at: (2 * at[0], 2 * at[1])
    harness = EditorHarness(display=dense)
    harness.drag_pixels((300, 400))
    assert harness.state.view.pixel(harness.positions[0]) == pytest.approx((600, 800), abs=1)
    harness.drag_pixels((45, 102))
    assert harness.state.tool == "joker"


def test_one_key_drives_the_draft_and_comes_back(harness):
    harness.click_at((70, 20))
    before = harness.data
    harness.tap("T", mod=SHIFT)
    car = harness.screen.player.vehicle
    assert isinstance(harness.screen, EditorTestDrive) and (car.x, car.y) == pytest.approx((70, 20), abs=1)
    assert harness.hold(1, "UP")[-1]["speed"] > 2 and harness.screen.player.rescues == 0
    harness.tap("T")
    assert harness.screen is harness.editor and harness.data is before


def test_problems_are_shown_in_place_and_the_draft_is_kept(written):
    harness = EditorHarness(written)
    for at in LOOP[3:]:
        harness.drag(at, button=pygame.BUTTON_RIGHT)
    fatal, *others = harness.state.problems
    assert fatal.fatal and fatal.path == ("props", 0) and "past the end" in fatal.message
    assert {problem.tag for problem in others} == {"Too tight"}
    harness.tap("T")
    assert harness.screen is harness.editor and harness.state.draft.selected == ("props", 0)
    harness.tap("DELETE", "T")
    assert isinstance(harness.screen, EditorTestDrive)


def test_the_baked_ground_arrives_at_rest_and_gives_way_to_an_edit(harness, monkeypatch):
    monkeypatch.setattr("racer.game.render.tile_worker.serve", eager_baker.serve)
    map_view, view = harness.editor.controller.map_view, harness.state.view
    harness.tap("L")
    view.zoom = 20
    view.pan_to((0, 50), (640, 360))

    def is_covered():
        harness.app.update(0.1)
        return map_view.preview.covers(view)

    wait_until(is_covered)
    harness.drag((0, 50), (0, 55))
    harness.app.update(0.01)
    assert not map_view.preview.covers(view)


def test_a_long_stage_can_be_dragged_about(tmp_path):
    points = [[8.0 * n, round(300 * math.sin(n / 30), 1)] for n in range(2000)]
    save_level(tmp_path / "long.toml", {"route": {"closed": False, "points": points}})
    harness = EditorHarness(tmp_path / "long.toml")
    x, y = harness.state.view.pixel(points[1000])
    harness.post(pygame.MOUSEBUTTONDOWN, pos=(x, y), button=pygame.BUTTON_LEFT)
    began = time.process_time()
    for step in range(10):
        for part in range(30):
            harness.post(pygame.MOUSEMOTION, pos=(x + part, y + 10 + step))
        harness.app.update(0.016)
        harness.app.draw()
    assert (time.process_time() - began) / 10 < 0.2
    assert harness.positions[1000][1] < points[1000][1] - 100 and len(harness.state.draft.past) == 1


def test_the_command_needs_a_display_and_a_real_level(monkeypatch):
    monkeypatch.setattr("racer.cli.edit.has_display", lambda: False)
    assert "no display" in refused("edit")
    assert "millpond" in refused("edit", "milpond")


def test_the_time_of_day_is_a_row_of_the_level():
    editor = EditorHarness()
    editor.row("Time of day", 0.95, section=0)
    assert editor.data["look"] == {"time_of_day": "dusk"}
