"""The flags about pictures, which `race` and `replay` share."""

import re
from pathlib import Path
from typing import TYPE_CHECKING

import click

from racer.catalog.setup_file import split_flag
from racer.cli.common import FILE, together
from racer.files.errors import InputError, quote
from racer.files.text import check_writable

if TYPE_CHECKING:
    from racer.game.launch import DisplayOptions

SIZES = ((640, 360), (7680, 4320))
showing_options = together(
    click.option("--screenshot", type=FILE, metavar="F.png", help="Save a picture of the last moment."),
    click.option("--size", metavar="WxH", help="Of the window or the screenshot."),
    click.option(
        "--overlays", default="", metavar="all|none|A,B", help="The overlays that are on at the start."
    ),
    click.option(
        "--option", "options", multiple=True, metavar="OVERLAY.OPTION=VALUE", help="Such as graphs.1=speed."
    ),
)


def check_showing(size: str | None, screenshot: Path | None) -> tuple[int, int] | None:
    """Refuse a bad `--size` or `--screenshot` before any work is done. Returns the size in pixels."""
    if screenshot:
        check_writable(screenshot)
    if size is None:
        return None
    match = re.fullmatch(r"\s*(\d{1,5})\s*[xX×*,]\s*(\d{1,5})\s*", size)
    (least_w, least_h), (most_w, most_h) = SIZES
    if not match or not (least_w <= int(match[1]) <= most_w and least_h <= int(match[2]) <= most_h):
        problem = f"expected WIDTHxHEIGHT from {least_w}x{least_h} to {most_w}x{most_h}, not {quote(size)}"
        raise InputError(problem, key="--size")
    return int(match[1]), int(match[2])


def showing(
    size: tuple[int, int] | None,
    headless: bool,
    screenshot: Path | None,
    overlays: str,
    options: tuple[str, ...],
) -> "DisplayOptions":
    """What the flags ask for. This imports the game."""
    from racer.game.launch import DisplayOptions

    picks = [split_flag("--option", text, "OVERLAY.OPTION=VALUE") for text in options]
    return DisplayOptions(
        size, headless, screenshot, [name.strip() for name in overlays.split(",") if name.strip()], picks
    )


def has_display() -> bool:
    """Whether a window could be seen. This imports pygame."""
    from racer.game.gfx import display

    return display.has_display()
