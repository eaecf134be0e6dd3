"""The names of keys and pad controls. A key is named for its position on a US keyboard."""

import pygame

_ALIASES = {
    "BREAK",
    "EURO",
    "LMETA",
    "LSUPER",
    "RMETA",
    "RSUPER",
    "PRINT",
    "SCROLLOCK",
    "NUMLOCKCLEAR",
    "UNKNOWN",
}
_LAST_SCANCODE = 512
_LAST_LATIN = 0x24F
_SIGNS = {"+": "equals", "=": "equals", "-": "minus"}


def _key_names() -> dict[int, str]:
    named = (name.removeprefix("KSCAN_") for name in dir(pygame) if name.startswith("KSCAN_"))
    known = {getattr(pygame, f"KSCAN_{name}"): name.lower() for name in named if name not in _ALIASES}
    return {scancode: known.get(scancode, f"key_{scancode}") for scancode in range(1, _LAST_SCANCODE)}


KEYS = _key_names()
"""By scancode."""
BUTTONS = (
    "a", "b", "x", "y", "back", "guide", "start", "left_stick", "right_stick", "left_shoulder",
    "right_shoulder", "dpad_up", "dpad_down", "dpad_left", "dpad_right", "misc", "paddle_1", "paddle_2",
    "paddle_3", "paddle_4", "touchpad",
)  # fmt: skip
"""In SDL's order."""
AXES = (
    ("left_stick_left", "left_stick_right"),
    ("left_stick_up", "left_stick_down"),
    ("right_stick_left", "right_stick_right"),
    ("right_stick_up", "right_stick_down"),
    ("", "left_trigger"),
    ("", "right_trigger"),
)
"""Each axis in SDL's order, as a control for its negative half and one for its positive."""
ANALOGUE = frozenset(name for halves in AXES for name in halves if name)
PAD_CONTROLS = (*BUTTONS, *sorted(ANALOGUE))

UNBOUND = "unbound"
"""The label of an action that has no control."""
_KEY_LABELS = {
    "escape": "Esc", "return": "Enter", "lshift": "Left Shift", "rshift": "Right Shift", "lctrl": "Left Ctrl",
    "rctrl": "Right Ctrl", "lalt": "Left Alt", "ralt": "Right Alt", "pageup": "Page Up",
    "pagedown": "Page Down",
}  # fmt: skip
_SPELT_OUT = {
    ".": "Full stop",
    ",": "Comma",
    "'": "Quote",
    "`": "Backtick",
    "-": "Minus",
    ";": "Semicolon",
    ":": "Colon",
}
"""Too small to read on their own."""
_US_SIGNS = {"leftbracket": "[", "rightbracket": "]", "equals": "=", "apostrophe": "quote", "grave": "`"}
_PAD_LABELS = {
    "left_trigger": "LT", "right_trigger": "RT", "left_shoulder": "LB", "right_shoulder": "RB",
    "left_stick": "L stick click", "right_stick": "R stick click",
}  # fmt: skip
_PRINTED = [chr(code) for code in (*range(33, 65), *range(91, 127), *range(0xA1, 0xC0), *range(0xDF, 0x100))]


def symbol_of(position: str, key_code: int) -> str:
    """A key's name in a shortcut: the Latin letter or the sign that it types, or else its position.

    So Ctrl+Z is wherever Z is printed. Cyrillic, Greek and other keyboards have the US letters printed too.
    """
    if not 0 < key_code <= _LAST_LATIN or position.isdigit():
        return position
    char = chr(key_code).lower()
    return _SIGNS.get(char) or (char if char.isascii() and char.isalpha() else position * (len(position) > 1))


def _printed_on_keys() -> dict[str, str]:
    """What this keyboard's layout prints on each key. Indexing a wrapper by key code gives the scancode."""
    if not pygame.display.get_init():
        return {}
    scancodes = pygame.key.ScancodeWrapper(range(_LAST_SCANCODE))  # type: ignore[arg-type]
    return {KEYS[code]: char for char in _PRINTED if (code := int(scancodes[ord(char)]))}


class ControlLabels:
    """The display names of controls. Call `refresh` if the keyboard's layout changes."""

    def __init__(self) -> None:
        self.refresh()

    def refresh(self) -> None:
        """Ask the system what is printed on the keys."""
        self._printed = _printed_on_keys()

    def position_of(self, letter: str) -> str:
        """The key that types a Latin letter."""
        return next((name for name, char in self._printed.items() if char == letter), letter)

    def key(self, name: str) -> str:
        """A key, by the layout in use."""
        if name in self._printed and not name.isdigit():
            char = self._printed[name]
            return _SPELT_OUT.get(char) or (char.upper() if len(char.upper()) == 1 else char)
        if name in _US_SIGNS:
            # A dead key prints nothing by itself.
            return f"US {_US_SIGNS[name]}"
        return _KEY_LABELS.get(name) or name.replace("kp_", "keypad ").replace("_", " ").capitalize()

    @staticmethod
    def pad(name: str) -> str:
        """A pad's control, as on an Xbox pad."""
        text = name.replace("left_stick_", "L stick ").replace("right_stick_", "R stick ")
        text = text.replace("dpad_", "D-pad ").replace("_", " ")
        return _PAD_LABELS.get(name) or text[:1].upper() + text[1:]
