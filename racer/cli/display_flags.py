"""The window, screenshot and overlay flags that `race`, `replay` and `rerun` share."""

import re
from pathlib import Path
from typing import TYPE_CHECKING, get_args

import click

from racer.catalog.setup_file import split_flag
from racer.cli.output_paths import OUTPUT
from racer.cli.shared_flags_and_output import option_group
from racer.files.errors import InputError, quote
from racer.session.hud_style import HudStyle

if TYPE_CHECKING:
    from racer.game.launch import DisplayOptions

SIZES = ((640, 360), (7680, 4320))
display_flags = option_group(
    click.option("--screenshot", type=OUTPUT, metavar="F.png", help="Save a picture of the last moment."),
    click.option("--size", metavar="WxH", help="Of the window or the screenshot."),
    click.option(
        "--hud", type=click.Choice(get_args(HudStyle), case_sensitive=False), help="How much HUD is drawn."
    ),
    click.option(
        "--overlays", default="", metavar="all|none|A,B", help="The overlays that are on at the start."
    ),
    click.option(
        "--option", "options", multiple=True, metavar="OVERLAY.OPTION=VALUE", help="Such as graphs.1=speed."
    ),
)


def parse_size(size: str | None) -> tuple[int, int] | None:
    """The size in pixels that `--size` gives."""
    if size is None:
        return None
    match = re.fullmatch(r"\s*(\d{1,5})\s*[xX×*,]\s*(\d{1,5})\s*", size)
    (min_w, min_h), (max_w, max_h) = SIZES
    if not match or not (min_w <= int(match[1]) <= max_w and min_h <= int(match[2]) <= max_h):
        problem = f"expected WIDTHxHEIGHT from {min_w}x{min_h} to {max_w}x{max_h}, not {quote(size)}"
        raise InputError(problem, key="--size")
    return int(match[1]), int(match[2])


def display_options(
    size: tuple[int, int] | None,
    headless: bool,
    screenshot: Path | None,
    overlays: str,
    options: tuple[str, ...],
    hud: HudStyle | None,
) -> "DisplayOptions":
    """The display options that the flags ask for. This imports the game."""
    from racer.game.launch import DisplayOptions

    picks = [split_flag("--option", text, "OVERLAY.OPTION=VALUE") for text in options]
    return DisplayOptions(
        size, headless, screenshot, [name.strip() for name in overlays.split(",") if name.strip()], picks, hud
    )


def has_display() -> bool:
    """Whether a window could be seen. This imports pygame."""
    from racer.game.gfx import display

    return display.has_display()
