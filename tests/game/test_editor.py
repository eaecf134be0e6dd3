"""The level editor, worked as a player works it."""

import math
import random
import time
import tomllib
from dataclasses import replace

import numpy as np
import pygame
import pytest

from racer.catalog.catalog import Catalog
from racer.files.document import Document
from racer.game.display import Display
from racer.game.editor import direction
from racer.game.editor.chooser import Chooser
from racer.game.editor.dialog import Question
from racer.game.editor.draft import POINTS, editable, get, place_of
from racer.game.editor.drive import Drive
from racer.game.editor.origin import free_path, has_comments
from racer.game.editor.problems import build, find_problems
from racer.game.editor.screen import EditorScreen
from racer.game.editor.sketch import Sketch
from racer.game.screens.title import Title
from racer.track.level import Level
from racer.track.level_writer import save_level
from racer.track.surfaces import surfaces

from scenes import catalog, cli_json, disk_full, refused
from window import Game

CTRL, SHIFT = pygame.KMOD_LCTRL, pygame.KMOD_LSHIFT
LOOP = [(-60, -40), (0, -45), (60, -40), (70, 20), (0, 50), (-70, 20)]
WRITTEN = """format = 1
# Mind the pond.
Name = "By Hand"
look = { woods = 0.1 }
areas = [{ kind = "water", center = [0, 0], radius_m = 9 }]
props = [{ kind = "bale", at_m = 300, to_m = 310, count = 6, offset_m = -8 }]
[route]
points = [[-60, -40], [0, -45], { X = 60, y = -40, surface = "Gravel" }, [70, 20], [0, 50], [-70, 20]]
"""


class Author(Game):
    """The game in its editor. Places are in metres."""

    def __init__(self, path=None, new=True, display=None):
        super().__init__(Catalog())
        self.app.display = display or self.app.display
        self.editor = EditorScreen(self.app, path)
        self.app.open(self.editor)
        if isinstance(self.screen, Chooser) and new:
            self.tap("RETURN")
        if self.editor.session:
            self.editor.session.scene.baked = False
            self.wait(0.4)
            self.app.draw()

    @property
    def desk(self):
        return self.editor.session.desk

    @property
    def data(self):
        return self.desk.draft.data

    @property
    def places(self):
        return [place_of(point) for point in get(self.data, POINTS)]

    def stroke(self, *pixels, button=pygame.BUTTON_LEFT):
        self.post(pygame.MOUSEMOTION, pos=pixels[0])
        self.post(pygame.MOUSEBUTTONDOWN, pos=pixels[0], button=button)
        for pixel in pixels[1:]:
            self.post(pygame.MOUSEMOTION, pos=pixel)
            self.app.update(0.0)
        self.post(pygame.MOUSEBUTTONUP, pos=pixels[-1], button=button)

    def drag(self, *places, button=pygame.BUTTON_LEFT):
        self.stroke(*map(self.desk.view.pixel, places), button=button)

    def dab(self, *places):
        for place in places:
            self.drag(place)

    def on_card(self, name, box, share=0.5):
        card, unit = self.editor.session.chrome.cards[name], self.desk.view.unit
        return (card.box.x + box.x + share * box.width) * unit, (card.box.y + box.centery) * unit

    def button(self, name, action):
        self.app.draw()
        self.stroke(self.on_card(name, self.editor.session.chrome.cards[name].buttons[action]))

    def row(self, label, *shares, section=1):
        """Click or drag on a row of the side panel: the level's section is 0, and the selection's 1."""
        self.app.draw()
        menu = self.editor.session.side.menus[section]
        box = menu.boxes[[item.label for item in menu.items].index(label)]
        self.stroke(*(self.on_card("side", box, share) for share in shares or [0.1]))

    def enter(self, label, text, section=1):
        self.row(label, section=section)
        self.post(pygame.TEXTINPUT, text=text)
        self.tap("RETURN")


@pytest.fixture
def author():
    author = Author()
    author.dab(*LOOP, LOOP[0])
    return author


@pytest.fixture
def written(tmp_path):
    (tmp_path / "hand.toml").write_text(WRITTEN)
    return tmp_path / "hand.toml"


def edited(path):
    author = Author(path)
    author.drag((0, 50), (0, 55), (0, 60))
    return author


def shipped(name):
    return editable(Document.read(catalog().levels[name]))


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
    assert isinstance(author.screen, Drive) and (car.x, car.y) == pytest.approx((70, 20), abs=1)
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
    assert isinstance(author.screen, Drive)


def test_an_unfinished_level_is_saved_and_opened_again(tmp_path):
    author = Author(tmp_path / "new" / "half_done.toml")
    author.dab((0, 0))
    author.tap("S", mod=CTRL)
    assert "cannot be raced" in author.app.toasts.words[-1]
    assert Author(tmp_path / "new" / "half_done.toml").data == author.data
    assert author.data["name"] == "Half Done"


@pytest.mark.parametrize("name", catalog().levels)
def test_turning_a_level_round_leaves_its_things_where_they_are(name):
    sketch = Sketch(shipped(name))
    assert find_problems(sketch) == []
    if sketch.road is None:
        return
    for step in (direction.reverse(sketch), *([direction.start_at(sketch, 5)] if sketch.road.closed else [])):
        before, after = build(sketch.data), build(step.data)
        for prop in before.file.props:
            assert min(math.dist(prop.at, other.at) for other in after.file.props) < 2.5
        old, new = before.route.road, after.route.road
        same = [new.nearest(x, y) for x, y in zip(old.x, old.y, strict=True)]
        way = np.sign(old.tangent_x * new.tangent_x[same] + old.tangent_y * new.tangent_y[same])
        assert np.mean(way) == pytest.approx(1 if step.selected else -1, abs=0.03)
        assert np.mean(old.surface == new.surface[same]) > 0.97
        assert np.mean(np.abs(old.cross_slope - way * new.cross_slope[same])) < 0.01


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
    assert "thunder_bowl_copy" in author.app.showroom.level_names(False)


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
    assert free_path(name, catalog()) == home / "levels" / f"{stem}.toml"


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
    assert isinstance(question, Question)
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
    assert isinstance(Author(new=False).screen, Chooser)
    assert (home / "drafts" / "old.toml.unreadable").exists()


def test_looking_at_other_levels_loses_nothing(author, home):
    save_level(home / "levels" / "broken.toml", {"laps": 0})
    before = author.data
    author.tap("O", mod=CTRL)
    author.tap("RIGHT", "RETURN")
    assert isinstance(author.screen, Chooser) and "laps" in author.app.toasts.words[-1]
    author.tap("ESCAPE")
    assert author.screen is author.editor and author.data is before and author.desk.draft.unsaved


def test_going_back_from_the_chooser_leaves_the_editor():
    author = Author(new=False)
    author.tap("ESCAPE")
    assert isinstance(author.screen, Title)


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


KEYS = [*"1234567FY", "DELETE", "TAB", "UP", "DOWN", "LEFT", "RIGHT", "RETURN", "MINUS", "EQUALS"]


def meddle(author, rng):
    """One thing that a restless player might do."""
    view, roll = author.desk.view, rng.random()
    handles = view.pixels(author.desk.sketch.handles[1]).tolist()
    anywhere = (rng.uniform(-50, 1330), rng.uniform(70, 770))
    start = tuple(rng.choice(handles)) if handles and rng.random() < 0.5 else anywhere
    start = start if start[1] > 60 else anywhere
    if roll < 0.3:
        author.stroke(start, button=rng.choice((1, 1, 1, 1, 2, 3)))
    elif roll < 0.45:
        author.stroke(start, anywhere)
    elif roll < 0.65:
        author.stroke((rng.uniform(970, 1260), rng.uniform(100, 660)))
    elif roll < 0.7:
        author.post(pygame.MOUSEWHEEL, y=rng.randint(-3, 3))
    elif roll < 0.75:
        author.post(pygame.TEXTINPUT, text=rng.choice(("7", "-1e9", "é\0\n", "2.5")))
    elif roll < 0.8:
        author.tap(rng.choice("ZY"), mod=CTRL)
    else:
        author.tap(rng.choice(KEYS), mod=rng.choice((0, 0, SHIFT)))


@pytest.mark.parametrize("seed", range(5))
def test_any_run_of_edits_can_be_undone_and_redone(seed, tmp_path):
    save_level(field := tmp_path / "field.toml", {"props": [{"kind": "cone", "at": [9, 9]}]})
    levels = [catalog().levels[name] for name in ("thunder_bowl", "proving_ground", "loggers_run")]
    author, rng = Author((None, *levels, field)[seed % 5]), random.Random(seed)
    draft, start = author.desk.draft, repr(author.data)
    for step in range(200):
        meddle(author, rng)
        if step % 5 == 0:
            author.app.draw()
    author.tap("RETURN", "RETURN")
    author.editor.holds_work()
    while draft.future:
        author.tap("Y", mod=CTRL)
    end = draft.data
    assert len(draft.past) > 3
    while draft.past:
        author.tap("Z", mod=CTRL)
    assert repr(draft.data) == start and not draft.unsaved
    while draft.future:
        author.tap("Z", mod=CTRL | SHIFT)
    assert draft.data == end == editable(Document(end))


def test_the_command_needs_a_display_and_a_real_level(monkeypatch):
    monkeypatch.setattr("racer.cli.edit.has_display", lambda: False)
    assert "no display" in refused("edit")
    assert "millpond" in refused("edit", "milpond")
