"""Fixtures that open the garage, and that read the text which the game has drawn."""

import pygame
import pytest

from racer.api import Palette
from racer.game.gfx.font import ALIGNED
from racer.game.gfx.panel import Panel
from racer.game.hud.car_hud import Hud
from racer.game.hud.held_labels import HeldLabels
from racer.game.hud.held_text import HeldTextPanel
from racer.game.render.world_canvas import WorldCanvas

from support.garage_harness import Tuner
from support.workbench import panel_of


@pytest.fixture
def tuner():
    """Return a garage that is open at the prototype's demand map."""
    tuner = Tuner(car="prototype")
    tuner.go_to("throttle", "Demand map")
    yield tuner
    tuner.garage.close()


@pytest.fixture
def texts(monkeypatch):
    """Return a function that gives the (text, box) pairs that are on a panel's image now."""
    draw_text, clear, make = Panel.text, Panel.clear, Panel.__init__
    replace, show = HeldLabels.replace, HeldLabels.show

    def note_text(panel, at, text, color=Palette.TEXT, size=13.0, align="left"):
        draw_text(panel, at, text, color, size, align)
        width = panel.measure(str(text), size)
        box = pygame.FRect(at[0] - width * ALIGNED[align], at[1] - size / 2, width, size)
        panel.texts.append((str(text), box))

    def clear_panel(panel):
        clear(panel)
        panel.texts = []

    def make_panel(panel, *arguments, **named):
        make(panel, *arguments, **named)
        if not isinstance(panel, HeldTextPanel):
            panel.texts = []

    def replace_labels(held, labels):
        replace(held, labels)
        held.waiting = labels

    def show_labels(held):
        show(held)
        held.shown = getattr(held, "waiting", [])

    def shown_texts(panel):
        copy = Panel(panel.width, panel.height, panel.scale)
        for method, arguments in getattr(panel.labels, "shown", []):
            method(copy, *arguments)
        return copy.texts

    monkeypatch.setattr(Panel, "text", note_text)
    monkeypatch.setattr(Panel, "clear", clear_panel)
    monkeypatch.setattr(Panel, "__init__", make_panel)
    monkeypatch.setattr(HeldLabels, "replace", replace_labels)
    monkeypatch.setattr(HeldLabels, "show", show_labels)
    monkeypatch.setattr(HeldTextPanel, "texts", property(shown_texts), raising=False)
    return lambda hud, *names: [text for name in names for text, _ in panel_of(hud, name).texts]


@pytest.fixture
def world_labels(monkeypatch):
    """Return a list that always holds the text which the last HUD drew on the ground."""
    labels = []
    draw_world = Hud.draw_world
    draw_text = WorldCanvas.text

    def begin(hud, canvas):
        labels.clear()
        draw_world(hud, canvas)

    def note(canvas, at, text, *style):
        labels.append(text)
        draw_text(canvas, at, text, *style)

    monkeypatch.setattr(Hud, "draw_world", begin)
    monkeypatch.setattr(WorldCanvas, "text", note)
    return labels
