"""The window, screenshot and overlay flags that `race`, `replay` and `rerun` share."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, get_args

import click

from racer.catalog.setup_file import split_flag
from racer.cli.common_flags import from_flags, option_group
from racer.cli.output_paths import OUTPUT
from racer.files.errors import InputError, quote
from racer.session.hud_style import HudStyle

if TYPE_CHECKING:
    from racer.game.launch import DisplayOptions

MIN_WIDTH, MIN_HEIGHT = 640, 360
MAX_WIDTH, MAX_HEIGHT = 7680, 4320

display_options = option_group(
    click.option("--screenshot", type=OUTPUT, metavar="F.png", help="Save a picture of the last moment."),
    click.option("--size", metavar="WxH", help="The size of the window or the screenshot, in pixels."),
    click.option(
        "--hud", type=click.Choice(get_args(HudStyle), case_sensitive=False), help="How much HUD is drawn."
    ),
    click.option(
        "--overlays", default="", metavar="all|none|A,B", help="The overlays that are on at the start."
    ),
    click.option(
        "--option",
        "options",
        multiple=True,
        metavar="OVERLAY.OPTION=VALUE",
        help="Set an overlay's option, such as graphs.1=speed.",
    ),
)


@dataclass
class DisplayFlags:
    """The values of `--headless` and of the flags in `display_options`."""

    headless: bool
    screenshot: Path | None
    size: tuple[int, int] | None
    hud: HudStyle | None
    overlays: str
    options: tuple[str, ...]

    @classmethod
    def parse(cls, flags: Mapping[str, Any]) -> Self:
        """Read the display flags from a command's keyword arguments. A bad `--size` raises `InputError`."""
        return from_flags(cls, {**flags, "size": parse_size(flags["size"])})

    def fall_back_to_headless(self, consequence: str) -> None:
        """Turn `headless` on if a window is wanted but there is no display, and tell the user.

        `consequence` completes the message "there is no display, so ...".
        """
        if not self.headless and not check_display(consequence):
            self.headless = True

    @property
    def needs_drawing(self) -> bool:
        """Whether the game has to draw, in a window or for a screenshot."""
        return not self.headless or self.screenshot is not None

    def for_game(self) -> "DisplayOptions":
        """Return the flags as the game's `DisplayOptions`. Calling this imports pygame."""
        from racer.game.launch import DisplayOptions

        return DisplayOptions(
            size=self.size,
            headless=self.headless,
            screenshot=self.screenshot,
            overlays=[name.strip() for name in self.overlays.split(",") if name.strip()],
            overlay_options=[split_flag("--option", text, "OVERLAY.OPTION=VALUE") for text in self.options],
            hud=self.hud,
        )


def parse_size(size: str | None) -> tuple[int, int] | None:
    """Parse the value of `--size` into a width and a height in pixels. Return None if there is no value."""
    if size is None:
        return None
    match = re.fullmatch(r"\s*(\d{1,5})\s*[xX×*,]\s*(\d{1,5})\s*", size)
    if match:
        width, height = int(match[1]), int(match[2])
        if MIN_WIDTH <= width <= MAX_WIDTH and MIN_HEIGHT <= height <= MAX_HEIGHT:
            return width, height
    limits = f"from {MIN_WIDTH}x{MIN_HEIGHT} to {MAX_WIDTH}x{MAX_HEIGHT}"
    raise InputError(f"expected WIDTHxHEIGHT {limits}, not {quote(size)}", key="--size")


def has_display() -> bool:
    """Return whether there is a display to show a window on. Calling this imports pygame."""
    from racer.game.gfx import display

    return display.has_display()


def check_display(consequence: str) -> bool:
    """Return whether there is a display, and print a message on standard error if there is none.

    `consequence` completes the message "there is no display, so ...".
    """
    if has_display():
        return True
    click.echo(f"racer: there is no display, so {consequence}.", err=True)
    return False
