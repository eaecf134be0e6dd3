"""The work that overlays skip from one drawing to the next does not change what they show."""

import random

import pytest

from racer.api import Controls, Frame, Overlay
from racer.check.blank_canvas import BlankCanvas
from racer.sim import Simulation

from support.builders import catalog


class PlotCanvas(BlankCanvas):
    def __init__(self, takes_text=True):
        super().__init__()
        self.takes_text = takes_text
        self.plots = []

    def plot(self, box, points, color, x_range, y_range, width=1.5):
        self.plots.append((list(points), x_range, y_range))


def overlay_called(title, frame, **chosen):
    overlays = catalog().hooks.gather("racer_overlays", Overlay, pytest.fail)
    overlay = next(each for each in overlays if each.title == title)
    overlay.chosen = {name: choices[0] for name, choices in overlay.options(frame).items()} | chosen
    return overlay


def drawn(overlay, frame, takes_text=True):
    canvas = PlotCanvas(takes_text)
    overlay.draw(canvas, frame)
    return canvas


@pytest.mark.parametrize("seed", range(5))
def test_a_graphs_axis_fits_just_the_points_in_view_as_it_scrolls_and_is_scrubbed(seed):
    chance = random.Random(seed)
    first = Frame({"time": 0.0, "force": 0.0})
    graphs = overlay_called("Graphs", first, **{"1": "force", "2": "none", "seconds": "1"})
    frames = []
    ranges = set()
    for step in range(500):
        spike = chance.choice((-900, -60, 70, 4000)) if chance.random() < 0.02 else 0
        frames.append(Frame({"time": step / 60, "force": spike + chance.uniform(-1, 1)}))
        if step % 2 == 0:
            graphs.observe(frames[-1])
        shown = chance.choice(frames) if chance.random() < 0.05 else frames[-1]
        points, _, (low, high) = drawn(graphs, shown).plots[0]
        values = [0.0, *(value for _, value in points)]
        assert 1.5 * min(values) - 0.01 <= low <= min(values)
        assert max(values) <= high <= 1.5 * max(values) + 0.01
        ranges.add((low, high))
    assert len(ranges) > 4


@pytest.fixture(scope="module")
def frame():
    return Simulation(car="wrc", level="proving_ground").step(Controls(throttle=1.0, steer=0.3), 240)


@pytest.mark.parametrize("title", ["Graphs", "Lock map", "Torque curves"])
def test_an_overlay_has_the_same_shapes_when_its_text_is_not_wanted(frame, title):
    worded, bare = (drawn(overlay_called(title, frame), frame, wanted) for wanted in (True, False))
    assert len(bare.texts) < len(worded.texts)
    assert bare.plots == worded.plots
    assert [each for each in bare.shapes if each != "text"] == [
        each for each in worded.shapes if each != "text"
    ]


def test_a_question_to_a_spare_part_leaves_no_signal_changed_for_the_next(frame):
    spares = frame.spares
    live = spares.ask("center", 0.5)
    assert spares.ask("center", 0.5, handbrake=1.0, input_torque=9.0).lock == 0 < live.lock
    assert spares.ask("center", 0.5) == live
    with pytest.raises(AttributeError, match="no signal 'throtle'"):
        spares.ask("center", throtle=1.0)
