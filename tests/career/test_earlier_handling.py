"""Records from an earlier handling are kept and can be watched, but never stand as the time to beat."""

import pygame
import pytest

from racer.career.records import Record, Records, record_key
from racer.catalog.catalog import Catalog
from racer.catalog.fingerprint import HANDLING_VERSION, level_fingerprint
from racer.game.gfx.panel import Panel
from racer.game.hud.messages.notices import status_panel
from racer.game.input.presses import Press
from racer.game.playback.replay_screen import ReplayScreen
from racer.game.screens.wins.record_list import ROWS, RecordList
from racer.game.ui import pickers
from tools.releases.folder import RELEASES, ReleaseFolder

from support.builders import solo, write_car, write_level
from support.game_harness import GameHarness

RELEASE = ReleaseFolder(RELEASES / "2f01f18")


@pytest.fixture
def released(home):
    """The game, with the folder of a user of the release."""
    RELEASE.copy_home(home)
    (home / "settings.toml").unlink()
    return GameHarness(Catalog())


@pytest.fixture
def game(home):
    write_level(home)
    write_car(home)
    return GameHarness(Catalog())


@pytest.fixture
def texts(monkeypatch):
    """A function that draws a game, and returns the texts on its panels."""
    drawn, real = [], Panel.text

    def text(panel, at, words, *args, **options):
        drawn.append(words)
        real(panel, at, words, *args, **options)

    def draw(game):
        drawn.clear()
        status_panel.cache_clear()
        game.screen.stale = True
        game.app.draw()
        return list(drawn)

    monkeypatch.setattr(Panel, "text", text)
    return draw


def keep(game, ghost=False, **changes):
    """Store a gold lap of the user's own car and level."""
    level = game.app.catalog_cache.level("sprint")
    spec = game.app.catalog_cache.car("mine", level.main_surface)
    fields = record_key(level, spec)._asdict()
    record = Record(**fields | {"time": 1.5, "par": 1.5, "date": "2026-01-02"} | changes)
    return game.app.career.records.keep(record, solo(level).record().replay() if ghost else None)


def ghost_files(home):
    return {file.name: file.read_bytes() for file in (home / "ghosts").iterdir()}


@pytest.mark.parametrize(
    ("spec", "version"), [("4d8969e39de3", 1), ("h2-4d89", 2), ("h13-4d89", 13), ("", 1)]
)
def test_the_handling_version_is_read_from_a_format_1_spec(spec, version, home):
    home.mkdir()
    row = f'level = "a"\nlayout = "b"\ncar = "c"\nspec = "{spec}"\ntime = 1.0'
    (home / "records.toml").write_text(f"format = 1\n[[records]]\n{row}")
    assert [record.handling for record in Records(pytest.fail).stored] == [version]


@pytest.mark.slow
@pytest.mark.parametrize("car", ["my_rally", "wrc"])
def test_a_released_record_is_not_raced_against_and_outlives_a_new_one(released, home, car):
    before, ghosts = released.app.career.records.stored, ghost_files(home)
    old = before[1]
    assert (old.handling, old.layout) == (1, level_fingerprint(released.app.catalog_cache.level("my_stage")))
    trial = released.start("Time trial", "my_stage", car).activity.trial
    assert (trial.record, trial.ghost, trial.par) == (None, None, None)
    released.wait(4)
    released.race_to_results()
    assert trial.record.time > old.time and trial.par != old.par
    assert trial.record.handling == HANDLING_VERSION
    assert Records(pytest.fail).stored == [*before, trial.record]
    assert ghosts.items() < ghost_files(home).items()


def test_an_unchanged_car_and_level_start_a_new_record_with_each_handling(game, home, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr("racer.career.records.HANDLING_VERSION", HANDLING_VERSION - 1)
        old = keep(game, ghost=True, time=30.0)
    ghosts = ghost_files(home)
    new = keep(game, ghost=True, time=20.0)
    assert Records(pytest.fail).stored == [old, new] and ghosts.items() < ghost_files(home).items()
    assert game.app.career.records.on(game.app.catalog_cache.level("sprint")) == [new]


@pytest.mark.slow
def test_the_menus_name_an_earlier_time_as_such_and_show_no_medal_for_it(game, texts, monkeypatch):
    medals = []
    monkeypatch.setattr(pickers, "draw_medal", lambda panel, at, radius, medal: medals.append(medal))
    keep(game, handling=1)
    game.app.change_settings(last={"level": "sprint", "car": "mine"})
    game.choose("Time trial")
    assert "0:01.50 with earlier handling" in texts(game)
    game.choose("Level")
    assert "0:01.50 with earlier handling" in texts(game) and medals == []
    keep(game, time=1.6)
    assert "Record 0:01.60" in texts(game) and medals == ["silver"]


@pytest.mark.slow
def test_the_page_lists_released_records_and_marks_their_ghosts(released, home, texts):
    (home / "levels" / "my_stage.toml").unlink()
    (home / "cars" / "my_rally.toml").unlink()
    released.choose("Wins", "Records")
    shown = texts(released)
    assert {"my_stage", "my_rally", "0:03.47", "0:25.97", "Silver", "2026-12-25"} <= set(shown)
    assert [row.status.label for row in released.screen.rows] == ["Earlier handling"] * 2
    for seconds in (3.47, 25.97):
        released.tap("RETURN")
        released.wait(0.5)
        assert released.screen.playback.replay.ends == pytest.approx(seconds, abs=0.05)
        assert "Earlier handling: not the time to beat" in texts(released)
        released.tap("ESCAPE", "DOWN")
    assert [record.time for record in Records(pytest.fail).stored] == pytest.approx([25.97, 3.47], abs=0.01)
    assert ghost_files(home) == ghost_files(RELEASE.home)


@pytest.mark.long
@pytest.mark.parametrize(
    ("changes", "mark"),
    [
        ({}, ""),
        ({"handling": 1}, "Earlier handling"),
        ({"handling": HANDLING_VERSION + 1}, "Newer handling"),
        ({"spec": "edited"}, "Car changed"),
        ({"layout": "edited"}, "Level changed"),
        ({"level": "gone"}, "Level missing"),
        ({"car": "gone"}, "Car missing"),
    ],
)
def test_each_record_is_marked_in_the_list_and_over_its_ghost(game, texts, changes, mark):
    keep(game, ghost=True, **changes)
    game.choose("Wins", "Records")
    assert game.screen.rows[0].status.label == mark and (mark or "Current record") in texts(game)
    game.click(game.screen.menu.boxes[0])
    notes = [text for text in texts(game) if "time to beat" in text]
    assert isinstance(game.screen, ReplayScreen) and notes == [f"{mark}: not the time to beat"] * bool(mark)


@pytest.mark.slow
def test_a_record_with_no_ghost_says_so(game, texts):
    keep(game)
    game.choose("Wins", "Records")
    assert "Missing" in texts(game)
    game.tap("RETURN")
    assert isinstance(game.screen, RecordList) and "This record has no ghost to watch" in texts(game)


@pytest.mark.slow
def test_with_no_records_the_page_says_how_to_set_one(game, texts):
    game.choose("Wins", "Records")
    game.tap("DOWN", "PAGEDOWN", "RETURN")
    assert "There are none yet. Finish a lap in Time trial." in texts(game)
    game.tap("ESCAPE")
    assert game.screen.title == "Your wins"


@pytest.mark.slow
def test_hundreds_of_records_are_paged_by_keys_pad_and_mouse(game, home, texts):
    row = '[[records]]\nlevel = "sprint"\nlayout = "{0}"\ncar = "mine"\nspec = "a"\ntime = {0}.0\n'
    rows = "".join(row.format(seconds) for seconds in range(400, 0, -1))
    (home / "records.toml").write_text(f"format = 1\n{rows}", encoding="utf-8")
    game = GameHarness(game.app.catalog)
    game.choose("Wins", "Records")
    page = game.screen
    game.tap("PAGEUP", "PAGEDOWN")
    page.handle_press(Press("right_shoulder", pad=0))
    game.post(pygame.MOUSEWHEEL, y=-1)
    game.app.draw()
    game.click(next(box for box, action in page._buttons if action == "after"))
    assert page.rows[page.menu.chosen].record.time == 3 * ROWS + 2
    game.tap(*["PAGEDOWN"] * 30)
    assert {"400 of 400", "6:40.00"} <= set(texts(game)) and len(page.menu.boxes) == ROWS
