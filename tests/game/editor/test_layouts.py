"""Shortcuts on other keyboard layouts than the US one."""

import pygame
import pytest

from racer.game.editor.shortcuts import label_of
from racer.game.preferences import control_names

from support.editor_harness import CTRL, SHIFT, EditorHarness

LAYOUTS = {
    "German": (("Y", "z"), ("Z", "y"), None),
    "French": (("W", "z"), ("Y", "y"), ("Z", "w")),
    "Dvorak": (("SLASH", "z"), ("T", "y"), ("Z", ";")),
    "Bepo": (("LEFTBRACKET", "z"), ("X", "y"), ("Z", "à")),
    "Russian": (("Z", "я"), ("Y", "н"), None),
    "Greek": (("Z", "ζ"), ("Y", "\N{GREEK SMALL LETTER UPSILON}"), None),
}
"""The position and the character of the keys that undo, redo, and do nothing."""


@pytest.mark.slow
@pytest.mark.parametrize("layout", LAYOUTS)
def test_undo_and_redo_go_by_letter_and_are_named_so(layout, monkeypatch):
    undo, redo, other = LAYOUTS[layout]
    printed = {place.lower(): char for place, char in filter(None, LAYOUTS[layout]) if ord(char) < 256}
    monkeypatch.setattr(control_names, "_printed_on_keys", lambda: printed)
    harness = EditorHarness()
    harness.click_at((0, 0), (40, 0), (40, 40))

    def points_after(key, mod=CTRL):
        harness.post(pygame.KEYDOWN, scancode=getattr(pygame, f"KSCAN_{key[0]}"), key=ord(key[1]), mod=mod)
        return len(harness.positions)

    assert other is None or points_after(other) == 3
    assert [points_after(undo), points_after(redo), points_after(undo)] == [2, 3, 2]
    assert points_after(undo, CTRL | SHIFT) == 3
    assert [label_of(action, harness.app.input.labels) for action in ("undo", "redo")] == ["Ctrl+Z", "Ctrl+Y"]


@pytest.mark.parametrize(
    ("position", "char", "symbol"),
    [("6", "-", "6"), ("2", "é", "2"), ("slash", "-", "minus"), ("e", "f", "f"), ("return", "\r", "return")],
)
def test_digits_go_by_position_and_signs_by_what_they_type(position, char, symbol):
    assert control_names.symbol_of(position, ord(char)) == symbol
