"""A HUD panel repaints and uploads only what changed, and still shows what a fresh panel would."""

from math import inf, nan, sin

import numpy as np
import pygame
import pytest

from racer.api import Palette
from racer.check.blank_canvas import BlankCanvas
from racer.game.activities.single_race import FreeDrive
from racer.game.gfx.display import Display
from racer.game.gfx.font import render_text
from racer.game.hud.figure_clock import TextStage
from racer.game.hud.held_text import HeldTextPanel

from support.game_harness import RaceHarness, display


def difference(image, other):
    first, second = (np.frombuffer(pygame.image.tobytes(each, "RGBA"), np.uint8) for each in (image, other))
    return np.abs(first.astype(int) - second).max()


def repaint(panel, draw, renew_text=True):
    panel.record(draw, renew_text)
    panel.update()


def painter(step):
    """Return a painter whose shapes overlap, move, come and go, and change places."""

    def draw(panel):
        panel.plot((5, 5, 190, 90), [(x, sin(x / 5)) for x in range(60)], Palette.GOOD, (0, 60), (-1, 1), 0.5)
        panel.line((3, 90), (190, 7), Palette.DIM, 3)
        panel.polygon([(20, 20), (90, 33), (50, 80)], Palette.TRACK)
        panel.rect((100, 40, 60, 40), Palette.TRACK, 9)
        if step % 3:
            panel.line((10 * step, 10), (10 * step + 9, 30), Palette.BAD, 5)
        for color in (Palette.LOCK, Palette.TORQUE)[:: 1 if step % 2 else -1]:
            panel.circle((9.3 * step, 50), 7, color)
        panel.text((80, 50), str(step // 4))

    return draw


@pytest.mark.parametrize("scale", [0.7, 1.0, 2.3])
def test_a_repainted_panel_matches_a_fresh_one(scale):
    panel = HeldTextPanel(200, 100, scale)
    for step in range(24):
        fresh = HeldTextPanel(200, 100, scale)
        for each in (panel, fresh):
            repaint(each, painter(step))
        assert difference(panel.image, fresh.image) <= 2


def test_the_workbench_matches_one_that_is_painted_from_nothing(monkeypatch):
    update = HeldTextPanel.update
    differences = []

    def compare(panel, *stage):
        update(panel, *stage)
        image = panel._blank.copy()
        for _, function, arguments in panel._shapes + panel.labels.marks:
            function(image, *arguments)
        differences.append(difference(panel.image, image))

    game = RaceHarness(activity=FreeDrive())
    game.tap("3", "4")
    game.send(pygame.KEYDOWN, "UP", "LEFT")
    monkeypatch.setattr(HeldTextPanel, "update", compare)
    for _ in range(15):
        game.app.update(1 / 10)
        game.app.draw()
    assert len(differences) > 80 and max(differences) <= 2


def test_only_what_changed_since_a_panel_was_last_shown_is_uploaded(monkeypatch):
    uploads = []
    monkeypatch.setattr(display(), "software", False)
    monkeypatch.setattr(Display, "refresh", lambda self, picture, image, area: uploads.append(area))
    panel = HeldTextPanel(200, 100, 1.0)

    def paint(x):
        repaint(panel, lambda canvas: canvas.rect((x, 10, 5, 5), Palette.LOCK))

    for x in (10, 10.2):
        paint(x)
        panel.show(display(), 0, 0)
    assert uploads == []
    paint(100)
    paint(101)
    panel.show(display(), 0, 0)
    assert sorted(map(tuple, uploads)) == [(10, 10, 5, 5), (100, 10, 6, 5)]


@pytest.mark.slow
def test_a_bad_colour_fails_in_the_painters_own_call_and_far_points_do_not():
    def draw(panel):
        for far in (1e30, inf, -inf, nan):
            panel.circle((far, 5), 3, Palette.LOCK)
            panel.plot((0, 0, 50, 50), [(0, 0), (1, far), (2, 1)], Palette.LOCK, (0, 2), (0, 1), 1)
            panel.polygon([(0, 0), (9, far), (20, 5)], Palette.LOCK)
            panel.line((0, 0), (9, far), Palette.LOCK, 3)
        panel.circle((5, 5), 3, Palette.LOCK, 1e30)
        panel.rect((5, 5, 9, 9), Palette.LOCK, 1e30)
        with pytest.raises(ValueError, match="color"):
            panel.line((0, 0), (9, 9), (300, 0, 0))
        panel.is_for_plugin = True
        with pytest.raises(ValueError, match="color"):
            panel.text((0, 0), "late", (300, 0, 0))
        with pytest.raises(TypeError):
            panel.text((1e30, 0), "far")

    repaint(HeldTextPanel(200, 100, 1.0), draw)


def test_a_symbol_is_held_with_the_text_that_says_the_same():
    panel = HeldTextPanel(40, 40, 1.0)

    def shown(tip_y, renew_text):
        repaint(panel, lambda on: on.symbol([(5, 20), (35, 20), (20, tip_y)], (255, 255, 255)), renew_text)
        return pygame.image.tobytes(panel.image, "RGBA")

    assert shown(2, True) == shown(38, False) != shown(38, True)


def test_shapes_that_are_reused_are_painted_once_and_look_the_same():
    painted = []

    def dot(panel, x):
        painted.append(x)
        panel.circle((x, 20), 6, Palette.LOCK)

    panel = HeldTextPanel(60, 40, 1.0)
    images = []
    for x in (10, 40, 10):
        repaint(panel, lambda on, x=x: on.reuse(dot, x))
        images.append(pygame.image.tobytes(panel.image, "RGBA"))
    assert painted == [10, 40]
    assert images[0] == images[2] != images[1]


@pytest.mark.parametrize("scale", [0.7, 1.0, 2.3])
def test_a_grid_fills_its_box_with_rows_from_the_top(scale):
    colors = [[Palette.LOCK, Palette.BAD, Palette.GOOD], [Palette.TORQUE, Palette.TEXT, Palette.DIM]]
    panel = HeldTextPanel(100, 60, scale)
    repaint(panel, lambda on: on.grid((20, 10, 60, 40), colors))

    def color_at(x, y):
        return tuple(panel.image.get_at((round(x * scale), round(y * scale))))[:3]

    assert [[color_at(x, y) for x in (23, 50, 77)] for y in (13, 47)] == colors
    assert color_at(16, 13) == color_at(84, 47) == Palette.PANEL


@pytest.mark.parametrize("colors", [[], [[]], [[Palette.LOCK], []]])
def test_a_grid_with_no_cells_or_uneven_rows_is_refused_by_the_game_and_by_check(colors):
    for canvas in (HeldTextPanel(100, 60, 1.0), BlankCanvas()):
        with pytest.raises(ValueError, match="all of the same length"):
            canvas.grid((20, 10, 60, 40), colors)


def test_new_text_is_rendered_over_two_frames_and_shown_together_in_the_third():
    def draw(panel):
        for row in range(6):
            panel.text((5, 10 + 15 * row), f"{row} Nm")

    panel = HeldTextPanel(100, 100, 1.0)
    blank = panel.image.copy()
    render_text.cache_clear()
    panel.record(draw, renew_text=True)
    for stage, rendered in ((TextStage.WORDING, 3), (TextStage.RENDERING, 6)):
        panel.update(stage)
        assert render_text.cache_info().misses == rendered
        assert difference(panel.image, blank) == 0
    panel.update(TextStage.SHOWN)
    at_once = HeldTextPanel(100, 100, 1.0)
    repaint(at_once, draw)
    assert difference(panel.image, at_once.image) == 0
    assert difference(panel.image, blank) > 0
