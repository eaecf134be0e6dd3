"""The base class for what a plugin draws over a race."""

from collections.abc import Mapping, Sequence
from typing import Literal

from racer.api.canvas import Canvas, Point
from racer.api.compared_laps import ComparedLaps
from racer.api.frame import Frame


class Overlay:
    """The base class for a panel, or a layer on the ground, that a plugin draws over a race.

    Subclass it, and return an instance from the `racer_overlays` hook. Each race gets new instances.
    """

    title: str = "Overlay"
    """The overlay's name on the help screen."""
    key: str = ""
    """The key that toggles the overlay: a digit, or F5 to F10. If empty or taken, a free key is used."""
    space: Literal["panel", "world"] = "panel"
    """Where the overlay draws: on a panel of its own, or on the ground in metres."""
    size: tuple[int, int] = (290, 130)
    """The width and height of the overlay's panel, in pixels of a 1280x720 window."""
    shown: bool = False
    """Whether the overlay is visible when the race starts."""
    engineer_only: bool = False
    """Whether the overlay starts hidden on the racing HUD, so `shown` affects only the engineer's HUD."""
    present_only: bool = False
    """Whether the overlay shows more than its `frame`, and so is hidden while the cursor is in the past."""
    stretches: bool = False
    """Whether the workbench puts the panel under the race, and sets `size` to fill the room there."""
    time_axis: tuple[float, float, float] | None = None
    """The time axis of a panel that plots history: left end's x, present's x, and seconds between them.

    If it is set, the player can put a cursor on the plot. Every overlay then draws the cursor's frame.
    """
    shows_laps: bool = False
    """Whether the overlay is visible when a comparison of two laps opens."""
    needs_laps: bool = False
    """Whether the overlay exists only in a comparison of two laps, so that it takes no key in a race."""
    distance_axis: tuple[float, float, float, float] | None = None
    """The axis of a panel that plots `laps`: the x of its left and right ends, and the metres at each.

    If it is set, it is used instead of `time_axis`, and the player can put the cursor anywhere on it.
    """

    laps: ComparedLaps | None = None
    """The two laps that are being compared, or None in a race or a plain replay. The game sets it."""
    chosen: Mapping[str, str] = {}
    """The player's choice for each setting that `options` lists, by name. Set before each `draw`.

    A method whose name starts with `on_` may replace it with a changed copy, to choose for the player.
    """
    takes_keys: bool = False
    """Whether the player is typing into the panel. While it is true, keys go only to `on_key`."""

    def options(self, frame: Frame) -> Mapping[str, Sequence[str]]:
        """Return the overlay's settings for the car in `frame`, as {setting name: possible values}.

        The first value of each setting is its default. The player's choices arrive in `chosen`.
        """
        return {}

    def lists_option(self, name: str) -> bool:
        """Return whether the garage should list the setting `name`, given the choices in `chosen`."""
        return True

    def observe(self, frame: Frame) -> None:
        """Receive a new `frame`, about 30 times per second of race time, even while the overlay is hidden.

        After a rewind, the frame's time is earlier than the previous frame's.
        """

    def applies(self, frame: Frame) -> bool:
        """Return whether the overlay has anything to show for the car in `frame`."""
        return True

    def draw(self, canvas: Canvas, frame: Frame) -> None:
        """Draw `frame` on `canvas`.

        Shapes are shown in every screen frame. Text is taken from one call about five times a second, at the
        same tick as all the other figures on screen.
        """

    def on_click(self, at: Point) -> bool:
        """Handle a left click at a point of the panel. Return true to keep it from moving the time cursor."""
        return False

    def on_wheel(self, at: Point, notches: int) -> bool:
        """Handle the mouse wheel over the panel, where up is positive. Return whether the turn was used."""
        return False

    def on_key(self, key: str) -> None:
        """Handle a typed character, or "backspace", "enter", "up", "down" or "escape", which ends typing."""

    def on_choose(self) -> bool:
        """Handle the key or pad button that chooses a channel. Return true after setting `takes_keys`."""
        return False

    def on_channel(self, name: str) -> bool:
        """Handle a click on the HUD's gauge for the channel `name`. Return true to turn the overlay on."""
        return False
