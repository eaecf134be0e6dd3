"""The bindings of keys and pad controls to actions."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from racer.race.teams import MAX_PLAYERS


class Action(NamedTuple):
    """An action that the player can bind, with its default keys and gamepad control.

    In split screen, player N uses the Nth of `keys`. A player driving alone can use the first two.
    """

    title: str
    keys: tuple[str, ...]
    pad: str


DRIVING = {
    "accelerate": Action("Accelerate", ("w", "up", "kp_8", "home"), "right_trigger"),
    "brake": Action("Brake; hold to reverse", ("s", "down", "kp_5", "end"), "left_trigger"),
    "left": Action("Steer left", ("a", "left", "kp_4", "delete"), "left_stick_left"),
    "right": Action("Steer right", ("d", "right", "kp_6", "pagedown"), "left_stick_right"),
    "handbrake": Action("Handbrake", ("space", "slash", "kp_0", "insert"), "a"),
    # Not a modifier: Shift opens Windows' Sticky Keys, and Ctrl with an arrow changes macOS's desktop.
    "half_pedal": Action("Hold for half pedal", ("y", "o"), ""),
    "rescue": Action("Back on the road", ("r", "apostrophe", "kp_3", "pageup"), "y"),
    "shift_up": Action("Shift up by hand", ("e", "rightbracket", "kp_9"), "right_shoulder"),
    "shift_down": Action("Shift down by hand", ("q", "leftbracket", "kp_7"), "left_shoulder"),
    "automatic": Action("Automatic gears again", ("g", "backslash", "kp_1"), "left_stick"),
    "clutch": Action("Clutch", ("c", "semicolon"), "x"),
    "dial_up": Action("Turn a part's dial up", ("x", "equals"), "dpad_up"),
    "dial_down": Action("Turn a part's dial down", ("z", "minus"), "dpad_down"),
    "next_dial": Action("Next dial", ("v", "l"), "dpad_right"),
}
GAME = {
    "pause": Action("Pause", ("escape", ""), "start"),
    "restart": Action("Restart", ("backspace", ""), ""),
    "camera": Action("North up or heading up", ("n", ""), "right_stick"),
    "hud": Action("Racing or engineer's HUD", ("u", ""), ""),
    "garage": Action("Garage", ("tab", ""), "back"),
    "flip": Action("Flip setups A and B", ("b", ""), "dpad_left"),
    "rewind": Action("Hold to rewind", ("f", "j"), "b"),
    "loop": Action("Loop a corner, or drive on", ("k", ""), ""),
    "freeze": Action("Freeze, or go on", ("p", ""), ""),
    "step": Action("Step one tick", ("period", ""), ""),
    "slow": Action("Slow motion", ("comma", ""), ""),
    "mute": Action("Sound off or on", ("m", ""), ""),
    "fullscreen": Action("Full screen", ("f11", ""), ""),
    "help": Action("All controls and overlays", ("f1", "h"), ""),
}
ACTIONS = DRIVING | GAME
PAD_COLUMN = MAX_PLAYERS
"""Index of the gamepad control in each row of `Bindings.table`.

It comes after the key columns, of which there is one for each player.
"""
SOLO_COLUMNS = (0, 1)
"""The key columns of the bindings table that a player driving alone can use."""
WHEEL_PREFIX = "wheel_"
"""Prefix of the name of a steering wheel's control, as in "wheel_brake".

The rest of the name is the action, because each wheel keeps its own bindings.
"""
OVERLAY_KEYS = (*"1234567890", "F5", "F6", "F7", "F8", "F9", "F10")
CODE_KEY = "I"
"""The key of the code view, which is never given to another overlay."""


def _padded(keys: Sequence[str], count: int = PAD_COLUMN) -> list[str]:
    """Return `keys` with "" appended until there are `count` entries."""
    return list(keys) + [""] * (count - len(keys))


class Bindings:
    """The table of each action's controls: the defaults, overridden by the player's changes.

    `keys` and `pad` hold those changes, by action name. A control is bound to only one action, so a default
    is dropped if the player has bound that control elsewhere. If an entry of `keys` does not list a key for
    player 3 or 4, that player keeps the default key.
    """

    def __init__(self, keys: Mapping[str, Sequence[str]], pad: Mapping[str, str]) -> None:
        chosen_keys = {key for row in keys.values() for key in row}
        chosen_pad = set(pad.values())
        self.table: dict[str, list[str]] = {}
        for name, action in ACTIONS.items():
            own = _padded(keys[name], len(SOLO_COLUMNS)) if name in keys else []
            default_keys = ["" if key in chosen_keys else key for key in _padded(action.keys)]
            default_pad = "" if action.pad in chosen_pad else action.pad
            self.table[name] = [*own, *default_keys[len(own) :], pad.get(name, default_pad)]
        self._action_by_control = {
            (column == PAD_COLUMN, control): (name, column)
            for name, controls in self.table.items()
            for column, control in enumerate(controls)
            if control
        }
        for name in ACTIONS:
            self._action_by_control[True, WHEEL_PREFIX + name] = (name, PAD_COLUMN)

    def find(self, control: str, on_pad: bool) -> tuple[str, int]:
        """Return the action that `control` is bound to and its column in the table, or ("", 0)."""
        return self._action_by_control.get((on_pad, control), ("", 0))

    def rebound(self, action: str, column: int, control: str) -> tuple[dict[str, list[str]], dict[str, str]]:
        """Return the new `keys` and `pad` settings after binding `control` to `action`.

        `column` says which entry of the action's row to replace: a player's key, or `PAD_COLUMN`. If another
        action had the control, the two actions swap controls. This object is not changed.
        """
        table = {name: list(controls) for name, controls in self.table.items()}
        other, other_column = self.find(control, column == PAD_COLUMN)
        if other:
            table[other][other_column] = table[action][column]
        table[action][column] = control
        changed_keys = {}
        changed_pad = {}
        solo = len(SOLO_COLUMNS)
        for name, row in table.items():
            keys = row[:PAD_COLUMN]
            default_keys = _padded(ACTIONS[name].keys)
            if keys != default_keys:
                changed_keys[name] = keys[:solo] if keys[solo:] == default_keys[solo:] else keys
            if row[PAD_COLUMN] != ACTIONS[name].pad:
                changed_pad[name] = row[PAD_COLUMN]
        return changed_keys, changed_pad
