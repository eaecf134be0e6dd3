"""The bindings of keys and pad controls to actions."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from racer.race.teams import MAX_PLAYERS


class Action(NamedTuple):
    """A bindable action and its default controls.

    In split screen each player has one of its keys. Driving alone, the first two work.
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
    "half_pedal": Action("Hold for half pedal", ("lshift", "rshift"), ""),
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
"""An action's controls are numbered: each player's key, and then this."""
SOLO_COLUMNS = (0, 1)
"""The keys that work for someone who is driving alone."""
WHEEL_PREFIX = "wheel_"
"""A wheel has bindings of its own, so its controls are named for their actions, after this."""
OVERLAY_KEYS = (*"1234567890", "F5", "F6", "F7", "F8", "F9", "F10")


def _filled(keys: Sequence[str], count: int = PAD_COLUMN) -> list[str]:
    return [*keys, *[""] * (count - len(keys))]


class Bindings:
    """The table of each action's controls: the defaults, overridden by the player's changes.

    A control is bound to one action, and a change wins over a default. A change that names no key for
    player 3 or 4 leaves them their default.
    """

    def __init__(self, keys: Mapping[str, Sequence[str]], pad: Mapping[str, str]) -> None:
        chosen_keys, chosen_pad = {key for row in keys.values() for key in row}, set(pad.values())
        self.table: dict[str, list[str]] = {}
        for name, action in ACTIONS.items():
            own = _filled(keys[name], len(SOLO_COLUMNS)) if name in keys else []
            usual = [key * (key not in chosen_keys) for key in _filled(action.keys)]
            control = pad[name] if name in pad else action.pad * (action.pad not in chosen_pad)
            self.table[name] = [*own, *usual[len(own) :], control]
        self._found = {
            (column == PAD_COLUMN, control): (name, column)
            for name, controls in self.table.items()
            for column, control in enumerate(controls)
            if control
        } | {(True, WHEEL_PREFIX + name): (name, PAD_COLUMN) for name in ACTIONS}

    def find(self, control: str, on_pad: bool) -> tuple[str, int]:
        """The action that a control is bound to, or "", and which of its controls that is."""
        return self._found.get((on_pad, control), ("", 0))

    def rebound(self, action: str, column: int, control: str) -> tuple[dict[str, list[str]], dict[str, str]]:
        """The changes to keys and pad after binding one more. Whatever had the control gets the old one."""
        table = {name: list(controls) for name, controls in self.table.items()}
        other, other_column = self.find(control, column == PAD_COLUMN)
        if other:
            table[other][other_column] = table[action][column]
        table[action][column] = control
        keys, solo = {}, len(SOLO_COLUMNS)
        for name, row in table.items():
            own, usual = row[:PAD_COLUMN], _filled(ACTIONS[name].keys)
            if own != usual:
                keys[name] = own[:solo] if own[solo:] == usual[solo:] else own
        return keys, {
            name: row[PAD_COLUMN] for name, row in table.items() if row[PAD_COLUMN] != ACTIONS[name].pad
        }
