"""Takes the pictures in docs/images, with no window. Contact sheets show every level and screen."""

import argparse
import os
import tempfile
from contextlib import chdir
from math import ceil
from pathlib import Path

from racer.api import Palette
from racer.game.gfx.font import render_text
from tools.shots.film import write_film
from tools.shots.headless_game import HeadlessGame, save
from tools.shots.manual import manual_pictures
from tools.shots.tour import Pictures, level_pictures, screen_pictures

import pygame  # isort: skip. racer.game sets SDL's environment first.

IMAGES = Path(__file__).resolve().parent.parent / "docs" / "images"
SETS = ("levels", "screens", "manual", "animation")
THUMB = (560, 315)
"""Width and height of each picture on a contact sheet, in pixels."""
COLUMNS = 3
GAP = 10
CAPTION = 26
"""Height of the caption under each picture, in pixels."""


def contact_sheet(pictures: Pictures, each: Path | None) -> pygame.Surface:
    """Return one page that shows all the pictures. Also save each at full size in the folder `each`."""
    thumbs = []
    for name, image in pictures:
        thumbs.append((name, pygame.transform.smoothscale(image, THUMB)))
        if each:
            save(image, each / f"{name}.png")
    across = THUMB[0] + GAP
    down = THUMB[1] + CAPTION + GAP
    sheet = pygame.Surface((COLUMNS * across + GAP, ceil(len(thumbs) / COLUMNS) * down + GAP))
    sheet.fill(Palette.PANEL)
    for index, (name, thumb) in enumerate(thumbs):
        row, column = divmod(index, COLUMNS)
        x, y = GAP + column * across, GAP + row * down
        sheet.blit(thumb, (x, y))
        sheet.blit(render_text(name, Palette.TEXT, 17), (x, y + THUMB[1] + 5))
    return sheet


def take(name: str, out: Path, each: Path | None) -> None:
    """Write the set of pictures called `name` to the folder `out`. `each` is as for `contact_sheet`."""
    if name == "manual":
        for title, image in manual_pictures(HeadlessGame()):
            save(image, out / f"{title}.jpg")
    elif name == "animation":
        write_film(out / "play.webp")
    else:
        game = HeadlessGame()
        pictures = level_pictures(game) if name == "levels" else screen_pictures(game)
        save(contact_sheet(pictures, each), out / f"{name}.jpg")


def main() -> None:
    """Take the pictures, as a new player would see the game."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=SETS, action="append", help="a set to take; by default, all")
    parser.add_argument("--out", type=Path, default=IMAGES, help="the folder to write to")
    parser.add_argument(
        "--each", type=Path, help="a folder for each picture of the contact sheets, at full size"
    )
    options = parser.parse_args()
    out = options.out.resolve()
    each = options.each.resolve() if options.each else None
    for name in options.only or SETS:
        # RACER_HOME is relative, so that a page that shows the user's folder reveals no real path.
        with tempfile.TemporaryDirectory() as folder, chdir(folder):
            os.environ["RACER_HOME"] = "difflock"
            take(name, out, each)


if __name__ == "__main__":
    main()
