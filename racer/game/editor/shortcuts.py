"""The level editor's keyboard shortcuts.

Letter shortcuts depend on the character that a key types. The panning keys and the digits depend on a key's
position, whatever the keyboard layout.
"""

from typing import NamedTuple

from racer.game.editor import drive_draft
from racer.game.editor.model.editor_state import TOOLS
from racer.game.input.presses import Press
from racer.game.preferences.control_names import ControlLabels


class Shortcut(NamedTuple):
    """A keyboard shortcut of the editor.

    `chords` holds its key combinations, such as "ctrl+s", of which the first is shown to the user. "ctrl"
    also means the Command key.
    """

    title: str
    chords: tuple[str, ...]
    meaning: str = ""


SHORTCUTS = {
    "drive": Shortcut("Test drive", (drive_draft.KEY, drive_draft.SPARE_KEY), "Test drive, and come back"),
    "drive_here": Shortcut("Test drive from the selection", (f"shift+{drive_draft.KEY}",)),
    "save": Shortcut("Save", ("ctrl+s",)),
    "save_copy": Shortcut("Save a copy", ("ctrl+shift+s",)),
    "open": Shortcut("Open another level, or a new one", ("ctrl+o", "ctrl+n")),
    "undo": Shortcut("Undo", ("ctrl+z",)),
    "redo": Shortcut("Redo", ("ctrl+y", "ctrl+shift+z")),
    "delete": Shortcut("Delete the selection", ("delete", "backspace")),
    "next": Shortcut("Next point; Shift goes back", ("tab",)),
    "fit": Shortcut("Fit", ("f", "home"), "Fit the level to the window"),
    "look": Shortcut("Scenery off or on", ("l",)),
    "help": Shortcut("All keys", ("f1", "h")),
    "back": Shortcut("Back", ("escape",), "Finish, deselect, then leave"),
}
MOUSE = (
    ("Click", "Use the tool, or select"),
    ("Drag", "Move a handle, or pan"),
    ("Right click", "Delete a handle, or finish a line"),
    ("Wheel", "Zoom, or change the row under it"),
    (f"1 to {len(TOOLS)}", "Choose a tool"),
    ("Arrows, Enter", "Use the side panel"),
    ("Shift+Arrows", "Nudge the selection by 1 m"),
)
"""Help lines for the mouse, and for the keys that are not in `SHORTCUTS`."""
PANS = {"w": (0, 1), "a": (-1, 0), "s": (0, -1), "d": (1, 0)}
NUDGES = {"up": (0, 1), "left": (-1, 0), "down": (0, -1), "right": (1, 0)}
ACTIONS = {
    **{chord: action for action, shortcut in SHORTCUTS.items() for chord in shortcut.chords},
    **{str(number): f"tool {name}" for number, name in enumerate(TOOLS, 1)},
    **{f"shift+{arrow}": f"nudge {arrow}" for arrow in NUDGES},
    **{key: f"panel {key}" for key in NUDGES},
    **dict.fromkeys(("return", "kp_enter"), "panel enter"),
    **dict.fromkeys(("equals", "shift+equals", "kp_plus"), "zoom 1"),
    **dict.fromkeys(("minus", "kp_minus"), "zoom -1"),
    "shift+tab": "next back",
}
"""The editor action for each key combination.

An action is a name and an optional argument, such as "save" or "tool road".
"""


def action_of(press: Press, ctrl: bool) -> str:
    """Return the editor action for a key press, or "" if the key has no action."""
    if press.control in PANS and not ctrl:
        return ""
    chord = press.symbol
    if press.shift:
        chord = f"shift+{chord}"
    if ctrl:
        chord = f"ctrl+{chord}"
    return ACTIONS.get(chord, "")


def label_of(action: str, labels: ControlLabels) -> str:
    """Return the label of an action's key combination for this keyboard layout, such as "Ctrl+S"."""
    *modifiers, key = SHORTCUTS[action].chords[0].split("+")
    key_label = key.upper() if len(key) == 1 else labels.key(key)
    return "+".join([*map(str.capitalize, modifiers), key_label])
