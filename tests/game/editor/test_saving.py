"""The editor loses no work: in saving, in leaving, or in a crash."""

import tomllib
from dataclasses import replace

import pygame
import pytest

from racer.files.toml_lines import has_comments
from racer.game.editor.open_page import OpenLevelPage
from racer.game.screens.title_menu import Title
from racer.game.ui.dialog import Dialog
from racer.track.level import Level
from racer.track.level_writer import free_level_path, save_level

from support.builders import catalog, disk_full
from support.editor_harness import CTRL, LOOP, SHIFT, WRITTEN, EditorHarness


def edited(path):
    harness = EditorHarness(path)
    harness.drag((0, 50), (0, 55), (0, 60))
    return harness


def test_an_unfinished_level_is_saved_and_opened_again(tmp_path):
    harness = EditorHarness(tmp_path / "new" / "half_done.toml")
    harness.click_at((0, 0))
    harness.tap("S", mod=CTRL)
    assert "cannot be raced" in harness.app.toasts.messages[-1]
    assert EditorHarness(tmp_path / "new" / "half_done.toml").data == harness.data
    assert harness.data["name"] == "Half Done"


def test_a_shipped_level_is_saved_as_a_copy_with_all_that_it_had(home):
    path = catalog().levels["thunder_bowl"]
    text = path.read_text(encoding="utf-8")
    harness = EditorHarness(path)
    harness.row("Laps", 0.95, section=0)
    harness.send(pygame.KEYDOWN, "S", mod=CTRL | SHIFT)
    harness.wait(1)
    harness.tap("S", mod=CTRL)
    assert path.read_text(encoding="utf-8") == text
    [copy] = (home / "levels").iterdir()
    assert tomllib.loads(copy.read_text()) == tomllib.loads(text) | {"name": "Thunder Bowl copy", "laps": 6}
    assert "thunder_bowl_copy" in harness.app.catalog_cache.level_names(False)


def test_a_plugins_level_is_never_overwritten(tmp_path, home):
    path = tmp_path / "pack" / "levels" / "theirs.toml"
    save_level(path, {"route": {"points": LOOP}})
    (tmp_path / "pack" / "plugin.toml").write_text('format = 1\nname = "pack"\n')
    text = path.read_text()
    edited(path).tap("S", mod=CTRL)
    assert path.read_text() == text and (home / "levels" / "theirs.toml").exists()


def test_comments_are_not_lost_without_a_backup(written):
    harness = edited(written)
    harness.tap("S", mod=CTRL)
    assert "comments" in harness.screen.message and written.read_text() == WRITTEN
    harness.choose("Save, and keep")
    assert written.with_name("hand.toml.bak").read_text() == WRITTEN
    saved, was = tomllib.loads(written.read_text()), tomllib.loads(WRITTEN)
    assert saved["route"]["points"][4] == [0, 60]
    assert all(saved[key] == was[key] for key in ("look", "areas", "props"))


def test_a_file_that_changed_meanwhile_is_not_saved_over(tmp_path, home):
    save_level(path := tmp_path / "shared.toml", {"route": {"points": LOOP}})
    harness = edited(path)
    save_level(path, {"laps": 9, "route": {"points": LOOP}})
    harness.tap("S", mod=CTRL)
    assert "changed" in harness.screen.message
    harness.choose("Save as a copy")
    assert Level.read(path).file.laps == 9
    assert Level.read(home / "levels" / "shared.toml").file.route.points[4].y == 60


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ('color = "#ffaa30"', False),
        ("a = '#' # why", True),
        ('a = "\\"#"', False),
        ('a = """\n" # "\n"""', False),
        ("a = '''it's #'''\n#", True),
    ],
)
def test_a_hash_in_a_string_is_no_comment(text, found):
    assert has_comments(text) == found


@pytest.mark.parametrize(
    ("name", "stem"),
    [("../../Évian?", "evian"), ("CON", "con_level"), ("Трасса", "level"), ("Millpond", "millpond_2")],
)
def test_any_name_makes_a_safe_file(home, name, stem):
    assert free_level_path(name, catalog().levels) == home / "levels" / f"{stem}.toml"


@pytest.mark.slow
@pytest.mark.parametrize("way", ["escape", "window", "window while driving", "Main menu", "Quit", "open"])
def test_leaving_asks_first_and_a_double_click_cannot_discard(harness, home, way):
    if way in ("window while driving", "Main menu", "Quit"):
        harness.tap("T", "ESCAPE")
    if way.startswith("window"):
        harness.post(pygame.QUIT)
    elif way == "escape":
        harness.tap("ESCAPE")
    elif way == "open":
        harness.tap("O", mod=CTRL)
        harness.tap("RETURN")
    else:
        harness.choose(way)
    dialog = harness.screen
    assert isinstance(dialog, Dialog)
    harness.app.update(5.0)
    harness.app.draw()
    harness.click(dialog.menu.boxes[2])
    assert harness.screen is dialog
    harness.wait(1)
    harness.choose("Discard")
    assert harness.app.done == (way.startswith("window") or way == "Quit")
    assert (harness.editor in harness.app.screens) == (way == "open")
    assert not list(home.glob("*/*.toml"))


def test_a_failed_save_keeps_the_draft_and_the_window(harness, home):
    harness.post(pygame.QUIT)
    with disk_full():
        harness.choose("Save")
    assert harness.screen is harness.editor and harness.state.draft.unsaved
    assert "still here" in harness.app.toasts.messages[-1]
    harness.post(pygame.QUIT)
    harness.choose("Save")
    assert harness.app.done and Level.read(home / "levels" / "new_track.toml").route.closed


@pytest.mark.slow
@pytest.mark.parametrize("end", ["kill", "interrupt"])
def test_unsaved_work_is_offered_after_a_crash(written, home, end):
    lost = edited(written)
    if end == "kill":
        lost.wait(2.5)
    else:
        lost.app.close(keep=0)
    harness = EditorHarness()
    harness.choose("Recover")
    assert harness.screen is harness.editor and harness.data == lost.data and harness.state.draft.unsaved
    assert harness.editor.controller.save_flow.source_file == replace(
        lost.editor.controller.save_flow.source_file, commented=False
    )
    harness.tap("S", mod=CTRL)
    harness.choose("Save, and keep")
    assert not list((home / "drafts").iterdir())


def test_a_damaged_recovery_draft_is_set_aside(home):
    (home / "drafts").mkdir(parents=True)
    (home / "drafts" / "old.toml").write_text("format = 1\n[level]\nlaps = 0\n")
    assert isinstance(EditorHarness(new=False).screen, OpenLevelPage)
    assert (home / "drafts" / "old.toml.unreadable").exists()


def test_looking_at_other_levels_loses_nothing(harness, home):
    save_level(home / "levels" / "broken.toml", {"laps": 0})
    before = harness.data
    harness.tap("O", mod=CTRL)
    harness.tap("RIGHT", "RETURN")
    assert isinstance(harness.screen, OpenLevelPage) and "laps" in harness.app.toasts.messages[-1]
    harness.tap("ESCAPE")
    assert harness.screen is harness.editor and harness.data is before and harness.state.draft.unsaved


def test_going_back_from_the_open_page_leaves_the_editor():
    harness = EditorHarness(new=False)
    harness.tap("ESCAPE")
    assert isinstance(harness.screen, Title)
