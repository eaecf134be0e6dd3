"""The editor's tools, its map and its test drive."""

import math
import time

import pygame
import pytest

from racer.game.editor.drive_draft import EditorTestDrive
from racer.game.editor.model.draft import get
from racer.game.editor.model.validation import build
from racer.game.gfx.display import Display
from racer.game.screens.title import Title
from racer.track.level import Level
from racer.track.level_writer import save_level
from racer.track.surfaces import surfaces

from support.builders import cli_json, refused
from support.editor_harness import LOOP, SHIFT, Author


def test_a_track_is_drawn_with_the_mouse_saved_and_raced(author, home):
    author.drag((0, 50), (0, 58), (5, 65))
    author.enter("Name", "Back Garden", section=0)
    author.button("bar", "save")
    level = Level.read(home / "levels" / "back_garden.toml")
    assert [(p.x, p.y) for p in level.file.route.points] == [*LOOP[:4], (5, 65), LOOP[5]]

    author.tap("ESCAPE", "ESCAPE")
    assert isinstance(author.screen, Title)
    assert author.start("Quick race", "back_garden").race.level.name == "Back Garden"
    results = cli_json("race", "--headless", "--level", "back_garden", "--laps", 1, "--opponents", 1)[
        "results"
    ]
    assert [(car["finished"], car["rescues"]) for car in results] == [(True, 0)] * 2


def test_points_are_added_in_their_span_and_deleted(author):
    author.tap("2")
    author.dab((30, -45))
    assert author.places == [*LOOP[:2], (30, -45), *LOOP[2:]]
    author.drag((0, -45), button=pygame.BUTTON_RIGHT)
    author.dab((70, 20))
    author.tap("DELETE")
    assert author.places == [LOOP[0], (30, -45), LOOP[2], *LOOP[4:]]


def test_a_points_width_surface_height_and_banking_reach_the_road(author):
    author.dab((70, 20))
    author.enter("Width", "17,5")
    author.enter("Height", "4 m")
    author.row("Surface", 0.95)
    steps = len(author.desk.draft.past)
    author.row("Banking", 0.65, 0.7, 0.99)
    assert len(author.desk.draft.past) == steps + 1
    road = build(author.data).route.road
    here = road.nearest(70, 20)
    assert road.left[here] + road.right[here] == pytest.approx(17.5, abs=0.4)
    assert (road.height[here], road.height[0]) == pytest.approx((4, 0), abs=0.6)
    assert road.cross_slope[here] == pytest.approx(-math.tan(math.radians(35)), abs=0.08)
    assert (road.surface[here - 3], road.surface[here + 3]) == (
        surfaces()["gravel"].index,
        surfaces()["mud"].index,
    )


@pytest.mark.parametrize("typed", ["900", "nan", "wide", ""])
def test_a_bad_figure_is_refused_with_its_range(author, typed):
    before = author.data
    author.enter("Width", typed, section=0)
    assert author.data is before
    assert "from 3 to 60" in author.app.toasts.words[-1]


def test_barriers_props_patches_jumps_and_a_joker_are_placed(author):
    author.tap("4")
    author.dab((-20, 0), (0, 10), (20, 0))
    author.tap("5")
    author.button("tray", "prop chapel")
    author.dab((0, -15))
    author.drag((0, -15), (5, -18))
    author.tap("6")
    author.dab((30, 42))
    author.tap("7")
    author.dab((-20, -45))
    author.tap("3")
    author.dab((70, 20), (105, -10), (90, -65), (30, -45))
    file = (level := build(author.data)).file
    assert [barrier.points for barrier in file.barriers] == [[[-20, 0], [0, 10], [20, 0]]]
    assert [(prop.kind, prop.at) for prop in file.props] == [("chapel", [5, -18])]
    assert [patch.center for patch in file.patches] == [[30, 42]]
    assert [(mound.x, mound.y) for mound in level.mounds] == [pytest.approx((-20, -45), abs=4)]
    assert [branch.compulsory for branch in level.route.branches] == [True]
    author.drag((105, -10), (115, -10))
    assert get(author.data, ("route", "branches", "joker", "points", 2)) == [115, -10]


def test_the_wheel_zooms_about_the_cursor_and_a_drag_pans(author):
    view = author.desk.view
    under, zoom = view.place((300, 200)), view.zoom
    author.post(pygame.MOUSEMOTION, pos=(300, 200))
    author.post(pygame.MOUSEWHEEL, y=3)
    assert view.zoom > zoom and view.pixel(under) == pytest.approx((300, 200))
    author.stroke((300, 200), (800, 500))
    assert view.pixel(under) == pytest.approx((800, 500))
    author.tap("F")
    assert all(author.editor.session.chrome.room.collidepoint(view.pixel(at)) for at in LOOP)


def test_the_mouse_lands_true_on_a_high_dpi_screen():
    dense = Display((1600, 1200), visible=False)
    dense.to_pixels = lambda at: (2 * at[0], 2 * at[1])
    author = Author(display=dense)
    author.stroke((300, 400))
    assert author.desk.view.pixel(author.places[0]) == pytest.approx((600, 800), abs=1)
    author.stroke((45, 102))
    assert author.desk.tool == "joker"


def test_one_key_drives_the_draft_and_comes_back(author):
    author.dab((70, 20))
    before = author.data
    author.tap("T", mod=SHIFT)
    car = author.screen.player.vehicle
    assert isinstance(author.screen, EditorTestDrive) and (car.x, car.y) == pytest.approx((70, 20), abs=1)
    assert author.hold(1, "UP")[-1]["speed"] > 2 and author.screen.player.rescues == 0
    author.tap("T")
    assert author.screen is author.editor and author.data is before


def test_problems_are_shown_in_place_and_the_draft_is_kept(written):
    author = Author(written)
    for at in LOOP[3:]:
        author.drag(at, button=pygame.BUTTON_RIGHT)
    fatal, *others = author.desk.problems
    assert fatal.fatal and fatal.path == ("props", 0) and "past the end" in fatal.words
    assert {problem.tag for problem in others} == {"Too tight"}
    author.tap("T")
    assert author.screen is author.editor and author.desk.draft.selected == ("props", 0)
    author.tap("DELETE", "T")
    assert isinstance(author.screen, EditorTestDrive)


def test_the_baked_ground_arrives_at_rest_and_gives_way_to_an_edit(author):
    scene, view = author.editor.session.scene, author.desk.view
    author.tap("L")
    view.zoom = 20
    view.hold((0, 50), (640, 360))
    deadline = time.monotonic() + 60
    while not scene.scenic.covers(view):
        assert time.monotonic() < deadline
        author.app.update(0.1)
        time.sleep(0.005)
    author.drag((0, 50), (0, 55))
    author.app.update(0.01)
    assert not scene.scenic.covers(view)


def test_a_long_stage_can_be_dragged_about(tmp_path):
    points = [[8.0 * n, round(300 * math.sin(n / 30), 1)] for n in range(2000)]
    save_level(tmp_path / "long.toml", {"route": {"closed": False, "points": points}})
    author = Author(tmp_path / "long.toml")
    x, y = author.desk.view.pixel(points[1000])
    author.post(pygame.MOUSEBUTTONDOWN, pos=(x, y), button=pygame.BUTTON_LEFT)
    began = time.process_time()
    for step in range(10):
        for part in range(30):
            author.post(pygame.MOUSEMOTION, pos=(x + part, y + 10 + step))
        author.app.update(0.016)
        author.app.draw()
    assert (time.process_time() - began) / 10 < 0.2
    assert author.places[1000][1] < points[1000][1] - 100 and len(author.desk.draft.past) == 1


def test_the_command_needs_a_display_and_a_real_level(monkeypatch):
    monkeypatch.setattr("racer.cli.edit.has_display", lambda: False)
    assert "no display" in refused("edit")
    assert "millpond" in refused("edit", "milpond")
