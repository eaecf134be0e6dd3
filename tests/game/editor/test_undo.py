import random

import pygame
import pytest

from racer.files.toml_document import TomlDocument
from racer.game.editor.model.level_data import editable
from racer.track.level_writer import save_level

from support.builders import catalog
from support.editor_harness import CTRL, SHIFT, EditorHarness

KEYS = [*"1234567FY", "DELETE", "TAB", "UP", "DOWN", "LEFT", "RIGHT", "RETURN", "MINUS", "EQUALS"]


def send_random_input(harness, rng):
    """Send one random mouse or key input."""
    view, roll = harness.state.view, rng.random()
    handles = view.pixels(harness.state.geometry.handles[1]).tolist()
    anywhere = (rng.uniform(-50, 1330), rng.uniform(70, 770))
    start = tuple(rng.choice(handles)) if handles and rng.random() < 0.5 else anywhere
    start = start if start[1] > 60 else anywhere
    if roll < 0.3:
        harness.drag_pixels(start, button=rng.choice((1, 1, 1, 1, 2, 3)))
    elif roll < 0.45:
        harness.drag_pixels(start, anywhere)
    elif roll < 0.65:
        harness.drag_pixels((rng.uniform(970, 1260), rng.uniform(100, 660)))
    elif roll < 0.7:
        harness.post(pygame.MOUSEWHEEL, y=rng.randint(-3, 3))
    elif roll < 0.75:
        harness.post(pygame.TEXTINPUT, text=rng.choice(("7", "-1e9", "é\0\n", "2.5")))
    elif roll < 0.8:
        harness.tap(rng.choice("ZY"), mod=CTRL)
    else:
        harness.tap(rng.choice(KEYS), mod=rng.choice((0, 0, SHIFT)))


@pytest.mark.long
@pytest.mark.parametrize("seed", range(5))
def test_any_run_of_edits_can_be_undone_and_redone(seed, tmp_path):
    save_level(field := tmp_path / "field.toml", {"props": [{"kind": "cone", "at": [9, 9]}]})
    levels = [catalog().levels[name] for name in ("thunder_bowl", "proving_ground", "loggers_run")]
    harness, rng = EditorHarness((None, *levels, field)[seed % 5]), random.Random(seed)
    draft, start = harness.state.draft, repr(harness.data)
    for step in range(200):
        send_random_input(harness, rng)
        if step % 5 == 0:
            harness.app.draw()
    harness.tap("RETURN", "RETURN")
    harness.editor.has_unsaved_work()
    while draft.future:
        harness.tap("Y", mod=CTRL)
    end = draft.data
    assert len(draft.past) > 3
    while draft.past:
        harness.tap("Z", mod=CTRL)
    assert repr(draft.data) == start and not draft.unsaved
    while draft.future:
        harness.tap("Z", mod=CTRL | SHIFT)
    assert draft.data == end == editable(TomlDocument(end))
