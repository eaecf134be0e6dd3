"""The editor loses no work: in saving, in leaving, or in a crash."""

import tomllib
from dataclasses import replace

import pygame
import pytest

from racer.game.editor.open_page import OpenLevelPage
from racer.game.editor.saving.source_file import has_comments
from racer.game.screens.title import Title
from racer.game.ui.dialog import Dialog
from racer.track.level import Level
from racer.track.level_writer import free_level_path, save_level

from support.builders import catalog, disk_full
from support.editor_harness import CTRL, LOOP, SHIFT, WRITTEN, Author


def edited(path):
    author = Author(path)
    author.drag((0, 50), (0, 55), (0, 60))
    return author


def test_an_unfinished_level_is_saved_and_opened_again(tmp_path):
    author = Author(tmp_path / "new" / "half_done.toml")
    author.dab((0, 0))
    author.tap("S", mod=CTRL)
    assert "cannot be raced" in author.app.toasts.words[-1]
    assert Author(tmp_path / "new" / "half_done.toml").data == author.data
    assert author.data["name"] == "Half Done"


def test_a_shipped_level_is_saved_as_a_copy_with_all_that_it_had(home):
    path = catalog().levels["thunder_bowl"]
    text = path.read_text(encoding="utf-8")
    author = Author(path)
    author.row("Laps", 0.95, section=0)
    author.send(pygame.KEYDOWN, "S", mod=CTRL | SHIFT)
    author.wait(1)
    author.tap("S", mod=CTRL)
    assert path.read_text(encoding="utf-8") == text
    [copy] = (home / "levels").iterdir()
    assert tomllib.loads(copy.read_text()) == tomllib.loads(text) | {"name": "Thunder Bowl copy", "laps": 6}
    assert "thunder_bowl_copy" in author.app.catalog_cache.level_names(False)


def test_a_plugins_level_is_never_overwritten(tmp_path, home):
    path = tmp_path / "pack" / "levels" / "theirs.toml"
    save_level(path, {"route": {"points": LOOP}})
    (tmp_path / "pack" / "plugin.toml").write_text('format = 1\nname = "pack"\n')
    text = path.read_text()
    edited(path).tap("S", mod=CTRL)
    assert path.read_text() == text and (home / "levels" / "theirs.toml").exists()


def test_comments_are_not_lost_without_a_backup(written):
    author = edited(written)
    author.tap("S", mod=CTRL)
    assert "comments" in author.screen.words and written.read_text() == WRITTEN
    author.choose("Save, and keep")
    assert written.with_name("hand.toml.bak").read_text() == WRITTEN
    saved, was = tomllib.loads(written.read_text()), tomllib.loads(WRITTEN)
    assert saved["route"]["points"][4] == [0, 60]
    assert all(saved[key] == was[key] for key in ("look", "areas", "props"))


def test_a_file_that_changed_meanwhile_is_not_saved_over(tmp_path, home):
    save_level(path := tmp_path / "shared.toml", {"route": {"points": LOOP}})
    author = edited(path)
    save_level(path, {"laps": 9, "route": {"points": LOOP}})
    author.tap("S", mod=CTRL)
    assert "changed" in author.screen.words
    author.choose("Save as a copy")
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


@pytest.mark.parametrize("way", ["escape", "window", "window while driving", "Main menu", "Quit", "open"])
def test_leaving_asks_first_and_a_double_click_cannot_discard(author, home, way):
    if way in ("window while driving", "Main menu", "Quit"):
        author.tap("T", "ESCAPE")
    if way.startswith("window"):
        author.post(pygame.QUIT)
    elif way == "escape":
        author.tap("ESCAPE")
    elif way == "open":
        author.tap("O", mod=CTRL)
        author.tap("RETURN")
    else:
        author.choose(way)
    question = author.screen
    assert isinstance(question, Dialog)
    author.app.update(5.0)
    author.app.draw()
    author.click(question.menu.boxes[2])
    assert author.screen is question
    author.wait(1)
    author.choose("Discard")
    assert author.app.done == (way.startswith("window") or way == "Quit")
    assert (author.editor in author.app.screens) == (way == "open")
    assert not list(home.glob("*/*.toml"))


def test_a_failed_save_keeps_the_draft_and_the_window(author, home):
    author.post(pygame.QUIT)
    with disk_full():
        author.choose("Save")
    assert author.screen is author.editor and author.desk.draft.unsaved
    assert "still here" in author.app.toasts.words[-1]
    author.post(pygame.QUIT)
    author.choose("Save")
    assert author.app.done and Level.read(home / "levels" / "new_track.toml").route.closed


@pytest.mark.parametrize("end", ["kill", "interrupt"])
def test_unsaved_work_is_offered_after_a_crash(written, home, end):
    lost = edited(written)
    if end == "kill":
        lost.wait(2.5)
    else:
        lost.app.close(keep=0)
    author = Author()
    author.choose("Recover")
    assert author.screen is author.editor and author.data == lost.data and author.desk.draft.unsaved
    assert author.editor.session.keeper.origin == replace(lost.editor.session.keeper.origin, commented=False)
    author.tap("S", mod=CTRL)
    author.choose("Save, and keep")
    assert not list((home / "drafts").iterdir())


def test_a_damaged_recovery_draft_is_set_aside(home):
    (home / "drafts").mkdir(parents=True)
    (home / "drafts" / "old.toml").write_text("format = 1\n[level]\nlaps = 0\n")
    assert isinstance(Author(new=False).screen, OpenLevelPage)
    assert (home / "drafts" / "old.toml.unreadable").exists()


def test_looking_at_other_levels_loses_nothing(author, home):
    save_level(home / "levels" / "broken.toml", {"laps": 0})
    before = author.data
    author.tap("O", mod=CTRL)
    author.tap("RIGHT", "RETURN")
    assert isinstance(author.screen, OpenLevelPage) and "laps" in author.app.toasts.words[-1]
    author.tap("ESCAPE")
    assert author.screen is author.editor and author.data is before and author.desk.draft.unsaved


def test_going_back_from_the_chooser_leaves_the_editor():
    author = Author(new=False)
    author.tap("ESCAPE")
    assert isinstance(author.screen, Title)
