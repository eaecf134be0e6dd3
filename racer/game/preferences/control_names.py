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
"""The name of each key, by SDL scancode."""
BUTTONS = (
    "a", "b", "x", "y", "back", "guide", "start", "left_stick", "right_stick", "left_shoulder",
    "right_shoulder", "dpad_up", "dpad_down", "dpad_left", "dpad_right", "misc", "paddle_1", "paddle_2",
    "paddle_3", "paddle_4", "touchpad",
)  # fmt: skip
"""The names of the gamepad buttons, indexed by SDL's button number."""
AXES = (
    ("left_stick_left", "left_stick_right"),
    ("left_stick_up", "left_stick_down"),
    ("right_stick_left", "right_stick_right"),
    ("right_stick_up", "right_stick_down"),
    ("", "left_trigger"),
    ("", "right_trigger"),
)
"""The control names for the (negative, positive) halves of each gamepad axis, by SDL's axis number."""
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
"""Words to show for punctuation keys, whose characters are too small to read alone."""
_US_SIGNS = {"leftbracket": "[", "rightbracket": "]", "equals": "=", "apostrophe": "quote", "grave": "`"}
_PAD_LABELS = {
    "left_trigger": "LT", "right_trigger": "RT", "left_shoulder": "LB", "right_shoulder": "RB",
    "left_stick": "L stick click", "right_stick": "R stick click",
}  # fmt: skip
_PRINTED = [chr(code) for code in (*range(33, 65), *range(91, 127), *range(0xA1, 0xC0), *range(0xDF, 0x100))]


def symbol_of(position: str, key_code: int) -> str:
    """Return the name by which a key is matched to shortcuts, following the keyboard layout.

    `position` is the key's name on a US keyboard, and `key_code` is the character that it types. The result
    is the Latin letter, "equals" or "minus" that the key types, so Ctrl+Z is wherever Z is printed.

    Other keys give `position`. That suits Cyrillic, Greek and similar keyboards, which also have the US
    letters printed on them. The exception is a key in a US letter's position that types some other Latin
    character, which gives "".
    """
    if not 0 < key_code <= _LAST_LATIN or position.isdigit():
        return position
    char = chr(key_code).lower()
    if char in _SIGNS:
        return _SIGNS[char]
    if char.isascii() and char.isalpha():
        return char
    return position if len(position) > 1 else ""


def _printed_on_keys() -> dict[str, str]:
    """Return the character that each key types in the current keyboard layout, by key name."""
    if not pygame.display.get_init():
        return {}
    # Indexing this wrapper by a key code returns the key's scancode.
    scancodes = pygame.key.ScancodeWrapper(range(_LAST_SCANCODE))  # type: ignore[arg-type]
    printed = {}
    for char in _PRINTED:
        scancode = int(scancodes[ord(char)])
        if scancode:
            printed[KEYS[scancode]] = char
    return printed


class ControlLabels:
    """The display names of controls. Call `refresh` if the keyboard's layout changes."""

    def __init__(self) -> None:
        self.refresh()

    def refresh(self) -> None:
        """Read the current keyboard layout from the system."""
        self._printed = _printed_on_keys()

    def position_of(self, letter: str) -> str:
        """Return the name of the key that types a Latin `letter` in the current keyboard layout."""
        return next((name for name, char in self._printed.items() if char == letter), letter)

    def key(self, name: str) -> str:
        """Return the display name of a key in the current keyboard layout."""
        if name in self._printed and not name.isdigit():
            char = self._printed[name]
            if char in _SPELT_OUT:
                return _SPELT_OUT[char]
            # Some letters have no single capital: "ß" would become "SS".
            return char.upper() if len(char.upper()) == 1 else char
        if name in _US_SIGNS:
            # A dead key prints nothing by itself.
            return f"US {_US_SIGNS[name]}"
        return _KEY_LABELS.get(name) or name.replace("kp_", "keypad ").replace("_", " ").capitalize()

    @staticmethod
    def pad(name: str) -> str:
        """Return the display name of a gamepad control, as labelled on an Xbox pad."""
        text = name.replace("left_stick_", "L stick ").replace("right_stick_", "R stick ")
        text = text.replace("dpad_", "D-pad ").replace("_", " ")
        return _PAD_LABELS.get(name) or text[:1].upper() + text[1:]
