"""A graph whose line is scrolled looks like one that is painted from nothing."""

from math import inf, nan, sin
from random import Random

import numpy as np
import pygame
import pytest

from racer.api import Palette
from racer.game.gfx.display import Display
from racer.game.hud.held_text import HeldTextPanel

from support.game_harness import display

BOX = (10, 10, 180, 80)


def graph(end, top=1.0, cover=False, span=4.0):
    """Return a painter of the last seconds of a wave. As in a race, its last point is the present."""
    times = [step / 15 for step in range(-90, 900) if end - span <= step / 15 < end]
    points = [(time, sin(3 * time) + 0.2 * sin(17 * time)) for time in (*times, end)]

    def draw(panel):
        panel.rect(BOX, Palette.PANEL)
        panel.plot(BOX, points, (255, 0, 0), (end - span, end), (-top, top), 0.5)
        if cover:
            panel.rect((50, 5, 60, 90), (0, 0, 255))

    return draw


def red_of(panel, draw):
    panel.record(draw, renew_text=True)
    panel.update()
    display().fill(display().begin(), (0, 0, 0))
    panel.show(display(), 0, 0)
    return pygame.surfarray.array_red(display().snapshot().subsurface(panel.image.get_rect())).astype(int)


def has_red_near(red, other):
    """Return whether `other` has some line within a pixel of each strong pixel of the line in `red`."""
    shifted = [np.roll(other, (x, y), (0, 1)) for x in (-1, 0, 1) for y in (-1, 0, 1)]
    return bool((np.max(shifted, axis=0)[red > 140] > 70).all())


@pytest.mark.parametrize("software", [True, False])
@pytest.mark.parametrize("seed", range(3))
def test_a_scrolled_line_is_where_a_fresh_one_would_be(monkeypatch, seed, software):
    monkeypatch.setattr(display(), "software", software)
    random = Random(seed)
    scale = random.choice([0.8, 1.0, 2.3])
    panel = HeldTextPanel(200, 100, scale)
    end = 0.5
    top = 1.0
    for _ in range(90):
        end = max(0.5, end + random.choice([0.0, 0.017, 0.017, 0.05, 0.05, 0.2, 0.7, -0.3]))
        top = random.choice([top] * 20 + [1.0, 1.5])
        cover = random.random() < 0.1
        scrolled = red_of(panel, graph(end, top, cover))
        fresh = red_of(HeldTextPanel(200, 100, scale), graph(end, top, cover))
        assert (fresh > 140).sum() > 100
        assert has_red_near(fresh, scrolled)
        # The line's first column may keep a piece of the segment that has just left the graph.
        scrolled[: np.argwhere(fresh > 70)[0, 0] + 1] = 0
        assert has_red_near(scrolled, fresh)


def test_only_the_new_end_of_a_line_is_uploaded(monkeypatch):
    monkeypatch.setattr(display(), "software", False)
    panel = HeldTextPanel(200, 100, 2.0)
    for step in range(3):
        red_of(panel, graph(5 + step / 60))
    uploads = []
    monkeypatch.setattr(Display, "refresh", lambda self, picture, image, area: uploads.append(area))
    for step in range(3, 33):
        red_of(panel, graph(5 + step / 60))
    assert len(uploads) >= 30 and max(area.width for area in uploads) < 16


@pytest.mark.parametrize("bad", [nan, inf, -inf, 1e30, -5.0])
def test_odd_points_and_ranges_of_a_moving_graph_are_drawn_inside_its_box(bad):
    panel = HeldTextPanel(200, 100, 1.0)
    for step in range(4):
        for points, x_range in (
            ([(step, 0), (step + 1, bad), (step + 2, 1)], (step, step + 2)),
            ([(step, 0), (bad, 0.5), (step + 2, 1)], (step, step + 2)),
            ([(step, 0), (step + 2, 1)], (step, bad)),
        ):
            red = red_of(panel, lambda on, p=points, x=x_range: on.plot(BOX, p, (255, 0, 0), x, (0, 1), 0.5))
            red[9:192, 9:92] = 0
            assert red.max() < 70


@pytest.mark.parametrize("width", [0.5, 3])
@pytest.mark.parametrize("bad", [(nan, 0.5), (1, nan)])
def test_a_graph_leaves_out_a_point_that_is_nan(bad, width):
    def red(points):
        panel = HeldTextPanel(200, 100, 1.0)
        return red_of(panel, lambda on: on.plot(BOX, points, (255, 0, 0), (0, 2), (0, 1), width))

    whole = red([(0, 0), (2, 1)])
    assert whole.max() > 200 and np.array_equal(red([(0, 0), bad, (2, 1)]), whole)
    assert red([bad, bad]).max() < 70


@pytest.mark.parametrize("points", [[(nan, 5), (30, 9), (60, 60)], [(5, 5), (30, nan), (60, 60)]])
def test_a_line_or_a_polygon_through_nan_is_not_drawn(points):
    def draw(panel):
        panel.line(points[0], points[1], (255, 0, 0), 3)
        panel.path(points, (255, 0, 0), 0.5)
        panel.polygon(points, (255, 0, 0))

    assert red_of(HeldTextPanel(200, 100, 1.0), draw).max() < 70
